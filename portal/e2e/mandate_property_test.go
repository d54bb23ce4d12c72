package e2e

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/gdi-portal/gdi-portal/internal/dbtest"
	"github.com/gdi-portal/gdi-portal/portal/internal/record/citizen"
	"github.com/gdi-portal/gdi-portal/store"
)

// mandateModel is what the portal should believe of a few people, named by their UUIDs at GDI.
type mandateModel struct {
	*world
	random   *rand.Rand
	people   []string
	cuils    []string
	holder   map[string]string   // of each CUIL that has one
	had      map[string][]string // every CUIL that a person has had
	notices  map[string][]string // their IDs, by owner
	browsers map[string]visitor
	mandates []modelMandate
}

type modelMandate struct {
	// representative is a CUIL for as long as nobody has it.
	id, subject, representative string
	until                       time.Time
}

func TestNoSequenceOfMandatesAndCUILsShowsANoticeToAStranger(t *testing.T) {
	for seed := range uint64(2) {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			dbtest.Each(t, func(t *testing.T, db store.Config) {
				m := newMandateModel(newWorld(t, db), seed)
				steps := []func(){m.grant, m.grant, m.revoke, m.changeSomeCUIL, func() { m.clock.Add(time.Minute.Milliseconds()) }}
				allowed := 0
				for step := 0; step < 30 && !t.Failed(); step++ {
					pickOne(m.random, steps)()
					allowed += m.check(step)
				}
				if allowed == 0 {
					t.Error("no mandate was ever in force")
				}
			})
		})
	}
}

func pickOne[T any](random *rand.Rand, from []T) T { return from[random.IntN(len(from))] }

func newMandateModel(w *world, seed uint64) *mandateModel {
	m := &mandateModel{
		world: w, random: rand.New(rand.NewPCG(seed, 10)),
		holder: map[string]string{}, had: map[string][]string{}, notices: map[string][]string{}, browsers: map[string]visitor{},
	}
	for n := 27_314_159_000; len(m.cuils) < 6; n++ {
		if cuil, valid := citizen.CUIL(fmt.Sprint(n)); valid {
			m.cuils = append(m.cuils, cuil)
		}
	}
	for i := range 4 {
		person := fmt.Sprintf("00000000-0000-4000-8000-%012d", i+1)
		m.people = append(m.people, person)
		m.giveCUIL(person, m.cuils[i])
		m.browsers[person] = w.signedIn(person)
	}
	return m
}

// giveCUIL has GDI notify a person under a CUIL, which may have been another's.
func (m *mandateModel) giveCUIL(person, cuil string) {
	m.had[person] = append(m.had[person], cuil)
	m.callback(notified(person, cuil, "", person+"-"+cuil)).want(200)
	m.settle()
	for old, holder := range m.holder {
		if holder == person {
			delete(m.holder, old)
		}
	}
	m.holder[cuil] = person
	m.notices[person] = append([]string{m.inbox(person)[0].ID}, m.notices[person]...)
	for i := range m.mandates {
		if m.mandates[i].representative == cuil {
			m.mandates[i].representative = person
		}
	}
}

// changeSomeCUIL never gives one back: the portal takes that for a late callback.
func (m *mandateModel) changeSomeCUIL() {
	if person, cuil := pickOne(m.random, m.people), pickOne(m.random, m.cuils); !slices.Contains(m.had[person], cuil) {
		m.giveCUIL(person, cuil)
	}
}

func (m *mandateModel) grant() {
	named := pickOne(m.random, slices.Concat(m.people, m.cuils))
	life := time.Duration(1+m.random.IntN(4)) * time.Minute
	granted := modelMandate{subject: pickOne(m.random, m.people), representative: named, until: m.now().Add(life)}
	if holder, ok := m.holder[named]; ok {
		granted.representative = holder
	}
	if granted.representative != granted.subject {
		granted.id = m.mandate(granted.subject, named, pickOne(m.random, []string{"read", "acknowledge", "file"}), m.expiringIn(life)).ID
		m.mandates = append(m.mandates, granted)
	}
}

func (m *mandateModel) revoke() {
	if len(m.mandates) > 0 {
		revoked := pickOne(m.random, m.mandates)
		m.api("DELETE", "/citizens/"+revoked.subject+"/mandates/"+revoked.id, "").want(204)
		m.mandates = slices.DeleteFunc(m.mandates, func(other modelMandate) bool { return other.id == revoked.id })
	}
}

// check has everyone try to read everyone's, by the API and in the pages. It
// returns how many pairs a mandate allows.
func (m *mandateModel) check(step int) (allowed int) {
	for _, reader := range m.people {
		for _, owner := range m.people {
			what := fmt.Sprintf("step %d: %s reading %s", step, reader, owner)
			var header []string
			may := reader == owner
			if !may {
				header = []string{"Portal-Actor", reader}
				may = slices.ContainsFunc(m.mandates, func(x modelMandate) bool {
					return x.subject == owner && x.representative == reader && x.until.After(m.now())
				})
			}
			if may && header != nil {
				allowed++
			}
			listed := m.api("GET", "/citizens/"+owner+"/notifications", "", header...)
			if equal(m.t, what+" by the API", listed.Status == 200, may); listed.Status == 200 {
				var ids []string
				for _, n := range decode[struct{ Items []noticeReply }](listed).Items {
					ids = append(ids, n.ID)
				}
				equal(m.t, what+": the notices", ids, m.notices[owner])
			}
			path := "/notificaciones/" + pickOne(m.random, m.notices[owner])
			equal(m.t, what+" in the pages", m.browsers[reader].get(path).Status == 200, may)
		}
	}
	return allowed
}
