package intake

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"strconv"
	"strings"
	"time"

	"github.com/gdi-portal/gdi-portal/gdiclient"
	"github.com/gdi-portal/gdi-portal/portal/internal/base/actor"
	"github.com/gdi-portal/gdi-portal/portal/internal/base/audit"
	"github.com/gdi-portal/gdi-portal/portal/internal/base/gateway"
	"github.com/gdi-portal/gdi-portal/store"
	"github.com/gdi-portal/gdi-portal/webhook"
)

// Finding is what a sandbox test found.
type Finding string

// What a sandbox test can find.
const (
	SandboxOK          Finding = "ok"
	SandboxBadKey      Finding = "bad_api_key"
	SandboxGDIFailed   Finding = "gdi_failed"
	SandboxNoCallback  Finding = "no_callback_url"
	SandboxUnreachable Finding = "unreachable"
	SandboxWrongPath   Finding = "wrong_path"
	SandboxWrongClock  Finding = "wrong_clock"
	SandboxWrongSecret Finding = "wrong_secret"
	SandboxRedirected  Finding = "redirected"
	SandboxCannotStore Finding = "cannot_store"
	SandboxOtherAnswer Finding = "other_answer"
	SandboxOtherServer Finding = "other_server"
)

// Sandbox is the result of GDI's sandbox test, explained. The last one is stored as JSON.
type Sandbox struct {
	At          time.Time `json:"at"`
	Delivered   bool      `json:"delivered"`
	WebhookURL  string    `json:"webhook_url"`
	StatusCode  *int      `json:"status_code"`
	Error       *string   `json:"error"`
	Finding     Finding   `json:"finding"`
	Explanation string    `json:"explanation"`
	// ClockSkewSeconds is how far GDI's clock is ahead of this one, if it is known.
	ClockSkewSeconds *int64 `json:"clock_skew_seconds"`
	// CallbackID is that of the test callback, if this portal kept it.
	CallbackID string `json:"-"`
}

// OK reports whether the test passed: its callback is in this portal's database.
func (t Sandbox) OK() bool { return t.Finding == SandboxOK }

// Sandbox runs the sandbox test, and records it as the last one.
func (s *Service) Sandbox(ctx context.Context, by actor.Actor) (Sandbox, error) {
	if err := by.May(actor.TestGDI); err != nil {
		return Sandbox{}, err
	}
	err := s.db.Write(ctx, func(tx *store.Tx) error { return audit.Change(ctx, tx, by, audit.Act{Action: actor.TestGDI}) })
	if err != nil {
		return Sandbox{}, err
	}
	result, err := s.RunTest(ctx)
	if err == nil {
		s.RecordTest(ctx, result)
	}
	return result, err
}

// RunTest has GDI send its test callback, and works out what the result means.
// A failure of GDI's is a finding, not an error. It takes no actor: the check
// command calls it.
func (s *Service) RunTest(ctx context.Context) (Sandbox, error) {
	asked := s.db.Now()
	before, err := s.possibleTests(ctx, asked)
	if err != nil {
		return Sandbox{}, err
	}
	test, err := s.cfg.Gateway.TestWebhook(ctx)
	if failure, ok := errors.AsType[*gdiclient.Error](err); ok {
		result := Sandbox{At: asked, Error: new(gateway.Describe(failure)), Finding: SandboxGDIFailed}
		result.Explanation = fmt.Sprintf("GDI did not run the test: %s. Check GDI_URL; GDI's support will ask for correlation ID %s.", *result.Error, failure.CorrelationID)
		switch {
		case failure.Kind == gdiclient.KindUnauthorized:
			result.Finding, result.Explanation = SandboxBadKey, "GDI refused the API key. Set GDI_API_KEY to the TAD key from BackOffice."
		case failure.FromGDI && failure.Status == http.StatusUnprocessableEntity:
			result.Finding, result.Explanation = SandboxNoCallback, "The API key has no callback URL. Set one, with its secret, in BackOffice."
		}
		return result, nil
	} else if err != nil {
		return Sandbox{}, s.cfg.Gateway.Public(err)
	}

	result := Sandbox{At: asked, Delivered: test.Delivered, WebhookURL: test.WebhookURL}
	if test.StatusCode != 0 {
		result.StatusCode = &test.StatusCode
	}
	if test.Error != "" {
		result.Error = &test.Error
	}
	var skew time.Duration
	for part := range strings.SplitSeq(test.Signature, ",") {
		if seconds, err := strconv.ParseInt(strings.TrimPrefix(part, "t="), 10, 64); err == nil {
			skew = time.Unix(seconds, 0).Sub(asked.Truncate(time.Second))
			result.ClockSkewSeconds = new(int64(skew.Seconds()))
		}
	}
	if result.CallbackID, err = s.findTest(ctx, asked, test.Signature, before); err != nil {
		return Sandbox{}, err
	}
	result.Finding, result.Explanation = s.explain(test, result.CallbackID != "", skew)
	return result, nil
}

func (s *Service) explain(test gdiclient.WebhookTest, kept bool, skew time.Duration) (finding Finding, explanation string) {
	signedPath, err := webhook.CallbackPath(test.WebhookURL)
	wrongPath := err == nil && signedPath != s.cfg.GDIPath
	switch code := test.StatusCode; {
	case test.Delivered && !kept:
		return SandboxOtherServer, test.WebhookURL + " accepted GDI's test callback, but it is not in this database. Something that is not the portal answers " +
			"that URL, or a portal with another PORTAL_DATA_DIR or DATABASE_URL does, and notices sent there are lost."
	case test.Delivered:
		return SandboxOK, "GDI's test callback reached " + test.WebhookURL + " and was accepted."
	case code == 0:
		return SandboxUnreachable, fmt.Sprintf("GDI could not connect to %s (%s). Check that the portal is running, and that the URL is public, with a valid certificate.", test.WebhookURL, test.Error)
	case code/100 == 3:
		return SandboxRedirected, fmt.Sprintf("%s answered with a redirect (%d), and GDI follows none. Type the final URL in BackOffice.", test.WebhookURL, code)
	case wrongPath && code/100 == 4:
		return SandboxWrongPath, fmt.Sprintf("GDI signs the callback path %q, but the portal checks %q. Set GDI_CALLBACK_URL=%s, as typed in BackOffice.", signedPath, s.cfg.GDIPath, test.WebhookURL)
	case code == http.StatusUnauthorized && skew.Abs() >= 300*time.Second:
		return SandboxWrongClock, fmt.Sprintf("This machine's clock and GDI's differ by %s, and signatures allow 5m. Set the clock by NTP; if it is right, tell GDI's team.", skew.Abs())
	case code == http.StatusUnauthorized:
		return SandboxWrongSecret, "The portal refused the signature, though path and time are right. Set GDI_WEBHOOK_SECRET to the secret from BackOffice and restart; make sure that no proxy alters the body or asks for a login."
	case code == http.StatusServiceUnavailable:
		return SandboxCannotStore, test.WebhookURL + " answered 503: the portal cannot write to its database, or the proxy cannot reach the portal."
	}
	return SandboxOtherAnswer, fmt.Sprintf("%s answered %d, which the portal's callback route does not. Check that the proxy forwards that URL to the portal.", test.WebhookURL, test.StatusCode)
}
