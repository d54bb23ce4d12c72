package webhook

import "time"

// The values of [PortalEvent.Type]. The list is open.
const (
	PortalNotificationAvailable    = "notification.available"
	PortalNotificationOpened       = "notification.opened"
	PortalNotificationAcknowledged = "notification.acknowledged"
	PortalNotificationWithheld     = "notification.withheld"
	PortalNotificationRestored     = "notification.restored"
	PortalNotificationHandedOver   = "notification.handed_over"
	PortalNotificationTermSet      = "notification.term_set"
	PortalDocumentSigned           = "document.signed"
	PortalDocumentNumbered         = "document.numbered"
	PortalDocumentSignatureFailed  = "document.signature_failed"
	PortalDocumentArchived         = "document.archived"
	PortalFilingReceived           = "filing.received"
	PortalFilingSigned             = "filing.signed"
	PortalFilingSignedTwice        = "filing.signed_twice"
	PortalFilingResubmitted        = "filing.resubmitted"
	PortalFilingRefused            = "filing.refused"
	PortalFilingNeedsAttention     = "filing.needs_attention"
	PortalFilingResolved           = "filing.resolved"
	PortalFilingProposed           = "filing.proposed"
	PortalRuleRecorded             = "rule.recorded"
	PortalRuleWithdrawn            = "rule.withdrawn"
	PortalCalendarChanged          = "calendar.changed"
	PortalMailingUpdated           = "mailing.updated"
	PortalIntakeGap                = "intake.gap"
	PortalEndpointPaused           = "endpoint.paused"
	PortalEndpointResumed          = "endpoint.resumed"
	PortalLedgerRecovered          = "ledger.recovered"
	PortalTest                     = eventTest
)

// PortalEvent is an event of gdi-portal, as an outgoing webhook or an item of
// its feed. Events with the same ID are the same event, and their order is that
// of Evidence.Seq, not of arrival.
type PortalEvent struct {
	ID         string      `json:"id"`
	Type       string      `json:"type"`
	APIVersion string      `json:"api_version"`
	OccurredAt time.Time   `json:"occurred_at"`
	Data       PortalData  `json:"data"`
	Links      PortalLinks `json:"links"`
	// Evidence is zero for [PortalTest], which is outside the ledger.
	Evidence PortalEvidence `json:"evidence,omitzero"`
}

// PortalData holds whichever identifiers and hashes apply to an event.
type PortalData struct {
	// ActorKind and ActorID say who acted, in the event of an act: a citizen, a
	// representative, staff, a token or the system. ActorVia is what vouched for a
	// person: "oidc", "password" or a token's ID.
	ActorKind string `json:"actor_kind,omitempty"`
	ActorID   string `json:"actor_id,omitempty"`
	ActorVia  string `json:"actor_via,omitempty"`
	// CitizenID is the portal's own ID for the citizen, not GDI's.
	CitizenID      string `json:"citizen_id,omitempty"`
	NotificationID string `json:"notification_id,omitempty"`
	CaseID         string `json:"case_id,omitempty"`
	DocumentID     string `json:"document_id,omitempty"`
	FilingID       string `json:"filing_id,omitempty"`
	MailingID      string `json:"mailing_id,omitempty"`
	EndpointID     string `json:"endpoint_id,omitempty"`
	OfficialNumber string `json:"official_number,omitempty"`
	CallbackSHA256 string `json:"callback_sha256,omitempty"`
	PDFSHA256      string `json:"pdf_sha256,omitempty"`
	// ContentSHA256 is that of the bytes that GDI is sent for a filing.
	ContentSHA256 string `json:"content_sha256,omitempty"`
	// RuleID, Rule, Source and Terms describe a rule for legal dates. Terms are
	// written as "DISP:5,RESO:10", and Date is the rule's first day.
	RuleID string `json:"rule_id,omitempty"`
	Rule   string `json:"rule,omitempty"`
	Source string `json:"source,omitempty"`
	Terms  string `json:"terms,omitempty"`
	// In a [PortalCalendarChanged], either Date, DayName and Business ("true" or
	// "false") say what a day now is, or Year was confirmed.
	Date     string `json:"date,omitempty"`
	DayName  string `json:"day_name,omitempty"`
	Business string `json:"business,omitempty"`
	Year     string `json:"year,omitempty"`
	// Days are those of a [PortalNotificationTermSet].
	Days string `json:"days,omitempty"`
	// Origin is set on an event that was recovered from a fork of the ledger. It is
	// the SEQ:HASH that it had there, under the same ID, or "row" if it was missing
	// there and has been made from other records.
	Origin string `json:"origin,omitempty"`
	// A [PortalLedgerRecovered] follows the events that a recovery brought, which
	// are those past AfterSeq. OtherHead is the SEQ:HASH of the ledger that they came
	// from, and CommonHead the last that both ledgers have. Counts are written as
	// "events:7,notices:2". Unread counts the kinds of thing that were damaged.
	AfterSeq       string `json:"after_seq,omitempty"`
	OtherHead      string `json:"other_head,omitempty"`
	CommonHead     string `json:"common_head,omitempty"`
	Counts         string `json:"counts,omitempty"`
	Unread         string `json:"unread,omitempty"`
	DatabaseSHA256 string `json:"database_sha256,omitempty"`
	// From and To bound a [PortalIntakeGap].
	From time.Time `json:"from,omitzero"`
	To   time.Time `json:"to,omitzero"`
}

// PortalLinks holds the URLs, in the portal's API, of whichever details apply.
type PortalLinks struct {
	Notification string `json:"notification,omitempty"`
	Filing       string `json:"filing,omitempty"`
	Document     string `json:"document,omitempty"`
	Case         string `json:"case,omitempty"`
	Mailing      string `json:"mailing,omitempty"`
	Endpoint     string `json:"endpoint,omitempty"`
}

// PortalEvidence is an event's place in the portal's ledger. Seq counts from 1
// without gaps.
type PortalEvidence struct {
	Seq      int64  `json:"seq"`
	Hash     string `json:"hash"`
	PrevHash string `json:"prev_hash"`
}

// ParsePortal reads a verified event from gdi-portal, of any type. It fails
// only if the body is not JSON or lacks "type" or "id", or if an event other
// than the test lacks evidence.seq. The error names the field and quotes
// nothing of the body.
func ParsePortal(body []byte) (PortalEvent, error) {
	// The outer fields shadow the times, whose own decoder would stop at an odd one.
	var b struct {
		PortalEvent
		OccurredAt text `json:"occurred_at"`
		Data       struct {
			PortalData
			From text `json:"from"`
			To   text `json:"to"`
		} `json:"data"`
	}
	if err := decode(body, &b); err != nil {
		return PortalEvent{}, err
	}
	e := b.PortalEvent
	e.OccurredAt, e.Data = b.OccurredAt.time(), b.Data.PortalData
	e.Data.From, e.Data.To = b.Data.From.time(), b.Data.To.time()
	switch {
	case e.Type == "":
		return PortalEvent{}, missing("type")
	case e.ID == "":
		return PortalEvent{}, missing("id")
	case e.Type != PortalTest && e.Evidence.Seq < 1:
		return PortalEvent{}, missing("evidence.seq")
	}
	return e, nil
}
