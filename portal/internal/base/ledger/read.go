package ledger

import (
	"bufio"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"math"
	"slices"
	"strconv"

	"github.com/gdi-portal/gdi-portal/portal/internal/base/actor"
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

// Feed is After and then Head, for a caller of the API.
func (l *Ledger) Feed(ctx context.Context, by actor.Actor, seq int64, limit int) (events []Event, head Head, err error) {
	if err := by.May(actor.ReadEvents); err != nil {
		return nil, head, err
	}
	if events, err = l.After(ctx, seq, limit); err != nil {
		return nil, head, err
	}
	head, err = l.Head(ctx)
	return events, head, err
}

// OfNotice returns the events about one notice, under any ID that it has had, oldest first.
func (l *Ledger) OfNotice(ctx context.Context, id string) ([]Event, error) {
	return OfNotice(ctx, l.db, id)
}

// OfNotice is [Ledger.OfNotice] as q sees the ledger.
func OfNotice(ctx context.Context, q store.Querier, id string) ([]Event, error) {
	var former []string
	if err := q.Select(ctx, &former, `SELECT former FROM former_ids WHERE id = $1`, id); err != nil {
		return nil, fmt.Errorf("read the ledger: %w", err)
	}
	return read(ctx, q, `WHERE notification_id IN ($1) ORDER BY seq`, append(former, id))
}

// OfFiling returns the events that name one filing, oldest first.
func (l *Ledger) OfFiling(ctx context.Context, id string) ([]Event, error) {
	return read(ctx, l.db, `WHERE filing_id = $1 ORDER BY seq`, id)
}

// Between returns the events with after < seq <= upTo that have one of the
// types, or any type if none is given, oldest first.
func Between(ctx context.Context, q store.Querier, after, upTo int64, types []string) ([]Event, error) {
	if len(types) == 0 {
		return read(ctx, q, `WHERE seq > $1 AND seq <= $2 ORDER BY seq`, after, upTo)
	}
	return read(ctx, q, `WHERE seq > $1 AND seq <= $2 AND type IN ($3) ORDER BY seq`, after, upTo, types)
}

// Lines returns the given events as the feed has them, by seq.
func (l *Ledger) Lines(ctx context.Context, seqs []int64) (map[int64][]byte, error) {
	list := make([]string, len(seqs))
	for i, seq := range seqs {
		list[i] = strconv.FormatInt(seq, 10)
	}
	var rows []row
	if err := l.db.Select(ctx, &rows, `SELECT seq, line FROM ledger_events WHERE seq IN ($1)`, list); err != nil {
		return nil, fmt.Errorf("read the ledger: %w", err)
	}
	lines := make(map[int64][]byte, len(rows))
	for _, r := range rows {
		lines[r.Seq] = r.Line
	}
	return lines, nil
}

// Export writes every event, one a line, exactly as stored, damaged or not.
func (l *Ledger) Export(ctx context.Context, w io.Writer) error {
	out := bufio.NewWriterSize(w, 64<<10)
	err := l.each(ctx, func(r row) error {
		_, err := out.Write(append(r.Line, '\n'))
		return err
	})
	if err != nil {
		return err
	}
	return out.Flush()
}

type row struct {
	Seq      int64  `db:"seq"`
	Type     string `db:"type"`
	NoticeID string `db:"notification_id"`
	FilingID string `db:"filing_id"`
	Line     []byte `db:"line"`
}

// each visits every row in order. It holds no transaction open, so it can take
// its time beside a running portal.
func (l *Ledger) each(ctx context.Context, visit func(row) error) error {
	const batch = 1000
	columns, err := l.db.Columns(ctx, "ledger_events")
	if err != nil {
		return fmt.Errorf("read the ledger: %w", err)
	}
	filingID := `coalesce(filing_id, '')`
	if !slices.Contains(columns, "filing_id") { // a backup of the first release, which is never migrated
		filingID = `''`
	}
	for after := int64(math.MinInt64); ; {
		var rows []row
		err := l.db.Select(ctx, &rows, `
			SELECT seq, type, coalesce(notification_id, '') AS notification_id, `+filingID+` AS filing_id, line
			FROM ledger_events WHERE seq > $1 ORDER BY seq LIMIT $2`, after, batch)
		if err != nil {
			return fmt.Errorf("read the ledger: %w", err)
		}
		for _, r := range rows {
			if err := visit(r); err != nil {
				return err
			}
			after = r.Seq
		}
		if len(rows) < batch {
			return nil
		}
	}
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
