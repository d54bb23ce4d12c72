package citizen

import (
	"context"

	"github.com/gdi-portal/gdi-portal/portal/internal/base/actor"
	"github.com/gdi-portal/gdi-portal/portal/internal/base/fold"
	"github.com/gdi-portal/gdi-portal/store"
)

// Vouch validates a stored citizen on the word of the identity provider, and
// leaves one who is blocked as they are. The name registers someone who has none
// here; it is cut to what GDI can sign with. Only signing in calls it.
func (s *Service) Vouch(ctx context.Context, c Citizen, name string) error {
	if c.Validated() || c.Blocked() {
		return nil
	}
	who := ref{uuid: c.ID}
	return s.db.Write(ctx, func(tx *store.Tx) error {
		rows, err := ensure(ctx, tx, who)
		if err != nil {
			return err
		}
		if c = merge(rows); c.Validated() || c.Blocked() {
			return nil
		}
		to := change{estado: validatedUnlessBlocked}
		if c.FullName == "" {
			runes := []rune(fold.Line(name))
			to.name = fold.Line(string(runes[:min(len(runes), maxName)]))
		}
		_, err = s.apply(ctx, tx, actor.System(), actor.ValidateCitizen, who, to)
		return err
	})
}
