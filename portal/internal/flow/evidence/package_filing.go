package evidence

import (
	"cmp"
	"context"
	"errors"
	"net/http"

	"github.com/gdi-portal/gdi-portal/portal/internal/base/actor"
	"github.com/gdi-portal/gdi-portal/portal/internal/base/bundle"
	"github.com/gdi-portal/gdi-portal/portal/internal/base/fault"
	"github.com/gdi-portal/gdi-portal/portal/internal/record/citizen"
	"github.com/gdi-portal/gdi-portal/portal/internal/record/filing"
)

// ErrNoEvents refuses the package of a filing that an earlier release received,
// and to which nothing has happened since.
var ErrNoEvents = &fault.Error{
	Status: http.StatusConflict, Type: "no-events",
	Message: "the ledger has nothing about this filing until it is signed or refused; its receipt says what is known",
}

// FilingPackage returns the package of a citizen's filing.
func (s *Service) FilingPackage(ctx context.Context, by actor.Actor, c citizen.Citizen, filingID string) (*Package, error) {
	if err := by.MayFor(actor.ViewFilingEvidence, c.ID); err != nil {
		return nil, err
	}
	row, err := s.cfg.Filings.Find(ctx, c, filingID)
	if err != nil {
		return nil, err
	}
	return s.pack(ctx, by, actOn(row, actor.ViewFilingEvidence), func(p *Package) (c bundle.Contents, err error) {
		document := bundle.File{Name: bundle.Document, Note: "La presentación no está firmada, así que no hay documento."}
		if row.Status == filing.Signed {
			archived, err := s.cfg.Downloads.ArchivedOfFiling(ctx, row)
			document = p.document(ctx, archived, err)
		}
		content, err := s.content(ctx, p, row)
		if err != nil {
			return c, err
		}
		f, err := s.filingFacts(ctx, row)
		if err != nil {
			return c, err
		} else if len(f.own) == 0 {
			return c, ErrNoEvents
		}
		receipt, err := s.printFiling(ctx, f)
		number := cmp.Or(orEmpty(row.OfficialNumber), row.ID)
		p.name = fileName("pruebas", number, "zip")
		return bundle.Contents{
			Subject: "Presentación " + number, Events: f.events(),
			Files: []bundle.File{inMemory(bundle.Receipt, receipt), document, content},
		}, err
	})
}

func (s *Service) content(ctx context.Context, p *Package, row filing.Filing) (bundle.File, error) {
	content, err := s.cfg.Filings.OpenContent(ctx, row.ID)
	if errors.Is(err, filing.ErrContentGone) {
		return bundle.File{Name: bundle.Filing, Note: "El portal ya no conserva el contenido. Puede estar en un paquete que hayas descargado antes."}, nil
	} else if err != nil {
		return bundle.File{}, err
	}
	p.closers = append(p.closers, func() { _ = content.Close() }) // it is only read
	return bundle.File{Name: bundle.Filing, Content: content}, nil
}
