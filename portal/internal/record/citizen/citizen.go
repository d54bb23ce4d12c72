// Package citizen knows who is who, and keeps GDI told of names and states.
//
// A row is one identity: a UUID at GDI, a country ID, or both once they are
// known to go together. Rows whose country IDs differ only in spelling are one
// citizen, until GDI gives that country ID to somebody else. Other packages store
// the ID of a row and read by [Citizen.IDs], so nothing of theirs changes when two
// rows turn out to be the same person.
package citizen

import (
	"cmp"
	"context"
	"slices"
	"sync/atomic"

	"github.com/gdi-portal/gdi-portal/portal/internal/base/actor"
	"github.com/gdi-portal/gdi-portal/portal/internal/base/audit"
	"github.com/gdi-portal/gdi-portal/portal/internal/base/fault"
	"github.com/gdi-portal/gdi-portal/portal/internal/base/gateway"
	"github.com/gdi-portal/gdi-portal/portal/internal/base/jobs"
	"github.com/gdi-portal/gdi-portal/store"
)

// SyncStatus says whether GDI has been told of a citizen's last update.
type SyncStatus string

// The values of [SyncStatus].
const (
	SyncPending SyncStatus = "pending"
	Synced      SyncStatus = "synced"
	SyncFailed  SyncStatus = "failed"
)

// Service finds, records and updates citizens.
type Service struct {
	db    *store.DB
	gdi   *gateway.Gateway
	queue *jobs.Queue
	line  *gateway.Line

	afterSync func(ctx context.Context, id string) error

	// asked holds, by GDI's name for a citizen, whether it lately knew them.
	asked gateway.Cache[bool]
	// learnt counts what Learn has been told since the index last looked.
	learnt atomic.Int64
}

// New returns the service, with its queue declared on runner.
func New(db *store.DB, gdi *gateway.Gateway, runner *jobs.Runner) *Service {
	s := &Service{db: db, gdi: gdi}
	s.asked.Now = db.Now
	// One worker: /citizens allows a handful of requests a minute.
	s.queue = runner.Queue("citizens", 1, s.syncInTurn)
	s.line = gdi.Line(runner, "citizens", s.queue)
	runner.Follow("index citizens' names", indexEvery, s.indexWhenQuiet)
	return s
}

// Citizen is one person. Strings are empty when unknown.
type Citizen struct {
	// ID is the portal's own, and names this citizen for good. It is empty for
	// someone of whom nothing is stored.
	ID string
	// IDs are all the portal's IDs of this person, ID first.
	IDs []string

	GDIID      string
	CountryID  string
	FullName   string
	Email      string
	Estado     string
	SyncStatus SyncStatus
	// SyncError says why GDI has not taken the last update.
	SyncError string
	// Stranger is true if GDI, when last asked, did not know them.
	Stranger bool
}

// Person returns c as an actor is made from it.
func (c Citizen) Person() actor.Person {
	return actor.Person{IDs: c.IDs, Name: cmp.Or(c.FullName, FormatCUIL(c.CountryID))}
}

// GDIRef is the citizen's X-Citizen-ID, or empty until GDI has said who has
// their country ID.
func (c Citizen) GDIRef() string {
	if c.GDIID == "" && elevenDigits(c.CountryID) {
		return c.CountryID
	}
	return c.GDIID
}

// Find returns the citizen named by GDI's UUID, the portal's own ID or a country
// ID. Someone of whom nothing is stored is no error: they have no ID, and own
// nothing here. It takes no actor: what shows its result goes through [Service.View].
func (s *Service) Find(ctx context.Context, text string) (Citizen, error) {
	r := parseRef(text)
	rows, err := find(ctx, s.db, r)
	if len(rows) == 0 {
		return Citizen{GDIID: r.uuid, CountryID: r.countryID, SyncStatus: Synced}, err
	}
	return merge(rows), nil
}

// View is Find for someone who will be shown the citizen. Someone of whom nothing
// is stored is fault.ErrNotFound.
func (s *Service) View(ctx context.Context, by actor.Actor, text string) (Citizen, error) {
	c, err := s.known(ctx, by, actor.ViewCitizen, text)
	if err != nil {
		return Citizen{}, err
	}
	return c, audit.Look(ctx, s.db, by, audit.Act{Action: actor.ViewCitizen, CitizenID: c.ID})
}

// known returns a stored citizen on whom by may take the action.
func (s *Service) known(ctx context.Context, by actor.Actor, action actor.Action, text string) (Citizen, error) {
	c, err := s.Find(ctx, text)
	if err = cmp.Or(err, by.MayFor(action, c.ID)); err == nil && c.ID == "" {
		err = fault.ErrNotFound
	}
	return c, err
}

