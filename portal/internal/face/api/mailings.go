package api

import (
	"context"
	"time"

	"github.com/gdi-portal/gdi-portal/portal/internal/record/mailing"
)

// Mailing is how far each recipient of a certified e-mail has got.
type Mailing struct {
	ID         string             `json:"id" doc:"Notificado's notificationId."`
	Recipients []MailingRecipient `json:"recipients" nullable:"false" doc:"In the order of their first events."`
	Events     []MailingEvent     `json:"events" nullable:"false" doc:"Events that name no recipient, by seq."`
	Warnings   []string           `json:"warnings,omitempty" doc:"Where a prev_hash is not the hash of the event numbered just before."`
}

// MailingRecipient is one addressee's timeline.
type MailingRecipient struct {
	ID     string         `json:"id"`
	Status *string        `json:"status" doc:"The strongest fact so far: sent, failed, delivered, bounced, downloaded, replied or acknowledged. Null until there is one."`
	Events []MailingEvent `json:"events" nullable:"false" doc:"By seq."`
}

// MailingEvent is one of Notificado's events.
type MailingEvent struct {
	ID         string     `json:"id"`
	Type       string     `json:"type"`
	Seq        int64      `json:"seq" doc:"Its place in Notificado's chain. Gaps are normal."`
	OccurredAt *time.Time `json:"occurred_at"`
	Indicio    bool       `json:"indicio" doc:"A hint, such as an open: never proof of reading."`
	Hash       string     `json:"hash"`
	PrevHash   string     `json:"prev_hash"`
}

func mailingOf(m mailing.Mailing) Mailing {
	event := func(e mailing.Event) MailingEvent { return MailingEvent(e) }
	recipient := func(r mailing.Recipient) MailingRecipient {
		return MailingRecipient{r.ID, r.Status, each(r.Events, event)}
	}
	return Mailing{m.ID, each(m.Recipients, recipient), each(m.Events, event), m.Warnings}
}

type mailingPath struct {
	ID string `path:"notificationId" doc:"Notificado's ID, which is an event's mailing_id."`
}

func (s *Server) mailingRoutes(api group) {
	route(api, "get-mailing", "GET /mailings/{notificationId}", "Get each recipient's timeline of a certified e-mail",
		func(ctx context.Context, in *mailingPath) (Mailing, error) {
			m, err := s.Mailings.Get(ctx, actorOf(ctx), in.ID)
			return mailingOf(m), err
		})
}
