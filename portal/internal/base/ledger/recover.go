package ledger

import (
	"context"
	"strconv"

	"github.com/gdi-portal/gdi-portal/store"
)

// FromRow is the Origin of an event that the other ledger lacked, and that was made from another table.
const FromRow = "row"

// Recoveries returns the ledger.recovered of each recovery into this chain, oldest first.
func (l *Ledger) Recoveries(ctx context.Context) (recoveries []Event, err error) {
	// Spelt as the index's condition is, or SQLite would not use it.
	events, err := read(ctx, l.db, `WHERE type = 'ledger.recovered' ORDER BY seq`)
	for _, e := range events {
		if e.Data.Origin == "" { // one from another fork counts in that fork's numbers
			recoveries = append(recoveries, e)
		}
	}
	return recoveries, err
}

// Brought reports whether e, a ledger.recovered, tells of the recovery that brought another event.
func (e Event) Brought(other Event) bool {
	after, err := strconv.ParseInt(e.Data.AfterSeq, 10, 64)
	return err == nil && after < other.Evidence.Seq && other.Evidence.Seq < e.Evidence.Seq
}

// Graft adds to the ledger the events of another ledger of the same portal.
// Unlike [Ledger.Append] it writes at once, so it takes any number of them.
type Graft struct {
	// Start is where the ledger ended when the graft began.
	Start Head
	// Common is the last event that both ledgers have in the same place. It moves
	// on for as long as the other's events continue this chain.
	Common Head

	ledger *Ledger
	tx     *store.Tx
	head   Head
	// cursors are those of the other's followers, and seen the last event here
	// that each of them had passed there.
	cursors []cursor
	seen    map[string]int64
}

type cursor struct {
	Name string `db:"name"`
	Seq  int64  `db:"seq"`
}

// Graft locks the ledger until tx ends. The other's events must have been
// through [Ledger.DropUntrusted]. followers are those that [Graft.SkipSeen] moves.
func (l *Ledger) Graft(ctx context.Context, tx *store.Tx, other store.Querier, followers []string) (_ *Graft, err error) {
	g := &Graft{ledger: l, tx: tx, seen: map[string]int64{}}
	if err := tx.GetLocked(ctx, &g.head, `SELECT seq, hash FROM ledger_head`); err != nil {
		return nil, err
	}
	g.Start = g.head
	if g.Common, err = Common(ctx, tx, other); err != nil {
		return nil, err
	}
	return g, other.Select(ctx, &g.cursors, `SELECT name, seq FROM ledger_cursors WHERE name IN ($1)`, followers)
}

// Take adds events of the other ledger, in their order. One that continues this
// chain is kept byte for byte. Any other keeps its ID, time and data, gets its
// first place as its Origin, and is hashed anew.
func (g *Graft) Take(ctx context.Context, events []Event) error {
	return g.head.extend(ctx, g.tx, len(events), func(i int) (store.Row, error) { return g.take(events[i]) })
}

func (g *Graft) take(e Event) (store.Row, error) {
	place := Head{Seq: e.Evidence.Seq, Hash: e.Evidence.Hash}
	if place.Seq == g.head.Seq+1 && e.Evidence.PrevHash == g.head.Hash {
		g.head, g.Common = place, place
		return rowOf(g.head.Seq, e, string(e.Line)), nil
	}
	if e.Data.Origin == "" {
		e.Data.Origin = place.String()
	}
	row, err := g.head.link(e)
	for _, c := range g.cursors {
		if place.Seq <= c.Seq {
			g.seen[c.Name] = g.head.Seq
		}
	}
	return row, err
}

// SkipSeen keeps each follower from doing again what it did in the other ledger.
// Call it once, after the last Take.
func (g *Graft) SkipSeen(ctx context.Context) error {
	for _, c := range g.cursors {
		_, err := g.tx.Exec(ctx, `
			INSERT INTO ledger_cursors (name, seq) VALUES ($1, $2)
			ON CONFLICT (name) DO UPDATE SET seq = excluded.seq WHERE ledger_cursors.seq < excluded.seq`, c.Name, min(c.Seq, g.Common.Seq))
		if last := g.seen[c.Name]; err == nil && last > 0 {
			err = g.Skip(ctx, c.Name, max(g.Start.Seq, g.Common.Seq), last)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// Skip has a follower pass over the events with after < seq <= upTo.
func (g *Graft) Skip(ctx context.Context, follower string, after, upTo int64) error {
	return g.tx.Insert(ctx, "ledger_skips (name, after_seq, last_seq)", []store.Row{{follower, after, upTo}})
}

// Append adds new events.
func (g *Graft) Append(ctx context.Context, events ...Event) error {
	return g.ledger.chainAfter(ctx, g.tx, &g.head, events)
}

// Head returns where the ledger now ends.
func (g *Graft) Head() Head { return g.head }