// Ensure is Find that stores a citizen who is new, so that they have an ID.
// GDI is later asked for whichever of their identifiers is missing.
func (s *Service) Ensure(ctx context.Context, text string) (Citizen, error) {
	c, err := s.Find(ctx, text)
	if err != nil || c.GDIID != "" && c.CountryID != "" {
		return c, err
	}
	err = s.db.Write(ctx, func(tx *store.Tx) error {
		rows, err := ensure(ctx, tx, parseRef(text))
		if err != nil {
			return err
		}
		main := &rows[0]
		main.Stranger = false // GDI is asked anew
		main.TypedAs = cmp.Or(parseRef(text).typed, main.TypedAs)
		c = merge(rows)
		if err := save(ctx, tx, *main); err != nil {
			return err
		}
		return s.queue.Ensure(ctx, tx, c.ID)
	})
	return c, err
}

// ensure returns the rows of a citizen, the main one first, under the lock that
// every change to citizens takes.
func ensure(ctx context.Context, tx *store.Tx, r ref) ([]row, error) {
	if r.uuid == "" && key(r.countryID) == "" {
		return nil, fault.InvalidField("citizen", "is neither a UUID nor a country ID, such as a CUIL")
	}
	if err := lock(ctx, tx); err != nil {
		return nil, err
	}
	rows, err := find(ctx, tx, r)
	if err != nil || len(rows) > 0 {
		return rows, err
	}
	rows = []row{{ID: store.NewID(tx.Now()), GDIID: r.uuid, CountryID: r.countryID, Key: key(r.countryID)}}
	return rows, insert(ctx, tx, rows)
}

// find returns the rows of the person that r names, the main one first: that
// which r names exactly if GDI knows it, else the one that GDI knows best.
func find(ctx context.Context, q store.Querier, r ref) ([]row, error) {
	rows, err := selectPerson(ctx, q, r)
	return onePerson(rows, r), err
}

// onePerson orders the rows that share a key, and drops those of other people.
func onePerson(rows []row, r ref) []row {
	rank := func(x row) int {
		switch {
		case x.GDIID == "":
			return 3
		case x.GDIID == r.uuid || x.ID == r.uuid || x.CountryID == r.typed && r.typed != "":
			return 0
		case x.CountryID == key(x.CountryID):
			return 1
		}
		return 2
	}
	slices.SortFunc(rows, func(a, b row) int { return cmp.Or(rank(a)-rank(b), cmp.Compare(a.ID, b.ID)) })
	if len(rows) > 1 {
		// Two of GDI's citizens are one person only on the evidence of a true CUIL.
		if _, valid := CUIL(rows[0].CountryID); !valid {
			main := rows[0].ID
			rows = slices.DeleteFunc(rows, func(x row) bool { return x.ID != main && x.GDIID != "" })
		}
	}
	return rows
}

func merge(rows []row) Citizen {
	c := Citizen{ID: rows[0].ID, GDIID: rows[0].GDIID, CountryID: tidy(rows[0].CountryID), SyncStatus: Synced}
	c.Stranger = c.GDIID == "" && rows[0].Stranger
	for _, r := range rows {
		if r.wants() && c.SyncStatus != SyncPending {
			c.FullName, c.Estado, c.SyncError, c.SyncStatus = r.WantName, r.wantedEstado(), r.SyncError, SyncPending
		} else if r.SyncError != "" && c.SyncStatus == Synced {
			c.SyncError, c.SyncStatus = r.SyncError, SyncFailed
		}
	}
	for _, r := range rows {
		c.IDs = append(c.IDs, r.ID)
		c.FullName, c.Estado, c.Email = cmp.Or(c.FullName, r.FullName), cmp.Or(c.Estado, r.Estado), cmp.Or(c.Email, r.Email)
	}
	return c
}

// Identity is how GDI and the state name a citizen.
type Identity struct {
	// ID is GDI's UUID. Each is nil until known.
	ID, CountryID *string
}

func (r row) identity() Identity {
	return Identity{ID: store.Null(r.GDIID), CountryID: store.Null(tidy(r.CountryID))}
}

// Identities returns the identity behind each of the portal's own IDs.
func (s *Service) Identities(ctx context.Context, ids []string) (map[string]Identity, error) {
	rows, err := selectBy(ctx, s.db, "id", slices.Compact(slices.Sorted(slices.Values(ids))))
	identities := make(map[string]Identity, len(rows))
	for _, r := range rows {
		identities[r.ID] = r.identity()
	}
	return identities, err
}
