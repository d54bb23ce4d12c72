package e2e

import (
	"bytes"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"image"
	"image/jpeg"
	"io/fs"
	"mime/multipart"
	"net/url"
	"path/filepath"
	"strings"
	"testing"

	"github.com/gdi-portal/gdi-portal/gdiclient/gditest"
)

// shopProcedure has a step and an attachment that only a workshop is asked.
const shopProcedure = `{
	"title": "Habilitar un comercio", "published": true, "document_type_acronym": "PROV", "case_template_id": "` + gditest.CaseTemplateID + `",
	"steps": [
		{"title": "El local", "fields": [
			{"name": "domicilio", "type": "text", "label": "Domicilio", "required": true},
			{"name": "rubro", "type": "select", "label": "Rubro", "required": true, "options": ["kiosco", "taller"]},
			{"name": "notas", "type": "textarea", "label": "Notas"}]},
		{"title": "El taller", "when": {"field": "rubro", "equals": "taller"}, "fields": [
			{"name": "potencia", "type": "number", "label": "Potencia", "required": true, "max": 5000},
			{"name": "desde", "type": "date", "label": "Abre el"}]}],
	"attachments": [
		{"name": "plano", "label": "Plano del local", "required": true, "document_type_acronym": "IFGRA"},
		{"name": "motores", "label": "Lista de motores", "when": {"field": "rubro", "equals": "taller"}}]}`

func (w *world) publishForm(slug, definition string) {
	w.t.Helper()
	if r := w.admin("PUT", "/admin/procedures/"+slug, definition); r.Status/100 != 2 {
		w.t.Fatalf("publishing %s: %d %s", definition, r.Status, r.Body)
	}
}

// formPage is a page of a form, in the browser that shows it.
type formPage struct {
	response
	v visitor
}

func (v visitor) formAt(to string) formPage { return formPage{v.get(to), v} }

func (v visitor) startForm(slug string) formPage {
	v.w.t.Helper()
	return formPage{v.post("/tramites/iniciar/"+slug, ""), v}
}

// action is where the page's form is sent.
func (p formPage) action() string {
	p.t.Helper()
	found := p.find(`<form[^>]* action="([^"]*/borradores/[^"]*)"`)
	if len(found) != 1 {
		p.t.Fatalf("no form of a draft in a page of status %d: %s", p.Status, p.find(`(?s)<main(.*)</main>`))
	}
	return found[0]
}

// draft is the path of the page's draft.
func (p formPage) draft() string {
	p.t.Helper()
	return p.find(`action="([^"]*/borradores/[^/"]*)`)[0]
}

func (p formPage) shows(status int, parts ...string) formPage {
	p.t.Helper()
	p.says(status, parts...)
	return p
}

// answer sends a step. typed is pairs of name and text.
func (p formPage) answer(typed ...string) formPage {
	p.t.Helper()
	values := url.Values{}
	for i := 0; i < len(typed); i += 2 {
		values.Set(typed[i], typed[i+1])
	}
	return formPage{p.v.post(p.action(), values.Encode()), p.v}
}

// chosenFile is a file in a form's input.
type chosenFile struct{ input, name, content string }

func (p formPage) upload(files ...chosenFile) formPage {
	p.t.Helper()
	var body strings.Builder
	form := multipart.NewWriter(&body)
	for _, file := range files {
		part, err := form.CreateFormFile(file.input, file.name)
		must(p.t, err)
		_, err = part.Write([]byte(file.content))
		must(p.t, err)
	}
	must(p.t, form.Close())
	return formPage{p.v.follow(p.v.send("POST", p.action(), body.String(), "Content-Type", form.FormDataContentType())), p.v}
}

// pressSend presses the review's button, and follows no redirect.
func (p formPage) pressSend() response {
	p.t.Helper()
	return p.v.send("POST", p.action(), "_revision="+p.find(`name="_revision" value="(\d+)"`)[0])
}

// sendForm sends a review, and returns the filing's ID.
func (p formPage) sendForm() string {
	p.t.Helper()
	to, err := url.Parse(p.pressSend().want(303).Header.Get("Location"))
	must(p.t, err)
	return strings.TrimPrefix(to.Path, "/tramites/")
}

// reviewOfKiosk fills in shopProcedure the short way.
func (p formPage) reviewOfKiosk() formPage {
	p.t.Helper()
	return p.answer("domicilio", "Mitre 120", "rubro", "kiosco").upload(chosenFile{"plano", "plano.jpg", smallPhoto(p.t, 1)}).shows(200, "Revisá antes de enviar")
}

// smallPhoto differs for each n.
func smallPhoto(t *testing.T, n int) string {
	var photo strings.Builder
	must(t, jpeg.Encode(&photo, image.NewGray(image.Rect(0, 0, 40+n, 30)), nil))
	return photo.String()
}

type signedContent struct {
	HTML  string                     `json:"content_html"`
	Form  map[string]json.RawMessage `json:"form_data"`
	PDF   []byte                     `json:"pdf_base64"`
	Files []struct {
		Name    string `json:"file_name"`
		Content []byte `json:"content_base64"`
	} `json:"embedded_files"`
}

// contentAtGDI returns what GDI was sent for one of its small documents.
func (w *world) contentAtGDI(d gditest.Document) (content signedContent) {
	w.t.Helper()
	var bodies [][]byte
	must(w.t, w.db.Select(w.t.Context(), &bodies, `SELECT body FROM filing_bodies WHERE body IS NOT NULL`))
	for _, body := range bodies {
		if fmt.Sprintf("%x", sha256.Sum256(body)) == d.BodySHA256 {
			must(w.t, json.NewDecoder(bytes.NewReader(body)).Decode(&content))
			return content
		}
	}
	w.t.Fatalf("no filing has the content of %+v", d)
	return content
}

// heldByGDI settles, and words the simulator's documents and cases.
func (w *world) heldByGDI() (held []string) {
	w.t.Helper()
	w.settle()
	state := w.sim.State()
	for _, d := range state.Documents {
		held = append(held, fmt.Sprintf("%s %s: %s", d.Status, d.TypeAcronym, d.Reference))
	}
	for _, c := range state.Cases {
		held = append(held, fmt.Sprintf("case with %d", len(c.Proposed)))
	}
	return held
}

var shopAtGDI = []string{"signed PROV: Habilitar un comercio", "signed IFGRA: Plano del local", "case with 2"}

func (w *world) draftBlobs() (n int) {
	w.t.Helper()
	must(w.t, filepath.WalkDir(filepath.Join(w.settings.DataDir, blobDir), func(path string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() && strings.Contains(filepath.ToSlash(path), "/drafts/") {
			n++
		}
		return err
	}))
	return n
}
