package e2e

import (
	"crypto/sha256"
	"fmt"
	"net/http"
	"testing"
	"time"

	"github.com/gdi-portal/gdi-portal/gdiclient/gditest"
	"github.com/gdi-portal/gdi-portal/portal"
	"github.com/gdi-portal/gdi-portal/portal/internal/base/ledger"
	"github.com/gdi-portal/gdi-portal/portal/internal/face/api"
	"github.com/gdi-portal/gdi-portal/webhook"
)

const notificadoSecret = "whsec_ours"

func withNotificado(c *portal.Config, _ *gditest.Config) {
	c.NotificadoWebhookSecret = notificadoSecret
}

func mailingEvent(eventType string, seq int) string {
	return fmt.Sprintf(`{"id":"evt-%d","type":%q,"occurredAt":"2026-11-03T15:02:10.250Z","orgId":"org-1",
		"data":{"notificationId":"ntf 77/ñ","recipientId":"rcp-3","indicio":false},
		"evidence":{"seq":"%[1]d","hash":"h%[1]d","prevHash":"h%[3]d"}}`, seq, eventType, seq-1)
}

const mailingRoute = "/mailings/ntf%2077%2F%C3%B1"

// notificado posts a body as Notificado would, signed age ago.
func (w *world) notificado(body string, age time.Duration, secrets ...string) response {
	w.t.Helper()
	scheme := webhook.Notificado()
	return w.request("POST", w.url+"/webhooks/notificado", body, scheme.Header(), scheme.Sign(w.now().Add(-age), []byte(body), secrets...))
}

func TestNotificadoTimelineGoesBySeqAsANumber(t *testing.T) {
	onBoth(t, func(t *testing.T, w *world) {
		w.api("GET", mailingRoute, "").want(http.StatusNotFound)
		acknowledged := mailingEvent("recipient.acknowledged", 100)
		w.notificado(acknowledged, 0, notificadoSecret, "whsec_other").want(http.StatusOK)
		w.settle()
		w.notificado(mailingEvent("notification.sent", 99), 0, "whsec_other", notificadoSecret).want(http.StatusOK)
		w.notificado(acknowledged+"\n", 0, notificadoSecret).want(http.StatusOK)
		w.settle()

		at := new(time.Date(2026, 11, 3, 15, 2, 10, 250e6, time.UTC))
		equal(t, "recipients", get[api.Mailing](w, mailingRoute).Recipients, []api.MailingRecipient{{
			ID: "rcp-3", Status: new("acknowledged"), Events: []api.MailingEvent{
				{ID: "evt-99", Type: "notification.sent", Seq: 99, OccurredAt: at, Hash: "h99", PrevHash: "h98"},
				{ID: "evt-100", Type: "recipient.acknowledged", Seq: 100, OccurredAt: at, Hash: "h100", PrevHash: "h99"},
			},
		}})
		events := w.events(ledger.MailingUpdated)
		equal(t, "events", len(events), 2)
		equal(t, "link", events[0].Links.Mailing, w.url+"/api/v1"+mailingRoute)
		equal(t, "callback_sha256", events[0].Data.CallbackSHA256, fmt.Sprintf("%x", sha256.Sum256([]byte(acknowledged))))
		equal(t, "duplicates", len(items[api.IntakeCallback](w, "/admin/callbacks?status=duplicate")), 1)
	}, withNotificado)
}

func TestNotificadoTakesItsTenTypesAndNothingElse(t *testing.T) {
	onBoth(t, func(t *testing.T, w *world) {
		for seq, eventType := range []string{
			"notification.sent", "delivery.failed", "delivery.delivered", "delivery.bounced", "delivery.complained",
			"recipient.opened", "recipient.downloaded", "recipient.acknowledged", "recipient.replied", "constancia.issued",
			"webhook.test", "recipient.waved",
		} {
			w.notificado(mailingEvent(eventType, seq+1), 0, notificadoSecret).want(http.StatusOK)
		}
		w.notificado(`{"id":"evt-40","type":"delivery.bounced"}`, 0, notificadoSecret).want(http.StatusOK)
		w.notificado(mailingEvent("delivery.bounced", 50), 0, "whsec_other").want(http.StatusUnauthorized)
		w.notificado(mailingEvent("delivery.bounced", 51), 301*time.Second, notificadoSecret).want(http.StatusUnauthorized)
		w.settle()

		for status, want := range map[string]int{"applied": 10, "ignored": 2, "invalid": 1} {
			equal(t, status, len(items[api.IntakeCallback](w, "/admin/callbacks?status="+status)), want)
		}
		timeline := get[api.Mailing](w, mailingRoute).Recipients[0].Events
		equal(t, "events", len(timeline), 10)
		for _, e := range timeline {
			equal(t, "indicio of "+e.Type, e.Indicio, e.Type == "recipient.opened")
		}
	}, withNotificado)
}
