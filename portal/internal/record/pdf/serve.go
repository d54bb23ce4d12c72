package pdf

import (
	"io"
	"mime"
	"net/http"
	"regexp"
	"strconv"
	"time"
)

// PDF is the answer to a request for a document: a redirect to GDI's link, the
// bytes behind that link, or the archived copy. Serve it, which closes it, or
// else close it.
type PDF interface {
	http.Handler
	Close()
}

// redirect is a presigned URL.
type redirect string

func (url redirect) ServeHTTP(w http.ResponseWriter, _ *http.Request) {
	keepPrivate(w)
	// Not http.Redirect, which would also put the link in a page.
	w.Header().Set("Location", string(url))
	w.WriteHeader(http.StatusFound)
}

func (redirect) Close() {}

func (t *transfer) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	defer t.Close()
	beginFile(w, t.name)
	if t.size >= 0 {
		w.Header().Set("Content-Length", strconv.FormatInt(t.size, 10))
	}
	if r.Method == http.MethodHead {
		return
	}
	if _, err := io.Copy(w, t); err != nil {
		// Only a broken connection tells the browser that the file is not whole.
		panic(http.ErrAbortHandler)
	}
}

func (c *openCopy) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	defer c.Close()
	beginFile(w, c.name)
	w.Header().Set("ETag", `"`+c.sha256+`"`)
	http.ServeContent(w, r, "", time.Time{}, c.file)
}

func keepPrivate(w http.ResponseWriter) {
	w.Header().Set("Cache-Control", "no-store")
	w.Header().Set("Referrer-Policy", "no-referrer")
}

var unfitForFileName = regexp.MustCompile(`[^A-Za-z0-9_-]+`)

func beginFile(w http.ResponseWriter, name string) {
	keepPrivate(w)
	name = unfitForFileName.ReplaceAllString(name, "_") + ".pdf"
	w.Header().Set("Content-Type", "application/pdf")
	w.Header().Set("Content-Disposition", mime.FormatMediaType("inline", map[string]string{"filename": name}))
	// A phone on a poor connection needs longer for 20 MB than any other answer takes.
	_ = http.NewResponseController(w).SetWriteDeadline(time.Now().Add(30 * time.Minute))
}
