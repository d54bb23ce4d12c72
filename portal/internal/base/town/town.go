// Package town records whose a database and its blobs are, so that one town's
// settings cannot be used on another's data.
package town

import (
	"context"
	"fmt"
	"strings"

	"github.com/gdi-portal/gdi-portal/store"
)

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

// Admit fails if the owner and the settings each name a town, and not the same.
func (o Owner) Admit(typed string) error {
	if given := Acronym(typed); given != "" && o.Acronym != "" && given != o.Acronym {
		return fmt.Errorf("the database is that of town %s, and PORTAL_TOWN is %s: check PORTAL_DATA_DIR and DATABASE_URL. "+
			"If %[1]s was a mistake, run gdi-portal migrate --rename-town-from %[1]s with these settings", o.Acronym, given)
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

// Rename corrects the acronym of a database that has it recorded as from. It leaves any other as it is.
func Rename(ctx context.Context, db *store.DB, from, to string) error {
	owner, err := Of(ctx, db)
	if err != nil || owner.Acronym == "" {
		return err
	}
	_, err = db.Exec(ctx, `UPDATE town SET acronym = $1 WHERE acronym = $2`, Acronym(to), Acronym(from))
	return err
}
