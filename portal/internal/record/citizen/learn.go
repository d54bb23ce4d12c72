package citizen

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/gdi-portal/gdi-portal/gdiclient"
	"github.com/gdi-portal/gdi-portal/portal/internal/base/gdiid"
	"github.com/gdi-portal/gdi-portal/store"
)

// Seen is what GDI said of a citizen. Only GDIID is sure to be set.
type Seen struct {
	GDIID, CountryID, FullName, Estado string

	// current is true of GDI's answer to a request. A callback may be hours late,
	// or replayed, and nothing in it tells its age.
	current bool
}

// Learn records what callbacks said, and returns for each citizen the portal's
// ID that goes with their UUID. That pairing never changes.
//
// A callback neither replaces a name that is known to be right, nor gives back a
// country ID that was lost. Where it would, GDI is asked in the background.
func (s *Service) Learn(ctx context.Context, tx *store.Tx, seen []Seen) (ids []string, err error) {
	if err := lock(ctx, tx); err != nil {
		return nil, err
	}
	s.learnt.Add(int64(len(seen)))
	seen = slices.Clone(seen)
	for i := range seen {
		one := &seen[i]
		one.GDIID, one.CountryID, one.FullName = gdiid.Clean(one.GDIID), strings.TrimSpace(store.Text(one.CountryID)), store.Text(one.FullName)
	}
	known, err := selectKnown(ctx, tx, seen)
	if err != nil {
		return nil, err
	}
	d, err := loadDirectory(ctx, tx, slices.DeleteFunc(slices.Clone(seen), func(one Seen) bool { return known[one.GDIID].Seen == one }))
	if err != nil {
		return nil, err
	}
	for _, one := range seen {
		if k, ok := known[one.GDIID]; ok && k.Seen == one && d.byGDIID[one.GDIID] == nil { // no news, and no other news touches them
			ids = append(ids, k.id)
			continue
		}
		r := d.rowOf(one, tx.Now())
		r.learnName(one)
		r.Estado = cmp.Or(one.Estado, r.Estado)
		d.learnCountryID(r, one)
		ids = append(ids, r.ID)
	}
	if err := d.save(ctx, tx); err != nil {
		return nil, err
	}
	for _, r := range d.rows {
		if r.Disputed && !d.stored[r.ID].Disputed {
			if err := s.queue.Wake(ctx, tx, r.ID); err != nil {
				return nil, err
			}
		}
	}
	return ids, nil
}

// learnOne records GDI's answer to a request.
func (s *Service) learnOne(ctx context.Context, tx *store.Tx, c gdiclient.Citizen) error {
	_, err := s.Learn(ctx, tx, []Seen{{GDIID: c.ID, CountryID: c.CountryID, FullName: c.FullName, Estado: string(c.State), current: true}})
	return err
}

func (r *row) learnName(one Seen) {
	confirmed := r.NameGiven || r.Estado != "" // only GDI's answers have an estado
	switch {
	case one.FullName == "" || one.FullName == r.FullName:
	case one.current || r.FullName == "" || !confirmed:
		r.FullName = one.FullName
	default:
		r.Disputed = true
	}
}

func (d *directory) learnCountryID(r *row, one Seen) {
	if one.CountryID == "" || one.CountryID == r.CountryID {
		return
	}
	to := key(one.CountryID)
	returning := to != r.Key && r.lost(to)
	if returning && !one.current {
		r.Disputed = true
		return
	}
	if holder := d.holder(one.CountryID); holder != nil && holder.GDIID != "" {
		d.dispossess(holder, r)
	}
	if returning && len(d.others(r, to)) > 0 {
		to = r.ownKey() // another spelling of what now names somebody else
	}
	d.move(r, to)
	r.CountryID = one.CountryID
	d.index(r)
}

// dispossess takes a country ID from its holder, since GDI gives each spelling
// to one citizen and has given this one to taker. Whoever was joined to the
// holder by another spelling is set apart too: nothing says that they are taker.
func (d *directory) dispossess(holder, taker *row) {
	if _, joins := CUIL(holder.Key); joins {
		for _, r := range d.others(holder, holder.Key) {
			if r != taker {
				d.move(r, r.ownKey())
			}
		}
	}
	d.move(holder, holder.ownKey())
	holder.CountryID = ""
}

// move gives r another key. Rows with no UUID that stood for r go along, so that
// what was done under them is not left for the country ID's next holder.
func (d *directory) move(r *row, to string) {
	from := r.Key
	if key(from) == "" || from == to {
		r.Key = to
		return
	}
	alone := len(d.others(r, from)) == 0
	r.Key = cmp.Or(to, r.ownKey())
	if from != r.ownKey() && !r.lost(from) {
		r.LostKeys += from + "\n"
	}
	for _, x := range d.rows {
		if x.Key == from && x.GDIID == "" && (alone || x.CountryID == r.CountryID || x.CountryID == "") {
			// GDI must be neither told nor asked anything by its old country ID.
			x.Key, x.CountryID, x.TypedAs, x.WantName, x.WantEstado, x.Stranger = r.Key, "", "", "", "", true
		}
	}
}
