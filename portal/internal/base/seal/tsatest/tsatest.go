// Package tsatest is an RFC 3161 timestamping authority for tests and the demo.
package tsatest

import (
	"crypto"
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/x509"
	"crypto/x509/pkix"
	"encoding/asn1"
	"encoding/pem"
	"io"
	"math/big"
	"net/http"
	"sync/atomic"
	"time"

	"github.com/digitorus/timestamp"
)

// Fault is a way for an authority to fail.
type Fault int32

// The faults. From WrongHash on, the reply is an HTTP 200 that looks granted.
const (
	None          Fault = iota
	Down                // answers 503
	Silent              // never answers
	Garbage             // answers 200 with a web page
	Rejects             // answers with RFC 3161's status for a rejection
	WrongHash           // stamps another text
	WrongNonce          // answers another request
	NoNonce             // leaves the nonce out
	BadSignature        // signs with a key that is not its certificate's
	NoCertificate       // leaves its certificate out, so that nobody can check the signature
	WrongPurpose        // signs with a certificate that is not for timestamping
)

// Authority is an [http.Handler] that stamps whatever it is sent, on any path.
type Authority struct {
	now          func() time.Time
	root, signer identity
	fault        atomic.Int32
	requests     atomic.Int64
}

type identity struct {
	key         *ecdsa.PrivateKey
	certificate *x509.Certificate
}

// New returns an authority with a root of its own, which tells the time by now.
func New(now func() time.Time) (*Authority, error) {
	root, err := issue(nil, &x509.Certificate{
		Subject: pkix.Name{CommonName: "Raíz de prueba"}, KeyUsage: x509.KeyUsageCertSign, IsCA: true, BasicConstraintsValid: true,
	})
	if err != nil {
		return nil, err
	}
	// RFC 3161 wants this one purpose, marked critical, which package x509 does not do by itself.
	purpose, err := asn1.Marshal([]asn1.ObjectIdentifier{{1, 3, 6, 1, 5, 5, 7, 3, 8}})
	if err != nil {
		return nil, err
	}
	signer, err := issue(&root, &x509.Certificate{
		Subject: pkix.Name{CommonName: "Autoridad de sellado de prueba"}, KeyUsage: x509.KeyUsageDigitalSignature,
		ExtraExtensions: []pkix.Extension{{Id: asn1.ObjectIdentifier{2, 5, 29, 37}, Critical: true, Value: purpose}},
	})
	return &Authority{now: now, root: root, signer: signer}, err
}

// issue makes a key and its certificate, self-signed if there is no issuer.
func issue(issuer *identity, template *x509.Certificate) (id identity, err error) {
	if id.key, err = ecdsa.GenerateKey(elliptic.P256(), rand.Reader); err != nil {
		return id, err
	}
	template.NotBefore, template.NotAfter = time.Date(2000, 1, 1, 0, 0, 0, 0, time.UTC), time.Date(2200, 1, 1, 0, 0, 0, 0, time.UTC)
	if issuer == nil {
		issuer = &identity{id.key, template}
	}
	der, err := x509.CreateCertificate(rand.Reader, template, issuer.certificate, id.key.Public(), issuer.key)
	if err == nil {
		id.certificate, err = x509.ParseCertificate(der)
	}
	return id, err
}

// RootPEM returns the certificate to trust, for --tsa-ca and openssl's -CAfile.
func (a *Authority) RootPEM() []byte {
	return pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: a.root.certificate.Raw})
}

// Fail has every request fail in that way, until it is called with [None].
func (a *Authority) Fail(f Fault) { a.fault.Store(int32(f)) }

// Requests counts those received so far.
func (a *Authority) Requests() int { return int(a.requests.Load()) }

func (a *Authority) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	query, err := io.ReadAll(http.MaxBytesReader(w, r.Body, 4096))
	fault := Fault(a.fault.Load())
	a.requests.Add(1)
	switch {
	case err != nil || r.Method != http.MethodPost || r.Header.Get("Content-Type") != "application/timestamp-query":
		http.Error(w, "POST an application/timestamp-query", http.StatusBadRequest)
	case fault == Down:
		http.Error(w, "down", http.StatusServiceUnavailable)
	case fault == Silent:
		<-r.Context().Done()
	default:
		reply, err := a.reply(query, fault)
		if err != nil {
			http.Error(w, err.Error(), http.StatusInternalServerError)
			return
		}
		w.Header().Set("Content-Type", "application/timestamp-reply")
		_, _ = w.Write(reply) // fails only if the client has left
	}
}

func (a *Authority) reply(query []byte, fault Fault) ([]byte, error) {
	request, err := timestamp.ParseRequest(query)
	if err != nil {
		return timestamp.CreateErrorResponse(timestamp.Rejection, timestamp.BadDataFormat)
	}
	signer := a.signer
	stamp := timestamp.Timestamp{
		HashAlgorithm: request.HashAlgorithm, HashedMessage: request.HashedMessage, Nonce: request.Nonce,
		Time: a.now().UTC(), AddTSACertificate: request.Certificates,
		Policy: asn1.ObjectIdentifier{2, 999, 1}, // the arc for examples
	}
	switch fault {
	case Garbage:
		return []byte("<html>En mantenimiento</html>"), nil
	case Rejects:
		return timestamp.CreateErrorResponse(timestamp.Rejection, timestamp.TimeNotAvailable)
	case WrongHash:
		stamp.HashedMessage[0]++
	case WrongNonce:
		stamp.Nonce = big.NewInt(-1)
	case NoNonce:
		stamp.Nonce = nil
	case BadSignature:
		signer.key = a.root.key
	case NoCertificate:
		stamp.AddTSACertificate = false
	case WrongPurpose:
		signer = a.root
	}
	return stamp.CreateResponseWithOpts(signer.certificate, signer.key, crypto.SHA256)
}
