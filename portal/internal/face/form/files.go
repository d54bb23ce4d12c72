package form

import (
	"cmp"
	"fmt"
	"mime"
	"net/http"
	"path"
	"strings"
	"time"

	"github.com/gdi-portal/gdi-portal/portal/internal/flow/submission"
)

// downloadTime lets the largest file reach a slow line.
const downloadTime = 10 * time.Minute

// shownTypes are those that a browser may show. It saves any other.
var shownTypes = map[string]string{".pdf": "application/pdf", ".jpg": "image/jpeg", ".png": "image/png"}

// showFile gives a file as GDI will get it.
func (v visit) showFile() error {
	file, err := v.form.File(v.Param("file"))
	if err != nil {
		return err
	}
	mediaType, disposition := shownTypes[path.Ext(file.Name)], "inline"
	if mediaType == "" {
		disposition = "attachment"
	}
	v.W.Header().Set("Content-Type", cmp.Or(mediaType, "application/octet-stream"))
	v.W.Header().Set("Content-Disposition", mime.FormatMediaType(disposition, map[string]string{"filename": file.Name}))
	_ = http.NewResponseController(v.W).SetWriteDeadline(time.Now().Add(downloadTime)) // fails only where there is none to move
	if v.form.WriteFiles(v.R.Context(), v.W, file) != nil {
		panic(http.ErrAbortHandler) // part of a file must not pass for all of it
	}
	return nil
}

// filesPath is that of the page of attachments.
func (v visit) filesPath() string {
	return v.pathOf(submission.Page{Index: len(v.form.Version.Steps)})
}

func (v visit) confirmRemoval() error {
	file, err := v.form.File(v.Param("file"))
	if err != nil { // it has been removed, and this is Back
		return v.redirect(v.filesPath())
	}
	return v.ask(v.filesPath(), "¿Quitar este archivo?", fmt.Sprintf("«%s» no se va a enviar con el trámite.", file.Name), "Quitar el archivo")
}

func (v visit) removeFile() error {
	if err := v.form.RemoveFile(v.R.Context(), v.Param("file")); err != nil {
		return err
	}
	return v.redirect(v.filesPath())
}

// weight words a file's size.
func weight(size int64) string {
	if size < 1<<20 {
		return fmt.Sprintf("%d\u00a0KB", max(1, size>>10))
	}
	return strings.Replace(fmt.Sprintf("%.1f\u00a0MB", float64(size)/(1<<20)), ".", ",", 1)
}
