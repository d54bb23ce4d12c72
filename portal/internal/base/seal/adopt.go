package seal

import (
	"bytes"
	"context"
	"errors"
	"fmt"

	"github.com/gdi-portal/gdi-portal/portal/internal/base/ledger"
	"github.com/gdi-portal/gdi-portal/store"
)

// CheckHeads fails if a sound seal ends on another event than the one that the
// ledger has there. Unlike [Verify] it passes over damage, and finds only a
// chain that was rewritten.
func CheckHeads(ctx context.Context, db *store.DB) error {
	return eachRow(ctx, db, func(r row) (more bool, err error) {
		events, err := ledger.Between(ctx, db, r.LastSeq-1, r.LastSeq, nil)
		if err != nil || len(events) == 0 {
			return true, err
		}
		if seal, sound := r.sound(); sound && seal.Head != events[0].Evidence.Hash {
			return false, r.damaged(fmt.Errorf("seq %d is not the event that was sealed: the chain was rewritten", r.LastSeq))
		}
		return true, nil
	})
}

// Adopt takes from another database of the same portal the stamps that its seals
// lack, and the seals that continue its own, as far as both have the same events:
// up to common. It takes no seal once the two have sealed differently, and stops
// at a damaged one; the portal seals the rest itself. tx must have the certificates.
func Adopt(ctx context.Context, tx *store.Tx, other *store.DB, common int64) (taken int, err error) {
	previous, events := beforeFirst, ledger.New(other, "")
	err = eachRow(ctx, other, func(r row) (more bool, err error) {
		var ours row
		err = tx.Get(ctx, &ours, `SELECT statement, stamp FROM seals WHERE number = $1`, r.Number)
		missing := errors.Is(err, store.ErrNotFound)
		if err != nil && !missing {
			return false, err
		}
		seal, sound := r.sound()
		before := previous
		previous = seal.Statement
		switch {
		case !missing && !sound:
			previous, err = ParseStatement(ours.Text)
			return true, err
		case !missing && !bytes.Equal(ours.Text, r.Text):
			return false, nil
		case !missing && (ours.Stamp != nil || r.Stamp == nil):
			return true, nil
		case !missing:
			taken++
			_, err = tx.Exec(ctx, `UPDATE seals SET stamp = $2 WHERE number = $1`, r.Number, r.Stamp)
			return true, err
		case !sound || seal.Number != before.Number+1 || seal.First != before.Last+1 || seal.Last > common:
			return false, nil
		}
		if whole, err := r.coversWhole(ctx, events, before.head(), seal.Last); err != nil || !whole {
			return false, err
		}
		taken++
		return true, tx.Insert(ctx, "seals (number, last_seq, statement, signature, certificate, stamp, leaves)",
			[]store.Row{{r.Number, r.LastSeq, string(r.Text), r.Signature, Fingerprint(seal.Certificate), r.Stamp, r.Leaves}})
	})
	return taken, err
}

// coversWhole reports whether a ledger still has, undamaged, the events that r sealed.
func (r row) coversWhole(ctx context.Context, events *ledger.Ledger, after ledger.Head, last int64) (bool, error) {
	leaves, err := events.Hashes(ctx, after, last)
	if _, lost := errors.AsType[*ledger.DamageError](err); lost {
		return false, nil
	}
	return bytes.Equal(leaves, r.Leaves), err
}

// sound is open for a caller that passes over damage.
func (r row) sound() (Seal, bool) {
	seal, _, err := r.open()
	return seal, err == nil
}

// eachRow visits the seals in order, while visit asks for more.
func eachRow(ctx context.Context, db *store.DB, visit func(row) (more bool, err error)) error {
	for after := int64(0); ; {
		var r row
		err := db.Get(ctx, &r, selectRows+`WHERE number > $1 ORDER BY number LIMIT 1`, after)
		if errors.Is(err, store.ErrNotFound) {
			return nil
		} else if err != nil {
			return fmt.Errorf("read the seals: %w", err)
		}
		if more, err := visit(r); err != nil || !more {
			return err
		}
		after = r.Number
	}
}
