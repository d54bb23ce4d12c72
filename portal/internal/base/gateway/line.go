package gateway

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/gdi-portal/gdi-portal/portal/internal/base/jobs"
	"github.com/gdi-portal/gdi-portal/store"
)

const (
	// citizenSpacing is how far behind their previous one a citizen's next row
	// stands, so that a long batch of theirs is mixed in with what others send.
	citizenSpacing = 15 * time.Second
	// heldFor is how long a job has to start on the slots that were taken for it.
	heldFor = window / 2
	// savedFor is how long slots are kept for the first in line once there are enough.
	savedFor = 5 * time.Second
	// lookEvery is how soon a replica calls those who joined at one that has died.
	lookEvery = 15 * time.Second
)

// Line is where the rows of one queue wait for the budget, at no cost while they
// do. A row that is refused a slot joins it, and its job sleeps. As slots come
// free they are taken for the first in line, whose job is woken in the same commit.
//
// Nothing else removes a row, so a sleeping job is always woken. A row that no
// longer needs its slots gives them back.
type Line struct {
	g     *Gateway
	name  string
	queue *jobs.Queue
}

// Line returns the line of a queue, under a name that is stored. Call it before
// runner runs.
func (g *Gateway) Line(runner *jobs.Runner, name string, queue *jobs.Queue) *Line {
	if g.caller == nil {
		g.caller = runner.Loop("call those who wait for GDI's budget", lookEvery, g.callNext)
	}
	l := &Line{g: g, name: name, queue: queue}
	g.lines = append(g.lines, l)
	return l
}

// Place is where a row stands in a [Line]: the lowest Rank goes first, and within
// it the earliest Since.
type Place struct {
	ID    string
	Rank  int
	Since time.Time
}

// Do runs work, whose calls to GDI get a [*Busy] while others are in line. It
// reports whether the row has joined them; its job may then sleep for as long as it likes.
func (l *Line) Do(ctx context.Context, p Place, work func(context.Context) error) (waiting bool, err error) {
	t := &turn{}
	if t.slots, err = l.g.claimHeld(ctx, p.ID); err != nil {
		return false, err
	} else if len(t.slots) == 0 {
		t.line = l
	} else {
		l.g.caller.Nudge() // the next may have been waiting for this one to start
	}
	err = work(context.WithValue(ctx, turnKey{}, t))
	refused := l.g.endTurn(ctx, t)
	if refused == nil || err != nil {
		return false, err
	}
	defer l.g.caller.Nudge()
	return true, l.join(ctx, p, *refused)
}

// Outlook is how things stand for some rows of a queue.
type Outlook struct {
	Waiting []string  // those that are in line
	NextAt  time.Time // the earliest that the first in line is called
	Outage  *Failure  // as in [Busy]
}

// Outlook tells which of the given rows are in line, and what they wait for.
func (l *Line) Outlook(ctx context.Context, ids []string) (o Outlook, err error) {
	err = l.g.db.Select(ctx, &o.Waiting, `SELECT id FROM gdi_line WHERE queue = $1 AND id IN ($2)`, l.name, ids)
	if err != nil || len(o.Waiting) == 0 {
		return o, err
	}
	now, c := l.g.db.Now(), slotRequest{Caller: Caller{Lane: Filing}}
	b, err := l.g.current(ctx, now, c)
	if err != nil {
		return o, err
	}
	o.NextAt = b.grantAt(now, c)
	if !b.closedUntil.After(now) {
		o.Outage, err = l.g.Outage(ctx)
	}
	return o, err
}

// waiter is a row in a line.
type waiter struct {
	ID            string `db:"id"`
	Lane          Lane   `db:"lane"`
	Citizen       string `db:"citizen"`
	CitizensLimit int    `db:"citizens_limit"`
	Extra         int    `db:"extra"`
}

func (w waiter) request() slotRequest {
	return slotRequest{Caller{w.Lane, w.Citizen}, w.CitizensLimit, w.Extra}
}

// callNext calls one row, if the budget allows. The lines take turns.
func (g *Gateway) callNext(ctx context.Context) (more bool, err error) {
	for i, l := range g.lines {
		if waiting, err := l.anyWaiting(ctx); err != nil {
			return false, err
		} else if !waiting {
			continue
		}
		now := g.db.Now()
		b, err := g.load(ctx, g.db, now)
		if err != nil {
			return false, err
		}
		w, err := l.next(ctx, b, now)
		if errors.Is(err, store.ErrNotFound) {
			continue
		} else if err != nil {
			return false, err
		}
		at := b.grantAt(now, w.request())
		if !at.After(now) {
			// While GDI is slow, slots would go stale waiting for a worker, and nobody else could use them.
			if backlogged, err := l.queue.Backlogged(ctx); err != nil {
				return false, err
			} else if backlogged {
				g.caller.NudgeAt(now.Add(time.Second))
				continue
			}
			g.lines = append(slices.Delete(g.lines, i, i+1), l)
			return true, l.call(ctx, w)
		}
		g.caller.NudgeAt(at)
		// Slots that any row could use are saved up for this one, which may need two.
		if at.Equal(b.grantAt(now, slotRequest{Caller: Caller{Lane: Filing}, extra: w.Extra})) {
			return false, g.saveUp(ctx, b, at)
		}
	}
	return false, nil
}

