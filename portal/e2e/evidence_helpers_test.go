package e2e

import (
	"archive/zip"
	"bytes"
	"encoding/json"
	"io/fs"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/gdi-portal/gdi-portal/internal/dbtest"
	"github.com/gdi-portal/gdi-portal/portal"
)

// evidencePackage is a package as it was downloaded.
type evidencePackage struct {
	t      *testing.T
	zipped []byte
	files  *zip.Reader
}

func packageOf(r response) evidencePackage {
	r.t.Helper()
	equal(r.t, "a package's type", r.want(http.StatusOK).Header.Get("Content-Type"), "application/zip")
	files, err := zip.NewReader(bytes.NewReader(r.Body), int64(len(r.Body)))
	must(r.t, err)
	return evidencePackage{r.t, r.Body, files}
}

// file returns a file's content, or "" if the package lacks it.
func (p evidencePackage) file(name string) string {
	content, _ := fs.ReadFile(p.files, name)
	return string(content)
}

func (p evidencePackage) receipt() string {
	return receiptText(p.t, response{t: p.t, Status: http.StatusOK, Body: []byte(p.file("constancia.pdf"))})
}

func (p evidencePackage) eventTypes() (types []string) {
	for line := range strings.Lines(p.file("eventos.jsonl")) {
		var event struct{ Type string }
		must(p.t, json.Unmarshal([]byte(line), &event))
		types = append(types, event.Type)
	}
	return types
}

// verify runs `evidence verify`, with whichever of the two PEM texts are given.
func (p evidencePackage) verify(certificates, authority []byte) string {
	p.t.Helper()
	dir := p.t.TempDir()
	save := func(name string, content []byte) string {
		if content == nil {
			return ""
		}
		must(p.t, os.WriteFile(filepath.Join(dir, name), content, 0o600))
		return filepath.Join(dir, name)
	}
	var out strings.Builder
	must(p.t, portal.VerifyEvidence(save("p.zip", p.zipped), save("town.pem", certificates), save("tsa.pem", authority), &out))
	return out.String()
}

// followReadme runs the commands that LEAME.txt prints, and returns what they print.
func (p evidencePackage) followReadme(authority []byte) string {
	p.t.Helper()
	for _, tool := range []string{"sh", "sha256sum", "openssl", "pdfsig"} {
		if _, err := exec.LookPath(tool); err != nil {
			dbtest.Skip(p.t, "install "+tool+" to follow LEAME.txt")
		}
	}
	dir := p.t.TempDir()
	must(p.t, os.CopyFS(dir, p.files))
	must(p.t, os.WriteFile(filepath.Join(dir, "autoridad.pem"), authority, 0o600))
	cmd := exec.CommandContext(p.t.Context(), "sh", "-ec", strings.Join(regexp.MustCompile(`(?m)^    .*$`).FindAllString(p.file("LEAME.txt"), -1), "\n"))
	cmd.Dir = dir
	out, err := cmd.CombinedOutput()
	if err != nil {
		p.t.Fatalf("LEAME.txt's commands: %v\n%s", err, out)
	}
	return string(out)
}

// checkURL returns the address that a receipt prints, and keeps the receipt with the screenshots.
func (w *world) checkURL(receipt response) string {
	w.t.Helper()
	if dir := os.Getenv("TEST_SCREENSHOTS"); dir != "" {
		must(w.t, os.WriteFile(filepath.Join(dir, strings.ReplaceAll(w.t.Name(), "/", "-")+".pdf"), receipt.Body, 0o600))
	}
	address := regexp.MustCompile(regexp.QuoteMeta(w.settings.URL) + `/verificar/\w{26}\b`).FindString(receiptText(w.t, receipt))
	if address == "" {
		w.t.Fatal("the receipt has no address to check it at")
	}
	return address
}
