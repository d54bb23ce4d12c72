package bundle

import (
	"archive/zip"
	"bytes"
	"io/fs"
	"math"
	"math/rand/v2"
	"strconv"
	"strings"
	"testing"
)

func TestAnyChangeIsRefusedAndNamed(t *testing.T) {
	t.Parallel()
	w := newTown(t)
	f, trust := w.notice(), w.trust()
	report, err := verify(f.zip(t, ""), trust)
	must(t, err)
	if text := report.String(); strings.Contains(text, "warn") || report.Events != 3 || len(report.Signers) != 2 || len(report.Tied) != 2 {
		t.Errorf("the report is\n%s", text)
	}
	random := rand.New(rand.NewPCG(1, 2))
	for name, content := range f {
		for _, at := range []int{0, len(content) - 1, random.IntN(len(content)), random.IntN(len(content)), random.IntN(len(content))} {
			changed := []byte(content)
			changed[at] ^= 1
			f.with(name, string(changed)).wantRefused(t, Trust{}, name)
		}
		f.with(name, "").wantRefused(t, Trust{}, name)
	}
	f.with("nota.txt", "x").wantRefused(t, Trust{}, "nota.txt: it was added")
	f.with("a/\x1b[2J", "x").wantRefused(t, Trust{}, `"a/\x1b[2J": it was added`)
}

func TestANewManifestHidesNoChange(t *testing.T) {
	t.Parallel()
	w := newTown(t)
	f := w.notice()
	lines := strings.SplitAfter(f[eventsFile], "\n")
	foreign := newTown(t).notice()
	for want, forged := range map[string]folder{
		"aviso.json: its SHA-256 is not the callback_sha256":    f.replace(Callback, "Ana", "Eva"),
		"documento.pdf: its SHA-256 is not the pdf_sha256":      f.replace(Document, "the", "any"),
		"eventos.jsonl: line 3: the hash does not match":        f.replace(eventsFile, "notification.opened", "notification.closed"),
		"eventos.jsonl: event 8 was dropped":                    f.replace(eventsFile, lines[2], ""),
		"eventos.jsonl: event 8 is repeated":                    f.replace(eventsFile, lines[2], lines[2]+lines[2]),
		"eventos.jsonl: it is missing":                          f.with(eventsFile, ""),
		"pruebas.json: the proof of event 2 does not lead":      f.with(eventsFile, foreign[eventsFile]),
		"pruebas.json: seal 1 does not have event 5 at index":   f.replace(proofsFile, `"index":4`, `"index":5`),
		"pruebas.json: it has no proof of event 5":              f.replace(proofsFile, `"seq":5`, `"seq":6`),
		"pruebas.json: the proof of event 2 has a hash that":    f.replace(proofsFile, `"path":["`, `"path":["0`),
		"pruebas.json: it is not a list of proofs":              f.with(proofsFile, "{}"),
		"sello-2.txt: sello-2.sig is not its signature":         f.replace("sello-2.txt", "time: 2", "time: 1"),
		"sello-1.txt: sello-1.sig is not its signature":         f.with("sello-1.pem", ""),
		"sello-2.tsr: it stamps another text":                   f.with("sello-2.tsr", f["sello-1.tsr"]),
		"sello-2.txt: it is missing, and pruebas.json needs it": f.with("sello-2.txt", "").with("sello-2.sig", "").with("sello-2.tsr", ""),
	} {
		forged.signedBy(t, w.seals.Key()).wantRefused(t, Trust{}, want)
	}
}

