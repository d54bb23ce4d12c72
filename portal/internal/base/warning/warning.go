// Package warning holds the changes to an account of which its owner must be
// mailed, so that nobody can quietly take it over.
//
// A record adds a warning in the transaction that makes the change. Package
// alert mails it and then removes it.
package warning

import (
	"context"
	"time"

	"github.com/gdi-portal/gdi-portal/portal/internal/base/actor"
	"github.com/gdi-portal/gdi-portal/store"
)

// Kind is what happened.
type Kind string

// The kinds of warning.
const (
	KindEmailChanged   Kind = "email_changed"
	KindConfirmEmail   Kind = "confirm_email"
	KindMandateGranted Kind = "mandate_granted"
)

// Warning is one change, and the address that is to hear of it.
type Warning struct {
	ID        string     `db:"id"`
	CitizenID string     `db:"citizen_id"`
	Address   string     `db:"address"`
	Kind      Kind       `db:"kind"`
	By        actor.Kind `db:"actor_kind"`
	// Detail is the link that confirms, or the mandate's ID.
	Detail    string    `db:"detail"`
	CreatedAt time.Time `db:"created_at"`
}

// EmailChanged warns the old address that it was replaced or removed. With no
// old address it does nothing.
func EmailChanged(ctx context.Context, tx *store.Tx, by actor.Actor, citizenID, oldAddress string) error {
	return add(ctx, tx, Warning{CitizenID: citizenID, Address: oldAddress, Kind: KindEmailChanged, By: by.Kind})
}

// ConfirmEmail asks a new address to prove, by opening link, that it is the citizen's.
func ConfirmEmail(ctx context.Context, tx *store.Tx, by actor.Actor, citizenID, newAddress, link string) error {
	return add(ctx, tx, Warning{CitizenID: citizenID, Address: newAddress, Kind: KindConfirmEmail, By: by.Kind, Detail: link})
}

// MandateGranted warns the subject of a new mandate, if they have an address.
func MandateGranted(ctx context.Context, tx *store.Tx, by actor.Actor, citizenID, address, mandateID string) error {
	return add(ctx, tx, Warning{CitizenID: citizenID, Address: address, Kind: KindMandateGranted, By: by.Kind, Detail: mandateID})
}

func add(ctx context.Context, tx *store.Tx, w Warning) error {
	if w.Address == "" {
		return nil
	}
	return tx.Insert(ctx, "warnings (id, citizen_id, address, kind, actor_kind, detail, created_at)",
		[]store.Row{{store.NewID(tx.Now()), w.CitizenID, w.Address, string(w.Kind), string(w.By), w.Detail, tx.Now()}})
}

// Get returns a warning, or store.ErrNotFound once it has been removed.
func Get(ctx context.Context, q store.Querier, id string) (w Warning, err error) {
	err = q.Get(ctx, &w, `SELECT id, citizen_id, address, kind, actor_kind, detail, created_at FROM warnings WHERE id = $1`, id)
	return w, err
}

// Remove drops a warning that was mailed or given up.
func Remove(ctx context.Context, tx *store.Tx, id string) error {
	_, err := tx.Exec(ctx, `DELETE FROM warnings WHERE id = $1`, id)
	return err
}

// RemoveBefore drops the warnings that were added before a time.
func RemoveBefore(ctx context.Context, db *store.DB, before time.Time) error {
	_, err := db.Exec(ctx, `DELETE FROM warnings WHERE created_at < $1`, before)
	return err
}
