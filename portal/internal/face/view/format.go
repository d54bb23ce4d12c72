package view

import (
	"crypto/rand"
	"fmt"
	"html/template"
	"net/url"
	"path"
	"strings"
	"time"

	"github.com/gdi-portal/gdi-portal/portal/internal/base/page"
	"github.com/gdi-portal/gdi-portal/portal/internal/record/citizen"
)

var months = strings.Fields("enero febrero marzo abril mayo junio julio agosto septiembre octubre noviembre diciembre")

func (s *Site) funcs() template.FuncMap {
	date := func(t time.Time) string {
		year, month, day := t.In(s.zone).Date()
		return fmt.Sprintf("%d de %s de %d", day, months[month-1], year)
	}
	return template.FuncMap{
		"href":     s.Href,
		"date":     date,
		"when":     func(t time.Time) string { return date(t) + t.In(s.zone).Format(", 15:04\u00a0h") },
		"stamp":    func(t time.Time) string { return t.In(s.zone).Format("02/01/2006 15:04:05") },
		"zone":     s.zoneName,
		"cuil":     citizen.FormatCUIL,
		"labelled": citizen.Labelled,
		"nonce":    rand.Text,
		"trim":     strings.TrimSpace,
		// segment keeps an ID that GDI chose within one part of a path.
		"segment": url.PathEscape,
	}
}

// zoneName is the place whose time the pages tell.
func (s *Site) zoneName() string {
	if strings.HasPrefix(s.zone.String(), "America/Argentina/") {
		return "Argentina"
	}
	return strings.ReplaceAll(path.Base(s.zone.String()), "_", " ")
}

// Badge is a state in a word or two.
type Badge struct {
	Text string
	// Tone is one of the constants, or empty for a neutral one.
	Tone string
}

// The tones of a badge.
const (
	Good = "good"
	Busy = "busy"
	Warn = "warn"
	Bad  = "bad"
)

const (
	pageSize    = 20
	cursorParam = "desde"
)

// PageRequest is the page of a list that the visit asks for.
func (v *Visit) PageRequest() page.Request {
	return page.Request{Limit: pageSize, Cursor: v.Query(cursorParam)}
}

// List is a page of items, with the paths of the first page and the next where
// there are such.
type List[T any] struct {
	Items        []T
	First, Older string
}

// Paged adds to a page its links, which keep the named parameters of the visit.
func Paged[T any](v *Visit, list page.List[T], keep ...string) List[T] {
	query := url.Values{}
	for _, name := range keep {
		if v.R.URL.Query().Has(name) {
			query.Set(name, v.Query(name))
		}
	}
	link := func() string { return (&url.URL{Path: v.R.URL.Path, RawQuery: query.Encode()}).RequestURI() }
	paged := List[T]{Items: list.Items}
	if v.Query(cursorParam) != "" {
		paged.First = link()
	}
	if list.NextCursor != nil {
		query.Set(cursorParam, *list.NextCursor)
		paged.Older = link()
	}
	return paged
}
