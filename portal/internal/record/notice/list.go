package notice

import (
	"context"
	"iter"
	"net/url"
	"strconv"
	"strings"
	"time"

	"github.com/gdi-portal/gdi-portal/portal/internal/base/actor"
	"github.com/gdi-portal/gdi-portal/portal/internal/base/audit"
	"github.com/gdi-portal/gdi-portal/portal/internal/base/page"
	"github.com/gdi-portal/gdi-portal/portal/internal/base/period"
	"github.com/gdi-portal/gdi-portal/portal/internal/record/citizen"
)

// exportBatch is how many notices an export reads at a time.
const exportBatch = 500

// Filter narrows the municipality's list. Zero fields let everything through.
type Filter struct {
	// Period is when they became available.
	period.Period
	Citizen citizen.Citizen

	Opened, Acknowledged, HandedOver, Withheld *bool

	CaseNumber, OfficialNumber string
	// Number is either of the two.
	Number string

	OldestFirst bool
}

// query writes f for the audit log, which has the citizen in a column of its own.
func (f Filter) query() string {
	query := url.Values{}
	for name, t := range map[string]time.Time{"since": f.Since, "until": f.Until} {
		if !t.IsZero() {
			query.Set(name, t.Format(time.RFC3339))
		}
	}
	for name, is := range map[string]*bool{"opened": f.Opened, "acknowledged": f.Acknowledged, "handed_over": f.HandedOver, "withheld": f.Withheld} {
		if is != nil {
			query.Set(name, strconv.FormatBool(*is))
		}
	}
	for name, number := range map[string]string{"case_number": f.CaseNumber, "official_number": f.OfficialNumber, "number": f.Number} {
		if number != "" {
			query.Set(name, number)
		}
	}
	return query.Encode()
}

// List returns a page of the whole municipality's notices.
func (s *Service) List(ctx context.Context, by actor.Actor, f Filter, p page.Request) (page.List[Notice], error) {
	if err := s.recordListing(ctx, by, actor.SearchNotices, f); err != nil {
		return page.List[Notice]{}, err
	}
	return s.list(ctx, f, p)
}

// Export returns all the notices that pass f. They are read in batches as the
// caller goes, so a slow reader holds no connection.
func (s *Service) Export(ctx context.Context, by actor.Actor, f Filter) (iter.Seq2[Notice, error], error) {
	if err := s.recordListing(ctx, by, actor.ExportNotices, f); err != nil {
		return nil, err
	}
	return func(yield func(Notice, error) bool) {
		for cursor := new(""); cursor != nil; {
			batch, err := s.list(ctx, f, page.Request{Limit: exportBatch, Cursor: *cursor})
			if err != nil {
				yield(Notice{}, err)
				return
			}
			for _, n := range batch.Items {
				if !yield(n, nil) {
					return
				}
			}
			cursor = batch.NextCursor
		}
	}, nil
}

// recordListing checks the action and writes its audit row. A list of one
// citizen's notices is a look at their data, which they are shown.
func (s *Service) recordListing(ctx context.Context, by actor.Actor, action actor.Action, f Filter) error {
	if f.Citizen.ID == "" {
		return audit.Search(ctx, s.db, by, action, f.query())
	}
	if err := by.May(action); err != nil {
		return err
	}
	return audit.Look(ctx, s.db, by.AsOnlooker(), audit.Act{Action: action, CitizenID: f.Citizen.ID, Target: f.query()})
}

func (s *Service) list(ctx context.Context, f Filter, p page.Request) (page.List[Notice], error) {
	select {
	case s.listing <- struct{}{}:
		defer func() { <-s.listing }()
	case <-ctx.Done():
		return page.List[Notice]{}, ctx.Err()
	}
	return page.Read(p, idOf, func(cursor string, limit int) ([]Notice, error) {
		if strings.TrimSpace(p.Cursor) == "" {
			cursor = ""
		}
		query, args := f.sql(cursor, limit)
		return s.read(ctx, query, args, nil)
	})
}
