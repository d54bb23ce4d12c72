package procedure

import (
	"context"
	"slices"

	"github.com/gdi-portal/gdi-portal/portal/internal/base/actor"
	"github.com/gdi-portal/gdi-portal/portal/internal/base/fault"
)

// At is a procedure at the revision that an editor saw. A change at any but the
// latest fails with [ErrChanged].
type At struct{ Slug, Revision string }

// Create adds an unpublished procedure, with a slug made from its title. One
// with no steps gets a form that works as it is.
func (s *Service) Create(ctx context.Context, by actor.Actor, d Definition) (Procedure, error) {
	if err := by.May(actor.SaveProcedure); err != nil {
		return Procedure{}, err
	}
	catalog, err := s.catalog(ctx, d.DocumentTypeAcronym)
	if err != nil {
		return Procedure{}, err
	}
	if t, _ := catalog.documentType(d.DocumentTypeAcronym); len(d.Steps) == 0 && t.HasFields {
		d.Steps = catalog.defaultSteps()
	} else if d.Steps == nil {
		d.Steps = []Step{{Title: "Tu pedido", Fields: []Field{{Name: "pedido", Type: Textarea, Label: "Contanos qué necesitás", Required: true}}}}
	}
	v, bad := resolve(d, catalog)
	if err := refusal(bad.withoutMisfits(UnfileableType)); err != nil {
		return Procedure{}, err
	}
	var slugs []string
	if err := s.db.Select(ctx, &slugs, `SELECT slug FROM procedures`); err != nil {
		return Procedure{}, err
	}
	slug := freeName(v.Title, "-", "tramite", func(slug string) bool { return slices.Contains(slugs, slug) })
	return s.changeAt(ctx, by, At{Slug: slug}, func(p *Procedure) { p.Working = v })
}

// Edit changes the working copy, which citizens do not see. It refuses a wrong
// value, but keeps parts that do not fit together yet: [Service.Review] lists those.
func (s *Service) Edit(ctx context.Context, by actor.Actor, at At, edit func(*Definition) error) error {
	p, err := s.readAt(ctx, by, at)
	if err != nil {
		return err
	}
	d := p.Working.tidy()
	if err := edit(&d); err != nil {
		return err
	}
	return s.keep(ctx, by, at, d, d.DocumentTypeAcronym != p.Working.DocumentTypeAcronym)
}

// TakeIn fits the working copy to GDI's form as it is now.
func (s *Service) TakeIn(ctx context.Context, by actor.Actor, at At) error {
	p, err := s.readAt(ctx, by, at)
	if err != nil {
		return err
	}
	return s.keep(ctx, by, at, p.Working.Definition, true)
}

func (s *Service) keep(ctx context.Context, by actor.Actor, at At, d Definition, refit bool) error {
	catalog, err := s.catalog(ctx, d.DocumentTypeAcronym)
	if err != nil {
		return err
	}
	if refit {
		d.fit(catalog)
	}
	v, bad := resolve(d, catalog)
	if err := refusal(bad.withoutMisfits()); err != nil {
		return err
	}
	_, err = s.changeAt(ctx, by, at, func(p *Procedure) { p.Working = v })
	return err
}

// Publish offers the working copy to citizens, if it is fit to file.
func (s *Service) Publish(ctx context.Context, by actor.Actor, at At) error {
	p, err := s.readAt(ctx, by, at)
	if err != nil {
		return err
	}
	catalog, err := s.catalog(ctx, p.Working.DocumentTypeAcronym)
	if err != nil {
		return err
	}
	v, bad := resolve(p.Working.Definition, catalog)
	if err := refusal(bad); err != nil {
		return err
	}
	_, err = s.changeAt(ctx, by, at, func(p *Procedure) {
		p.Working = v
		p.publish()
	})
	return err
}

// Withdraw stops citizens from starting a procedure. Their drafts go on.
func (s *Service) Withdraw(ctx context.Context, by actor.Actor, at At) error {
	if _, err := s.readAt(ctx, by, at); err != nil {
		return err
	}
	_, err := s.changeAt(ctx, by, at, (*Procedure).withdraw)
	return err
}

// Discard puts the working copy back to what is published.
func (s *Service) Discard(ctx context.Context, by actor.Actor, at At) error {
	if _, err := s.readAt(ctx, by, at); err != nil {
		return err
	}
	_, err := s.changeAt(ctx, by, at, func(p *Procedure) { p.Working = p.current() })
	return err
}

// readAt returns the procedure that by is about to change.
func (s *Service) readAt(ctx context.Context, by actor.Actor, at At) (Procedure, error) {
	if err := by.May(actor.SaveProcedure); err != nil {
		return Procedure{}, err
	}
	p, err := selectOne(ctx, s.db, at.Slug)
	if err == nil && p.Revision != at.Revision {
		return p, ErrChanged
	}
	return p, err
}

func (s *Service) changeAt(ctx context.Context, by actor.Actor, at At, apply func(*Procedure)) (Procedure, error) {
	return s.change(ctx, by, at.Slug, func(p *Procedure) error {
		if p.Revision != at.Revision {
			return ErrChanged
		}
		apply(p)
		return nil
	})
}

// Review is how a procedure stands against GDI's catalogue.
type Review struct {
	// Problems keep the working copy from being published.
	Problems []fault.Field
	// Changes are GDI's since the procedure was published or, if it is not, last edited.
	Changes []Change
	// TakenIn is true if [Service.TakeIn] would change nothing.
	TakenIn bool
}

// Review holds p against GDI's catalogue.
func (s *Service) Review(ctx context.Context, by actor.Actor, p Procedure) (Review, error) {
	if err := by.May(actor.ViewProcedures); err != nil {
		return Review{}, err
	}
	catalog, err := s.catalog(ctx, p.Working.DocumentTypeAcronym)
	if err != nil {
		return Review{}, err
	}
	// The two differ only while a change of document type waits to be published.
	ofCurrent, err := s.catalog(ctx, p.current().DocumentTypeAcronym)
	if err != nil {
		return Review{}, err
	}
	_, bad := resolve(p.Working.Definition, catalog)
	fitted := p.Working.Definition
	fitted.fit(catalog)
	v, _ := resolve(fitted, catalog)
	return Review{Problems: bad, Changes: p.current().changes(ofCurrent), TakenIn: v.encode() == p.Working.encode()}, nil
}
