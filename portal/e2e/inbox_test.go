package e2e

import (
	"net/url"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/gdi-portal/gdi-portal/gdiclient/gditest"
	"github.com/gdi-portal/gdi-portal/internal/dbtest"
)

const noticeNames = `href="/notificaciones/[^"]+">([^<]+)`

func TestANoticeIsFoundHoweverItIsTyped(t *testing.T) {
	onBoth(t, func(t *testing.T, w *world) {
		c := w.citizen()
		const wanted = "Intimación por daños al 100%"
		n, path := w.notice(sampleNotice(c, "Poda en Güemes", wanted))
		w.notify(sampleNotice(c, "Obra", strings.Fields(strings.Repeat("Acta ", 25))...))
		w.notify(sampleNotice(w.citizen(), "Poda en Güemes", wanted+" de otra persona"))
		v, number := w.signedIn(c.ID), n.Documents[0].OfficialNumber
		for _, typed := range []string{
			"intimacion", " DANOS  intimación ", "guemes, poda", "intimacio\u0301n", "100%", `"daños"`,
			strings.ToLower(number), strings.ReplaceAll(number, "-", "–"), n.Case.Number,
		} {
			query := "?q=" + url.QueryEscape(typed)
			equal(t, typed, v.get("/notificaciones"+query).says(200, number, n.Case.Number).find(noticeNames), []string{wanted})
			equal(t, typed+", by API", len(items[noticeReply](w, "/citizens/"+c.ID+"/notifications"+query)), 1)
		}
		for _, typed := range []string{"poda acta", "_", "%%", "\x00\xffz", strings.Repeat("zz ", 3000)} {
			v.get("/notificaciones?q="+url.QueryEscape(typed)).says(200, "No encontramos notificaciones")
		}

		ofCase := v.get("/expedientes/" + n.Case.ID).find(`href="(/notificaciones\?[^"]+)"`)
		equal(t, "the case's notices", v.get(ofCase[0]).find(noticeNames), []string{wanted})

		v.get("/notificaciones?q=poda&nuevas=1").says(200, wanted)
		w.api("POST", path+"/acknowledge", "").want(200)
		v.get("/notificaciones?q=poda&nuevas=1").says(200, "No encontramos notificaciones")
		equal(t, "unread, by API", len(items[noticeReply](w, "/citizens/"+c.ID+"/notifications?unread=true")), 25)
	})
}

func TestComingBackFromANoticeKeepsThePlace(t *testing.T) {
	t.Parallel()
	w := newWorld(t, dbtest.SQLite(t))
	c := w.citizen()
	w.notify(sampleNotice(c, "Poda", "Permiso"))
	w.notify(sampleNotice(c, "Obra", strings.Fields(strings.Repeat("Acta ", 25))...))
	v := w.signedIn(c.ID)
	const rows = `<li id="([^"]+)"`
	second := v.get(v.get("/notificaciones?q=acta").find(`rel="next" href="([^"]+)"`)[0])
	equal(t, "the second page", second.find(noticeNames), slices.Repeat([]string{"Acta"}, 5))
	opened := v.get(second.find(`href="(/notificaciones/[^"]+)"`)[2])
	for _, page := range []response{opened, v.post(opened.find(`action="([^"]+/acuse[^"]*)"`)[0], "").says(200, "Acusaste recibo")} {
		back, row, _ := strings.Cut(page.find(`class="back" href="([^"]+)"`)[0], "#")
		equal(t, "the rows", v.get(back).find(rows), second.find(rows))
		equal(t, "the row", row, second.find(rows)[2])
	}
}

func TestTheNextPageOfCasesOutlivesARevokedCase(t *testing.T) {
	t.Parallel()
	w := newWorld(t, dbtest.SQLite(t))
	c := w.citizen()
	for range 23 {
		_, err := w.sim.Notify(gditest.Notice{Citizen: c})
		must(t, err)
	}
	v := w.signedIn(c.ID)
	const rows = `href="/expedientes/([^"]+)"`
	first := v.get("/expedientes")
	next := first.find(`rel="next" href="([^"]+)"`)[0]
	rest := v.get(next).want(200).find(rows)
	equal(t, "cases on the second page", len(rest), 3)
	revoke := func(caseID string) []string {
		must(t, w.sim.RevokeShare(caseID, c.ID))
		w.advance(time.Minute)
		return v.get(next).want(200).find(rows)
	}
	equal(t, "without the last case of the first page", revoke(first.find(rows)[19]), rest)
	equal(t, "without the first of the second too", revoke(rest[0])[0], first.find(rows)[0])
}
