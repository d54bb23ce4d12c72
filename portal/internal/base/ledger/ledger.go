// Package ledger is the ordered, hash-chained record of what happened.
//
// An event is numbered and hashed as the last act of the transaction that
// caused it, under the lock of the head row. So the order of numbers is the
// order of commits: there are no gaps, a reader that has seen one event can see
// all before it, and no event is ever on disk without its hash.
package ledger

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"strconv"

	"github.com/gdi-portal/gdi-portal/store"
)

// Ledger appends and reads events.
type Ledger struct {
	db  *store.DB
	api string
}

// New returns the ledger in db. New events link to the API at apiURL.
func New(db *store.DB, apiURL string) *Ledger { return &Ledger{db: db, api: plain(apiURL)} }

// Append records events if, and when, tx commits. One call for many events is
// much cheaper than many calls.
func (l *Ledger) Append(ctx context.Context, tx *store.Tx, events ...Event) {
	if len(events) == 0 {
		return
	}
	tx.BeforeCommit(func() error {
		if err := l.chain(ctx, tx, events); err != nil {
			return fmt.Errorf("append to the ledger: %w", err)
		}
		return nil
	})
}

func (l *Ledger) chain(ctx context.Context, tx *store.Tx, events []Event) error {
	var head Head
	if err := tx.GetLocked(ctx, &head, `SELECT seq, hash FROM ledger_head`); err != nil {
		return err
	}
	return l.chainAfter(ctx, tx, &head, events)
}

// chainAfter stores new events after a head that tx has locked, and moves it past them.
func (l *Ledger) chainAfter(ctx context.Context, tx *store.Tx, head *Head, events []Event) error {
	return head.extend(ctx, tx, len(events), func(i int) (store.Row, error) { return head.link(events[i].complete(l.api, tx.Now())) })
}

// link moves h past e, and returns e's row.
func (h *Head) link(e Event) (store.Row, error) {
	e.Evidence = Evidence{}
	canonical, err := encode(&e)
	if err != nil {
		return nil, err
	}
	previous := h.Hash
	*h = h.next(canonical)
	return rowOf(h.Seq, e, string(canonical[:len(canonical)-1])+evidenceKey+
		`{"seq":`+strconv.FormatInt(h.Seq, 10)+`,"hash":"`+h.Hash+`","prev_hash":"`+previous+`"}}`), nil
}

func rowOf(seq int64, e Event, line string) store.Row {
	return store.Row{seq, e.Type, store.Null(e.Data.NoticeID), store.Null(e.Data.FilingID), line}
}

// extend stores count events, and then h. Making each one's row moves h past it.
func (h *Head) extend(ctx context.Context, tx *store.Tx, count int, row func(i int) (store.Row, error)) error {
	if count == 0 {
		return nil
	}
	if err := tx.InsertFunc(ctx, "ledger_events (seq, type, notification_id, filing_id, line)", count, row); err != nil {
		return err
	}
	_, err := tx.Exec(ctx, `UPDATE ledger_head SET seq = $1, hash = $2`, h.Seq, h.Hash)
	return err
}

// encode writes v without white space and without escaping HTML. Given sorted
// keys and plain strings, that is the canonical form.
func encode(v any) ([]byte, error) {
	var buf bytes.Buffer
	encoder := json.NewEncoder(&buf)
	encoder.SetEscapeHTML(false)
	err := encoder.Encode(v)
	return bytes.TrimSuffix(buf.Bytes(), []byte("\n")), err
}
