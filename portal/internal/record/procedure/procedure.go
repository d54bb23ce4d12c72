// Package procedure keeps the forms that staff build on GDI's document types.
//
// A procedure has a working copy, which the editor changes and which may be half
// made. Publishing checks it against GDI's catalogue and makes a [Version],
// which is all that a citizen's form needs and outlives the procedure itself.
package procedure

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"time"

	"github.com/gdi-portal/gdi-portal/portal/internal/base/actor"
	"github.com/gdi-portal/gdi-portal/portal/internal/base/fault"
	"github.com/gdi-portal/gdi-portal/portal/internal/base/fold"
	"github.com/gdi-portal/gdi-portal/portal/internal/base/gateway"
	"github.com/gdi-portal/gdi-portal/portal/internal/base/jobs"
	"github.com/gdi-portal/gdi-portal/store"
)

// Service keeps procedures and their versions.
type Service struct {
	db      *store.DB
	gateway *gateway.Gateway
}

// New returns the service, and has runner watch GDI's catalogue for it.
func New(db *store.DB, runner *jobs.Runner, g *gateway.Gateway) *Service {
	s := &Service{db: db, gateway: g}
	runner.Loop("compare procedures with GDI's catalogue", time.Minute, s.compareNext)
	return s
}

// Procedure is a procedure as staff see it.
type Procedure struct {
	ID, Slug string
	// Revision is new on every change.
	Revision string
	// Working is what the editor holds.
	Working Version
	// Published is what citizens start, or nil.
	Published *Version
	UpdatedAt time.Time
	// OutdatedSince is set while GDI's catalogue is known to differ from Published.
	OutdatedSince *time.Time
}

// UnpublishedChanges reports whether it is published, and has been edited since.
func (p Procedure) UnpublishedChanges() bool {
	return p.Published != nil && p.Published.encode() != p.Working.encode()
}

// current is what citizens get or, if they get nothing, the working copy.
func (p Procedure) current() Version { return *cmp.Or(p.Published, &p.Working) }

// Document returns what citizens get or, if it is not published, the working copy.
func (p Procedure) Document() Document {
	return Document{
		ID: p.ID, Slug: p.Slug, Definition: p.current().Definition,
		Published: p.Published != nil, UnpublishedChanges: p.UnpublishedChanges(), OutdatedSince: p.OutdatedSince,
	}
}

// Get returns one procedure.
func (s *Service) Get(ctx context.Context, by actor.Actor, slug string) (Procedure, error) {
	if err := by.May(actor.ViewProcedures); err != nil {
		return Procedure{}, err
	}
	return selectOne(ctx, s.db, slug)
}

// List returns every procedure, by category and title.
func (s *Service) List(ctx context.Context, by actor.Actor) ([]Procedure, error) {
	if err := by.May(actor.ViewProcedures); err != nil {
		return nil, err
	}
	all, err := selectProcedures(ctx, s.db, "")
	slices.SortFunc(all, func(a, b Procedure) int { return inCatalogOrder(a.Working, b.Working) })
	return all, err
}

// Offered is [Service.Search] of everything, for a caller of the API.
func (s *Service) Offered(ctx context.Context, by actor.Actor) ([]Version, error) {
	if err := by.May(actor.ViewCatalog); err != nil {
		return nil, err
	}
	return s.Search(ctx, "")
}

// Search returns the published procedures whose title, category or summary have
// every word of query, by category and title. They are public, so it takes no actor.
func (s *Service) Search(ctx context.Context, query string) ([]Version, error) {
	found, err := s.selectVersions(ctx, `id IN (SELECT version_id FROM procedures)`)
	words := searchWords(query)
	found = slices.DeleteFunc(found, func(v Version) bool {
		text := fold.Text(v.Title + " " + v.Category + " " + v.Summary)
		return slices.ContainsFunc(words, func(word string) bool { return !strings.Contains(text, word) })
	})
	slices.SortFunc(found, inCatalogOrder)
	return found, err
}

// inCatalogOrder puts those with no category last.
func inCatalogOrder(a, b Version) int {
	key := func(v Version) []string {
		return []string{cmp.Or(fold.Text(v.Category), "\U0010FFFF"), fold.Text(v.Title), v.Slug}
	}
	return slices.Compare(key(a), key(b))
}

// Published returns the version that citizens start now, or [fault.ErrNotFound].
// It is public, so it takes no actor.
func (s *Service) Published(ctx context.Context, slug string) (Version, error) {
	return only(s.selectVersions(ctx, `id = (SELECT version_id FROM procedures WHERE slug = $1)`, cleanSlug(slug)))
}

// Version returns a version, whatever has become of its procedure. It takes no
// actor: it is for the drafts and filings that hold the ID.
func (s *Service) Version(ctx context.Context, id string) (Version, error) {
	return only(s.selectVersions(ctx, `id = $1`, id))
}

func only[T any](found []T, err error) (item T, _ error) {
	if err != nil || len(found) == 0 {
		return item, cmp.Or[error](err, fault.ErrNotFound)
	}
	return found[0], nil
}
