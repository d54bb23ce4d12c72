package gateway

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"sync/atomic"
	"time"

	"github.com/gdi-portal/gdi-portal/gdiclient"
	"github.com/gdi-portal/gdi-portal/portal/internal/base/gdiid"
)

// Refusal is what GDI refused a citizen, which decides what can undo it. The
// empty one is no refusal.
type Refusal string

// The refusals, from the widest to the narrowest.
const (
	RefusedCitizen  Refusal = "citizen" // they are blocked
	RefusedCase     Refusal = "case"
	RefusedDocument Refusal = "document"
)

// Answer is what one reply of GDI's says about the documents that a citizen may
// have. GDI sends no callback when it stops sharing one, so there is no other
// way to learn of it.
type Answer struct {
	// Citizen is the X-Citizen-ID.
	Citizen string
	// AskedAt is when the request began. What the portal learnt later stands.
	AskedAt time.Time
	// DoubtfulCase is set when GDI refused one document of that case, without
	// saying whether it still shares the others.
	DoubtfulCase string
	// Revise returns how a document stands after this answer, given how it stood.
	// caseID is empty for a document that the citizen signed.
	Revise func(caseID, documentID string, was Refusal) Refusal
}

// sharing is the gateway's state for cases and their documents.
type sharing struct {
	watchers []func(context.Context, Answer)
	// linksInCases is set while GDI seems to be one with no route for links.
	linksInCases atomic.Bool
}

// WatchSharing has watcher called with every Answer, before the call that got
// it returns. Call it before the gateway is in use.
func (g *Gateway) WatchSharing(watcher func(context.Context, Answer)) {
	g.sharing.watchers = append(g.sharing.watchers, watcher)
}

// RefusalOf returns what a call's error refuses the citizen, if anything.
func RefusalOf(err error) Refusal {
	e, ok := errors.AsType[*gdiclient.Error](err)
	switch {
	case !ok || !Denied(err):
		return ""
	case e.Kind == gdiclient.KindForbidden:
		return RefusedCitizen
	case e.Op == "Case" || e.Op == "Cases":
		return RefusedCase
	}
	return RefusedDocument
}

// tell passes a on to the watchers, if the request ended in GDI's yes or no. A
// blocked citizen is refused everything, whatever they asked for, and any yes
// shows that they are blocked no longer.
func (g *Gateway) tell(ctx context.Context, a Answer, err error) {
	switch refusal := RefusalOf(err); {
	case refusal == RefusedCitizen:
		a.Revise = func(_, _ string, was Refusal) Refusal { return cmp.Or(was, RefusedCitizen) }
	case err == nil:
		revise := a.Revise
		a.Revise = func(caseID, documentID string, was Refusal) Refusal {
			if was == RefusedCitizen {
				was = ""
			}
			return revise(caseID, documentID, was)
		}
	case refusal == "", Is(err, gdiclient.KindInvalid):
		return
	}
	// A refusal must be kept even if whoever asked has left.
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), 10*time.Second)
	defer cancel()
	for _, watcher := range g.sharing.watchers {
		watcher(ctx, a)
	}
}

// byList judges by the citizen's cases, which say nothing of single documents.
func byList(cases []gdiclient.Case) func(string, string, Refusal) Refusal {
	shared := make(map[string]bool, len(cases))
	for _, c := range cases {
		shared[gdiid.Clean(c.CaseID)] = true
	}
	return func(caseID, _ string, was Refusal) Refusal {
		if caseID != "" && !shared[caseID] {
			return RefusedCase
		}
		return was
	}
}

// byCase judges by one case, or by GDI's refusal of it. A reserved document may
// still be listed, so only a link undoes the refusal of a single document.
func byCase(asked string, found gdiclient.Case, err error) func(string, string, Refusal) Refusal {
	return func(caseID, documentID string, was Refusal) Refusal {
		switch {
		case caseID != asked:
			return was
		case err != nil:
			return RefusedCase
		case preparing(found):
			return was
		case was == RefusedDocument || activeDocument(found, documentID) == nil:
			return RefusedDocument
		}
		return ""
	}
}

// byDocument judges by a link to one document, or by GDI's refusal of it.
func byDocument(askedCase, askedDocument string, err error) func(string, string, Refusal) Refusal {
	return func(caseID, documentID string, was Refusal) Refusal {
		if caseID != askedCase || documentID != askedDocument {
			return was
		}
		return RefusalOf(err)
	}
}

// preparing reports whether c is so new that it lists no documents yet.
func preparing(c gdiclient.Case) bool {
	return c.Status == gdiclient.CaseInactive && len(c.Documents) == 0
}

func activeDocument(c gdiclient.Case, documentID string) *gdiclient.CaseDocument {
	i := slices.IndexFunc(c.Documents, func(d gdiclient.CaseDocument) bool { return d.IsActive && gdiid.Clean(d.DocumentID) == documentID })
	if i < 0 {
		return nil
	}
	return &c.Documents[i]
}
