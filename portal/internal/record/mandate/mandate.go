// Package mandate keeps who may act for whom, and with what powers.
//
// A mandate links two of the portal's IDs, never two CUILs, so it follows each
// person through a change of CUIL. It is looked up on every request and never
// followed further than one step, so it ends at once and is not passed on.
package mandate

import (
	"context"
	"slices"
	"strings"
	"time"

	"github.com/gdi-portal/gdi-portal/portal/internal/base/actor"
	"github.com/gdi-portal/gdi-portal/portal/internal/base/audit"
	"github.com/gdi-portal/gdi-portal/portal/internal/base/fault"
	"github.com/gdi-portal/gdi-portal/portal/internal/base/page"
	"github.com/gdi-portal/gdi-portal/portal/internal/record/citizen"
	"github.com/gdi-portal/gdi-portal/store"
)

// Service grants, lists, checks and ends mandates.
type Service struct {
	db       *store.DB
	citizens *citizen.Service
}

// New returns the service.
func New(db *store.DB, citizens *citizen.Service) *Service {
	return &Service{db: db, citizens: citizens}
}

// Mandate lets Representative act for Subject.
type Mandate struct {
	ID                      string
	Subject, Representative Party
	Powers                  []actor.Power
	// Basis is the paper that it rests on. It may be empty, unless staff recorded it.
	Basis     string
	GrantedBy actor.Kind
	CreatedAt time.Time
	// ExpiresAt is nil for a mandate that lasts until it is revoked.
	ExpiresAt *time.Time
	// FirstUsedAt is nil until the representative has acted on it.
	FirstUsedAt *time.Time
}

// Party is one side of a mandate. All but ID may be empty.
type Party struct{ ID, GDIID, CountryID, FullName string }

// GrantedBy returns a page of the mandates in force whose subject is c, newest first.
func (s *Service) GrantedBy(ctx context.Context, by actor.Actor, c citizen.Citizen, p page.Request) (page.List[Mandate], error) {
	return s.list(ctx, by, c, "subject_id", p)
}

// HeldBy returns a page of the mandates in force whose representative is c, newest first.
func (s *Service) HeldBy(ctx context.Context, by actor.Actor, c citizen.Citizen, p page.Request) (page.List[Mandate], error) {
	return s.list(ctx, by, c, "representative_id", p)
}

func (s *Service) list(ctx context.Context, by actor.Actor, c citizen.Citizen, side string, p page.Request) (page.List[Mandate], error) {
	if err := audit.Look(ctx, s.db, by, audit.Act{Action: actor.ListMandates, CitizenID: c.ID}); err != nil {
		return page.List[Mandate]{}, err
	}
	return page.Read(p, func(m Mandate) string { return m.ID }, func(before string, limit int) ([]Mandate, error) {
		if c.ID == "" {
			return nil, nil
		}
		rows, err := selectInForce(ctx, s.db, s.db.Now(), side+` IN ($2) AND id < $3 ORDER BY id DESC LIMIT $4`, c.IDs, before, limit)
		if err != nil {
			return nil, err
		}
		return s.describeAll(ctx, by.Kind, rows)
	})
}

// InForce returns the mandates in force that c has granted and holds, as staff see
// them. It is for other packages, which check and record their own act.
func (s *Service) InForce(ctx context.Context, c citizen.Citizen) (granted, held []Mandate, err error) {
	rows, err := selectInForce(ctx, s.db, s.db.Now(), `(subject_id IN ($2) OR representative_id IN ($3)) ORDER BY id DESC`, c.IDs, c.IDs)
	if err != nil {
		return nil, nil, err
	}
	all, err := s.describeAll(ctx, actor.KindStaff, rows)
	for _, m := range all {
		if slices.Contains(c.IDs, m.Subject.ID) {
			granted = append(granted, m)
		} else {
			held = append(held, m)
		}
	}
	return granted, held, err
}

