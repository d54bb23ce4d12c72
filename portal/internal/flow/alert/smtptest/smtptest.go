// Package smtptest is an SMTP server for tests.
package smtptest

import (
	"bytes"
	"crypto/tls"
	"io"
	"log"
	"mime"
	"mime/quotedprintable"
	"net"
	"net/mail"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/emersion/go-sasl"
	"github.com/emersion/go-smtp"
)

// Config says how a server is secured. The zero Config offers no TLS.
type Config struct {
	// TLS is offered by STARTTLS or, if Implicit, from the first byte.
	TLS      *tls.Config
	Implicit bool
	// Password, if set, is the only one that is taken.
	Password string
}

// Message is one that the server was sent, decoded.
type Message struct {
	To      string
	Header  mail.Header
	Subject string
	Body    string
	TLS     bool
}

// Server wants a fully qualified name or an address in EHLO, as a strict Postfix
// does. Unless told otherwise, it takes any password and any message.
type Server struct {
	// Addr is its host and port, on loopback.
	Addr string

	password           string
	mu                 sync.Mutex
	rcptCode, dataCode int
	taken, refused     []Message
	logins             []string
}

// Start runs a server until the test ends.
func Start(t testing.TB, cfg Config) *Server {
	t.Helper()
	listener, err := new(net.ListenConfig).Listen(t.Context(), "tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	s := &Server{Addr: listener.Addr().String(), password: cfg.Password}
	server := smtp.NewServer(smtp.BackendFunc(func(conn *smtp.Conn) (smtp.Session, error) {
		if name := conn.Hostname(); !strings.Contains(name, ".") && !strings.HasPrefix(name, "[") {
			return nil, &smtp.SMTPError{Code: 504, Message: "need a fully-qualified hostname"}
		}
		return &session{server: s, conn: conn}, nil
	}))
	server.AllowInsecureAuth, server.EnableSMTPUTF8, server.ErrorLog = true, true, log.New(io.Discard, "", 0)
	if server.TLSConfig = cfg.TLS; cfg.Implicit {
		listener = tls.NewListener(listener, cfg.TLS)
	}
	go server.Serve(listener) //nolint:errcheck // it ends when closed
	t.Cleanup(func() {
		server.Close()
		listener.Close()
	})
	return s
}

// Refuse has recipients, or else whole messages, answered with an error code
// and a text that repeats the address. Zero takes them.
func (s *Server) Refuse(rcptCode, dataCode int) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.rcptCode, s.dataCode = rcptCode, dataCode
}

// Taken returns the messages accepted so far.
func (s *Server) Taken() []Message { return snapshot(s, &s.taken) }

// Refused returns the tries that were refused. Those refused at the recipient have only To.
func (s *Server) Refused() []Message { return snapshot(s, &s.refused) }

// Logins returns every "user:password" that the server was given.
func (s *Server) Logins() []string { return snapshot(s, &s.logins) }

func snapshot[T any](s *Server, list *[]T) []T {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(*list)
}

type session struct {
	server *Server
	conn   *smtp.Conn
	to     string
}

func (*session) Reset()                               {}
func (*session) Logout() error                        { return nil }
func (*session) Mail(string, *smtp.MailOptions) error { return nil }
func (*session) AuthMechanisms() []string             { return []string{sasl.Plain} }

func (c *session) Auth(string) (sasl.Server, error) {
	return sasl.NewPlainServer(func(_, user, password string) error {
		c.server.mu.Lock()
		defer c.server.mu.Unlock()
		c.server.logins = append(c.server.logins, user+":"+password)
		if c.server.password != "" && password != c.server.password {
			return smtp.ErrAuthFailed
		}
		return nil
	}), nil
}

func (c *session) Rcpt(to string, _ *smtp.RcptOptions) error {
	c.server.mu.Lock()
	defer c.server.mu.Unlock()
	c.to = to
	return c.refuse(c.server.rcptCode, Message{To: to})
}

func (c *session) Data(r io.Reader) error {
	raw, err := io.ReadAll(r)
	if err != nil {
		return err
	}
	parsed, err := mail.ReadMessage(bytes.NewReader(raw))
	if err != nil {
		return err
	}
	body, err := io.ReadAll(quotedprintable.NewReader(parsed.Body))
	if err != nil {
		return err
	}
	m := Message{To: c.to, Header: parsed.Header, Body: string(body)}
	_, m.TLS = c.conn.TLSConnectionState()
	if m.Subject, err = new(mime.WordDecoder).DecodeHeader(parsed.Header.Get("Subject")); err != nil {
		return err
	}
	c.server.mu.Lock()
	defer c.server.mu.Unlock()
	if err := c.refuse(c.server.dataCode, m); err != nil {
		return err
	}
	c.server.taken = append(c.server.taken, m)
	return nil
}

func (c *session) refuse(code int, m Message) error {
	if code == 0 {
		return nil
	}
	c.server.refused = append(c.server.refused, m)
	return &smtp.SMTPError{Code: code, Message: "<" + m.To + ">: rejected"}
}
