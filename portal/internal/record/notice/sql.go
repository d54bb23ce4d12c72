package notice

import (
	"context"
	"slices"
	"strconv"
	"strings"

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
}

// and adds a condition whose one "?" stands for arg.
func (w where) and(condition string, arg any) where {
	args := append(slices.Clip(w.args), arg)
	return where{w.sql + " AND " + strings.Replace(condition, "?", "$"+strconv.Itoa(len(args)), 1), args}
}

// also adds a condition that takes no argument.
func (w where) also(condition string) where { return where{w.sql + " AND " + condition, w.args} }

const isUnread = `opened_at IS NULL AND acknowledged_at IS NULL AND withheld_at IS NULL`

func ownedBy(c citizen.Citizen) where { return where{}.and("citizen_id IN (?)", c.IDs) }

func matching(f Filter) (w where) {
	if !f.Since.IsZero() {
		// A notice's ID begins with its available_at, which lets the index bound the scan.
		w = w.and("available_at >= ?", f.Since)
		if f.Since.Unix() > 0 {
			w = w.and("id >= ?", store.NewID(f.Since)[:len("xxxxxxxx-xxxx")])
		}
	}
	// Spelt out, since a database uses a partial index only if it sees the index's condition.
	if f.Opened != nil && *f.Opened {
		w = w.also("opened_at IS NOT NULL")
	} else if f.Opened != nil {
		w = w.also("opened_at IS NULL")
	}
	// GDI's numbers are in capitals; people do not always type them so.
	if number := strings.TrimSpace(f.CaseNumber); number != "" {
		w = w.and("case_number IN (?)", []string{number, strings.ToUpper(number)})
	}
	if number := strings.TrimSpace(f.OfficialNumber); number != "" {
		w = w.and("official_number IN (?)", []string{number, strings.ToUpper(number)})
	}
	return w
}

// newest is the query for the newest notices that pass w.
func (w where) newest(limit int) string {
	return `
		SELECT id, citizen_id, available_at, opened_at, acknowledged_at, withheld_at, refusal, alert_status,
		       case_id AS "case.id", case_number AS "case.number", case_reference AS "case.reference",
		       document_id AS "document.id", official_number AS "document.official_number", document_name AS "document.name"
		FROM notices WHERE true` + w.sql + ` ORDER BY id DESC LIMIT ` + strconv.Itoa(limit)
}

func (s *Service) find(ctx context.Context, w where, limit int) ([]Notice, error) {
	var notices []Notice
	err := s.db.Select(ctx, &notices, w.newest(limit), w.args...)
	if err != nil {
		return nil, err
	}
	ids := make([]string, len(notices))
	for i, n := range notices {
		ids[i] = n.CitizenID
	}
	identities, err := s.citizens.Identities(ctx, ids)
	for i := range notices {
		notices[i].Citizen = identities[notices[i].CitizenID]
	}
	return notices, err
}

func (s *Service) countUnread(ctx context.Context, c citizen.Citizen) (n int, err error) {
	err = s.db.Get(ctx, &n, `SELECT count(*) FROM notices WHERE citizen_id IN ($1) AND `+isUnread, c.IDs)
	return n, err
}

// setOnce sets a time that is still null to now, and reports whether it was.
func setOnce(ctx context.Context, tx *store.Tx, id, column string) (bool, error) {
	changed, err := tx.Exec(ctx, `UPDATE notices SET `+column+` = $1 WHERE id = $2 AND `+column+` IS NULL`, tx.Now(), id)
	return changed > 0, err
}

// SetAlertStatus records how the e-mail about some notices stands.
func (s *Service) SetAlertStatus(ctx context.Context, tx *store.Tx, status string, ids []string) error {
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
