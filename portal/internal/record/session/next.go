package session

import (
	"net/url"
	"path"
	"strings"
	"unicode"
)

// maxNext keeps a next small enough to travel in a cookie.
const maxNext = 1000

// Next returns the page of this portal that text names, as a path below
// PORTAL_URL with its query. text may be that, the same with PORTAL_URL's path
// before it, or a whole URL under PORTAL_URL. For anything else the page is "/"
// and ok is false.
func (s *Service) Next(text string) (page string, ok bool) {
	home := s.cfg.PortalURL
	text = strings.TrimSpace(text)
	u, err := url.Parse(text)
	if err != nil || len(text) > maxNext || u.User != nil || u.Opaque != "" {
		return "/", false
	}
	whole := u.Scheme == home.Scheme && strings.EqualFold(u.Host, home.Host)
	if !whole && (!strings.HasPrefix(text, "/") || u.Host != "") {
		return "/", false
	}
	// Browsers read a backslash as a slash, drop tabs and line breaks, and
	// resolve dot segments even when they are escaped. No page needs any of that.
	clean := strings.TrimSuffix(u.Path, "/")
	odd := func(r rune) bool { return r == '\\' || unicode.IsControl(r) }
	if clean == "/" || clean != "" && clean != path.Clean(clean) || strings.ContainsFunc(clean, odd) {
		return "/", false
	}
	rest, under := strings.CutPrefix(clean+"/", home.Path+"/")
	if under {
		clean = "/" + strings.TrimSuffix(rest, "/")
	} else if whole {
		return "/", false
	}
	return (&url.URL{Path: clean, RawQuery: u.Query().Encode()}).RequestURI(), true
}
