package submission

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/gdi-portal/gdi-portal/portal/internal/base/actor"
	"github.com/gdi-portal/gdi-portal/portal/internal/base/fault"
	"github.com/gdi-portal/gdi-portal/portal/internal/record/citizen"
	"github.com/gdi-portal/gdi-portal/portal/internal/record/draft"
	"github.com/gdi-portal/gdi-portal/portal/internal/record/filing"
	"github.com/gdi-portal/gdi-portal/portal/internal/record/procedure"
)

// Ineligible refuses to start a form for someone whose filing GDI would refuse.
type Ineligible struct{ Why citizen.Eligibility }

func (e Ineligible) Error() string { return "submission: the citizen may not file: " + string(e.Why) }

// ErrNotCorrectable refuses to correct anything but a refused filing that came from a form.
var ErrNotCorrectable = errors.New("submission: the filing cannot be corrected")

// Choices returns the published procedures that by can start for c: the replies
// if noticeID names one of c's notices, and with no noticeID those that stand alone.
func (s *Service) Choices(ctx context.Context, by actor.Actor, c citizen.Citizen, noticeID string) ([]procedure.Version, error) {
	if err := by.MayFor(actor.EditDraft, c.ID); err != nil {
		return nil, err
	}
	if noticeID != "" {
		if _, err := s.cfg.Notices.Lookup(ctx, c, noticeID); err != nil {
			return nil, err
		}
	}
	if err := s.eligible(ctx, by, c); err != nil {
		return nil, err
	}
	published, err := s.cfg.Procedures.Search(ctx, "")
	return slices.DeleteFunc(published, func(v procedure.Version) bool { return !suits(v, noticeID) }), err
}

func suits(v procedure.Version, noticeID string) bool {
	if noticeID != "" {
		return v.Reply
	}
	return v.Standalone()
}

// Start begins or continues by's draft of a published procedure for c, and
// returns its ID. With a noticeID, it is a reply to that notice.
func (s *Service) Start(ctx context.Context, by actor.Actor, c citizen.Citizen, slug, noticeID string) (id string, err error) {
	if err := by.MayFor(actor.EditDraft, c.ID); err != nil {
		return "", err
	}
	v, err := s.cfg.Procedures.Published(ctx, slug)
	if err != nil {
		return "", err
	} else if !suits(v, noticeID) {
		return "", fault.ErrNotFound
	}
	model, err := s.model(ctx, c, v, noticeID)
	if err != nil {
		return "", err
	}
	return s.start(ctx, by, c, model)
}

// model returns an empty draft of v.
func (s *Service) model(ctx context.Context, c citizen.Citizen, v procedure.Version, noticeID string) (draft.Draft, error) {
	d := draft.Draft{Purpose: draft.Purpose{Slug: v.Slug}, Title: v.Title, VersionID: v.ID}
	if noticeID == "" {
		return d, nil
	}
	n, err := s.cfg.Notices.Lookup(ctx, c, noticeID)
	answered := n.Case.Number
	if n.Document.OfficialNumber != nil {
		answered = *n.Document.OfficialNumber
	}
	d.InReplyTo, d.Title = n.ID, fmt.Sprintf("%s, en respuesta a %s", v.Title, answered)
	return d, err
}

func (s *Service) start(ctx context.Context, by actor.Actor, c citizen.Citizen, model draft.Draft) (id string, err error) {
	if err := s.eligible(ctx, by, c); err != nil {
		return "", err
	}
	d, err := s.cfg.Drafts.Start(ctx, by, c, model)
	return d.ID, err
}

func (s *Service) eligible(ctx context.Context, by actor.Actor, c citizen.Citizen) error {
	why, err := s.cfg.Citizens.Eligibility(ctx, by, c)
	if err == nil && why != citizen.Eligible {
		return Ineligible{why}
	}
	return err
}

