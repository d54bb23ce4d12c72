package activity

import (
	"context"
	"slices"
	"time"

	"github.com/gdi-portal/gdi-portal/portal/internal/base/actor"
	"github.com/gdi-portal/gdi-portal/portal/internal/base/audit"
	"github.com/gdi-portal/gdi-portal/portal/internal/base/page"
	"github.com/gdi-portal/gdi-portal/portal/internal/record/citizen"
)

// maxFolded is the most rows that one page of a citizen's activity stands for.
const maxFolded = 5000

// Line is what a citizen is told of an act, or of one day's repeats of it. It has
// no room for a reason, nor for the name of a member of staff.
type Line struct {
	Who    Who
	Action actor.Action
	Fields []string
	Thing  Thing
	// Times is how often it was done, from First to Last.
	Times       int
	First, Last time.Time

	target string
}

// Who is an actor as a citizen is told of them.
type Who struct {
	Kind actor.Kind
	// Role is that of a member of staff, and Name that of a token or a representative.
	Role actor.Role
	Name string
}

func whoOf(row audit.Entry) Who {
	who := Who{Kind: row.Actor.Kind, Role: row.Role}
	if who.Kind == actor.KindToken || who.Kind == actor.KindRepresentative {
		who.Name = row.Actor.Name
	}
	return who
}

// Of returns a page of what was done with c's data, newest first.
func (r *Reader) Of(ctx context.Context, by actor.Actor, c citizen.Citizen, p page.Request) (list page.List[Line], err error) {
	if err := by.MayFor(actor.ViewActivity, c.ID); err != nil || c.ID == "" {
		return list, err
	}
	rows, err := page.Read(page.Request{Cursor: p.Cursor, Limit: maxFolded}, func(e audit.Entry) string { return e.ID },
		func(before string, limit int) ([]audit.Entry, error) {
			return audit.Read(ctx, r.DB, audit.Filter{CitizenIDs: c.IDs}, before, limit)
		})
	if err != nil {
		return list, err
	}
	lines, used := foldRepeats(rows.Items, r.Zone, p.Limit)
	list = page.List[Line]{Items: lines, NextCursor: rows.NextCursor}
	if used < len(rows.Items) {
		list.NextCursor = &rows.Items[used-1].ID
	}

	targets := make([]string, len(lines))
	for i, line := range lines {
		targets[i] = line.target
	}
	things, err := r.things(ctx, by, c.IDs, targets)
	for i := range lines {
		lines[i].Thing = things[lines[i].target]
	}
	return list, err
}

// foldRepeats makes one line of the rows that would read alike on one day. It takes rows, newest
// first, until one would need more than limit lines, and returns how many it took.
func foldRepeats(rows []audit.Entry, zone *time.Location, limit int) (lines []Line, used int) {
	day := func(t time.Time) string { return t.In(zone).Format(time.DateOnly) }
	for used, row := range rows {
		who := whoOf(row)
		i := slices.IndexFunc(lines, func(l Line) bool {
			return l.Who == who && l.Action == row.Action && l.target == row.Target && slices.Equal(l.Fields, row.Fields) && day(l.Last) == day(row.At)
		})
		switch {
		case i >= 0:
			lines[i].Times++
			lines[i].First = row.At
		case len(lines) == max(limit, 1):
			return lines, used
		default:
			lines = append(lines, Line{Who: who, Action: row.Action, Fields: row.Fields, Times: 1, First: row.At, Last: row.At, target: row.Target})
		}
	}
	return lines, len(rows)
}
