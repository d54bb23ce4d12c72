// Package report counts the notices and filings of a period, as they stand now.
//
// Reading a million rows takes seconds, and an index or a running total would
// slow every callback. So the little that a report needs of each row is packed
// into chunks, in the background, and a chunk is packed again when the ledger
// has an event about one of its rows. A report first brings the chunks up to
// date, so it never lags.
package report

import (
	"context"
	"fmt"
	"time"

	"golang.org/x/sync/semaphore"

	"github.com/gdi-portal/gdi-portal/portal/internal/base/actor"
	"github.com/gdi-portal/gdi-portal/portal/internal/base/jobs"
	"github.com/gdi-portal/gdi-portal/portal/internal/base/period"
	"github.com/gdi-portal/gdi-portal/portal/internal/record/procedure"
	"github.com/gdi-portal/gdi-portal/store"
)

// packEvery bounds how much a report may find left to pack.
const packEvery = 15 * time.Second

// Service makes reports.
type Service struct {
	db         *store.DB
	zone       *time.Location
	procedures *procedure.Service
	// busy lets one report, or the background, work at a time: together they take
	// one connection, and the memory of one report.
	busy *semaphore.Weighted
	// packedAt is the ledger's head when the background last found nothing left to do.
	packedAt int64
}

// New returns the service, with its loop declared on runner. Months are those of zone.
func New(db *store.DB, runner *jobs.Runner, zone *time.Location, procedures *procedure.Service) *Service {
	s := &Service{db: db, zone: zone, procedures: procedures, busy: semaphore.NewWeighted(1)}
	runner.Loop("pack figures for reports", packEvery, s.packAhead)
	return s
}

// Summary is the figures of a period.
type Summary struct {
	Period period.Period
	Figures
	// Months run from the first with anything in it to the last, with none left out.
	Months []Month
	// Types and Procedures have the most numerous first.
	Types      []Type
	Procedures []Procedure
}

// Figures count some notices and filings.
type Figures struct {
	Notices Notices
	Filings Filings
}

// Notices counts those that became available in the period. The other counts are
// of those same notices, and one notice may be in several.
type Notices struct {
	Available, Opened, Acknowledged, HandedOver, Withheld int
	// Reached are those opened, acknowledged or handed over.
	Reached int
	// MedianToOpen covers only those opened, and is nil if none was.
	MedianToOpen *time.Duration
}

// Filings counts those received in the period. Each is in exactly one of Signed,
// Refused, Abandoned and InProgress.
type Filings struct {
	Received, Signed, Refused, Abandoned, InProgress int
	// Parts are the attachments that are signed apart. They are in no other figure.
	Parts int
	// MedianToSign covers only those whose time of signature is known, and is nil if there are none.
	MedianToSign *time.Duration
}

// Month is the figures of what arrived in one month.
type Month struct {
	// Start has the month's first day, in UTC.
	Start time.Time
	Figures
}

// Type is the figures of one document type.
type Type struct {
	// Acronym is empty for notices whose official number starts with none.
	Acronym string
	Figures
}

// Procedure is the figures of what one procedure's form sent.
type Procedure struct {
	// Slug and Title are empty for filings that came from no form.
	Slug, Title string
	Filings     Filings
}

// Summary counts what became available or was received in a period, whose ends
// are as [period.Parse] reads them. It holds nobody's data, and so leaves no audit row.
func (s *Service) Summary(ctx context.Context, by actor.Actor, since, until string) (Summary, error) {
	if err := by.May(actor.ViewReports); err != nil {
		return Summary{}, err
	}
	p, err := period.Parse(since, until, s.zone)
	if err != nil {
		return Summary{}, err
	}
	if err := s.busy.Acquire(ctx, 1); err != nil {
		return Summary{}, err
	}
	defer s.busy.Release(1)

	ofNotices, err := s.count(ctx, notices, p)
	if err != nil {
		return Summary{}, fmt.Errorf("count notices: %w", err)
	}
	ofFilings, err := s.count(ctx, filings, p)
	if err != nil {
		return Summary{}, fmt.Errorf("count filings: %w", err)
	}
	titles, err := s.procedures.Titles(ctx)
	if err != nil {
		return Summary{}, err
	}
	return summarise(p, ofNotices, ofFilings, titles), nil
}

// count brings a source's chunks up to date, and counts its rows of the period.
func (s *Service) count(ctx context.Context, from source, p period.Period) (cells, error) {
	for more := true; more; {
		var err error
		if more, err = from.pack(ctx, s.db); err != nil {
			return nil, err
		}
	}
	c := newCounter(p, s.zone)
	after, last := idsAround(p)
	err := from.each(ctx, s.db, after, last, c.add)
	return c.done(), err
}

// packAhead is a [jobs.Pass]. While the ledger stands still, it is one query.
func (s *Service) packAhead(ctx context.Context) (more bool, err error) {
	if !s.busy.TryAcquire(1) {
		return false, nil // a report is doing the same
	}
	defer s.busy.Release(1)
	var head int64
	if err := s.db.Get(ctx, &head, `SELECT seq FROM ledger_head`); err != nil || head == s.packedAt {
		return false, err
	}
	for _, from := range []source{notices, filings} {
		if more, err := from.pack(ctx, s.db); err != nil || more {
			return more, err
		}
	}
	s.packedAt = head
	return false, nil
}

// afterEveryID sorts after any ID.
const afterEveryID = "g"

// idsAround returns IDs between which are those of all that arrived in p, since an ID begins with its time.
func idsAround(p period.Period) (after, last string) {
	if p.Since.Unix() > 0 {
		after = store.NewID(p.Since.Add(-time.Millisecond))
	}
	switch {
	case p.Until.IsZero():
		last = afterEveryID
	case p.Until.Unix() >= 0:
		last = store.NewID(p.Until.Add(time.Millisecond))
	}
	return after, last
}
