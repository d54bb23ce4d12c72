package bundle

import (
	"archive/zip"
	"bytes"
	"crypto/sha256"
	"crypto/x509"
	"fmt"
	"io"
	"log/slog"
	"maps"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"
	"time"

	"codeberg.org/go-pdf/fpdf"

	"github.com/gdi-portal/gdi-portal/internal/dbtest"
	"github.com/gdi-portal/gdi-portal/portal/internal/base/jobs"
	"github.com/gdi-portal/gdi-portal/portal/internal/base/ledger"
	"github.com/gdi-portal/gdi-portal/portal/internal/base/seal"
	"github.com/gdi-portal/gdi-portal/portal/internal/base/seal/tsatest"
	"github.com/gdi-portal/gdi-portal/store"
)

const (
	callback = `{"event": "documents_notified", "full_name": "Ana Núñez"}`
	document = "%PDF-1.4 the document"
	filing   = `{"reference": "Pedido de poda"}`
)

func sum(content string) string { return fmt.Sprintf("%x", sha256.Sum256([]byte(content))) }

// The events of one notice. The number has all that a shell or printf could mistake.
var (
	available = ledger.Event{Type: ledger.NoticeAvailable, Data: ledger.Data{
		DocumentID: "d-1", CallbackSHA256: sum(callback), OfficialNumber: `AÑO 100%s \n "$(exit 1)" * ,"evidence":{`,
	}}
	archived = ledger.Event{Type: ledger.DocumentArchived, Data: ledger.Data{DocumentID: "d-1", PDFSHA256: sum(document)}}
	opened   = ledger.Event{Type: ledger.NoticeOpened, Data: ledger.Data{DocumentID: "d-1"}}
	// stranger is about another citizen.
	stranger = ledger.Event{Type: ledger.NoticeOpened, Data: ledger.Data{CitizenID: "stranger"}}
)

// town is a ledger with its seals and an authority.
type town struct {
	t            testing.TB
	db           *store.DB
	ledger       *ledger.Ledger
	seals        *seal.Service
	authority    *tsatest.Authority
	authorityURL string
}

func newTown(t testing.TB) *town {
	w := &town{t: t, db: dbtest.Open(t, dbtest.SQLite(t))}
	w.ledger = ledger.New(w.db, "https://portal.example.org/api/v1")
	var err error
	w.authority, err = tsatest.New(time.Now)
	must(t, err)
	server := httptest.NewServer(w.authority)
	t.Cleanup(server.Close)
	w.authorityURL = server.URL
	w.newKey()
	return w
}

// newKey restarts the portal with another key.
func (w *town) newKey() {
	_, err := w.db.Exec(w.t.Context(), `DELETE FROM seal_key`)
	must(w.t, err)
	log := slog.New(slog.DiscardHandler)
	w.seals, err = seal.Open(w.t.Context(), w.db, jobs.New(w.db, log), log, seal.Config{
		Ledger: w.ledger, PortalURL: "https://portal.example.org", Town: "Municipalidad de Añelo", AuthorityURL: w.authorityURL,
	})
	must(w.t, err)
}

// record appends events under a seal of their own, and returns all but the stranger's.
func (w *town) record(events ...ledger.Event) []ledger.Event {
	ctx := w.t.Context()
	head, err := w.ledger.Head(ctx)
	must(w.t, err)
	must(w.t, w.db.Write(ctx, func(tx *store.Tx) error {
		w.ledger.Append(ctx, tx, events...)
		return nil
	}))
	events, err = w.ledger.After(ctx, head.Seq, len(events))
	must(w.t, err)
	_, _, err = w.seals.Prove(ctx, events)
	must(w.t, err)
	return slices.DeleteFunc(events, func(e ledger.Event) bool { return e.Data.CitizenID == "stranger" })
}

func (w *town) write(to io.Writer, events []ledger.Event, files ...File) error {
	b, err := New(w.t.Context(), w.seals, Contents{Subject: "Notificación\n    false\nRESO-1", Time: time.Now(), Events: events, Files: files})
	if err != nil {
		return err
	}
	return b.Write(to)
}

