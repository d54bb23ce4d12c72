package api

import (
	"time"

	"github.com/gdi-portal/gdi-portal/portal/internal/base/ledger"
	"github.com/gdi-portal/gdi-portal/portal/internal/flow/intake"
	"github.com/gdi-portal/gdi-portal/portal/internal/flow/status"
)

// StatusReport is how the portal stands.
type StatusReport struct {
	Concerns           []statusConcern `json:"concerns" nullable:"false" doc:"What a person should see to, the gravest first. Empty when all is well."`
	Backlogs           statusBacklogs  `json:"backlogs"`
	Budget             gatewayBudget   `json:"budget"`
	LastGDIFailure     *gatewayFailure `json:"last_gdi_failure"`
	LastPDFHostFailure *pdfHostFailure `json:"last_pdf_host_failure"`
	Filings            FilingCounts    `json:"filings"`
	Deliveries         relayBacklog    `json:"deliveries"`
	LastCallbackAt     *time.Time      `json:"last_callback_at"`
	LastWebhookTest    *IntakeSandbox  `json:"last_webhook_test" doc:"Null if the sandbox test has never been run."`
	InvalidCallbacks   int             `json:"invalid_callbacks" doc:"Signed but not understood. Each may be a notice that nobody has been shown."`
	RefusedSignatures  []IntakeRefusal `json:"refused_signatures" nullable:"false"`
	Gaps               []IntakeGap     `json:"gaps" nullable:"false" doc:"The latest 50 times in which no callback could be received, newest first."`
	LedgerHead         ledger.Head     `json:"ledger_head"`
	Backup             statusBackup    `json:"backup"`
}

func statusReportOf(r status.Report) StatusReport {
	reply := StatusReport{
		Concerns:          each(r.Concerns, func(c status.Concern) statusConcern { return statusConcern(c) }),
		Backlogs:          statusBacklogs(r.Backlogs),
		Budget:            gatewayBudget(r.Budget),
		Filings:           FilingCounts(r.Filings),
		Deliveries:        relayBacklog(r.Deliveries),
		LastCallbackAt:    r.LastCallbackAt,
		InvalidCallbacks:  r.InvalidCallbacks,
		RefusedSignatures: each(r.RefusedSignatures, intakeRefusalOf),
		Gaps:              each(r.Gaps, func(g intake.Gap) IntakeGap { return IntakeGap(g) }),
		LedgerHead:        r.LedgerHead,
		Backup: statusBackup{
			LastAt: r.Backups.MadeAt, External: r.Backups.External, BadBlobs: r.Backups.BadBlobs, MaxAgeSeconds: int64(r.Backups.MaxAge.Seconds()),
		},
	}
	if f := r.LastGDIFailure; f != nil {
		reply.LastGDIFailure = &gatewayFailure{
			At: f.At, Since: f.Since, Ongoing: f.Ongoing, Kind: f.Kind, Status: f.Status, Message: f.Message, CorrelationID: f.CorrelationID,
		}
	}
	if f := r.LastPDFHostFailure; f != nil {
		reply.LastPDFHostFailure = &pdfHostFailure{Since: f.Since, At: f.At, Ongoing: f.Ongoing, Message: f.Message}
	}
	if r.LastWebhookTest != nil {
		reply.LastWebhookTest = new(intakeSandboxOf(*r.LastWebhookTest))
	}
	return reply
}

type statusConcern struct {
	Code     status.Code     `json:"code" doc:"docs/concerns.md lists them. The list is open."`
	Severity status.Severity `json:"severity" doc:"critical or warning."`
	Count    int             `json:"count" doc:"How many things are affected; 1 for a condition."`
	Since    *time.Time      `json:"since" doc:"When it began for the oldest of them, if that is known. For refused signatures, the latest."`
	OldestID *string         `json:"oldest_id" doc:"That oldest filing, citizen, document, message or endpoint, if it is one."`
}

type statusBackup struct {
	LastAt        *time.Time `json:"last_at" doc:"When the last good backup was made. Null if none is known."`
	External      bool       `json:"external" doc:"It was made by other means, and the portal has not verified it."`
	BadBlobs      int        `json:"bad_blobs" doc:"The PDFs and attachments of which it has no whole copy."`
	MaxAgeSeconds int64      `json:"max_age_seconds" doc:"The age at which it becomes a concern. 0 if that is not watched."`
}

