package pdf

import (
	"cmp"
	"context"
	"errors"
	"net/http"
	"net/url"
	"time"

	"github.com/gdi-portal/gdi-portal/gdiclient"
	"github.com/gdi-portal/gdi-portal/portal/internal/base/gateway"
)

var errNoLinkYet = errors.New("GDI has no link to this PDF yet; try again")

// link is a presigned URL.
type link struct {
	url            string
	officialNumber string
	life           time.Duration
}

func (l link) named(ref Ref) Ref {
	ref.OfficialNumber = cmp.Or(ref.OfficialNumber, l.officialNumber)
	return ref
}

// freshLink asks GDI once for everyone who wants this link at the same moment,
// and keeps it while a third of its life remains.
func (s *Service) freshLink(ctx context.Context, ref Ref, known knowledge, lane gateway.Lane, wait time.Duration) (link, error) {
	ctx, cancel := context.WithTimeout(ctx, wait)
	defer cancel()
	return s.links.Load(ctx, ref.key(), func(ctx context.Context) (link, time.Duration, error) {
		askedAt := s.db.Now()
		l, err := s.ask(ctx, lane, ref)
		if ref.CitizenID == "" || !s.cfg.Archive {
			return l, l.life * 2 / 3, err
		}
		// Only what was notified to a citizen or signed by them is archived, and
		// guesses at IDs must leave nothing behind.
		a := answer{gateway.RefusalOf(err), askedAt}
		tracked := known.tracked || !ref.GrantedAt.IsZero()
		switch {
		case a.refusal != "" && tracked:
			s.logFailure(ctx, s.recordAnswer(ctx, ref, a, nil))
		case err == nil && (tracked || ref.CaseID == "" || known.copy != nil):
			var due *time.Time
			if known.copy == nil || known.due {
				// The archiver takes over if this process does not make the copy.
				due = new(s.db.Now().Add(time.Minute))
			}
			s.logFailure(ctx, s.recordAnswer(ctx, l.named(ref), a, due))
			s.copySoon(clicked{l.named(ref), l})
		}
		return l, l.life * 2 / 3, err
	})
}

// Recheck asks GDI, out of the budget's share for checks, whether the
// citizen may have the document. The error is the gateway's.
func (s *Service) Recheck(ctx context.Context, ref Ref) error {
	known, err := s.lookUp(ctx, ref)
	if err == nil {
		_, err = s.freshLink(ctx, ref, known, gateway.Check, gateway.RequestTimeout)
	}
	return err
}

// ask gets a new link from GDI.
func (s *Service) ask(ctx context.Context, lane gateway.Lane, ref Ref) (l link, err error) {
	who := gateway.Caller{Lane: lane, Citizen: ref.GDICitizen}
	if ref.CaseID != "" {
		var reply gdiclient.DocumentURL
		reply, err = s.cfg.Gateway.CaseDocumentURL(ctx, who, ref.CaseID, ref.DocumentID)
		l = link{reply.PDFURL, reply.OfficialNumber, gdiclient.LinkLife(reply.PDFURL, reply.ExpiresIn)}
	} else {
		var reply gdiclient.Document
		if reply, err = s.cfg.Gateway.Document(ctx, who, ref.DocumentID); reply.Status == gdiclient.DocumentFailed {
			// There will never be a PDF, which for the citizen is GDI's 404.
			err = &gdiclient.Error{Op: "Document", Kind: gdiclient.KindNotFound, Status: http.StatusNotFound, FromGDI: true}
		}
		l = link{reply.PDFURL, reply.OfficialNumber, gdiclient.LinkLife(reply.PDFURL, 0)}
	}
	if gateway.Denied(err) {
		s.links.Forget(ref.key())
	}
	if err != nil {
		return link{}, err
	}
	if u, err := url.Parse(l.url); err != nil || u.Scheme != "https" && u.Scheme != "http" {
		return link{}, errNoLinkYet
	}
	return l, nil
}
