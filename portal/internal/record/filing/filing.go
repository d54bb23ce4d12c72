// Package filing gets a citizen's document signed by GDI exactly once and, if
// asked, proposed to a case. It also keeps the outcome of every signature that
// GDI reports, whoever filed the document.
//
// Every request that GDI cannot safely be sent twice is recorded before it is
// sent. Where the record cannot tell what GDI did, a person is asked.
package filing

import (
	"context"
	"log/slog"
	"time"

	"github.com/gdi-portal/gdi-portal/portal/internal/base/actor"
	"github.com/gdi-portal/gdi-portal/portal/internal/base/blob"
	"github.com/gdi-portal/gdi-portal/portal/internal/base/gateway"
	"github.com/gdi-portal/gdi-portal/portal/internal/base/jobs"
	"github.com/gdi-portal/gdi-portal/portal/internal/base/ledger"
	"github.com/gdi-portal/gdi-portal/portal/internal/record/citizen"
	"github.com/gdi-portal/gdi-portal/store"
)

// The statuses of a filing.
const (
	Pending        = "pending" // not yet accepted by GDI
	Signing        = "signing"
	Signed         = "signed"
	Refused        = "refused"
	NeedsAttention = "needs_attention"
	Abandoned      = "abandoned"
)

// The statuses of a filing's case, besides NeedsAttention and Abandoned.
const (
	CaseOpening  = "opening"  // to be opened, once the document is signed
	CaseWaiting  = "waiting"  // exists; the document is yet to be proposed
	CaseProposed = "proposed" // GDI's staff accept or reject it, and GDI announces neither
)

// The statuses of an attempt, besides Pending, Signed and Refused.
const (
	Queued    = "queued"
	Failed    = "failed"
	Cancelled = "cancelled" // GDI never took it, and it will not be sent
	Unknown   = "unknown"   // a send went unanswered, and it will not be sent again
)

// The codes of a [Problem] that holds a filing, which then goes on by itself.
const (
	AwaitingRegistration = "awaiting_registration"
	RateLimited          = "rate_limited"
	GDIUnauthorized      = "gdi_unauthorized"
	GDIUnavailable       = "gdi_unavailable"
	GDIWorking           = "gdi_working"
	ContentUnreadable    = "content_unreadable"
	CaseUnconfirmed      = "case_unconfirmed"
)

// The codes of a [Problem] that ends a filing as refused.
const (
	ContentRefused    = "content_refused"
	CitizenNotAllowed = "citizen_not_allowed"
	NotFoundAtGDI     = "not_found_at_gdi"
)

// The codes of a [Problem] that needs a person.
const (
	SignatureFailed        = "signature_failed"
	SignatureOverdue       = "signature_overdue"
	TooOld                 = "too_old"
	RefusedAfterUnanswered = "refused_after_unanswered"
	KeyConflict            = "key_conflict"
	APIKeyChanged          = "api_key_changed"
	SignedAfterAbandon     = "signed_after_abandon"
	CaseRefused            = "case_refused"
	CaseUncertain          = "case_uncertain"
	CaseOverdue            = "case_overdue"
)

// Config is what the service works with.
type Config struct {
	// Resubmits is how many failed signatures are re-submitted without a person.
	Resubmits int
	// Retention is how long a finished filing's content is kept.
	Retention time.Duration

	Ledger   *ledger.Ledger
	Gateway  *gateway.Gateway
	Citizens *citizen.Service
	Blobs    *blob.Store
}

// Service accepts filings and sees them through.
type Service struct {
	db    *store.DB
	log   *slog.Logger
	cfg   Config
	queue *jobs.Queue
}

// New returns the service, with its queue declared on runner.
func New(db *store.DB, runner *jobs.Runner, log *slog.Logger, cfg Config) *Service {
	s := &Service{db: db, log: log, cfg: cfg}
	s.queue = runner.Queue("filings", 8, s.step)
	s.queue.Unfinished = `standing IN ('open', 'held')`
	return s
}

