package e2e

import (
	"html"
	"net/url"
	"regexp"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/gdi-portal/gdi-portal/internal/dbtest"
	"github.com/gdi-portal/gdi-portal/portal/internal/record/calendar"
)

// saveForm is what the button that saves a review sends.
func saveForm(r response) string {
	form, _, _ := strings.Cut(string(r.Body), `name="seen"`)
	values := url.Values{"seen": r.find(`name="seen" value="(\d+)"`)}
	for _, m := range regexp.MustCompile(`<input type="hidden" name="([^"]+)" value="([^"]*)"`).FindAllStringSubmatch(form, -1) {
		values.Add(m[1], html.UnescapeString(m[2]))
	}
	return values.Encode()
}

// townToday is the date in Buenos Aires.
func (w *world) townToday() calendar.Date {
	return calendar.DateOf(w.now(), time.FixedZone("", -3*60*60))
}

func TestAPastedListIsReviewedAndSavedOnce(t *testing.T) {
	onBoth(t, func(t *testing.T, w *world) {
		const path = "/admin/plazos/lista?anio=2040"
		legal := w.staff("Lía Legales", "legal")
		paste := func(list string) response { return legal.post(path, url.Values{"list": {list}}.Encode()) }
		refused := paste("8/11\tDía del <b>municipal</b>\n30/2 Nada\nNavidad\n24/12").
			says(422, "Renglón 2, «30/2 Nada»", "Renglón 3, «Navidad»", "Renglón 4, «24/12»: le falta el motivo")
		contains(t, "the form", string(refused.Body), "Día del &lt;b&gt;municipal")
		paste(" ").says(422, "Pegá al menos una fecha")

		review := paste("8/11\tDía del municipal \xff\n24 y 31 de diciembre: Asueto").says(200, "lunes 31 de diciembre de 2040", "No adelanta ninguna fecha")
		legal.post(path, "list=8/11+Fiesta&correct=true").says(200, "8/11 Fiesta</textarea>")
		equal(t, "events before saving", len(w.events("calendar.changed")), 0)
		for range 2 {
			legal.post(path, saveForm(review)).says(200, "Calendario de 2040", "quedaron guardados", "Inhábil: Asueto")
		}
		equal(t, "events", len(w.events("calendar.changed")), 3)

		review = legal.post("/admin/plazos/dia/quitar", "date=2040-12-24").says(200, "Inhábil: Asueto", "Hábil")
		legal.post("/admin/plazos/dia/quitar", saveForm(review)).want(200)
		year := string(w.admin("GET", "/admin/calendar/2040", "").Body)
		contains(t, "the year", year, "2040-11-08", "2040-12-31")
		lacks(t, "the year", year, "2040-12-24")

		desk := w.staff("Mara Mesa", "desk")
		desk.get("/admin/plazos").want(403)
		desk.post(path, "list=1/2+Fiesta&seen=0").want(403)
		desk.post("/admin/plazos/confirmar", "anio=2040").want(403)
	})
}

func TestAChangeThatBringsMoreDatesForwardIsShownAgain(t *testing.T) {
	t.Parallel()
	w := newWorld(t, dbtest.SQLite(t))
	w.admin("POST", "/admin/notice-rules", `{"rule":"calendar-days:2","source":"Ordenanza 1","from":"2020-01-01"}`).want(201)
	day := (w.townToday() + 2).String()
	w.admin("PUT", "/admin/calendar/days/"+day, `{"name":"Asueto"}`).want(200)
	w.notify(sampleNotice(w.citizen(), "Obra", "Permiso"))
	w.settle()

	legal := w.staff("Lía Legales", "legal")
	legal.post("/admin/plazos/dia", "date=31/02/2030&name=").says(422, "Elegí una fecha que exista", "Escribí el motivo")
	review := legal.post("/admin/plazos/dia", "business=true&name=Se+trabaja&date="+day).says(200, "Adelanta fechas de 1 notificación")
	w.notify(sampleNotice(w.citizen(), "Otra obra", "Permiso"))
	w.settle()
	review = legal.post("/admin/plazos/dia", saveForm(review)).says(409, "Miralo de nuevo", "Adelanta fechas de 2 notificaciones")
	equal(t, "events before saving", len(w.events("calendar.changed")), 1)
	legal.post("/admin/plazos/dia", saveForm(review)).says(200, "Hábil: Se trabaja")
}

