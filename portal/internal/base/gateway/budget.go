package gateway

import (
	"cmp"
	"context"
	"errors"
	"math/rand/v2"
	"time"

	"github.com/gdi-portal/gdi-portal/gdiclient"
	"github.com/gdi-portal/gdi-portal/store"
)

// The names of rows in gdi_waits.
const (
	waitAll      = "all"
	waitCitizens = "citizens"
	waitPeople   = "people"
	waitLine     = "line"
)

// peopleReturnWithin is how long after their Retry-After slots are still kept for people.
const peopleReturnWithin = 15 * time.Second

// Busy means that GDI did nothing, because of its rate limit.
type Busy struct {
	// Until is when to ask again.
	Until time.Time
	// Outage is set, in the Filing lane, if GDI is failing as well. Retries are
	// then what spends the budget, and the failure is the reason to give.
	Outage *Failure
}

func (*Busy) Error() string { return "GDI's request budget is spent for now" }

func isBusy(err error) bool { return errors.As(err, new(*Busy)) }

// current returns the budget to judge c by. One that was read in the last second
// is enough to refuse it, which spares the database when many ask at once.
func (g *Gateway) current(ctx context.Context, now time.Time, c slotRequest) (budget, error) {
	if b := g.seen.Load(); b != nil && now.Sub(b.readAt).Abs() < time.Second && b.grantAt(now, c).After(now) {
		return *b, nil
	}
	b, err := g.load(ctx, g.db, now)
	if err == nil {
		g.seen.Store(&b)
	}
	return b, err
}

// takeNew takes c's slots out of the budget. To refuse them it only reads.
func (g *Gateway) takeNew(ctx context.Context, c slotRequest) (taken []slot, err error) {
	select {
	case g.taking <- struct{}{}:
		defer func() { <-g.taking }()
	case <-ctx.Done():
		return nil, ctx.Err()
	}
	now := g.db.Now()
	b, err := g.current(ctx, now, c)
	if err == nil && !b.grantAt(now, c).After(now) {
		err = g.db.Write(ctx, func(tx *store.Tx) (err error) {
			taken, b, err = g.takeIn(ctx, tx, c, "")
			return err
		})
	}
	if err != nil || taken != nil {
		return taken, err
	}
	return nil, g.refuse(ctx, b, now, c)
}

// takeIn locks the budget and takes c's slots if it allows. holder is the row in
// line that they are for, if any.
func (g *Gateway) takeIn(ctx context.Context, tx *store.Tx, c slotRequest, holder string) (taken []slot, b budget, err error) {
	if err := tx.Lock(ctx, "budget"); err != nil {
		return nil, b, err
	}
	now := g.db.Now() // not the transaction's: the lock may have taken a while
	if b, err = g.load(ctx, tx, now); err != nil || b.grantAt(now, c).After(now) {
		return nil, b, err
	}
	for range c.need() {
		taken = append(taken, slot{store.NewID(now), now, c.Lane, c.Citizen, c.citizensLimit > 0})
	}
	return taken, b, insertSlots(ctx, tx, taken, holder)
}

func (g *Gateway) refuse(ctx context.Context, b budget, now time.Time, c slotRequest) error {
	busy := &Busy{Until: b.grantAt(now, c)}
	if c.Lane.waiting() {
		// A random delay keeps refused people from all retrying at the same moment.
		busy.Until = later(busy.Until, now.Add(2*time.Second+rand.N(8*time.Second)))
	}
	// The other lanes give way only if no person could get a slot, not when one
	// citizen has used up their own share.
	anyone := b.grantAt(now, slotRequest{Caller: Caller{Lane: Person}})
	if c.Lane == Person && anyone.After(now) && b.peopleWaitingUntil.Before(anyone.Add(peopleReturnWithin*2/3)) {
		b.peopleWaitingUntil = anyone.Add(peopleReturnWithin)
		if err := g.waitUntil(ctx, waitPeople, b.peopleWaitingUntil); err != nil {
			return err
		}
		g.seen.Store(&b)
	}
	if c.Lane == Filing && !b.closedUntil.After(now) {
		var err error
		if busy.Outage, err = g.Outage(ctx); err != nil {
			return err
		}
	}
	return busy
}

// settle records how the request in slot s ended, and returns its error as the
// caller should see it. A failure to record is only logged: what GDI answered
// matters more.
func (g *Gateway) settle(ctx context.Context, s slot, callErr error) error {
	gaveUp := errors.Is(ctx.Err(), context.Canceled)
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), 3*time.Second)
	defer cancel()
	now := g.db.Now()
	var err error
	// GDI counted the request at some moment before its answer.
	if latest := now.Add(time.Minute - window); latest.After(s.At) {
		err = g.moveSlot(ctx, s, latest)
	}
	failure, _ := errors.AsType[*gdiclient.Error](callErr)
	switch {
	case failure != nil && failure.Kind == gdiclient.KindRateLimited:
		name := waitAll
		if s.CitizensWindow {
			name = waitCitizens
		}
		until := now.Add(min(cmp.Or(failure.RetryAfter, time.Minute), time.Hour))
		g.log.WarnContext(ctx, "GDI answered 429: GDI_RATE_LIMIT is above the key's limit, or something else uses the key",
			"window", name, "until", until)
		err = errors.Join(err, g.waitUntil(ctx, name, until))
		callErr = &Busy{Until: until}
	case failure == nil || Verdict(failure):
		err = errors.Join(err, g.recordSuccess(ctx))
	case !gaveUp:
		g.log.WarnContext(ctx, "a request to GDI failed", "error", failure)
		err = errors.Join(err, g.recordFailure(ctx, now, failure))
	}
	if err != nil {
		g.log.ErrorContext(ctx, "could not record a request to GDI", "error", err)
	}
	return callErr
}

// release gives back a slot that went unused. If that fails, it expires.
func (g *Gateway) release(ctx context.Context, s slot) {
	if err := g.deleteSlot(ctx, s); err != nil && ctx.Err() == nil {
		g.log.WarnContext(ctx, "could not give back a slot of the budget", "error", err)
	}
	g.seen.Store(nil)
}
