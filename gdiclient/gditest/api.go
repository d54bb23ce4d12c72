package gditest

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"html"
	"io"
	"maps"
	"net/http"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/google/uuid"
)

const (
	apiBase         = "/api/v1/tad"
	maxRequestBytes = 36 << 20
	urlRoute        = "GET /cases/{id}/documents/{document_id}/url"
)

// access is what a route asks of X-Citizen-ID.
type access int

const (
	municipality access = iota // nothing
	reader                     // a citizen who is not bloqueado
	writer                     // a citizen who is validado
)

type route struct {
	pattern string
	access  access
	handle  func(*Simulator, *call) reply // called without the lock
}

var routes = []route{
	{"POST /citizens", municipality, (*Simulator).postCitizen},
	{"GET /citizens/{id}", municipality, (*Simulator).getCitizen},
	{"PATCH /citizens/{id}", municipality, (*Simulator).patchCitizen},
	{"GET /document-types", municipality, (*Simulator).getDocumentTypes},
	{"GET /document-types/{id}/fields", municipality, (*Simulator).getFields},
	{"GET /case-templates", municipality, (*Simulator).getCaseTemplates},
	{"POST /documents", writer, (*Simulator).postDocument},
	{"GET /documents/{id}", reader, (*Simulator).getDocument},
	{"POST /cases", writer, (*Simulator).postCase},
	{"GET /cases", reader, (*Simulator).getCases},
	{"GET /cases/{id}", reader, (*Simulator).getCase},
	{urlRoute, reader, (*Simulator).getDocumentURL},
	{"POST /cases/{id}/propose", writer, (*Simulator).propose},
	{"POST /webhook/test", municipality, (*Simulator).testWebhook},
}

func (s *Simulator) mountAPI() {
	for _, rt := range routes {
		method, path, _ := strings.Cut(rt.pattern, " ")
		s.mux.HandleFunc(method+" "+apiBase+path, func(w http.ResponseWriter, r *http.Request) { s.serveAPI(w, r, rt) })
	}
	s.mux.HandleFunc("GET "+coverPollPath+"{id}", func(w http.ResponseWriter, _ *http.Request) {
		refuse(http.StatusUnauthorized, "X-User-ID header requerido para REST API").write(w)
	})
}

// call is one API request on its way through a route.
type call struct {
	*http.Request
	body     []byte
	bodyHash string
	tooLarge bool
	citizen  *citizen        // on routes that ask for one
	delay    time.Duration   // how long a Fault makes it take
	await    <-chan struct{} // if set by the route, holds back the reply
}

// id returns a UUID from the path as the simulator stores it.
func (c *call) id(name string) string { return strings.ToLower(c.PathValue(name)) }

func (s *Simulator) serveAPI(w http.ResponseWriter, r *http.Request, rt route) {
	body, err := io.ReadAll(http.MaxBytesReader(w, r.Body, maxRequestBytes))
	_, tooLarge := errors.AsType[*http.MaxBytesError](err)
	if err != nil && !tooLarge {
		dropConnection()
	}
	c := &call{Request: r, body: body, bodyHash: hexSHA256(body), tooLarge: tooLarge}
	record := &Request{
		Method:         r.Method,
		Route:          rt.pattern,
		CorrelationID:  cmp.Or(r.Header.Get("X-Correlation-ID"), uuid.NewString()),
		IdempotencyKey: r.Header.Get("Idempotency-Key"),
	}
	if len(body) > 0 {
		record.BodySHA256 = c.bodyHash
	}

	s.lock()
	record.Time = s.now()
	s.history.requests = append(s.history.requests, record)
	outage := s.faults.api
	fault := s.faults.next(rt.pattern)
	c.delay = fault.Delay
	delayed := s.timer(fault.Delay)
	var rep reply
	if fault.reachesGDI() {
		rep = s.admit(c, rt)
	}
	s.mu.Unlock()

	if fault.reachesGDI() && rep.status == 0 {
		rep = rt.handle(s, c)
	}
	if fault.Status != 0 {
		rep = fault.reply()
	}

	s.lock()
	record.Status, record.Dropped = rep.status, fault.Drop || outage == Disconnect || outage == CutOff
	s.mu.Unlock()
	s.cfg.Logger.InfoContext(r.Context(), "request", "route", rt.pattern, "status", rep.status, "dropped", record.Dropped)

	s.wait(c, delayed)
	s.wait(c, c.await)
	if !fault.HTML {
		w.Header().Set("X-Correlation-ID", record.CorrelationID)
	}
	switch {
	case outage == CutOff:
		cutOff(w, bytes.NewReader(rep.body), int64(len(rep.body)))
	case record.Dropped:
		dropConnection()
	default:
		rep.write(w)
	}
}

