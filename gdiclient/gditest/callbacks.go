package gditest

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"
)

const (
	maxDeliveries   = 32 // at once
	callbackTimeout = 15 * time.Second
)

// retryMinutes are the waits between a callback's eight tries.
var retryMinutes = []time.Duration{5, 10, 15, 20, 25, 30, 35}

type callback struct {
	Callback
	body  *event
	tried chan struct{} // if set, closed after the first try
}

type outbox struct {
	url     string
	ready   [][]*callback // the callbacks of each run go out one after another
	sending int           // runs in progress
	idle    chan struct{} // closed when sending is back to 0

	lose    countdown
	copies  int
	holding bool
	held    []*callback
}

// SetCallbackURL sets where callbacks go, those already waiting too. It fails
// unless the URL is an absolute http or https one, or empty to unset it.
func (s *Simulator) SetCallbackURL(callbackURL string) error {
	callbackURL = strings.TrimSpace(callbackURL)
	u, err := url.Parse(callbackURL)
	if callbackURL != "" && (err != nil || u.Host == "" || u.Scheme != "http" && u.Scheme != "https") {
		return errors.New("the callback URL must be like http://127.0.0.1:8080/webhooks/gdi")
	}
	s.lock()
	defer s.mu.Unlock()
	s.outbox.url = callbackURL
	s.dispatch()
	return nil
}

// LoseNextCallbacks never sends the next n new callbacks. Zero stops it, and
// [Unlimited] goes on until then.
func (s *Simulator) LoseNextCallbacks(n int) { s.setCount(&s.outbox.lose, n) }

// DuplicateCallbacks sends each new callback from now on with this many extra
// copies, at the same time. Zero stops it.
func (s *Simulator) DuplicateCallbacks(copies int) {
	s.lock()
	defer s.mu.Unlock()
	s.outbox.copies = copies
}

// HoldCallbacks keeps new callbacks until [Simulator.ReleaseCallbacks].
func (s *Simulator) HoldCallbacks() {
	s.lock()
	defer s.mu.Unlock()
	s.outbox.holding = true
}

// ReleaseCallbacks stops holding callbacks, and queues those held to go out
// one at a time, newest first.
func (s *Simulator) ReleaseCallbacks() {
	s.lock()
	defer s.mu.Unlock()
	held := s.outbox.held
	s.outbox.holding, s.outbox.held = false, nil
	slices.Reverse(held)
	for _, cb := range held {
		cb.Held = false
	}
	if len(held) > 0 {
		s.queue(held...)
	}
}

// Redeliver queues a copy of a past callback, whatever became of it. The copy is
// not lost, held or duplicated. It fails for an unknown [Callback.ID].
func (s *Simulator) Redeliver(callbackID int) error {
	s.lock()
	defer s.mu.Unlock()
	if callbackID < 1 || callbackID > len(s.history.callbacks) {
		return fmt.Errorf("no callback has id %d", callbackID)
	}
	s.queue(s.newCallback(s.history.callbacks[callbackID-1].body, callbackID))
	return nil
}

// losePending gives up on every callback that still has a try to come.
func (s *Simulator) losePending() {
	for _, cb := range s.history.callbacks {
		if !cb.Delivered && cb.Tries <= len(retryMinutes) && cb.Event != testEventName {
			cb.Lost, cb.Held = true, false
		}
	}
	s.outbox.held = nil
}

func (s *Simulator) newCallback(body *event, copyOf int) *callback {
	cb := &callback{body: body}
	cb.Callback = Callback{ID: len(s.history.callbacks) + 1, CopyOf: copyOf, Event: body.Event, DocumentID: body.DocumentID}
	s.history.callbacks = append(s.history.callbacks, cb)
	return cb
}

// announce sends a new callback, unless it is to be lost or held.
func (s *Simulator) announce(body *event) *callback {
	first := s.newCallback(body, 0)
	if first.Lost = s.outbox.lose.take(); first.Lost {
		return first
	}
	s.holdOrQueue(first)
	for range s.outbox.copies {
		s.holdOrQueue(s.newCallback(body, first.ID))
	}
	return first
}

func (s *Simulator) holdOrQueue(cb *callback) {
	if cb.Held = s.outbox.holding; cb.Held {
		s.outbox.held = append(s.outbox.held, cb)
	} else {
		s.queue(cb)
	}
}

