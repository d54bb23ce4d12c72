package intake

import (
	"context"
	"errors"
	"sync"
	"time"

	"github.com/gdi-portal/gdi-portal/portal/internal/base/fault"
	"github.com/gdi-portal/gdi-portal/store"
)

const (
	// maxWaitingBytes bounds what piles up in memory while the database stalls.
	maxWaitingBytes = 64 << 20
	// linger lets callbacks gather before they are applied: a large batch costs
	// little more than a small one.
	linger = 20 * time.Millisecond
	// crowd is how many callbacks in one commit tell of a burst.
	crowd = 4
	// lull is how long after the last crowd a burst has ended.
	lull = 50 * time.Millisecond
)

var errBacklog = errors.New("too many callbacks are waiting for the database")

// keeper writes callbacks to disk. Those that arrive during one commit share
// the next, so a lone callback waits for nothing and a burst for few commits.
type keeper struct {
	db   *store.DB
	kept func() // called soon after a commit

	mu         sync.Mutex
	next       *batch
	committing bool
	lingering  bool
	crowded    bool // a crowd shares the commit that is under way
	// When the latest burst began, and when a crowd's commit last ended.
	crowdedSince, crowdedAt time.Time
}

type batch struct {
	callbacks []arrival
	bytes     int
	done      chan struct{}
	err       error
}

type arrival struct {
	source, signature string
	body              []byte // never nil, which would be stored as NULL
}

// keep returns nil once the callback is on disk, if that is within the limit. After
// an error it may be there all the same, and the sender's retry is then a duplicate.
func (k *keeper) keep(c arrival, limit time.Duration) error {
	k.mu.Lock()
	if k.next == nil {
		k.next = &batch{done: make(chan struct{})}
	}
	b := k.next
	if b.bytes+len(c.body) > maxWaitingBytes {
		k.mu.Unlock()
		return errBacklog
	}
	b.callbacks, b.bytes = append(b.callbacks, c), b.bytes+len(c.body)
	if !k.committing {
		k.committing = true
		go k.commitAll()
	}
	k.mu.Unlock()

	select {
	case <-b.done:
		return b.err
	case <-time.After(limit):
		return context.DeadlineExceeded
	}
}

func (k *keeper) commitAll() {
	for {
		k.mu.Lock()
		b := k.next
		k.next, k.committing = nil, b != nil
		k.noteCrowd(b != nil && len(b.callbacks) >= crowd)
		k.mu.Unlock()
		if b == nil {
			return
		}
		// A connection that has gone silent outlasts the context, so the next
		// batch does not wait for it.
		relief := time.AfterFunc(keepTimeout, k.commitAll)
		b.err = k.commit(b)
		close(b.done)
		if k.announce(); !relief.Stop() {
			return
		}
	}
}

func (k *keeper) commit(b *batch) (err error) {
	defer fault.Recover(&err)
	ctx, cancel := context.WithTimeout(context.Background(), keepTimeout)
	defer cancel()
	return insertCallbacks(ctx, k.db, b.callbacks)
}

func (k *keeper) announce() {
	k.mu.Lock()
	defer k.mu.Unlock()
	if k.lingering {
		return
	}
	k.lingering = true
	time.AfterFunc(linger, func() {
		k.mu.Lock()
		k.lingering = false
		k.mu.Unlock()
		k.kept()
	})
}

// noteCrowd takes whether a crowd shares the commit that now follows the last. The caller holds mu.
func (k *keeper) noteCrowd(crowded bool) {
	if k.crowded {
		k.crowdedAt = time.Now()
	} else if crowded && time.Since(k.crowdedAt) >= lull {
		k.crowdedSince = time.Now()
	}
	k.crowded = crowded
}

// burst reports whether callbacks are crowding in, and for how long they have been.
func (k *keeper) burst() (lasted time.Duration, underWay bool) {
	k.mu.Lock()
	defer k.mu.Unlock()
	return time.Since(k.crowdedSince), k.crowded || time.Since(k.crowdedAt) < lull
}
