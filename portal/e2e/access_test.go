package e2e

import (
	"fmt"
	"maps"
	"net/http"
	"os"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/go-chi/chi/v5"

	"github.com/gdi-portal/gdi-portal/internal/dbtest"
	"github.com/gdi-portal/gdi-portal/portal/internal/base/table"
	"github.com/gdi-portal/gdi-portal/portal/internal/face/front"
	"github.com/gdi-portal/gdi-portal/store"
)

// accessRow is a line of testdata/access.txt.
type accessRow struct {
	method, path, body string
	served             []string // nil where anyone is
	// statuses has those that the row spells out, for a caller, "else" or "anyone".
	statuses map[string]int
}

func (r accessRow) String() string { return r.method + " " + r.path }

func (r accessRow) serves(caller string) bool {
	return r.served == nil || slices.Contains(r.served, caller)
}

func (r accessRow) under(prefix string) bool { return strings.HasPrefix(r.path, prefix) }

var (
	accessGroup = regexp.MustCompile(`(?m)^#   (@\w+) +([^,\n]+)`)
	columnGap   = regexp.MustCompile(`  +`)
	placeholder = regexp.MustCompile(`\{[\w-]+\}`)
)

func readAccessTable(t *testing.T) (rows []accessRow) {
	text, err := os.ReadFile("testdata/access.txt")
	must(t, err)
	var groups []string
	for _, match := range accessGroup.FindAllStringSubmatch(string(text), -1) {
		groups = append(groups, match[1:]...)
	}
	for line := range strings.Lines(string(text)) {
		if line = strings.TrimSpace(line); line == "" || line[0] == '#' {
			continue
		}
		columns := append(columnGap.Split(line, 3), "")
		row := accessRow{body: columns[2], statuses: map[string]int{}}
		row.method, row.path, _ = strings.Cut(columns[0], " ")
		for who := range strings.FieldsSeq(strings.NewReplacer(groups...).Replace(columns[1])) {
			if name, status, spelled := strings.Cut(who, "="); spelled || name == "anyone" {
				row.statuses[name], _ = strconv.Atoi(status)
			} else {
				row.served = append(row.served, who)
			}
		}
		rows = append(rows, row)
	}
	return rows
}

// routeOf writes a row's request and a router's pattern alike.
func routeOf(method, path string) string {
	path, _, _ = strings.Cut(path, "?")
	return method + " " + placeholder.ReplaceAllString(path, "{}")
}

// refusal is the status that a caller gets from a route that does not serve them.
func (r accessRow) refusal(c caller) int {
	switch inAPI := r.under("/api/v1/") || r.under("/metrics"); {
	case r.statuses[c.name] != 0:
		return r.statuses[c.name]
	case inAPI && c.kind == namedToken:
		return http.StatusForbidden
	case c.kind == viaHeader && r.under("/api/v1/citizens/"):
		if c.name == "as:none" {
			return http.StatusNotFound
		}
		return http.StatusForbidden
	case c.kind == viaHeader && r.under("/api/v1/") && !r.under("/api/v1/admin/"):
		return http.StatusBadRequest // the header means nothing there
	case inAPI, r.under("/webhooks/"):
		return http.StatusUnauthorized

	case r.under("/oidc/"):
		return http.StatusBadRequest // this browser began no sign-in
	case r.under("/admin") && c.kind == consoleSession:
		return http.StatusForbidden
	case r.under("/admin") && r.method != "POST":
		return http.StatusSeeOther // to sign in
	case r.under("/admin"), c.kind != citizenSession:
		return http.StatusUnauthorized

	case r.statuses["else"] != 0:
		return r.statuses["else"]
	case c.name == "other", r.under("/cuenta/"):
		return http.StatusNotFound // as if it did not exist
	}
	return http.StatusForbidden
}

