package gateway

import (
	"context"
	"time"
)

// Budget is how much of GDI's rate limit is in use.
type Budget struct {
	Limit         int // requests a minute
	Used          int // requests in the last 61 s, by all replicas
	People        int
	Filings       int
	Archive       int        // with the checks
	PeopleWaiting bool       // someone was told to come back later
	PausedUntil   *time.Time // set while a 429 from GDI is obeyed
}

// Failure is a request that GDI failed to serve.
type Failure struct {
	At            time.Time `db:"at"`
	Since         time.Time `db:"since"`   // the first of the failures in a row
	Ongoing       bool      `db:"ongoing"` // no request has succeeded since
	Kind          string    `db:"kind"`
	Status        int       `db:"status"` // 0 if there was no reply
	Message       string    `db:"message"`
	CorrelationID string    `db:"correlation_id"` // what GDI's support asks for
}

// Status returns the budget, and GDI's last failure if there was ever one.
func (g *Gateway) Status(ctx context.Context) (Budget, *Failure, error) {
	now := g.db.Now()
	b, err := g.load(ctx, g.db, now)
	if err != nil {
		return Budget{}, nil, err
	}
	u := b.usage(slotRequest{})
	status := Budget{
		Limit: g.limit, Used: u.total, People: u.people, Filings: u.filing, Archive: u.archive + u.checks,
		PeopleWaiting: b.peopleWaitingUntil.After(now),
	}
	if b.closedUntil.After(now) {
		status.PausedUntil = &b.closedUntil
	}
	failure, err := g.lastFailure(ctx)
	return status, failure, err
}

// Outage returns GDI's last failure if no request has succeeded since, and otherwise nil.
func (g *Gateway) Outage(ctx context.Context) (*Failure, error) {
	last, err := g.lastFailure(ctx)
	if err != nil || last == nil || !last.Ongoing {
		return nil, err
	}
	return last, nil
}
