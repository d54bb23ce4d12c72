package e2e

import (
	"testing"
	"time"

	"github.com/gdi-portal/gdi-portal/gdiclient/gditest"
	"github.com/gdi-portal/gdi-portal/internal/dbtest"
	"github.com/gdi-portal/gdi-portal/portal/internal/base/ledger"
	"github.com/gdi-portal/gdi-portal/store"
)

// fileWithKey sends a filing under an Idempotency-Key.
func (w *world) fileWithKey(who, body, key string) filed {
	id := decode[withID](w.api("POST", "/citizens/"+who+"/filings", body, "Idempotency-Key", key)).ID
	return filed{w, id, "/citizens/" + who + "/filings/" + id}
}

// GDI forgets a key after a day, so the restored portal can get a second document for what it sends again.
func TestRecoverKeepsBothDocumentsOfAFiling(t *testing.T) {
	dbtest.Each(t, func(t *testing.T, db store.Config) {
		w := newWorld(t, dbtest.SQLite(t))
		who := w.citizen().ID
		w.file(who, plainFiling).reaches("signed") // which registers them
		must(t, w.sim.SetOutage(gditest.Unavailable))
		filings := []filed{w.file(who, plainFiling), w.file(who, plainFiling)}
		w.settle()
		dir := w.backedUp()
		must(t, w.sim.SetOutage(gditest.Up))
		keyed := func(key string) filed { return w.fileWithKey(who, plainFiling, key) }
		first := keyed("signed late")
		for _, f := range append(filings, first, keyed("twice")) {
			f.reaches("signed")
		}

		left := w.goBack(dir, db)
		w.sim.Age(25 * time.Hour)
		w.sim.StallNextSignatures(1) // of either filing
		w.startUp()
		w.advance(time.Minute)
		keyed("twice").reaches("signed")
		w.sim.StallNextSignatures(1)
		late := keyed("signed late")
		late.reaches("signing")

		contains(t, "the output", w.recoverFrom(left), "was signed twice, as PROV-", "both were signed", "GDI may yet sign it too")
		w.startUp()
		doubled := func() int { return len(items[withID](w, "/admin/filings?status=signed_twice")) }
		equal(t, "filings signed twice", doubled(), 2)
		for _, d := range w.sim.State().Documents {
			if d.OfficialNumber == "" {
				must(t, w.sim.Sign(d.ID))
			}
		}
		w.advance(time.Minute)
		equal(t, "filings signed twice, once GDI has signed the rest", doubled(), 4)
		equal(t, "events that say so", len(w.events(ledger.FilingSignedTwice)), 4)
		equal(t, "documents at GDI", len(w.sim.State().Documents), 9)
		contains(t, "the repeat", string(w.admin("GET", "/admin/filings/"+late.id, "").Body), `"twin_id":"`+first.id+`"`)
		w.operator().get("/admin/tramites/"+late.id).says(200, "más de un número oficial", "/admin/tramites/"+first.id)
		for _, f := range append(filings, late) {
			packageOf(w.api("GET", f.path+"/evidence", "")).verify(nil, nil)
		}
	})
}

// GDI takes no key for a case, so each side opens one for a filing that the backup has as unsent.
func TestRecoverNamesBothCasesOfAFiling(t *testing.T) {
	dbtest.Each(t, func(t *testing.T, db store.Config) {
		w := newWorld(t, dbtest.SQLite(t))
		who := w.citizen().ID
		w.file(who, plainFiling).reaches("signed") // which registers them
		must(t, w.sim.SetOutage(gditest.Unavailable))
		f := w.file(who, newCaseFiling)
		w.settle()
		dir := w.backedUp()
		must(t, w.sim.SetOutage(gditest.Up))
		f.reaches("signed proposed")

		left := w.goBack(dir, db)
		w.startUp()
		f.reaches("signed proposed")
		cases := w.sim.State().Cases
		equal(t, "cases at GDI", len(cases), 2)

		contains(t, "the output", w.recoverFrom(left), "filing "+f.id+" has two cases", cases[0].Number, cases[1].Number)
		w.startUp()
		w.advance(time.Hour)
		equal(t, "the filing", f.state(), "signed proposed")
		equal(t, "cases at GDI afterwards", len(w.sim.State().Cases), 2)
		equal(t, "documents at GDI", len(w.sim.State().Documents), 2)
	})
}

func TestRecoverKeepsTwoFilingsThatShareOnlyAKey(t *testing.T) {
	dbtest.Each(t, func(t *testing.T, db store.Config) {
		w := newWorld(t, dbtest.SQLite(t))
		who := w.citizen().ID
		w.file(who, plainFiling).reaches("signed") // which registers them
		dir := w.backedUp()
		first := w.fileWithKey(who, plainFiling, "used again")
		first.reaches("signed")

		left := w.goBack(dir, db)
		w.startUp()
		second := w.fileWithKey(who, newCaseFiling, "used again")
		second.reaches("signed proposed")

		contains(t, "the output", w.recoverFrom(left), "filings "+first.id+" and "+second.id+" differ")
		w.startUp()
		w.advance(time.Hour)
		equal(t, "the two", []string{first.state(), second.state()}, []string{"signed", "signed proposed"})
		equal(t, "the filing that the key finds", w.fileWithKey(who, newCaseFiling, "used again").id, second.id)
		equal(t, "filings signed twice", len(items[withID](w, "/admin/filings?status=signed_twice")), 0)
		equal(t, "documents at GDI", len(w.sim.State().Documents), 3)
	})
}

func TestRecoverKeepsTheReceiptKeyInUse(t *testing.T) {
	dbtest.Each(t, func(t *testing.T, db store.Config) {
		w := newWorld(t, dbtest.SQLite(t))
		w.notify(gditest.Notice{})
		dir := w.edited(w.backedUp(), `DELETE FROM receipt_key`) // as before receipts had codes
		_, lost := w.notice(gditest.Notice{})
		packageOf(w.api("GET", lost+"/evidence", "")).verify(nil, nil)

		left := w.goBack(dir, db)
		w.startUp()
		_, issued := w.notice(gditest.Notice{})
		packageOf(w.api("GET", issued+"/evidence", "")).verify(nil, nil)
		key := func() (secret string) {
			must(t, w.db.Get(t.Context(), &secret, `SELECT secret FROM receipt_key`))
			return secret
		}
		inUse := key()

		contains(t, "the output", w.recoverFrom(left), "the other receipt_key was left out")
		equal(t, "the key", key(), inUse)
		w.startUp()
		w.recoveredPackage(lost)
	})
}
