package release

import (
	"archive/zip"
	"bytes"
	"io"
	"io/fs"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/gdi-portal/gdi-portal/gdiclient/gditest"
	"github.com/gdi-portal/gdi-portal/internal/dbtest"
	"github.com/gdi-portal/gdi-portal/portal"
)

func TestWhatAReleaseStoredCanBeProved(t *testing.T) {
	eachDatabase(t, func(t *testing.T, s *Site, story Story, _ fs.FS) {
		must(t, s.GDI.SetOutage(gditest.Unavailable))
		reader, filer := "/api/v1/citizens/"+story.Reader, "/api/v1/citizens/"+story.Filer
		name := API[struct {
			FullName string `json:"full_name"`
		}](s, "GET", "/citizens/"+story.Reader, "").FullName
		equal(t, "a change of name", s.Request("PUT", reader, `{"full_name":"Otra Persona"}`).Status, http.StatusOK)

		files := verifiedPackage(t, s, reader+"/notifications/"+story.Notices["acknowledged"]+"/evidence?viewer=staff")
		_, err := fs.Stat(files, "documento.pdf")
		must(t, err)
		receipt, err := fs.ReadFile(files, "constancia.pdf")
		must(t, err)
		receiptSays(t, receipt, "Nombre "+name, "No quedó registrado por quién", "no registró una regla")

		verifiedPackage(t, s, filer+"/filings/"+story.Filings[filingSigned]+"/evidence")
		unsent := filer + "/filings/" + story.Filings[filingLarge]
		equal(t, "the package of a filing with no events", s.Request("GET", unsent+"/evidence", "").Status, http.StatusConflict)
		receiptSays(t, s.Request("GET", unsent+"/receipt", "").Body, "Recibida el", "no constan quién la envió ni la huella")
	})
}

func verifiedPackage(t *testing.T, s *Site, path string) fs.FS {
	t.Helper()
	r := s.Request("GET", path, "")
	if r.Status != http.StatusOK {
		t.Fatalf("GET %s: %d %s", path, r.Status, r.Body)
	}
	file := filepath.Join(t.TempDir(), "package.zip")
	must(t, os.WriteFile(file, r.Body, 0o600))
	must(t, portal.VerifyEvidence(file, "", "", io.Discard))
	files, err := zip.NewReader(bytes.NewReader(r.Body), int64(len(r.Body)))
	must(t, err)
	return files
}

func receiptSays(t *testing.T, pdf []byte, parts ...string) {
	t.Helper()
	if _, err := exec.LookPath("pdftotext"); err != nil {
		dbtest.Skip(t, "install pdftotext (poppler-utils) to read receipts")
	}
	cmd := exec.CommandContext(t.Context(), "pdftotext", "-layout", "-", "-")
	cmd.Stdin = bytes.NewReader(pdf)
	out, err := cmd.Output()
	must(t, err)
	text := strings.Join(strings.Fields(string(out)), " ")
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("the receipt lacks %q: %s", part, text)
		}
	}
}
