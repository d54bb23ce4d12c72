package seal

import (
	"bytes"
	"context"
	"errors"
	"fmt"

	"github.com/gdi-portal/gdi-portal/portal/internal/base/ledger"
	"github.com/gdi-portal/gdi-portal/store"
)

// Verify checks every seal in the database: its signature and stamp, that it
// continues the one before, and that the ledger still has the events that it
// covers. The events that follow must be fit to seal. It changes nothing, and
// works beside a running portal.
func Verify(ctx context.Context, db *store.DB, events *ledger.Ledger) error {
	for previous := beforeFirst; ; {
		var r row
		err := db.Get(ctx, &r, selectRows+`WHERE number > $1 ORDER BY number LIMIT 1`, previous.Number)
		if errors.Is(err, store.ErrNotFound) {
			return verifyUnsealed(ctx, events, previous.head())
		} else if err != nil {
			return fmt.Errorf("read the seals: %w", err)
		}
		seal, _, err := r.open()
		if err != nil {
			return err
		}
		if seal.Number != previous.Number+1 || seal.First != previous.Last+1 {
			return fmt.Errorf("seal %d: it is missing: seal %d, from seq %d, stands in its place", previous.Number+1, seal.Number, seal.First)
		}
		leaves, err := events.Hashes(ctx, previous.head(), seal.Last)
		if err != nil {
			return r.damaged(err)
		}
		if !bytes.Equal(leaves, r.Leaves) {
			return r.damaged(fmt.Errorf("seq %d is not the event that was sealed: the chain was rewritten", seal.First+sameLeaves(leaves, r.Leaves)))
		}
		previous = seal.Statement
	}
}

func verifyUnsealed(ctx context.Context, events *ledger.Ledger, at ledger.Head) error {
	head, err := events.Head(ctx)
	for err == nil && at.Seq < head.Seq {
		var leaves []byte
		upTo := min(head.Seq, at.Seq+maxEvents)
		if leaves, err = events.Hashes(ctx, at, upTo); err == nil {
			at = ledger.Head{Seq: upTo, Hash: lastHash(leaves)}
		}
	}
	return err
}

// sameLeaves counts the hashes that two different runs of equal length begin with.
func sameLeaves(a, b []byte) int64 {
	i := 0
	for a[i] == b[i] {
		i++
	}
	return int64(i / hasher.Size())
}
