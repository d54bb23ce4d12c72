package gdiclient

import (
	"context"
	"net/http"
)

// WebhookTest is what happened when GDI sent its sandbox callback.
type WebhookTest struct {
	// Delivered is true if the callback was answered 2xx.
	Delivered bool `json:"delivered"`
	// WebhookURL is the callback URL as typed in BackOffice.
	WebhookURL string `json:"webhook_url"`
	// StatusCode is the callback's answer, or 0 if GDI could not connect; Error
	// then says why.
	StatusCode int `json:"status_code"`
	// Signature is the X-GDI-Signature that was sent. Its t is GDI's clock.
	Signature string `json:"signature"`
	Event     string `json:"event"`
	Error     string `json:"error"`
}

func (t WebhookTest) complete() bool { return t.Event != "" || t.WebhookURL != "" }

// TestWebhook has GDI send a signed webhook.test to the municipality's callback
// URL, and waits for the outcome. A callback that failed is a result, not an
// error. If no callback URL is set, the error is [KindRefused].
func (c *Client) TestWebhook(ctx context.Context) (WebhookTest, error) {
	return do[WebhookTest](ctx, c, request{op: "TestWebhook", method: http.MethodPost, path: []string{"webhook", "test"}, once: true})
}
