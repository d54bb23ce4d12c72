package gateway

import (
	"context"
	"time"

	"github.com/gdi-portal/gdi-portal/gdiclient"
)

// caseAge is short because a share can be revoked without a callback.
const caseAge = 15 * time.Second

// Cases returns a citizen's cases. For a waiting person they may be a few
// seconds old; jobs, which decide by them, always get GDI's present answer.
func (g *Gateway) Cases(ctx context.Context, who Caller) ([]gdiclient.Case, error) {
	return briefly(ctx, g, who, &g.cases, who.Citizen, func(ctx context.Context) ([]gdiclient.Case, error) {
		return g.client.Cases(ctx, who.Citizen)
	})
}

// Case returns one of a citizen's cases with its documents, cached as Cases are.
func (g *Gateway) Case(ctx context.Context, who Caller, caseID string) (gdiclient.Case, error) {
	return briefly(ctx, g, who, &g.oneCase, who.Citizen+" "+caseID, func(ctx context.Context) (gdiclient.Case, error) {
		return g.client.Case(ctx, who.Citizen, caseID)
	})
}

func briefly[T any](ctx context.Context, g *Gateway, who Caller, cache *Cache[T], key string, request func(context.Context) (T, error)) (T, error) {
	fetch := func(ctx context.Context) (T, error) {
		return read(ctx, g, who, func() (T, error) { return request(ctx) })
	}
	if !who.Lane.waiting() {
		return fetch(ctx)
	}
	return cache.get(ctx, key, caseAge, caseAge, fetch)
}

// CreateCase opens a case. announce runs just before the request is sent, and
// its error calls the request off.
func (g *Gateway) CreateCase(ctx context.Context, who Caller, request gdiclient.CaseRequest, announce func() error) (gdiclient.CreatedCase, error) {
	defer g.cases.Forget(who.Citizen)
	return call(ctx, g, claim{Caller: who}, announce, func() (gdiclient.CreatedCase, error) {
		return g.client.CreateCase(ctx, who.Citizen, request)
	})
}

// Propose puts a signed document before a case's staff. announce is as in CreateCase.
func (g *Gateway) Propose(ctx context.Context, who Caller, caseID, documentID string, announce func() error) error {
	_, err := call(ctx, g, claim{Caller: who}, announce, func() (gdiclient.Proposal, error) {
		return g.client.Propose(ctx, who.Citizen, caseID, documentID)
	})
	return err
}
