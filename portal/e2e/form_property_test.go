package e2e

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/gdi-portal/gdi-portal/gdiclient/gditest"
	"github.com/gdi-portal/gdi-portal/internal/dbtest"
	"github.com/gdi-portal/gdi-portal/portal/internal/record/procedure"
)

// oddAnswers are right, wrong and borderline. The last of each fits any field of its type.
var oddAnswers = map[string][]string{
	"text":     {"", " ", "\u00a0", "a\x00b", "\xff", markup, strings.Repeat("ñ", 80), strings.Repeat("ñ", 81), "Ana"},
	"textarea": {"", "\r\n", "a\r\nb\x1f", strings.Repeat("😀", 20_000), strings.Repeat("a", 20_001), markup, "Hola"},
	"email":    {"", " ", "a@b", "a@b.", "a@.b", "Ana <a@b.c>", `"a b"@c.de`, "a\u00a0b@c.de", "ñ@ñ.ar", "a@[1.2.3.4]", " a@example.com "},
	"number":   {"", " ", "12,5", "1.234", "1.234,50", "-1", "-0", "007", ",5", "1e3", "NaN", "0x10", "13", "1000000000001", strings.Repeat("9", 400), " 2 "},
	"date":     {"", " ", "31/2/2026", "1/1/1899", "31/12/2200", "1/1/2201", "3/4/26", "2026-04-03", "03042026", "3/4/2026"},
	"select":   {"", " ", "otra", "DÉBITO", "De\u0301bito", "Transferencia", "Efectivo"},
	"boolean":  {"", " ", "on", "1", "FALSE", "false", "true"},
}

func randomProcedure(random *rand.Rand) procedure.Definition {
	d := procedure.Definition{Title: drawOne(random, "Pedido", strings.Repeat("ñ", 100), "<b>A & B</b>")}
	d.DocumentTypeAcronym = drawOne(random, gditest.PlainType, gditest.FormType, gditest.OptionalFormType)
	d.CaseTemplateID = drawOne(random, "", gditest.CaseTemplateID)
	conditions := []*procedure.Condition{nil}
	switch d.DocumentTypeAcronym {
	case gditest.FormType:
		conditions = append(conditions, &procedure.Condition{Field: "medio", Equals: "Efectivo"})
		d.Steps = []procedure.Step{{Title: "Pago", Fields: []procedure.Field{{Name: "titular"}, {Name: "monto"}, {Name: "fecha_pago"}, {Name: "medio"}}}}
		for _, name := range []string{"cuotas", "correo", "observaciones", "jubilado"} {
			d.Steps = append(d.Steps, procedure.Step{Title: name, When: drawOne(random, conditions...), Fields: []procedure.Field{{Name: name, Required: random.IntN(3) == 0}}})
		}
	case gditest.PlainType:
		for i := range random.IntN(5) {
			f := procedure.Field{Name: fmt.Sprint("dato", i), Label: "Dato", Required: random.IntN(2) == 0, Options: []string{"Efectivo", "Débito"}}
			f.Type = drawOne(random, "text", "textarea", "email", "number", "date", "select", "boolean")
			d.Steps = append(d.Steps, procedure.Step{Title: "Paso", When: drawOne(random, conditions...), Fields: []procedure.Field{f}})
			if choices := f.Choices(); choices != nil {
				conditions = append(conditions, &procedure.Condition{Field: f.Name, Equals: procedure.Choice(drawOne(random, choices...))})
			}
		}
	}
	for i := range random.IntN(3) {
		d.Attachments = append(d.Attachments, procedure.Attachment{
			Name: fmt.Sprint("archivo", i), Label: drawOne(random, "Foto", strings.Repeat("é", 200)), Required: random.IntN(2) == 0,
			DocumentTypeAcronym: drawOne(random, "", gditest.ImportedType), When: drawOne(random, conditions...),
		})
	}
	return d
}

func drawOne[T any](random *rand.Rand, from ...T) T { return from[random.IntN(len(from))] }

func TestWhateverAFormAcceptsGDIAccepts(t *testing.T) {
	t.Parallel()
	const forms, oddTries = 30, 6
	w := newWorld(t, dbtest.SQLite(t))
	v, random := w.signedIn(w.citizen().ID), rand.New(rand.NewPCG(12, 3))
	contents := []string{"", "a;b\n", "a\x00b", "%PDF", pdfOfSize(1), "\r\n" + pdfOfSize(2), "\xff\xd8\xff", smallPhoto(t, 2), smallPhoto(t, 1)}
	for n := range forms {
		definition, err := json.Marshal(procedure.Document{Definition: randomProcedure(random), Published: true})
		must(t, err)
		slug := fmt.Sprint("tramite-", n)
		w.publishForm(slug, string(definition))
		resolved := decode[procedure.Document](w.admin("GET", "/admin/procedures/"+slug, ""))
		page := v.startForm(slug)
		for tries := 0; len(page.find(`name="(_revision)"`)) == 0; tries++ {
			choose := func(from []string) string {
				if tries >= oddTries {
					return from[len(from)-1]
				}
				return drawOne(random, from...)
			}
			var typed []string
			var files []chosenFile
			for _, name := range slices.Compact(page.find(`<(?:input|textarea|select)[^>]* name="([^"]*)"`)) {
				if field, step := resolved.Field(name); step >= 0 {
					typed = append(typed, name, choose(oddAnswers[field.Type]))
				} else if tries <= oddTries {
					files = append(files, chosenFile{name, drawOne(random, "a.pdf", "a.JPG", "a.csv", "a", "a.exe"), choose(contents)})
				}
			}
			if typed != nil {
				page = page.answer(typed...)
			} else {
				page = page.upload(files...)
			}
			if page.Status == 200 {
				tries = -1
			} else if page.want(422); tries > oddTries {
				t.Fatalf("%s refuses good answers: %s", definition, page.find(`class="error"[^>]*>([^<]*)`))
			}
		}
		page.sendForm()
	}
	w.settle()
	var statuses []string
	must(t, w.db.Select(t.Context(), &statuses, `SELECT status FROM filings`))
	equal(t, "documents at GDI", len(w.sim.State().Documents), len(statuses))
	if len(statuses) <= forms {
		t.Errorf("%d filings of %d forms: none had a part", len(statuses), forms)
	}
	equal(t, "statuses", slices.Compact(statuses), []string{"signed"})
}
