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
	"github.com/gdi-portal/gdi-portal/portal/internal/record/notice"
	"github.com/gdi-portal/gdi-portal/store"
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
	Notices  *notice.Service
	Blobs    *blob.Store
}

// Service accepts filings and sees them through.
type Service struct {
	db    *store.DB
	log   *slog.Logger
	cfg   Config
	queue *jobs.Queue
	line  *gateway.Line
}

// New returns the service, with its queue declared on runner.
func New(db *store.DB, runner *jobs.Runner, log *slog.Logger, cfg Config) *Service {
	s := &Service{db: db, log: log, cfg: cfg}
	s.queue = runner.Queue("filings", 8, s.step)
	s.queue.Unfinished = `standing IN ('open', 'held')`
	s.line = cfg.Gateway.Line(runner, "filings", s.queue)
	cfg.Citizens.AfterSync(s.wakeAwaiting)
	return s
}

// Filing is a filing as callers see it.
type Filing struct {
	ID                  string
	CitizenID           string // the portal's own ID for the citizen
	DocumentTypeAcronym string
	Reference           string
	CreatedAt           time.Time
	Status              Status
	Problem             *Problem // why it is held, was refused or needs attention. Not worded for citizens
	DocumentID          *string  // the signed document; until then, that of the current attempt
	OfficialNumber      *string
	Attempts            []Attempt
	Case                *Case

	// SignedAt is when the portal learned of the signature. FiledBy and FiledVia
	// say who sent the filing and what vouched for them. ContentSHA256 is the hash
	// of the bytes that GDI is sent. The first release recorded none of these.
	SignedAt      *time.Time
	FiledBy       actor.Ref
	FiledVia      string
	ContentSHA256 string
	// CitizenName and Representative are names as the portal had them on receiving
	// it. Either may be empty: a representative's is there only if one sent it.
	CitizenName, Representative string

	ExternalID string // the caller's own
	InReplyTo  string // the notice that it answers
	Procedure  string // the slug of the procedure whose form made it
	ReplacedBy string // the correction or the part that took its place after it was refused

	// Parts are in the order of the form, each replacement after the part that it replaces.
	Parts []Filing
	// The rest is set only on a part.
	ParentID, PartName, PartLabel string
	Unsent                        bool // since its parent is not signed
	Replaceable                   bool // by [Service.ReplacePart]
}

// Problem says why a filing is not moving.
type Problem struct {
	Code          ProblemCode
	Message       string
	Since         time.Time
	NextAttemptAt *time.Time // nil if the portal will not try again by itself
	CorrelationID *string    // what GDI's support asks for
}

// Attempt is one submission for signature, under an idempotency key of its own.
type Attempt struct {
	Number         int
	DocumentID     *string
	SessionID      *string
	Status         AttemptStatus
	OfficialNumber *string
	FailureReason  *string // GDI's code for its support. Never show it to a citizen
}

// Case is the case that a filing's document goes to.
type Case struct {
	ID     *string
	Number *string
	Status CaseStatus
}

func (f *filing) view() Filing {
	v := Filing{
		ID: f.ID, CitizenID: f.CitizenID, DocumentTypeAcronym: f.DocumentType, Reference: f.Reference, CreatedAt: f.CreatedAt,
		Status: f.Status, DocumentID: store.Null(f.documentID()), OfficialNumber: store.Null(f.OfficialNumber),
		SignedAt: f.SignedAt, FiledBy: actor.Ref{Kind: f.FiledByKind, ID: f.FiledByID}, FiledVia: f.FiledVia, ContentSHA256: f.ContentSHA256,
		CitizenName: f.CitizenName, Representative: f.Representative,
		ExternalID: f.ExternalID, InReplyTo: f.InReplyTo, Procedure: f.Procedure,
		ParentID: f.ParentID, PartName: f.PartName, PartLabel: f.PartLabel, ReplacedBy: f.ReplacedBy, Replaceable: f.replaceable(),
		Unsent: f.Awaits == parentSignature,
	}
	if f.following() && f.ParentStuckSince != nil {
		v.Problem = &Problem{Code: ParentNeedsAttention, Message: "the filing that it is part of needs attention; it goes on once that is resolved", Since: *f.ParentStuckSince}
	}
	if f.ProblemSince != nil {
		v.Problem = &Problem{Code: f.ProblemCode, Message: f.ProblemMessage, Since: *f.ProblemSince, CorrelationID: store.Null(f.ProblemCorrelationID)}
		if f.standing() == held {
			v.Problem.NextAttemptAt = new(f.nextAttemptAt())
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