// timer returns a channel that is closed once d has passed, or nil for no time.
func (s *Simulator) timer(d time.Duration) <-chan struct{} {
	if d <= 0 {
		return nil
	}
	done := make(chan struct{})
	s.after(d, func() { close(done) })
	return done
}

// wait holds back a reply until done, if there is one, is closed.
func (s *Simulator) wait(c *call, done <-chan struct{}) {
	if done == nil {
		return
	}
	select {
	case <-done:
	case <-c.Context().Done():
		dropConnection()
	case <-s.life.Done():
		dropConnection()
	}
}

// admit makes the checks that all routes share. The zero reply lets c through.
func (s *Simulator) admit(c *call, rt route) reply {
	if s.old && rt.pattern == urlRoute {
		return reply{http.StatusNotFound, http.Header{"Content-Type": {"text/plain; charset=utf-8"}}, []byte("Not Found")}
	}
	if c.Header.Get("X-API-Key") != s.apiKey {
		return refuse(http.StatusUnauthorized, "API Key inválida o ausente")
	}
	if rep := s.limits.take(c, rt.pattern, s.now()); rep.status != 0 {
		return rep
	}
	if c.tooLarge {
		return refuse(http.StatusRequestEntityTooLarge, "La solicitud supera el tamaño máximo de 36 MB")
	}
	if rt.access == municipality {
		return reply{}
	}
	return s.identify(c, rt.access)
}

type reply struct {
	status int
	header http.Header
	body   []byte
}

func answer(status int, v any) reply {
	return reply{status, http.Header{"Content-Type": {"application/json"}}, mustJSON(v)}
}

// refuse is an error as GDI writes it.
func refuse(status int, text string) reply { return answer(status, map[string]string{"error": text}) }

func (r reply) write(w http.ResponseWriter) {
	maps.Copy(w.Header(), r.header)
	w.WriteHeader(r.status)
	_, _ = w.Write(r.body) // a client that left is not the simulator's fault
}

// mustJSON encodes one of the package's own types, which cannot fail.
func mustJSON(v any) []byte {
	b, err := json.Marshal(v)
	if err != nil {
		panic(err)
	}
	return b
}

// nullable is a string that is null on the wire when empty.
type nullable string

func (n nullable) MarshalJSON() ([]byte, error) {
	if n == "" {
		return []byte("null"), nil
	}
	return json.Marshal(string(n))
}

// complaint is GDI's text for content that it refuses with 400. It is empty
// when there is nothing to complain of.
type complaint string

func complain(format string, args ...any) complaint { return complaint(fmt.Sprintf(format, args...)) }

func (c complaint) reply() reply { return refuse(http.StatusBadRequest, string(c)) }

// object is a request's JSON. Unlike a struct, it matches names in their exact
// case, as GDI does.
type object map[string]any

func parseObject(body []byte) (object, complaint) {
	var o object
	if !utf8.Valid(body) || json.Unmarshal(body, &o) != nil || o == nil {
		return nil, "El body debe ser un objeto JSON válido"
	}
	return o, ""
}

// text returns a required string without the space around it.
func (o object) text(name string) (string, complaint) {
	text, _ := o[name].(string)
	if text = strings.TrimSpace(text); text == "" {
		return "", complain("'%s' es requerido y debe ser un texto", name)
	}
	return text, ""
}

var escaper = strings.NewReplacer("&", "&amp;", "<", "&lt;", ">", "&gt;", "\u00a0", "&nbsp;")

// escape returns a name or a reference as GDI's sanitiser leaves it. It reads
// the text as HTML, so an entity that was typed is not escaped a second time.
func escape(text string) string { return escaper.Replace(html.UnescapeString(text)) }

func hexSHA256(b []byte) string {
	sum := sha256.Sum256(b)
	return hex.EncodeToString(sum[:])
}

func isUUID(s string) bool { return len(s) == 36 && uuid.Validate(s) == nil }
