package pdf

import (
	"mime"
	"net/http"
	"regexp"
	"time"

	"github.com/gdi-portal/gdi-portal/portal/internal/blob"
)

// PDF is a link to a document or its archived copy. Serve it or close it.
type PDF struct {
	name        string
	url         string
	copy        blob.Object
	sha256      string
	stopReading func()
}

var unfitForFileName = regexp.MustCompile(`[^A-Za-z0-9_-]+`)

// ServeHTTP redirects to the link or streams the copy, and closes p.
func (p PDF) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	defer p.Close()
	h := w.Header()
	h.Set("Cache-Control", "no-store")
	h.Set("Referrer-Policy", "no-referrer")
	if p.copy == nil {
		// Not http.Redirect, which would also put the link in a page.
		h.Set("Location", p.url)
		w.WriteHeader(http.StatusFound)
		return
	}
	name := unfitForFileName.ReplaceAllString(p.name, "_") + ".pdf"
	h.Set("Content-Type", "application/pdf")
	h.Set("Content-Disposition", mime.FormatMediaType("inline", map[string]string{"filename": name}))
	h.Set("ETag", `"`+p.sha256+`"`)
	// A phone on a poor connection needs longer for 20 MB than any other answer takes.
	_ = http.NewResponseController(w).SetWriteDeadline(time.Now().Add(30 * time.Minute))
	http.ServeContent(w, r, "", time.Time{}, p.copy)
}

// Close releases a PDF that will not be served.
func (p PDF) Close() {
	if p.copy != nil {
		p.copy.Close()
	}
	if p.stopReading != nil {
		p.stopReading()
	}
}
