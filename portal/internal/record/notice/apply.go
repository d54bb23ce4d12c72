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

	var (
		notices []Notice
		from    []int // the callback of each notice
		rows    []store.Row
	)
	for i, c := range callbacks {
		inCase := Case{ID: gdiid.Clean(c.Case.ID), Number: strings.TrimSpace(c.Case.Number), Reference: gditext.Unescape(c.Case.Reference)}
		for _, d := range c.Documents {
			n := Notice{
				ID: store.NewID(c.ReceivedAt), CitizenID: citizenIDs[i], Case: inCase, AvailableAt: c.ReceivedAt,
				Document: Document{ID: gdiid.Clean(d.ID), OfficialNumber: store.Null(strings.TrimSpace(store.Text(d.OfficialNumber))), Name: gditext.Unescape(d.Name)},
			}
			notices, from, rows = append(notices, n), append(from, i), append(rows, n.row(c.ID))
		}
	}
	added, err := tx.InsertNew(ctx, insertInto, rows)
	if err != nil {
		return nil, err
	}

	brought = make([]bool, len(callbacks))
	events := make([]ledger.Event, 0, len(notices))
	for i, n := range notices {
		if added[i] {
			brought[from[i]] = true
			data := n.eventData()
			data.CallbackSHA256 = callbacks[from[i]].SHA256
			events = append(events, ledger.Event{Type: ledger.NoticeAvailable, OccurredAt: n.AvailableAt, Data: data})
		}
	}
	s.ledger.Append(ctx, tx, events...)
	if municipality != "" {
		err = setMunicipality(ctx, tx, municipality)
	}
	return brought, err
}
