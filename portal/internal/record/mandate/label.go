package mandate

import (
	"context"

	"github.com/gdi-portal/gdi-portal/portal/internal/base/actor"
	"github.com/gdi-portal/gdi-portal/portal/internal/record/citizen"
)

// Holders returns who holds each of the mandates among ids, whether or not it has
// ended, as that kind of reader may know them. It checks no permission: it is for
// naming what the audit log refers to.
func (s *Service) Holders(ctx context.Context, reader actor.Kind, ids []string) (map[string]citizen.Named, error) {
	var rows []row
	if err := s.db.Select(ctx, &rows, selectRows+`id IN ($1)`, ids); err != nil {
		return nil, err
	}
	representatives := make([]string, len(rows))
	for i, r := range rows {
		representatives[i] = r.RepresentativeID
	}
	people, err := s.citizens.Names(ctx, representatives)
	holders := make(map[string]citizen.Named, len(rows))
	for _, r := range rows {
		holder := people[r.RepresentativeID]
		if r.hidesHolderFrom(reader) {
			holder.FullName, holder.ID = "", nil
		}
		holders[r.ID] = holder
	}
	return holders, err
}

// hidesHolderFrom reports whether a reader gets only the representative's CUIL.
// Anyone can grant a mandate to any CUIL, so a citizen is told whose it is only
// once that person has acted for them, or if the desk saw the papers.
func (r row) hidesHolderFrom(reader actor.Kind) bool {
	return reader == actor.KindCitizen && r.FirstUsedAt == nil && r.GrantedBy != actor.KindStaff
}