// saveUp keeps the archive from borrowing until the first in line is called, at
// the given time. It would take each slot as it came free, so a row that needs
// two at once would wait for the whole archive, and its line behind it.
func (g *Gateway) saveUp(ctx context.Context, b budget, at time.Time) error {
	if borrows := b.usage(slotRequest{}).archive > b.sideShare(); !borrows || b.savingUntil.After(at) {
		return nil
	}
	return g.waitUntil(ctx, waitLine, at.Add(savedFor))
}

// next returns the first in line, passing over the citizens who have had their
// share, or store.ErrNotFound.
func (l *Line) next(ctx context.Context, b budget, now time.Time) (waiter, error) {
	for passedOver := []string{}; ; {
		w, err := l.first(ctx, passedOver)
		if err != nil || b.usage(w.request()).own < b.citizenShare() {
			return w, err
		}
		l.g.caller.NudgeAt(b.grantAt(now, w.request()))
		passedOver = append(passedOver, w.Citizen)
	}
}

// errForestalled undoes a call when another replica has called the row, or taken the slots.
var errForestalled = errors.New("another replica came first")

func (l *Line) call(ctx context.Context, w waiter) error {
	err := l.g.db.Write(ctx, func(tx *store.Tx) error {
		// The budget is locked last, so that nobody waits on it for the row's lock.
		if err := l.queue.Wake(ctx, tx, w.ID); err != nil {
			return err
		}
		if err := l.remove(ctx, tx, w.ID); err != nil {
			return err
		}
		taken, _, err := l.g.takeIn(ctx, tx, w.request(), w.ID)
		if err == nil && taken == nil {
			return errForestalled
		}
		return err
	})
	if errors.Is(err, errForestalled) {
		return nil
	}
	return err
}

// anyWaiting reports whether l has a row. A nil line has none.
func (l *Line) anyWaiting(ctx context.Context) (waiting bool, err error) {
	if l != nil {
		err = l.g.db.Get(ctx, &waiting, `SELECT EXISTS (SELECT 1 FROM gdi_line WHERE queue = $1)`, l.name)
	}
	return waiting, err
}

func (l *Line) first(ctx context.Context, exceptCitizens []string) (w waiter, err error) {
	err = l.g.db.Get(ctx, &w, `
		SELECT id, lane, citizen, citizens_limit, extra FROM gdi_line
		WHERE queue = $1 AND citizen NOT IN ($2) ORDER BY rank, since, id LIMIT 1`, l.name, exceptCitizens)
	return w, err
}

// join adds a row. One that is in line already keeps its time.
func (l *Line) join(ctx context.Context, p Place, c slotRequest) error {
	return l.g.db.Write(ctx, func(tx *store.Tx) error {
		since := p.Since
		var previous time.Time
		err := tx.Get(ctx, &previous, `
			SELECT since FROM gdi_line WHERE citizen = $1 AND citizen <> '' AND rank = $2 AND id < $3 ORDER BY since DESC LIMIT 1`,
			c.Citizen, p.Rank, p.ID)
		if err == nil {
			since = later(since, previous.Add(citizenSpacing))
		} else if !errors.Is(err, store.ErrNotFound) {
			return err
		}
		_, err = tx.Exec(ctx, `
			INSERT INTO gdi_line (queue, id, rank, since, lane, citizen, citizens_limit, extra) VALUES ($1, $2, $3, $4, $5, $6, $7, $8)
			ON CONFLICT (queue, id) DO UPDATE SET rank = $3, lane = $5, citizen = $6, citizens_limit = $7, extra = $8`,
			l.name, p.ID, p.Rank, since, c.Lane, c.Citizen, c.citizensLimit, c.extra)
		return err
	})
}

func (l *Line) remove(ctx context.Context, tx *store.Tx, id string) error {
	n, err := tx.Exec(ctx, `DELETE FROM gdi_line WHERE queue = $1 AND id = $2`, l.name, id)
	if err == nil && n == 0 {
		return errForestalled
	}
	return err
}
