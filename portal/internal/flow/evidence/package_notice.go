package evidence

import (
	"cmp"
	"context"
	"fmt"

	"github.com/gdi-portal/gdi-portal/portal/internal/base/actor"
	"github.com/gdi-portal/gdi-portal/portal/internal/base/bundle"
	"github.com/gdi-portal/gdi-portal/portal/internal/record/citizen"
	"github.com/gdi-portal/gdi-portal/portal/internal/record/notice"
	"github.com/gdi-portal/gdi-portal/portal/internal/record/pdf"
)

// NoticePackage returns the package of a citizen's notice. If it holds the PDF
// and by is no onlooker, that is an opening, which the package shows.
func (s *Service) NoticePackage(ctx context.Context, by actor.Actor, c citizen.Citizen, noticeID string) (*Package, error) {
	if err := by.MayFor(actor.ViewNoticeEvidence, c.ID); err != nil {
		return nil, err
	}
	n, err := s.cfg.Notices.Lookup(ctx, c, noticeID)
	if err != nil {
		return nil, err
	}
	return s.packNotice(ctx, by, n, s.cfg.Downloads.Archived)
}

// TownPackage returns the package of anyone's notice for staff, with the town's
// copy even if GDI no longer shares it with the citizen. It opens nothing.
func (s *Service) TownPackage(ctx context.Context, by actor.Actor, noticeID string) (*Package, error) {
	if err := cmp.Or(by.May(actor.ViewNoticeEvidence), by.May(actor.ViewTownCopy)); err != nil {
		return nil, err
	}
	n, err := s.cfg.Notices.LookupAny(ctx, noticeID)
	if err != nil {
		return nil, err
	}
	return s.packNotice(ctx, by.AsOnlooker(), n, s.cfg.Downloads.ArchivedForTown)
}

func (s *Service) packNotice(ctx context.Context, by actor.Actor, n notice.Notice, copyOf func(context.Context, notice.Notice) (*pdf.Copy, error)) (*Package, error) {
	return s.pack(ctx, by, n.Act(actor.ViewNoticeEvidence), func(p *Package) (c bundle.Contents, err error) {
		archived, err := copyOf(ctx, n)
		document := p.document(ctx, archived, err)
		if document.Content != nil && !by.Onlooker() && n.OpenedAt == nil {
			if n, err = s.open(ctx, by, n); err != nil {
				return c, err
			}
		}
		f, err := s.noticeFacts(ctx, n)
		if err != nil {
			return c, err
		}
		receipt, err := s.printNotice(ctx, f)
		number := cmp.Or(f.officialNumber, n.ID)
		p.name = fileName("pruebas", number, "zip")
		return bundle.Contents{
			Subject: "Notificación " + number, Events: f.events(),
			Files: []bundle.File{inMemory(bundle.Receipt, receipt), document, inMemory(bundle.Callback, f.callback)},
		}, err
	})
}

// open records an opening, and returns the notice as it then is. A legal date
// can rest on it, so it first rules out the damage that would keep the package
// from being sent.
func (s *Service) open(ctx context.Context, by actor.Actor, n notice.Notice) (notice.Notice, error) {
	if _, err := s.noticeFacts(ctx, n); err != nil {
		return n, err
	}
	if standing, err := s.cfg.Seals.Standing(ctx); err != nil {
		return n, err
	} else if standing.SealingFailure != nil {
		return n, errSealingStopped
	}
	if err := s.cfg.Notices.MarkOpened(ctx, by, n); err != nil {
		return n, fmt.Errorf("record that notice %s was opened: %w", n.ID, err)
	}
	return s.cfg.Notices.LookupAny(ctx, n.ID)
}
