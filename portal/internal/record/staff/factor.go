package staff

import (
	"crypto/rand"
	"encoding/base32"
	"fmt"
	"strings"
	"time"

	"github.com/pquerna/otp"
	"github.com/pquerna/otp/hotp"
	"github.com/pquerna/otp/totp"
)

// The second factor is RFC 6238 as every authenticator has it: six digits from
// SHA-1, for steps of 30 seconds.
const (
	stepSeconds = 30
	factorBytes = 20
	// maxIssuer keeps the QR code coarse enough to scan.
	maxIssuer = 40
)

func newFactor() string {
	key := make([]byte, factorBytes)
	_, _ = rand.Read(key) // it never fails
	return base32.StdEncoding.EncodeToString(key)
}

// Link returns the otpauth:// link that adds the account to an authenticator,
// under the town's name.
func (e Enrolment) Link(town string) (string, error) {
	secret, err := base32.StdEncoding.DecodeString(e.Factor)
	if err != nil {
		return "", err
	}
	issuer := fmt.Sprintf("%.*s", maxIssuer, strings.NewReplacer(":", " ", "/", " ").Replace(town))
	key, err := totp.Generate(totp.GenerateOpts{Issuer: issuer, AccountName: e.Email, Secret: secret, Period: stepSeconds})
	if err != nil {
		return "", err
	}
	return key.URL(), nil
}

// stepOf returns the step that code is for, if it is later than the last one
// spent. A phone's clock may be one step ahead or behind.
func (a account) stepOf(code string, now time.Time) (step int64, good bool) {
	code = strings.Join(strings.Fields(strings.ReplaceAll(code, "-", " ")), "")
	current := now.Unix() / stepSeconds
	// Latest first: a code that two steps happen to share is then spent for both.
	for step = current + 1; step >= current-1 && step > a.SpentStep; step-- {
		// Its error is for a code of another length, which is only a wrong one.
		if good, _ := hotp.ValidateCustom(code, uint64(step), a.Factor, hotp.ValidateOpts{Digits: otp.DigitsSix}); good {
			return step, true
		}
	}
	return 0, false
}