func TestOnlyTrustTellsAnotherKeyOrAuthority(t *testing.T) {
	t.Parallel()
	w, forger := newTown(t), newTown(t)
	f, trust := w.notice(), w.trust()
	resealed := forger.notice()
	newReceipt := f.with(Receipt, "another").with("sello-2.pem", f[certificateFile]).signedBy(t, forger.seals.Key())
	for _, forged := range []folder{resealed, newReceipt} {
		report, err := verify(forged.zip(t, ""), Trust{})
		must(t, err)
		wantText(t, report.String(), "The signer was not checked")
		forged.wantRefused(t, Trust{Signers: trust.Signers}, "certificado.pem: it signed manifiesto.txt, and is not among")
	}
	f.wantRefused(t, Trust{Signers: trust.Signers[:1]}, "sello-1.pem: it signed sello-1.txt, and is not among")
	resealed.wantRefused(t, Trust{Authorities: trust.Authorities}, "sello-1.tsr: it is not from an authority that you trust")
}

func TestAPackageThatWasZippedAgainIsUnderstood(t *testing.T) {
	t.Parallel()
	w := newTown(t)
	f := w.notice()
	for name, zipped := range map[string][]byte{
		"zip -r":     f.zip(t, "prueba (1)/", zip.FileHeader{Name: "prueba (1)/"}),
		"tar":        f.zip(t, "./", zip.FileHeader{Name: "./"}),
		"PowerShell": f.zip(t, `Descargas\prueba\`),
		"Finder":     f.zip(t, "prueba/", zip.FileHeader{Name: "prueba/.DS_Store"}, zip.FileHeader{Name: "__MACOSX/prueba/._LEAME.txt"}),
	} {
		if _, err := verify(zipped, w.trust()); err != nil {
			t.Errorf("%s: %v", name, err)
		}
	}
}

func TestWhatCannotBeAPackageIsRefused(t *testing.T) {
	t.Parallel()
	f := newTown(t).notice()
	whole := f.zip(t, "")
	link := zip.FileHeader{Name: "link"}
	link.SetMode(fs.ModeSymlink)
	many := func(n int, prefix string) (headers []zip.FileHeader) {
		for i := range n {
			headers = append(headers, zip.FileHeader{Name: prefix + strconv.Itoa(i)})
		}
		return headers
	}
	for _, c := range []struct {
		want   string
		zipped []byte
	}{
		{"not a ZIP", nil},
		{"not a ZIP", []byte(document)},
		{"cut short", whole[:len(whole)-30]},
		{"aviso.json: it cannot be unzipped", bytes.Replace(whole, []byte("Ana N"), []byte("Eva N"), 1)},
		{"not an evidence package", folder{"word/document.xml": "<w/>"}.zip(t, "")},
		{"leaves the folder", f.zip(t, "../")},
		{"leaves the folder", f.zip(t, "/")},
		{"leaves the folder", f.zip(t, "", zip.FileHeader{Name: `a\..\..\x`})},
		{"is a link", f.zip(t, "", link)},
		{`"documento.pdf" is in it twice`, f.zip(t, "", zip.FileHeader{Name: "./" + Document})},
		{`"documento.pdf" is outside`, f.zip(t, "prueba/", zip.FileHeader{Name: Document})},
		{"has a password", f.zip(t, "", zip.FileHeader{Name: "x", Flags: 1})},
		{"larger than any", f.zip(t, "", zip.FileHeader{Name: "bomb", UncompressedSize64: math.MaxUint64})},
		{"larger than any", f.zip(t, "", zip.FileHeader{Name: "a", UncompressedSize64: maxSize / 2}, zip.FileHeader{Name: "b", UncompressedSize64: maxSize / 2})},
		{"larger than any", f.zip(t, "", many(maxFiles, "")...)},
		{"larger than any", f.zip(t, "", many(100, strings.Repeat("x", 60_000))...)},
		{"manifiesto.txt: it is over 1 MiB", f.with(manifestFile, strings.Repeat("\n", maxSmall+1)).zip(t, "")},
	} {
		_, err := verify(c.zipped, Trust{})
		wantError(t, err, c.want)
	}
	_, err := Verify(bytes.NewReader(nil), maxSize+1, Trust{})
	wantError(t, err, "larger than any")
}
