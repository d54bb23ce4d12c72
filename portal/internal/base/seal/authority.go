package seal

import (
	"bytes"
	"context"
	"crypto"
	"crypto/rand"
	"crypto/sha256"
	"crypto/x509"
	"errors"
	"fmt"
	"io"
	"math/big"
	"net/http"
	"net/url"
	"slices"
	"time"

	"github.com/digitorus/pkcs7"
	"github.com/digitorus/timestamp"
)

// maxReply is many times a reply with a whole chain of certificates.
const maxReply = 256 << 10

var authorityClient = &http.Client{
	Timeout: 20 * time.Second,
	// Following most redirects would turn the request into a GET.
	CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
}

// Stamp is an authority's word that a text existed at some time.
type Stamp struct {
	Time   time.Time
	Signer *x509.Certificate

	reply        []byte
	nonce        *big.Int
	certificates []*x509.Certificate
}

// requestStamp has an RFC 3161 authority stamp text, of which it is sent only
// the SHA-256. A user and password in the URL go as basic authentication, and
// no error quotes them.
func requestStamp(ctx context.Context, authorityURL string, text []byte) (*Stamp, error) {
	nonce, err := rand.Int(rand.Reader, new(big.Int).Lsh(big.NewInt(1), 63))
	if err != nil {
		return nil, err
	}
	digest := sha256.Sum256(text)
	query, err := (&timestamp.Request{HashAlgorithm: crypto.SHA256, HashedMessage: digest[:], Nonce: nonce, Certificates: true}).Marshal()
	if err != nil {
		return nil, err
	}
	reply, err := post(ctx, authorityURL, query)
	if quoted, ok := errors.AsType[*url.Error](err); ok {
		err = quoted.Err
	}
	if err != nil {
		return nil, fmt.Errorf("the timestamping authority gave no stamp: %w", err)
	}
	stamp, err := ParseStamp(reply, text)
	if err == nil && (stamp.nonce == nil || stamp.nonce.Cmp(nonce) != 0) {
		err = errors.New("it answers another request: the nonce differs")
	}
	if err != nil {
		return nil, fmt.Errorf("the timestamping authority's reply is refused: %w", err)
	}
	return stamp, nil
}

func post(ctx context.Context, authorityURL string, query []byte) ([]byte, error) {
	req, err := http.NewRequestWithContext(ctx, http.MethodPost, authorityURL, bytes.NewReader(query))
	if err != nil {
		return nil, err
	}
	req.Header.Set("Content-Type", "application/timestamp-query")
	resp, err := authorityClient.Do(req)
	if err != nil {
		return nil, err
	}
	defer resp.Body.Close()
	if resp.StatusCode != http.StatusOK {
		return nil, fmt.Errorf("it answered HTTP %d", resp.StatusCode)
	}
	reply, err := io.ReadAll(io.LimitReader(resp.Body, maxReply+1))
	if len(reply) > maxReply {
		return nil, fmt.Errorf("its reply is over %d KiB", maxReply>>10)
	}
	return reply, err
}

// ParseStamp checks that an authority's reply grants a stamp over text, signed
// with the timestamping certificate that it carries. Whether to trust that
// certificate is for [Stamp.CheckIssuer].
func ParseStamp(reply, text []byte) (_ *Stamp, err error) {
	defer func() {
		if recover() != nil { // pkcs7's parser can read past the end of damaged input
			err = errors.New("it is not an RFC 3161 reply")
		}
	}()
	token, err := timestamp.ParseResponse(reply)
	if err != nil {
		return nil, fmt.Errorf("it is not a granted, correctly signed RFC 3161 stamp: %.200q", err.Error())
	}
	signed, err := pkcs7.Parse(token.RawToken)
	if err != nil {
		return nil, err
	}
	signer, digest := signed.GetOnlySigner(), sha256.Sum256(text)
	switch {
	case signer == nil: // in which case ParseResponse checked no signature
		return nil, errors.New("it lacks its signer's certificate")
	case !slices.Contains(signer.ExtKeyUsage, x509.ExtKeyUsageTimeStamping):
		return nil, errors.New("its certificate is not one for timestamping")
	case !ValidAt(signer, token.Time):
		return nil, errors.New("its time is outside its certificate's dates")
	case token.HashAlgorithm != crypto.SHA256 || !bytes.Equal(token.HashedMessage, digest[:]):
		return nil, errors.New("it stamps another text: the hash differs")
	}
	return &Stamp{Time: token.Time.UTC(), Signer: signer, reply: reply, nonce: token.Nonce, certificates: token.Certificates}, nil
}

// CheckIssuer checks that the stamp's certificate led to one of roots at the
// stamp's own time, so a stamp outlives its certificate. Revocation is not looked up.
func (s *Stamp) CheckIssuer(roots []*x509.Certificate) error {
	_, err := s.Signer.Verify(x509.VerifyOptions{
		Roots: pool(roots), Intermediates: pool(s.certificates),
		CurrentTime: s.Time, KeyUsages: []x509.ExtKeyUsage{x509.ExtKeyUsageTimeStamping},
	})
	return err
}

func pool(certificates []*x509.Certificate) *x509.CertPool {
	p := x509.NewCertPool()
	for _, c := range certificates {
		p.AddCert(c)
	}
	return p
}
