package staff

import (
	"context"
	"slices"
	"strings"
	"time"

	"github.com/alexedwards/argon2id"
	"golang.org/x/text/unicode/norm"

	"github.com/gdi-portal/gdi-portal/portal/internal/base/fault"
)

const (
	minPassword, maxPassword = 12, 200
	minDistinct              = 5

	// maxHashes is how many passwords a process hashes at once, which bounds its memory.
	maxHashes = 2
	// hashWait is how long a password waits for its turn.
	hashWait = 10 * time.Second
)

// hashParams take 19 MiB. A stored hash names its own, so these may be raised.
var hashParams = &argon2id.Params{Memory: 19 << 10, Iterations: 2, Parallelism: 1, SaltLength: 16, KeyLength: 32}

var errBusy = fault.Unavailable("too many people are signing in at once", hashWait)

// whileHashing runs fn in one of the turns for hashing.
func (s *Service) whileHashing(ctx context.Context, fn func() error) error {
	waiting, cancel := context.WithTimeout(ctx, hashWait)
	defer cancel()
	if s.hashing.Acquire(waiting, 1) != nil {
		return errBusy
	}
	defer s.hashing.Release(1)
	return fn()
}

// normalise makes a password the same whichever keyboard typed its accents.
func normalise(password string) string { return norm.NFKC.String(password) }

// matches reports whether hash is password's. With no hash it takes as long to say no.
func matches(password, hash string) (bool, error) {
	if hash == "" {
		_, err := argon2id.CreateHash(normalise(password), hashParams)
		return false, err
	}
	return argon2id.ComparePasswordAndHash(normalise(password), hash)
}

// checkPassword returns what is wrong with a new password, if anything.
func checkPassword(password string, m Member) []fault.Field {
	lower := strings.ToLower(strings.TrimSpace(normalise(password)))
	characters := []rune(lower)
	slices.Sort(characters)
	switch {
	case len(characters) < minPassword || len(characters) > maxPassword:
		return []fault.Field{{Name: "password", Code: "length", Message: "must have 12 to 200 characters"}}
	case len(slices.Compact(characters)) < minDistinct, lower == m.Email, strings.EqualFold(lower, m.Name),
		strings.Contains(keyRuns, lower):
		return []fault.Field{{Name: "password", Code: "guessable", Message: "is too easy to guess"}}
	}
	return nil
}

// keyRuns are what people type when they run a finger along the keys.
var keyRuns = "01234567890123456789 qwertyuiopasdfghjklñzxcvbnm abcdefghijklmnopqrstuvwxyz"
