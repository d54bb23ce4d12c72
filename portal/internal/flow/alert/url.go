package alert

import (
	"errors"
	"net"
	"net/url"
	"strconv"
	"strings"
)

// CheckURL says what is wrong with an SMTP URL, without repeating any of it.
func CheckURL(raw string) error {
	_, err := parseURL(raw)
	return err
}

func parseURL(raw string) (server, error) {
	const escape = "write @ : / ? # % and spaces in the user or password as %40 %3A %2F %3F %23 %25 %20"
	raw = strings.TrimSpace(raw)
	scheme, _, _ := strings.Cut(strings.ToLower(raw), "://")
	if scheme != "smtp" && scheme != "smtps" {
		return server{}, errors.New("must start with smtp:// or smtps://, as in smtp://user:password@mail.example.org:587")
	}
	u, err := url.Parse(raw)
	switch {
	case err != nil:
		return server{}, errors.New("is not a URL; " + escape)
	case u.Hostname() == "":
		return server{}, errors.New("names no host")
	case strings.Trim(u.Path, "/") != "" || u.RawQuery != "" || u.Fragment != "":
		return server{}, errors.New("takes nothing after the host and port; " + escape)
	}
	s := server{host: strings.ToLower(u.Hostname()), port: 587, implicitTLS: scheme == "smtps", user: u.User.Username()}
	s.password, _ = u.User.Password()
	s.dial = new(net.Dialer).DialContext
	switch {
	case (s.user == "") != (s.password == ""):
		return server{}, errors.New("needs both a user and a password, or neither")
	case u.Port() != "":
		if s.port, err = strconv.Atoi(u.Port()); err != nil || s.port < 1 || s.port > 65535 {
			return server{}, errors.New("has a port outside 1 to 65535")
		}
	case s.implicitTLS:
		s.port = 465
	case s.user == "":
		s.port = 25
	}
	return s, nil
}
