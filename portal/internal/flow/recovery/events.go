package recovery

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"slices"

	"github.com/gdi-portal/gdi-portal/portal/internal/base/ledger"
	"github.com/gdi-portal/gdi-portal/store"
)

// takeEvents adds each event that only the other ledger has.
func (m *merger) takeEvents(ctx context.Context) error {
	last := m.graft.Common.Seq
	noteLostBefore := func(seq int64) {
		if seq > last+1 {
			m.other.damaged["ledger_events"] = true
			m.report.unread.add("events %d to %d of its ledger: they are missing, or do not have their hashes", last+1, seq-1)
		}
		last = seq
	}
	err := ledger.EachBatch(ctx, m.other.db, last, func(events []ledger.Event) error {
		var ids, known []string
		for _, e := range events {
			noteLostBefore(e.Evidence.Seq)
			ids = append(ids, e.ID)
		}
		if err := m.other.db.Select(ctx, &known, `SELECT id FROM known_events WHERE id IN ($1)`, ids); err != nil {
			return err
		}
		events = slices.DeleteFunc(events, func(e ledger.Event) bool { return slices.Contains(known, e.ID) })
		m.report.count("ledger_events", len(events))
		return m.graft.Take(ctx, events)
	})
	if err != nil {
		return err
	}
	noteLostBefore(m.other.head.Seq + 1)
	return m.graft.SkipSeen(ctx)
}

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
		err := m.tx.Each(ctx, func(values store.Row) error {
			body, _ := values[0].([]byte)
			sum := sha256.Sum256(body)
			e.Data.CallbackSHA256 = hex.EncodeToString(sum[:])
			return nil
		}, `SELECT body FROM callbacks WHERE id = $1`, n["callback_id"])
		if err != nil {
			return err
		}
	}
	m.report.count("rebuilt_events", 1)
	return m.graft.Append(ctx, e)
}
