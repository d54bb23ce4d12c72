package e2e

import (
	"fmt"
	"testing"
)

func TestASearchByNameDoesNotWaitForTheIndexAndSaysSo(t *testing.T) {
	onBoth(t, func(t *testing.T, w *world) {
		w.known("27333444556", "María Núñez")
		w.settle()
		// As an upgrade leaves them: more than a search would index by itself.
		for i := range 150 {
			w.api("PUT", fmt.Sprintf("/citizens/00000000-0000-4000-8000-%012d", i+1), `{"email":"alguien@example.org"}`).want(200)
		}
		_, err := w.db.Exec(t.Context(), `UPDATE citizens SET full_name = 'Otra Núñez', indexed = false WHERE full_name = ''`)
		must(t, err)

		search := func(query string) string {
			found := decode[struct {
				Items      []struct{}
				Incomplete bool
			}](w.admin("GET", "/admin/citizens?limit=2&q="+query, "").want(200))
			return fmt.Sprint(len(found.Items), found.Incomplete)
		}
		const warning = "puede faltar gente"
		staff := w.staff("Ana Ejemplo", "admin")
		equal(t, "by name", search("nunez"), "1 true")
		equal(t, "by DNI", search("33344455"), "1 false")
		lacks(t, "the desk", string(staff.get("/admin/personas?q=otra").says(200, warning).Body), "No encontramos a nadie")
		// The one Núñez found so far is not taken for the only one.
		staff.get("/admin/auditoria?citizen=nunez").says(200, warning, "¿A quién buscás?")

		w.settle()
		equal(t, "by name, later", search("nunez"), "2 false")
		lacks(t, "the desk, later", string(staff.get("/admin/personas?q=otra").says(200, "Otra Núñez").Body), warning)
	})
}
