package gateway

import (
	"context"

	"github.com/gdi-portal/gdi-portal/gdiclient"
)

// ReviseCitizenState looks a citizen up and at once gives them the estado that
// revise makes of theirs, if it is another. It takes both slots first, as
// [Gateway.ReviseCitizen] does.
func (g *Gateway) ReviseCitizenState(ctx context.Context, id string, revise func(gdiclient.CitizenState) gdiclient.CitizenState) (gdiclient.Citizen, error) {
	slots, err := g.take(ctx, slotRequest{Caller: Caller{Lane: Filing}, citizensLimit: citizenGetLimit, extra: 1})
	if err != nil {
		return gdiclient.Citizen{}, err
	}
	found, err := g.client.Citizen(ctx, id)
	if err = g.settle(ctx, slots[0], err); err != nil || revise(found.State) == found.State {
		g.release(ctx, slots[1])
		return found, err
	}
	found, err = g.client.SetCitizenState(ctx, id, revise(found.State))
	return found, g.settle(ctx, slots[1], err)
}
