package citizen

import (
	"cmp"
	"context"
	"slices"
	"strings"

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
	gdiIDs := make([]string, len(seen))
	for i, one := range seen {
		gdiIDs[i] = gateway.ID(one.GDIID)
	}
	known, err := selectBy(ctx, tx, "gdi_id", slices.Compact(slices.Sorted(slices.Values(gdiIDs))))
	if err != nil {
		return nil, err
	}
	byGDIID := make(map[string]row, len(seen))
	for _, r := range known {
		byGDIID[r.GDIID] = r
	}
	var keys []string
	for i, one := range seen {
		if _, ok := byGDIID[gdiIDs[i]]; !ok {
			keys = append(keys, key(one.CountryID))
		}
	}
	namesakes, err := selectBy(ctx, tx, "country_key", keys)
	if err != nil {
		return nil, err
	}

	var added, changed []row
	for i, one := range seen {
		countryID := strings.TrimSpace(store.Text(one.CountryID))
		before, stored := byGDIID[gdiIDs[i]]
		if !stored {
			// A row known by country ID alone takes the UUID only if the spelling
			// is GDI's too: to GDI, another spelling is another citizen.
			j := slices.IndexFunc(namesakes, func(r row) bool { return r.GDIID == "" && r.CountryID == countryID })
			if stored = j >= 0; stored {
				before = namesakes[j]
				namesakes = slices.Delete(namesakes, j, j+1)
			}
		}
		r := before
		r.GDIID = gdiIDs[i]
		r.CountryID = cmp.Or(countryID, r.CountryID)
		r.FullName = cmp.Or(store.Text(one.FullName), r.FullName)
		r.Estado = cmp.Or(one.Estado, r.Estado)
		if !stored {
			r.ID = store.NewID(tx.Now())
			added = append(added, r)
		} else if r != before {
			changed = append(changed, r)
		}
		byGDIID[r.GDIID] = r
		ids = append(ids, r.ID)
	}
	if err := insert(ctx, tx, added); err != nil {
		return nil, err
	}
	for _, r := range changed {
		if err := save(ctx, tx, r); err != nil {
			return nil, err
		}
	}
	return ids, nil
}
