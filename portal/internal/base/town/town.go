// Package town records whose a database and its blobs are, so that one town's
// settings cannot be used on another's data.
package town

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/gdi-portal/gdi-portal/store"
)

// ErrOther means that a database, or a place for blobs, is another town's.
var ErrOther = errors.New("belongs to another town")

// Owner says whose a database is.
type Owner struct {
	// Acronym is the town's at GDI, or empty if none was ever given.
	Acronym string `db:"acronym"`
	// ID is the same in a database and in every copy of it. It is empty until the first [Claim].
	ID string `db:"id"`
}

// Acronym returns an acronym as it is recorded: in capitals, with no spaces.
func Acronym(typed string) string { return strings.ToUpper(strings.Join(strings.Fields(typed), "")) }

// Of returns the owner of a database at any schema, and changes nothing. One
// that is older than the record has the zero Owner.
func Of(ctx context.Context, db *store.DB) (owner Owner, err error) {
	query := `SELECT count(*) > 0 FROM sqlite_schema WHERE name = 'town'`
	if db.Postgres() {
		query = `SELECT to_regclass('town') IS NOT NULL`
	}
	var recorded bool
	if err := db.Get(ctx, &recorded, query); err != nil || !recorded {
		return owner, err
	}
	err = db.Get(ctx, &owner, `SELECT acronym, id FROM town`)
	return owner, err
}

// Admit fails with [ErrOther] if the owner and the settings each name a town, and not the same.
func (o Owner) Admit(typed string) error {
	if given := Acronym(typed); given != "" && o.Acronym != "" && given != o.Acronym {
		return fmt.Errorf("the database %w, %s, and these settings are for %s: check PORTAL_TOWN, PORTAL_DATA_DIR and DATABASE_URL. "+
			"If %[2]s was mistyped, run gdi-portal town rename %[2]s %[3]s", ErrOther, o.Acronym, given)
	}
	return nil
}

// Claim records the town in a migrated database that has none, and fails on another town's.
func Claim(ctx context.Context, db *store.DB, typed string) (Owner, error) {
	owner, err := Of(ctx, db)
	if err == nil && (owner.ID == "" || owner.Acronym == "" && Acronym(typed) != "") {
		err = db.Write(ctx, func(tx *store.Tx) error {
			return tx.Get(ctx, &owner, `
				UPDATE town SET acronym = coalesce(nullif(acronym, ''), $1), id = coalesce(nullif(id, ''), $2)
				RETURNING acronym, id`, Acronym(typed), store.NewID(tx.Now()))
		})
	}
	if err != nil {
		return owner, fmt.Errorf("record whose the database is: %w", err)
	}
	return owner, owner.Admit(typed)
}

// Rename corrects a recorded acronym, which must be from. Done twice, it changes nothing.
func Rename(ctx context.Context, db *store.DB, from, to string) error {
	from, to = Acronym(from), Acronym(to)
	switch owner, err := Of(ctx, db); {
	case err != nil:
		return err
	case owner.Acronym == "":
		return errors.New("the database has no town yet; set PORTAL_TOWN, and serve or migrate will record it")
	case owner.Acronym != from && owner.Acronym != to:
		return fmt.Errorf("the database %w, %s, and not to %s", ErrOther, owner.Acronym, from)
	}
	_, err := db.Exec(ctx, `UPDATE town SET acronym = $1 WHERE acronym = $2`, to, from)
	return err
}
