package main

import (
	"bytes"
	"os"
	"path/filepath"
	"testing"
)

// Packages are kept for years, so every release must verify this one as it is.
func TestEvidenceVerify(t *testing.T) {
	t.Parallel()
	dir, err := filepath.Abs("testdata")
	must(t, err)
	file, town, authority := filepath.Join(dir, "evidence-v1.zip"), filepath.Join(dir, "town.pem"), filepath.Join(dir, "authority.pem")
	verify := func(args ...string) *process {
		return start(t, nil, append([]string{"evidence", "verify"}, args...)...)
	}

	bare := verify(file)
	contains(t, bare.exits(0), "aviso.json is the file whose hash", "Municipalidad de Añelo", "The signer was not checked", "The time was not checked")
	bare.leftNothing()
	contains(t, verify(file, "--cert", town, "--tsa-ca", authority).exits(0), "Every signer is among", "Every seal is stamped")

	verify(file, "--cert", authority).fails("certificado.pem: it signed manifiesto.txt, and is not among")
	verify(file, "--tsa-ca", town).fails("sello-1.tsr: it is not from an authority that you trust")
	verify(file, "--cert", "").fails("is empty")
	verify(file, "--cert", file).fails("--cert: it has no certificate in PEM")
	verify(dir).fails("zip its folder again")
	verify(town).fails("not a ZIP")

	zipped, err := os.ReadFile(file)
	must(t, err)
	changed := filepath.Join(t.TempDir(), "changed.zip")
	must(t, os.WriteFile(changed, bytes.Replace(zipped, []byte("the document"), []byte("any document"), 1), 0o600))
	verify(changed).fails("documento.pdf: ")
}
