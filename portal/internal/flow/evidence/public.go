package evidence

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"github.com/gdi-portal/gdi-portal/portal/internal/base/fault"
	"github.com/gdi-portal/gdi-portal/portal/internal/base/ledger"
)

// PublicPath is where anyone checks a receipt, followed by a slash and its code.
const PublicPath = "/verificar"

// Public is what anyone who has a receipt's code is told: numbers, dates and
// hashes. It holds no name, title or ID of a person.
type Public struct {
	Code string
	// Filing tells a filing's from a notice's.
	Filing                     bool
	OfficialNumber, CaseNumber string
	// Since is when the notice became available, or the filing was received.
	Since time.Time
	// LegalDate and Due are in words, and empty where there is none.
	LegalDate, Due string
	Hashes         []Hash
	Entries        []Entry
}

// Hash is a file's SHA-256, under its name in Spanish.
type Hash struct{ Name, SHA256 string }

func known(hashes ...Hash) []Hash {
	return slices.DeleteFunc(hashes, func(h Hash) bool { return h.SHA256 == "" })
}

// Entry is an event of the ledger, under its name in Spanish.
type Entry struct {
	Name string
	At   time.Time
	Seq  int64
	Hash string
}

// Check returns the facts behind a code as it was typed, or fault.ErrNotFound. It
// takes no actor, since the code is the permission. It writes and seals nothing.
func (s *Service) Check(ctx context.Context, typed string) (Public, error) {
	code, ok := ParseCode(typed)
	if !ok {
		return Public{}, fault.ErrNotFound
	}
	id := s.codes.id(code)
	n, err := s.cfg.Notices.LookupAny(ctx, id)
	if errors.Is(err, fault.ErrNotFound) {
		return s.checkFiling(ctx, code, id)
	} else if err != nil {
		return Public{}, err
	}
	f, err := s.noticeFacts(ctx, n)
	if err != nil {
		return Public{}, err
	}
	return Public{
		Code: code, OfficialNumber: f.officialNumber, CaseNumber: f.caseNumber, Since: f.own.first(ledger.NoticeAvailable).OccurredAt,
		LegalDate: legalDateText(f.dates), Due: dueText(f.dates), Hashes: f.hashes(), Entries: entries(merge(f.own, f.archived, f.recoveries)),
	}, nil
}

func (s *Service) checkFiling(ctx context.Context, code, id string) (Public, error) {
	row, err := s.cfg.Filings.FindAny(ctx, id)
	if err != nil {
		return Public{}, err
	}
	f, err := s.filingFacts(ctx, row)
	if err != nil {
		return Public{}, err
	}
	return Public{
		Code: code, Filing: true, OfficialNumber: orEmpty(row.OfficialNumber), CaseNumber: f.caseNumber(), Since: f.receivedAt(),
		Hashes: f.hashes(), Entries: entries(merge(f.own, f.archived, f.recoveries)),
	}, nil
}

func entries(events history) (list []Entry) {
	for _, e := range events {
		list = append(list, Entry{cmp.Or(eventNames[e.Type], e.Type), e.OccurredAt, e.Evidence.Seq, e.Evidence.Hash})
	}
	return list
}
