package filing

// Status is how far a filing has got towards its signature.
type Status string

// The statuses of a filing.
const (
	Pending        Status = "pending" // not yet accepted by GDI
	Signing        Status = "signing"
	Signed         Status = "signed"
	Refused        Status = "refused"
	NeedsAttention Status = "needs_attention"
	Abandoned      Status = "abandoned"
)

// CaseStatus is how far a filing's document has got towards its case.
type CaseStatus string

// The statuses of a filing's case.
const (
	CaseOpening        CaseStatus = "opening"  // to be opened, once the document is signed
	CaseWaiting        CaseStatus = "waiting"  // exists; the document is yet to be proposed
	CaseProposed       CaseStatus = "proposed" // GDI's staff accept or reject it, and GDI announces neither
	CaseNeedsAttention CaseStatus = "needs_attention"
	CaseAbandoned      CaseStatus = "abandoned"
)

// AttemptStatus is what became of one attempt.
type AttemptStatus string

// The statuses of an attempt.
const (
	AttemptPending   AttemptStatus = "pending"
	AttemptQueued    AttemptStatus = "queued"
	AttemptSigned    AttemptStatus = "signed"
	AttemptFailed    AttemptStatus = "failed"
	AttemptRefused   AttemptStatus = "refused"
	AttemptCancelled AttemptStatus = "cancelled" // GDI never took it, and it will not be sent
	AttemptUnknown   AttemptStatus = "unknown"   // a send went unanswered, and it will not be sent again
)

// DocumentStatus is what GDI has said of a document's signature.
type DocumentStatus string

// The statuses of a document's signature.
const (
	DocumentQueued DocumentStatus = "queued"
	DocumentSigned DocumentStatus = "signed"
	DocumentFailed DocumentStatus = "failed"
)

// ProblemCode says why a filing is not moving.
type ProblemCode string

// The codes of a [Problem] that holds a filing, which then goes on by itself.
const (
	AwaitingRegistration ProblemCode = "awaiting_registration"
	RateLimited          ProblemCode = "rate_limited"
	GDIUnauthorized      ProblemCode = "gdi_unauthorized"
	GDIUnavailable       ProblemCode = "gdi_unavailable"
	GDIWorking           ProblemCode = "gdi_working"
	ContentUnreadable    ProblemCode = "content_unreadable"
	CaseUnconfirmed      ProblemCode = "case_unconfirmed"
	ParentNeedsAttention ProblemCode = "parent_needs_attention"
)

// The codes of a [Problem] that ends a filing as refused.
const (
	ContentRefused    ProblemCode = "content_refused"
	CitizenNotAllowed ProblemCode = "citizen_not_allowed"
	NotFoundAtGDI     ProblemCode = "not_found_at_gdi"
	ParentRefused     ProblemCode = "parent_refused"
)

// ParentAbandoned is the code of the [Problem] of a part that was abandoned with its parent.
const ParentAbandoned ProblemCode = "parent_abandoned"

// The codes of a [Problem] that needs a person.
const (
	SignatureFailed        ProblemCode = "signature_failed"
	SignatureOverdue       ProblemCode = "signature_overdue"
	TooOld                 ProblemCode = "too_old"
	RefusedAfterUnanswered ProblemCode = "refused_after_unanswered"
	KeyConflict            ProblemCode = "key_conflict"
	APIKeyChanged          ProblemCode = "api_key_changed"
	SignedAfterAbandon     ProblemCode = "signed_after_abandon"
	CaseRefused            ProblemCode = "case_refused"
	CaseUncertain          ProblemCode = "case_uncertain"
	CaseOverdue            ProblemCode = "case_overdue"
)
