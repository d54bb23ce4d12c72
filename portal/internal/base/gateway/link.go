package gateway

import (
	"context"
	"errors"
	"net/http"
	"slices"

	"github.com/google/uuid"

	"github.com/gdi-portal/gdi-portal/gdiclient"
)

// errNoLinks means that a case came without links to its documents.
var errNoLinks = errors.New("the case has no links")

// CaseDocumentURL returns a fresh link to a document in one of the citizen's
// cases. Up to 3.17.0 GDI has no route for that, and the link comes from the case.
func (g *Gateway) CaseDocumentURL(ctx context.Context, who Caller, caseID, documentID string) (link gdiclient.DocumentURL, err error) {
	answer := Answer{Citizen: who.Citizen, AskedAt: g.db.Now()}
	err = errNoLinks
	if g.sharing.linksInCases.Load() {
		link, err = g.linkInCase(ctx, who, caseID, documentID)
	}
	if errors.Is(err, errNoLinks) {
		link, err = g.linkByRoute(ctx, who, caseID, documentID)
	}
	// The route answers the same 404 for one document as for its whole case.
	if RefusalOf(err) == RefusedDocument && !g.sharing.linksInCases.Load() {
		answer.DoubtfulCase = caseID
	}
	answer.Revise = byDocument(caseID, documentID, err)
	g.tell(ctx, answer, err)
	if answer.DoubtfulCase != "" {
		if _, caseErr := g.caseWithLinks(ctx, who, caseID); Denied(caseErr) {
			err = caseErr
		}
	}
	return link, err
}

// linkByRoute asks the route for links. A 404 that is not GDI's JSON is an old
// GDI's only if the case then has links; otherwise it is a proxy's, and a failure.
func (g *Gateway) linkByRoute(ctx context.Context, who Caller, caseID, documentID string) (gdiclient.DocumentURL, error) {
	return read(ctx, g, who, func() (gdiclient.DocumentURL, error) {
		link, err := g.client.CaseDocumentURL(ctx, who.Citizen, caseID, documentID)
		if !routeMissing(err) {
			return link, err
		}
		// Set before it is proved, so that a retry on a tight budget needs only one slot.
		g.sharing.linksInCases.Store(true)
		link, caseErr := g.linkInCase(ctx, who, caseID, documentID)
		if errors.Is(caseErr, errNoLinks) {
			return link, err
		}
		return link, caseErr
	})
}

func (g *Gateway) linkInCase(ctx context.Context, who Caller, caseID, documentID string) (gdiclient.DocumentURL, error) {
	found, err := g.caseWithLinks(ctx, who, caseID)
	if err != nil {
		return gdiclient.DocumentURL{}, err
	}
	if !slices.ContainsFunc(found.Documents, func(d gdiclient.CaseDocument) bool { return d.PDFURL != "" }) && len(found.Documents) > 0 {
		g.sharing.linksInCases.Store(false)
		return gdiclient.DocumentURL{}, errNoLinks
	}
	switch d := activeDocument(found, documentID); {
	case d != nil:
		return gdiclient.DocumentURL{DocumentID: d.DocumentID, OfficialNumber: d.OfficialNumber, PDFURL: d.PDFURL}, nil
	case preparing(found):
		return gdiclient.DocumentURL{}, &gdiclient.Error{Op: "CaseDocumentURL", Kind: gdiclient.KindCaseCreating, Status: http.StatusConflict, FromGDI: true}
	}
	return gdiclient.DocumentURL{}, &gdiclient.Error{Op: "CaseDocumentURL", Kind: gdiclient.KindNotFound, Status: http.StatusNotFound, FromGDI: true}
}

func routeMissing(err error) bool { return Is(err, gdiclient.KindNotFound) && !Denied(err) }

// HasLinkRoute reports whether GDI has the route for links, which came after
// 3.17.0. It asks about a citizen who does not exist: a route that GDI has
// refuses that in JSON.
func (g *Gateway) HasLinkRoute(ctx context.Context) (bool, error) {
	nobody := uuid.Nil.String()
	who := Caller{Lane: Person, Citizen: nobody}
	has, err := read(ctx, g, who, func() (bool, error) {
		_, err := g.client.CaseDocumentURL(ctx, nobody, nobody, nobody)
		if routeMissing(err) {
			return false, nil
		}
		return true, err
	})
	if !has && err == nil {
		// A proxy that replaces every 404 with its own would hide the route too.
		_, err = g.caseWithLinks(ctx, who, nobody)
	}
	if Denied(err) {
		err = nil
	}
	return has, err
}
