package seal

import (
	"bytes"
	"crypto"
	"crypto/x509"
	"fmt"
	"time"

	"github.com/digitorus/pdf"
	"github.com/digitorus/pdfsign/sign"

	"github.com/gdi-portal/gdi-portal/portal/internal/base/fault"
)

// signatureRoom is the hex digits kept for a signature, besides its
// certificates. sign.Sign keeps too few for a large RSA key, and its second try
// writes the file twice.
const signatureRoom = 8192

// SignPDF returns a finished, unsigned PDF with an invisible signature added,
// which covers all of it.
func (k *Key) SignPDF(document []byte, at time.Time) (_ []byte, err error) {
	defer fault.Recover(&err) // the PDF reader panics on what it cannot parse
	input := bytes.NewReader(document)
	reader, err := pdf.NewReader(input, input.Size())
	if err != nil {
		return nil, fmt.Errorf("read the PDF to sign: %w", err)
	}
	var signed bytes.Buffer
	signing := sign.SignContext{
		InputFile: input, OutputFile: &signed, PDFReader: reader, SignatureMaxLengthBase: signatureRoom,
		SignData: sign.SignData{
			// No name or reason: the library does not escape them unless they are ASCII.
			Signature: sign.SignDataSignature{CertType: sign.ApprovalSignature, Info: sign.SignDataSignatureInfo{Date: at.UTC()}},
			Signer:    k.signer, DigestAlgorithm: crypto.SHA256,
			Certificate: k.Certificate(), CertificateChains: [][]*x509.Certificate{k.chain},
		},
	}
	if err := signing.SignPDF(); err != nil {
		return nil, fmt.Errorf("sign the PDF: %w", err)
	}
	return signed.Bytes(), nil
}
