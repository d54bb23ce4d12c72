package bundle

import (
	"bytes"
	"errors"
	"io"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/gdi-portal/gdi-portal/internal/dbtest"
	"github.com/gdi-portal/gdi-portal/portal/internal/base/ledger"
	"github.com/gdi-portal/gdi-portal/portal/internal/base/seal/tsatest"
)

// followReadme runs every command in LEAME.txt, and stops at the first that fails.
func (w *town) followReadme(f folder, shell string) (output string, err error) {
	for _, tool := range []string{shell, "openssl", "pdfsig", "sha256sum"} {
		if _, err := exec.LookPath(tool); err != nil {
			dbtest.Skip(w.t, "install "+tool+" to run this")
		}
	}
	dir := w.t.TempDir()
	for name, content := range f.with("autoridad.pem", string(w.authority.RootPEM())) {
		must(w.t, os.WriteFile(filepath.Join(dir, name), []byte(content), 0o600))
	}
	lines := slices.DeleteFunc(strings.Split(f[readmeFile], "\n"), func(line string) bool { return !strings.HasPrefix(line, "    ") })
	cmd := exec.CommandContext(w.t.Context(), shell, "-ec", strings.Join(lines, "\n"))
	cmd.Dir, cmd.Env = dir, append(os.Environ(), "LANG=C.UTF-8", "LC_ALL=C.UTF-8")
	out, err := cmd.CombinedOutput()
	return string(out), err
}

func TestTheCommandsInTheReadmeCheckThePackage(t *testing.T) {
	t.Parallel()
	w := newTown(t)
	f := w.notice()
	const names = "LEAME.txt aviso.json certificado.pem constancia.pdf documento.pdf eventos.jsonl manifiesto.sig manifiesto.txt pruebas.json " +
		"sello-1.pem sello-1.sig sello-1.tsr sello-1.txt sello-2.sig sello-2.tsr sello-2.txt"
	if got := strings.Join(slices.Sorted(maps.Keys(f)), " "); got != names {
		t.Errorf("the files are %s", got)
	}
	wantText(t, f[proofsFile], `{"seq":5,"seal":1,"index":4,"path":["`, `{"seq":8,"seal":2,"index":0,"path":[]}`)
	wantText(t, f[readmeFile], "firmas electrónicas, no firmas digitales", "https://portal.example.org/verificar/certificado.pem")
	for _, shell := range []string{"sh", "bash"} {
		out, err := w.followReadme(f, shell)
		if err != nil || strings.Count(out, "Verified OK") != 3 || strings.Count(out, "Verification: OK") != 2 {
			t.Errorf("%s: %v\n%s", shell, err, out)
		}
		wantText(t, out, "evento 2: OK", "evento 5: OK", "evento 8: OK", "aviso.json: OK", sum(callback), sum(document), "Signature is Valid", "Total document signed")
	}
	for want, forged := range map[string]folder{
		"evento 8: FALLA su huella": f.replace(eventsFile, "notification.opened", "notification.closed"),
		"evento 2: FALLA su prueba": f.replace(proofsFile, `"seal":1`, `"seal":2`),
		"evento 5: FALLA, no tiene": f.replace(proofsFile, `"seq":5`, `"seq":6`),
		"Verification failure":      f.replace("sello-2.txt", "time: 2", "time: 1"),
		"evento 8: OK":              f.with(Document, "another"), // and then grep finds nothing
	} {
		if out, err := w.followReadme(forged.signedBy(t, w.seals.Key()), "sh"); err == nil || !strings.Contains(out, want) {
			t.Errorf("want a failure after %q, got %v\n%s", want, err, out)
		}
	}
}

func TestTheScriptFollowsEveryShapeOfProof(t *testing.T) {
	t.Parallel()
	w := newTown(t)
	var events []ledger.Event
	for _, size := range []int{1, 2, 3, 5, 6, 11} {
		events = append(events, w.record(slices.Repeat([]ledger.Event{opened}, size)...)...)
	}
	if out, err := w.followReadme(w.pack(events), "sh"); err != nil || strings.Count(out, ": OK, está en sello-") != len(events) {
		t.Errorf("%v\n%s", err, out)
	}
}

func TestAPackageSaysWhatItLacks(t *testing.T) {
	t.Parallel()
	w := newTown(t)
	w.authority.Fail(tsatest.Down)
	f := w.pack(w.record(ledger.Event{Type: ledger.FilingSigned}), file(Filing, filing), File{Name: Document, Note: "GDI todavía no lo firmó."})
	wantText(t, f[readmeFile], "documento.pdf\n  NO ESTÁ EN ESTE PAQUETE. GDI todavía no lo firmó.",
		"sello-1: NO TIENE SELLO DE TIEMPO", "descargá el", "Su huella no figura en ningún evento")
	if out, err := w.followReadme(f, "sh"); err != nil {
		t.Errorf("%v\n%s", err, out)
	}
	report, err := verify(f.zip(t, ""), Trust{})
	must(t, err)
	wantText(t, report.String(), "It has no stamp", "No event holds the hash of presentacion.json", "The signer was not checked", "The time was not checked")
	f.wantRefused(t, w.trust(), "sello-1.tsr: the package has no stamp")
}

func TestAWrongPackageIsNeverFinished(t *testing.T) {
	t.Parallel()
	w := newTown(t)
	events := w.record(available, archived,
		ledger.Event{Type: ledger.DocumentArchived, Data: ledger.Data{DocumentID: "d-2", PDFSHA256: sum("another's")}},
		ledger.Event{Type: "filing.received", Data: ledger.Data{ContentSHA256: sum(filing)}})
	must(t, w.write(io.Discard, events, file(Filing, filing)))
	for want, f := range map[string]File{
		"aviso.json: its SHA-256 is not the callback_sha256":       file(Callback, callback+" "),
		"documento.pdf: its SHA-256 is not the pdf_sha256":         file(Document, "another's"),
		"presentacion.json: its SHA-256 is not the content_sha256": file(Filing, "{}"),
		"the disk failed":       {Name: Document, Content: iotest.ErrReader(errors.New("the disk failed"))},
		"it has one already":    file(eventsFile, "{}"),
		"needs a plain name":    file("../x", "x"),
		"its content or a note": {Name: Document},
	} {
		var out bytes.Buffer
		wantError(t, w.write(&out, events, f), want)
		_, err := verify(out.Bytes(), Trust{})
		wantError(t, err, "not a ZIP")
	}
}

// lagReader notes how far its reader gets ahead of what has been written.
type lagReader struct {
	io.Reader
	written   *bytes.Buffer
	read, lag int
}

func (l *lagReader) Read(p []byte) (int, error) {
	l.lag = max(l.lag, l.read-l.written.Len())
	n, err := l.Reader.Read(p)
	l.read += n
	return n, err
}

func TestALargeDocumentIsStreamed(t *testing.T) {
	t.Parallel()
	w := newTown(t)
	large := strings.Repeat("%PDF ", 4<<20)
	events := w.record(available, ledger.Event{Type: ledger.DocumentArchived, Data: ledger.Data{DocumentID: "d-1", PDFSHA256: sum(large)}})
	var out bytes.Buffer
	source := &lagReader{Reader: strings.NewReader(large), written: &out}
	must(t, w.write(&out, events, File{Name: Document, Content: source}))
	if _, err := verify(out.Bytes(), w.trust()); err != nil || source.lag > 64<<10 {
		t.Errorf("held %d bytes at once; verifying: %v", source.lag, err)
	}
}
