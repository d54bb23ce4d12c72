package e2e

import (
	"testing"
	"time"
)

func TestSessionsAndLinksEndWithTheTokenThatVouchedForThem(t *testing.T) {
	onBoth(t, func(t *testing.T, w *world) {
		others := w.signedIn(inesCUIL)
		for _, ending := range []string{"revoked", "expired"} {
			made := decode[struct{ ID, Token string }](w.admin("POST", "/admin/tokens", `{"name":"Sitio","scopes":["citizens"]`+w.expiringIn(time.Minute)+`}`).want(201))
			link := func() string {
				return decode[struct{ URL string }](w.api("POST", "/citizens/"+inesCUIL+"/sign-in-link", "{}", "Authorization", "Bearer "+made.Token)).URL
			}
			v, used, unused := w.visitor(), link(), link()
			usedForm, unusedForm := v.linkForm(used), v.linkForm(unused)
			v.post(used, usedForm).want(200)
			v.send("GET", "/cuenta", "").want(200)

			if ending == "revoked" {
				w.admin("DELETE", "/admin/tokens/"+made.ID, "").want(204)
			} else {
				w.advance(time.Minute)
			}
			equal(t, "the session, once "+ending, v.send("GET", "/cuenta", "").Status, 401)
			equal(t, "the link's page", w.visitor().get(unused).Status, 410)
			equal(t, "its button", w.visitor().post(unused, unusedForm).Status, 410)
			equal(t, "a second press of the used one's", w.visitor().post(used, usedForm).Status, 410)
			others.send("GET", "/cuenta", "").want(200)
		}
	})
}
