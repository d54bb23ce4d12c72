package e2e

import (
	"testing"
	"time"

	"github.com/gdi-portal/gdi-portal/gdiclient/gditest"
)

func TestTheNewHolderOfACUILSeesOnlyTheirOwn(t *testing.T) {
	onBoth(t, func(t *testing.T, w *world) {
		const old, twin, holder = "00000000-0000-4000-8000-000000000001", "00000000-0000-4000-8000-000000000002", "00000000-0000-4000-8000-000000000003"
		notify := func(id, countryID, document string) {
			w.callback(notified(id, countryID, "", document)).want(200)
			w.settle()
		}
		notify(old, inesCUIL, "a")
		notify(twin, "27-33344455-6", "b")
		equal(t, "while joined", len(w.inbox(inesCUIL)), 2)
		notify(holder, inesCUIL, "c")
		// Callbacks that were on their way change nothing.
		notify(twin, "27-33344455-6", "d")
		notify(old, inesCUIL, "e")
		for who, want := range map[string]int{holder: 1, inesCUIL: 1, "27-33344455-6": 1, old: 2, twin: 2} {
			equal(t, "notices of "+who, len(w.inbox(who)), want)
		}
	})
}

func TestALateCallbackDoesNotUndoACorrectedName(t *testing.T) {
	onBoth(t, func(t *testing.T, w *world) {
		c, err := w.sim.AddCitizen(gditest.Citizen{CountryID: inesCUIL})
		must(t, err)
		name := func() string { return get[citizenReply](w, "/citizens/"+inesCUIL).FullName }
		w.register(inesCUIL, `{"full_name":"Ana Paz"}`)
		w.callback(notified(c.ID, inesCUIL, "", "a")).want(200)
		w.settle()
		equal(t, "after a late callback", name(), "Ana Paz")

		c.FullName = "Ana Paz de Ejemplo"
		_, err = w.sim.AddCitizen(c)
		must(t, err)
		w.notify(gditest.Notice{Citizen: c})
		w.advance(2 * time.Minute) // empties the window of /citizens
		equal(t, "after a change at GDI", name(), c.FullName)
	})
}
