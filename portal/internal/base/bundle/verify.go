package bundle

import (
	"bytes"
	"crypto/sha256"
	"crypto/x509"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/gdi-portal/gdi-portal/portal/internal/base/seal"
)

const (
	// The most that is read into memory of the events, of their proofs, and of any other file.
	maxEventsFile = 32 << 20
	maxProofsFile = 8 << 20
	maxSmall      = 1 << 20
	// maxProblems is how many are worth reading.
	maxProblems = 20
)

// Trust is whom the person who verifies believes. An empty list is not checked.
type Trust struct {
	// Signers must include every certificate that signed anything in the package.
	Signers []*x509.Certificate
	// Authorities must lead to the stamp of every seal, and every seal must have one.
	Authorities []*x509.Certificate
}

// verifier gathers what is wrong with one package.
type verifier struct {
	files    archive
	trust    Trust
	sums     map[string]string // the manifest
	report   Report
	problems []error
}

// Verify checks a package. Its error has a line for each problem, which begins
// with the file's name.
func Verify(r io.ReaderAt, size int64, trust Trust) (*Report, error) {
	files, err := openArchive(r, size)
	if err != nil {
		return nil, err
	}
	v := &verifier{files: files, trust: trust, sums: map[string]string{}, report: Report{trust: trust}}
	// Once a file is known to have changed, what follows from it would only blame others.
	if v.checkManifest(); len(v.problems) == 0 {
		v.checkContents()
	}
	if len(v.problems) > maxProblems {
		v.problems = append(v.problems[:maxProblems], fmt.Errorf("and %d more", len(v.problems)-maxProblems))
	}
	if len(v.problems) > 0 {
		return nil, errors.Join(v.problems...)
	}
	return &v.report, nil
}

func (v *verifier) fail(name, format string, args ...any) {
	if !fileName.MatchString(name) {
		name = fmt.Sprintf("%.100q", name)
	}
	v.problems = append(v.problems, fmt.Errorf("%s: %s", name, fmt.Sprintf(format, args...)))
}

// read returns a file's content, or notes why it cannot.
func (v *verifier) read(name string, limit uint64) (content []byte, ok bool) {
	var buf bytes.Buffer
	err := v.files.copy(&buf, name, limit)
	if err != nil {
		v.fail(name, "%v", err)
	}
	return buf.Bytes(), err == nil
}

// checkManifest checks that the files are exactly those that were signed.
func (v *verifier) checkManifest() {
	manifest, ok := v.read(manifestFile, maxSmall)
	if !ok {
		return
	}
	v.checkSignature(manifestFile, manifest, signatureFile, certificateFile)
	for i, line := range strings.Split(strings.TrimSuffix(string(manifest), "\n"), "\n") {
		sum, name, _ := strings.Cut(line, "  ")
		if len(sum) != 2*sha256.Size || !fileName.MatchString(name) || v.sums[name] != "" {
			v.fail(manifestFile, "line %d is not a SHA-256 and the name of one more file", i+1)
			return
		}
		v.sums[name] = sum
	}
	for _, name := range slices.Sorted(maps.Keys(v.sums)) {
		sum := sha256.New()
		if err := v.files.copy(sum, name, maxSize); err != nil {
			v.fail(name, "%v", err)
		} else if hex.EncodeToString(sum.Sum(nil)) != v.sums[name] {
			v.fail(name, "it was changed: its SHA-256 is not the one in %s", manifestFile)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(v.files)) {
		if v.sums[name] == "" && name != manifestFile && name != signatureFile {
			v.fail(name, "it was added: %s does not list it", manifestFile)
		}
	}
	v.report.Files = len(v.files)
}

// checkSignature returns the certificate that signed text, the content of the file name, or nil.
func (v *verifier) checkSignature(name string, text []byte, signatureName, certificateName string) *x509.Certificate {
	signature, hasSignature := v.read(signatureName, maxSmall)
	encoded, hasCertificate := v.read(certificateName, maxSmall)
	if !hasSignature || !hasCertificate {
		return nil
	}
	certificates, err := seal.ParseCertificates(encoded)
	if err != nil {
		v.fail(certificateName, "it is not a certificate")
		return nil
	}
	signer := certificates[0]
	if !seal.CheckSignature(signer, text, signature) {
		v.fail(name, "%s is not its signature by %s: one of the three was changed", signatureName, certificateName)
		return nil
	}
	if !slices.ContainsFunc(v.report.Signers, signer.Equal) {
		v.report.Signers = append(v.report.Signers, signer)
		if len(v.trust.Signers) > 0 && !slices.ContainsFunc(v.trust.Signers, signer.Equal) {
			v.fail(certificateName, "it signed %s, and is not among the certificates that you trust: %s", name, describe(signer))
		}
	}
	return signer
}

// sealNumbers returns, in order, those of the seals that the package has any file of.
func (v *verifier) sealNumbers() (numbers []int64) {
	for name := range v.sums {
		if rest, ok := strings.CutPrefix(name, "sello-"); ok {
			digits, _, _ := strings.Cut(rest, ".")
			if number, err := strconv.ParseInt(digits, 10, 64); err == nil {
				numbers = append(numbers, number)
			}
		}
	}
	slices.Sort(numbers)
	return slices.Compact(numbers)
}
