package e2e

import (
	"fmt"
	"net/http"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/gdi-portal/gdi-portal/gdiclient/gditest"
	"github.com/gdi-portal/gdi-portal/internal/dbtest"
	"github.com/gdi-portal/gdi-portal/store"
)

type reportFigures struct {
	Notices struct {
		Available, Opened, Acknowledged, Reached, Withheld int
		HandedOver                                         int  `json:"handed_over"`
		Median                                             *int `json:"median_seconds_to_open"`
	}
	Filings struct {
		Received, Signed, Refused, Abandoned, Parts int
		InProgress                                  int  `json:"in_progress"`
		Median                                      *int `json:"median_seconds_to_sign"`
	}
}

type reportLine struct {
	reportFigures
	Month, Procedure, Title string
	Type                    string `json:"document_type_acronym"`
}

type reportReply struct {
	reportFigures
	Months     []reportLine `json:"by_month"`
	Types      []reportLine `json:"by_document_type"`
	Procedures []reportLine `json:"by_procedure"`
}

func (w *world) summary(query string) reportReply {
	w.t.Helper()
	return decode[reportReply](w.admin("GET", "/admin/reports/summary?"+query, "").want(http.StatusOK))
}

func TestAReportAgreesWithTheListsAndTheConsole(t *testing.T) {
	onBoth(t, func(t *testing.T, w *world) {
		contains(t, "an empty report", string(w.admin("GET", "/admin/reports/summary?until=9999-12-31", "").want(200).Body),
			`"by_month":[]`, `"median_seconds_to_open":null`)
		contains(t, "the refusal", string(w.admin("GET", "/admin/reports/summary?since=ayer", "").want(422).Body), "query.since")

		// It is the last evening of January in the town, and February in UTC.
		year := w.now().Year() + 2
		w.clock.Store(time.Date(year, 2, 1, 1, 0, 0, 0, time.UTC).UnixMilli())
		c := w.citizen()
		w.notify(sampleNotice(c, "Obra", "Una", "Otra", "Tercera"))
		path := "/citizens/" + c.ID + "/notifications"
		first := items[struct{ ID string }](w, path)
		// These fill a chunk, which all that follows must reach.
		many := make([]string, 260)
		for i := range many {
			many[i] = fmt.Sprint("Cédula ", i)
		}
		w.notify(sampleNotice(w.citizen(), "Tasas", many...))
		equal(t, "available", w.summary("").Notices.Available, 263)

		for _, n := range first[:2] {
			w.advance(2 * time.Hour)
			w.api("GET", path+"/"+n.ID+"/pdf", "")
		}
		w.api("POST", path+"/"+first[0].ID+"/acknowledge", "").want(200)
		w.admin("POST", "/admin/notifications/"+first[2].ID+"/hand-over", `{}`).want(200)
		w.notify(gditest.Notice{Citizen: c})

		w.publishWithParts()
		w.signedIn(c.ID).startForm(partsSlug).sendWithParts(c).part(1).reaches("signed proposed")
		w.inject(gditest.Fault{Route: postDocuments, Status: 400, Count: 2})
		w.file(c.ID, plainFiling).reaches("refused content_refused")
		dropped := w.file(c.ID, newCaseFiling)
		dropped.reaches("refused opening content_refused")
		dropped.resolve(`{"action":"abandon","reason":"repetido"}`).want(200)

		january := fmt.Sprintf("since=1/1/%d&until=%[1]d-01-31", year)
		for _, query := range []string{"", january, fmt.Sprintf("since=%d-02-01", year)} {
			n := w.summary(query).Notices
			for filter, got := range map[string]int{"": n.Available, "opened=true": n.Opened, "acknowledged=true": n.Acknowledged, "handed_over=true": n.HandedOver} {
				equal(t, query+" "+filter, got, len(csvRows(w.admin("GET", "/admin/exports/notifications.csv?"+query+"&"+filter, "")))-1)
			}
		}
		all := w.summary("")
		n, f := all.Notices, all.Filings
		equal(t, "notices", []int{n.Available, n.Opened, n.Acknowledged, n.HandedOver, n.Reached, *n.Median}, []int{264, 2, 1, 1, 3, 3 * 3600})
		equal(t, "filings", []int{f.Received, f.Signed, f.Refused, f.Abandoned, f.InProgress, f.Parts}, []int{3, 1, 1, 1, 0, 2})
		equal(t, "listed filings", len(items[struct{}](w, "/admin/filings")), f.Received+f.Parts)
		equal(t, "the first month", all.Months[0].Month, fmt.Sprint(year, "-01"))
		equal(t, "January", all.Months[0].reportFigures, w.summary(january).reportFigures)
		equal(t, "February", []int{all.Months[1].Notices.Available, all.Months[1].Filings.Received}, []int{1, 3})
		form := all.Procedures[1]
		equal(t, "the procedure", fmt.Sprint(form.Procedure, ", ", form.Title, ", ", form.Filings.Signed, form.Filings.Median != nil), partsSlug+", Aviso de obra menor, 1 true")

		legal := w.staff("Lía Legal", "legal")
		page := legal.get("/admin/informes").says(200, "264 notificaciones", "3 trámites", "3 h", "Aviso de obra menor", fmt.Sprint("Desde el 1 de marzo de ", year-1))
		lacks(t, "the page", string(page.Body), c.FullName, c.CountryID, "style=", "ZgotmplZ")
		equal(t, "files", len(page.find(`href="([^"]*\.csv[^"]*)"`)), 5)
		equal(t, "January's file", csvRows(legal.get("/admin/informes/notificaciones-por-mes.csv?" + january))[1:],
			[][]string{{fmt.Sprint(year, "-01"), "263", "2", "1", "1", strconv.Itoa(3 * 3600)}})
		equal(t, "the types' file", csvRows(legal.get("/admin/informes/tramites-por-tipo.csv"))[1][:6], []string{gditest.PlainType, "3", "1", "1", "1", "0"})
		legal.get("/admin/informes/tramites-por-mes.csv?since=31/02/2026").says(422, "una fecha que exista", `value="31/02/2026"`)
	})
}

