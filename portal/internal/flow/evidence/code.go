package evidence

import (
	"context"
	"crypto/aes"
	"crypto/cipher"
	"crypto/rand"
	"crypto/sha256"
	"encoding/base32"
	"errors"
	"strings"
	"unicode"

	"github.com/google/uuid"

	"github.com/gdi-portal/gdi-portal/store"
)

// codes turns the ID of a notice or a filing into its receipt's code, and back.
// A code is the ID's 16 bytes as one AES block. So none is stored, and a restore
// loses none; and a guess decrypts to a random ID, which nothing has.
type codes struct{ block cipher.Block }

// alphabet is Crockford's, which leaves out the letters that pass for digits.
var alphabet = base32.NewEncoding("0123456789ABCDEFGHJKMNPQRSTVWXYZ").WithPadding(base32.NoPadding)

var lookalikes = strings.NewReplacer("O", "0", "I", "1", "L", "1")

func openCodes(ctx context.Context, db *store.DB) (codes, error) {
	var secret string
	err := db.Get(ctx, &secret, `SELECT secret FROM receipt_key`)
	if errors.Is(err, store.ErrNotFound) {
		// Of replicas that start together, one wins.
		if _, err = db.Exec(ctx, `INSERT INTO receipt_key (id, secret) VALUES (1, $1) ON CONFLICT (id) DO NOTHING`, rand.Text()); err == nil {
			err = db.Get(ctx, &secret, `SELECT secret FROM receipt_key`)
		}
	}
	if err != nil {
		return codes{}, err
	}
	key := sha256.Sum256([]byte(secret))
	block, err := aes.NewCipher(key[:])
	return codes{block}, err
}

func (c codes) of(id string) (string, error) {
	block, err := uuid.Parse(id)
	c.block.Encrypt(block[:], block[:])
	return alphabet.EncodeToString(block[:]), err
}

// id returns the ID behind a code that ParseCode has accepted.
func (c codes) id(code string) string {
	var block uuid.UUID
	_, _ = alphabet.Decode(block[:], []byte(code))
	c.block.Decrypt(block[:], block[:])
	return block.String()
}

// ParseCode reads a code as a person typed it, or a receipt's whole address. ok
// says that it has a code's form, not that any receipt bears it.
func ParseCode(typed string) (code string, ok bool) {
	typed = strings.TrimRight(strings.TrimSpace(typed), "/")
	typed = lookalikes.Replace(strings.ToUpper(typed[strings.LastIndex(typed, "/")+1:]))
	code = strings.Join(strings.FieldsFunc(typed, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }), "")
	block, err := alphabet.DecodeString(code)
	return code, err == nil && len(block) == aes.BlockSize && alphabet.EncodeToString(block) == code
}

// Grouped spaces a code out, to be read aloud or copied by hand.
func Grouped(code string) string {
	var groups []string
	for ; len(code) > 6; code = code[4:] {
		groups = append(groups, code[:4])
	}
	return strings.Join(append(groups, code), " ")
}