type statusBacklogs struct {
	Callbacks int   `json:"callbacks" doc:"Kept, and yet to be applied."`
	Citizens  int   `json:"citizens" doc:"Of whom GDI has yet to be told or asked."`
	Archive   int64 `json:"archive" doc:"PDFs yet to be copied; during a burst, an upper bound."`
}

type gatewayBudget struct {
	Limit         int        `json:"limit" doc:"Requests a minute."`
	Used          int        `json:"used" doc:"Requests in the last 61 s, by all replicas."`
	People        int        `json:"people"`
	Filings       int        `json:"filings"`
	Archive       int        `json:"archive"`
	PeopleWaiting bool       `json:"people_waiting" doc:"Someone was told to come back later."`
	PausedUntil   *time.Time `json:"paused_until" doc:"Set while a 429 from GDI is obeyed."`
}

type gatewayFailure struct {
	_             struct{}  `nullable:"true"`
	At            time.Time `json:"at"`
	Since         time.Time `json:"since" doc:"The first of the failures in a row."`
	Ongoing       bool      `json:"ongoing" doc:"No request has succeeded since."`
	Kind          string    `json:"kind"`
	Status        int       `json:"status" doc:"0 if there was no reply."`
	Message       string    `json:"message"`
	CorrelationID string    `json:"correlation_id" doc:"What GDI's support asks for."`
}

type pdfHostFailure struct {
	_       struct{}  `nullable:"true"`
	Since   time.Time `json:"since" doc:"The first failure of the run."`
	At      time.Time `json:"at" doc:"The last one."`
	Ongoing bool      `json:"ongoing" doc:"No PDF has been fetched whole since."`
	Message string    `json:"message"`
}

// FilingCounts are the filings that are not finished, or that a person should see.
type FilingCounts struct {
	InProgress     int `json:"in_progress" doc:"Under way, the held among them."`
	Held           int `json:"held" doc:"Waiting on a problem; they go on by themselves."`
	NeedsAttention int `json:"needs_attention"`
	SignedTwice    int `json:"signed_twice" doc:"With a second official number that nobody has dismissed."`
}

type relayBacklog struct {
	PendingDeliveries int `json:"pending_deliveries"`
	FailedDeliveries  int `json:"failed_deliveries"`
	PausedEndpoints   int `json:"paused_endpoints"`
}

// IntakeRefusal counts the bad signatures of one cause.
type IntakeRefusal struct {
	Source    string    `json:"source"`
	Cause     string    `json:"cause" doc:"missing, malformed, mismatch, too_old or too_new."`
	Count     int64     `json:"count"`
	LastAt    time.Time `json:"last_at"`
	Dismissed bool      `json:"dismissed" doc:"The operator has seen to it, and none has been refused since."`
}

func intakeRefusalOf(r intake.Refusal) IntakeRefusal {
	return IntakeRefusal{Source: r.Source, Cause: string(r.Cause), Count: r.Count, LastAt: r.LastAt, Dismissed: r.Dismissed}
}

// IntakeGap is a time in which no callback could be received.
type IntakeGap struct {
	From        time.Time  `json:"from"`
	To          time.Time  `json:"to"`
	DismissedAt *time.Time `json:"dismissed_at" doc:"When a person said that they had seen to it."`
}

// IntakeSandbox is the result of GDI's sandbox test, explained.
type IntakeSandbox struct {
	At               time.Time `json:"at"`
	Delivered        bool      `json:"delivered" doc:"GDI's test callback was answered 2xx, by this portal or not. The test passed only if finding is ok."`
	WebhookURL       string    `json:"webhook_url" doc:"The callback URL in GDI's BackOffice."`
	StatusCode       *int      `json:"status_code" doc:"What that URL answered; null if GDI could not connect."`
	Error            *string   `json:"error" doc:"GDI's own words."`
	Finding          string    `json:"finding" doc:"ok, bad_api_key, gdi_failed, no_callback_url, unreachable, wrong_path, wrong_clock, wrong_secret, redirected, cannot_store, other_answer or other_server."`
	Explanation      string    `json:"explanation" doc:"What happened, and what to fix."`
	ClockSkewSeconds *int64    `json:"clock_skew_seconds"`
}

func intakeSandboxOf(t intake.Sandbox) IntakeSandbox {
	return IntakeSandbox{
		At: t.At, Delivered: t.Delivered, WebhookURL: t.WebhookURL, StatusCode: t.StatusCode, Error: t.Error,
		Finding: string(t.Finding), Explanation: t.Explanation, ClockSkewSeconds: t.ClockSkewSeconds,
	}
}
