package e2e

import (
	"net/url"
	"strings"
	"testing"
	"time"

	"github.com/gdi-portal/gdi-portal/gdiclient/gditest"
	"github.com/gdi-portal/gdi-portal/portal/internal/base/page"
)

// decision fills in the form for an action on a filing's page.
func (v visitor) decision(f filed, action string) string {
	f.w.t.Helper()
	path := "/admin/tramites/" + f.id
	for form := range strings.SplitSeq(string(v.get(path).want(200).Body), "</details>") {
		if strings.Contains(form, `name="action" value="`+action+`"`) {
			return response{t: f.w.t, Body: []byte(form)}.hiddenFields(path) + "&reason=Lo+decidimos"
		}
	}
	f.w.t.Fatalf("the page has no form to %s", action)
	return ""
}

// overview is a filing as the admin API sends it.
type overview struct {
	ID      string `json:"id"`
	Citizen struct {
		FullName string `json:"full_name"`
	} `json:"citizen"`
	Resolutions []struct{} `json:"resolutions"`
}

func TestADecisionSentTwiceIsDoneAndReportedOnce(t *testing.T) {
	onBoth(t, func(t *testing.T, w *world) {
		// GDI refuses it every time, so a second resubmit would fit its state again.
		w.inject(gditest.Fault{Route: postDocuments, Status: 403, Count: gditest.Unlimited})
		f, v := w.file(w.citizen().ID, plainFiling), w.operator()
		f.reaches("refused citizen_not_allowed")
		for i, action := range []string{"resubmit", "abandon"} {
			form := v.decision(f, action)
			v.doubleClick("/admin/tramites/"+f.id, form).says(200, "La decisión quedó registrada")
			w.settle()
			v.post("/admin/tramites/"+f.id, form).says(200, "La decisión quedó registrada")
			equal(t, "decisions", len(get[overview](w, "/admin/filings/"+f.id).Resolutions), i+1)
		}
		equal(t, "sends", len(w.sent(postDocuments)), 2)
	})
}

func TestASecondNumberShowsUntilItIsDismissed(t *testing.T) {
	onBoth(t, func(t *testing.T, w *world) {
		f, late := w.overdue(plainFiling, "needs_attention signature_overdue")
		f.resolve(`{"action":"resubmit","reason":"r","accept_duplicate_risk":true}`).want(200)
		f.reaches("signed")
		must(t, w.sim.Sign(late))
		w.settle()
		since := w.now()
		w.advance(time.Minute)
		second := *f.get().Attempts[0].OfficialNumber
		events := w.events("filing.signed_twice")
		if len(events) != 1 || events[0].Data.OfficialNumber != second {
			t.Fatalf("want one event with %s: %+v", second, events)
		}
		contains(t, "status", string(w.api("GET", "/admin/status", "").Body), `"signed_twice":1`)
		v := w.operator()
		w.concerned(concern{"filings_signed_twice", 1, since}).says(200, "dos números oficiales")
		v.get("/admin/tramites?estado=signed_twice").says(200, f.id)
		v.get("/admin/tramites/"+f.id).says(200, "más de un número oficial", second)

		v.post("/admin/tramites/"+f.id, v.decision(f, "dismiss")).says(200, "La decisión quedó registrada")
		w.callback(`{"event":"documents.signed","document_id":"` + late + `","official_number":"` + second + `"}`).want(200)
		w.settle()
		w.concerned()
		equal(t, "listed", len(items[overview](w, "/admin/filings?status=signed_twice")), 0)
		equal(t, "state", f.state(), "signed")
	})
}

func TestOneFilingIsFoundAmongMany(t *testing.T) {
	onBoth(t, func(t *testing.T, w *world) {
		owner, err := w.sim.AddCitizen(gditest.Citizen{FullName: "Ángela Núñez", CountryID: "27333444556"})
		must(t, err)
		wanted, neighbour := w.file(owner.ID, newCaseFiling), w.citizen().ID
		var others []string
		for range 3 {
			others = append(others, w.file(neighbour, plainFiling).id)
		}
		got := wanted.reaches("signed proposed")
		v := w.operator()
		for _, query := range []string{
			"PODA", "nunez angela", "Núñez, poda", "27-33344455-6", "33.344.455", owner.ID, strings.ToUpper(wanted.id),
			*got.DocumentID, " " + strings.ToLower(*got.OfficialNumber), *got.Case.Number,
		} {
			found := items[overview](w, "/admin/filings?q="+url.QueryEscape(query))
			if len(found) != 1 || found[0].ID != wanted.id || found[0].Citizen.FullName != owner.FullName {
				t.Errorf("%q found %+v", query, found)
			}
			shown := v.get("/admin/tramites?q="+url.QueryEscape(query)).says(200, "Pedido de poda", owner.FullName, "27-33344455-6")
			lacks(t, query, string(shown.Body), "alumbrado")
		}
		for _, query := range []string{"%", "poda alumbrado", "\x00" + markup} {
			lacks(t, query, string(v.get("/admin/tramites?q="+url.QueryEscape(query)).says(200, "No encontramos nada").Body), "<script")
		}
		equal(t, "found among the refused", len(items[overview](w, "/admin/filings?q=poda&status=refused")), 0)

		first := get[page.List[overview]](w, "/admin/filings?q=alumbrado&limit=2")
		rest := items[overview](w, "/admin/filings?q=alumbrado&limit=2&cursor="+*first.NextCursor)
		equal(t, "pages", []string{rest[0].ID, first.Items[1].ID, first.Items[0].ID}, others)
	})
}
