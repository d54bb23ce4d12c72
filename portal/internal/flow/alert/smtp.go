package alert

import (
	"cmp"
	"context"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"net"
	"net/netip"
	"net/textproto"
	"strconv"
	"strings"
	"time"

	"github.com/wneessen/go-mail"
)

// sendTimeout bounds one whole conversation with the server.
const sendTimeout = time.Minute

// server is where mail is handed over.
type server struct {
	host           string
	port           int
	implicitTLS    bool
	user, password string
	// hello is the name to greet the server with; empty if this machine has none.
	hello string

	roots *x509.CertPool // nil for the system's
	dial  mail.DialContextFunc
}

// errRefused marks a message that no later try would get through.
var errRefused = errors.New("refused for good")

// send hands one message over. Its error holds no address, and none of the
// server's own words, which often repeat one.
func (s server) send(ctx context.Context, msg *mail.Msg) error {
	ctx, cancel := context.WithTimeout(ctx, sendTimeout)
	defer cancel()
	client, err := s.connect(ctx)
	if err != nil {
		return err
	}
	err = client.DialAndSendWithContext(ctx, msg)
	if msg.IsDelivered() {
		return nil // even if the goodbye failed
	}
	return withoutAddresses(err)
}

// Probe greets the server at smtpURL, secures the connection and signs in, as
// sending would, and leaves without sending anything.
func Probe(ctx context.Context, smtpURL, portalURL string) error {
	s, err := newServer(smtpURL, portalURL)
	if err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(ctx, sendTimeout)
	defer cancel()
	client, err := s.connect(ctx)
	if err != nil {
		return err
	}
	if err := client.DialWithContext(ctx); err != nil {
		return cmp.Or(ctx.Err(), withoutAddresses(err))
	}
	_ = client.Close() // a failed goodbye would not stop a message either
	return nil
}

// connect returns a client whose connection is open until ctx ends.
func (s server) connect(ctx context.Context) (*mail.Client, error) {
	conn, err := s.dial(ctx, "tcp", net.JoinHostPort(s.host, strconv.Itoa(s.port)))
	if err != nil {
		return nil, err
	}
	// Once connected, go-mail neither heeds ctx nor always closes the connection.
	context.AfterFunc(ctx, func() { conn.Close() })
	return mail.NewClient(s.host, s.options(conn)...)
}

func (s server) options(conn net.Conn) []mail.Option {
	config := &tls.Config{ServerName: s.host, RootCAs: s.roots}
	policy, auth := mail.TLSOpportunistic, []mail.SMTPAuthType{mail.SMTPAuthPlain, mail.SMTPAuthLogin}
	switch {
	case s.implicitTLS:
		conn = tls.Client(conn, config)
	case s.loopback():
		// Clear text would do here, so a self-signed certificate does too.
		config.InsecureSkipVerify = true
		auth = []mail.SMTPAuthType{mail.SMTPAuthPlainNoEnc, mail.SMTPAuthLoginNoEnc}
	case s.password != "":
		policy = mail.TLSMandatory
	}
	options := []mail.Option{
		mail.WithDialContextFunc(func(context.Context, string, string) (net.Conn, error) { return conn, nil }),
		mail.WithTimeout(sendTimeout), mail.WithTLSConfig(config), mail.WithTLSPolicy(policy), mail.WithoutNoop(),
		mail.WithHELO(cmp.Or(s.hello, addressLiteral(conn.LocalAddr()))),
	}
	if s.password != "" {
		options = append(options, mail.WithOpportunisticSMTPAuth(auth...), mail.WithUsername(s.user), mail.WithPassword(s.password))
	}
	return options
}

func (s server) loopback() bool {
	addr, err := netip.ParseAddr(s.host)
	return s.host == "localhost" || err == nil && addr.IsLoopback()
}

func withoutAddresses(err error) error {
	if failure, ok := errors.AsType[*mail.SendError](err); ok {
		code, enhanced := failure.ErrorCode(), failure.EnhancedStatusCode()
		if code == 0 {
			return fmt.Errorf("%s: no answer", failure.Reason)
		}
		err := fmt.Errorf("%s: the server answered %s", failure.Reason, strings.TrimSpace(strconv.Itoa(code)+" "+enhanced))
		aboutMessage := failure.Reason == mail.ErrSMTPRcptTo || failure.Reason == mail.ErrSMTPDataClose
		// "Sign in first" and "relaying denied" also come in answer to a
		// recipient, but are about the settings, which can be mended.
		aboutSettings := code == 530 || strings.HasPrefix(enhanced, "5.7.")
		if code >= 500 && aboutMessage && !aboutSettings {
			return fmt.Errorf("%w: %w", errRefused, err)
		}
		return err
	}
	if reply, ok := errors.AsType[*textproto.Error](err); ok {
		return fmt.Errorf("connecting or signing in: the server answered %d", reply.Code)
	}
	return err
}
