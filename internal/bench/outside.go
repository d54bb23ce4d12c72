package main

import (
	"context"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"strings"
	"time"

	"github.com/emersion/go-smtp"
)

// arrival holds the time at which something first came.
type arrival chan time.Time

func (a arrival) note() {
	select {
	case a <- time.Now():
	default:
	}
}

// outside plays GDI, a municipal system and a mail server, all on loopback, and
// notes when a portal first reaches each.
type outside struct {
	gdi, system           *httptest.Server
	mailServer            net.Listener
	filing, webhook, mail arrival
}

func newOutside(ctx context.Context, gdi http.Handler) (o *outside, err error) {
	o = &outside{filing: make(arrival, 1), webhook: make(arrival, 1), mail: make(arrival, 1)}
	if o.mailServer, err = new(net.ListenConfig).Listen(ctx, "tcp", "127.0.0.1:0"); err != nil {
		return nil, err
	}
	server := smtp.NewServer(smtp.BackendFunc(func(*smtp.Conn) (smtp.Session, error) { return mailSession{o.mail}, nil }))
	go server.Serve(o.mailServer) //nolint:errcheck // it ends when the listener is closed
	o.system = httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { o.webhook.note() }))
	o.gdi = httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Method == http.MethodPost && strings.HasSuffix(r.URL.Path, "/documents") {
			o.filing.note()
		}
		gdi.ServeHTTP(w, r)
	}))
	return o, nil
}

func (o *outside) settings() []string {
	return []string{
		"SMTP_URL=smtp://" + o.mailServer.Addr().String(), "SMTP_FROM=avisos@portal.example",
		"PORTAL_RELAY_ALLOW=" + o.system.Listener.Addr().String(),
	}
}

func (o *outside) close() {
	o.gdi.Close()
	o.system.Close()
	_ = o.mailServer.Close() // nothing is left to send
}

type mailSession struct{ arrived arrival }

func (mailSession) Reset()                               {}
func (mailSession) Logout() error                        { return nil }
func (mailSession) Mail(string, *smtp.MailOptions) error { return nil }
func (mailSession) Rcpt(string, *smtp.RcptOptions) error { return nil }

func (m mailSession) Data(io.Reader) error {
	m.arrived.note()
	return nil
}