func TestEveryRouteServesWhomTheTableSaysAndNobodyElse(t *testing.T) {
	t.Parallel()
	// Permission is decided in Go, so one database is enough.
	rows, w := readAccessTable(t), newAccessWorld(t, dbtest.SQLite(t))

	routed := map[string]bool{}
	must(t, chi.Walk(w.Handler().(*front.Handler).Router, func(method, pattern string, _ http.Handler, _ ...func(http.Handler) http.Handler) error {
		routed[routeOf(method, pattern)] = true
		return nil
	}))
	unlisted := maps.Clone(routed)
	for _, row := range rows {
		if !routed[routeOf(row.method, row.path)] {
			t.Errorf("%s is in the table, and is no route", row)
		}
		delete(unlisted, routeOf(row.method, row.path))
		if row.method == "GET" {
			delete(unlisted, routeOf("HEAD", row.path))
		}
		for _, name := range row.served {
			if !slices.ContainsFunc(w.callers, func(c caller) bool { return c.name == name }) {
				t.Errorf("%s names %q, who is no caller", row, name)
			}
		}
	}
	for _, route := range slices.Sorted(maps.Keys(unlisted)) {
		t.Errorf("%s is a route that testdata/access.txt does not list", route)
	}

	w.checkRefusals(rows, routed)
	w.checkServed(rows)
}

// checkRefusals holds the portal's background work still, so that any change to
// the database is a request's.
func (w *accessWorld) checkRefusals(rows []accessRow, routed map[string]bool) {
	rows = slices.DeleteFunc(slices.Clone(rows), func(r accessRow) bool { return r.served == nil })
	var filled []accessRow
	for _, row := range rows {
		filled = append(filled, w.fill(row))
	}
	w.settle()
	w.standStill()

	before := w.state()
	for i, row := range rows {
		requests := []accessRow{filled[i]}
		if row.method == "GET" && routed[routeOf("HEAD", row.path)] {
			requests = append(requests, accessRow{method: "HEAD", path: filled[i].path})
		}
		if row.under("/admin") { // faulty input must not get an answer of its own
			path, _, _ := strings.Cut(filled[i].path, "?")
			requests = append(requests, accessRow{method: row.method, path: path + "?since=x&dias=x&estado=x&cursor=x", body: "hasta=x"})
		}
		for _, request := range requests {
			var wrong []string
			for _, c := range w.callers {
				if row.serves(c.name) {
					continue
				}
				r := w.ask(c, request)
				if want := row.refusal(c); r.Status != want || want == http.StatusSeeOther && row.under("/admin") && !leadsToSignIn(r) {
					wrong = append(wrong, fmt.Sprintf("%s got %d, want %d", c.name, r.Status, want))
				}
				if !strings.HasPrefix(c.name, "rep:") { // their pages say whom they act for
					lacks(w.t, fmt.Sprintf("%s, to %s,", row, c.name), string(r.Body), subjectMark)
				}
			}
			if wrong != nil {
				w.t.Errorf("%s, sent as %s: %s", row, request, strings.Join(wrong, "; "))
			}
		}
		after := w.state()
		equal(w.t, "what is stored after refusing "+row.String(), after, before)
		before = after
	}

	w.shutDown()
	w.startUp()
}

func (w *accessWorld) checkServed(rows []accessRow) {
	for _, row := range rows {
		for _, c := range w.callers {
			if !row.serves(c.name) {
				continue
			}
			r := w.ask(c, w.fill(row))
			served := r.Status < 400 && (row.served == nil || !leadsToSignIn(r))
			if want := row.statuses["anyone"]; want != 0 {
				served = r.Status == want
			}
			if !served {
				w.t.Errorf("%s: %s got %d: %.300q", row, c.name, r.Status, r.find(`(?:<h1>|"detail":|class="error"[^>]*>)(.*)`))
			}
			if c.name == "other" {
				lacks(w.t, fmt.Sprintf("%s, to another citizen,", row), string(r.Body), subjectMark)
			}
		}
	}
}

func leadsToSignIn(r response) bool { return strings.Contains(r.Header.Get("Location"), "/ingresar") }

// state returns every row of the database, and what GDI was asked to change.
// It leaves out two counts that a refusal adds to: of badly signed callbacks, and
// of requests to GDI, which is asked whether a case is the caller's.
func (w *accessWorld) state() (rows []string) {
	for _, r := range w.sim.State().Requests {
		if !strings.HasPrefix(r.Route, "GET ") {
			rows = append(rows, r.Route)
		}
	}
	for _, entry := range table.All() {
		if entry.Name == "callback_refusals" || entry.Name == "gdi_slots" {
			continue
		}
		must(w.t, w.db.Each(w.t.Context(), func(row store.Row) error {
			rows = append(rows, fmt.Sprint(entry.Name, row))
			return nil
		}, `SELECT * FROM `+entry.Name))
	}
	return rows
}
