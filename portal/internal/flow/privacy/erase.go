package privacy

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/gdi-portal/gdi-portal/portal/internal/base/actor"
	"github.com/gdi-portal/gdi-portal/portal/internal/base/audit"
	"github.com/gdi-portal/gdi-portal/portal/internal/base/fault"
	"github.com/gdi-portal/gdi-portal/portal/internal/base/table"
	"github.com/gdi-portal/gdi-portal/portal/internal/record/citizen"
	"github.com/gdi-portal/gdi-portal/portal/internal/record/mandate"
	"github.com/gdi-portal/gdi-portal/store"
)

// maxReason is the most characters of a reason.
const maxReason = 1000

// Why is the reason for which something outlives an erasure.
type Why string

// The reasons for keeping something.
const (
	// Record is the record of administrative acts, which is kept for good.
	Record Why = "record"
	// Expires goes by itself within about a week.
	Expires Why = "expires"
	// UnderWay is still needed. A later erasure removes it, or else retention does.
	UnderWay Why = "under_way"
)

// Item is one kind of thing that is held on a citizen.
type Item struct {
	// Kind names it for programs, and Title for people, in Spanish.
	Kind, Title string
	Count       int
	// Why is set on what is kept.
	Why Why
}

// Erasure is what was removed and what stays. It lists only kinds of which there was something.
type Erasure struct {
	Erased, Kept []Item
}

// CheckReason refuses a reason that Erase would not take.
func CheckReason(reason string) error {
	if n := utf8.RuneCountInString(strings.TrimSpace(store.Text(reason))); n == 0 || n > maxReason {
		return fault.InvalidField("reason", "must have 1 to "+strconv.Itoa(maxReason)+" characters")
	}
	return nil
}

// ToErase returns the citizen that text names, for by to see who it is before
// erasing. That is recorded as a look at them.
func (s *Service) ToErase(ctx context.Context, by actor.Actor, text string) (citizen.Citizen, error) {
	c, err := s.find(ctx, by, actor.EraseCitizen, text)
	if err != nil {
		return citizen.Citizen{}, err
	}
	return s.cfg.Citizens.View(ctx, by, c.ID)
}

// Erase removes what the town need not keep of the citizen that text names, and
// ends their mandates. It can be repeated, and each time is on record with its
// reason. If it fails on a blob, the rows are gone and the blob is tried again.
func (s *Service) Erase(ctx context.Context, by actor.Actor, text, reason string) (Erasure, error) {
	c, err := s.find(ctx, by, actor.EraseCitizen, text)
	if err != nil {
		return Erasure{}, err
	}
	if err := CheckReason(reason); err != nil {
		return Erasure{}, err
	}
	var e Erasure
	err = s.db.Write(ctx, func(tx *store.Tx) (err error) {
		if e.Erased, err = erase(ctx, tx, c); err != nil {
			return err
		}
		act := audit.Act{Action: actor.EraseCitizen, CitizenID: c.ID, Reason: strings.TrimSpace(reason)}
		for _, item := range e.Erased {
			act.Fields = append(act.Fields, item.Kind)
		}
		return audit.Change(ctx, tx, by, act)
	})
	if err != nil {
		return Erasure{}, err
	}
	if err := s.deleteBlobs(ctx); err != nil {
		return Erasure{}, err
	}
	if err := s.db.Checkpoint(ctx); err != nil {
		return Erasure{}, err
	}
	e.Kept, err = s.kept(ctx, c)
	return e, err
}

// EraseAgain repeats an erasure that is on record, in a database that lacks it.
// It takes no actor. The blobs go when the portal next runs.
func EraseAgain(ctx context.Context, tx *store.Tx, citizenID string) error {
	c, err := citizen.FindIn(ctx, tx, citizenID)
	if err == nil && c.ID != "" {
		_, err = erase(ctx, tx, c)
	}
	return err
}

func erase(ctx context.Context, tx *store.Tx, c citizen.Citizen) ([]Item, error) {
	email := Item{Kind: "email", Title: "Dirección de correo"}
	if had, err := citizen.EraseEmail(ctx, tx, c); err != nil {
		return nil, err
	} else if had {
		email.Count = 1
	}
	ended, err := mandate.EndAll(ctx, tx, c.IDs)
	if err != nil {
		return nil, err
	}
	erased := []Item{email, {Kind: "mandates", Title: "Autorizaciones vigentes, dadas y recibidas", Count: int(ended)}}
	// The tables come last, since the steps above may queue mail, and from the end
	// of the list, so that a row goes before the one that it refers to.
	for _, t := range slices.Backward(table.OfCitizens()) {
		if t.Citizen.Erasure == table.Delete {
			n, err := deleteRows(ctx, tx, t, c.IDs)
			if err != nil {
				return nil, fmt.Errorf("erase from %s: %w", t.Name, err)
			}
			erased = append(erased, Item{Kind: t.Citizen.Kind, Title: t.Citizen.Title, Count: n})
		}
	}
	return slices.DeleteFunc(erased, func(item Item) bool { return item.Count == 0 }), nil
}

// deleteRows deletes a citizen's rows, but for those that must wait, and notes their blobs for deleteBlobs.
func deleteRows(ctx context.Context, tx *store.Tx, t table.Table, ids []string) (int, error) {
	rows := t.Citizen
	if rows.Lock != "" {
		if _, err := tx.Exec(ctx, rows.Lock, ids); err != nil {
			return 0, err
		}
	}
	var blobKeys []string
	blobKey := "''"
	if rows.Content != nil && rows.Content.Blob != "" {
		blobKey = `coalesce(` + rows.Content.Blob + `, '')`
	}
	err := tx.Select(ctx, &blobKeys, `DELETE FROM `+t.Name+` WHERE (`+rows.Where+`) AND NOT (`+cmp.Or(rows.Waits, "false")+`) RETURNING `+blobKey, ids)
	if err != nil {
		return 0, err
	}
	var noted []store.Row
	for _, key := range blobKeys {
		if key != "" {
			noted = append(noted, store.Row{key})
		}
	}
	return len(blobKeys), tx.Insert(ctx, "erased_blobs (blob_key)", noted)
}

// deleteBlobs deletes the blobs of every row that has been erased.
func (s *Service) deleteBlobs(ctx context.Context) error {
	var keys []string
	if err := s.db.Select(ctx, &keys, `SELECT blob_key FROM erased_blobs`); err != nil {
		return err
	}
	for _, key := range keys {
		if err := s.cfg.Blobs.Delete(ctx, key); err != nil {
			return err
		}
		if _, err := s.db.Exec(ctx, `DELETE FROM erased_blobs WHERE blob_key = $1`, key); err != nil {
			return err
		}
	}
	return nil
}

// kept counts what is left of a citizen after an erasure.
func (s *Service) kept(ctx context.Context, c citizen.Citizen) (kept []Item, err error) {
	why := map[table.Erasure]Why{table.Keep: Record, table.Expire: Expires, table.Delete: UnderWay}
	for _, t := range table.OfCitizens() {
		item := Item{Kind: t.Citizen.Kind, Title: t.Citizen.Title, Why: why[t.Citizen.Erasure]}
		if err := s.db.Get(ctx, &item.Count, `SELECT count(*) FROM `+t.Name+` WHERE `+t.Citizen.Where, c.IDs); err != nil {
			return nil, fmt.Errorf("count what is kept in %s: %w", t.Name, err)
		}
		if item.Count > 0 {
			kept = append(kept, item)
		}
	}
	return kept, nil
}
