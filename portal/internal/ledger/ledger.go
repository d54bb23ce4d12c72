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
	"crypto/sha256"
	"encoding/hex"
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
func New(db *store.DB, apiURL string) *Ledger { return &Ledger{db: db, api: apiURL} }

// Head is the end of a chain. An empty one has seq 0 and a hash of 64 zeros.
type Head struct {
	Seq  int64  `db:"seq" json:"seq"`
	Hash string `db:"hash" json:"hash"`
}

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
	var buf bytes.Buffer
	encoder := json.NewEncoder(&buf)
	encoder.SetEscapeHTML(false)
	rows := make([]store.Row, len(events))
	for i, e := range events {
		if e.OccurredAt.IsZero() {
			e.OccurredAt = tx.Now()
		}
		e.APIVersion, e.ID, e.OccurredAt, e.Links = APIVersion, store.NewID(tx.Now()), e.OccurredAt.UTC(), links(l.api, e)
		buf.Reset()
		if err := encoder.Encode(&e); err != nil {
			return err
		}
		canonical := bytes.TrimSuffix(buf.Bytes(), []byte("\n"))
		next := head.next(canonical)
		line := fmt.Sprintf(`%s,"evidence":{"seq":%d,"hash":"%s","prev_hash":"%s"}}`,
			canonical[:len(canonical)-1], next.Seq, next.Hash, head.Hash)
		rows[i] = store.Row{next.Seq, e.Type, store.Null(e.Data.NoticeID), line}
		head = next
	}
	if err := tx.Insert(ctx, "ledger_events (seq, type, notification_id, line)", rows); err != nil {
		return err
	}
	_, err := tx.Exec(ctx, `UPDATE ledger_head SET seq = $1, hash = $2`, head.Seq, head.Hash)
	return err
}

// next is the head after one more event, given as canonical JSON without its
// evidence: keys sorted, no white space, nothing escaped that need not be. The
// hash is the SHA-256 of "<seq>\n<previous hash>\n<event>".
func (h Head) next(canonical []byte) Head {
	seq := h.Seq + 1
	sum := sha256.New()
	sum.Write([]byte(strconv.FormatInt(seq, 10) + "\n" + h.Hash + "\n"))
	sum.Write(canonical)
	return Head{Seq: seq, Hash: hex.EncodeToString(sum.Sum(nil))}
}
