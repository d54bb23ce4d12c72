package gateway

import (
	"context"
	"time"

	"github.com/gdi-portal/gdi-portal/gdiclient"
	"github.com/gdi-portal/gdi-portal/portal/internal/base/gdiid"
)

// caseAge is short because a share can be revoked without a callback.
const caseAge = 15 * time.Second

// Cases returns a citizen's cases. For a waiting person they may be a few
// seconds old; jobs, which decide by them, always get GDI's present answer.
func (g *Gateway) Cases(ctx context.Context, who Caller) ([]gdiclient.Case, error) {
	return briefly(ctx, who, &g.cases, who.Citizen, func(ctx context.Context) ([]gdiclient.Case, error) {
		answer := Answer{Citizen: who.Citizen, AskedAt: g.db.Now()}
		cases, err := read(ctx, g, who, func() ([]gdiclient.Case, error) { return g.client.Cases(ctx, who.Citizen) })
		answer.Revise = byList(cases)
		g.tell(ctx, answer, err)
		return cases, err
	})
}

// Case returns one of a citizen's cases with its documents, cached as Cases are.
// It holds no links, even from an old GDI.
func (g *Gateway) Case(ctx context.Context, who Caller, caseID string) (gdiclient.Case, error) {
	return briefly(ctx, who, &g.oneCase, who.Citizen+" "+caseID, func(ctx context.Context) (gdiclient.Case, error) {
		found, err := g.caseWithLinks(ctx, who, caseID)
		for i := range found.Documents {
			found.Documents[i].PDFURL = ""
		}
		return found, err
	})
}

func (g *Gateway) caseWithLinks(ctx context.Context, who Caller, caseID string) (gdiclient.Case, error) {
	answer := Answer{Citizen: who.Citizen, AskedAt: g.db.Now()}
	found, err := read(ctx, g, who, func() (gdiclient.Case, error) { return g.client.Case(ctx, who.Citizen, caseID) })
	if Denied(err) {
		g.cases.Forget(who.Citizen)
		g.oneCase.Forget(who.Citizen + " " + caseID)
	}
	answer.Revise = byCase(gdiid.Clean(caseID), found, err)
	g.tell(ctx, answer, err)
	return found, err
}

func briefly[T any](ctx context.Context, who Caller, cache *Cache[T], key string, fetch func(context.Context) (T, error)) (T, error) {
	if !who.Lane.waiting() {
		return fetch(ctx)
	}
	return cache.get(ctx, key, caseAge, caseAge, fetch)
}

// Propose puts a signed document before a case's staff. announce runs just
// before the request is sent, and its error calls the request off.
func (g *Gateway) Propose(ctx context.Context, who Caller, caseID, documentID string, announce func() error) error {
	_, err := call(ctx, g, slotRequest{Caller: who}, announce, func() (gdiclient.Proposal, error) {
		return g.client.Propose(ctx, who.Citizen, caseID, documentID)
	})
	return err
}
