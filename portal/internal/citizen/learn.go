package citizen

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"time"

	"github.com/gdi-portal/gdi-portal/portal/internal/gateway"
	"github.com/gdi-portal/gdi-portal/store"
)

// Seen is what GDI said of a citizen. Only GDIID is sure to be set.
type Seen struct {
	GDIID, CountryID, FullName, Estado string
}

// Learn records what GDI said, and returns for each citizen the portal's ID
// that goes with their UUID. That pairing never changes.
func (s *Service) Learn(ctx context.Context, tx *store.Tx, seen []Seen) (ids []string, err error) {
	if err := lock(ctx, tx); err != nil {
		return nil, err
	}
	seen = slices.Clone(seen)
	gdiIDs := make([]string, len(seen))
	for i, one := range seen {
		gdiIDs[i] = gateway.ID(one.GDIID)
		seen[i] = Seen{gdiIDs[i], strings.TrimSpace(store.Text(one.CountryID)), store.Text(one.FullName), one.Estado}
	}
	d := directory{stored: map[string]row{}, byGDIID: map[string]*row{}, byCountryID: map[string]*row{}}
	if err := d.load(ctx, tx, "gdi_id", gdiIDs); err != nil {
		return nil, err
	}
	var keys []string
	for _, one := range seen {
		if r := d.byGDIID[one.GDIID]; r == nil || r.CountryID != one.CountryID {
			keys = append(keys, key(one.CountryID))
		}
	}
	if err := d.load(ctx, tx, "country_key", keys); err != nil {
		return nil, err
	}
	for _, one := range seen {
		ids = append(ids, d.learn(one, tx.Now()))
	}
	return ids, d.save(ctx, tx)
}

// directory is the rows that a batch may touch, changed in memory.
type directory struct {
	rows        []*row
	stored      map[string]row // as they were read, by ID
	byGDIID     map[string]*row
	byCountryID map[string]*row // as GDI spells it; a row that GDI has identified comes first
}

func (d *directory) load(ctx context.Context, tx *store.Tx, column string, values []string) error {
	rows, err := selectBy(ctx, tx, column, values)
	for _, r := range rows {
		if _, ok := d.stored[r.ID]; ok {
			continue
		}
		d.rows, d.stored[r.ID], d.byGDIID[r.GDIID] = append(d.rows, &r), r, &r
		if key(r.CountryID) != "" && (d.byCountryID[r.CountryID] == nil || r.GDIID != "") {
			d.byCountryID[r.CountryID] = &r
		}
	}
	return err
}

func (d *directory) learn(one Seen, now time.Time) (id string) {
	r, holder := d.byGDIID[one.GDIID], d.byCountryID[one.CountryID]
	switch {
	case r != nil:
	case holder != nil && holder.GDIID == "":
		r = holder
	default:
		r = &row{ID: store.NewID(now)}
		d.rows = append(d.rows, r)
	}
	if holder != nil && holder != r && holder.GDIID != "" && holder.CountryID == one.CountryID {
		// GDI gives one spelling to one citizen, so the other has lost it.
		holder.CountryID = ""
	}
	r.GDIID, r.CountryID = one.GDIID, cmp.Or(one.CountryID, r.CountryID)
	r.FullName, r.Estado = cmp.Or(one.FullName, r.FullName), cmp.Or(one.Estado, r.Estado)
	if d.byGDIID[r.GDIID] = r; key(r.CountryID) != "" {
		d.byCountryID[r.CountryID] = r
	}
	return r.ID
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
