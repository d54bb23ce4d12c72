package gditest

import (
	"cmp"
	"errors"
	"fmt"
	"html"
	"io"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"time"
)

const busyText = "Servidor ocupado, reintente en unos segundos"

// Fault spoils the next API requests that match it. At least one of Status,
// Drop and Delay must be set.
type Fault struct {
	// Route is a [Request.Route], such as "POST /documents" or
	// "GET /cases/{id}". Empty matches every route.
	Route string `json:"route"`
	// Count is how many requests it spoils: 1 if zero, or [Unlimited].
	Count int `json:"count"`

	// Status, from 400 to 599, is answered instead of the reply. The request
	// has no effect and takes no slot of the rate limit, unless TakeEffect is set.
	Status int `json:"status"`
	// Text is the error's text. Default: for 503, that GDI is busy; else a vague one.
	Text string `json:"text"`
	// HTML answers with a proxy's page instead of GDI's JSON.
	HTML bool `json:"html"`
	// RetryAfter, in seconds, is sent as that header unless it is zero.
	RetryAfter int `json:"retry_after"`
	// TakeEffect lets the request take effect before Status is answered.
	TakeEffect bool `json:"take_effect"`

	// Drop lets the request take effect, then closes the connection with no reply.
	Drop bool `json:"drop"`

	// Delay holds back the reply for this long on the simulator's clock. A
	// client that gives up undoes nothing. Meanwhile, the request's
	// Idempotency-Key is in progress.
	Delay time.Duration `json:"-"`
}

// Inject adds a fault. A request meets the oldest fault that matches it, and
// no other. The error says what is wrong with f.
func (s *Simulator) Inject(f Fault) error {
	if err := f.check(); err != nil {
		return err
	}
	s.lock()
	defer s.mu.Unlock()
	f.Count = cmp.Or(f.Count, 1)
	s.faults.injected = append(s.faults.injected, f)
	return nil
}

// ClearFaults removes what remains of the faults given to [Simulator.Inject].
func (s *Simulator) ClearFaults() {
	s.lock()
	defer s.mu.Unlock()
	s.faults.injected = nil
}

func (f Fault) check() error {
	patterns := collect(routes, func(rt route) string { return rt.pattern })
	switch {
	case f.Route != "" && !slices.Contains(patterns, f.Route):
		return fmt.Errorf("route %q is not one of: %s", f.Route, strings.Join(patterns, ", "))
	case f.Delay < 0 || f.RetryAfter < 0:
		return errors.New("delay and retry_after cannot be negative")
	case f.Status == 0 && !f.Drop && f.Delay == 0:
		return errors.New("a fault needs a status, drop or delay")
	case f.Status == 0 && (f.Text != "" || f.HTML || f.RetryAfter != 0 || f.TakeEffect):
		return errors.New("text, html, retry_after and take_effect need a status")
	case f.Status != 0 && f.Drop:
		return errors.New("a fault cannot both answer with a status and drop the reply")
	case f.Status != 0 && (f.Status < 400 || f.Status > 599):
		return fmt.Errorf("status %d is not between 400 and 599", f.Status)
	}
	return nil
}

func (f Fault) reachesGDI() bool { return f.Status == 0 || f.TakeEffect }

func (f Fault) reply() reply {
	var rep reply
	switch {
	case f.HTML:
		rep = proxyPage(f.Status, cmp.Or(f.Text, http.StatusText(f.Status)))
	case f.Status == http.StatusServiceUnavailable:
		rep = refuse(f.Status, cmp.Or(f.Text, busyText))
	default:
		rep = refuse(f.Status, cmp.Or(f.Text, "No se pudo procesar la solicitud"))
	}
	if f.RetryAfter > 0 {
		rep.header.Set("Retry-After", strconv.Itoa(f.RetryAfter))
	}
	return rep
}

// Outage is a way of being down. No request has any effect during one.
type Outage string

// The outages of the API and of the PDF host.
const (
	Up          Outage = "up"          // no outage; the empty Outage means the same
	Unavailable Outage = "unavailable" // 503
	Disconnect  Outage = "disconnect"  // connections close with no reply
	CutOff      Outage = "cut_off"     // connections close halfway through the body
	ErrorPage   Outage = "error_page"  // 200 with an HTML page
)

// SetOutage takes the API down, or brings it [Up]. Signing, callbacks and the
// PDF host go on. It fails only for an unknown outage.
func (s *Simulator) SetOutage(o Outage) error { return s.setOutage(&s.faults.api, o) }

// SetPDFOutage is [Simulator.SetOutage] for the host behind presigned links.
func (s *Simulator) SetPDFOutage(o Outage) error { return s.setOutage(&s.faults.pdf, o) }

func (s *Simulator) setOutage(of *Outage, o Outage) error {
	known := []Outage{Up, Unavailable, Disconnect, CutOff, ErrorPage}
	if !slices.Contains(known, cmp.Or(o, Up)) {
		return fmt.Errorf("outage %q is not one of %v", o, known)
	}
	s.lock()
	defer s.mu.Unlock()
	*of = o
	return nil
}

type faults struct {
	api, pdf Outage
	injected []Fault
}

// next uses up the fault that a request meets; the zero Fault is none.
func (fs *faults) next(route string) Fault {
	switch fs.api {
	case Unavailable, Disconnect, CutOff:
		return Fault{Status: http.StatusServiceUnavailable}
	case ErrorPage:
		return Fault{Status: http.StatusOK, HTML: true, Text: maintenanceText}
	}
	for i, f := range fs.injected {
		if f.Route != "" && f.Route != route {
			continue
		}
		if f.Count == 1 {
			fs.injected = slices.Delete(fs.injected, i, i+1)
		} else if f.Count > 1 {
			fs.injected[i].Count--
		}
		return f
	}
	return Fault{}
}

const maintenanceText = "Sitio en mantenimiento"

func proxyPage(status int, text string) reply {
	page := fmt.Appendf(nil, "<html><head><title>%[1]s</title></head><body><h1>%[1]s</h1></body></html>\n", html.EscapeString(text))
	return reply{status, http.Header{"Content-Type": {"text/html; charset=utf-8"}}, page}
}

// dropConnection does not return.
func dropConnection() { panic(http.ErrAbortHandler) }

// cutOff promises a body of size bytes with 200, sends half and hangs up.
func cutOff(w http.ResponseWriter, body io.Reader, size int64) {
	w.Header().Set("Content-Length", strconv.FormatInt(size, 10))
	_, _ = io.CopyN(w, body, size/2)
	_ = http.NewResponseController(w).Flush()
	dropConnection()
}
