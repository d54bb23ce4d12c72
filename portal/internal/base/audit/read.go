package audit

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/gdi-portal/gdi-portal/portal/internal/base/actor"
	"github.com/gdi-portal/gdi-portal/portal/internal/base/period"
	"github.com/gdi-portal/gdi-portal/store"
)

// The functions that read the log take no actor: package activity checks who asks.

// Entry is one row of the log.
type Entry struct {
	ID    string
	At    time.Time
	Actor Author
	// Role is the one under which a member of staff acted.
	Role actor.Role
	// Via is what vouched for the actor, as in [actor.Actor].
	Via string
	Act
}

// Author is an actor as the log names them.
type Author struct {
	Kind actor.Kind `db:"actor_kind"`
	ID   string     `db:"actor_id"`
	Name string     `db:"actor_name"`
}

// Filter narrows the log. A zero field lets everything through.
type Filter struct {
	// CitizenIDs are all those of one citizen.
	CitizenIDs []string
	// Actors should be few: each takes a query.
	Actors []actor.Ref
	Action actor.Action
	period.Period
}

// Read returns, newest first, at most limit of the entries that pass f and whose ID is less than before.
func Read(ctx context.Context, q store.Querier, f Filter, before string, limit int) (entries []Entry, err error) {
	if !f.Until.IsZero() {
		before = min(before, firstIDAt(f.Until))
	}
	actors := f.Actors
	if actors == nil {
		actors = []actor.Ref{{}}
	}
	for _, one := range actors {
		found, err := f.read(ctx, q, one, before, limit)
		if err != nil {
			return nil, fmt.Errorf("read the audit log: %w", err)
		}
		entries = append(entries, found...)
	}
	slices.SortFunc(entries, func(a, b Entry) int { return strings.Compare(b.ID, a.ID) })
	return entries[:min(limit, len(entries))], nil
}

// firstIDAt sorts before the IDs made at t or later, and after all earlier ones.
func firstIDAt(t time.Time) string {
	if t.Unix() <= 0 {
		return ""
	}
	return store.NewID(t)[:len("00000000-0000-7000")]
}

// read takes its rows in order from the one index that fits all of the filter or, if
// there is a citizen, from theirs: one citizen's rows are few.
func (f Filter) read(ctx context.Context, q store.Querier, by actor.Ref, before string, limit int) ([]Entry, error) {
	conditions, args := "", []any{firstIDAt(f.Since), before, limit}
	where := func(column string, value any, indexed bool) {
		if !indexed {
			column += " || ''" // no index has this expression, so the planner cannot choose a wrong one
		}
		args = append(args, value)
		conditions += fmt.Sprintf(" AND %s IN ($%d)", column, len(args))
	}
	anyCitizen := f.CitizenIDs == nil
	if !anyCitizen {
		where("citizen_id", f.CitizenIDs, true)
	}
	if by.ID != "" {
		where("actor_id", by.ID, anyCitizen)
		where("actor_kind", string(by.Kind), anyCitizen && f.Action != "")
	}
	if f.Action != "" {
		where("action", string(f.Action), anyCitizen)
	}

	var rows []struct {
		ID string    `db:"id"`
		At time.Time `db:"at"`
		Author
		Role      actor.Role   `db:"actor_role"`
		Via       string       `db:"actor_via"`
		Action    actor.Action `db:"action"`
		CitizenID string       `db:"citizen"`
		Target    string       `db:"target"`
		Reason    string       `db:"reason"`
		Fields    string       `db:"fields"`
	}
	err := q.Select(ctx, &rows, `
		SELECT id, at, actor_kind, actor_id, actor_name, actor_role, actor_via, action, coalesce(citizen_id, '') AS citizen, target, reason, fields
		FROM audit_log WHERE id >= $1 AND id < $2`+conditions+` ORDER BY id DESC LIMIT $3`, args...)
	entries := make([]Entry, len(rows))
	for i, r := range rows {
		entries[i] = Entry{
			ID: r.ID, At: r.At, Actor: r.Author, Role: r.Role, Via: r.Via,
			Act: Act{Action: r.Action, CitizenID: r.CitizenID, Target: r.Target, Reason: r.Reason, Fields: actor.Split[string](r.Fields)},
		}
	}
	return entries, err
}

// Authors returns every actor of one kind that has a row, under their latest
// name. It steps through an index from each to the next, and reads one row of each.
func Authors(ctx context.Context, q store.Querier, kind actor.Kind) (authors []Author, err error) {
	// Comparing the pair leaves the planner only the index that fits.
	firstFrom := func(id string) string {
		return `(SELECT CASE WHEN actor_kind = $1 THEN actor_id END FROM audit_log
			WHERE (actor_kind, actor_id) >= ($1, ` + id + `) ORDER BY actor_kind, audit_log.actor_id LIMIT 1)`
	}
	err = q.Select(ctx, &authors, `
		WITH RECURSIVE actors (actor_id) AS (
			SELECT `+firstFrom(`''`)+`
			UNION ALL
			SELECT `+firstFrom(`actors.actor_id || ' '`)+` FROM actors WHERE actor_id IS NOT NULL
		)
		SELECT actor_id, (SELECT actor_name FROM audit_log WHERE actor_id = actors.actor_id ORDER BY id DESC LIMIT 1) AS actor_name
		FROM actors WHERE actor_id IS NOT NULL`, string(kind))
	for i := range authors {
		authors[i].Kind = kind
	}
	return authors, err
}
