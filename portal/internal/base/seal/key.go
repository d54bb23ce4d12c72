package seal

import (
	"bytes"
	"crypto"
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/rsa"
	"crypto/sha256"
	"crypto/tls"
	"crypto/x509"
	"crypto/x509/pkix"
	"encoding/pem"
	"errors"
	"fmt"
	"os"
	"slices"
	"time"
)

// Key signs seals, packages and receipts.
type Key struct {
	signer crypto.Signer
	// chain is the key's certificate, then its issuers, as far as they are known.
	chain []*x509.Certificate
}

// Certificate returns the key's own certificate.
func (k *Key) Certificate() *x509.Certificate { return k.chain[0] }

// Sign returns what "openssl dgst -sha256 -sign" would.
func (k *Key) Sign(text []byte) ([]byte, error) {
	return crypto.SignMessage(k.signer, rand.Reader, text, crypto.SHA256)
}

// CheckSignature reports whether the certificate's key gave that signature to [Key.Sign].
func CheckSignature(certificate *x509.Certificate, text, signature []byte) bool {
	algorithm := x509.ECDSAWithSHA256
	if certificate.PublicKeyAlgorithm == x509.RSA {
		algorithm = x509.SHA256WithRSA
	}
	return certificate.CheckSignature(algorithm, text, signature) == nil
}

// ValidAt reports whether a time is within a certificate's dates.
func ValidAt(certificate *x509.Certificate, at time.Time) bool {
	return !at.Before(certificate.NotBefore) && !at.After(certificate.NotAfter)
}

// loadKey reads a town's own key and certificate from PEM files, which may be
// one file. The certificate may come with its issuers, in any order. Its dates
// are not looked at: an expired certificate must not stop the portal.
func loadKey(keyFile, certFile string) (*Key, error) {
	keyPEM, err := os.ReadFile(keyFile)
	if errors.Is(err, os.ErrNotExist) { // the path is not quoted, in case it is the key itself
		return nil, errors.New("PORTAL_SEAL_KEY: there is no such file; it takes the path of a PEM file")
	} else if err != nil {
		return nil, fmt.Errorf("PORTAL_SEAL_KEY: %w", errors.Unwrap(err))
	}
	certPEM, err := os.ReadFile(certFile)
	if err != nil {
		return nil, fmt.Errorf("PORTAL_SEAL_CERT: %w", errors.Unwrap(err))
	}
	key, err := parseKey(keyPEM, certPEM)
	if err != nil {
		return nil, fmt.Errorf("PORTAL_SEAL_KEY and PORTAL_SEAL_CERT: %w", err)
	}
	return key, nil
}

func parseKey(keyPEM, certPEM []byte) (*Key, error) {
	switch {
	case bytes.Contains(keyPEM, []byte("ENCRYPTED PRIVATE KEY")), bytes.Contains(keyPEM, []byte("4,ENCRYPTED")):
		return nil, errors.New(`the key has a passphrase; "openssl pkey -in KEY -out NEW" writes it without one`)
	case !bytes.Contains(keyPEM, []byte("PRIVATE KEY-----")):
		return nil, errors.New(`the key's file has no private key in PEM; for a .p12 or .pfx, "openssl pkcs12 -in FILE -nodes -out NEW" writes one`)
	}
	certificates, err := ParseCertificates(certPEM)
	if err != nil {
		return nil, fmt.Errorf("the certificate's file: %w", err)
	}
	var mismatch error
	for _, certificate := range certificates {
		var pair tls.Certificate
		if pair, mismatch = tls.X509KeyPair(EncodeCertificates(certificate), withoutBOM(keyPEM)); mismatch == nil {
			signer, _ := pair.PrivateKey.(crypto.Signer) // every kind of key that tls reads is one
			return &Key{signer: signer, chain: chainOf(certificate, certificates)}, checkFitness(certificate)
		}
	}
	return nil, fmt.Errorf("the key cannot be read, or is not that of the certificate (%w)", mismatch)
}

