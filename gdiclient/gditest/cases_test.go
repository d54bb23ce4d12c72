package gditest_test

import (
	"strings"
	"testing"
	"time"

	"github.com/gdi-portal/gdi-portal/gdiclient/gditest"
)

func TestCaseLife(t *testing.T) {
	w := newWorld(t, gditest.Config{})
	id := w.api("POST /cases", newCase).want(200, `"creating"`, "CAEX-2026").text("case_id")
	w.api("GET /cases/"+id, "").want(200, `"inactive"`, `"documents":[]`)
	w.pass(2 * time.Second)
	equal(t, w.flush(), true)
	w.api("GET /cases/"+id, "").want(200, `"active"`, "CAEX-2026", `"linked_by"`, `"id"`)

	document := w.file()
	propose := func(document string) response {
		return w.api("POST /cases/"+id+"/propose", `{"document_id":"`+document+`"}`)
	}
	other, err := w.AddCitizen(gditest.Citizen{})
	w.ok(err)
	propose(w.file("X-Citizen-ID", other.ID)).want(404)
	w.api("GET /cases/"+id, "", "X-Citizen-ID", other.ID).want(404)
	propose(document).want(200)
	propose(document).want(409, "ya fue propuesto")
	w.api("GET /cases/"+id+"/documents/"+document+"/url", "").want(404)

	w.ok(w.AcceptProposals(id))
	w.api("GET /cases/"+id, "").want(200, document+`","order":2`)
	propose(document).want(200)
	w.ok(w.ArchiveCase(id))
	equal(t, w.State().Cases, []gditest.Case{{
		ID: id, Number: "EE-2026-000001-MSOL-OBRA", CitizenID: w.citizen.ID, TemplateID: gditest.CaseTemplateID,
		Reference: "Galpón", Status: gditest.CaseArchived, Proposed: []string{document, document},
	}})
}

func TestCasesHaveNoIdempotency(t *testing.T) {
	w := newWorld(t, gditest.Config{CaseDelay: -1})
	open := func() string {
		return w.api("POST /cases", newCase, "Idempotency-Key", "k").want(200, `"active"`).text("case_id")
	}
	older, newer := open(), open()
	list := w.api("GET /cases", "").want(200, older, newer, "shared_at").body
	if strings.Index(list, newer) >= strings.Index(list, older) {
		t.Errorf("want two cases, the newest first: %s", list)
	}
	w.api("POST /cases", strings.Replace(newCase, "Galpón", strings.Repeat("a", 251), 1)).want(400, "250")
	w.api("POST /cases", strings.Replace(newCase, gditest.CaseTemplateID, noSuchID, 1)).want(400)
}

func TestSharesAreEachCitizensOwn(t *testing.T) {
	w := newWorld(t, gditest.Config{})
	first := w.notify(gditest.Notice{})
	second := first
	second.Citizen = gditest.Citizen{CountryID: "20111111112"}
	second = w.notify(second)
	equal(t, second.Case, first.Case)
	equal(t, second.Documents, first.Documents)
	equal(t, w.State().Notices, []gditest.Notice{first, second})

	w.ok(w.RevokeShare(first.Case.ID, cuil))
	w.api(urlRoute(first), "").want(404, `{"error"`)
	w.api("GET /cases", "").want(200, "[]")
	w.api(urlRoute(first), "", "X-Citizen-ID", second.Citizen.ID).want(200)
	w.ok(w.RestoreShare(first.Case.ID, w.citizen.ID))
	w.link(first)

	w.ok(w.UnlinkDocument(first.Case.ID, first.Documents[0].ID))
	w.api(urlRoute(first), "").want(404)
	equal(t, len(w.delivered("event")), 2)
}

func TestRefusedNoticeChangesNothing(t *testing.T) {
	w := newWorld(t, gditest.Config{SigningDelay: time.Hour})
	queued := w.file()
	before := w.State()
	for _, n := range []gditest.Notice{
		{Documents: []gditest.NoticeDocument{{}, {ID: queued}}},
		{Case: gditest.NoticeCase{ID: "7"}},
		{Citizen: gditest.Citizen{ID: noSuchID, CountryID: cuil}},
	} {
		if _, err := w.Notify(n); err == nil {
			t.Errorf("%+v was accepted", n)
		}
	}
	equal(t, w.State(), before)
}
