package citizen

import (
	"context"
	"time"

	"github.com/gdi-portal/gdi-portal/store"
)

// directory is the rows that a batch may touch, changed in memory.
type directory struct {
	rows        []*row
	stored      map[string]row // as they were read, by ID
	byGDIID     map[string]*row
	byCountryID map[string]*row // as GDI spells it; read it through holder
}

// loadDirectory reads the rows of the UUIDs in seen and, where a country ID
// changes, all those of the old one and of the new.
func loadDirectory(ctx context.Context, tx *store.Tx, seen []Seen) (*directory, error) {
	d := &directory{stored: map[string]row{}, byGDIID: map[string]*row{}, byCountryID: map[string]*row{}}
	var gdiIDs, keys []string
	for _, one := range seen {
		gdiIDs = append(gdiIDs, one.GDIID)
	}
	if err := d.load(ctx, tx, "gdi_id", gdiIDs); err != nil {
		return nil, err
	}
	for _, one := range seen {
		if r := d.byGDIID[one.GDIID]; r == nil {
			keys = append(keys, key(one.CountryID))
		} else if r.CountryID != one.CountryID {
			keys = append(keys, key(one.CountryID), r.Key)
		}
	}
	return d, d.load(ctx, tx, "country_key", keys)
}

func (d *directory) load(ctx context.Context, tx *store.Tx, column string, values []string) error {
	rows, err := selectBy(ctx, tx, column, values)
	for _, r := range rows {
		if _, ok := d.stored[r.ID]; !ok {
			d.rows, d.stored[r.ID] = append(d.rows, &r), r
			d.index(&r)
		}
	}
	return err
}

func (d *directory) index(r *row) {
	if r.GDIID != "" {
		d.byGDIID[r.GDIID] = r
	}
	if r.holds(r.CountryID) && (r.GDIID != "" || d.holder(r.CountryID) == nil) {
		d.byCountryID[r.CountryID] = r
	}
}

// holder returns the row that has a country ID spelt just so, or nil. One that
// GDI has identified comes first.
func (d *directory) holder(countryID string) *row {
	if r := d.byCountryID[countryID]; r != nil && r.holds(countryID) {
		return r
	}
	return nil
}

// others returns the rows with a UUID that have a key, besides r.
func (d *directory) others(r *row, key string) (rows []*row) {
	for _, x := range d.rows {
		if x != r && x.Key == key && x.GDIID != "" {
			rows = append(rows, x)
		}
	}
	return rows
}

// rowOf returns the row of a UUID. A new UUID gets the row that was waiting for
// one under its country ID, or else a new row.
func (d *directory) rowOf(one Seen, now time.Time) *row {
	r := d.byGDIID[one.GDIID]
	if r != nil {
		return r
	}
	if r = d.holder(one.CountryID); r == nil || r.GDIID != "" {
		r = &row{ID: store.NewID(now)}
		d.rows = append(d.rows, r)
	}
	r.GDIID = one.GDIID
	d.index(r)
	return r
}

func (d *directory) save(ctx context.Context, tx *store.Tx) error {
	var added []row
	for _, r := range d.rows {
		if before, ok := d.stored[r.ID]; !ok {
			added = append(added, *r)
		} else if *r != before {
			if err := save(ctx, tx, *r); err != nil {
				return err
			}
		}
	}
	return insert(ctx, tx, added)
}
