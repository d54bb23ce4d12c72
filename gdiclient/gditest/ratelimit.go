package gditest

import (
	"cmp"
	"math"
	"net"
	"net/http"
	"strconv"
	"strings"
	"time"
)

// addressLimit is what one client address may ask of /citizens in a minute.
const addressLimit = 30

// citizenLimits are the limits of the routes that share the citizens' window.
var citizenLimits = map[string]int{"POST /citizens": 5, "GET /citizens/{id}": 10}

// SetRateLimit changes [Config.RateLimit]. Requests already made still count.
func (s *Simulator) SetRateLimit(perMinute int) {
	s.lock()
	defer s.mu.Unlock()
	s.limits.perMinute = cmp.Or(perMinute, 60)
}

type limits struct {
	perMinute int
	windows   map[windowName]window
}

// windowName says what a window counts, and for which API key or address.
type windowName struct{ scope, owner string }

// window holds the times of the last minute's requests, oldest first.
type window []time.Time

// take counts a request in each of its windows in turn. The one that refuses it
// does not count it, but those before it already have.
func (l *limits) take(c *call, route string, now time.Time) reply {
	if l.perMinute < 0 {
		return reply{}
	}
	key := c.Header.Get("X-API-Key")
	if wait := l.count(windowName{"key", key}, l.perMinute, now); wait > 0 {
		return tooMany("Límite de solicitudes por minuto excedido", wait)
	}
	var wait time.Duration
	if strings.Contains(route, " /citizens") {
		address, _, _ := net.SplitHostPort(c.RemoteAddr) // clients with no address share one window
		wait = l.count(windowName{"address", address}, addressLimit, now)
	}
	if limit, ok := citizenLimits[route]; ok && wait == 0 {
		wait = l.count(windowName{"citizens", key}, limit, now)
	}
	if wait > 0 {
		return tooMany("Demasiadas solicitudes sobre ciudadanos, reintente en un minuto", wait)
	}
	return reply{}
}

// count adds a request to a window. If the window is full, it returns instead
// how long it will be until there is room.
func (l *limits) count(name windowName, limit int, now time.Time) time.Duration {
	w := l.windows[name]
	for len(w) > 0 && now.Sub(w[0]) >= time.Minute {
		w = w[1:]
	}
	if len(w) >= limit {
		return w[len(w)-limit].Add(time.Minute).Sub(now)
	}
	l.windows[name] = append(w, now)
	return 0
}

func tooMany(text string, wait time.Duration) reply {
	rep := refuse(http.StatusTooManyRequests, text)
	rep.header.Set("Retry-After", strconv.Itoa(int(math.Ceil(wait.Seconds()))))
	return rep
}
