package recovery

import (
	"context"
	"slices"

	"github.com/gdi-portal/gdi-portal/portal/internal/base/ledger"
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
