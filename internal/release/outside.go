package release

import (
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"slices"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/emersion/go-smtp"
)

// Outside plays the mail server, and the municipal system behind an endpoint.
type Outside struct {
	mailAddr, systemAddr string
	systemDown           atomic.Bool

	mu       sync.Mutex
	mailedTo []string
	webhooks []Webhook
}

// Webhook is a request that the municipal system took.
type Webhook struct {
	Header http.Header
	Body   []byte
}

func newOutside(t *testing.T) *Outside {
	t.Helper()
	o := &Outside{}
	system := httptest.NewServer(http.HandlerFunc(o.takeWebhook))
	t.Cleanup(system.Close)

	listener, err := new(net.ListenConfig).Listen(t.Context(), "tcp", "127.0.0.1:0")
	must(t, err)
	mail := smtp.NewServer(smtp.BackendFunc(func(*smtp.Conn) (smtp.Session, error) { return &mailSession{outside: o}, nil }))
	go mail.Serve(listener) //nolint:errcheck // it ends when closed
	t.Cleanup(func() {
		mail.Close()
		listener.Close()
	})
	o.mailAddr, o.systemAddr = listener.Addr().String(), system.Listener.Addr().String()
	return o
}

// MailedTo returns the recipient of each message so far.
func (o *Outside) MailedTo() []string {
	o.mu.Lock()
	defer o.mu.Unlock()
	return slices.Clone(o.mailedTo)
}

// Webhooks returns the requests that were answered 200 so far.
func (o *Outside) Webhooks() []Webhook {
	o.mu.Lock()
	defer o.mu.Unlock()
	return slices.Clone(o.webhooks)
}

func (o *Outside) takeWebhook(w http.ResponseWriter, r *http.Request) {
	body, err := io.ReadAll(r.Body)
	if err != nil || o.systemDown.Load() {
		w.WriteHeader(http.StatusServiceUnavailable)
		return
	}
	o.mu.Lock()
	defer o.mu.Unlock()
	o.webhooks = append(o.webhooks, Webhook{r.Header, body})
}

type mailSession struct {
	outside *Outside
	to      string
}

func (*mailSession) Reset()                               {}
func (*mailSession) Logout() error                        { return nil }
func (*mailSession) Mail(string, *smtp.MailOptions) error { return nil }

func (m *mailSession) Rcpt(to string, _ *smtp.RcptOptions) error {
	m.to = to
	return nil
}

func (m *mailSession) Data(io.Reader) error {
	m.outside.mu.Lock()
	defer m.outside.mu.Unlock()
	m.outside.mailedTo = append(m.outside.mailedTo, m.to)
	return nil
}
