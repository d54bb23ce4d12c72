package filing

import (
	"cmp"
	"slices"
	"time"

	"github.com/gdi-portal/gdi-portal/portal/internal/base/actor"
	"github.com/gdi-portal/gdi-portal/portal/internal/base/ledger"
)

// timeLimit is how long a filing may wait to be sent, and as long again for its case.
// GDI forgets an idempotency key after 24 hours; past that, a send could sign a
// second time. Counting from the filing's creation, not its first send, keeps
// that true of a database restored from a backup.
const timeLimit = 23 * time.Hour

// resubmitWait lets the fault that failed a signature pass. Each further
// re-submission waits that much longer.
const resubmitWait = 5 * time.Second

// standing sums up a filing for lists and counts.
type standing string

// How a filing stands, taking its case into account.
const (
	open      standing = "open"
	held      standing = "held"
	following standing = "following" // a part that waits for its parent
	attention standing = "attention"
	finished  standing = "finished"
)

// filing is a row with its attempts. Its methods are the rules of its life, and
// touch neither the database nor GDI.
type filing struct {
	ID            string     `db:"id"`
	CitizenID     string     `db:"citizen_id"`
	RequestSHA256 string     `db:"request_sha256"`
	DocumentType  string     `db:"document_type"`
	Reference     string     `db:"reference"`
	CreatedAt     time.Time  `db:"created_at"`
	Status        Status     `db:"status"`
	FinishedAt    *time.Time `db:"finished_at"`
	GDICitizen    string     `db:"gdi_citizen"`
	Deadline      time.Time  `db:"deadline"`
	NextAt        time.Time  `db:"next_at"`
	Failures      int        `db:"failures"`
	Resubmits     int        `db:"resubmits"`

	ContentSHA256  string     `db:"content_sha256"`
	FiledByKind    actor.Kind `db:"filed_by_kind"`
	FiledByID      string     `db:"filed_by_id"`
	FiledVia       string     `db:"filed_via"`
	CitizenName    string     `db:"citizen_name"`
	Representative string     `db:"representative_name"`

	ClientKey  *string `db:"client_key"`
	KeySeed    string  `db:"key_seed"`
	DraftID    string  `db:"draft_id"`
	ExternalID string  `db:"external_id"`
	InReplyTo  string  `db:"in_reply_to"`
	Procedure  string  `db:"procedure_slug"`

	ParentID         string     `db:"parent_id"`
	PartNumber       int        `db:"part_number"`
	PartName         string     `db:"part_name"`
	PartLabel        string     `db:"part_label"`
	ReplacedBy       string     `db:"replaced_by"`
	Awaits           awaited    `db:"awaits"`
	ParentStuckSince *time.Time `db:"parent_stuck_since"`

	DocumentID     string     `db:"document_id"`
	OfficialNumber string     `db:"official_number"`
	SignedAt       *time.Time `db:"signed_at"`
	SignedTwiceAt  *time.Time `db:"signed_twice_at"`
	TwinID         string     `db:"twin_id"`

	ProblemCode          ProblemCode `db:"problem_code"`
	ProblemMessage       string      `db:"problem_message"`
	ProblemCorrelationID string      `db:"problem_correlation_id"`
	ProblemSince         *time.Time  `db:"problem_since"`

	CaseStatus     CaseStatus `db:"case_status"`
	CaseID         string     `db:"case_id"`
	CaseNumber     string     `db:"case_number"`
	CaseTemplateID string     `db:"case_template_id"`
	CaseReference  string     `db:"case_reference"`
	CaseLookalikes *string    `db:"case_lookalikes"`
	CaseSentAt     *time.Time `db:"case_sent_at"`
	CaseForced     bool       `db:"case_forced"`
	CaseChecked    bool       `db:"case_checked"`

	attempts []*attempt // by number, from 1; never empty
	now      time.Time  // when it was read
	events   []ledger.Event
	// signedAtGDI is GDI's time for the signature that is being recorded, if it gave one.
	signedAtGDI time.Time
	// calledFrom is when the next slot comes free, on a filing in line that was read to be shown.
	calledFrom time.Time
}

type attempt struct {
	FilingID       string        `db:"filing_id"`
	Number         int           `db:"number"`
	Status         AttemptStatus `db:"status"`
	Unanswered     int           `db:"unanswered"`
	KeyFingerprint string        `db:"key_fingerprint"` // of the API key of the unanswered sends
	DocumentID     string        `db:"document_id"`
	SessionID      string        `db:"session_id"`
	OfficialNumber string        `db:"official_number"`
	FailureReason  string        `db:"failure_reason"`
	ExpiresAt      *time.Time    `db:"expires_at"`
	Polls          int           `db:"polls"`
	PollAt         *time.Time    `db:"poll_at"`
}

// live reports whether GDI has signed the attempt or may yet, for all that is known.
func (a *attempt) live() bool {
	return a.Status == AttemptQueued || a.Status == AttemptSigned || a.DocumentID == "" && a.Unanswered > 0
}

// repeatable reports whether GDI would take a send under the given API key for
// a repeat of any that went unanswered: idempotency keys belong to one API key.
// A send with no fingerprint was made just now, by a replica not yet upgraded.
func (a *attempt) repeatable(keyFingerprint string) bool {
	return a.Unanswered == 0 || a.KeyFingerprint == "" || a.KeyFingerprint == keyFingerprint
}

// drop gives up sending an attempt that GDI has not accepted.
func (a *attempt) drop() {
	if a.Status == AttemptPending {
		if a.Status = AttemptCancelled; a.live() {
			a.Status = AttemptUnknown
		}
	}
}

