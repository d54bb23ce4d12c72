package notice

import (
	"context"
	"database/sql"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/gdi-portal/gdi-portal/portal/internal/base/actor"
	"github.com/gdi-portal/gdi-portal/portal/internal/record/citizen"
	"github.com/gdi-portal/gdi-portal/store"
)

const insertInto = `notices (id, citizen_id, case_id, document_id, callback_id,
	case_number, case_reference, official_number, document_name, available_at)`

func (n Notice) row(callbackID string) store.Row {
	return store.Row{
		n.ID, n.CitizenID, n.Case.ID, n.Document.ID, callbackID,
		n.Case.Number, n.Case.Reference, n.Document.OfficialNumber, n.Document.Name, n.AvailableAt,
	}
}

// where is a WHERE clause that grows.
type where struct {
	sql  string
	args []any
	// isFew is set once a condition with an index of its own leaves few notices.
	isFew bool
	// names, if set, has those of all the citizens whose notices pass.
	names map[string]citizen.Named
}

// and adds a condition in which each "?" stands for arg.
func (w where) and(condition string, arg any) where {
	w.args = append(slices.Clip(w.args), arg)
	return w.also(strings.ReplaceAll(condition, "?", "$"+strconv.Itoa(len(w.args))))
}

// also adds a condition that takes no argument.
func (w where) also(condition string) where {
	w.sql += " AND " + condition
	return w
}

func (w where) few() where {
	w.isFew = true
	return w
}

// id is the ID to order by. For few notices it is an expression that no index has:
// a planner that guessed they were many would walk the whole table in order.
func (w where) id() string {
	if w.isFew {
		return "id || ''"
	}
	return "id"
}

// The directions of an order.
const (
	ascending  = "ASC"
	descending = "DESC"
)

// first ends a query for the first notices, by ID, that pass w.
func (w where) first(direction string, limit int) string {
	return w.sql + " ORDER BY " + w.id() + " " + direction + " LIMIT " + strconv.Itoa(limit)
}

const isUnread = `opened_at IS NULL AND acknowledged_at IS NULL AND withheld_at IS NULL`

func ownedBy(c citizen.Citizen) where { return where{}.and("citizen_id IN (?)", c.IDs).few() }

// authorOf selects a milestone's author as one column, since the drivers charge
// for each. [Author.Scan] reads it.
func authorOf(milestone string) string {
	return fmt.Sprintf(`CASE WHEN %[1]s_by_kind <> '' THEN
		%[1]s_by_kind || '|' || %[1]s_by_id || '|' || %[1]s_by_via || '|' || %[1]s_by_name END AS %[1]s_by`, milestone)
}

// Scan reads the column that authorOf selects. Only the name can have the separator in it.
func (a *Author) Scan(column any) error {
	var text sql.NullString // NULL if nobody is recorded
	err := text.Scan(column)
	kind, packed, _ := strings.Cut(text.String, "|")
	a.Kind = actor.Kind(kind)
	a.ID, packed, _ = strings.Cut(packed, "|")
	a.Via, a.Name, _ = strings.Cut(packed, "|")
	return err
}

var selectNotices = `
	SELECT id, citizen_id, available_at, withheld_at, refusal, alert_status, term_days,
	       case_id AS "case.id", case_number AS "case.number", case_reference AS "case.reference",
	       document_id AS "document.id", official_number AS "document.official_number", document_name AS "document.name",
	       opened_at, ` + authorOf("opened") + `, acknowledged_at, ` + authorOf("acknowledged") + `,
	       handed_over_at, ` + authorOf("handed_over") + `, hand_over_note,
	       EXISTS (SELECT 1 FROM filings WHERE in_reply_to <> '' AND in_reply_to = notices.id) AS has_replies
	FROM notices WHERE true`

func (s *Service) find(ctx context.Context, w where, limit int) ([]Notice, error) {
	return s.read(ctx, selectNotices+w.first(descending, limit), w.args, w.names)
}

// read looks up the names of the citizens, unless it is given them.
func (s *Service) read(ctx context.Context, query string, args []any, names map[string]citizen.Named) ([]Notice, error) {
	var notices []Notice
	if err := s.db.Select(ctx, &notices, query, args...); err != nil || len(notices) == 0 {
		return nil, err
	}
	law, err := s.calendar.Law(ctx)
	if err != nil {
		return nil, err
	}
	ids := make([]string, len(notices))
	for i, n := range notices {
		ids[i] = n.CitizenID
		notices[i].Law, notices[i].Dates = law, law.Dates(n.Facts())
	}
	if err := s.addReplies(ctx, notices); err != nil {
		return nil, err
	}
	if names == nil {
		names, err = s.citizens.Names(ctx, ids)
	}
	for i := range notices {
		notices[i].Citizen = names[notices[i].CitizenID]
	}
	return notices, err
}

func (s *Service) countUnread(ctx context.Context, c citizen.Citizen) (n int, err error) {
	err = s.db.Get(ctx, &n, `SELECT count(*) FROM notices WHERE citizen_id IN ($1) AND `+isUnread, c.IDs)
	return n, err
}

// setOnce sets a milestone's time to now, with its author, and reports whether it was still null.
func setOnce(ctx context.Context, tx *store.Tx, by actor.Actor, id, column string) (bool, error) {
	changed, err := tx.Exec(ctx, fmt.Sprintf(`
		UPDATE notices SET %[1]s_at = $2, %[1]s_by_kind = $3, %[1]s_by_id = $4, %[1]s_by_name = $5, %[1]s_by_via = $6
		WHERE id = $1 AND %[1]s_at IS NULL`, column), id, tx.Now(), string(by.Kind), by.ID, by.Name, by.Via)
	return changed > 0, err
}

func setHandOverNote(ctx context.Context, tx *store.Tx, id, note string) error {
	_, err := tx.Exec(ctx, `UPDATE notices SET hand_over_note = $2 WHERE id = $1`, id, note)
	return err
}

// SetAlert records how the e-mail about some notices stands.
func (s *Service) SetAlert(ctx context.Context, tx *store.Tx, status AlertStatus, ids []string) error {
	_, err := tx.Exec(ctx, `UPDATE notices SET alert_status = $1 WHERE id IN ($2)`, status, ids)
	return err
}

func setMunicipality(ctx context.Context, tx *store.Tx, name string) error {
	_, err := tx.Exec(ctx, `UPDATE municipality SET name = $1 WHERE name <> $1`, name)
	return err
}

// Municipality returns the name that GDI last sent with a notice, if any.
func (s *Service) Municipality(ctx context.Context) (name string, err error) {
	err = s.db.Get(ctx, &name, `SELECT name FROM municipality`)
	return name, err
}
