package notice

import (
	"context"
	"strings"
	"time"

	"github.com/gdi-portal/gdi-portal/internal/gditext"
	"github.com/gdi-portal/gdi-portal/portal/internal/base/gdiid"
	"github.com/gdi-portal/gdi-portal/portal/internal/base/ledger"
	"github.com/gdi-portal/gdi-portal/portal/internal/record/citizen"
	"github.com/gdi-portal/gdi-portal/store"
	"github.com/gdi-portal/gdi-portal/webhook"
)

// Callback is a documents.notified that is on disk, with all its documents or some.
type Callback struct {
	ID         string
	SHA256     string
	ReceivedAt time.Time
	*webhook.Notified
}

// Apply keeps the notices in callbacks that are not kept yet, and reports for
// each callback whether it brought any.
func (s *Service) Apply(ctx context.Context, tx *store.Tx, callbacks []Callback) (brought []bool, err error) {
	if len(callbacks) == 0 {
		return nil, nil
	}
	seen := make([]citizen.Seen, len(callbacks))
	municipality := ""
	for i, c := range callbacks {
		seen[i] = citizen.Seen{GDIID: c.Citizen.ID, CountryID: c.Citizen.CountryID, FullName: gditext.Unescape(c.Citizen.FullName)}
		if name := strings.TrimSpace(c.Municipality.Name); name != "" {
			municipality = gditext.Unescape(name)
		}
	}
	citizenIDs, err := s.citizens.Learn(ctx, tx, seen)
	if err != nil {
		return nil, err
	}

	// Each notice gets a row, an event and the index of its callback.
	rows, events, from := make([]store.Row, 0, len(callbacks)), make([]ledger.Event, 0, len(callbacks)), make([]int, 0, len(callbacks))
	for i, c := range callbacks {
		inCase := Case{ID: gdiid.Clean(c.Case.ID), Number: strings.TrimSpace(c.Case.Number), Reference: gditext.Unescape(c.Case.Reference)}
		for _, d := range c.Documents {
			n := Notice{
				ID: store.NewID(c.ReceivedAt), CitizenID: citizenIDs[i], Case: inCase, AvailableAt: c.ReceivedAt,
				Document: Document{ID: gdiid.Clean(d.ID), OfficialNumber: store.Null(strings.TrimSpace(store.Text(d.OfficialNumber))), Name: gditext.Unescape(d.Name)},
			}
			e := ledger.Event{Type: ledger.NoticeAvailable, OccurredAt: n.AvailableAt, Data: n.eventData()}
			e.Data.CallbackSHA256 = c.SHA256
			rows, events, from = append(rows, n.row(c.ID)), append(events, e), append(from, i)
		}
	}
	added, err := tx.InsertMostlyNew(ctx, insertInto, rows)
	if err != nil {
		return nil, err
	}

	brought, news := make([]bool, len(callbacks)), events[:0]
	for i, e := range events {
		if added[i] {
			brought[from[i]], news = true, append(news, e)
		}
	}
	s.ledger.Append(ctx, tx, news...)
	if municipality != "" {
		err = setMunicipality(ctx, tx, municipality)
	}
	return brought, err
}
