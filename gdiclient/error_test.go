package gdiclient_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"strings"
	"testing"
	"time"
	"unicode/utf8"

	"github.com/gdi-portal/gdi-portal/gdiclient"
)

func gdiError(text string) string {
	return string(must(json.Marshal(map[string]string{"error": text})))
}

func TestRepliesAreClassified(t *testing.T) {
	t.Parallel()
	const page = "<html>Servidor ocupado</html>"
	for _, c := range []struct {
		status     int
		text, body string // GDI's text, or some other body
		kind       gdiclient.Kind
		unanswered bool
	}{
		{400, "Falta el campo monto", "", gdiclient.KindRefused, false},
		{400, "Error al subir el PDF a almacenamiento", "", gdiclient.KindStorageOutage, false},
		{413, "", page, gdiclient.KindRefused, false},
		{422, "Sin webhook", "", gdiclient.KindRefused, false},
		{401, "API Key inválida", "", gdiclient.KindUnauthorized, false},
		{403, "Ciudadano bloqueado", "", gdiclient.KindForbidden, false},
		{404, "No encontrado", "", gdiclient.KindNotFound, false},
		{404, "", `{"error":{"status":404}}`, gdiclient.KindNotFound, false},
		{408, "", page, gdiclient.KindFault, false},
		{409, "Hay una solicitud en curso", "", gdiclient.KindInProgress, false},
		{409, "Clave usada con OTRO CONTENIDO", "", gdiclient.KindKeyReused, false},
		{409, "Todavía se está creando", "", gdiclient.KindCaseCreating, false},
		{409, "Todavia se esta creando", "", gdiclient.KindCaseCreating, false},
		{409, "SE ESTÁ CREANDO", "", gdiclient.KindCaseCreating, false},
		{409, "se esta\u0301 creando", "", gdiclient.KindCaseCreating, false},
		{409, "Ya fue propuesto", "", gdiclient.KindAlreadyProposed, false},
		{409, "Debe estar firmado", "", gdiclient.KindNotSigned, false},
		{409, "Otra cosa", "", gdiclient.KindConflict, false},
		{429, "Demasiadas", "", gdiclient.KindRateLimited, false},
		{500, "Error interno", "", gdiclient.KindFault, true},
		{504, "", page, gdiclient.KindFault, true},
		{503, "Servidor ocupado, reintente", "", gdiclient.KindFault, false},
		{503, "Migraciones pendientes", "", gdiclient.KindUnavailable, false},
		{503, "", page, gdiclient.KindFault, true},
		{405, "", page, gdiclient.KindUnexpected, false},
		{200, "", page, gdiclient.KindFault, true},
		{202, "", `null`, gdiclient.KindFault, true},
		{202, "", `{"success":true}`, gdiclient.KindFault, true},
		{202, "", `{"document_id":"d"}` + strings.Repeat(" ", 16<<20), gdiclient.KindFault, true},
	} {
		if c.text != "" {
			c.body = gdiError(c.text)
		}
		e := failure(t, file(t.Context(), serve(t, answer(c.status, c.body))))
		if e.Op != "CreateDocument" || e.Status != c.status || e.Kind != c.kind || e.Message != c.text ||
			e.FromGDI != (c.text != "") || e.Unanswered != c.unanswered || e.CorrelationID == "" {
			t.Errorf("%d %.40s: got %#v", c.status, c.body, e)
		}
	}
}

func TestErrorCarriesWhatSupportAsksFor(t *testing.T) {
	t.Parallel()
	e := failure(t, file(t.Context(), serve(t, answer(500, `{"error":"Error interno","code":"db"}`, "X-Correlation-ID", "theirs", "Retry-After", "42"))))
	const want = "gdiclient: CreateDocument: fault (HTTP 500): Error interno; it may have taken effect; correlation ID theirs"
	if e.Error() != want || e.Code != "db" || e.RetryAfter != 42*time.Second {
		t.Errorf("got %q, %#v", e, e)
	}

	sent := make(chan string, 1)
	e = failure(t, file(t.Context(), serve(t, func(_ http.ResponseWriter, r *http.Request) {
		sent <- r.Header.Get("X-Correlation-ID")
		panic(http.ErrAbortHandler)
	})))
	if id := <-sent; id == "" || e.CorrelationID != id || e.Kind != gdiclient.KindNoReply || e.Status != 0 || !e.Unanswered {
		t.Errorf("sent %q, got %#v", id, e)
	}
}

func TestCutRefusalIsNotFinal(t *testing.T) {
	t.Parallel()
	e := failure(t, file(t.Context(), serve(t, func(w http.ResponseWriter, r *http.Request) {
		_, _ = io.Copy(io.Discard, r.Body) // hanging up on unread bytes would reset the connection
		answer(400, `{"error":"Error al sub`, "Content-Length", "100")(w, r)
	})))
	if e.Kind != gdiclient.KindFault || e.Unanswered || !errors.Is(e, io.ErrUnexpectedEOF) {
		t.Errorf("got %v", e)
	}
}

