package portal

import (
	"crypto/x509"
	"fmt"
	"io"
	"os"

	"github.com/gdi-portal/gdi-portal/portal/internal/base/bundle"
	"github.com/gdi-portal/gdi-portal/portal/internal/base/seal"
)

// VerifyEvidence checks the evidence package in a ZIP file, and writes to out
// what was checked and what was not. It needs no settings. certFile holds the
// certificates that may have signed, and authorityFile the roots of the
// timestamping authorities, both in PEM; either may be empty. An error names
// each file at fault.
func VerifyEvidence(file, certFile, authorityFile string, out io.Writer) (err error) {
	var trust bundle.Trust
	if trust.Signers, err = readCertificates(certFile); err != nil {
		return fmt.Errorf("--cert: %w", err)
	}
	if trust.Authorities, err = readCertificates(authorityFile); err != nil {
		return fmt.Errorf("--tsa-ca: %w", err)
	}
	info, err := os.Stat(file)
	if err != nil {
		return err
	} else if !info.Mode().IsRegular() {
		return fmt.Errorf("%s is not a file; give the package's ZIP, or zip its folder again", file)
	}
	zipped, err := os.Open(file)
	if err != nil {
		return err
	}
	defer zipped.Close()
	report, err := bundle.Verify(zipped, info.Size(), trust)
	if err != nil {
		return fmt.Errorf("%s does not verify:\n%w", file, err)
	}
	_, err = fmt.Fprint(out, report)
	return err
}

func readCertificates(file string) ([]*x509.Certificate, error) {
	if file == "" {
		return nil, nil
	}
	text, err := os.ReadFile(file)
	if err != nil {
		return nil, err
	}
	return seal.ParseCertificates(text)
}
