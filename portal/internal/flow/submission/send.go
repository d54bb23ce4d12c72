package submission

import (
	"context"
	"errors"

	"github.com/gdi-portal/gdi-portal/portal/internal/base/blob"
	"github.com/gdi-portal/gdi-portal/portal/internal/base/fault"
	"github.com/gdi-portal/gdi-portal/portal/internal/record/filing"
)

// The refusals to send a form. It stays as a draft after each.
var (
	// ErrChanged says that the draft is no longer the one that was reviewed.
	ErrChanged = errors.New("submission: the draft has changed since it was reviewed")
	// ErrOutdated says that GDI no longer takes the form, and that staff have yet to mend it.
	ErrOutdated = errors.New("submission: GDI's catalogue no longer fits the procedure")
	// ErrRenewed says that GDI no longer takes the form, and that the draft now follows a newer one.
	ErrRenewed = errors.New("submission: the draft has moved to a newer version")
	// ErrCorrected says that the filing which it corrects has been corrected or re-submitted meanwhile.
	ErrCorrected = errors.New("submission: the filing has been corrected already")
)

// Send files the form as it was at a revision, and sets its FilingID. However
// often and from wherever a draft is sent, it gives one filing.
func (f *Form) Send(ctx context.Context, revision int) error {
	if f.FilingID != "" {
		return nil
	}
	if _, pending := f.Pending(); pending || revision != f.Revision {
		return ErrChanged
	}
	sent, err := f.submit(ctx)
	if invalid, ok := errors.AsType[*fault.Error](err); ok && len(invalid.Fields) > 0 {
		return f.renew(ctx) // every answer fits its version, so it is the version that does not fit
	}
	switch {
	case errors.Is(err, blob.ErrNotFound): // another tab has just removed a file
		return ErrChanged
	case errors.Is(err, filing.ErrNotReplaceable):
		return ErrCorrected
	case err != nil:
		return err
	}
	return f.s.cfg.Drafts.MarkSent(context.WithoutCancel(ctx), &f.Draft, sent.ID)
}

func (f *Form) submit(ctx context.Context) (filing.Filing, error) {
	filings := f.s.cfg.Filings
	embedded, parts := f.attached()
	if f.OnlyPart != "" {
		return filings.ReplacePart(ctx, f.by, f.Citizen.ID, f.ID, f.Corrects, parts[0])
	}
	if len(embedded) > 0 {
		if err := f.s.embedding.take(ctx); err != nil {
			return filing.Filing{}, err
		}
		defer f.s.embedding.release()
	}
	request, err := f.request(ctx, embedded)
	if err != nil {
		return filing.Filing{}, err
	}
	return filings.SubmitDraft(ctx, f.by, f.Citizen.ID, filing.Draft{ID: f.ID, Procedure: f.Slug, Corrects: f.Corrects, Request: request, Parts: parts})
}

// renew moves the draft to the version now published, with all that still fits.
func (f *Form) renew(ctx context.Context) error {
	v, err := f.s.latest(ctx, f.Version, f.InReplyTo)
	if err != nil {
		return err
	}
	if v.ID == f.VersionID || f.OnlyPart != "" && len(onlyPart(v, f.OnlyPart).Attachments) == 0 {
		return ErrOutdated
	}
	if err := f.s.cfg.Drafts.Remove(ctx, &f.Draft, outgrown(f.Version, v)); err != nil {
		return err
	}
	if err := f.s.cfg.Drafts.MoveTo(ctx, &f.Draft, v.ID); err != nil {
		return err
	}
	return ErrRenewed
}
