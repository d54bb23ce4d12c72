package e2e

import (
	"archive/zip"
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/gdi-portal/gdi-portal/gdiclient/gditest"
	"github.com/gdi-portal/gdi-portal/internal/dbtest"
	"github.com/gdi-portal/gdi-portal/portal/internal/base/ledger"
	"github.com/gdi-portal/gdi-portal/portal/internal/base/table"
	"github.com/gdi-portal/gdi-portal/store"
)

// resident is a citizen with something of every kind. Each text of theirs has their tag in it.
type resident struct {
	gditest.Citizen
	tag, portalID, noticeID string
	small, large            filed
	pages                   visitor
}

func filingWith(text string, size int) string {
	return fmt.Sprintf(`{"document_type_acronym":"PROV","reference":"Pedido","content_html":"<p>%s %s</p>"}`, text, strings.Repeat("x", size))
}

func (w mailWorld) resident(tag string) resident {
	w.t.Helper()
	c, err := w.sim.AddCitizen(gditest.Citizen{FullName: "Nombre " + tag})
	must(w.t, err)
	r := resident{Citizen: c, tag: tag}
	w.setEmail(c, "antes."+tag+"@example.org")
	w.setEmail(c, "ahora."+tag+"@example.org")
	w.notify(sampleNotice(c, "Expediente de "+tag, "Cédula de "+tag))
	r.noticeID = items[struct{ ID string }](w.world, "/citizens/"+c.ID+"/notifications")[0].ID
	r.small, r.large = w.file(c.ID, filingWith("corto-"+tag, 0)), w.file(c.ID, filingWith("largo-"+tag, 300_000))
	r.small.reaches("signed")
	r.large.reaches("signed")
	r.portalID = get[struct {
		ID string `json:"citizen_id"`
	}](w.world, r.small.path).ID
	r.pages = w.signedIn(c.ID)
	r.pages.post("/cuenta/correo", r.pages.owner()+"&email=nuevo."+tag+"@example.org").says(200, "Falta confirmar")
	return r
}

func (w *world) authorise(subject, representative string) {
	w.t.Helper()
	w.api("POST", "/citizens/"+subject+"/mandates", `{"representative":"`+representative+`","scopes":["acknowledge"],"basis":"Poder"}`).want(201)
}

// unzipped returns the text of each file of a ZIP, by name.
func unzipped(r response) map[string]string {
	r.t.Helper()
	archive, err := zip.NewReader(bytes.NewReader(r.want(200).Body), int64(len(r.Body)))
	must(r.t, err)
	files := map[string]string{}
	for _, f := range archive.File {
		content, err := fs.ReadFile(archive, f.Name)
		must(r.t, err)
		files[f.Name] = string(content)
	}
	return files
}

// everything returns every column of every table, and every file of the data
// directory, which on SQLite includes the database's own.
func (w *world) everything() string {
	w.t.Helper()
	var all strings.Builder
	for _, entry := range table.All() {
		must(w.t, w.db.Each(w.t.Context(), func(row store.Row) error {
			_, err := fmt.Fprintf(&all, "%s: %s\n", entry.Name, row)
			return err
		}, `SELECT * FROM `+entry.Name))
	}
	must(w.t, filepath.WalkDir(w.settings.DataDir, func(name string, file fs.DirEntry, err error) error {
		if err != nil || file.IsDir() {
			return err
		}
		content, err := os.ReadFile(name)
		fmt.Fprintf(&all, "%s: %s\n", name, content)
		return err
	}))
	return all.String()
}

type erasureReply struct{ Erased, Kept []heldReply }

type heldReply struct {
	Kind, Why string
	Count     int
}

func (w *world) erase(who string) erasureReply {
	w.t.Helper()
	return decode[erasureReply](w.admin("POST", "/admin/citizens/"+who+"/erase", `{"reason":"Pedido 12/2026"}`).want(200))
}

