package gateway

import (
	"context"
	"time"

	"github.com/gdi-portal/gdi-portal/gdiclient"
)

// listTimeout leaves the request that follows all of its time within a job's.
const listTimeout = 15 * time.Second

// OpenCase lists a citizen's cases, hands them to announce and, unless that
// fails, at once opens another.
//
// POST /cases cannot safely be repeated, so it is only ever sent to a GDI that
// has just answered. Both slots are taken first: an outage could begin during a
// wait for the second.
func (g *Gateway) OpenCase(ctx context.Context, who Caller, request gdiclient.CaseRequest, announce func([]gdiclient.Case) error) (gdiclient.CreatedCase, error) {
	slots, err := g.take(ctx, slotRequest{Caller: who, extra: 1})
	if err != nil {
		return gdiclient.CreatedCase{}, err
	}
	listing, cancel := context.WithTimeout(ctx, listTimeout)
	defer cancel()
	cases, err := g.client.Cases(listing, who.Citizen)
	if err = g.settle(ctx, slots[0], err); err == nil {
		err = announce(cases)
	}
	if err != nil {
		g.release(ctx, slots[1])
		return gdiclient.CreatedCase{}, err
	}
	defer g.cases.Forget(who.Citizen)
	created, err := g.client.CreateCase(ctx, who.Citizen, request)
	return created, g.settle(ctx, slots[1], err)
}
