package e2e

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"path"
	"regexp"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/gdi-portal/gdi-portal/gdiclient/gditest"
	"github.com/gdi-portal/gdi-portal/portal"
	"github.com/gdi-portal/gdi-portal/store"
)

// subjectMark is in the subject's name and in the titles of all that is theirs.
const subjectMark = "Reservado"

// accessWorld has the callers and the things of testdata/access.txt.
type accessWorld struct {
	mailWorld
	callers                     []caller
	subject                     gditest.Citizen
	pages, clerk, administrator visitor
	receiver                    string // where endpoints point

	// things has the placeholders that stand for one thing throughout.
	things map[string]string
	stuck  []string // filings that wait for a decision
	serial int
}

type withID struct{ ID string }

func newAccessWorld(t *testing.T, db store.Config, options ...option) *accessWorld {
	receiver := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusBadGateway) }))
	t.Cleanup(receiver.Close)
	_, oidc := withOIDC(t)
	w := &accessWorld{receiver: receiver.URL}
	w.mailWorld = newMailWorld(t, db, append(options, oidc, withNotificado, func(c *portal.Config, _ *gditest.Config) {
		c.RelayAllow, c.LoginURL = []string{receiver.Listener.Addr().String()}, receiver.URL
	})...)

	const decisions = 7 // two rows, once for all who are refused and once for each who is served
	w.sim.StallNextSignatures(decisions)
	for filer := w.citizen(); len(w.stuck) < decisions; {
		w.stuck = append(w.stuck, w.file(filer.ID, plainFiling).id)
	}
	w.settle()
	w.advance(2 * time.Hour)

	w.addThings()
	w.addCallers()
	return w
}

const accessDefinition = `{"title":"Reclamo","summary":"Contanos.","category":"Calles","published":true,"document_type_acronym":"PROV",` +
	`"steps":[{"title":"El problema","fields":[{"name":"detalle","type":"text","label":"Detalle"}]}],"attachments":[{"name":"foto","label":"Foto"}]}`

func (w *accessWorld) addThings() {
	endpoint := decode[withID](w.admin("POST", "/admin/endpoints", `{"url":"`+w.receiver+`","event_types":["notification.available"]}`).want(201)).ID
	var err error
	w.subject, err = w.sim.AddCitizen(gditest.Citizen{FullName: "Ana " + subjectMark})
	must(w.t, err)
	n, noticePath := w.notice(sampleNotice(w.subject, "Expediente "+subjectMark, "Oficio "+subjectMark))
	callback := items[withID](w.world, "/admin/callbacks")[0].ID
	filing := w.file(w.subject.ID, strings.Replace(plainFiling, "Reclamo", subjectMark, 1)).reaches("signed")
	w.callback("{").want(200)
	w.notificado(mailingEvent("notification.sent", 1), 0, notificadoSecret).want(200)
	w.pages, w.clerk, w.administrator = w.signedIn(w.subject.ID), w.staff("desk", "desk"), w.staff("administrator", "admin")
	w.pages.askFor("ana@example.org").want(200)
	emailLink := w.linksTo("ana@")[0]

	w.things = map[string]string{
		"subject": filing.CitizenID, "notice": path.Base(noticePath), "case": n.Case.ID, "case-document": n.Documents[0].ID,
		"filing": filing.ID, "document": *filing.DocumentID, "mailing": path.Base(mailingRoute), "form-type": "16",
		"callback": callback, "invalid-callback": items[withID](w.world, "/admin/callbacks?status=invalid")[0].ID,
		"endpoint": endpoint, "delivery": items[withID](w.world, "/admin/endpoints/"+endpoint+"/deliveries")[0].ID,
		"member": w.invite("Invitado", "desk").ID, "invitation": path.Base(w.invite("Invitada", "desk").URL),
		"email-link": path.Base(emailLink), "admin-token": adminToken, "definition": accessDefinition,
		"now": w.now().Format(time.RFC3339), "year": strconv.Itoa(w.now().Year()),
		"gdi-callback": notified(inesID, inesCUIL, "", "a"), "notificado-callback": mailingEvent("notification.sent", 2),
	}
	w.things["pdf-link"] = path.Base(pdfLink(w.world, "/citizens/"+w.subject.ID+"/documents/"+*filing.DocumentID+"/pdf-link"))
	for _, name := range []string{"mandate", "procedure", "sign-in-link"} {
		w.things[name] = w.fresh(name)
	}
	for _, name := range []string{"draft", "desk-draft"} {
		w.things[name] = w.fresh(name)
		w.things[name+"-file"] = w.things["its-file"]
	}
	w.things["step"], w.things["reply-procedure"] = "1", "respuesta"
	w.publishForm("respuesta", strings.Replace(accessDefinition, "{", `{"reply":true,`, 1))
	w.inject(gditest.Fault{Route: postDocuments, Count: 1, Status: http.StatusBadRequest})
	w.things["refused-filing"] = w.pages.formAt("/tramites/borradores/" + w.fresh("draft")).sendForm()
	w.settle()
}