func TestBrowserReportsFitNothingAMonthAndFiveYearsOf200Types(t *testing.T) {
	t.Parallel()
	b := newChromium(t)
	w := newWorld(t, dbtest.SQLite(t))
	b.staff(w, "Lía Legal", "legal")
	b.press("Informes")
	b.sees("informes-vacio", "No hubo notificaciones", "No hubo trámites")

	w.publishWithParts()
	c := w.citizen()
	w.signedIn(c.ID).startForm(partsSlug).sendWithParts(c).reaches("signed proposed")
	var rows []store.Row
	for i := range 1800 {
		at, opened := w.now().Add(-time.Duration(i*i/1800)*24*time.Hour), (*time.Time)(nil)
		if i%3 > 0 {
			opened = new(at.Add(time.Duration(i) * time.Minute))
		}
		id, acronym := store.NewID(at), []string{"RESO", "CED", fmt.Sprint("T", i/3%198)}[(i+i/600)%3]
		rows = append(rows, store.Row{id, "", "", id, "", "", "", acronym + "-2026-1", "", at, opened})
	}
	must(t, w.db.Insert(t.Context(), `notices (id, citizen_id, case_id, document_id, callback_id,
		case_number, case_reference, official_number, document_name, available_at, opened_at)`, rows))

	b.press("Últimos 12 meses")
	b.sees("informes", "Notificaciones por mes", "Trámites por formulario", "Aviso de obra menor")
	b.press("Todo")
	b.sees("informes-todo", "1.800 notificaciones", "Los 10 más frecuentes de 200")
	b.fill("Desde el", w.now().AddDate(0, 0, -1).Format("2-1-06"))
	b.press("Ver el informe")
	if b.sees("informes-un-dia", "hasta hoy"); strings.Contains(b.text(), "1.800") {
		t.Error("the typed date narrows nothing")
	}
}
