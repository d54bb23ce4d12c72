package gateway

import (
	"context"
	"maps"
	"sync"
	"time"

	"golang.org/x/sync/singleflight"

	"github.com/gdi-portal/gdi-portal/portal/internal/base/fault"
)

// Cache keeps GDI's answers in this process's memory, and has simultaneous
// requests for one key share one call.
type Cache[T any] struct {
	Now func() time.Time

	calls   singleflight.Group
	mu      sync.Mutex
	entries map[string]entry[T]
	sweepAt int
}

type entry[T any] struct {
	value       T
	at, expires time.Time
}

// Peek returns what is kept under key, and how long ago it was asked for.
func (c *Cache[T]) Peek(key string) (value T, age time.Duration, ok bool) {
	now := c.Now()
	c.mu.Lock()
	defer c.mu.Unlock()
	e, ok := c.entries[key]
	if !ok || !now.Before(e.expires) {
		return value, 0, false
	}
	return e.value, now.Sub(e.at), true
}

// Forget drops what is kept under key.
func (c *Cache[T]) Forget(key string) {
	c.mu.Lock()
	defer c.mu.Unlock()
	delete(c.entries, key)
}

// Load calls fetch, or joins the call under way, and keeps its value for as long
// as it says. The call goes on when ctx ends, so that the slot it took serves
// whoever tries again.
func (c *Cache[T]) Load(ctx context.Context, key string, fetch func(context.Context) (T, time.Duration, error)) (value T, err error) {
	done := c.calls.DoChan(key, func() (_ any, err error) {
		defer fault.Recover(&err)
		ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), RequestTimeout)
		defer cancel()
		at := c.Now()
		value, keep, err := fetch(ctx)
		if err == nil {
			c.put(key, entry[T]{value, at, at.Add(keep)})
		}
		return value, err
	})
	select {
	case result := <-done:
		value, _ = result.Val.(T) // nil after a panic
		return value, result.Err
	case <-ctx.Done():
		return value, ctx.Err()
	}
}

func (c *Cache[T]) put(key string, e entry[T]) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.entries == nil {
		c.entries = map[string]entry[T]{}
	}
	if len(c.entries) >= c.sweepAt {
		maps.DeleteFunc(c.entries, func(_ string, old entry[T]) bool { return old.expires.Before(e.at) })
		c.sweepAt = 2*len(c.entries) + 16
	}
	c.entries[key] = e
}

// get returns the value under key if it is younger than maxAge, and otherwise
// asks GDI and keeps the answer for keep.
func (c *Cache[T]) get(ctx context.Context, key string, maxAge, keep time.Duration, fetch func(context.Context) (T, error)) (T, error) {
	if value, age, ok := c.Peek(key); ok && age < maxAge {
		return value, nil
	}
	return c.Load(ctx, key, func(ctx context.Context) (T, time.Duration, error) {
		value, err := fetch(ctx)
		return value, keep, err
	})
}
