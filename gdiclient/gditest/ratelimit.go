package gditest

import (
	"cmp"
	"math"
	"net/http"
	"strconv"
	"time"
)

// citizenLimits are the limits of the routes that share the citizens' window.
var citizenLimits = map[string]int{"POST /citizens": 5, "GET /citizens/{id}": 10}

// SetRateLimit changes [Config.RateLimit]. Requests already made still count.
func (s *Simulator) SetRateLimit(perMinute int) {
	s.lock()
	defer s.mu.Unlock()
	s.limits.perMinute = cmp.Or(perMinute, 60)
}

type limits struct {
	perMinute     int
	key, citizens window
}

// take counts a request in its windows, or refuses it and counts it in none.
func (l *limits) take(route string, now time.Time) reply {
	if l.perMinute < 0 {
		return reply{}
	}
	if wait := l.key.wait(l.perMinute, now); wait > 0 {
		rep := refuse(http.StatusTooManyRequests, "Límite de solicitudes por minuto excedido")
		rep.header.Set("Retry-After", strconv.Itoa(int(math.Ceil(wait.Seconds()))))
		return rep
	}
	if limit, ok := citizenLimits[route]; ok {
		if l.citizens.wait(limit, now) > 0 {
			return refuse(http.StatusTooManyRequests, "Demasiadas solicitudes sobre ciudadanos, reintente en un minuto")
		}
		l.citizens = append(l.citizens, now)
	}
	l.key = append(l.key, now)
	return reply{}
}

// window holds the times of the last minute's requests, oldest first.
type window []time.Time

// wait returns how long it will be until fewer than limit requests remain.
func (w *window) wait(limit int, now time.Time) time.Duration {
	for len(*w) > 0 && now.Sub((*w)[0]) >= time.Minute {
		*w = (*w)[1:]
	}
	if len(*w) < limit {
		return 0
	}
	return (*w)[len(*w)-limit].Add(time.Minute).Sub(now)
}
