package filing

import (
	"cmp"

	"github.com/gdi-portal/gdi-portal/portal/internal/base/ledger"
)

// A part has no job while it waits for its parent. Every change to the parent
// is passed on to it instead, in the same transaction.

// awaited is what a part still needs of its parent.
type awaited string

const (
	parentSignature awaited = "signature" // before it is sent
	parentCase      awaited = "case"      // before it is proposed: the parent goes in first
)

// following reports whether a part can do nothing until its parent moves.
func (f *filing) following() bool {
	return f.Awaits == parentSignature && f.Status == Pending || f.Awaits == parentCase && f.Status == Signed
}

// givenUp reports whether a person abandoned the filing or its case, and nobody
// has taken that back.
func (f *filing) givenUp() bool {
	return f.Status == Abandoned || f.CaseStatus == CaseAbandoned || f.ProblemCode == SignedAfterAbandon
}

// follow brings a part up to date with its parent.
func (f *filing) follow(parent *filing) {
	if f.Awaits == parentSignature {
		f.followSignature(parent)
	}
	if f.Awaits != "" {
		f.followCase(parent)
	}
	if f.ParentStuckSince = nil; f.Awaits != "" && parent.standing() == attention {
		f.ParentStuckSince = parent.ProblemSince
	}
}

// followSignature ends a part with its parent, revives it with it, and lets it
// go once the parent is signed. Nothing of it has been sent yet.
func (f *filing) followSignature(parent *filing) {
	switch {
	case parent.givenUp():
		f.endWithParent(Abandoned, problem{code: ParentAbandoned, message: "it was not sent, since the filing that it is part of was abandoned"})
	case parent.Status == Refused:
		f.endWithParent(Refused, problem{code: ParentRefused, message: "it was not sent, since the filing that it is part of was refused"})
	default:
		if f.Status != Pending {
			f.Status, f.current().Status = Pending, AttemptPending
			f.emit(ledger.FilingResubmitted)
		}
		f.proceed()
		if parent.Status == Signed {
			// The time limit counts from when the part could first have been sent. A
			// restored backup learns of that late, and may have forgotten a send.
			f.Awaits, f.Deadline = parentCase, cmp.Or(parent.signedAtGDI, f.now).Add(timeLimit)
		}
	}
}

func (f *filing) endWithParent(status Status, p problem) {
	if f.Status == status {
		return
	}
	f.Status, f.current().Status = status, AttemptCancelled
	if f.setProblem(p); status == Refused {
		f.emit(ledger.FilingRefused)
	}
}

// followCase gives a part its parent's case. A part never opens one.
func (f *filing) followCase(parent *filing) {
	f.CaseID, f.CaseNumber = parent.CaseID, parent.CaseNumber
	switch {
	case parent.CaseStatus == "":
	case parent.givenUp():
		f.CaseStatus = CaseAbandoned
	case f.CaseID == "":
		f.CaseStatus = CaseOpening
	default:
		f.CaseStatus = CaseWaiting
	}
	if f.Awaits == parentCase && parent.standing() == finished {
		if f.Awaits = ""; f.Status == Signed {
			f.Deadline = f.now.Add(timeLimit)
			f.proceed()
		}
	}
}

// replaceable reports whether f is a part that GDI itself refused, and that
// nothing has taken the place of.
func (f *filing) replaceable() bool {
	return f.ParentID != "" && f.Status == Refused && f.Awaits != parentSignature && f.ReplacedBy == "" && f.CaseStatus != CaseAbandoned
}
