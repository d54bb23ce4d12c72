package webhook

import (
	"bytes"
	"crypto/hmac"
	"errors"
	"fmt"
	"io"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"time"
)

// MaxBody is the size in bytes of the largest body that
// [Verifier.VerifyRequest] and [GDIHandler] take.
const MaxBody = 4 << 20

// toleranceSeconds is how far a signature's time may be from now, either way.
const toleranceSeconds = 300

// The reasons for a refusal; test for them with [errors.Is]. No error repeats
// anything that an unverified sender wrote, so all are safe to log.
var (
	// ErrNoSecret means that the Verifier has no secret but empty ones.
	ErrNoSecret = errors.New("webhook: no secret is configured")
	// ErrNoSignature means that the header is absent or empty.
	ErrNoSignature = errors.New("webhook: the signature header is missing")
	// ErrMalformedSignature means that the header lacks its one time or any signature.
	ErrMalformedSignature = errors.New("webhook: the signature header is not t=<unix seconds>,v1=<signature>")
	// ErrSignatureMismatch means another secret, another body or, for GDI, another path.
	ErrSignatureMismatch = errors.New("webhook: the signature does not match")
	// ErrTooOld means a true signature made over 300 s ago: a replay, or a wrong clock.
	ErrTooOld = errors.New("webhook: the signature is too old")
	// ErrTooNew means a true signature dated over 300 s ahead: a wrong clock.
	ErrTooNew = errors.New("webhook: the signature is dated in the future")
	// ErrTooLarge means a body of more than [MaxBody] bytes.
	ErrTooLarge = errors.New("webhook: the body is larger than 4 MiB")

	errNoScheme   = errors.New("webhook: the Verifier has no Scheme")
	errUnreadable = errors.New("webhook: the body could not be read")
)

// Verifier checks one sender's signatures. It is safe for concurrent use.
type Verifier struct {
	Scheme Scheme
	// Secrets are all accepted; list two while one replaces the other. An
	// empty secret never verifies.
	Secrets []string
	// Now is the clock. Nil means [time.Now].
	Now func() time.Time
}

// Verify returns nil if any signature in header is that of body under any of
// the secrets, and was made within 300 s of now. Signatures are compared in
// constant time, and before the time is looked at, so [ErrTooOld] and
// [ErrTooNew] imply that the secret and the path are right.
func (v Verifier) Verify(header string, body []byte) error {
	return v.VerifyReader(header, bytes.NewReader(body))
}

// VerifyReader is [Verifier.Verify] for a body that need not fit in memory. It
// reads nothing if the header is missing or malformed, and otherwise reads to
// the end, whatever the length. It also fails with the error met in reading.
func (v Verifier) VerifyReader(header string, body io.Reader) error {
	if !slices.ContainsFunc(v.Secrets, func(secret string) bool { return secret != "" }) {
		return ErrNoSecret
	}
	if v.Scheme == (Scheme{}) {
		return errNoScheme
	}
	h, err := parseHeader(header)
	if err != nil {
		return err
	}
	wanted, err := v.Scheme.signatures(h.stamp, body, v.Secrets)
	if err != nil {
		return fmt.Errorf("%w: %w", errUnreadable, err)
	}
	matched := false
	for _, want := range wanted {
		for _, got := range h.signatures {
			matched = hmac.Equal([]byte(got), []byte(want)) || matched
		}
	}
	if !matched {
		if v.Scheme.path != "" {
			return fmt.Errorf("%w (checked for the path %q)", ErrSignatureMismatch, v.Scheme.path)
		}
		return ErrSignatureMismatch
	}
	now := time.Now
	if v.Now != nil {
		now = v.Now
	}
	switch age := now().Unix() - h.unix; {
	case age > toleranceSeconds:
		return fmt.Errorf("%w (%d s behind this clock)", ErrTooOld, age)
	case age < -toleranceSeconds:
		return fmt.Errorf("%w (%d s ahead of this clock)", ErrTooNew, -age)
	}
	return nil
}

// VerifyRequest reads the request's body and returns it if it verifies. It
// fails as [Verifier.Verify] does, with [ErrTooLarge], or with the error met
// in reading.
func (v Verifier) VerifyRequest(r *http.Request) ([]byte, error) {
	if r.ContentLength > MaxBody {
		return nil, ErrTooLarge
	}
	body, err := io.ReadAll(io.LimitReader(r.Body, MaxBody+1))
	if err != nil {
		return nil, fmt.Errorf("%w: %w", errUnreadable, err)
	}
	if len(body) > MaxBody {
		return nil, ErrTooLarge
	}
	if err := v.Verify(r.Header.Get(v.Scheme.header), body); err != nil {
		return nil, err
	}
	return body, nil
}

type signatureHeader struct {
	stamp      string // t as it was written, which is what was signed
	unix       int64
	signatures []string
}

// parseHeader skips parts that it does not know, so that a sender can add a v2.
func parseHeader(header string) (signatureHeader, error) {
	var h signatureHeader
	if strings.TrimSpace(header) == "" {
		return h, ErrNoSignature
	}
	stamps := 0
	for part := range strings.SplitSeq(header, ",") {
		switch name, value, _ := strings.Cut(strings.TrimSpace(part), "="); {
		case name == "t":
			h.stamp = value
			stamps++
		case name == "v1" && value != "":
			h.signatures = append(h.signatures, value)
		}
	}
	// 62 bits leave room to subtract it from any real time.
	unix, err := strconv.ParseUint(h.stamp, 10, 62)
	if err != nil || stamps != 1 || len(h.signatures) == 0 {
		return h, ErrMalformedSignature
	}
	h.unix = int64(unix)
	return h, nil
}
