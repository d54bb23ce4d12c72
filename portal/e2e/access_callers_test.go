package e2e

import (
	"io"
	"mime/multipart"
	"net/url"
	"strings"

	"github.com/gdi-portal/gdi-portal/webhook"
)

// callerKind groups the callers who are refused alike.
type callerKind int

const (
	anyOther callerKind = iota
	namedToken
	viaHeader
	citizenSession
	consoleSession
)

// caller is one of those that testdata/access.txt describes.
type caller struct {
	name   string
	kind   callerKind
	header []string
}

// addCallers also has each make one request, since a token or a mandate records its first use.
func (w *accessWorld) addCallers() {
	add := func(name string, kind callerKind, header ...string) {
		c := caller{name, kind, header}
		w.callers = append(w.callers, c)
		w.ask(c, accessRow{method: "GET", path: "/api/v1/citizens/" + w.subject.ID + "/notifications"})
	}
	// Unlike a browser, a caller sends their cookies to every path.
	session := func(name string, kind callerKind, v visitor) {
		console, err := url.Parse(w.url + "/admin")
		must(w.t, err)
		var cookies []string
		for _, cookie := range v.jar.Cookies(console) {
			cookies = append(cookies, cookie.String())
		}
		add(name, kind, "Cookie", strings.Join(cookies, "; "))
	}

	for _, name := range []string{"nobody", "gdi", "notificado"} {
		add(name, anyOther)
	}
	add("API_TOKEN", anyOther, "Authorization", "Bearer "+apiToken)
	add("ADMIN_TOKEN", anyOther, "Authorization", "Bearer "+adminToken)
	for _, scope := range []string{"citizens", "read", "events", "metrics", "admin"} {
		add(scope, namedToken, w.token(scope, scope)...)
	}
	revoked := decode[struct{ ID, Token string }](w.admin("POST", "/admin/tokens",
		`{"name":"revoked","scopes":["citizens","read","events","metrics","admin"]}`).want(201))
	w.admin("DELETE", "/admin/tokens/"+revoked.ID, "").want(204)
	add("revoked", anyOther, "Authorization", "Bearer "+revoked.Token)

	other := w.citizen()
	session("citizen", citizenSession, w.pages)
	session("other", citizenSession, w.signedIn(other.ID))
	add("as:none", viaHeader, "Authorization", "Bearer "+apiToken, "Portal-Actor", other.ID)
	for _, power := range []string{"read", "acknowledge", "file"} {
		representative := w.citizen()
		w.mandate(w.subject.ID, representative.ID, power, "")
		add("as:"+power, viaHeader, "Authorization", "Bearer "+apiToken, "Portal-Actor", representative.ID)
		v := w.signedIn(representative.ID)
		v.post("/representados/elegir", "por="+w.subject.ID).says(200, subjectMark)
		session("rep:"+power, citizenSession, v)
	}

	session("desk", consoleSession, w.clerk)
	for _, role := range []string{"legal", "operator"} {
		session(role, consoleSession, w.staff(role, role))
	}
	session("administrator", consoleSession, w.administrator)
	session("console", consoleSession, w.operator())
}

// ask sends a row, whose placeholders are filled, as a caller.
func (w *accessWorld) ask(c caller, r accessRow) response {
	w.t.Helper()
	contentType := "application/json"
	if strings.HasPrefix(r.body, fileField+"=") {
		r.body, contentType = w.multipart(r.body)
	} else if !r.under("/api/") && !r.under("/webhooks/") {
		contentType = "application/x-www-form-urlencoded"
	}
	header := append([]string{"Content-Type", contentType}, c.header...)
	switch c.name {
	case "gdi":
		scheme := webhook.GDI(gdiCallbackRoute)
		header = append(header, scheme.Header(), scheme.Sign(w.now(), []byte(r.body), w.settings.GDIWebhookSecret))
	case "notificado":
		scheme := webhook.Notificado()
		header = append(header, scheme.Header(), scheme.Sign(w.now(), []byte(r.body), notificadoSecret))
	}
	return w.request(r.method, w.url+r.path, r.body, header...)
}

// fileField, at the start of a row's body, makes it an upload.
const fileField = "archivo"

func (w *accessWorld) multipart(fields string) (body, contentType string) {
	var encoded strings.Builder
	form := multipart.NewWriter(&encoded)
	for field := range strings.SplitSeq(fields, "&") {
		name, value, _ := strings.Cut(field, "=")
		if name != fileField {
			must(w.t, form.WriteField(name, value))
			continue
		}
		file, err := form.CreateFormFile(name, "formulario.json")
		must(w.t, err)
		_, err = io.WriteString(file, value)
		must(w.t, err)
	}
	must(w.t, form.Close())
	return encoded.String(), form.FormDataContentType()
}
