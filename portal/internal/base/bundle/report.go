package bundle

import (
	"crypto/x509"
	"fmt"
	"strings"
	"time"

	"github.com/gdi-portal/gdi-portal/portal/internal/base/seal"
)

// Report is what a package that verifies was found to hold.
type Report struct {
	Files, Events int
	// Tied are the files whose hash is in a sealed event, and Untied those that no event vouches for, though one could.
	Tied, Untied []string
	Seals        []SealReport
	// Signers begin with the manifest's.
	Signers []*x509.Certificate

	trust Trust
}

// SealReport is one seal of a package. Stamp is nil if it has none.
type SealReport struct {
	seal.Statement
	Signer *x509.Certificate
	Stamp  *seal.Stamp
}

// String says what was checked and what was not, a line for each.
func (r *Report) String() string {
	var b strings.Builder
	say := func(verdict, format string, args ...any) {
		fmt.Fprintf(&b, "%-4s  %s\n", verdict, fmt.Sprintf(format, args...))
	}
	say("ok", "The %d files are those that were signed.", r.Files)
	say("ok", "Each of the events, %d in all, is in its seal.", r.Events)
	for _, name := range r.Tied {
		say("ok", "%s is the file whose hash the events hold.", name)
	}
	for _, name := range r.Untied {
		say("warn", "No event holds the hash of %s. Only the package's signature vouches for it.", name)
	}
	for _, s := range r.Seals {
		made := fmt.Sprintf("Seal %d of %.200q is dated %s", s.Number, s.Portal, s.Time.Format(time.RFC3339))
		if s.Stamp == nil {
			say("warn", "%s, by the portal's own clock. It has no stamp.", made)
		} else {
			say("ok", "%s, and stamped %s by %.200q.", made, s.Stamp.Time.Format(time.RFC3339), s.Stamp.Signer.Subject)
		}
		if !seal.ValidAt(s.Signer, s.Time) {
			say("warn", "Seal %d was made outside its certificate's dates.", s.Number)
		}
	}
	for _, signer := range r.Signers {
		say("ok", "Signed by %s.", describe(signer))
	}
	if len(r.trust.Signers) == 0 {
		say("warn", "The signer was not checked, and anyone can make a key with that name. Give the town's certificates with --cert.")
	} else {
		say("ok", "Every signer is among the certificates that you trust.")
	}
	if len(r.trust.Authorities) == 0 {
		say("warn", "The time was not checked. Give the timestamping authority's root certificate with --tsa-ca.")
	} else {
		say("ok", "Every seal is stamped by an authority that you trust.")
	}
	return b.String()
}

// describe quotes the name, which whoever made the package chose.
func describe(c *x509.Certificate) string {
	return fmt.Sprintf("%.200q, SHA-256 %s", c.Subject, seal.Fingerprint(c))
}
