package gateway

import (
	"context"
	"time"
)

// Budget is how much of GDI's rate limit is in use.
type Budget struct {
	Limit         int        `json:"limit" doc:"Requests a minute."`
	Used          int        `json:"used" doc:"Requests in the last 61 s, by all replicas."`
	People        int        `json:"people"`
	Filings       int        `json:"filings"`
	Archive       int        `json:"archive"`
	PeopleWaiting bool       `json:"people_waiting" doc:"Someone was told to come back later."`
	PausedUntil   *time.Time `json:"paused_until" doc:"Set while a 429 from GDI is obeyed."`
}

// Failure is a request that GDI failed to serve.
type Failure struct {
	_             struct{}  `nullable:"true"`
	At            time.Time `db:"at" json:"at"`
	Since         time.Time `db:"since" json:"since" doc:"The first of the failures in a row."`
	Ongoing       bool      `db:"ongoing" json:"ongoing" doc:"No request has succeeded since."`
	Kind          string    `db:"kind" json:"kind"`
	Status        int       `db:"status" json:"status" doc:"0 if there was no reply."`
	Message       string    `db:"message" json:"message"`
	CorrelationID string    `db:"correlation_id" json:"correlation_id" doc:"What GDI's support asks for."`
}

// Status returns the budget, and GDI's last failure if there was ever one.
func (g *Gateway) Status(ctx context.Context) (Budget, *Failure, error) {
	now := g.db.Now()
	b, err := g.load(ctx, g.db, now)
	if err != nil {
		return Budget{}, nil, err
	}
	var u usage
	for _, s := range b.slots {
		u.add(s, claim{}, 1)
	}
	status := Budget{
		Limit: g.limit, Used: u.total, People: u.people, Filings: u.filing, Archive: u.archive,
		PeopleWaiting: b.peopleWaitingUntil.After(now),
	}
	if b.closedUntil.After(now) {
		status.PausedUntil = &b.closedUntil
	}
	failure, err := g.lastFailure(ctx)
	return status, failure, err
}
