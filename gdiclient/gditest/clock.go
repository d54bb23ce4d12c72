package gditest

import (
	"container/heap"
	"context"
	"time"
)

// pollInterval is how soon background work notices a clock that jumped.
const pollInterval = 20 * time.Millisecond

// Age makes everything in the simulator older by d: links, idempotency keys
// and rate windows expire, and signatures, cases and retries fall due. The
// times it writes in signatures and replies do not move, so a portal on the
// real clock still accepts its callbacks. A negative d does nothing.
func (s *Simulator) Age(d time.Duration) {
	s.lock()
	defer s.mu.Unlock()
	s.age += max(d, 0)
}

// SetSkew sets how far GDI's clock is ahead (or, if negative, behind) in
// callbacks' signatures, the Date header and every other time it writes.
// Nothing expires or falls due because of it.
func (s *Simulator) SetSkew(d time.Duration) {
	s.lock()
	defer s.mu.Unlock()
	s.skew = d
}

// Flush does all that is due (signing, activating cases, delivering and
// retrying callbacks) and returns when no delivery is in progress. It reports
// whether any such work was done since the previous Flush, here or in the
// background. The only error is ctx's.
//
// A retry is timed from the try that failed, so one jump of the clock, however
// long, brings one more try.
func (s *Simulator) Flush(ctx context.Context) (bool, error) {
	for {
		s.lock()
		if s.outbox.sending == 0 {
			worked := s.schedule.worked
			s.schedule.worked = false
			s.mu.Unlock()
			return worked, nil
		}
		idle := s.outbox.idle
		s.mu.Unlock()
		select {
		case <-idle:
		case <-ctx.Done():
			return false, ctx.Err()
		}
	}
}

// now is the time by which things expire and fall due.
func (s *Simulator) now() time.Time { return s.cfg.Now().Add(s.age).UTC() }

// shownTime is the time that GDI writes.
func (s *Simulator) shownTime() time.Time { return s.cfg.Now().Add(s.skew).UTC() }

// GDI writes times in both of these ways.
func zulu(t time.Time) string   { return t.Format("2006-01-02T15:04:05.000Z") }
func offset(t time.Time) string { return t.Format("2006-01-02T15:04:05.999999+00:00") }

// lock takes s.mu and runs the tasks that are due, so that whoever holds it
// sees a state that agrees with the clock.
func (s *Simulator) lock() {
	s.mu.Lock()
	tasks := &s.schedule.tasks
	for len(*tasks) > 0 && s.life.Err() == nil && !(*tasks)[0].due.After(s.now()) {
		heap.Pop(tasks).(task).run()
		s.schedule.worked = true
	}
}

// after has run called, with s.mu held, once d has passed.
func (s *Simulator) after(d time.Duration, run func()) {
	s.schedule.added++
	heap.Push(&s.schedule.tasks, task{due: s.now().Add(d), order: s.schedule.added, run: run})
	select {
	case s.schedule.wake <- struct{}{}:
	default:
	}
}

// runSchedule runs the tasks that fall due while nobody else takes the lock.
func (s *Simulator) runSchedule() {
	for {
		var poll <-chan time.Time
		s.lock()
		if len(s.schedule.tasks) > 0 {
			poll = time.After(pollInterval)
		}
		s.mu.Unlock()
		select {
		case <-poll:
		case <-s.schedule.wake:
		case <-s.life.Done():
			return
		}
	}
}

type schedule struct {
	tasks  taskHeap
	added  int
	worked bool // since the last Flush
	wake   chan struct{}
}

type task struct {
	due   time.Time
	order int // breaks ties, which a frozen clock makes common
	run   func()
}

type taskHeap []task

func (h taskHeap) Len() int      { return len(h) }
func (h taskHeap) Swap(i, j int) { h[i], h[j] = h[j], h[i] }
func (h *taskHeap) Push(t any)   { *h = append(*h, t.(task)) }

func (h taskHeap) Less(i, j int) bool {
	if h[i].due.Equal(h[j].due) {
		return h[i].order < h[j].order
	}
	return h[i].due.Before(h[j].due)
}

func (h *taskHeap) Pop() any {
	last := (*h)[len(*h)-1]
	*h = (*h)[:len(*h)-1]
	return last
}
