package gateway

import (
	"context"
	"sync/atomic"
	"time"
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
