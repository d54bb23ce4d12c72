package citizen

import (
	"context"
	"net/mail"
	"slices"

	"github.com/gdi-portal/gdi-portal/portal/internal/base/actor"
	"github.com/gdi-portal/gdi-portal/store"
)

// SetEmail corrects the address of a citizen whom the portal knows. An empty one removes it.
func (s *Service) SetEmail(ctx context.Context, by actor.Actor, text, email string) (Citizen, error) {
	c, err := s.known(ctx, by, actor.SetEmail, text)
	if err != nil {
		return Citizen{}, err
	}
	change, err := Update{Email: &email}.clean()
	if err != nil {
		return Citizen{}, err
	}
	return s.change(ctx, by, actor.SetEmail, ref{uuid: c.ID}, change)
}

// SetEmailTx is SetEmail within a larger change, for one of the portal's own IDs.
func (s *Service) SetEmailTx(ctx context.Context, tx *store.Tx, by actor.Actor, citizenID, email string) error {
	if err := by.MayFor(actor.SetEmail, citizenID); err != nil {
		return err
	}
	change, err := Update{Email: &email}.clean()
	if err == nil {
		_, err = s.apply(ctx, tx, by, actor.SetEmail, ref{uuid: citizenID}, change)
	}
	return err
}

// OfferEmail gives a citizen an address that they did not choose for the portal,
// unless they have one or had one removed. Text that is no address is ignored.
func (s *Service) OfferEmail(ctx context.Context, c Citizen, text string) error {
	email, ok := ParseEmail(text)
	if !ok || c.Email != "" {
		return nil
	}
	return s.db.Write(ctx, func(tx *store.Tx) error {
		rows, err := ensure(ctx, tx, ref{uuid: c.ID})
		if err != nil || slices.ContainsFunc(rows, func(r row) bool { return r.Email != "" || r.EmailRemoved }) {
			return err
		}
		rows[0].setEmail(email)
		return save(ctx, tx, rows[0])
	})
}

// EraseEmail removes c's address for an erasure, which checks and records its
// own actor, and reports whether there was one. Nobody is told, and signing in
// does not bring the address back.
func EraseEmail(ctx context.Context, tx *store.Tx, c Citizen) (had bool, err error) {
	rows, err := ensure(ctx, tx, ref{uuid: c.ID})
	if err != nil {
		return false, err
	}
	for _, r := range rows {
		had = had || r.Email != ""
		r.Email, r.EmailRemoved = "", true
		if err := save(ctx, tx, r); err != nil {
			return false, err
		}
	}
	return had, nil
}

func (r *row) setEmail(email string) {
	r.EmailRemoved = email == "" && (r.Email != "" || r.EmailRemoved)
	r.Email = email
}

// ParseEmail returns the address in text, which may have a name around it.
func ParseEmail(text string) (email string, ok bool) {
	address, err := mail.ParseAddress(text)
	if err != nil || len(address.Address) > 254 {
		return "", false
	}
	return address.Address, true
}
