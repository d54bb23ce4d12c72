package mandate

import (
	"context"
	"slices"

	"github.com/gdi-portal/gdi-portal/portal/internal/base/actor"
	"github.com/gdi-portal/gdi-portal/portal/internal/record/citizen"
)

// InForce returns all the mandates that c has granted and holds, newest first,
// as staff see them. It takes no actor: its caller checks and records the look.
func (s *Service) InForce(ctx context.Context, c citizen.Citizen) (granted, held []Mandate, err error) {
	rows, err := selectInForce(ctx, s.db, s.db.Now(), `(subject_id IN ($2) OR representative_id IN ($3)) ORDER BY id DESC`, c.IDs, c.IDs)
	if err != nil {
		return nil, nil, err
	}
	for _, r := range rows {
		m, err := s.describe(ctx, actor.KindStaff, r)
		if err != nil {
			return nil, nil, err
		}
		if slices.Contains(c.IDs, r.SubjectID) {
			granted = append(granted, m)
		} else {
			held = append(held, m)
		}
	}
	return granted, held, nil
}
