package e2e

import (
	"net/url"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/gdi-portal/gdi-portal/gdiclient/gditest"
	"github.com/gdi-portal/gdi-portal/internal/dbtest"
	"github.com/gdi-portal/gdi-portal/portal"
	"github.com/gdi-portal/gdi-portal/portal/internal/face/api"
	"github.com/gdi-portal/gdi-portal/store"
)

// hiddenFields returns those of the first form whose action matches a pattern, as a browser sends them.
func (r response) hiddenFields(action string) string {
	r.t.Helper()
	form := response{Body: []byte(r.find(`(?s)<form[^>]* action="` + action + `">(.*?)</form>`)[0])}
	fields, values := url.Values{}, form.find(`type="hidden" name="\w+" value="(.*?)"`)
	for i, name := range form.find(`type="hidden" name="(\w+)"`) {
		fields.Set(name, values[i])
	}
	return fields.Encode()
}

// doubleClick sends a form twice at once and then again, and returns the one answer that all must get.
func (v visitor) doubleClick(to, form string) response {
	v.w.t.Helper()
	var answers [3]response
	var clicks sync.WaitGroup
	for i := range 2 {
		clicks.Go(func() { answers[i] = v.send("POST", to, form) })
	}
	clicks.Wait()
	answers[2] = v.send("POST", to, form)
	for _, other := range answers[1:] {
		equal(v.w.t, to+": status", other.Status, answers[0].Status)
		equal(v.w.t, to+": location", other.Header.Get("Location"), answers[0].Header.Get("Location"))
		equal(v.w.t, to+": the same page", string(other.Body) == string(answers[0].Body), true)
		equal(v.w.t, to+": caching", other.Header.Get("Cache-Control"), "no-store")
	}
	return v.follow(answers[2])
}

func TestADoubleClickOnAnEndpointsFormsActsOnce(t *testing.T) {
	dbtest.Each(t, func(t *testing.T, db store.Config) {
		s := newSubscriber(t, db)
		if db.URL != "" {
			replica, err := portal.Open(t.Context(), s.settings)
			must(t, err)
			defer replica.Close()
			s.replica.Store(replica)
		}
		v, old := s.operator(), get[api.RelayEndpoint](s.world, s.route)
		const list = "/admin/destinos"
		click := func(page, action string) response { return v.doubleClick(action, v.get(page).hiddenFields(action)) }

		click(list+"/"+old.ID, list+"/"+old.ID+"/eliminar").says(200, "El destino se eliminó")
		v.post(list+"/"+old.ID+"/eliminar", "once=of-another-tab").says(200, "ya no existía")

		add := v.get(list).hiddenFields(list)
		v.doubleClick(list, add+"&url="+old.URL).says(200, "whsec_")
		endpoints := items[api.RelayEndpoint](s.world, "/admin/endpoints")
		equal(t, "endpoints", len(endpoints), 1)
		page := list + "/" + endpoints[0].ID

		rotate := v.get(page).hiddenFields(page + "/secreto")
		secret := v.doubleClick(page+"/secreto", rotate).find(`(whsec_\w+)`)[0]
		lacks(t, "another session's page", string(s.operator().post(page+"/secreto", rotate).says(409, "Esto ya se hizo").Body), "whsec_")
		var replies []string
		must(t, s.db.Select(t.Context(), &replies, `SELECT reply FROM sent_forms`))
		lacks(t, "what is stored", strings.Join(replies, ""), "whsec_", "Content-Type")
		s.advance(time.Minute)
		lacks(t, "a late reload", string(v.post(page+"/secreto", rotate).says(409, "Esto ya se hizo").Body), "whsec_")
		s.secret.Store(secret)
		v.post(page+"/probar", "").says(200, "El destino aceptó la prueba")

		// The second click comes after the first has been delivered.
		s.notify(gditest.Notice{})
		deliveries := "/admin/endpoints/" + endpoints[0].ID + "/deliveries"
		retry := page + "/entregas/" + items[api.RelayDelivery](s.world, deliveries)[0].ID + "/reintentar"
		form := v.get(page).hiddenFields(retry + `\?estado=`)
		for range 2 {
			v.post(retry, form).says(200, "volvió a la cola")
			s.settle()
		}
		equal(t, "attempts", len(items[api.RelayDelivery](s.world, deliveries)[0].Attempts), 2)

		s.down.Store(true)
		s.notify(gditest.Notice{})
		click(page, page+"/reanudar").says(200, "Se reanudaron los envíos")
	})
}
