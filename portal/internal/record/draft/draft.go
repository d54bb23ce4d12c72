// Package draft keeps what people have typed and uploaded in a procedure's form.
//
// A draft belongs to its author and its subject together: nobody else opens it,
// not even the subject of a representative's draft. One that was sent stays until
// retention takes it, so that a refused filing can be corrected from a copy.
package draft

import (
	"context"
	"errors"
	"maps"
	"slices"
	"time"

	"github.com/gdi-portal/gdi-portal/portal/internal/base/actor"
	"github.com/gdi-portal/gdi-portal/portal/internal/base/blob"
	"github.com/gdi-portal/gdi-portal/portal/internal/base/fault"
	"github.com/gdi-portal/gdi-portal/portal/internal/record/citizen"
	"github.com/gdi-portal/gdi-portal/store"
)

const (
	// MaxOpen is how many unsent drafts one author may have for one citizen.
	MaxOpen = 20
	// MaxText is the most bytes of a draft's answers. Escaped, they still fit in
	// one request to GDI beside MaxBytes of files.
	MaxText = 400 << 10
)

// The refusals of a change to a draft.
var (
	ErrTooManyDrafts = errors.New("draft: too many unsent drafts")
	ErrTooMuchText   = errors.New("draft: the answers are too long")
	ErrSent          = errors.New("draft: it has been sent")
)

// Service keeps drafts.
type Service struct {
	db       *store.DB
	blobs    *blob.Store
	citizens *citizen.Service
}

// New returns the service.
func New(db *store.DB, blobs *blob.Store, citizens *citizen.Service) *Service {
	return &Service{db: db, blobs: blobs, citizens: citizens}
}

// Purpose is what a draft is for. An author has one unsent draft for each.
type Purpose struct {
	Slug string `db:"slug"`
	// InReplyTo is the ID of the notice that it answers, if any.
	InReplyTo string `db:"in_reply_to"`
	// Corrects is the ID of the refused filing that it takes the place of, if any.
	// If that is a part, OnlyPart names its attachment.
	Corrects string `db:"corrects"`
	OnlyPart string `db:"only_part"`
}

// Draft is a form as far as it has been filled in.
type Draft struct {
	ID        string `db:"id"`
	CitizenID string `db:"citizen_id"`
	AuthorID  string `db:"author_id"`
	Purpose
	Title string `db:"title"`
	// VersionID names the procedure as it was when the draft began.
	VersionID string  `db:"version_id"`
	Answers   Answers `db:"answers"`
	Files     []File  `db:"-"`
	// Revision grows with each change to the answers or the files.
	Revision int `db:"revision"`
	// FilingID is empty until the draft is sent.
	FilingID  string    `db:"filing_id"`
	UpdatedAt time.Time `db:"updated_at"`
}

// Answers has each field's text as it was typed, right or wrong. A field that was
// shown and left empty is there, and one not yet shown is not.
type Answers map[string]string

// authorIDs returns every ID under which by may have begun a draft.
func (s *Service) authorIDs(ctx context.Context, by actor.Actor) ([]string, error) {
	if by.Kind != actor.KindCitizen && by.Kind != actor.KindRepresentative {
		return []string{by.ID}, nil
	}
	author, err := s.citizens.Find(ctx, by.ID)
	return author.IDs, err
}

// Get returns one of by's drafts, sent or not. Anybody else's is fault.ErrNotFound.
func (s *Service) Get(ctx context.Context, by actor.Actor, id string) (Draft, error) {
	if !by.Can(actor.EditDraft) {
		return Draft{}, actor.ErrForbidden
	}
	d, err := s.Find(ctx, id)
	if err != nil {
		return Draft{}, err
	}
	authors, err := s.authorIDs(ctx, by)
	if err != nil {
		return Draft{}, err
	}
	if by.MayFor(actor.EditDraft, d.CitizenID) != nil || !slices.Contains(authors, d.AuthorID) {
		return Draft{}, fault.ErrNotFound
	}
	return d, nil
}

// Find is Get for other packages, which check their own actor. So do the callers
// of every method that takes a Draft.
func (s *Service) Find(ctx context.Context, id string) (Draft, error) {
	d, err := selectOne(ctx, s.db, `id = $1`, store.Text(id))
	return d, fault.OrNotFound(err)
}

// SentAs returns the draft that became one of c's filings, or fault.ErrNotFound. It takes no actor.
func (s *Service) SentAs(ctx context.Context, c citizen.Citizen, filingID string) (Draft, error) {
	d, err := selectOne(ctx, s.db, `citizen_id IN ($1) AND filing_id = $2`, c.IDs, filingID)
	return d, fault.OrNotFound(err)
}

// Unsent lists by's drafts for c, without their files, the latest to change first.
func (s *Service) Unsent(ctx context.Context, by actor.Actor, c citizen.Citizen) ([]Draft, error) {
	if err := by.MayFor(actor.EditDraft, c.ID); err != nil {
		return nil, err
	}
	authors, err := s.authorIDs(ctx, by)
	if err != nil {
		return nil, err
	}
	return selectUnsent(ctx, s.db, c.IDs, authors)
}

// change runs edit on the draft as it now is, under its lock, and leaves the
// result in d. edit reports whether it changed anything.
func (s *Service) change(ctx context.Context, d *Draft, edit func(*store.Tx, *Draft) (bool, error)) error {
	var current Draft
	err := s.db.Write(ctx, func(tx *store.Tx) (err error) {
		if current, err = lockOne(ctx, tx, d.ID); err != nil {
			return fault.OrNotFound(err)
		}
		if current.FilingID != "" {
			return ErrSent
		}
		if changed, err := edit(tx, &current); err != nil || !changed {
			return err
		}
		current.Revision, current.UpdatedAt = current.Revision+1, tx.Now()
		return update(ctx, tx, current)
	})
	if err == nil {
		*d = current
	}
	return err
}

// Answer stores some of d's answers, and leaves the others as they are.
func (s *Service) Answer(ctx context.Context, d *Draft, answers Answers) error {
	return s.change(ctx, d, func(_ *store.Tx, d *Draft) (bool, error) {
		before, size := maps.Clone(d.Answers), 0
		maps.Copy(d.Answers, answers)
		for _, text := range d.Answers {
			size += len(text)
		}
		if size > MaxText {
			return false, ErrTooMuchText
		}
		return !maps.Equal(before, d.Answers), nil
	})
}

// MoveTo has d follow another version of its procedure.
func (s *Service) MoveTo(ctx context.Context, d *Draft, versionID string) error {
	return s.change(ctx, d, func(_ *store.Tx, d *Draft) (bool, error) {
		d.VersionID = versionID
		return true, nil
	})
}

// MarkSent records the filing that d became.
func (s *Service) MarkSent(ctx context.Context, d *Draft, filingID string) error {
	d.FilingID = filingID
	_, err := s.db.Exec(ctx, `UPDATE drafts SET filing_id = $2, updated_at = $3 WHERE id = $1 AND filing_id = ''`, d.ID, filingID, s.db.Now())
	return err
}