func TestTheLegalOfficeRecordsAndWithdrawsRules(t *testing.T) {
	t.Parallel()
	const path = "/admin/plazos/reglas/nueva"
	w := newWorld(t, dbtest.SQLite(t))
	legal := w.staff("Lía Legales", "legal")
	legal.post(path, "rule=own&business-days=mil&source=&from=ayer&terms=RESO+10+días+corridos").
		says(422, "entre 1 y 365", "de qué norma sale", "Elegí una fecha", "Renglón 1, «RESO 10 días corridos»", `value="mil"`)
	legal.post(path, "rule=business-days:1&acts=opened&source=O&from=2026-01-01").says(422, "también armaste otra")

	review := legal.post(path, "rule=business-days:1&source=Ordenanza+1&from=2026-01-01&terms=reso:+10+días+hábiles").says(200, "Ejemplos", "rige apenas la guardes")
	for range 2 {
		legal.post(path, saveForm(review)).says(200, "Ordenanza 1", "Vigente", "RESO: 10")
	}
	legal.get(path).says(200, "RESO 10</textarea>")
	legal.get("/admin/plazos/calculadora?available_at=2026-12-01&official_number=reso").
		says(200, "miércoles 2 de diciembre de 2026 (fecha provisoria)", "viernes 18 de diciembre de 2026", "Inmaculada")
	legal.get("/admin/plazos/calculadora?available_at=2026-12-01&official_number=reso&rule=weekdays:tue%2Bfri").
		says(200, "viernes 4 de diciembre de 2026", "martes 22 de diciembre de 2026")
	legal.get("/admin/plazos/calculadora?available_at=2026-12-01&opened_at=2026-11-01").says(422, "no sea anterior")

	const own = "rule=own&acts=opened&calendar-days=20&weekdays=tue&weekdays=fri&source=Ordenanza+2&from="
	legal.post(path, own+w.townToday().String()).says(422, "Elegí mañana")
	// In 2040, 6 March is a Tuesday and the Friday after it a business day.
	review = legal.post(path, own+"2040-03-05").says(200, "martes 6 de marzo de 2040 y nadie la abre", "Surte efecto el <strong>viernes 9 de marzo de 2040")
	withdraw := legal.post(path, saveForm(review)).says(200, "Todavía no rige").find(`action="([^"]+/retirar)"`)[0]
	legal.post(path, own+"2040-03-05").says(409, "Otra regla empieza ese día")
	recorded := w.events("rule.recorded")
	equal(t, "rules", len(recorded), 2)
	equal(t, "the built rule", recorded[1].Data.Rule, "opened,calendar-days:20,weekdays:tue+fri")

	review = legal.post(withdraw, "").says(200, "Ordenanza 2", "No adelanta ninguna fecha")
	for range 2 {
		lacks(t, "the rules", string(legal.post(withdraw, saveForm(review)).want(200).Body), "Ordenanza 2")
	}
	legal.post(withdraw, "").says(404, "ya no está")
	legal.post("/admin/plazos/reglas/"+recorded[0].Data.RuleID+"/retirar", "seen=0").says(409, "ya empezó a regir")
}

func TestTheLegalOfficeIsAskedToConfirmTheYear(t *testing.T) {
	t.Parallel()
	w := newWorld(t, dbtest.SQLite(t))
	legal := w.staff("Lía Legales", "legal")
	home := func() string { return string(legal.get("/admin").want(200).Body) }
	status := func() string { return string(w.admin("GET", "/admin/status", "").want(200).Body) }
	lacks(t, "with no rule", home()+status(), "Falta confirmar", "calendar_unconfirmed")
	w.admin("POST", "/admin/notice-rules", `{"rule":"opened","source":"Ordenanza 1","from":"2020-01-01"}`).want(201)
	contains(t, "with a rule", home(), "Falta confirmar el calendario")
	contains(t, "the status", status(), "calendar_unconfirmed")
	w.operator().get("/admin").says(200, "confirme el año en Plazos")
	for _, year := range []int{w.townToday().Year(), w.townToday().Year() + 1} {
		legal.post("/admin/plazos/confirmar", "anio="+strconv.Itoa(year)).says(200, "El año está confirmado")
	}
	lacks(t, "once confirmed", home()+status(), "Falta confirmar", "calendar_unconfirmed")
}

func TestBrowserLegalOfficeSetsARuleAndTheCalendar(t *testing.T) {
	t.Parallel()
	b := newChromium(t)
	w := newWorld(t, dbtest.SQLite(t))
	w.notify(sampleNotice(w.citizen(), "Obra", "Permiso"))
	w.settle()
	b.staff(w, "Lía Legales", "legal")
	b.press("Plazos")
	b.press("Cargá la primera")
	b.fill("El primer día hábil", " ")
	b.unfold("Armar otra regla")
	b.fill("Norma", "Ordenanza 1234/26, art. 5")
	b.fill("Primer día", "01012026")
	b.fill("Plazos por tipo", "RESO 10")
	b.sees("law-rule", "Nueva regla")
	b.press("Ver ejemplos")
	b.sees("law-rule-review", "Ejemplos", "Agrega una fecha a 1 notificación")
	b.press("Guardar la regla")
	b.sees("law-rules", "Vigente", "Falta confirmar")
	b.press("Calculadora")
	b.fill("Sigla", "RESO")
	b.press("Calcular")
	b.sees("law-calculator", "El plazo vence")

	b.press("Calendario")
	b.press("Pegar una lista")
	b.fill("Días inhábiles", "24 y 31 de diciembre")
	b.press("Revisar")
	b.sees("law-paste", "le falta el motivo")
	b.fill("Motivo", "Asueto")
	b.press("Revisar")
	b.sees("law-days-review", "Inhábil: Asueto")
	b.press("Guardar")
	b.sees("law-year", "Del municipio", "Sin confirmar")
	b.press("Cambiar")
	b.sees("law-day", "Agregar o cambiar un día")
}
