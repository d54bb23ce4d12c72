package pdf

import (
	"cmp"
	"context"
	"errors"
	"net/http"
	"net/url"
	"time"

	"github.com/gdi-portal/gdi-portal/gdiclient"
	"github.com/gdi-portal/gdi-portal/portal/internal/gateway"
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

func (l link) pdf(ref Ref) PDF {
	return PDF{name: cmp.Or(l.named(ref).OfficialNumber, ref.DocumentID), url: l.url}
}

// ask spends one request on a new link.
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
