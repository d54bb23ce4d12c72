package gateway

import (
	"context"

	"github.com/gdi-portal/gdi-portal/gdiclient"
)

// Citizen looks a citizen up by UUID or country ID.
func (g *Gateway) Citizen(ctx context.Context, lane Lane, id string) (gdiclient.Citizen, error) {
	c := slotRequest{Caller: Caller{Lane: lane}, citizensLimit: citizenGetLimit}
	if lane == Check {
		c.citizensLimit = citizenPostLimit - 2 // leaves room for a registration
	}
	return call(ctx, g, c, nil, func() (gdiclient.Citizen, error) { return g.client.Citizen(ctx, id) })
}

// SetCitizenState changes the estado of a citizen whom GDI knows.
func (g *Gateway) SetCitizenState(ctx context.Context, id string, state gdiclient.CitizenState) (gdiclient.Citizen, error) {
	c := slotRequest{Caller: Caller{Lane: Filing}} // GDI does not count a PATCH in the window of /citizens
	return call(ctx, g, c, nil, func() (gdiclient.Citizen, error) { return g.client.SetCitizenState(ctx, id, state) })
}

// OverwriteCitizen registers a citizen, or replaces their name and their estado.
func (g *Gateway) OverwriteCitizen(ctx context.Context, citizen gdiclient.CitizenRequest) (gdiclient.Citizen, error) {
	c := slotRequest{Caller: Caller{Lane: Filing}, citizensLimit: citizenPostLimit}
	return call(ctx, g, c, nil, func() (gdiclient.Citizen, error) { return g.client.UpsertCitizen(ctx, citizen) })
}

// ReviseCitizen looks a citizen up and at once overwrites them with what revise
// makes of the answer, which is nil if GDI does not know them. If revise returns
// nil, the lookup's result stands.
//
// Both slots are taken first, so that nothing is decided on an answer that went
// stale while waiting for the budget.
func (g *Gateway) ReviseCitizen(ctx context.Context, id string, revise func(*gdiclient.Citizen) *gdiclient.CitizenRequest) (gdiclient.Citizen, error) {
	slots, err := g.take(ctx, slotRequest{Caller: Caller{Lane: Filing}, citizensLimit: citizenPostLimit, extra: 1})
	if err != nil {
		return gdiclient.Citizen{}, err
	}
	var request *gdiclient.CitizenRequest
	found, err := g.client.Citizen(ctx, id)
	if err = g.settle(ctx, slots[0], err); err == nil {
		request = revise(&found)
	} else if Denied(err) && Is(err, gdiclient.KindNotFound) {
		request = revise(nil)
	}
	if request == nil {
		g.release(ctx, slots[1])
		return found, err
	}
	found, err = g.client.UpsertCitizen(ctx, *request)
	return found, g.settle(ctx, slots[1], err)
}
