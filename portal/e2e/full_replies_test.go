package e2e

import (
	"crypto/sha256"
	"fmt"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/gdi-portal/gdi-portal/store"
)

// madeAnew matches what differs between two readings of the same data.
var madeAnew = regexp.MustCompile(`name="(?:_?once|pagina)" value="[^"]*"|(?:state|nonce|code_challenge)=[\w-]+`)

// replies returns the answer to every GET route, by caller and path, for a portal
// that stands still. It takes back what reading adds to the audit log and to GDI's
// budget, so a second call returns the same.
func (w *fullWorld) replies() map[string]string {
	w.t.Helper()
	rows := slices.Clone(w.reads)
	for _, f := range w.unfinished {
		rows = append(rows, accessRow{method: "GET", path: "/api/v1/admin/filings/" + f.id, served: []string{"admin"}},
			accessRow{method: "GET", path: "/tramites/" + f.id, served: []string{"citizen"}})
	}
	last := map[string]string{}
	for _, name := range []string{"audit_log", "gdi_slots"} {
		var id string
		must(w.t, w.db.Get(w.t.Context(), &id, `SELECT max(id) FROM `+name))
		last[name] = id
	}
	replies := map[string]string{}
	for _, row := range rows {
		if row.path == "/metrics" {
			continue // they describe the process
		}
		c := w.callers[slices.IndexFunc(w.callers, func(c caller) bool { return row.serves(c.name) })]
		r := w.ask(c, row)
		if r.Status >= 400 && row.statuses["anyone"] != r.Status {
			w.t.Errorf("%s: %s got %d: %.300s", row, c.name, r.Status, r.find(`(?:<h1>|"detail":)(.*)`))
		}
		text := fmt.Sprintln(r.Status, r.Header.Get("Content-Type"), r.Header.Get("Location")) + w.readable(r.Header.Get("Content-Type"), r.Body)
		var added []string
		for name, id := range last {
			must(w.t, w.db.Write(w.t.Context(), func(tx *store.Tx) error {
				var ids []string
				err := tx.Select(w.t.Context(), &ids, `DELETE FROM `+name+` WHERE id > $1 RETURNING id`, id)
				added = append(added, ids...)
				return err
			}))
		}
		for _, id := range added { // an export lists its own audit row
			text = strings.ReplaceAll(text, id, "")
		}
		replies[c.name+" "+row.path] = madeAnew.ReplaceAllString(text, "")
	}
	return replies
}

// readable words a body so that two of the same content are equal. No two
// signatures are, so it leaves those out.
func (w *fullWorld) readable(kind string, body []byte) string {
	switch {
	case strings.HasSuffix(kind, "pdf") && strings.Contains(string(body), "/ByteRange"):
		return poppler(w.t, body, "-layout")
	case strings.HasSuffix(kind, "pdf"), strings.HasPrefix(kind, "image/"):
		return fmt.Sprintf("%x", sha256.Sum256(body))
	case kind != "application/zip":
		return string(body)
	}
	var text strings.Builder
	files := unzipped(response{t: w.t, Status: 200, Body: body})
	for _, name := range slices.Sorted(maps.Keys(files)) {
		if !strings.HasPrefix(path.Base(name), "manifiesto") {
			fmt.Fprintln(&text, name, w.readable(path.Ext(name), []byte(files[name])))
		}
	}
	return text.String()
}

// sameReplies reports each reply that is not as it was.
func (w *fullWorld) sameReplies(before map[string]string) {
	w.t.Helper()
	for request, reply := range w.replies() {
		equal(w.t, request, reply, before[request])
	}
}
