package submission

import (
	"context"
	"errors"
	"io"
	"net/http"
	"slices"
	"time"

	"golang.org/x/time/rate"

	"github.com/gdi-portal/gdi-portal/portal/internal/base/attachment"
	"github.com/gdi-portal/gdi-portal/portal/internal/base/fault"
	"github.com/gdi-portal/gdi-portal/portal/internal/record/draft"
	"github.com/gdi-portal/gdi-portal/portal/internal/record/procedure"
)

// The refusals of a file that is good in itself, but for which the draft has no room.
var (
	ErrTooManyFiles    = errors.New("submission: the draft has too many files")
	ErrTooManyBytes    = errors.New("submission: the draft's files are too large")
	ErrTooManyEmbedded = errors.New("submission: the document has too many embedded files")
	ErrPartTooLarge    = errors.New("submission: the photos make too large a PDF")
	ErrNotJoinable     = errors.New("submission: a PDF cannot be joined with other files")
)

func useOf(a procedure.Attachment) attachment.Use {
	if a.IsPart() {
		return attachment.Imported
	}
	return attachment.Embedded
}

// Upload streams content to the draft as one of a's files. It refuses with an
// attachment.Refusal or one of the errors above, and then keeps nothing of it.
func (f *Form) Upload(ctx context.Context, a procedure.Attachment, name string, content io.Reader) error {
	drafts, limited := f.s.cfg.Drafts, http.MaxBytesReader(nil, io.NopCloser(paced{content, f.s.uploads}), attachment.MaxPDFSize)
	file, err := drafts.Put(ctx, limited)
	if tooLarge, ok := errors.AsType[*http.MaxBytesError](err); ok && tooLarge.Limit == attachment.MaxPDFSize {
		return attachment.TooLarge
	} else if err != nil {
		return err
	}
	// The turn is taken once the file has arrived, so that a slow line holds up nobody.
	if err := f.s.judging.take(ctx); err != nil {
		return errors.Join(err, drafts.Drop(ctx, file))
	}
	defer f.s.judging.release()
	file.Attachment = a.Name
	if err = f.judge(ctx, a, name, &file); err == nil && f.roomFor(f.Draft, a, file) != nil {
		// Nobody can see the files of an attachment that no longer applies, so they give way.
		err = drafts.Remove(ctx, &f.Draft, f.hidden())
	}
	if err != nil {
		return errors.Join(err, drafts.Drop(ctx, file))
	}
	return drafts.Attach(ctx, &f.Draft, file, func(d draft.Draft) error { return f.roomFor(d, a, file) })
}

// paced reads no faster than its limiter allows.
type paced struct {
	from io.Reader
	pace *rate.Limiter
}

func (p paced) Read(buffer []byte) (int, error) {
	n, err := p.from.Read(buffer[:min(len(buffer), uploadBurst)])
	time.Sleep(p.pace.ReserveN(time.Now(), n).Delay())
	return n, err
}

// judge fills in how a stored file will be sent.
func (f *Form) judge(ctx context.Context, a procedure.Attachment, name string, file *draft.File) error {
	content, err := f.s.cfg.Drafts.Open(ctx, *file)
	if err != nil {
		return err
	}
	defer content.Close()
	judged, err := attachment.Judge(ctx, useOf(a), name, content)
	file.Name, file.Size, file.Photo = judged.Name, judged.Size, judged.Photo
	return err
}

// hidden picks the files of the attachments that do not apply.
func (f *Form) hidden() func(draft.File) bool {
	asked := f.Version.AttachmentsFor(f.choices())
	return func(file draft.File) bool {
		return !slices.ContainsFunc(asked, func(a procedure.Attachment) bool { return a.Name == file.Attachment })
	}
}

// roomFor holds d against its limits and GDI's, as it would be with one more file.
func (f *Form) roomFor(d draft.Draft, a procedure.Attachment, file draft.File) error {
	d.Files = append(slices.Clip(d.Files), file)
	embedded := 0
	for _, other := range f.Version.Attachments {
		if !other.IsPart() {
			embedded += len(d.FilesOf(other.Name))
		}
	}
	switch own := d.FilesOf(a.Name); {
	case a.IsPart() && len(own) > 1 && slices.ContainsFunc(own, func(f draft.File) bool { return !f.Photo }):
		return ErrNotJoinable
	case a.IsPart() && sizeOf(own) > attachment.MaxPDFSize:
		return ErrPartTooLarge
	case embedded > attachment.MaxEmbedded:
		return ErrTooManyEmbedded
	case len(d.Files) > draft.MaxFiles:
		return ErrTooManyFiles
	case sizeOf(d.Files) > draft.MaxBytes:
		return ErrTooManyBytes
	}
	return nil
}

func sizeOf(files []draft.File) (size int64) {
	for _, f := range files {
		size += f.Size
	}
	return size
}

// File returns one of the draft's files, or fault.ErrNotFound.
func (f *Form) File(id string) (draft.File, error) {
	i := slices.IndexFunc(f.Files, func(file draft.File) bool { return file.ID == id })
	if i < 0 {
		return draft.File{}, fault.ErrNotFound
	}
	return f.Files[i], nil
}

// RemoveFile takes a file out of the draft. One that is gone is no error.
func (f *Form) RemoveFile(ctx context.Context, id string) error {
	return f.s.cfg.Drafts.Remove(ctx, &f.Draft, func(file draft.File) bool { return file.ID == id })
}

// WriteFiles writes what GDI gets for one of the draft's files, or for all the photos of one part.
func (f *Form) WriteFiles(ctx context.Context, w io.Writer, files ...draft.File) error {
	i := f.Version.AttachmentIndex(files[0].Attachment)
	if i < 0 {
		return fault.ErrNotFound
	}
	sources := make([]attachment.Source, len(files))
	for n, file := range files {
		content, err := f.s.cfg.Drafts.Open(ctx, file)
		if err != nil {
			return err
		}
		defer content.Close()
		sources[n] = content
	}
	return attachment.Write(ctx, w, useOf(f.Version.Attachments[i]), sources...)
}
