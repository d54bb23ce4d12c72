package session

import (
	"context"
	"time"

	"github.com/gdi-portal/gdi-portal/portal/internal/base/actor"
)

// lapsedMemory is how long a session is known after it has expired.
const lapsedMemory = 12 * time.Hour

// Lapsed returns whose session it was, if it ran out lately and was not ended
// otherwise, or else ErrNoSession. It is only for keeping what was typed in a
// form that was open meanwhile: nothing may be shown or sent for that visitor.
func (s *Service) Lapsed(ctx context.Context, session string) (Visitor, error) {
	var found storedSession
	err := s.db.Get(ctx, &found, `SELECT citizen_id, via FROM tokens WHERE hash = $1 AND expires_at > $2`, s.session.hash(session), s.db.Now().Add(-lapsedMemory))
	if err != nil {
		return Visitor{}, missingAs(ErrNoSession, err)
	}
	c, err := s.cfg.Citizens.Find(ctx, found.CitizenID)
	if err != nil {
		return Visitor{}, err
	}
	return Visitor{Citizen: c, Actor: actor.Citizen(c.Person(), found.Via)}, nil
}
