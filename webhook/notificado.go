package webhook

import (
	"strconv"
	"time"
)

// The values of [NotificadoEvent.Type]. The list is open.
const (
	NotificadoSent             = "notification.sent"      // the outgoing mail provider took the message
	NotificadoFailed           = "delivery.failed"        // it never reached the outgoing server
	NotificadoDelivered        = "delivery.delivered"     // the recipient's server accepted it
	NotificadoBounced          = "delivery.bounced"       // the recipient's server refused it
	NotificadoComplained       = "delivery.complained"    // it was marked as spam
	NotificadoOpened           = "recipient.opened"       // an open or a click: a hint, never proof of reading
	NotificadoDownloaded       = "recipient.downloaded"   // a document was downloaded
	NotificadoAcknowledged     = "recipient.acknowledged" // receipt was acknowledged
	NotificadoReplied          = "recipient.replied"      // the recipient replied
	NotificadoConstanciaIssued = "constancia.issued"      // the delivery certificate was signed
	NotificadoTest             = eventTest                // a test, outside the evidence chain
)

// NotificadoEvent is a callback from Notificado. Callbacks with the same ID are
// the same event, and their order is that of Evidence.Seq, not of arrival.
// What was left out, null or unreadable is zero.
type NotificadoEvent struct {
	ID         string
	Type       string
	APIVersion string
	OccurredAt time.Time
	RecordedAt time.Time
	OrgID      string
	Data       NotificadoData
	Evidence   NotificadoEvidence
	Links      NotificadoLinks
}

// NotificadoData says what an event is about.
type NotificadoData struct {
	NotificationID string `json:"notificationId"`
	// RecipientID is empty when the event is about the whole mailing.
	RecipientID string `json:"recipientId"`
	CaseID      string `json:"caseId"`
	// Indicio marks a hint, such as an open, that proves nothing.
	Indicio bool `json:"indicio"`
}

// NotificadoEvidence is an event's place in Notificado's evidence chain.
type NotificadoEvidence struct {
	EventID  string
	Seq      int64
	Type     string
	Hash     string
	PrevHash string
}

// NotificadoLinks are the URLs of the details, in Notificado's API.
type NotificadoLinks struct {
	Notification string `json:"notification"`
}

// Known reports whether e is of one of the ten types that record a fact about
// a mailing. It is false for the test and for unknown types, which a receiver
// answers 2xx and otherwise ignores.
func (e NotificadoEvent) Known() bool {
	switch e.Type {
	case NotificadoSent, NotificadoFailed, NotificadoDelivered, NotificadoBounced, NotificadoComplained,
		NotificadoOpened, NotificadoDownloaded, NotificadoAcknowledged, NotificadoReplied, NotificadoConstanciaIssued:
		return true
	}
	return false
}

// ParseNotificado reads a verified callback from Notificado. It fails only if
// the body is not JSON or lacks "type", or if an event that is
// [NotificadoEvent.Known] lacks id, data.notificationId or a decimal
// evidence.seq. The error names the field and quotes nothing of the body.
func ParseNotificado(body []byte) (NotificadoEvent, error) {
	var b struct {
		ID         text           `json:"id"`
		Type       string         `json:"type"`
		APIVersion string         `json:"apiVersion"`
		OccurredAt text           `json:"occurredAt"`
		RecordedAt text           `json:"recordedAt"`
		OrgID      string         `json:"orgId"`
		Data       NotificadoData `json:"data"`
		Evidence   struct {
			EventID  string `json:"eventId"`
			Seq      text   `json:"seq"`
			Type     string `json:"type"`
			Hash     string `json:"hash"`
			PrevHash string `json:"prevHash"`
		} `json:"evidence"`
		Links NotificadoLinks `json:"links"`
	}
	if err := decode(body, &b); err != nil {
		return NotificadoEvent{}, err
	}
	e := NotificadoEvent{
		ID: b.ID.id(), Type: b.Type, APIVersion: b.APIVersion, OrgID: b.OrgID,
		OccurredAt: b.OccurredAt.time(), RecordedAt: b.RecordedAt.time(), Data: b.Data, Links: b.Links,
		Evidence: NotificadoEvidence{EventID: b.Evidence.EventID, Type: b.Evidence.Type, Hash: b.Evidence.Hash, PrevHash: b.Evidence.PrevHash},
	}
	seq, seqErr := strconv.ParseUint(b.Evidence.Seq.id(), 10, 63)
	if seqErr == nil {
		e.Evidence.Seq = int64(seq)
	}
	switch {
	case e.Type == "":
		return NotificadoEvent{}, missing("type")
	case !e.Known():
		return e, nil
	case e.ID == "":
		return NotificadoEvent{}, missing("id")
	case e.Data.NotificationID == "":
		return NotificadoEvent{}, missing("data.notificationId")
	case seqErr != nil:
		return NotificadoEvent{}, missing("evidence.seq")
	}
	return e, nil
}
