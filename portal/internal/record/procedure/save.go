package procedure

import (
	"cmp"
	"context"
	"errors"
	"net/http"

	"github.com/gdi-portal/gdi-portal/portal/internal/base/actor"
	"github.com/gdi-portal/gdi-portal/portal/internal/base/audit"
	"github.com/gdi-portal/gdi-portal/portal/internal/base/fault"
	"github.com/gdi-portal/gdi-portal/store"
)

// maxProcedures keeps the catalogue small enough to read whole.
const maxProcedures = 500

var (
	// ErrChanged refuses a change that was made to an earlier revision.
	ErrChanged = &fault.Error{Status: http.StatusPreconditionFailed, Message: "the procedure has changed since it was read; read it again"}
	// ErrFull refuses one procedure too many.
	ErrFull = fault.Conflict("there are 500 procedures already; delete one first")

	errUnpublished = fault.Conflict("the console's editor holds unpublished changes to this procedure; to overwrite them, send its ETag in If-Match")
	errSlug        = fault.InvalidField("slug", "must be up to 64 letters from a to z, digits, - or _")
)

// Put creates or replaces a whole procedure, which must be fit to file whether
// or not it is published. revision may be empty, to replace whatever there is
// but the editor's unpublished changes.
func (s *Service) Put(ctx context.Context, by actor.Actor, slug, revision string, doc Document) (Procedure, error) {
	if err := by.May(actor.SaveProcedure); err != nil {
		return Procedure{}, err
	}
	if slug = cleanSlug(slug); !validSlug.MatchString(slug) {
		return Procedure{}, errSlug
	}
	v, err := s.versionToPut(ctx, slug, doc)
	if err != nil {
		return Procedure{}, err
	}
	return s.change(ctx, by, slug, func(p *Procedure) error {
		switch {
		case revision != "" && revision != p.Revision:
			return ErrChanged
		case revision == "" && p.UnpublishedChanges():
			return errUnpublished
		}
		if p.Working = v; doc.Published {
			p.publish()
		} else {
			p.withdraw()
		}
		return nil
	})
}

// versionToPut asks nothing of GDI for a document that only withdraws its
// procedure: that must work when GDI is down, or has changed under it.
func (s *Service) versionToPut(ctx context.Context, slug string, doc Document) (Version, error) {
	if p, err := selectOne(ctx, s.db, slug); err == nil && p.Published != nil && !doc.Published {
		if v := (Version{Definition: doc.tidy(), GDI: p.Published.GDI}); v.encode() == p.Published.encode() {
			return v, nil
		}
	}
	catalog, err := s.catalog(ctx, doc.DocumentTypeAcronym)
	if err != nil {
		return Version{}, err
	}
	if len(doc.Steps) == 0 {
		doc.Steps = catalog.defaultSteps()
	}
	v, bad := resolve(doc.Definition, catalog)
	return v, refusal(bad)
}

// Delete removes a procedure. Its versions stay, so drafts and filings go on.
func (s *Service) Delete(ctx context.Context, by actor.Actor, slug, revision string) error {
	if err := by.May(actor.DeleteProcedure); err != nil {
		return err
	}
	return s.write(ctx, func(tx *store.Tx) error {
		p, err := selectOne(ctx, tx, slug)
		if err != nil {
			return err
		} else if revision != "" && revision != p.Revision {
			return ErrChanged
		}
		if _, err := tx.Exec(ctx, `DELETE FROM procedures WHERE slug = $1`, p.Slug); err != nil {
			return err
		}
		return audit.Change(ctx, tx, by, audit.Act{Action: actor.DeleteProcedure, Target: p.Slug})
	})
}

// publish offers the working copy to citizens, as a new version unless they have it already.
func (p *Procedure) publish() {
	if p.Published == nil || p.UnpublishedChanges() {
		p.Published, p.OutdatedSince = new(p.Working), nil
		p.Published.Slug = p.Slug
	}
}

func (p *Procedure) withdraw() { p.Published, p.OutdatedSince = nil, nil }

// write makes changes one at a time: they are rare, and a new procedure has no row to lock.
func (s *Service) write(ctx context.Context, fn func(*store.Tx) error) error {
	return s.db.Write(ctx, func(tx *store.Tx) error {
		if err := tx.Lock(ctx, "procedures"); err != nil {
			return err
		}
		return fn(tx)
	})
}

// change stores what apply makes of a procedure, which has no revision if it is new.
func (s *Service) change(ctx context.Context, by actor.Actor, slug string, apply func(*Procedure) error) (p Procedure, err error) {
	err = s.write(ctx, func(tx *store.Tx) error {
		before, err := selectOne(ctx, tx, slug)
		if errors.Is(err, fault.ErrNotFound) {
			before, err = Procedure{ID: store.NewID(tx.Now()), Slug: slug}, checkRoom(ctx, tx)
		}
		if err != nil {
			return err
		}
		p = before
		if err := apply(&p); err != nil {
			return err
		}
		p.Working.Slug = p.Slug
		var fields []string
		if p.Working.encode() != before.Working.encode() {
			fields = append(fields, "definition")
		}
		if p.Published != before.Published {
			fields = append(fields, "published")
		}
		if fields == nil {
			return nil
		}
		p.Revision, p.UpdatedAt = store.NewID(tx.Now()), tx.Now()
		if err := upsert(ctx, tx, p); err != nil {
			return err
		}
		return audit.Change(ctx, tx, by, audit.Act{Action: actor.SaveProcedure, Target: p.Slug, Fields: fields})
	})
	return p, err
}

func checkRoom(ctx context.Context, tx *store.Tx) error {
	var count int
	if err := tx.Get(ctx, &count, `SELECT count(*) FROM procedures`); err != nil || count >= maxProcedures {
		return cmp.Or[error](err, ErrFull)
	}
	return nil
}