// firstTry returns a channel that is closed once a callback just announced has
// been tried, or nil if it is not on its way.
func (s *Simulator) firstTry(cb *callback) <-chan struct{} {
	if !cb.Lost && !cb.Held && s.outbox.url != "" {
		cb.tried = make(chan struct{})
	}
	return cb.tried
}

func (s *Simulator) queue(run ...*callback) {
	s.outbox.ready = append(s.outbox.ready, run)
	s.dispatch()
}

// dispatch starts as many deliveries as may run.
func (s *Simulator) dispatch() {
	o := &s.outbox
	for len(o.ready) > 0 && o.sending < maxDeliveries && o.url != "" && s.life.Err() == nil {
		run := o.ready[0]
		o.ready = o.ready[1:]
		if o.sending++; o.sending == 1 {
			o.idle = make(chan struct{})
		}
		s.workers.Go(func() { s.deliver(run) })
	}
}

func (s *Simulator) deliver(run []*callback) {
	for _, cb := range run {
		s.lock()
		lost := cb.Lost
		s.mu.Unlock()
		if !lost {
			s.try(cb)
		}
		s.lock()
		if cb.tried != nil {
			close(cb.tried)
			cb.tried = nil
		}
		if !cb.Lost && !cb.Delivered && cb.Tries <= len(retryMinutes) {
			s.after(retryMinutes[cb.Tries-1]*time.Minute, func() { s.queue(cb) })
		}
		s.mu.Unlock()
	}
	s.lock()
	defer s.mu.Unlock()
	s.schedule.worked = true
	if s.outbox.sending--; s.outbox.sending == 0 {
		close(s.outbox.idle)
	}
	s.dispatch()
}

// tryResult is also the reply to POST /webhook/test.
type tryResult struct {
	Delivered  bool     `json:"delivered"`
	WebhookURL string   `json:"webhook_url"`
	StatusCode *int     `json:"status_code"`
	Signature  string   `json:"signature"`
	Event      string   `json:"event"`
	Error      nullable `json:"error"`
}

// try sends cb once, freshly dated and signed, and records the outcome. It is
// called without the lock.
func (s *Simulator) try(cb *callback) tryResult {
	s.lock()
	target, now := s.outbox.url, s.shownTime()
	s.mu.Unlock()

	body := cb.body.encode(now)
	result := tryResult{WebhookURL: target, Event: cb.body.Event, Signature: signature(s.cfg.WebhookSecret, target, now, body)}
	status, err := s.post(target, result.Signature, body)
	if wrapped, ok := errors.AsType[*url.Error](err); ok {
		err = wrapped.Err // without the URL, whose query may hold a secret
	}
	if err != nil {
		result.Error = nullable(err.Error())
	} else {
		result.StatusCode, result.Delivered = &status, status/100 == 2
	}

	s.lock()
	cb.Tries++
	cb.Delivered, cb.LastStatus, cb.LastError = result.Delivered, status, string(result.Error)
	cb.Lost = cb.Lost && !cb.Delivered // the key can change during a try
	record := cb.Callback
	s.mu.Unlock()
	s.cfg.Logger.InfoContext(s.life, "callback",
		"id", record.ID, "event", record.Event, "try", record.Tries, "status", status, "error", record.LastError)
	return result
}

func (s *Simulator) post(target, signature string, body []byte) (status int, err error) {
	req, err := http.NewRequestWithContext(s.life, http.MethodPost, target, bytes.NewReader(body))
	if err != nil {
		return 0, err
	}
	req.Header.Set("Content-Type", "application/json")
	req.Header.Set("X-GDI-Signature", signature)
	resp, err := s.client.Do(req)
	if err != nil {
		return 0, err
	}
	defer resp.Body.Close()
	_, _ = io.CopyN(io.Discard, resp.Body, 64<<10) // only to keep the connection
	return resp.StatusCode, nil
}

func (s *Simulator) testWebhook(*call) reply {
	s.lock()
	if s.outbox.url == "" {
		s.mu.Unlock()
		return refuse(http.StatusUnprocessableEntity, "La API Key TAD no tiene webhook_url y secret configurados")
	}
	cb := s.newCallback(testEvent(), 0)
	s.mu.Unlock()
	return answer(http.StatusOK, s.try(cb))
}
