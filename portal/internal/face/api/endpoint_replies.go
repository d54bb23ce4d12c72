package api

import (
	"time"

	"github.com/gdi-portal/gdi-portal/portal/internal/flow/relay"
)

// RelayEndpoint is a URL that is sent events.
type RelayEndpoint struct {
	ID                      string     `json:"id"`
	URL                     string     `json:"url"`
	EventTypes              []string   `json:"event_types" nullable:"false" doc:"A lone * stands for every type, later ones too."`
	Status                  string     `json:"status" doc:"active or paused."`
	Failures                int        `json:"consecutive_failures"`
	FailingSince            *time.Time `json:"failing_since"`
	LastSuccessAt           *time.Time `json:"last_success_at"`
	PausedAt                *time.Time `json:"paused_at"`
	PreviousSecretExpiresAt *time.Time `json:"previous_secret_expires_at" doc:"Until then requests carry two signatures."`
	CreatedAt               time.Time  `json:"created_at"`
}

func relayEndpointOf(e relay.Endpoint) RelayEndpoint {
	return RelayEndpoint{
		ID: e.ID, URL: e.URL, EventTypes: e.EventTypes, Status: string(e.Status), Failures: e.Failures, FailingSince: e.FailingSince,
		LastSuccessAt: e.LastSuccessAt, PausedAt: e.PausedAt, PreviousSecretExpiresAt: e.PreviousSecretExpiresAt, CreatedAt: e.CreatedAt,
	}
}

// RelayEndpointWithSecret is the answer to a registration or a rotation.
type RelayEndpointWithSecret struct {
	RelayEndpoint
	Secret string `json:"secret" doc:"Shown only this once."`
}

func relayEndpointWithSecretOf(e relay.EndpointWithSecret) RelayEndpointWithSecret {
	return RelayEndpointWithSecret{relayEndpointOf(e.Endpoint), e.Secret}
}

// RelayDelivery is one event on its way to one endpoint.
type RelayDelivery struct {
	ID            string                 `json:"id"`
	EventID       string                 `json:"event_id"`
	EventType     string                 `json:"event_type"`
	Seq           int64                  `json:"seq" doc:"The event's place in the ledger."`
	Status        string                 `json:"status" doc:"pending, delivered or failed."`
	NextAttemptAt *time.Time             `json:"next_attempt_at" doc:"Nothing is sent while the endpoint is paused."`
	Attempts      []RelayDeliveryAttempt `json:"attempts" nullable:"false" doc:"Oldest first."`
}

// RelayDeliveryAttempt is one request and how it ended.
type RelayDeliveryAttempt struct {
	At         time.Time `json:"at"`
	StatusCode *int      `json:"status_code" doc:"Null when there was no answer."`
	Error      *string   `json:"error" doc:"Null on success, or url_refused, dns_failed, connection_failed, tls_failed, timeout, redirect or bad_status."`
	Detail     *string   `json:"detail" doc:"The error in words."`
}

func relayDeliveryOf(d relay.Delivery) RelayDelivery {
	return RelayDelivery{
		ID: d.ID, EventID: d.EventID, EventType: d.EventType, Seq: d.Seq, Status: string(d.Status), NextAttemptAt: d.NextAttemptAt,
		Attempts: each(d.Attempts, func(a relay.DeliveryAttempt) RelayDeliveryAttempt { return RelayDeliveryAttempt(a) }),
	}
}

// RelayTestResult is how an endpoint answered the test event.
type RelayTestResult struct {
	EventID   string `json:"event_id"`
	Delivered bool   `json:"delivered"`
	RelayDeliveryAttempt
	Body string `json:"body" doc:"The first 4 KiB of the reply."`
}

func relayTestResultOf(r relay.TestResult) RelayTestResult {
	return RelayTestResult{r.EventID, r.Delivered, RelayDeliveryAttempt(r.DeliveryAttempt), r.Body}
}