func TestAnExportHasAllOfOnePersonAndNothingElse(t *testing.T) {
	withMailOnBoth(t, func(t *testing.T, w mailWorld) {
		ana, beto := w.resident("anita"), w.resident("betito")
		w.authorise(beto.ID, ana.ID)
		w.api("POST", "/citizens/"+beto.ID+"/notifications/"+beto.noticeID+"/acknowledge", "", "Portal-Actor", ana.ID).want(200)
		w.notify(sampleNotice(beto.Citizen, "Otro expediente de betito", "Otra cédula"))
		// GDI has her a second time, under another spelling of her CUIL.
		twin, err := w.sim.AddCitizen(gditest.Citizen{FullName: ana.FullName, CountryID: ana.CountryID[:2] + "-" + ana.CountryID[2:10] + "-" + ana.CountryID[10:]})
		must(t, err)
		w.notify(sampleNotice(twin, "Segunda identidad", "Cédula"))
		clerk := w.member("Marta Mostrador", "desk")
		clerk.post("/admin/notificaciones/"+ana.noticeID+"/entrega", "note=Entregó+Marta").want(200)
		clerk.get("/admin/personas/" + ana.portalID).want(200)

		var secrets, events []string
		must(t, w.db.Select(t.Context(), &secrets, `SELECT hash FROM tokens UNION SELECT hash FROM sign_in_links UNION SELECT hash FROM email_requests`))
		must(t, w.db.Select(t.Context(), &events, `SELECT line FROM ledger_events WHERE line LIKE $1`, `%"citizen_id":"`+ana.portalID+`"%`))
		for who, r := range map[string]response{
			"the API":     w.admin("GET", "/admin/citizens/"+ana.CountryID+"/export", ""),
			"the console": clerk.get("/admin/personas/" + ana.portalID + "/exportar"),
			"her account": ana.pages.get("/cuenta/datos"),
		} {
			files := unzipped(r)
			for name, text := range files {
				if filepath.Ext(name) == ".json" && !json.Valid([]byte(text)) {
					t.Errorf("%s is no JSON: %.300s", name, text)
				}
			}
			all := fmt.Sprint(files)
			contains(t, who, files["LEAME.txt"], townName, "Nombre anita", "notificaciones.json", "Los PDF")
			contains(t, who, files["persona.json"], "ahora.anita@example.org", ana.ID, twin.ID, `"email_removed": false`)
			contains(t, who, files["notificaciones.json"], "Cédula de anita", "Segunda identidad", `"opened_at": null`, `"handed_over_at": "20`)
			contains(t, who, files["contenido-de-tramites/"+ana.small.id+".json"], "corto-anita")
			contains(t, who, files["contenido-de-tramites/"+ana.large.id+".json"], "largo-anita", "xx</p>")
			contains(t, who, files["eventos.jsonl"], events...)
			contains(t, who, files["actividad.json"], `"actor": "desk"`, `"actor": "PORTAL_API_TOKEN"`)
			contains(t, who, all, "documents.notified", "nuevo.anita@example.org", "autorizaciones.json")
			lacks(t, who, all, "betito", beto.ID, beto.CountryID, beto.noticeID, beto.small.id, "Marta", "%PDF", "/cuenta/correo/")
			lacks(t, who, all, secrets...)
		}
		equal(t, "notices opened", len(slices.DeleteFunc(w.events(ledger.NoticeOpened), func(e ledger.Event) bool { return e.Data.CitizenID == beto.portalID })), 0)
		var looks []string
		must(t, w.db.Select(t.Context(), &looks, `SELECT actor_kind FROM audit_log WHERE action = 'citizen.export' ORDER BY actor_kind`))
		equal(t, "exports on record", looks, []string{"staff", "token"})

		w.admin("GET", "/admin/citizens/"+inesCUIL+"/export", "").want(404)
		w.api("GET", "/admin/citizens/"+ana.ID+"/export", "").want(401)
		w.staff("Olga Sistemas", "operator").get("/admin/personas/" + ana.portalID + "/exportar").want(403)
	}, withArchive)
}

func TestAnExportThatFailsMidwayIsNoZIP(t *testing.T) {
	t.Parallel()
	w := newMailWorld(t, dbtest.SQLite(t))
	ana := w.resident("anita")
	must(t, os.RemoveAll(filepath.Join(w.settings.DataDir, blobDir, "filings")))

	req, err := http.NewRequestWithContext(t.Context(), http.MethodGet, w.url+"/api/v1/admin/citizens/"+ana.ID+"/export", nil)
	must(t, err)
	req.Header.Set("Authorization", w.token("Legales", "admin")[1])
	var received []byte
	resp, err := transport.RoundTrip(req)
	if err == nil {
		defer resp.Body.Close()
		received, err = io.ReadAll(resp.Body)
	}
	if _, zipErr := zip.NewReader(bytes.NewReader(received), int64(len(received))); err == nil || zipErr == nil {
		t.Errorf("the download ended with %v, and opening it with %v", err, zipErr)
	}
	contains(t, "the log", w.logs.String(), "cut short")
}