func (s *Service) describeAll(ctx context.Context, reader actor.Kind, rows []row) (mandates []Mandate, err error) {
	mandates = make([]Mandate, len(rows))
	for i, r := range rows {
		if mandates[i], err = s.describe(ctx, reader, r); err != nil {
			return nil, err
		}
	}
	return mandates, nil
}

// AsSubjectSees returns a mandate, in force or not, for the mail that tells its
// subject of it. It is for other packages, and takes no actor.
func (s *Service) AsSubjectSees(ctx context.Context, id string) (Mandate, error) {
	r, err := selectOne(ctx, s.db, id)
	if err != nil {
		return Mandate{}, err
	}
	return s.describe(ctx, actor.KindCitizen, r)
}

// describe puts names to a row, as far as the reader may know them.
func (s *Service) describe(ctx context.Context, reader actor.Kind, r row) (m Mandate, err error) {
	m = Mandate{
		ID: r.ID, Powers: actor.Split[actor.Power](r.Powers), Basis: r.Basis, GrantedBy: r.GrantedBy,
		CreatedAt: r.CreatedAt, ExpiresAt: r.ExpiresAt, FirstUsedAt: r.FirstUsedAt,
	}
	if m.Subject, err = s.party(ctx, r.SubjectID); err != nil {
		return m, err
	}
	m.Representative, err = s.party(ctx, r.RepresentativeID)
	if r.hidesHolderFrom(reader) {
		m.Representative.FullName, m.Representative.GDIID = "", ""
	}
	return m, err
}

func (s *Service) party(ctx context.Context, id string) (Party, error) {
	c, err := s.citizens.Find(ctx, id)
	return Party{ID: c.ID, GDIID: c.GDIID, CountryID: c.CountryID, FullName: c.FullName}, err
}

// Revoke ends one of subject's mandates at once. Revoking it again changes nothing.
func (s *Service) Revoke(ctx context.Context, by actor.Actor, subject citizen.Citizen, id string) error {
	if err := by.MayFor(actor.RevokeMandate, subject.ID); err != nil {
		return err
	}
	r, err := selectOne(ctx, s.db, strings.ToLower(strings.TrimSpace(id)))
	if err != nil || !slices.Contains(subject.IDs, r.SubjectID) {
		return notFoundOr(err)
	}
	return s.endOne(ctx, by, actor.RevokeMandate, r)
}

// Resign ends a mandate that representative holds. Resigning again changes nothing.
func (s *Service) Resign(ctx context.Context, by actor.Actor, representative citizen.Citizen, id string) error {
	if err := by.MayFor(actor.RevokeMandate, representative.ID); err != nil {
		return err
	}
	r, err := selectOne(ctx, s.db, id)
	if err != nil || !slices.Contains(representative.IDs, r.RepresentativeID) {
		return notFoundOr(err)
	}
	subject, err := s.citizens.Find(ctx, r.SubjectID)
	if err != nil {
		return err
	}
	return s.endOne(ctx, acting(by, representative, subject, []row{r}), actor.ResignMandate, r)
}

func (s *Service) endOne(ctx context.Context, by actor.Actor, action actor.Action, r row) error {
	return s.db.Write(ctx, func(tx *store.Tx) error {
		if ended, err := end(ctx, tx, `id = $2`, r.ID); err != nil || ended == 0 {
			return err
		}
		return audit.Change(ctx, tx, by, audit.Act{Action: action, CitizenID: r.SubjectID, Target: r.ID})
	})
}

// EndAll ends every mandate that a person has granted or holds, and says how
// many were in force. It is for erasure, which checks the actor and writes the audit row.
func EndAll(ctx context.Context, tx *store.Tx, citizenIDs []string) (ended int64, err error) {
	if err := lock(ctx, tx); err != nil {
		return 0, err
	}
	return end(ctx, tx, `(subject_id IN ($2) OR representative_id IN ($3))`, citizenIDs, citizenIDs)
}

func notFoundOr(err error) error {
	if err == nil {
		return fault.ErrNotFound
	}
	return fault.OrNotFound(err)
}