func (w *town) pack(events []ledger.Event, files ...File) folder {
	w.t.Helper()
	var out bytes.Buffer
	must(w.t, w.write(&out, events, files...))
	z, err := zip.NewReader(bytes.NewReader(out.Bytes()), int64(out.Len()))
	must(w.t, err)
	unzipped := folder{}
	for _, f := range z.File {
		var content strings.Builder
		must(w.t, archive{f.Name: f}.copy(&content, f.Name, maxSize))
		unzipped[f.Name] = content.String()
	}
	return unzipped
}

func file(name, content string) File { return File{Name: name, Content: strings.NewReader(content)} }

// notice returns a whole package: events 2 and 5 are in seal 1, of an earlier key, and 8 in seal 2.
func (w *town) notice() folder {
	events := w.record(stranger, available, stranger, stranger, archived, stranger, stranger)
	w.newKey()
	events = append(w.record(opened), append(events, events[0])...)
	sheet := fpdf.New("P", "mm", "A4", "")
	sheet.AddPage()
	var receipt bytes.Buffer
	must(w.t, sheet.Output(&receipt))
	signed, err := w.seals.Key().SignPDF(receipt.Bytes(), time.Now())
	must(w.t, err)
	return w.pack(events, file(Receipt, string(signed)), file(Document, document), file(Callback, callback))
}

func (w *town) trust() Trust {
	signers, err := w.seals.Certificates(w.t.Context())
	must(w.t, err)
	var roots []*x509.Certificate
	roots, err = seal.ParseCertificates(w.authority.RootPEM())
	must(w.t, err)
	return Trust{Signers: signers, Authorities: roots}
}

// folder is a package, unzipped.
type folder map[string]string

// with returns a copy where the file has that content or, if that is empty, is gone.
func (f folder) with(name, content string) folder {
	f = maps.Clone(f)
	if f[name] = content; content == "" {
		delete(f, name)
	}
	return f
}

func (f folder) replace(name, old, with string) folder {
	return f.with(name, strings.Replace(f[name], old, with, 1))
}

// signedBy returns a copy with a new manifest, as the holder of a key could make.
func (f folder) signedBy(t testing.TB, key *seal.Key) folder {
	f = f.with(manifestFile, "").with(signatureFile, "").with(certificateFile, string(seal.EncodeCertificates(key.Certificate())))
	var manifest []byte
	for name, content := range f {
		manifest = fmt.Appendf(manifest, "%s  %s\n", sum(content), name)
	}
	signature, err := key.Sign(manifest)
	must(t, err)
	return f.with(manifestFile, string(manifest)).with(signatureFile, string(signature))
}

// zip puts prefix before each name, and adds more entries, which are empty whatever they declare.
func (f folder) zip(t testing.TB, prefix string, more ...zip.FileHeader) []byte {
	var out bytes.Buffer
	z := zip.NewWriter(&out)
	for _, name := range slices.Sorted(maps.Keys(f)) {
		entry, err := z.CreateHeader(&zip.FileHeader{Name: prefix + name})
		must(t, err)
		_, err = io.WriteString(entry, f[name])
		must(t, err)
	}
	for _, header := range more {
		_, err := z.CreateRaw(&header)
		must(t, err)
	}
	must(t, z.Close())
	return out.Bytes()
}

func verify(zipped []byte, trust Trust) (*Report, error) {
	return Verify(bytes.NewReader(zipped), int64(len(zipped)), trust)
}

func (f folder) wantRefused(t testing.TB, trust Trust, want string) {
	t.Helper()
	_, err := verify(f.zip(t, ""), trust)
	wantError(t, err, want)
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func wantError(t testing.TB, err error, text string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), text) {
		t.Errorf("got error %v, want one with %q", err, text)
	}
}

func wantText(t testing.TB, got string, wants ...string) {
	t.Helper()
	for _, want := range wants {
		if !strings.Contains(got, want) {
			t.Errorf("no %q in\n%s", want, got)
		}
	}
}
