package ledger

import (
	"context"
	"encoding/json"
	"fmt"

	"github.com/gdi-portal/gdi-portal/store"
)

// Head returns the end of the chain.
func (l *Ledger) Head(ctx context.Context) (head Head, err error) {
	err = l.db.Get(ctx, &head, `SELECT seq, hash FROM ledger_head`)
	return head, err
}

// After returns up to limit events that follow seq, oldest first.
func (l *Ledger) After(ctx context.Context, seq int64, limit int) ([]Event, error) {
	return read(ctx, l.db, `WHERE seq > $1 ORDER BY seq LIMIT $2`, seq, limit)
}

// OfNotice returns the events about one notice, oldest first.
func (l *Ledger) OfNotice(ctx context.Context, id string) ([]Event, error) {
	return read(ctx, l.db, `WHERE notification_id = $1 ORDER BY seq`, id)
}

func read(ctx context.Context, q store.Querier, clauses string, args ...any) ([]Event, error) {
	var lines [][]byte
	if err := q.Select(ctx, &lines, `SELECT line FROM ledger_events `+clauses, args...); err != nil {
		return nil, fmt.Errorf("read the ledger: %w", err)
	}
	events := make([]Event, len(lines))
	for i, line := range lines {
		if err := json.Unmarshal(line, &events[i]); err != nil {
			return nil, fmt.Errorf("the ledger is damaged, run \"gdi-portal ledger verify\": %w", err)
		}
		events[i].Line = line
	}
	return events, nil
}
