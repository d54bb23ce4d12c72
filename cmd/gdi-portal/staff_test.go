package main

import (
	"net/http"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/gdi-portal/gdi-portal/internal/dbtest"
	"github.com/gdi-portal/gdi-portal/store"
)

func TestStaffAndTokensAreMadeBesideServe(t *testing.T) {
	dbtest.Each(t, func(t *testing.T, db store.Config) {
		database := []string{"PORTAL_DATA_DIR=" + db.Dir, "DATABASE_URL=" + db.URL}
		start(t, database, "token", "create", "Rentas", "--scope", "read").fails("no portal database")
		gdi := start(t, nil, "sim", "--addr", "127.0.0.1:0").says(`GDI_URL=(\S+)\n`)
		serve := start(t, slices.Concat(database, secrets(), []string{"GDI_URL=" + gdi}), "serve", "--addr", "127.0.0.1:0")
		addr := serve.says(`msg=serving addr=(\S+) `)
		open := func(url string, status int) {
			request(t, http.DefaultClient, "GET", strings.TrimSpace(url), "", status)
		}
		invite := func(args ...string) *process {
			return start(t, database, append([]string{"staff", "invite", "--addr", addr}, args...)...)
		}

		open("http://"+addr+"/admin", http.StatusNotFound)
		invite("ana@example.org", "--role", "jefa").fails("name", "desk, legal, operator, admin")
		first := invite("Ana@example.org", "--name", "Ana Ejemplo", "--role", "admin").exits(0)
		open(first, http.StatusOK)
		open("http://"+addr+"/admin", http.StatusOK)
		open(invite("ana@example.org").exits(0), http.StatusOK)
		open(first, http.StatusGone)

		secret := start(t, database, "token", "create", "Rentas", "--scope", "read,events", "--expires-at", "2099-01-31T00:00:00-03:00").exits(0)
		if !regexp.MustCompile(`^gdp_\w+\n$`).MatchString(secret) {
			t.Errorf("printed %q, want the token alone", secret)
		}
		start(t, database, "token", "create", "Rentas", "--scope", "root").fails("citizens, read, events, metrics, admin")

		var authors []string
		must(t, dbtest.Open(t, db).Select(t.Context(), &authors, `SELECT actor_kind || ' ' || action FROM audit_log ORDER BY id`))
		if want := []string{"system staff.invite", "system staff.invite", "system token.create"}; !slices.Equal(authors, want) {
			t.Errorf("the audit log has %q, want %q", authors, want)
		}
		serve.stop()
	})
}
