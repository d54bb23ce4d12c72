package e2e

import (
	"testing"

	"github.com/gdi-portal/gdi-portal/internal/dbtest"
)

func TestAnEndpointsErrorsStandBesideTheirFields(t *testing.T) {
	t.Parallel()
	w := newWorld(t, dbtest.SQLite(t))
	w.operator().post("/admin/destinos", "url=sin+esquema&event_types=filing.signed").says(422,
		`id="url-error"`, `aria-describedby="url-error" type="url" value="sin esquema"`, `value="filing.signed" checked`, `<details class="fold" open>`)
}