// fill replaces a row's placeholders. Each {new-…} is made anew, since using it
// uses it up, and an {its-…} that follows belongs to it.
func (w *accessWorld) fill(r accessRow) accessRow {
	thing := func(name string) string {
		name = strings.Trim(name, "{}")
		if kind, isNew := strings.CutPrefix(name, "new-"); isNew {
			return w.fresh(kind)
		} else if w.things[name] == "" {
			w.t.Fatalf("%s: there is no {%s}", r, name)
		}
		return w.things[name]
	}
	r.path, r.body = placeholder.ReplaceAllStringFunc(r.path, thing), placeholder.ReplaceAllStringFunc(r.body, thing)
	return r
}

func (w *accessWorld) fresh(kind string) string {
	w.serial++
	name := fmt.Sprint("prueba-", w.serial)
	day := w.now().AddDate(0, 0, 1+w.serial).Format(time.DateOnly)
	created := func(path, body string) string { return decode[withID](w.admin("POST", path, body).want(201)).ID }
	switch kind {
	case "name":
		return name
	case "address":
		return name + "@example.org"
	case "url":
		return w.receiver + "/" + name
	case "day":
		return day
	case "cuil": // of someone whom only GDI knows
		return w.citizen().CountryID
	case "citizen":
		c := w.citizen()
		w.api("PUT", "/citizens/"+c.ID, `{"email":"`+name+`@example.org"}`).want(200)
		_, id := w.personPath(c.ID)
		return id
	case "notice":
		_, noticePath := w.notice(gditest.Notice{})
		return path.Base(noticePath)
	case "mandate":
		return w.mandate(w.subject.ID, w.citizen().ID, "read", "").ID
	case "held-mandate":
		return w.mandate(w.citizen().ID, w.subject.ID, "read", "").ID
	case "sign-in-link":
		return path.Base(w.signInLink(inesCUIL, ""))
	case "stuck-filing":
		id := w.stuck[0]
		w.stuck = w.stuck[1:]
		return id
	case "endpoint":
		return created("/admin/endpoints", `{"url":"`+w.fresh("url")+`","event_types":["filing.refused"]}`)
	case "secret-tag":
		return w.administrator.get("/admin/destinos/" + w.things["endpoint"]).find(`name="secret_tag" value="(\w+)"`)[0]
	case "token":
		return created("/admin/tokens", `{"name":"`+name+`","scopes":["read"]}`)
	case "rule":
		return created("/admin/notice-rules", `{"rule":"opened","source":"Ordenanza 2","from":"`+day+`"}`)
	case "holiday":
		w.admin("PUT", "/admin/calendar/days/"+day, `{"name":"Fiesta"}`).want(200)
		return day
	case "procedure":
		saved := w.admin("PUT", "/admin/procedures/"+name, accessDefinition).want(200)
		w.things["its-revision"] = strings.Trim(saved.Header.Get("ETag"), `"`)
		return name
	case "draft":
		return w.complete(w.pages.startForm(w.fresh("procedure")))
	case "desk-draft":
		return w.complete(formPage{w.clerk.post("/admin/personas/"+w.subject.ID+"/presentar", "tramite="+w.fresh("procedure")), w.clerk})
	case "receipt-code":
		if w.things[kind] == "" { // no use spoils it, but it takes Poppler to read
			receipt := w.pages.get("/notificaciones/" + w.things["notice"] + "/constancia")
			w.things[kind] = regexp.MustCompile(`/verificar/(\w+)`).FindStringSubmatch(receiptText(w.t, receipt))[1]
		}
		return w.things[kind]
	}
	w.t.Fatalf("there is no {new-%s}", kind)
	return ""
}

// complete fills in a draft up to its review, and returns its ID.
func (w *accessWorld) complete(first formPage) string {
	review := first.answer("detalle", subjectMark).upload(chosenFile{"foto", "foto.jpg", smallPhoto(w.t, 1)}).shows(200, "Revisá")
	w.things["its-file"] = review.find(`/archivos/([\w-]+)`)[0]
	w.things["its-revision"] = review.find(`name="_revision" value="(\d+)"`)[0]
	return path.Base(review.draft())
}
