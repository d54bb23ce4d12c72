package gateway

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"
	"time"
)

func (b *budget) expire(now time.Time) {
	b.slots = slices.DeleteFunc(b.slots, func(s slot) bool { return !s.At.Add(window).After(now) })
}

// saturate has lanes take all that they may for five minutes, the first of them
// always asking first, and returns what each got in the last four. It calls look
// at every step.
func saturate(limit int, look func(budget, time.Time), lanes ...Lane) map[Lane]int {
	b, got := budget{limit: limit}, map[Lane]int{}
	start := time.Date(2026, 11, 3, 8, 0, 0, 0, time.UTC)
	for now := start; now.Sub(start) < 5*time.Minute; now = now.Add(250 * time.Millisecond) {
		b.expire(now)
		for _, lane := range lanes {
			for b.grantAt(now, slotRequest{Caller: Caller{Lane: lane}}).Equal(now) {
				b.slots = append(b.slots, slot{At: now, Lane: lane})
				if now.Sub(start) >= time.Minute {
					got[lane]++
				}
			}
		}
		look(b, now)
	}
	return got
}

func TestWhatIsLentComesBackWithinSeconds(t *testing.T) {
	for _, limit := range []int{20, 30, 60, 120} {
		for _, lanes := range [][]Lane{{Archive}, {Filing}, {Archive, Filing}, {Filing, Archive}} {
			got := saturate(limit, func(b budget, now time.Time) {
				wait := func(lane Lane, slots int) time.Duration {
					return b.grantAt(now, slotRequest{Caller: Caller{Lane: lane}, extra: slots - 1}).Sub(now)
				}
				if wait(Person, 1) > 0 {
					t.Fatalf("%v of %d: a person waits %s", lanes, limit, wait(Person, 1))
				}
				// Whoever comes after the spare slots are gone waits for the next to expire.
				if len(b.slots) >= limit-limit/20 && b.slots[0].At.Add(window).Sub(now) > 10*time.Minute/time.Duration(limit) {
					t.Fatalf("%v of %d: no slot comes free for %s", lanes, limit, b.slots[0].At.Add(window).Sub(now))
				}
				if !slices.Contains(lanes, Filing) && wait(Filing, 2) > 10*time.Second {
					t.Fatalf("%v of %d: a filing waits %s", lanes, limit, wait(Filing, 2))
				}
			}, lanes...)
			all := 4 * limit
			if used := got[Archive] + got[Filing]; used < all*9/10 {
				t.Errorf("%v of %d: only %d of %d slots were used", lanes, limit, used, all)
			}
			if len(lanes) == 2 && (got[Archive] < all/8 || got[Filing] < all*2/3) {
				t.Errorf("%v of %d: they got %v of %d", lanes, limit, got, all)
			}
		}
	}
}

// Whatever is asked, in whatever order, no window is ever over its limit, the
// reserved shares are there, and a refusal's time is exact.
func TestSharing(t *testing.T) {
	for seed := range uint64(60) {
		random := rand.New(rand.NewPCG(seed, 0))
		b := budget{limit: []int{1, 2, 5, 30, 60, 120}[seed%6]}
		now := time.Date(2026, 11, 3, 8, 0, 0, 0, time.UTC)
		for range 1000 {
			now = now.Add(time.Duration(random.IntN(800)) * time.Millisecond)
			b.expire(now)
			c := slotRequest{Caller: Caller{Lane: []Lane{Person, Person, Person, Optional, Filing, Check, Archive}[random.IntN(7)], Citizen: fmt.Sprint(random.IntN(8))}}
			if random.IntN(10) == 0 {
				c.citizensLimit = citizenPostLimit
			}
			u := b.usage(c)
			at := b.grantAt(now, c)
			if at.Equal(now) {
				if u.total >= b.limit || c.citizensLimit > 0 && u.citizensWindow >= c.citizensLimit {
					t.Fatalf("seed %d: %+v was granted with %+v of %d", seed, c, u, b.limit)
				}
				b.slots = append(b.slots, slot{At: now, Lane: c.Lane, Citizen: c.Citizen, CitizensWindow: c.citizensLimit > 0})
				continue
			}
			if b.limit >= 30 && u.total < b.limit-1 && c.citizensLimit == 0 && (c.Lane == Filing && u.filing == 0 || c.Lane == Archive && u.archive == 0) {
				t.Fatalf("seed %d: %+v was starved with %+v of %d", seed, c, u, b.limit)
			}
			if early := at.Add(-time.Millisecond); !b.grantAt(at, c).Equal(at) || !b.grantAt(early, c).Equal(at) {
				t.Fatalf("seed %d: %+v was told %s, which is not when it is granted", seed, c, at.Sub(now))
			}
			switch c.Lane {
			case Person:
				b.peopleWaitingUntil = later(b.peopleWaitingUntil, at.Add(peopleReturnWithin))
			case Filing:
				b.savingUntil = later(b.savingUntil, at.Add(savedFor))
			}
		}
	}
}