// Correct begins or continues by's draft in the place of a refused filing of c's,
// with a copy of its answers and files if they are still kept. For a refused part,
// the form asks only for that attachment. If a correction has been sent already,
// filingID names it and no draft is begun.
func (s *Service) Correct(ctx context.Context, by actor.Actor, c citizen.Citizen, refusedID string) (id, filingID string, err error) {
	if err := by.MayFor(actor.EditDraft, c.ID); err != nil {
		return "", "", err
	}
	refused, err := s.cfg.Filings.Find(ctx, c, refusedID)
	if err != nil {
		return "", "", err
	}
	if refused.ReplacedBy != "" {
		return "", refused.ReplacedBy, nil
	}
	var model draft.Draft
	switch {
	case refused.Replaceable:
		model, err = s.replacement(ctx, c, refused)
	case refused.ParentID == "" && refused.Status == filing.Refused && refused.Procedure != "":
		model, err = s.correction(ctx, c, refused)
	default:
		err = ErrNotCorrectable
	}
	if err != nil {
		return "", "", err
	}
	model.Corrects = refused.ID
	id, err = s.start(ctx, by, c, model)
	return id, "", err
}

// origin returns the draft that a filing was sent from, and its version. Once
// that draft has expired, it is an empty one of the version now published.
func (s *Service) origin(ctx context.Context, c citizen.Citizen, filingID, slug string) (d draft.Draft, v procedure.Version, err error) {
	if d, err = s.cfg.Drafts.SentAs(ctx, c, filingID); err == nil {
		v, err = s.cfg.Procedures.Version(ctx, d.VersionID)
	} else if errors.Is(err, fault.ErrNotFound) {
		v, err = s.cfg.Procedures.Published(ctx, slug)
	}
	if errors.Is(err, fault.ErrNotFound) {
		err = ErrNotCorrectable
	}
	return d, v, err
}

// correction follows the version now published, since the old one may be why GDI refused.
func (s *Service) correction(ctx context.Context, c citizen.Citizen, refused filing.Filing) (draft.Draft, error) {
	sent, old, err := s.origin(ctx, c, refused.ID, refused.Procedure)
	if err != nil {
		return draft.Draft{}, err
	}
	v, err := s.latest(ctx, old, refused.InReplyTo)
	if err != nil {
		return draft.Draft{}, err
	}
	model, err := s.model(ctx, c, v, refused.InReplyTo)
	answers, files := (&Form{Draft: sent, Version: old}).filed()
	model.Answers, model.Files = answers, slices.DeleteFunc(files, outgrown(old, v))
	return model, err
}

// filed returns the answers and files of the pages that apply. The others were
// never sent, so they stay their author's, who need not be the one who corrects.
func (f *Form) filed() (draft.Answers, []draft.File) {
	answers := draft.Answers{}
	for _, page := range f.Pages() {
		for _, name := range page.names() {
			if text, typed := f.Answers[name]; typed {
				answers[name] = text
			}
		}
	}
	return answers, slices.DeleteFunc(slices.Clone(f.Files), f.hidden())
}

func (s *Service) replacement(ctx context.Context, c citizen.Citizen, part filing.Filing) (draft.Draft, error) {
	_, v, err := s.origin(ctx, c, part.ParentID, part.Procedure)
	if err == nil && len(onlyPart(v, part.PartName).Attachments) == 0 {
		err = ErrNotCorrectable
	}
	return draft.Draft{
		Purpose: draft.Purpose{Slug: v.Slug, OnlyPart: part.PartName}, VersionID: v.ID,
		Title: fmt.Sprintf("%s: reemplazo de «%s»", v.Title, part.PartLabel),
	}, err
}

// latest returns the published version of v's procedure, or v if none can take its place.
func (s *Service) latest(ctx context.Context, v procedure.Version, noticeID string) (procedure.Version, error) {
	published, err := s.cfg.Procedures.Published(ctx, v.Slug)
	if errors.Is(err, fault.ErrNotFound) || err == nil && !suits(published, noticeID) {
		return v, nil
	}
	return published, err
}

// outgrown picks the files that were judged for one version, and for which another has no such place.
func outgrown(from, to procedure.Version) func(draft.File) bool {
	return func(f draft.File) bool {
		i, j := from.AttachmentIndex(f.Attachment), to.AttachmentIndex(f.Attachment)
		return i < 0 || j < 0 || from.Attachments[i].IsPart() != to.Attachments[j].IsPart()
	}
}
