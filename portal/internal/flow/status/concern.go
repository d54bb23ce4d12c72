package status

import (
	"slices"
	"time"

	"github.com/gdi-portal/gdi-portal/portal/internal/base/tally"
	"github.com/gdi-portal/gdi-portal/store"
)

// Code names a kind of concern.
type Code string

// The kinds of concern. deploy/alerts.yml has a rule for each, and the console its words.
const (
	CannotReceive        Code = "cannot_receive"
	SignaturesRefused    Code = "signatures_refused"
	SandboxFailed        Code = "sandbox_failed"
	CallbacksInvalid     Code = "callbacks_invalid"
	LongGap              Code = "long_gap"
	FilingsSignedTwice   Code = "filings_signed_twice"
	APIKeyRefused        Code = "api_key_refused"
	SealingStopped       Code = "sealing_stopped"
	CallbacksStuck       Code = "callbacks_stuck"
	GDIFailing           Code = "gdi_failing"
	PDFHostFailing       Code = "pdf_host_failing"
	ArchiveFailing       Code = "archive_failing"
	FilingsNeedAttention Code = "filings_need_attention"
	FilingsHeld          Code = "filings_held"
	RegistrationsHeld    Code = "registrations_held"
	RegistrationsRefused Code = "registrations_refused"
	ProceduresOutdated   Code = "procedures_outdated"
	MailFailing          Code = "mail_failing"
	MailUndelivered      Code = "mail_undelivered"
	EndpointsFailing     Code = "endpoints_failing"
	EndpointsPaused      Code = "endpoints_paused"
	DeliveriesFailed     Code = "deliveries_failed"
	StampsFailing        Code = "stamps_failing"
	CertificateExpiring  Code = "certificate_expiring"
	CalendarUnconfirmed  Code = "calendar_unconfirmed"
	BackupOld            Code = "backup_old"
	RestoreNotRecovered  Code = "restore_not_recovered"
)

// Severity is how soon a concern needs a person.
type Severity string

const (
	// Critical means that notices may be lost, or that a legal act has gone wrong or cannot be done.
	Critical Severity = "critical"
	// Warning means that something waits, or has failed without losing a notice.
	Warning Severity = "warning"
)

// Concern is something that a person should see to.
type Concern struct {
	Code     Code // docs/concerns.md lists them. The list is open
	Severity Severity
	Count    int // how many things are affected; 1 for a condition
	Since    *time.Time
	OldestID *string // that oldest filing, citizen, document, message or endpoint, or a procedure's slug, if it is one
}

// Kinds returns every kind of concern, with its severity and nothing counted.
func Kinds() []Concern { return troubles{}.all() }

// concerns returns those that there are, the gravest first.
func (t troubles) concerns() []Concern {
	return slices.DeleteFunc(t.all(), func(c Concern) bool { return c.Count == 0 })
}

func (t troubles) all() []Concern {
	return []Concern{
		concern(CannotReceive, Critical, t.cannotReceive),
		concern(SignaturesRefused, Critical, t.signaturesRefused),
		concern(SandboxFailed, Critical, t.sandboxFailed),
		concern(CallbacksInvalid, Critical, t.callbacksInvalid),
		concern(LongGap, Critical, t.longGaps),
		concern(FilingsSignedTwice, Critical, t.signedTwice),
		concern(APIKeyRefused, Critical, t.keyRefused),
		concern(SealingStopped, Critical, t.sealingStopped),
		concern(RestoreNotRecovered, Warning, t.backups.NotRecovered),
		concern(CallbacksStuck, Warning, t.callbacksStuck),
		concern(GDIFailing, Warning, t.gdiFailing),
		concern(PDFHostFailing, Warning, t.pdfHostFailing),
		concern(ArchiveFailing, Warning, t.archiveFailing),
		concern(FilingsNeedAttention, Warning, t.filingsUndecided),
		concern(FilingsHeld, Warning, t.filingsHeld),
		concern(RegistrationsHeld, Warning, t.registrationsHeld),
		concern(RegistrationsRefused, Warning, t.registrationsRefused),
		concern(ProceduresOutdated, Warning, t.proceduresOutdated),
		concern(MailFailing, Warning, t.mailFailing),
		concern(MailUndelivered, Warning, t.mailUndelivered),
		concern(EndpointsFailing, Warning, t.relay.Failing),
		concern(EndpointsPaused, Warning, t.relay.Paused),
		concern(DeliveriesFailed, Warning, t.relay.Undelivered),
		concern(BackupOld, Warning, t.backups.Old),
		concern(StampsFailing, Warning, t.stampsFailing),
		concern(CertificateExpiring, Warning, t.certificateExpiring),
		concern(CalendarUnconfirmed, Warning, t.calendarUnconfirmed),
	}
}

func concern(code Code, severity Severity, t tally.Tally) Concern {
	c := Concern{Code: code, Severity: severity, Count: t.Count, OldestID: store.Null(t.ID)}
	if !t.Since.IsZero() {
		c.Since = &t.Since
	}
	return c
}
