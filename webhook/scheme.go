package webhook

import (
	"bytes"
	"crypto/hmac"
	"crypto/sha256"
	"encoding/base64"
	"encoding/hex"
	"errors"
	"fmt"
	"hash"
	"io"
	"net/url"
	"strconv"
	"strings"
	"time"
)

// Scheme is one sender's way of signing. Get one from [GDI], [Notificado] or
// [Portal]; the zero Scheme verifies nothing.
type Scheme struct {
	header string
	path   string // set for GDI only, and then never empty
}

// GDI returns GDI's scheme: the base64 HMAC-SHA256 of
// "<t>|POST|<path>|<hex SHA-256 of the body>".
//
// The path is that of the callback URL as typed in GDI's BackOffice, which is
// not always the one that arrives through a proxy: see [CallbackPath]. An
// empty path means "/".
func GDI(path string) Scheme {
	if path == "" {
		path = "/"
	}
	return Scheme{header: "X-GDI-Signature", path: path}
}

// Notificado returns Notificado's scheme: the hex HMAC-SHA256 of "<t>.<body>",
// keyed with the whole secret, "whsec_" included.
func Notificado() Scheme { return Scheme{header: "Notificado-Signature"} }

// Portal returns the scheme of gdi-portal's outgoing events. It differs from
// [Notificado] only in the name of its header.
func Portal() Scheme { return Scheme{header: "Portal-Signature"} }

// Header returns the name of the HTTP header that carries the signature.
func (s Scheme) Header() string { return s.header }

// Sign returns the header's value for a body sent at t, with one signature for
// each secret, in order. Empty secrets are skipped, so a previous secret can
// be passed whether or not there is one.
func (s Scheme) Sign(t time.Time, body []byte, secrets ...string) string {
	stamp := strconv.FormatInt(t.Unix(), 10)
	signatures, _ := s.signatures(stamp, bytes.NewReader(body), secrets) // reading from memory cannot fail
	return strings.Join(append([]string{"t=" + stamp}, signatures...), ",v1=")
}

// signatures reads body to its end, and returns the encoded MAC under each
// secret that is not empty.
func (s Scheme) signatures(stamp string, body io.Reader, secrets []string) ([]string, error) {
	var (
		macs    []hash.Hash
		writers []io.Writer
	)
	for _, secret := range secrets {
		if secret != "" {
			mac := hmac.New(sha256.New, []byte(secret))
			macs, writers = append(macs, mac), append(writers, mac)
		}
	}
	if err := s.writeSigned(io.MultiWriter(writers...), stamp, body); err != nil {
		return nil, err
	}
	encode := hex.EncodeToString
	if s.path != "" {
		encode = base64.StdEncoding.EncodeToString
	}
	signatures := make([]string, len(macs))
	for i, mac := range macs {
		signatures[i] = encode(mac.Sum(nil))
	}
	return signatures, nil
}

// writeSigned writes the text that the scheme signs.
func (s Scheme) writeSigned(w io.Writer, stamp string, body io.Reader) error {
	if s.path == "" {
		if _, err := io.WriteString(w, stamp+"."); err != nil {
			return err
		}
		_, err := io.Copy(w, body)
		return err
	}
	sum := sha256.New()
	if _, err := io.Copy(sum, body); err != nil {
		return err
	}
	_, err := fmt.Fprintf(w, "%s|POST|%s|%x", stamp, s.path, sum.Sum(nil))
	return err
}

// CallbackPath returns the path that GDI signs for a callback URL as typed in
// BackOffice: without query or fragment, neither decoded nor encoded, and "/"
// if empty. A final slash is part of it. It fails unless rawURL is an absolute
// http or https URL.
func CallbackPath(rawURL string) (string, error) {
	rawURL = strings.TrimSpace(rawURL)
	u, err := url.Parse(rawURL)
	if err != nil || u.Hostname() == "" || u.Scheme != "http" && u.Scheme != "https" {
		return "", errors.New("webhook: the callback URL must look like https://host/path")
	}
	// Both u.Path and u.EscapedPath() can differ from what was typed.
	_, rest, _ := strings.Cut(rawURL, "://")
	if end := strings.IndexAny(rest, "?#"); end >= 0 {
		rest = rest[:end]
	}
	_, path, _ := strings.Cut(rest, "/")
	return "/" + path, nil
}
