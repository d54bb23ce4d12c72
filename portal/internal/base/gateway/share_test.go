package gateway

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"
	"time"
)

// Whatever is asked, in whatever order, no window is ever over its limit, the
// reserved shares are there, and a refusal's time is exact.
func TestSharing(t *testing.T) {
	for seed := range uint64(60) {
		random := rand.New(rand.NewPCG(seed, 0))
		b := budget{limit: []int{1, 2, 5, 30, 60, 120}[seed%6]}
		now := time.Date(2026, 11, 3, 8, 0, 0, 0, time.UTC)
		for range 1000 {
			now = now.Add(time.Duration(random.IntN(800)) * time.Millisecond)
			b.slots = slices.DeleteFunc(b.slots, func(s slot) bool { return !s.At.Add(window).After(now) })
			c := slotRequest{Caller: Caller{Lane: []Lane{Person, Person, Person, Optional, Filing, Archive}[random.IntN(6)], Citizen: fmt.Sprint(random.IntN(8))}}
			if random.IntN(10) == 0 {
				c.citizensLimit = citizenPostLimit
			}
			var u usage
			for _, s := range b.slots {
				u.add(s, c, 1)
			}
			at := b.grantAt(now, c)
			if at.Equal(now) {
				if u.total >= b.limit || c.citizensLimit > 0 && u.citizensWindow >= c.citizensLimit {
					t.Fatalf("seed %d: %+v was granted with %+v of %d", seed, c, u, b.limit)
				}
				b.slots = append(b.slots, slot{At: now, Lane: c.Lane, Citizen: c.Citizen, CitizensWindow: c.citizensLimit > 0})
				continue
			}
			if b.limit >= 30 && c.citizensLimit == 0 && (c.Lane == Filing && u.filing == 0 || c.Lane == Archive && u.archive == 0) {
				t.Fatalf("seed %d: %+v was starved with %+v of %d", seed, c, u, b.limit)
			}
			if early := at.Add(-time.Millisecond); !b.grantAt(at, c).Equal(at) || !b.grantAt(early, c).Equal(at) {
				t.Fatalf("seed %d: %+v was told %s, which is not when it is granted", seed, c, at.Sub(now))
			}
			if c.Lane == Person {
				b.peopleWaitingUntil = later(b.peopleWaitingUntil, at.Add(peopleReturnWithin))
			}
		}
	}
}
