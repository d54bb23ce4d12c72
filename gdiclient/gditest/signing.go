package gditest

import (
	"cmp"
	"fmt"
	"strings"
	"unicode/utf8"
)

const (
	defaultFailureReason = "notary_business_error"
	maxSignerName        = 100
)

// signingPlan is what is to become of the next documents accepted.
type signingPlan struct {
	stall, fail, rush, lag countdown
	reason                 string
}

// lag is how far GET /documents/{id} is behind a signature.
type lag int

const (
	upToDate lag = iota
	noLinkYet
	stillQueued
)

// FailNextSignatures makes signing fail for the next n documents accepted,
// with reason as their failure_reason ("notary_business_error" if empty).
//
// As with every count of the simulator, n replaces the one given before: 0
// stops it, and [Unlimited] goes on until then.
func (s *Simulator) FailNextSignatures(n int, reason string) {
	s.lock()
	defer s.mu.Unlock()
	s.signing.fail, s.signing.reason = countdown(n), reason
}

// StallNextSignatures leaves the next n documents accepted queued, with no
// callback, until [Simulator.Sign] or [Simulator.FailSignature]. They do not
// count towards those to fail or rush.
func (s *Simulator) StallNextSignatures(n int) { s.setCount(&s.signing.stall, n) }

// RushNextSignatures signs (or fails) the next n documents at once, and holds
// back each 202 until the portal has answered the callback.
func (s *Simulator) RushNextSignatures(n int) { s.setCount(&s.signing.rush, n) }

// LagNextSignatures makes GET /documents/{id} trail the callback for the next n
// documents accepted: once signed, each reads queued once, then signed with a
// null pdf_url once.
func (s *Simulator) LagNextSignatures(n int) { s.setCount(&s.signing.lag, n) }

func (s *Simulator) setCount(c *countdown, n int) {
	s.lock()
	defer s.mu.Unlock()
	*c = countdown(n)
}

// Sign signs a document now and calls back. It fails unless the document is queued.
func (s *Simulator) Sign(documentID string) error { return s.settleQueued(documentID, "") }

// FailSignature is like [Simulator.Sign], but the signature fails with reason
// ("notary_business_error" if empty).
func (s *Simulator) FailSignature(documentID, reason string) error {
	return s.settleQueued(documentID, cmp.Or(reason, defaultFailureReason))
}

func (s *Simulator) settleQueued(id, failure string) error {
	s.lock()
	defer s.mu.Unlock()
	d := s.documents[strings.ToLower(id)]
	if d == nil || d.CitizenID == "" {
		return fmt.Errorf("no citizen filed a document with id %q", id)
	}
	if d.Status != Queued {
		return fmt.Errorf("document %s is already %s", id, d.Status)
	}
	s.settle(d, failure)
	return nil
}

// enqueue decides what becomes of the document that c has just filed.
func (s *Simulator) enqueue(d *document, c *call) {
	if s.signing.lag.take() {
		d.lag = stillQueued
	}
	if s.signing.stall.take() {
		return
	}
	failure := ""
	if s.signing.fail.take() {
		failure = cmp.Or(s.signing.reason, defaultFailureReason)
	} else if utf8.RuneCountInString(c.citizen.FullName) > maxSignerName {
		failure = defaultFailureReason
	}
	if s.signing.rush.take() {
		c.await = s.firstTry(s.settle(d, failure))
		return
	}
	s.after(c.delay+s.cfg.SigningDelay, func() {
		if d.Status == Queued {
			s.settle(d, failure)
		}
	})
}

// settle signs d, or fails it if there is a failure, and calls back.
func (s *Simulator) settle(d *document, failure string) *callback {
	body := &event{DocumentID: d.ID}
	if failure != "" {
		d.Status, d.FailureReason = Failed, failure
		body.Event, body.FailureReason = "documents.signature_failed", failure
	} else {
		s.number(d, "TAD")
		body.Event, body.OfficialNumber, body.PDFURL = "documents.signed", d.OfficialNumber, s.deadLink(d)
	}
	body.Status = d.Status
	return s.announce(body)
}
