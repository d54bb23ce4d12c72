package ledger

import (
	"net/url"
	"strings"
	"time"
	"unicode"

	"github.com/gdi-portal/gdi-portal/portal/internal/base/actor"
	"github.com/gdi-portal/gdi-portal/store"
)

// APIVersion names the shape of events.
const APIVersion = "2026-12-25"

// The types of event.
const (
	NoticeAvailable         = "notification.available"
	NoticeOpened            = "notification.opened"
	NoticeAcknowledged      = "notification.acknowledged"
	NoticeWithheld          = "notification.withheld"
	NoticeRestored          = "notification.restored"
	NoticeHandedOver        = "notification.handed_over"
	NoticeTermSet           = "notification.term_set"
	DocumentSigned          = "document.signed"
	DocumentNumbered        = "document.numbered"
	DocumentSignatureFailed = "document.signature_failed"
	DocumentArchived        = "document.archived"
	FilingReceived          = "filing.received"
	FilingSigned            = "filing.signed"
	FilingSignedTwice       = "filing.signed_twice"
	FilingResubmitted       = "filing.resubmitted"
	FilingRefused           = "filing.refused"
	FilingNeedsAttention    = "filing.needs_attention"
	FilingResolved          = "filing.resolved"
	FilingProposed          = "filing.proposed"
	RuleRecorded            = "rule.recorded"
	RuleWithdrawn           = "rule.withdrawn"
	CalendarChanged         = "calendar.changed"
	MailingUpdated          = "mailing.updated"
	IntakeGap               = "intake.gap"
	EndpointPaused          = "endpoint.paused"
	EndpointResumed         = "endpoint.resumed"
	Recovered               = "ledger.recovered"
)

// Types lists every type of event that the ledger holds.
func Types() []string {
	return []string{
		NoticeAvailable, NoticeOpened, NoticeAcknowledged, NoticeWithheld, NoticeRestored, NoticeHandedOver, NoticeTermSet,
		DocumentSigned, DocumentNumbered, DocumentSignatureFailed, DocumentArchived,
		FilingReceived, FilingSigned, FilingSignedTwice, FilingResubmitted, FilingRefused, FilingNeedsAttention, FilingResolved, FilingProposed,
		RuleRecorded, RuleWithdrawn, CalendarChanged,
		MailingUpdated, IntakeGap, EndpointPaused, EndpointResumed, Recovered,
	}
}

// Event is one thing that happened. To append one, fill in Type and Data, and
// OccurredAt if it is not the transaction's time.
//
// The fields of Event, Data and Links stand in the order of their JSON names,
// so that encoding an event yields the canonical form that is hashed.
type Event struct {
	APIVersion string    `json:"api_version"`
	Data       Data      `json:"data"`
	ID         string    `json:"id"`
	Links      Links     `json:"links"`
	OccurredAt time.Time `json:"occurred_at"`
	Type       string    `json:"type"`

	// Evidence is the event's place in the chain. It is not hashed.
	Evidence Evidence `json:"evidence,omitzero"`
	// Line is the event exactly as stored, when it was read from the ledger.
	Line []byte `json:"-"`
}

// Data holds IDs, hashes and what legal dates follow from. The ledger is kept for
// good, so it may hold no personal data. Every value is encoded as a string.
type Data struct {
	ActorID        string    `json:"actor_id,omitempty"`
	ActorKind      string    `json:"actor_kind,omitempty"`
	ActorVia       string    `json:"actor_via,omitempty"`
	AfterSeq       string    `json:"after_seq,omitempty"`
	Business       string    `json:"business,omitempty"`
	CallbackSHA256 string    `json:"callback_sha256,omitempty"`
	CaseID         string    `json:"case_id,omitempty"`
	CitizenID      string    `json:"citizen_id,omitempty"`
	CommonHead     string    `json:"common_head,omitempty"`
	ContentSHA256  string    `json:"content_sha256,omitempty"`
	Counts         string    `json:"counts,omitempty"`
	DatabaseSHA256 string    `json:"database_sha256,omitempty"`
	Date           string    `json:"date,omitempty"`
	DayName        string    `json:"day_name,omitempty"`
	Days           string    `json:"days,omitempty"`
	DocumentID     string    `json:"document_id,omitempty"`
	EndpointID     string    `json:"endpoint_id,omitempty"`
	FilingID       string    `json:"filing_id,omitempty"`
	From           time.Time `json:"from,omitzero"`
	MailingID      string    `json:"mailing_id,omitempty"`
	NoticeID       string    `json:"notification_id,omitempty"`
	OfficialNumber string    `json:"official_number,omitempty"`
	Origin         string    `json:"origin,omitempty"`
	OtherHead      string    `json:"other_head,omitempty"`
	PDFSHA256      string    `json:"pdf_sha256,omitempty"`
	Rule           string    `json:"rule,omitempty"`
	RuleID         string    `json:"rule_id,omitempty"`
	Source         string    `json:"source,omitempty"`
	Terms          string    `json:"terms,omitempty"`
	To             time.Time `json:"to,omitzero"`
	Unread         string    `json:"unread,omitempty"`
	Year           string    `json:"year,omitempty"`
}

