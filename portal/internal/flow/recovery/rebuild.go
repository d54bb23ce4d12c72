package recovery

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"slices"

	"github.com/gdi-portal/gdi-portal/portal/internal/base/gdiid"
	"github.com/gdi-portal/gdi-portal/portal/internal/base/ledger"
	"github.com/gdi-portal/gdi-portal/portal/internal/flow/intake"
	"github.com/gdi-portal/gdi-portal/store"
	"github.com/gdi-portal/gdi-portal/webhook"
)

// milestones are the events that a notice's row can stand in for, by the start of their columns' names.
var milestones = []struct{ column, eventType string }{
	{"available", ledger.NoticeAvailable}, {"opened", ledger.NoticeOpened},
	{"acknowledged", ledger.NoticeAcknowledged}, {"handed_over", ledger.NoticeHandedOver},
}

// rebuildEvents makes again, from each notice's row, the events that were lost.
// Receipts go by events alone, so without them the notice would have none.
func (m *merger) rebuildEvents(ctx context.Context) error {
	if !m.other.damaged["ledger_events"] {
		return nil
	}
	columns, err := m.other.db.Columns(ctx, "notices")
	if err != nil {
		return err
	}
	return m.other.eachBatch(ctx, "notices", columns, func(rows []row) error {
		for _, n := range rows {
			recorded, err := ledger.OfNotice(ctx, m.tx, n.text("id"))
			if err != nil {
				return err
			}
			for _, milestone := range milestones {
				at := n.time(milestone.column + "_at")
				if at.IsZero() || slices.ContainsFunc(recorded, func(e ledger.Event) bool { return e.Type == milestone.eventType && !e.OccurredAt.After(at) }) {
					continue
				}
				if err := m.rebuild(ctx, n, milestone.column, ledger.Event{Type: milestone.eventType, OccurredAt: at}); err != nil {
					return err
				}
			}
		}
		return nil
	})
}

func (m *merger) rebuild(ctx context.Context, n row, column string, e ledger.Event) error {
	e.Data = ledger.Data{
		Origin: ledger.FromRow, NoticeID: n.text("id"), CitizenID: n.text("citizen_id"), CaseID: n.text("case_id"),
		DocumentID: n.text("document_id"), OfficialNumber: n.text("official_number"),
		ActorKind: n.text(column + "_by_kind"), ActorID: n.text(column + "_by_id"), ActorVia: n.text(column + "_by_via"),
	}
	if e.Type == ledger.NoticeAvailable {
		// If the callback is lost too, the event has no hash, and the notice no receipt.
		callbacks, err := selectRows(ctx, m.tx, "callbacks", []string{"body"}, `id = $1`, n["callback_id"])
		if err != nil {
			return err
		}
		for _, c := range callbacks {
			e.Data.CallbackSHA256 = fmt.Sprintf("%x", sha256.Sum256(c.bytes("body")))
		}
	}
	m.report.count("rebuilt_events", 1)
	before := m.graft.Head().Seq
	if err := m.graft.Append(ctx, e); err != nil || e.Type != ledger.NoticeAvailable || n.text("alert_status") == "none" {
		return err
	}
	return m.graft.Skip(ctx, mailFollower, before, m.graft.Head().Seq) // its citizen has been told
}

// takeEarlierArrivals sees to a callback that was stored and not yet applied when
// the portal died, and that GDI therefore sent again to the restored one. Applying
// it would find its notices there already, with the later available_at.
func (m *merger) takeEarlierArrivals(ctx context.Context) error {
	renamed := m.report.counts["former_ids"]
	err := eachWhere(ctx, m.tx, "callbacks", []string{"id", "received_at"}, `NOT kept AND status = 'pending' AND source = '`+intake.GDI+`'`, func(callbacks []row) error {
		for _, c := range callbacks {
			later, err := m.laterNotices(ctx, c)
			if err != nil {
				return err
			}
			for _, n := range later {
				if err := m.backdate(ctx, n, c); err != nil {
					return err
				}
			}
		}
		return nil
	})
	if err != nil || m.report.counts["former_ids"] == renamed {
		return err
	}
	return execAll(ctx, m.tx, renaming("UPDATE", "former_ids", noticeColumns))
}

// laterNotices returns the notices that a callback tells of, and that arrived after it.
func (m *merger) laterNotices(ctx context.Context, callback row) ([]row, error) {
	var body []byte
	if err := m.tx.Get(ctx, &body, `SELECT body FROM callbacks WHERE id = $1`, callback["id"]); err != nil {
		return nil, err
	}
	event, err := webhook.ParseGDI(body)
	if partial, ok := errors.AsType[*webhook.PartialError](err); ok {
		event = partial.Notified
	}
	said, ok := event.(*webhook.Notified)
	if !ok {
		return nil, nil
	}
	var documents []string
	for _, d := range said.Documents {
		documents = append(documents, gdiid.Clean(d.ID))
	}
	return selectRows(ctx, m.tx, "notices", []string{"id", "citizen_id", "case_id", "document_id", "official_number"},
		`citizen_id = (SELECT id FROM citizens WHERE gdi_id = $1) AND case_id = $2 AND document_id IN ($3) AND available_at > $4`,
		gdiid.Clean(said.Citizen.ID), gdiid.Clean(said.Case.ID), documents, callback["received_at"])
}

// backdate makes a notice the callback's, under an ID that begins with its time.
func (m *merger) backdate(ctx context.Context, n, callback row) error {
	at := callback.time("received_at")
	n["available_at"], n["callback_id"] = at, callback["id"]
	if err := updateRow(ctx, m.tx, "notices", byID, []string{"available_at", "callback_id"}, n); err != nil {
		return err
	}
	if _, err := m.tx.Exec(ctx, `UPDATE callbacks SET brought_notices = true WHERE id = $1`, callback["id"]); err != nil {
		return err
	}
	former := n["id"]
	n["id"] = store.NewID(at)
	m.report.count("former_ids", 1)
	if err := m.tx.Insert(ctx, "former_ids (former, id)", []store.Row{{former, n["id"]}}); err != nil {
		return err
	}
	return m.rebuild(ctx, n, "available", ledger.Event{Type: ledger.NoticeAvailable, OccurredAt: at})
}
