package filing

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"strconv"
	"time"
)

// signatureDue is how long after taking a document GDI puts its expires_at.
const signatureDue = 30 * time.Minute

// key is the idempotency key of the current attempt. It is derived, not drawn,
// so that even a restored backup repeats it.
func (f *filing) key() string {
	return "gdi-portal-" + cmp.Or(f.KeySeed, f.ID) + "-" + strconv.Itoa(f.current().Number)
}

// keySeed derives a filing's keys from what its sender would repeat. A backup
// from before the filing then makes another with the same keys, and for 24 hours
// GDI answers with the document that it has.
func keySeed(repeated ...string) string {
	sum := sha256.Sum256(fmt.Appendf(nil, "%q", repeated))
	return hex.EncodeToString(sum[:16])
}

// firstFiledAt is when the filing was made, or when GDI took it from one that a
// restored backup has forgotten.
func (f *filing) firstFiledAt() time.Time {
	if expiry := f.attempts[0].ExpiresAt; expiry != nil && expiry.Add(-signatureDue).Before(f.CreatedAt) {
		return expiry.Add(-signatureDue)
	}
	return f.CreatedAt
}
