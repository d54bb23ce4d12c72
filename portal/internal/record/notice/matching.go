package notice

import (
	"cmp"
	"fmt"
	"strings"
	"time"

	"github.com/gdi-portal/gdi-portal/store"
)

// stateKey is the expression of the index notices_by_state: a digit for each of
// the milestones, and then the ID.
const stateKey = `CASE WHEN opened_at IS NULL THEN '0' ELSE '1' END || CASE WHEN acknowledged_at IS NULL THEN '0' ELSE '1' END ||
	CASE WHEN handed_over_at IS NULL THEN '0' ELSE '1' END || CASE WHEN withheld_at IS NULL THEN '0' ELSE '1' END || id`

// wish is that a milestone is set, is not, or either if set is nil.
type wish struct {
	column string
	set    *bool
}

// wishes are in the order of stateKey.
func (f Filter) wishes() []wish {
	return []wish{{"opened_at", f.Opened}, {"acknowledged_at", f.Acknowledged}, {"handed_over_at", f.HandedOver}, {"withheld_at", f.Withheld}}
}

// states returns the beginnings of stateKey that pass f.
func (f Filter) states() []string {
	states := []string{""}
	for _, m := range f.wishes() {
		var longer []string
		for _, state := range states {
			if m.set == nil || !*m.set {
				longer = append(longer, state+"0")
			}
			if m.set == nil || *m.set {
				longer = append(longer, state+"1")
			}
		}
		states = longer
	}
	return states
}

// sql returns the query for the notices that pass f and follow a cursor, which is
// empty at the start. What it reads does not grow with the notices that do not pass.
func (f Filter) sql(cursor string, limit int) (query string, args []any) {
	var w where
	if f.Citizen.ID != "" {
		w = ownedBy(f.Citizen)
	}
	w = w.numbered("case_number IN (?)", f.CaseNumber).
		numbered("official_number IN (?)", f.OfficialNumber).
		numbered("(case_number IN (?) OR official_number IN (?))", f.Number)

	// A notice's ID begins with its available_at, which lets an index bound the scan.
	after, before := "", "g"
	if !f.Since.IsZero() {
		w, after = w.and("available_at >= ?", f.Since), firstID(f.Since)
	}
	if !f.Until.IsZero() {
		w, before = w.and("available_at < ?", f.Until), firstID(f.Until.Add(time.Millisecond))
	}
	direction := descending
	if f.OldestFirst {
		direction, after = ascending, max(after, cursor)
	} else {
		before = min(before, cmp.Or(cursor, before))
	}

	if states := f.states(); !w.isFew && len(states) < len(Filter{}.states()) {
		w = w.inStates(states, after, before, direction, limit)
	} else {
		w = w.and(w.id()+" > ?", after).and(w.id()+" < ?", before)
		for _, m := range f.wishes() {
			if m.set != nil {
				w = w.and("("+m.column+" IS NOT NULL) = ?", *m.set)
			}
		}
	}
	return selectNotices + w.first(direction, limit), w.args
}

// inState takes conditions, an order and a limit. The limit is first hidden from
// PostgreSQL, which would read and sort a whole state if its statistics promised
// no more rows than that. It is then shown, lest the query seem worth compiling.
const inState = `SELECT id FROM (SELECT id FROM (
	SELECT id FROM notices WHERE true%s ORDER BY %s LIMIT (SELECT %[3]d)) AS hidden LIMIT %[3]d) AS shown`

// inStates narrows w to its first notices between two IDs, out of the first of each state.
func (w where) inStates(states []string, after, before, direction string, limit int) where {
	conditions, each := w.sql, make([]string, len(states))
	for i, state := range states {
		w = where{sql: conditions, args: w.args}.and(stateKey+" > ?", state+after).and(stateKey+" < ?", state+before)
		each[i] = fmt.Sprintf(inState, w.sql, stateKey+" "+direction, limit)
	}
	merged := fmt.Sprintf(`SELECT id FROM (%s) AS in_any ORDER BY id %s LIMIT %d`, strings.Join(each, " UNION ALL "), direction, limit)
	return where{args: w.args}.also("id IN (" + merged + ")").few()
}

// firstID sorts before every ID of t's millisecond, and after all earlier ones.
func firstID(t time.Time) string {
	if t.Unix() < 0 {
		return ""
	}
	return store.NewID(t)[:len("xxxxxxxx-xxxx")]
}

// numbered adds a condition on a number, unless that is empty. GDI's numbers are
// in capitals; people do not always type them so.
func (w where) numbered(condition, number string) where {
	if number = strings.TrimSpace(number); number == "" {
		return w
	}
	return w.and(condition, []string{number, strings.ToUpper(number)}).few()
}