func TestAnErasureLeavesNoAddressOrContentAnywhere(t *testing.T) {
	withMailOnBoth(t, func(t *testing.T, w mailWorld) {
		w.smtp.Refuse(451, 0) // so mail stays in the queue
		ana, beto := w.resident("anita"), w.resident("betito")
		w.authorise(ana.ID, beto.ID)
		w.authorise(beto.ID, ana.ID)
		link := w.signInLink(ana.ID, "")
		w.sim.FailNextSignatures(2, "unknown")
		stuck := w.file(ana.ID, filingWith("trabado-anita", 300_000))
		stuck.reaches("needs_attention signature_failed")
		erasable := []string{"antes.anita@", "ahora.anita@", "nuevo.anita@", "nuevoanita@", "corto-anita", "largo-anita"}
		contains(t, "the portal before", w.everything(), erasable...)

		w.admin("POST", "/admin/citizens/"+ana.ID+"/erase", `{"reason":"  "}`).want(422)
		w.admin("POST", "/admin/citizens/"+inesCUIL+"/erase", `{"reason":"Nadie"}`).want(404)
		first := w.erase(ana.CountryID)
		erased := map[string]int{}
		for _, item := range first.Erased {
			erased[item.Kind] = item.Count
		}
		equal(t, "erased", erased, map[string]int{
			"email": 1, "mandates": 2, "filing_contents": 2, "sessions": 1, "sign_in_links": 2, "email_requests": 1, "queued_mail": 3,
		})
		for _, item := range []heldReply{{"filing_contents", "under_way", 1}, {"notifications", "record", 1}, {"filings", "record", 3}} {
			equal(t, fmt.Sprint("kept has ", item), slices.Contains(first.Kept, item), true)
		}
		after := w.everything()
		lacks(t, "the portal after", after, erasable...)
		contains(t, "the portal after", after, "trabado-anita", "Cédula de anita", "antes.betito@", "ahora.betito@", "corto-betito", "largo-betito")

		ana.pages.get("/cuenta").want(401)
		w.visitor().get(link).want(410)
		beto.pages.get("/cuenta").want(200)
		w.api("GET", "/citizens/"+ana.ID+"/notifications", "", "Portal-Actor", beto.ID).want(404)
		w.api("GET", "/citizens/"+beto.ID+"/notifications", "", "Portal-Actor", ana.ID).want(404)
		w.api("GET", "/citizens/"+ana.ID+"/notifications/"+ana.noticeID+"/receipt", "").want(200)
		equal(t, "a repeat", w.erase(ana.ID).Erased, []heldReply{})

		w.smtp.Refuse(0, 0)
		stuck.resolve(`{"action":"resubmit","reason":"GDI is mended"}`).want(200)
		stuck.reaches("signed")
		equal(t, "once it has finished", w.erase(ana.ID).Erased, []heldReply{{"filing_contents", "", 1}})
		lacks(t, "the portal at last", w.everything(), "trabado-anita")
		w.advance(12 * alertQuiet)
		recipients := map[string]bool{}
		for _, m := range w.smtp.Taken() {
			recipients[m.To] = true
		}
		mailed := strings.Join(slices.Collect(maps.Keys(recipients)), " ")
		contains(t, "who was mailed", mailed, "betito")
		lacks(t, "who was mailed", mailed, "anita")

		_, err := w.ledger.Verify(t.Context(), nil)
		must(t, err)
		var reasons []string
		must(t, w.db.Select(t.Context(), &reasons, `SELECT reason FROM audit_log WHERE action = 'citizen.erase'`))
		equal(t, "erasures on record", reasons, slices.Repeat([]string{"Pedido 12/2026"}, 3))
	})
}

func TestABlobThatAnErasureCouldNotDeleteGoesLater(t *testing.T) {
	t.Parallel()
	w := newMailWorld(t, dbtest.SQLite(t))
	ana := w.resident("anita")
	// A folder with something in it cannot be deleted as a file is.
	blob := filepath.Join(w.settings.DataDir, blobDir, "filings", ana.large.id[34:], ana.large.id)
	must(t, os.Rename(blob, blob+".aside"))
	must(t, os.MkdirAll(filepath.Join(blob, "busy"), 0o700))
	w.admin("POST", "/admin/citizens/"+ana.ID+"/erase", `{"reason":"Pedido"}`).want(500)

	must(t, os.RemoveAll(blob))
	must(t, os.Rename(blob+".aside", blob))
	w.settle()
	equal(t, "the blob exists", exists(blob), false)
}

func TestTheLegalOfficeErasesInTheConsole(t *testing.T) {
	t.Parallel()
	w := newMailWorld(t, dbtest.SQLite(t))
	ana := w.resident("anita")
	path := "/admin/personas/" + ana.portalID + "/suprimir"
	clerk, legal := w.staff("Marta Mostrador", "desk"), w.staff("Luis Legales", "legal")
	clerk.get(path).want(403)
	clerk.post(path, "reason=Pedido&confirm=true").want(403)
	clerk.post(path, "").want(403)

	once := legal.get(path).says(200, "Nombre anita").find(`name="once" value="(\w+)"`)[0]
	legal.post(path, "reason=Pedido+7").says(422, "Marcá la casilla", ">Pedido 7<")
	legal.post(path, "confirm=true").says(422, "Escribí el motivo", "checked")
	ana.pages.get("/cuenta").says(200, "ahora.anita@")
	for range 2 {
		legal.post(path, "reason=Pedido+7&confirm=true&once="+once).says(200, "Se suprimió todo", "Dirección de correo (1)", "Notificaciones (1)")
	}
	legal.post(path, "reason=Otro&confirm=true").says(200, "No quedaba nada")
}
