package seal

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"time"

	"github.com/gdi-portal/gdi-portal/portal/internal/base/ledger"
	"github.com/gdi-portal/gdi-portal/store"
)

// sealEvery is the rest between seals that nobody asked for. With lookEvery it
// keeps well within the promised 10 minutes.
const sealEvery = 5 * time.Minute

// sealIfDue is the background pass. A full seal may have left events behind, so
// the next follows it at once.
func (s *Service) sealIfDue(ctx context.Context) (more bool, err error) {
	made, err := s.sealNext(ctx, func(latest Statement) bool {
		return latest.size() == maxEvents || s.db.Now().Sub(latest.Time).Abs() >= sealEvery
	})
	if made && s.stamping != nil {
		s.stamping.Nudge()
	}
	switch {
	case err == nil:
		return made, nil
	case store.Unavailable(err):
		return false, err
	}
	s.log.ErrorContext(ctx, "events are not being sealed", "error", err)
	return false, s.recordFailure(ctx, workSealing, err)
}

// sealThrough returns once the event seq is sealed.
func (s *Service) sealThrough(ctx context.Context, seq int64) error {
	for {
		if made, err := s.sealNext(ctx, func(latest Statement) bool { return latest.Last < seq }); err != nil || !made {
			return err
		}
	}
}

// sealNext seals the events that follow the latest seal, if there are any and
// due says so. It stops short of an event that does not continue the chain, and
// fails once it can go no further. made is true also if another replica won.
func (s *Service) sealNext(ctx context.Context, due func(latest Statement) bool) (made bool, err error) {
	if err := s.sealing.Acquire(ctx, 1); err != nil {
		return false, err
	}
	defer s.sealing.Release(1)
	latest, err := latestStatement(ctx, s.db)
	if err != nil || !due(latest) {
		return false, err
	}
	head, err := s.cfg.Ledger.Head(ctx)
	if err != nil {
		return false, err
	}
	if head.Seq <= latest.Last {
		if head != latest.head() {
			return false, fmt.Errorf("the ledger ends at seq %d, and not as seal %d left it: it was cut or rewritten", head.Seq, latest.Number)
		}
		return false, s.clearFailure(ctx, workSealing)
	}
	leaves, err := s.cfg.Ledger.Hashes(ctx, latest.head(), min(head.Seq, latest.Last+maxEvents))
	if len(leaves) == 0 {
		return false, err
	}
	last := ledger.Head{Seq: latest.Last + int64(len(leaves)/sha256.Size), Hash: lastHash(leaves)}
	if last.Seq == head.Seq && last != head {
		return false, fmt.Errorf("seq %d: the hash is not that of the ledger's head row: the chain was rewritten", last.Seq)
	}
	next := Statement{Portal: s.cfg.PortalURL, Number: latest.Number + 1, First: latest.Last + 1, Last: last.Seq, Head: last.Hash, Time: s.db.Now()}
	if err := s.insert(ctx, next, leaves); err != nil {
		return false, fmt.Errorf("make seal %d: %w", next.Number, err)
	}
	return true, s.clearFailure(ctx, workSealing)
}

// insert gives the statement its root, signs it and stores it, unless its number is taken.
func (s *Service) insert(ctx context.Context, statement Statement, leaves []byte) error {
	t, err := newTree(leaves)
	if err != nil {
		return err
	}
	statement.Root = t.root
	text := statement.Text()
	signature, err := s.key.Sign(text)
	if err != nil {
		return err
	}
	_, err = s.db.Exec(ctx, `
		INSERT INTO seals (number, last_seq, statement, signature, certificate, leaves)
		VALUES ($1, $2, $3, $4, $5, $6) ON CONFLICT DO NOTHING`,
		statement.Number, statement.Last, string(text), signature, Fingerprint(s.key.Certificate()), leaves)
	return err
}

// latestStatement returns that of the latest seal. With none, it is a seal 0
// that ends where the chain begins.
func latestStatement(ctx context.Context, db *store.DB) (Statement, error) {
	var r row
	err := db.Get(ctx, &r, `SELECT number, last_seq, statement FROM seals ORDER BY number DESC LIMIT 1`)
	if errors.Is(err, store.ErrNotFound) {
		return beforeFirst, nil
	} else if err != nil {
		return Statement{}, err
	}
	return r.statement()
}

var beforeFirst = Statement{Head: ledger.Genesis().Hash}

func (s Statement) head() ledger.Head { return ledger.Head{Seq: s.Last, Hash: s.Head} }
