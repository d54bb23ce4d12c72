package spreadsheet

import (
	"errors"
	"io"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"
	"time"
)

// fetch serves a row for each text and then, if there is one, the failure.
func fetch(t *testing.T, texts []string, failure error) (status int, body string, err error) {
	t.Helper()
	cfg := Config{Zone: time.FixedZone("", -3*60*60), Log: slog.New(slog.DiscardHandler)}
	columns := []Column[string]{
		Text("Texto", func(text string) string { return text }),
		Time("Fecha", func(string) *time.Time { return new(time.Date(2026, 11, 3, 1, 2, 3, 0, time.UTC)) }),
		Time("Nunca", func(string) *time.Time { return nil }),
	}
	rows := func(yield func(string, error) bool) {
		if !slices.ContainsFunc(texts, func(text string) bool { return !yield(text, nil) }) && failure != nil {
			yield("", failure)
		}
	}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if err := Send(cfg, w, r, "lista", columns, rows); err != nil {
			w.WriteHeader(http.StatusServiceUnavailable)
		}
	}))
	defer server.Close()
	request, err := http.NewRequestWithContext(t.Context(), http.MethodGet, server.URL, nil)
	if err != nil {
		t.Fatal(err)
	}
	reply, err := server.Client().Do(request)
	if err != nil {
		t.Fatal(err)
	}
	defer reply.Body.Close()
	content, err := io.ReadAll(reply.Body)
	return reply.StatusCode, string(content), err
}

func TestTextStaysText(t *testing.T) {
	for text, want := range map[string]string{
		"Muñoz, Inés":    "Muñoz, Inés",
		`a;"b"`:          `"a;""b"""`,
		"20-12345678-6":  "20-12345678-6",
		"uno\r\n=dos":    "uno =dos",
		"=1+1":           "'=1+1",
		" \t\u200b+1":    "'+1",
		"-1":             "'-1",
		"@SUM(A1)":       "'@SUM(A1)",
		"＝1":             "'＝1",
		"00123":          "'00123",
		"12345678901234": "'12345678901234",
	} {
		_, body, err := fetch(t, []string{text}, nil)
		if want = "\ufeffTexto;Fecha;Nunca\r\n" + want + ";02/11/2026 22:02:03;\r\n"; err != nil || body != want {
			t.Errorf("%q gave %q, %v; want %q", text, body, err, want)
		}
	}
}

func TestAFailureNeverLooksLikeAWholeFile(t *testing.T) {
	failure := errors.New("the database has gone")
	if status, body, _ := fetch(t, []string{"uno"}, failure); status != http.StatusServiceUnavailable || body != "" {
		t.Errorf("an early failure gave %d, %q", status, body)
	}
	_, body, err := fetch(t, slices.Repeat([]string{"uno"}, chunkSize/10), failure)
	if !errors.Is(err, io.ErrUnexpectedEOF) || !strings.HasSuffix(body, ";\r\n"+incomplete+"\r\n") {
		t.Errorf("a late failure gave %v, and ended %q", err, body[max(0, len(body)-100):])
	}
}
