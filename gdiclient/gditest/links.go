package gditest

import (
	"crypto/hmac"
	"crypto/sha256"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strconv"
	"time"
)

// deadlineDigits is how many leading hexadecimal digits of X-Amz-Signature are
// the link's deadline. X-Amz-Date cannot tell it, since Age does not move the
// times that GDI writes; and so links need not be stored.
const deadlineDigits = 16

func (s *Simulator) linkSeconds() int { return int(s.cfg.LinkLifetime / time.Second) }

// presign returns a fresh link to d's PDF, on the host that r was sent to.
func (s *Simulator) presign(r *http.Request, d *document) string {
	link := url.URL{Scheme: "http", Host: r.Host, Path: "/storage/" + d.ID + "/" + d.OfficialNumber + ".pdf"}
	link.RawPath = "/storage/" + d.ID + "/" + url.PathEscape(d.OfficialNumber) + ".pdf"
	if r.TLS != nil {
		link.Scheme = "https"
	}
	issued := s.shownTime()
	query := url.Values{
		"X-Amz-Algorithm":     {"AWS4-HMAC-SHA256"},
		"X-Amz-Credential":    {"SIMULATOR/" + issued.Format("20060102") + "/auto/s3/aws4_request"},
		"X-Amz-Date":          {issued.Format("20060102T150405Z")},
		"X-Amz-Expires":       {strconv.Itoa(s.linkSeconds())},
		"X-Amz-SignedHeaders": {"host"},
	}
	query.Set("X-Amz-Signature", s.signLink(link.Path, query, s.now().Add(s.cfg.LinkLifetime).UnixNano()))
	link.RawQuery = query.Encode()
	return link.String()
}

func (s *Simulator) signLink(path string, query url.Values, deadline int64) string {
	mac := hmac.New(sha256.New, s.linkKey)
	fmt.Fprintln(mac, path, query.Encode(), deadline)
	return fmt.Sprintf("%0*x%x", deadlineDigits, uint64(deadline), mac.Sum(nil)[:24])
}

// deadLink returns what an old server put in a callback, or nothing.
func (s *Simulator) deadLink(d *document) string {
	if !s.cfg.CallbackLinks {
		return ""
	}
	return "https://storage.invalid/" + url.PathEscape(d.OfficialNumber) + ".pdf?X-Amz-Expires=180&X-Amz-Signature=expired"
}

// checkLink refuses a download as S3 would. The zero reply lets it through.
func (s *Simulator) checkLink(r *http.Request, now time.Time) reply {
	if r.Header.Get("X-API-Key") != "" || r.Header.Get("Authorization") != "" {
		return storageError(http.StatusBadRequest, "InvalidArgument", "A presigned link takes no API key or Authorization header")
	}
	query := r.URL.Query()
	given := query.Get("X-Amz-Signature")
	query.Del("X-Amz-Signature")
	deadline, err := strconv.ParseUint(given[:min(len(given), deadlineDigits)], 16, 64)
	switch {
	case err != nil || r.Method != http.MethodGet || given != s.signLink(r.URL.Path, query, int64(deadline)):
		return storageError(http.StatusForbidden, "SignatureDoesNotMatch", "The signature is not that of this request")
	case now.UnixNano() >= int64(deadline):
		return storageError(http.StatusForbidden, "AccessDenied", "Request has expired")
	}
	return reply{}
}

func storageError(status int, code, message string) reply {
	body := fmt.Appendf(nil, `<?xml version="1.0" encoding="UTF-8"?><Error><Code>%s</Code><Message>%s</Message></Error>`, code, message)
	return reply{status, http.Header{"Content-Type": {"application/xml"}}, body}
}

func (s *Simulator) servePDF(w http.ResponseWriter, r *http.Request) {
	s.lock()
	outage, now := s.faults.pdf, s.now()
	s.mu.Unlock()

	refusal := s.checkLink(r, now)
	switch outage {
	case Disconnect:
		dropConnection()
	case Unavailable:
		refusal = storageError(http.StatusServiceUnavailable, "ServiceUnavailable", "Try again later")
	case ErrorPage:
		refusal = proxyPage(http.StatusOK, maintenanceText)
	}
	if refusal.status != 0 {
		refusal.write(w)
		return
	}

	id := r.PathValue("id")
	pdf, size, err := s.openPDF(id)
	if err != nil {
		storageError(http.StatusInternalServerError, "InternalError", "The PDF could not be made").write(w)
		return
	}
	w.Header().Set("Content-Type", "application/pdf")
	if outage == CutOff {
		cutOff(w, pdf, size)
	}
	s.lock()
	s.history.downloads[id]++
	s.mu.Unlock()
	w.Header().Set("Content-Length", strconv.FormatInt(size, 10))
	_, _ = io.Copy(w, pdf) // a client that left is not the simulator's fault
}
