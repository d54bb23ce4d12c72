// Package mailing keeps Notificado's events and tells from them how far each
// recipient of a certified e-mail has got.
//
// Only events are stored. A timeline and its status are worked out on reading,
// so neither depends on the order in which callbacks arrived.
package mailing

import (
	"context"
	"fmt"
	"log/slog"
	"slices"
	"strings"
	"time"

	"github.com/gdi-portal/gdi-portal/portal/internal/base/actor"
	"github.com/gdi-portal/gdi-portal/portal/internal/base/fault"
	"github.com/gdi-portal/gdi-portal/portal/internal/base/ledger"
	"github.com/gdi-portal/gdi-portal/store"
	"github.com/gdi-portal/gdi-portal/webhook"
)

// Mailing is what Notificado calls a notification.
type Mailing struct {
	ID         string      // Notificado's notificationId
	Recipients []Recipient // in the order of their first events
	Events     []Event     // events that name no recipient, by seq
	Warnings   []string    // where a prev_hash is not the hash of the event numbered just before
}

// Recipient is one addressee's timeline.
type Recipient struct {
	ID     string
	Status *string
	Events []Event // by seq
}

// Event is one of Notificado's events.
type Event struct {
	ID         string     `db:"id"`
	Type       string     `db:"type"`
	Seq        int64      `db:"seq"` // its place in Notificado's chain. Gaps are normal
	OccurredAt *time.Time `db:"occurred_at"`
	Indicio    bool       `db:"indicio"` // a hint, such as an open: never proof of reading
	Hash       string     `db:"hash"`
	PrevHash   string     `db:"prev_hash"`
}

// facts are the types that set a status, weakest first. The status is the part
// after the dot.
var facts = []string{
	webhook.NotificadoSent, webhook.NotificadoFailed, webhook.NotificadoDelivered, webhook.NotificadoBounced,
	webhook.NotificadoDownloaded, webhook.NotificadoReplied, webhook.NotificadoAcknowledged,
}

// Service applies and reads Notificado's events.
type Service struct {
	db     *store.DB
	ledger *ledger.Ledger
	log    *slog.Logger
}

// New returns the mailings in db.
func New(db *store.DB, ledger *ledger.Ledger, log *slog.Logger) *Service {
	return &Service{db: db, ledger: ledger, log: log}
}

// Apply records an event of a known type, and reports false if its ID was
// recorded before. An event that does not fit its neighbours in Notificado's
// chain is recorded all the same, with a warning: that rule is only inferred.
func (s *Service) Apply(ctx context.Context, tx *store.Tx, event webhook.NotificadoEvent, callbackSHA256 string) (applied bool, err error) {
	event.Data.NotificationID = strings.TrimSpace(event.Data.NotificationID)
	event.Data.RecipientID = strings.TrimSpace(event.Data.RecipientID)
	event.Data.Indicio = event.Data.Indicio || event.Type == webhook.NotificadoOpened
	if added, err := insertEvent(ctx, tx, event); err != nil || !added {
		return false, err
	}
	broken, err := breaksChain(ctx, tx, event)
	if err != nil {
		return false, err
	}
	if broken {
		tx.AfterCommit(func() {
			s.log.WarnContext(ctx, "a Notificado event's hashes do not fit the event next to it", "event_id", event.ID, "seq", event.Evidence.Seq)
		})
	}
	s.ledger.Append(ctx, tx, ledger.Event{
		Type: ledger.MailingUpdated,
		Data: ledger.Data{MailingID: event.Data.NotificationID, CallbackSHA256: callbackSHA256},
	})
	return true, nil
}

// Get returns a mailing by Notificado's notificationId, or fault.ErrNotFound
// if no event has named it.
func (s *Service) Get(ctx context.Context, by actor.Actor, id string) (Mailing, error) {
	if err := by.May(actor.ViewMailing); err != nil {
		return Mailing{}, err
	}
	m := Mailing{ID: strings.TrimSpace(id), Recipients: []Recipient{}, Events: []Event{}}
	rows, err := eventsOf(ctx, s.db, m.ID)
	if err != nil {
		return Mailing{}, err
	}
	if len(rows) == 0 {
		return Mailing{}, fault.ErrNotFound
	}
	position := map[string]int{}
	for _, r := range rows {
		if r.Unchained {
			m.Warnings = append(m.Warnings, fmt.Sprintf("the prev_hash of seq %d is not the hash of seq %d", r.Seq, r.Seq-1))
		}
		if r.RecipientID == "" {
			m.Events = append(m.Events, r.Event)
			continue
		}
		i, seen := position[r.RecipientID]
		if !seen {
			i = len(m.Recipients)
			position[r.RecipientID] = i
			m.Recipients = append(m.Recipients, Recipient{ID: r.RecipientID})
		}
		m.Recipients[i].Events = append(m.Recipients[i].Events, r.Event)
	}
	for i, r := range m.Recipients {
		m.Recipients[i].Status = status(r.Events)
	}
	return m, nil
}

func status(events []Event) *string {
	for _, fact := range slices.Backward(facts) {
		if slices.ContainsFunc(events, func(e Event) bool { return e.Type == fact && !e.Indicio }) {
			_, name, _ := strings.Cut(fact, ".")
			return &name
		}
	}
	return nil
}