// By returns d as the data of an act, which says who did it.
func (d Data) By(a actor.Actor) Data {
	d.ActorKind, d.ActorID, d.ActorVia = string(a.Kind), a.ID, a.Via
	return d
}

// Links are the API's URLs for an event's details.
type Links struct {
	Case     string `json:"case,omitempty"`
	Document string `json:"document,omitempty"`
	Endpoint string `json:"endpoint,omitempty"`
	Filing   string `json:"filing,omitempty"`
	Mailing  string `json:"mailing,omitempty"`
	Notice   string `json:"notification,omitempty"`
}

// Evidence is an event's number, its hash, and the hash of the event before.
type Evidence struct {
	Seq      int64  `json:"seq"`
	Hash     string `json:"hash"`
	PrevHash string `json:"prev_hash"`
}

// complete returns e as it is hashed.
func (e Event) complete(api string, now time.Time) Event {
	if e.OccurredAt.IsZero() {
		e.OccurredAt = now
	}
	e.APIVersion, e.ID, e.Links, e.Evidence = APIVersion, store.NewID(now), links(api, e), Evidence{}
	d := &e.Data
	e.OccurredAt, d.From, d.To = e.OccurredAt.UTC(), d.From.UTC(), d.To.UTC()
	for _, s := range []*string{
		&d.ActorID, &d.ActorKind, &d.ActorVia, &d.Business, &d.CallbackSHA256, &d.CaseID, &d.CitizenID, &d.ContentSHA256,
		&d.Date, &d.DayName, &d.Days, &d.DocumentID, &d.EndpointID, &d.FilingID, &d.MailingID, &d.NoticeID,
		&d.OfficialNumber, &d.PDFSHA256, &d.Rule, &d.RuleID, &d.Source, &d.Terms, &d.Year,
		&d.AfterSeq, &d.CommonHead, &d.Counts, &d.DatabaseSHA256, &d.Origin, &d.OtherHead, &d.Unread,
	} {
		if *s != "" {
			*s = plain(*s)
		}
	}
	return e
}

// plain puts "?" for the characters that JSON libraries write or read each in
// their own way, so that all of them arrive at the same canonical form.
func plain(s string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) || r == '\u2028' || r == '\u2029' || r == unicode.ReplacementChar {
			return '?'
		}
		return r
	}, store.Text(s))
}

func links(api string, e Event) Links {
	link := func(collection, id string) string {
		if id == "" {
			return ""
		}
		return api + collection + url.PathEscape(store.Text(id))
	}
	citizen := "/citizens/" + url.PathEscape(e.Data.CitizenID)
	l := Links{
		Endpoint: link("/admin/endpoints/", e.Data.EndpointID),
		Filing:   link(citizen+"/filings/", e.Data.FilingID),
		Mailing:  link("/mailings/", e.Data.MailingID),
		Notice:   link(citizen+"/notifications/", e.Data.NoticeID),
	}
	switch e.Type {
	case DocumentSigned, DocumentNumbered, DocumentSignatureFailed, FilingSignedTwice:
		l.Document = link("/documents/", e.Data.DocumentID)
	case FilingProposed:
		l.Case = link(citizen+"/cases/", e.Data.CaseID)
	}
	return l
}