// Filing is a filing as callers see it.
type Filing struct {
	ID                  string    `json:"id"`
	CitizenID           string    `json:"citizen_id" doc:"The portal's own ID for the citizen, good as {c} in any route."`
	DocumentTypeAcronym string    `json:"document_type_acronym"`
	Reference           string    `json:"reference"`
	CreatedAt           time.Time `json:"created_at"`
	Status              string    `json:"status" doc:"pending, signing, signed, refused, needs_attention or abandoned."`
	Problem             *Problem  `json:"problem" doc:"Why it is held, was refused or needs attention. Not worded for citizens."`
	DocumentID          *string   `json:"document_id" doc:"The signed document; until then, that of the current attempt."`
	OfficialNumber      *string   `json:"official_number"`
	Attempts            []Attempt `json:"attempts" nullable:"false"`
	Case                *Case     `json:"case"`

	// SignedAt is when the portal learned of the signature. FiledBy and FiledVia
	// say who sent the filing and what vouched for them. ContentSHA256 is the hash
	// of the bytes that GDI is sent. The first release recorded none of these.
	SignedAt      *time.Time `json:"signed_at"`
	FiledBy       actor.Ref  `json:"-"`
	FiledVia      string     `json:"-"`
	ContentSHA256 string     `json:"-"`
	// Representative is the name of the one who sent it, if one did. Only lists of a citizen's filings have it.
	Representative string `json:"-"`
}

// Problem says why a filing is not moving.
type Problem struct {
	_             struct{}   `nullable:"true"`
	Code          string     `json:"code"`
	Message       string     `json:"message"`
	Since         time.Time  `json:"since"`
	NextAttemptAt *time.Time `json:"next_attempt_at" doc:"Null if the portal will not try again by itself."`
	CorrelationID *string    `json:"correlation_id" doc:"What GDI's support asks for."`
}

// Attempt is one submission for signature, under an idempotency key of its own.
type Attempt struct {
	Number         int     `json:"number"`
	DocumentID     *string `json:"document_id"`
	SessionID      *string `json:"session_id"`
	Status         string  `json:"status" doc:"pending, queued, signed, failed, refused, cancelled or unknown."`
	OfficialNumber *string `json:"official_number"`
	FailureReason  *string `json:"failure_reason" doc:"GDI's code for its support. Never show it to a citizen."`
}

// Case is the case that a filing's document goes to.
type Case struct {
	_      struct{} `nullable:"true"`
	ID     *string  `json:"id"`
	Number *string  `json:"number"`
	Status string   `json:"status" doc:"opening, waiting, proposed, needs_attention or abandoned. GDI's staff may yet reject what is proposed."`
}

func (f *filing) view() Filing {
	v := Filing{
		ID: f.ID, CitizenID: f.CitizenID, DocumentTypeAcronym: f.DocumentType, Reference: f.Reference, CreatedAt: f.CreatedAt,
		Status: f.Status, DocumentID: store.Null(f.documentID()), OfficialNumber: store.Null(f.OfficialNumber),
		SignedAt: f.SignedAt, FiledBy: actor.Ref{Kind: f.FiledByKind, ID: f.FiledByID}, FiledVia: f.FiledVia, ContentSHA256: f.ContentSHA256,
	}
	if f.ProblemSince != nil {
		v.Problem = &Problem{Code: f.ProblemCode, Message: f.ProblemMessage, Since: *f.ProblemSince, CorrelationID: store.Null(f.ProblemCorrelationID)}
		if f.standing() == held {
			v.Problem.NextAttemptAt = new(f.due())
		}
	}
	for _, a := range f.attempts {
		v.Attempts = append(v.Attempts, Attempt{
			Number: a.Number, DocumentID: store.Null(a.DocumentID), SessionID: store.Null(a.SessionID), Status: a.Status,
			OfficialNumber: store.Null(a.OfficialNumber), FailureReason: store.Null(a.FailureReason),
		})
	}
	if f.CaseStatus != "" {
		v.Case = &Case{ID: store.Null(f.CaseID), Number: store.Null(f.CaseNumber), Status: f.CaseStatus}
	}
	return v
}

// detached is for recording what GDI answered, which must outlive a shutdown
// or a caller who hung up.
func detached(ctx context.Context) (context.Context, context.CancelFunc) {
	return context.WithTimeout(context.WithoutCancel(ctx), 10*time.Second)
}