func checkFitness(certificate *x509.Certificate) error {
	switch public := certificate.PublicKey.(type) {
	case *ecdsa.PublicKey:
		if public.Params().BitSize < 256 {
			return errors.New("an ECDSA key must be P-256, P-384 or P-521")
		}
	case *rsa.PublicKey:
		if public.N.BitLen() < 2048 {
			return errors.New("an RSA key must have at least 2048 bits")
		}
	default:
		return fmt.Errorf("the key is %s, and must be ECDSA or RSA", certificate.PublicKeyAlgorithm)
	}
	if certificate.KeyUsage != 0 && certificate.KeyUsage&signingUsage == 0 {
		return errors.New("the certificate's key usage allows neither digitalSignature nor nonRepudiation")
	}
	return nil
}

// signingUsage is what PDF readers look for in a signer's certificate.
const signingUsage = x509.KeyUsageDigitalSignature | x509.KeyUsageContentCommitment

// chainOf returns leaf, followed by each issuer in turn that is among the others.
func chainOf(leaf *x509.Certificate, others []*x509.Certificate) []*x509.Certificate {
	for chain := []*x509.Certificate{leaf}; ; {
		i := slices.IndexFunc(others, func(c *x509.Certificate) bool {
			return !slices.ContainsFunc(chain, c.Equal) && chain[len(chain)-1].CheckSignatureFrom(c) == nil
		})
		if i < 0 {
			return chain
		}
		chain = append(chain, others[i])
	}
}

// makeKey returns a new P-256 key and its self-signed certificate, in PEM.
func makeKey(town string, now time.Time) ([]byte, error) {
	private, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	if err != nil {
		return nil, err
	}
	template := &x509.Certificate{
		Subject:   pkix.Name{CommonName: fmt.Sprintf("%.64s", town), OrganizationalUnit: []string{"gdi-portal"}}, // RFC 5280 allows 64 characters
		NotBefore: now.Add(-24 * time.Hour),
		NotAfter:  time.Date(9999, 12, 31, 23, 59, 59, 0, time.UTC), // RFC 5280's way to say never
		KeyUsage:  signingUsage, BasicConstraintsValid: true,
	}
	certificate, err := x509.CreateCertificate(rand.Reader, template, template, private.Public(), private)
	if err != nil {
		return nil, err
	}
	der, err := x509.MarshalPKCS8PrivateKey(private)
	return append(pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: der}), EncodeCertificates(&x509.Certificate{Raw: certificate})...), err
}

// ParseCertificates returns every certificate in a PEM file, and fails if there is none.
func ParseCertificates(text []byte) (certificates []*x509.Certificate, err error) {
	for block, rest := pem.Decode(withoutBOM(text)); block != nil; block, rest = pem.Decode(rest) {
		if block.Type != "CERTIFICATE" {
			continue
		}
		certificate, err := x509.ParseCertificate(block.Bytes)
		if err != nil {
			return nil, err
		}
		certificates = append(certificates, certificate)
	}
	if len(certificates) == 0 {
		return nil, errors.New(`it has no certificate in PEM; "openssl x509 -inform DER -in FILE" converts one from DER`)
	}
	return certificates, nil
}

// EncodeCertificates returns them in PEM.
func EncodeCertificates(certificates ...*x509.Certificate) (text []byte) {
	for _, c := range certificates {
		text = append(text, pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: c.Raw})...)
	}
	return text
}

// Fingerprint returns a certificate's SHA-256 as "openssl x509 -fingerprint" prints it.
func Fingerprint(certificate *x509.Certificate) string {
	sum := sha256.Sum256(certificate.Raw)
	return string(bytes.ReplaceAll(fmt.Appendf(nil, "% X", sum), []byte(" "), []byte(":")))
}

// withoutBOM drops the mark that some Windows editors begin a file with.
func withoutBOM(text []byte) []byte { return bytes.TrimPrefix(text, []byte("\ufeff")) }

// SelfSigned reports whether a certificate names itself as its issuer.
func SelfSigned(certificate *x509.Certificate) bool {
	return bytes.Equal(certificate.RawIssuer, certificate.RawSubject)
}
