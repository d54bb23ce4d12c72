package activity

import (
	"context"
	"iter"
	"strings"

	"github.com/gdi-portal/gdi-portal/portal/internal/base/actor"
	"github.com/gdi-portal/gdi-portal/portal/internal/base/audit"
	"github.com/gdi-portal/gdi-portal/portal/internal/base/page"
	"github.com/gdi-portal/gdi-portal/portal/internal/record/citizen"
)

// exportBatch is how many rows an export holds at a time.
const exportBatch = 500

// Found is the answer to a search.
type Found struct {
	page.List[Entry]
	// Candidates are some of the people that Query.Person fits, if it fits
	// several. The list is then empty.
	Candidates []citizen.Citizen
	// Indexing is as in [citizen.Found]. Even one who fits is then only a candidate.
	Indexing bool
	// Citizen is the one whose entries they are, if the query names one.
	Citizen citizen.Citizen
}

// Search returns a page of the entries that pass q, newest first. The search is itself recorded.
func (r *Reader) Search(ctx context.Context, by actor.Actor, q Query, p page.Request) (Found, error) {
	s, err := r.resolve(ctx, by, q)
	if err != nil {
		return Found{}, err
	}
	list, err := r.page(ctx, by, s, p)
	if err == nil {
		err = audit.Search(ctx, r.DB, by, actor.SearchAudit, q.String())
	}
	if err != nil {
		return Found{}, err
	}
	return Found{List: list, Candidates: s.candidates, Indexing: s.indexing, Citizen: s.citizen}, nil
}

// Export is Search for all the pages, which it reads as they are wanted.
func (r *Reader) Export(ctx context.Context, by actor.Actor, q Query) (iter.Seq2[Entry, error], error) {
	s, err := r.resolve(ctx, by, q)
	if err != nil {
		return nil, err
	}
	if err := audit.Search(ctx, r.DB, by, actor.SearchAudit, strings.TrimSpace("csv "+q.String())); err != nil {
		return nil, err
	}
	return func(yield func(Entry, error) bool) {
		for p := (page.Request{Limit: exportBatch}); ; {
			list, err := r.page(ctx, by, s, p)
			if err != nil {
				yield(Entry{}, err)
				return
			}
			for _, entry := range list.Items {
				if !yield(entry, nil) {
					return
				}
			}
			if list.NextCursor == nil {
				return
			}
			p.Cursor = *list.NextCursor
		}
	}, nil
}

func (r *Reader) page(ctx context.Context, by actor.Actor, s search, p page.Request) (page.List[Entry], error) {
	return page.Read(p, func(e Entry) string { return e.ID }, func(before string, limit int) ([]Entry, error) {
		if s.fitsNobody {
			return nil, nil
		}
		rows, err := audit.Read(ctx, r.DB, s.filter, before, limit)
		if err != nil {
			return nil, err
		}
		return r.named(ctx, by, rows)
	})
}
