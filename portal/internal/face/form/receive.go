package form

import (
	"errors"
	"fmt"
	"io"
	"mime/multipart"
	"net/http"
	"slices"

	"github.com/gdi-portal/gdi-portal/portal/internal/base/fault"
	"github.com/gdi-portal/gdi-portal/portal/internal/face/front"
	"github.com/gdi-portal/gdi-portal/portal/internal/face/view"
	"github.com/gdi-portal/gdi-portal/portal/internal/flow/submission"
	"github.com/gdi-portal/gdi-portal/portal/internal/record/draft"
	"github.com/gdi-portal/gdi-portal/portal/internal/record/procedure"
)

const (
	// maxTyped has room for more text than a draft takes, with each byte escaped.
	maxTyped = 4 * draft.MaxText
	// maxUploaded is far more than a draft takes: a browser shows the answer to a
	// form only if all of it was read.
	maxUploaded = 200 << 20
	// maxInputs bounds the work that one form can ask for.
	maxInputs = 300
)

// receive reads a step's form, which is multipart if it has files. Each file is
// added to the draft as it arrives, so a line that drops loses only the rest.
// refused has the files that were not added.
func (v visit) receive(page submission.Page) (texts map[string]string, refused view.Form, err error) {
	limit := int64(maxTyped)
	if page.Attachments != nil {
		if limit = maxUploaded; v.R.ContentLength > limit {
			refused.Refuse(page.Attachments[0].Name, fileAdvice(submission.ErrTooManyBytes))
			return nil, refused, nil
		}
	}
	v.AllowBody(limit)
	v.R.Body = io.NopCloser(front.Upload(v.W, v.R))
	texts = map[string]string{}
	parts, err := v.R.MultipartReader()
	if err != nil {
		if v.R.ParseForm() != nil {
			return nil, refused, errUnread
		}
		for name := range v.R.PostForm {
			texts[name] = v.R.PostForm.Get(name)
		}
		return texts, refused, nil
	}
	typed := io.LimitedReader{N: maxTyped}
	for range maxInputs {
		part, err := parts.NextPart()
		switch {
		case err == io.EOF: //nolint:errorlint // a wrapped EOF is a body that was cut short
			return texts, refused, nil
		case err != nil:
			return nil, refused, errUnread
		case part.FileName() != "":
			if err := v.receiveFile(page, part, &refused); err != nil {
				return nil, refused, err
			}
			continue
		}
		typed.R = part
		text, err := io.ReadAll(&typed)
		if err != nil || typed.N == 0 {
			return nil, refused, errUnread
		}
		texts[part.FormName()] = string(text)
	}
	return nil, refused, errUnread
}

// errUnread stands for a form that was cut short, or is larger than any that a page sends.
var errUnread = &fault.Error{Status: http.StatusBadRequest, Message: "the form did not arrive whole"}

func (v visit) receiveFile(page submission.Page, part *multipart.Part, refused *view.Form) error {
	i := slices.IndexFunc(page.Attachments, func(a procedure.Attachment) bool { return a.Name == part.FormName() })
	if i < 0 {
		return nil
	}
	content := watched{Reader: part}
	err := v.form.Upload(v.R.Context(), page.Attachments[i], part.FileName(), &content)
	if content.failed {
		return errUnread
	}
	if advice := fileAdvice(err); advice != "" {
		refused.Refuse(part.FormName(), fmt.Sprintf("No subimos «%.60s». %s", part.FileName(), advice))
		return nil
	}
	return err
}

// watched tells a sender's failure from one of the portal's storage.
type watched struct {
	io.Reader
	failed bool
}

func (w *watched) Read(p []byte) (int, error) {
	n, err := w.Reader.Read(p)
	w.failed = err != nil && !errors.Is(err, io.EOF)
	return n, err
}
