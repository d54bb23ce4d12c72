package seal

import (
	"bytes"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"codeberg.org/go-pdf/fpdf"

	"github.com/gdi-portal/gdi-portal/internal/dbtest"
)

const (
	request = `openssl req -x509 -nodes -keyout key.pem -out cert.pem -subj /CN=Town `
	p256    = `-newkey ec -pkeyopt ec_paramgen_curve:P-256`
)

func ownKey(t *testing.T, script string) Config {
	dir := t.TempDir()
	shell(t, dir, script)
	return Config{KeyFile: filepath.Join(dir, "key.pem"), CertFile: filepath.Join(dir, "cert.pem")}
}

func TestEachKindOfKeySignsForOpenSSLAndPdfsig(t *testing.T) {
	t.Parallel()
	sheet := fpdf.New("P", "mm", "A4", "")
	sheet.SetLang("es-AR")
	sheet.AddPage()
	sheet.SetFont("Helvetica", "", 12)
	sheet.Text(20, 20, "Constancia")
	var document bytes.Buffer
	must(t, sheet.Output(&document))

	for name, script := range map[string]string{
		"made by the portal": "",
		"RSA 4096":           request + `-newkey rsa:4096`,
		"P-384, in the older format, saved on Windows": request + `-newkey ec -pkeyopt ec_paramgen_curve:P-384
			openssl ec -in key.pem -out plain.pem
			(printf '\357\273\277'; sed 's/$/\r/' plain.pem) > key.pem`,
		"issued, with its issuer first and all in one file": `
			openssl req -x509 -nodes -keyout root.key -out root.pem -subj /CN=Root ` + p256 + `
			openssl req -nodes -keyout key.pem -out csr -subj /CN=Town -newkey rsa:2048
			openssl x509 -req -in csr -CA root.pem -CAkey root.key -out leaf.pem
			cat root.pem key.pem leaf.pem > cert.pem; cp cert.pem key.pem`,
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			var cfg Config
			if script != "" {
				cfg = ownKey(t, script)
			}
			key := newSite(t, dbtest.SQLite(t)).open(cfg).Key()
			signature, err := key.Sign([]byte("text"))
			must(t, err)
			if !CheckSignature(key.Certificate(), []byte("text"), signature) || CheckSignature(key.Certificate(), []byte("test"), signature) {
				t.Error("the signature does not tell its text from another")
			}
			signed, err := key.SignPDF(document.Bytes(), start)
			must(t, err)
			if !bytes.HasPrefix(signed, document.Bytes()) || bytes.Count(signed, []byte("%PDF-")) != 1 {
				t.Error("the signed PDF is not the original and a signature")
			}
			dir := t.TempDir()
			for name, content := range map[string][]byte{
				"text": []byte("text"), "sig": signature, "cert.pem": EncodeCertificates(key.Certificate()),
				"signed.pdf": signed, "changed.pdf": bytes.Replace(signed, []byte("es-AR"), []byte("es-UY"), 1),
			} {
				must(t, os.WriteFile(filepath.Join(dir, name), content, 0o600))
			}
			out := shell(t, dir, `openssl x509 -in cert.pem -pubkey -noout > public.pem; openssl x509 -in cert.pem -noout -fingerprint -sha256
				openssl dgst -sha256 -verify public.pem -signature sig text; pdfsig signed.pdf`)
			for _, want := range []string{Fingerprint(key.Certificate()), "Verified OK", "Signature is Valid", "Total document signed"} {
				if !strings.Contains(out, want) || strings.Contains(out, "Syntax") {
					t.Errorf("want %q and no complaint in\n%s", want, out)
				}
			}
			if out := shell(t, dir, `pdfsig changed.pdf || true`); !strings.Contains(out, "Digest Mismatch") {
				t.Errorf("pdfsig on a changed PDF:\n%s", out)
			}
			if _, err := key.SignPDF(document.Bytes()[:document.Len()/2], start); err == nil {
				t.Error("half a PDF was signed")
			}
		})
	}
}

func TestAKeyThatCannotServeIsRefusedWithTheCause(t *testing.T) {
	t.Parallel()
	for want, script := range map[string]string{
		"PORTAL_SEAL_KEY: there is no such file": `true`,
		"PORTAL_SEAL_CERT: no such file":         request + p256 + `; rm cert.pem`,
		"has a passphrase":                       request + p256 + `; openssl pkey -in key.pem -aes128 -passout pass:1234 -out new; mv new key.pem`,
		"has no private key in PEM":              request + p256 + `; cp cert.pem key.pem`,
		"has no certificate in PEM":              request + p256 + `; openssl x509 -in cert.pem -outform DER -out new; mv new cert.pem`,
		"is not that of the certificate":         request + p256 + `; openssl ecparam -genkey -name prime256v1 -out key.pem`,
		"at least 2048 bits":                     request + `-newkey rsa:1024`,
		"must be ECDSA or RSA":                   request + `-newkey ed25519`,
		"key usage":                              request + p256 + ` -addext keyUsage=keyAgreement`,
	} {
		cfg := ownKey(t, script)
		_, err := loadKey(cfg.KeyFile, cfg.CertFile)
		wantError(t, err, want)
	}
}

func TestChangingKeysSpoilsNothing(t *testing.T) {
	t.Parallel()
	s := newSite(t, dbtest.SQLite(t))
	made := s.open(Config{})
	s.add(1)
	s.drain(made.sealIfDue)
	s.advance(time.Hour)
	own := s.open(ownKey(t, request+p256))
	s.add(1)
	_, seals, err := own.Prove(t.Context(), s.events(1, 2))
	must(t, err)
	if !seals[0].Certificate.Equal(made.Key().Certificate()) || !seals[1].Certificate.Equal(own.Key().Certificate()) {
		t.Error("a seal did not keep its certificate")
	}
	must(t, s.verify())
	for current, want := range map[*Service][2]*Service{own: {own, made}, s.open(Config{}): {made, own}} {
		got, err := current.Certificates(t.Context())
		if err != nil || len(got) != 2 || !got[0].Equal(want[0].Key().Certificate()) || !got[1].Equal(want[1].Key().Certificate()) {
			t.Errorf("got %d certificates (%v), want two, the current one first", len(got), err)
		}
	}
}

func TestTryKeyMindsTheCertificatesDates(t *testing.T) {
	t.Parallel()
	s := newSite(t, dbtest.SQLite(t))
	try := func(cfg Config, want string, warning bool) {
		t.Helper()
		if f, err := TryKey(t.Context(), s.db, cfg.KeyFile, cfg.CertFile); err != nil || !strings.Contains(f.Text, want) || f.Warning != warning {
			t.Errorf("got %+v, %v; want %q", f, err, want)
		}
	}
	try(Config{}, "serve makes a key", false)
	try(Config{}, Fingerprint(s.open(Config{}).Key().Certificate()), false)

	own := ownKey(t, request+p256+` -days 60`)
	s.advance(time.Since(start) + time.Hour)
	try(own, `signs as "CN=Town"`, false)
	s.advance(40 * 24 * time.Hour)
	try(own, "expires on", true)
	s.advance(40 * 24 * time.Hour)
	_, err := TryKey(t.Context(), s.db, own.KeyFile, own.CertFile)
	wantError(t, err, "valid only from")

	s.add(1)
	s.drain(s.open(own).sealIfDue)
	s.wantSealsEndAt("[1]") // an expired certificate stops nothing
}