func (f *filing) current() *attempt  { return f.attempts[len(f.attempts)-1] }
func (f *filing) anyLive() bool      { return slices.ContainsFunc(f.attempts, (*attempt).live) }
func (f *filing) documentID() string { return cmp.Or(f.DocumentID, f.current().DocumentID) }

// onCase reports whether the case is being seen to.
func (f *filing) onCase() bool {
	return f.Status == Signed && (f.CaseStatus == CaseOpening || f.CaseStatus == CaseWaiting)
}

func (f *filing) standing() standing {
	switch {
	case f.Status == NeedsAttention || f.CaseStatus == CaseNeedsAttention:
		return attention
	case f.following():
		return following
	case f.Status != Pending && f.Status != Signing && !f.onCase():
		return finished
	case f.ProblemSince != nil:
		return held
	}
	return open
}

// due is when there is next something to do, or zero if never.
func (f *filing) due() (at time.Time) {
	if (f.Status == Pending || f.onCase()) && !f.following() {
		at = f.NextAt
	}
	for _, a := range f.attempts {
		if a.PollAt != nil && (at.IsZero() || a.PollAt.Before(at)) {
			at = *a.PollAt
		}
	}
	return at
}

// problem is why a filing stops or waits.
type problem struct {
	code                   ProblemCode
	message, correlationID string
}

func (f *filing) setProblem(p problem) {
	if f.ProblemCode != p.code {
		f.ProblemSince = new(f.now)
	}
	f.ProblemCode, f.ProblemMessage, f.ProblemCorrelationID = p.code, p.message, p.correlationID
}

// proceed clears the problem and makes the next step due.
func (f *filing) proceed() {
	f.ProblemCode, f.ProblemMessage, f.ProblemCorrelationID, f.ProblemSince = "", "", "", nil
	f.Failures, f.NextAt = 0, f.now
}

// escalate leaves the filing to a person or, once it is signed, its case.
func (f *filing) escalate(p problem) {
	if f.Status == Signed {
		f.CaseStatus = CaseNeedsAttention
	} else {
		f.Status = NeedsAttention
		f.current().drop()
	}
	f.setProblem(p)
	f.emit(ledger.FilingNeedsAttention)
}

// refuse ends the filing, unless something sent before may yet be signed.
func (f *filing) refuse(p problem) {
	if f.anyLive() {
		p.code, p.message = RefusedAfterUnanswered, "an earlier send may have been signed, and now "+p.message
		f.escalate(p)
		return
	}
	f.Status, f.current().Status = Refused, AttemptRefused
	f.setProblem(p)
	f.emit(ledger.FilingRefused)
}

// resubmit starts another attempt, which has a new key.
func (f *filing) resubmit() {
	f.emit(ledger.FilingResubmitted)
	f.attempts = append(f.attempts, &attempt{FilingID: f.ID, Number: len(f.attempts) + 1, Status: AttemptPending})
	f.Status = Pending
	f.proceed()
}

// signed takes note of an attempt's signature. The first one wins, even over a
// person's decision to abandon: the document exists.
func (f *filing) signed(a *attempt, officialNumber string) {
	known := a.Status == AttemptSigned // and its number has come only now
	a.Status, a.OfficialNumber, a.FailureReason, a.PollAt = AttemptSigned, officialNumber, "", nil
	if officialNumber == "" {
		a.PollAt = new(f.now.Add(2 * time.Second))
	}
	switch {
	case f.Status != Signed:
		abandoned := f.Status == Abandoned
		f.Status, f.DocumentID, f.OfficialNumber, f.Deadline = Signed, a.DocumentID, officialNumber, f.now.Add(timeLimit)
		f.SignedAt = new(f.now)
		f.current().drop()
		f.proceed()
		f.emit(ledger.FilingSigned)
		if abandoned && f.CaseStatus == CaseAbandoned {
			f.escalate(problem{code: SignedAfterAbandon, message: "GDI signed the document after the filing was abandoned, and it is in no case"})
		}
	case f.DocumentID == a.DocumentID:
		f.OfficialNumber = officialNumber
	case !known:
		f.SignedTwiceAt = new(f.now)
		f.events = append(f.events, ledger.Event{Type: ledger.FilingSignedTwice, Data: ledger.Data{
			FilingID: f.ID, CitizenID: f.CitizenID, DocumentID: a.DocumentID, OfficialNumber: officialNumber,
		}})
	}
}

// failed takes note of a failed signature. Only the current attempt's starts another.
func (f *filing) failed(a *attempt, reason string, maxResubmits int) {
	if a.Status != AttemptQueued {
		return
	}
	a.Status, a.FailureReason, a.PollAt = AttemptFailed, reason, nil
	if a != f.current() || f.Status != Signing && f.Status != NeedsAttention {
		return
	}
	switch {
	case f.Resubmits >= maxResubmits || f.anyLive():
		f.escalate(problem{code: SignatureFailed, message: "GDI could not sign it (" + reason + "); give GDI's support the session_id " + a.SessionID})
	case !f.now.Before(f.Deadline):
		f.escalate(problem{code: TooOld, message: "GDI could not sign it (" + reason + "), and it is too old to re-submit unasked"})
	default:
		f.Resubmits++
		f.resubmit()
		f.NextAt = f.now.Add(time.Duration(f.Resubmits) * resubmitWait)
	}
}

func (f *filing) emit(eventType string) {
	f.events = append(f.events, ledger.Event{Type: eventType, Data: f.eventData()})
}

func (f *filing) eventData() ledger.Data {
	return ledger.Data{FilingID: f.ID, CitizenID: f.CitizenID, DocumentID: f.documentID(), OfficialNumber: f.OfficialNumber, CaseID: f.CaseID}
}
