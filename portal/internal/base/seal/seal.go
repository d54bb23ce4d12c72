// Package seal gives the ledger a key and a witness.
//
// A seal is a short signed text about a run of events. It holds the root of an
// RFC 6962 tree of their hashes, so that one event can be proved without
// showing any other. An RFC 3161 authority, if there is one, stamps each seal
// with the time. Seals follow one another without gaps or overlaps, and making
// one appends no event.
package seal

import (
	"crypto/x509"
	"errors"
	"fmt"
	"time"
)

// maxEvents is the most that one seal covers.
const maxEvents = 4096

// Seal is a statement, signed and perhaps stamped.
type Seal struct {
	Statement
	Signature   []byte
	Certificate *x509.Certificate
	// Stamp is the authority's whole reply, or nil.
	Stamp []byte
}

// Statement is what a seal says.
type Statement struct {
	Portal string
	Number int64
	// First and Last are the seq of the events covered.
	First, Last int64
	// Head is the hash of event Last, and Root that of the tree, both in hex.
	Head, Root string
	Time       time.Time
}

const statementFormat = "gdi-portal seal v1\nportal: %s\nnumber: %d\nfirst: %d\nlast: %d\nhead: %s\nroot: %s\ntime: %s\n"

// Text returns the bytes that are signed and stamped.
func (s Statement) Text() []byte {
	return fmt.Appendf(nil, statementFormat, s.Portal, s.Number, s.First, s.Last, s.Head, s.Root, s.Time.UTC().Format(time.RFC3339))
}

// ParseStatement reads exactly what [Statement.Text] writes.
func ParseStatement(text []byte) (s Statement, err error) {
	var at string
	if _, err = fmt.Sscanf(string(text), statementFormat, &s.Portal, &s.Number, &s.First, &s.Last, &s.Head, &s.Root, &at); err == nil {
		s.Time, err = time.Parse(time.RFC3339, at)
	}
	switch {
	case err != nil || string(s.Text()) != string(text):
		return Statement{}, errors.New("it is not the text of a seal of version 1")
	case s.First < 1 || s.Last < s.First || s.size() > maxEvents:
		return Statement{}, fmt.Errorf("it covers events %d to %d, which no seal can", s.First, s.Last)
	}
	return s, nil
}

func (s Statement) size() int64 { return s.Last - s.First + 1 }
