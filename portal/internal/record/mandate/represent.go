package mandate

import (
	"context"
	"slices"

	"github.com/gdi-portal/gdi-portal/portal/internal/base/actor"
	"github.com/gdi-portal/gdi-portal/portal/internal/base/fault"
	"github.com/gdi-portal/gdi-portal/portal/internal/record/citizen"
	"github.com/gdi-portal/gdi-portal/store"
)

// Represent returns representative acting for subject, with the powers of all
// the mandates now in force between them. With none it returns fault.ErrNotFound.
// by vouches for the representative, as [actor.Representing] has it.
//
// The actor is good for one request: keeping it would outlast a revocation.
func (s *Service) Represent(ctx context.Context, by actor.Actor, representative, subject citizen.Citizen) (actor.Actor, error) {
	if representative.ID == "" || subject.ID == "" || samePerson(representative, subject) {
		return actor.Actor{}, fault.ErrNotFound
	}
	held, err := selectBetween(ctx, s.db, s.db.Now(), representative, subject)
	if err != nil || len(held) == 0 {
		return actor.Actor{}, notFoundOr(err)
	}
	as := acting(by, representative, subject, held)
	if !as.Can(actor.ListNotices) { // by cannot vouch for them
		return actor.Actor{}, actor.ErrForbidden
	}
	if !as.Onlooker() && slices.ContainsFunc(held, func(r row) bool { return r.FirstUsedAt == nil }) {
		err = s.markUsed(ctx, held)
	}
	return as, err
}

func acting(by actor.Actor, representative, subject citizen.Citizen, held []row) actor.Actor {
	var powers []actor.Power
	for _, r := range held {
		powers = append(powers, actor.Split[actor.Power](r.Powers)...)
	}
	return actor.Representing(by, representative.Person(), subject.Person(), powers)
}

// Client is someone for whom a representative may act.
type Client struct {
	citizen.Citizen
	// As is the representative acting for them, as [Service.Represent] gives it.
	As actor.Actor
}

// Clients returns those for whom representative may now act, each once, in the
// order of their first mandates. It leaves no audit row.
func (s *Service) Clients(ctx context.Context, by actor.Actor, representative citizen.Citizen) (clients []Client, err error) {
	if err := by.MayFor(actor.ListMandates, representative.ID); err != nil {
		return nil, err
	}
	held, err := selectInForce(ctx, s.db, s.db.Now(), `representative_id IN ($2) ORDER BY id`, representative.IDs)
	if err != nil {
		return nil, err
	}
	seen := slices.Clone(representative.IDs)
	for _, r := range held {
		if slices.Contains(seen, r.SubjectID) {
			continue
		}
		c, err := s.citizens.Find(ctx, r.SubjectID)
		if err != nil {
			return nil, err
		}
		theirs := slices.DeleteFunc(slices.Clone(held), func(r row) bool { return !slices.Contains(c.IDs, r.SubjectID) })
		clients, seen = append(clients, Client{c, acting(by, representative, c, theirs)}), append(seen, c.IDs...)
	}
	return clients, nil
}

// HoldsAny reports whether c may now act for anybody. It takes no actor.
func (s *Service) HoldsAny(ctx context.Context, c citizen.Citizen) (bool, error) {
	held, err := selectInForce(ctx, s.db, s.db.Now(), `representative_id IN ($2) LIMIT 1`, c.IDs)
	return len(held) > 0, err
}

// Candidates returns, for each of the portal's IDs, those of the people who may
// be its representatives. It goes by shared country IDs, which can be too wide:
// confirm with [Service.Clients] before telling anyone anything.
func Candidates(ctx context.Context, tx *store.Tx, citizenIDs []string) (map[string][]string, error) {
	var pairs []struct {
		CitizenID        string `db:"citizen_id"`
		RepresentativeID string `db:"representative_id"`
	}
	ids := slices.Compact(slices.Sorted(slices.Values(citizenIDs)))
	err := tx.Select(ctx, &pairs, `
		SELECT DISTINCT c.id AS citizen_id, m.representative_id
		FROM citizens AS c LEFT JOIN citizens AS same ON same.country_key = c.country_key
		JOIN mandates AS m ON m.subject_id = coalesce(same.id, c.id)
		WHERE `+inForce+` AND c.id IN ($2)`, tx.Now(), ids)
	candidates := map[string][]string{}
	for _, pair := range pairs {
		candidates[pair.CitizenID] = append(candidates[pair.CitizenID], pair.RepresentativeID)
	}
	return candidates, err
}
