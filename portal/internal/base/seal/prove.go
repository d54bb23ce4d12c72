package seal

import (
	"context"
	"fmt"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/gdi-portal/gdi-portal/portal/internal/base/fault"
	"github.com/gdi-portal/gdi-portal/portal/internal/base/ledger"
)

const (
	// stampWait is how long Prove waits for the authority.
	stampWait    = 5 * time.Second
	stampsAtOnce = 4
)

// Prove returns a proof for each event, as read from the ledger and oldest
// first, and the seals that they lead to. It seals what is not yet sealed, and
// itself asks for the stamps that are missing, so no backlog delays them. A seal
// that has none after 5 s is returned without. An event that is not the one that
// was sealed is an error. It must not be called in a transaction.
func (s *Service) Prove(ctx context.Context, events []ledger.Event) (proofs []Proof, seals []Seal, err error) {
	if len(events) == 0 {
		return nil, nil, nil
	}
	if err := s.sealThrough(ctx, events[len(events)-1].Evidence.Seq); err != nil {
		return nil, nil, fmt.Errorf("seal the ledger: %w", err)
	}
	var (
		current Seal
		t       *tree
	)
	for _, event := range events {
		place, err := ledger.CheckLine(event.Line)
		if err != nil {
			return nil, nil, fmt.Errorf("seq %d: %w", event.Evidence.Seq, err)
		}
		if place.Seq > current.Last {
			if current, t, err = s.covering(ctx, place.Seq); err != nil {
				return nil, nil, err
			}
			seals = append(seals, current)
		}
		p := Proof{Seq: place.Seq, Seal: current.Number, Index: place.Seq - current.First}
		if p.Path, err = t.path(p.Index); err == nil {
			err = p.Check(place, current.Statement)
		}
		if err != nil {
			return nil, nil, fmt.Errorf("seq %d is not the event that was sealed: %w", place.Seq, err)
		}
		proofs = append(proofs, p)
	}
	return proofs, seals, s.addStamps(ctx, seals)
}

func (s *Service) covering(ctx context.Context, seq int64) (Seal, *tree, error) {
	var r row
	if err := s.db.Get(ctx, &r, selectRows+`WHERE last_seq >= $1 ORDER BY last_seq LIMIT 1`, seq); err != nil {
		return Seal{}, nil, fmt.Errorf("find the seal of seq %d: %w", seq, err)
	}
	return r.open()
}

func (s *Service) addStamps(ctx context.Context, seals []Seal) error {
	asking, cancel := context.WithTimeout(ctx, stampWait)
	defer cancel()
	var group errgroup.Group
	group.SetLimit(stampsAtOnce)
	for i, seal := range seals {
		if seal.Stamp == nil && s.Stamped() {
			group.Go(func() (err error) {
				defer fault.Recover(&err)
				seals[i].Stamp, err = s.stamp(ctx, asking, seal.Number, seal.Text())
				return err
			})
		}
	}
	return group.Wait()
}
