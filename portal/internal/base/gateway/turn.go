package gateway

import (
	"context"
	"slices"
	"sync"
)

// turn is one piece of background work, with the slots that were secured for it
// beforehand. It travels in the context, so the calls that the work makes find them.
type turn struct {
	// line is the one to wait in, if the work has not yet had its turn there.
	line *Line

	mu      sync.Mutex // a cached call may outlive the work
	slots   []slot     // secured, and not yet used
	used    int
	refused *slotRequest // all that the work needs, if it was refused a slot
}

type turnKey struct{}

// Reserve secures a slot for the next call that is made with the returned
// context, or fails with a [*Busy]. done gives the slot back if it went unused.
func (g *Gateway) Reserve(ctx context.Context, lane Lane) (_ context.Context, done func(), err error) {
	slots, err := g.takeNew(ctx, slotRequest{Caller: Caller{Lane: lane}})
	if err != nil {
		return ctx, nil, err
	}
	t := &turn{slots: slots}
	return context.WithValue(ctx, turnKey{}, t), func() { g.endTurn(ctx, t) }, nil
}

// endTurn gives back t's unused slots, and returns the request to wait for, if any.
func (g *Gateway) endTurn(ctx context.Context, t *turn) *slotRequest {
	t.mu.Lock()
	defer t.mu.Unlock()
	for _, s := range t.slots {
		g.release(ctx, s)
	}
	t.slots = nil
	return t.refused
}

// take secures the slots that c asks for, or fails at once with a *Busy.
func (g *Gateway) take(ctx context.Context, c slotRequest) (taken []slot, err error) {
	t, ok := ctx.Value(turnKey{}).(*turn)
	if !ok {
		return g.takeNew(ctx, c)
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	if taken, err = g.takeInTurn(ctx, t, c); err == nil {
		t.line, t.used = nil, t.used+len(taken)
	} else if isBusy(err) {
		// The work will start over, so it needs again the slots that it has used.
		c.extra += t.used
		t.refused = &c
	}
	return taken, err
}

func (g *Gateway) takeInTurn(ctx context.Context, t *turn, c slotRequest) ([]slot, error) {
	secured := len(t.slots) >= c.need() && (c.citizensLimit == 0 || t.slots[0].CitizensWindow)
	behindOthers, err := t.line.anyWaiting(ctx)
	if err != nil {
		return nil, err
	} else if !secured && !behindOthers {
		return g.takeNew(ctx, c)
	}
	now := g.db.Now()
	b, err := g.current(ctx, now, c)
	if err != nil {
		return nil, err
	} else if !secured || b.opensAt(c).After(now) {
		return nil, g.refuse(ctx, b, now, c)
	}
	taken := slices.Clone(t.slots[:c.need()])
	t.slots = t.slots[c.need():]
	return taken, nil
}