func TestUnansweredOnlyIfItCouldHaveBeenWritten(t *testing.T) {
	t.Parallel()
	cause := errors.New("the transport failed")
	for name, c := range map[string]struct {
		transport  http.RoundTripper
		unanswered bool
	}{
		"no connection": {&http.Transport{DialContext: func(context.Context, string, string) (net.Conn, error) { return nil, cause }}, false},
		"withheld":      {transportFunc(func(*http.Request) (*http.Response, error) { return nil, cause }), false},
		"read by a transport that reports no connections": {transportFunc(func(r *http.Request) (*http.Response, error) {
			return nil, errors.Join(cause, errOf(io.ReadAll(r.Body)))
		}), true},
	} {
		e := failure(t, file(t.Context(), serve(t, answer(202, ""), gdiclient.WithTransport(c.transport))))
		if e.Kind != gdiclient.KindNoReply || e.Unanswered != c.unanswered || !errors.Is(e, cause) {
			t.Errorf("%s: got %v", name, e)
		}
	}

	ctx, cancel := context.WithCancel(t.Context())
	c := serve(t, func(_ http.ResponseWriter, r *http.Request) {
		_, _ = io.Copy(io.Discard, r.Body)
		cancel()
		<-r.Context().Done()
	})
	for _, unanswered := range []bool{true, false} { // cancelled on the way, then beforehand
		if e := failure(t, file(ctx, c)); e.Unanswered != unanswered || !errors.Is(e, context.Canceled) {
			t.Errorf("got %v, want unanswered = %t", e, unanswered)
		}
	}
}

func TestErrorsHoldNothingPrivate(t *testing.T) {
	t.Parallel()
	const id, passport, name = "6F1D0C52-3B7E-4C1A-9D44-0A8E5B7C2F10", "AB 12345", "Inés Muñoz"
	for private, call := range map[string]func(*gdiclient.Client) error{
		apiKey:              func(c *gdiclient.Client) error { return errOf(c.DocumentTypes(t.Context())) },
		strings.ToLower(id): func(c *gdiclient.Client) error { return errOf(c.Cases(t.Context(), id)) },
		cuil:                func(c *gdiclient.Client) error { return errOf(c.Cases(t.Context(), id)) },
		"27-28.456.123-1":   func(c *gdiclient.Client) error { return errOf(c.Cases(t.Context(), cuil)) },
		passport:            func(c *gdiclient.Client) error { return errOf(c.Citizen(t.Context(), passport)) },
		name: func(c *gdiclient.Client) error {
			return errOf(c.UpsertCitizen(t.Context(), gdiclient.CitizenRequest{FullName: name}))
		},
		"https://pdf.example/a.pdf?X-Amz-Signature=CANARY": func(c *gdiclient.Client) error { return file(t.Context(), c) },
	} {
		e := failure(t, call(serve(t, answer(404, gdiError("Sin\x00 datos de '"+private+" en\nIF-2026-00000872-MSOL")))))
		if want := "Sin datos de '[redacted] en IF-2026-00000872-MSOL"; e.Message != want || !strings.Contains(e.Error(), want) {
			t.Errorf("%s: got %q", private, e)
		}
		e = failure(t, call(serve(t, nil, gdiclient.WithTransport(transportFunc(func(r *http.Request) (*http.Response, error) {
			return nil, fmt.Errorf("get %s: %s failed", r.URL, private)
		})))))
		if !strings.Contains(e.Error(), "no reply: get [redacted] [redacted] failed") {
			t.Errorf("%s: got %q", private, e)
		}
	}

	e := failure(t, file(t.Context(), serve(t, answer(400, gdiError(strings.Repeat("ñ", 5000)), "X-Correlation-ID", "a\xffb"))))
	if utf8.RuneCountInString(e.Message) != 1000 || !utf8.ValidString(e.Error()) {
		t.Errorf("got %q", e)
	}
}

func TestRedirectsAreNotFollowed(t *testing.T) {
	t.Parallel()
	for _, status := range []int{301, 302, 303, 307, 308} {
		requests := 0
		c := must(gdiclient.New("https://gdi.example", apiKey, inMemory(func(w http.ResponseWriter, r *http.Request) {
			requests++
			http.Redirect(w, r, "https://other.example/", status)
		})))
		if e := failure(t, errOf(c.Cases(t.Context(), cuil))); e.Kind != gdiclient.KindUnexpected || e.Status != status || requests != 1 {
			t.Errorf("got %v after %d requests", e, requests)
		}
	}
}
