package e2e

import (
	"fmt"
	"net/http"
	"testing"
	"time"

	"github.com/gdi-portal/gdi-portal/gdiclient/gditest"
	"github.com/gdi-portal/gdi-portal/internal/dbtest"
	"github.com/gdi-portal/gdi-portal/portal"
)

func answerWith(fields string) string {
	return `{"document_type_acronym":"PROV","reference":"Descargo",` + fields + `}`
}

func TestAReplyGoesToItsNoticesCaseAndIsMarkedIfLate(t *testing.T) {
	onBoth(t, func(t *testing.T, w *world) {
		c, id := w.notifiedCitizen("Acta")
		_, strangers := w.notifiedCitizen("Otra")
		mine, notice := "/citizens/"+c.ID+"/filings", "/citizens/"+c.ID+"/notifications/"+id
		type replied struct {
			Case    struct{ ID string }
			Due     struct{ Date string }
			Replies []struct {
				ID     string
				OnTime *bool `json:"on_time"`
			}
		}
		answers := fmt.Sprintf(`"in_reply_to":%q`, id)
		for field, fields := range map[string]string{
			"body.in_reply_to": fmt.Sprintf(`"in_reply_to":%q`, strangers),
			"body.case_id":     answers + `,"case_id":"00000000-0000-4000-8000-000000000001"`,
			"body.new_case":    answers + `,"new_case":{"case_template_id":"` + gditest.CaseTemplateID + `","reference":"Otro"}`,
		} {
			contains(t, "the refusal", string(w.api("POST", mine, answerWith(fields)).want(http.StatusUnprocessableEntity).Body), field)
		}
		first := w.file(c.ID, answerWith(answers))
		equal(t, "case", *first.reaches("signed proposed").Case.ID, get[replied](w, notice).Case.ID)
		equal(t, "with no term", get[replied](w, notice).Replies[0].OnTime, nil)

		w.admin("POST", "/admin/notice-rules", `{"rule":"business-days:1","source":"Ordenanza 1","from":"2020-01-01"}`)
		w.admin("PUT", "/admin/notifications/"+id+"/term", `{"days":2,"reason":"Lo fija el acta"}`)
		zone, err := time.LoadLocation(w.settings.Timezone)
		must(t, err)
		due, err := time.ParseInLocation(time.DateOnly, get[replied](w, notice).Due.Date, zone)
		must(t, err)
		w.advance(due.Add(24*time.Hour - time.Second).Sub(w.now()))
		last := w.file(c.ID, answerWith(answers))
		w.advance(time.Second)
		late := w.file(c.ID, answerWith(answers))
		got := map[string]bool{}
		for _, r := range get[replied](w, notice).Replies {
			got[r.ID] = *r.OnTime
		}
		equal(t, "on time", got, map[string]bool{first.id: true, last.id: true, late.id: false})

		v := w.signedIn(c.ID)
		lacks(t, "the notice", string(v.get("/notificaciones/"+id).says(200, "/tramites/"+late.id, "Dentro del plazo", "Fuera de plazo").Body), "/responder")
		w.publishWithParts()
		v.get("/notificaciones/"+id).says(200, "/responder", "El plazo ya venció")
		v.get("/tramites/"+late.id).says(200, "/notificaciones/"+id, "Fuera de plazo")
		v.get("/tramites/"+last.id).says(200, "Dentro del plazo")
		w.staff("Marta", "desk").get("/admin/notificaciones/"+id).says(200, "Respuestas", "Fuera de plazo")
	})
}

func TestExternalIDIsAFilterAndPartOfTheRequest(t *testing.T) {
	onBoth(t, func(t *testing.T, w *world) {
		c := w.citizen()
		mine := "/citizens/" + c.ID + "/filings"
		w.file(c.ID, plainFiling)
		w.file(w.citizen().ID, answerWith(`"external_id":"poda 7"`))
		w.api("POST", mine, answerWith(`"external_id":" poda 7 "`), "Idempotency-Key", "k").want(http.StatusAccepted)
		w.api("POST", mine, answerWith(`"external_id":"poda 8"`), "Idempotency-Key", "k").want(http.StatusConflict)
		type listed struct {
			ExternalID string `json:"external_id"`
		}
		const filter = "?external_id=poda+7"
		for path, want := range map[string]int{mine + filter: 1, "/admin/filings" + filter: 2, "/admin/filings" + filter + "&q=" + c.ID: 1, "/admin/filings" + filter + "&q=descargo": 2} {
			got := items[listed](w, path)
			equal(t, path, len(got), want)
			equal(t, "external_id", got[0].ExternalID, "poda 7")
		}
	})
}

func TestOIDCValidatesButNeverUnblocks(t *testing.T) {
	t.Parallel()
	provider, oidc := withOIDC(t)
	w := oidcWorld{newWorld(t, dbtest.SQLite(t), oidc, func(c *portal.Config, _ *gditest.Config) { c.OIDCValidates = true }), provider}
	pending, err := w.sim.AddCitizen(gditest.Citizen{Estado: gditest.Pendiente})
	must(t, err)
	blocked, err := w.sim.AddCitizen(gditest.Citizen{Estado: gditest.Bloqueado})
	must(t, err)
	const newcomer = "20111111112"
	for range 2 { // the second time, the portal knows of the block
		for _, cuil := range []string{pending.CountryID, blocked.CountryID, newcomer} {
			w.signIn(account{idToken: fmt.Sprintf(`"cuit":%q`, cuil), userinfo: `"sub":"someone","given_name":"Ana","family_name":"Paz"`}).want(200)
			w.advance(61 * time.Second)
		}
		got := map[string]string{}
		for _, c := range w.sim.State().Citizens {
			got[c.CountryID] = string(c.Estado)
			if c.CountryID == newcomer {
				equal(t, "name", c.FullName, "Ana Paz")
			}
		}
		equal(t, "at GDI", got, map[string]string{pending.CountryID: "validado", blocked.CountryID: "bloqueado", newcomer: "validado"})
	}
}
