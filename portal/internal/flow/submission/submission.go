// Package submission takes a procedure's form from its first step to a filing.
//
// Whatever is typed is kept in a draft as it was typed, and is held against the
// filing's own checks each time that it is read. So what a page says is wrong,
// and what stops a form from being sent, are always the same things.
package submission

import (
	"context"
	"errors"
	"runtime"
	"slices"
	"time"

	"golang.org/x/time/rate"

	"github.com/gdi-portal/gdi-portal/portal/internal/base/actor"
	"github.com/gdi-portal/gdi-portal/portal/internal/base/fault"
	"github.com/gdi-portal/gdi-portal/portal/internal/record/citizen"
	"github.com/gdi-portal/gdi-portal/portal/internal/record/draft"
	"github.com/gdi-portal/gdi-portal/portal/internal/record/filing"
	"github.com/gdi-portal/gdi-portal/portal/internal/record/notice"
	"github.com/gdi-portal/gdi-portal/portal/internal/record/procedure"
)

// maxEmbedding is how many forms with embedded files are sent at once. Each
// holds those files in memory meanwhile.
const maxEmbedding = 2

// All uploads together are read at most this fast, which is more than most lines
// carry. A crowd of them would otherwise keep every core busy, and pages waiting.
const (
	uploadBytesASecond = 100 << 20
	uploadBurst        = 256 << 10
)

// Config is what the service works with.
type Config struct {
	// Retention is how long a draft is kept after its last change.
	Retention time.Duration

	Citizens   *citizen.Service
	Drafts     *draft.Service
	Filings    *filing.Service
	Notices    *notice.Service
	Procedures *procedure.Service
}

// Service starts and opens forms.
type Service struct {
	cfg                Config
	embedding, judging turns
	uploads            *rate.Limiter
}

// New returns the service.
func New(cfg Config) *Service {
	return &Service{
		cfg: cfg, embedding: make(turns, maxEmbedding), judging: make(turns, max(1, runtime.GOMAXPROCS(0)/2)),
		uploads: rate.NewLimiter(uploadBytesASecond, uploadBurst),
	}
}

// turns holds a token for each piece of heavy work under way, so that a crowd
// of them leaves memory and cores for the other pages.
type turns chan struct{}

func (t turns) take(ctx context.Context) error {
	select {
	case t <- struct{}{}:
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}

func (t turns) release() { <-t }

// Form is a draft, opened by someone who may fill it in. It serves one request.
type Form struct {
	draft.Draft
	Version procedure.Version
	Citizen citizen.Citizen

	s  *Service
	by actor.Actor
}

// Open returns one of by's forms. If it has been sent, it has a FilingID.
func (s *Service) Open(ctx context.Context, by actor.Actor, id string) (*Form, error) {
	d, err := s.cfg.Drafts.Get(ctx, by, id)
	if err != nil {
		return nil, err
	}
	f := &Form{Draft: d, s: s, by: by}
	if f.Citizen, err = s.cfg.Citizens.Find(ctx, d.CitizenID); err != nil {
		return nil, err
	}
	if f.Version, err = s.cfg.Procedures.Version(ctx, d.VersionID); err != nil {
		return nil, err
	}
	if d.OnlyPart != "" {
		f.Version = onlyPart(f.Version, d.OnlyPart)
	}
	return f, s.learnIfSent(ctx, f.Citizen, &f.Draft)
}

// onlyPart cuts a version down to a form that requires one attachment.
func onlyPart(v procedure.Version, name string) procedure.Version {
	v.Attachments = slices.DeleteFunc(slices.Clone(v.Attachments), func(a procedure.Attachment) bool { return a.Name != name || !a.IsPart() })
	for i := range v.Attachments {
		v.Attachments[i].Required, v.Attachments[i].When = true, nil
	}
	v.Steps = nil
	return v
}

// learnIfSent finds the filing of a draft that was sent just before a crash, and not marked.
func (s *Service) learnIfSent(ctx context.Context, c citizen.Citizen, d *draft.Draft) error {
	if d.FilingID != "" {
		return nil
	}
	sent, err := s.cfg.Filings.OfDraft(ctx, c, d.ID)
	if errors.Is(err, fault.ErrNotFound) {
		return nil
	} else if err != nil {
		return err
	}
	return s.cfg.Drafts.MarkSent(ctx, d, sent.ID)
}

// Subject returns the ID of the citizen whom a draft is for, so that a face can
// work out who is acting. It takes no actor, and its result must not be shown.
func (s *Service) Subject(ctx context.Context, id string) (citizenID string, err error) {
	d, err := s.cfg.Drafts.Find(ctx, id)
	return d.CitizenID, err
}

// Unsent is a draft in a list.
type Unsent struct {
	ID, Title            string
	UpdatedAt, ExpiresAt time.Time
}

// Unsent lists by's drafts for c. Someone who may not file has none.
func (s *Service) Unsent(ctx context.Context, by actor.Actor, c citizen.Citizen) (list []Unsent, err error) {
	if !by.Can(actor.EditDraft) {
		return nil, nil
	}
	drafts, err := s.cfg.Drafts.Unsent(ctx, by, c)
	if err != nil {
		return nil, err
	}
	for _, d := range drafts {
		if err := s.learnIfSent(ctx, c, &d); err != nil {
			return nil, err
		}
		if d.FilingID == "" {
			list = append(list, Unsent{d.ID, d.Title, d.UpdatedAt, d.UpdatedAt.Add(s.cfg.Retention)})
		}
	}
	return list, nil
}

// Discard deletes the draft, with its files.
func (f *Form) Discard(ctx context.Context) error { return f.s.cfg.Drafts.Discard(ctx, f.Draft) }
