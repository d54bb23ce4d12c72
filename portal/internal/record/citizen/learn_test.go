package citizen

import (
	"fmt"
	"log/slog"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/gdi-portal/gdi-portal/internal/dbtest"
	"github.com/gdi-portal/gdi-portal/portal/internal/base/gateway"
	"github.com/gdi-portal/gdi-portal/portal/internal/base/jobs"
	"github.com/gdi-portal/gdi-portal/store"
)

// newService returns a service whose jobs are queued but never run.
func newService(t *testing.T, cfg store.Config) *Service {
	db := dbtest.Open(t, cfg)
	log := slog.New(slog.DiscardHandler)
	gdi, err := gateway.New(db, log, "https://gdi.example", "a-key", 60)
	must(t, err)
	return New(db, gdi, jobs.New(db, log))
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// registry is GDI's citizens as they really are, and the story of how they came to be.
type registry struct {
	random    *rand.Rand
	cuil      string
	person    int               // who has the CUIL now
	personOf  map[string]int    // by UUID
	holders   map[string]string // UUIDs, by spelling of the CUIL
	callbacks []Seen
}

// next returns a callback: an old one again, or the first about a new UUID. A
// new UUID that gets a free spelling is the same person registered twice; one
// that gets a placeholder, or a spelling that the person holds, is somebody else.
func (g *registry) next() Seen {
	if len(g.callbacks) > 0 && g.random.IntN(3) == 0 {
		return g.callbacks[g.random.IntN(len(g.callbacks))]
	}
	spellings := []string{g.cuil, FormatCUIL(g.cuil), g.cuil[:2] + " " + g.cuil[2:], "11111111111", "20-99999999-9", "20999999999", "s/d"}
	n := g.random.IntN(len(spellings))
	one := Seen{GDIID: fmt.Sprintf("00000000-0000-4000-8000-%s%03d", g.cuil[2:], len(g.callbacks)), CountryID: spellings[n]}
	g.callbacks = append(g.callbacks, one)
	if n >= 3 {
		g.personOf[one.GDIID] = -len(g.callbacks)
		return one
	}
	if g.holders[one.CountryID] != "" {
		g.person++
		clear(g.holders)
	}
	g.personOf[one.GDIID], g.holders[one.CountryID] = g.person, one.GDIID
	return one
}

func TestNobodyIsEverJoinedToAnotherPerson(t *testing.T) {
	dbtest.Each(t, func(t *testing.T, cfg store.Config) {
		s, ctx := newService(t, cfg), t.Context()
		for seed, number := uint64(0), 20_400_000_000; seed < 20; number++ {
			cuil, valid := CUIL(fmt.Sprint(number))
			if !valid {
				continue
			}
			seed++
			g := &registry{random: rand.New(rand.NewPCG(seed, 0)), cuil: cuil, personOf: map[string]int{}, holders: map[string]string{}}
			first, err := s.Ensure(ctx, cuil) // signs in before GDI has named them
			must(t, err)
			owner := map[string]int{first.ID: 0} // the person of each row
			for range 6 {
				batch := make([]Seen, 1+g.random.IntN(4))
				for i := range batch {
					batch[i] = g.next()
				}
				must(t, s.db.Write(ctx, func(tx *store.Tx) error {
					ids, err := s.Learn(ctx, tx, batch)
					for i, id := range ids {
						owner[id] = g.personOf[batch[i].GDIID]
					}
					return err
				}))

				sees := func(who string, person int) Citizen {
					c, err := s.Find(ctx, who)
					must(t, err)
					if c.ID == "" || slices.ContainsFunc(c.IDs, func(id string) bool { return owner[id] != person }) {
						t.Fatalf("seed %d: %s finds %+v, after %+v", seed, who, c, g.callbacks)
					}
					return c
				}
				for id, person := range owner {
					sees(id, person)
				}
				holder := sees(cuil, g.person)
				for _, gdiID := range g.holders {
					if c := sees(gdiID, g.person); !slices.Contains(holder.IDs, c.ID) {
						t.Fatalf("seed %d: the CUIL does not find %s, after %+v", seed, gdiID, g.callbacks)
					}
				}
			}
		}
	})
}

func TestEnsureIsNotLostOnAJobThatIsEnding(t *testing.T) {
	dbtest.Each(t, func(t *testing.T, cfg store.Config) {
		s, ctx := newService(t, cfg), t.Context()
		c, err := s.Ensure(ctx, "27333444556")
		must(t, err)
		// Its step has found that GDI does not know them, and the queue has yet to clear job_id.
		var ending, current int64
		must(t, s.db.Write(ctx, func(tx *store.Tx) error {
			if _, err := tx.Exec(ctx, `UPDATE jobs SET runner = 'another'`); err != nil {
				return err
			}
			return tx.Get(ctx, &ending, `UPDATE citizens SET stranger = true WHERE id = $1 RETURNING job_id`, c.ID)
		}))
		_, err = s.Ensure(ctx, c.ID)
		must(t, err)
		must(t, s.db.Get(ctx, &current, `SELECT job_id FROM citizens WHERE id = $1`, c.ID))
		if current == ending {
			t.Error("the citizen has no job but the one that is ending")
		}
	})
}
