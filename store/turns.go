package store

import (
	"context"
	"sync"
	"sync/atomic"
	"time"
)

// turns lets a number of callers in at once. A nil one lets all in.
type turns chan struct{}

func (t turns) take(ctx context.Context) (leave func(), err error) {
	if t == nil {
		return func() {}, nil
	}
	select {
	case t <- struct{}{}:
		return func() { <-t }, nil
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}

// longestTurn is when an [Unhurried] caller that is still busy lets the next one
// in. That one may be the heartbeat, or hold a lock that the first or a person needs.
const longestTurn = time.Second

type unhurriedKey struct{}

// Unhurried returns a context for work that nobody is waiting on. The reads and
// transactions of all such contexts take turns, so that together they keep only
// one connection open, as long as each is quick.
func Unhurried(ctx context.Context) context.Context {
	return context.WithValue(ctx, unhurriedKey{}, new(atomic.Bool))
}

// awaitTurn returns at once, unless ctx is [Unhurried] and another such has the turn.
func (db *DB) awaitTurn(ctx context.Context) (leave func(), err error) {
	hasTurn, unhurried := ctx.Value(unhurriedKey{}).(*atomic.Bool)
	if !unhurried || !hasTurn.CompareAndSwap(false, true) { // as in a read during a transaction
		return func() {}, nil
	}
	leaveTurn, err := db.unhurried.take(ctx)
	if err != nil {
		hasTurn.Store(false)
		return nil, err
	}
	overrun := time.AfterFunc(longestTurn, leaveTurn)
	return func() {
		if overrun.Stop() {
			leaveTurn()
		}
		hasTurn.Store(false)
	}, nil
}

// commits tells whoever waits for the next commit.
type commits struct {
	mu   sync.Mutex
	next chan struct{} // nil while nobody waits
}

// NextCommit returns a channel that is closed when [DB.Write] or [DB.Exec] next
// commits on this handle. Ask for it before looking for work, so that a commit
// made meanwhile is not missed.
func (db *DB) NextCommit() <-chan struct{} {
	db.commits.mu.Lock()
	defer db.commits.mu.Unlock()
	if db.commits.next == nil {
		db.commits.next = make(chan struct{})
	}
	return db.commits.next
}

func (c *commits) announce() {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.next != nil {
		close(c.next)
		c.next = nil
	}
}
