package gditest

import (
	"fmt"
	"net/http"
	"time"
	"unicode/utf8"

	"github.com/google/uuid"
)

const (
	keyLifetime          = 24 * time.Hour
	maxKeyLength         = 255
	sessionLifetime      = 30 * time.Minute
	maxDocumentReference = 100
)

// document is one that a citizen filed, a case's cover, or one made by staff.
// Only the first kind has a CitizenID.
type document struct {
	Document
	createdAt, signedAt time.Time
	pdfSize             int64
	seals               int // times resealed
	lag                 lag
}

// keyName is an Idempotency-Key and the API key that it belongs to.
type keyName struct{ apiKey, key string }

// idempotencyKey remembers an accepted POST /documents.
type idempotencyKey struct {
	request             string // X-Citizen-ID and the body's hash
	reply               acceptedReply
	answeredAt, expires time.Time
}

type acceptedReply struct {
	Success    bool           `json:"success"`
	Message    string         `json:"message"`
	DocumentID string         `json:"document_id"`
	SessionID  string         `json:"session_id"`
	Status     DocumentStatus `json:"status"`
	ExpiresAt  string         `json:"expires_at"`
}

func (s *Simulator) postDocument(c *call) reply {
	key, hasKey := c.Header.Get("Idempotency-Key"), len(c.Header.Values("Idempotency-Key")) > 0
	if hasKey && (key == "" || len(key) > maxKeyLength) {
		return complain("Idempotency-Key debe tener entre 1 y %d caracteres", maxKeyLength).reply()
	}
	name := keyName{c.Header.Get("X-API-Key"), key}
	request := c.Header.Get("X-Citizen-ID") + " " + c.bodyHash
	acronym, reference, bad := checkDocument(c.body) // slow for a large body, so before the lock

	s.lock()
	defer s.mu.Unlock()
	now := s.now()
	if first, ok := s.keys[name]; ok && now.Before(first.expires) {
		return first.repeat(request, now)
	}
	if bad != "" {
		return bad.reply()
	}
	if utf8.RuneCountInString(reference) > maxDocumentReference {
		return refuse(http.StatusInternalServerError, "Error interno del servidor")
	}

	d := s.newDocument(Document{
		CitizenID: c.citizen.ID, TypeAcronym: acronym, Reference: reference,
		IdempotencyKey: key, BodySHA256: c.bodyHash, SessionID: uuid.NewString(),
	})
	s.history.filed = append(s.history.filed, d)
	accepted := d.accepted()
	if hasKey {
		s.keys[name] = idempotencyKey{request, accepted, now.Add(c.delay), now.Add(keyLifetime)}
	}
	s.enqueue(d, c)
	return answer(http.StatusAccepted, accepted)
}

// repeat answers a request that reuses the key, whatever became of the signature.
func (k idempotencyKey) repeat(request string, now time.Time) reply {
	switch {
	case request != k.request:
		return refuse(http.StatusConflict, "La Idempotency-Key ya fue usada con otro contenido")
	case now.Before(k.answeredAt):
		return refuse(http.StatusConflict, "Hay una solicitud en curso con esta Idempotency-Key, reintente en unos segundos")
	}
	rep := answer(http.StatusAccepted, k.reply)
	rep.header.Set("Idempotent-Replay", "true")
	return rep
}

// newDocument stores a queued document.
func (s *Simulator) newDocument(record Document) *document {
	record.ID, record.Status = idOrNew(record.ID), Queued
	d := &document{Document: record, createdAt: s.shownTime(), pdfSize: s.cfg.PDFSize}
	s.documents[d.ID] = d
	return d
}

func (d *document) accepted() acceptedReply {
	return acceptedReply{true, "Documento recibido, la firma se está procesando", d.ID, d.SessionID, Queued, d.expiresAt()}
}

func (d *document) expiresAt() string { return d.createdAt.Add(sessionLifetime).Format(time.RFC3339) }

// number marks d as signed, giving it the next official number unless it has one.
func (s *Simulator) number(d *document, office string) {
	d.Status, d.signedAt = Signed, s.shownTime()
	if d.OfficialNumber == "" {
		s.history.numbered++
		d.OfficialNumber = fmt.Sprintf("%s-%d-%08d-%s-%s", d.TypeAcronym, d.signedAt.Year(), s.history.numbered, municipalityAcronym, office)
	}
}

// filedBy returns nil unless the citizen filed that document.
func (s *Simulator) filedBy(who *citizen, id string) *document {
	if d := s.documents[id]; d != nil && d.CitizenID == who.ID {
		return d
	}
	return nil
}

func documentNotFound() reply { return refuse(http.StatusNotFound, "Documento no encontrado") }

type documentReply struct {
	DocumentID     string         `json:"document_id"`
	Status         DocumentStatus `json:"status"`
	OfficialNumber nullable       `json:"official_number"`
	PDFURL         nullable       `json:"pdf_url"`
	SignedAt       nullable       `json:"signed_at"`
	Reference      string         `json:"reference"`
	TypeAcronym    string         `json:"document_type_acronym"`
	CreatedAt      string         `json:"created_at"`
	FailureReason  nullable       `json:"failure_reason"`
	SessionID      string         `json:"session_id,omitempty"`
	ExpiresAt      string         `json:"expires_at,omitempty"`
}

func (s *Simulator) getDocument(c *call) reply {
	s.lock()
	defer s.mu.Unlock()
	d := s.filedBy(c.citizen, c.id("id"))
	if d == nil {
		return documentNotFound()
	}
	rep := documentReply{
		DocumentID: d.ID, Status: d.Status, Reference: escape(d.Reference), TypeAcronym: d.TypeAcronym,
		CreatedAt: offset(d.createdAt), FailureReason: nullable(d.FailureReason),
	}
	behind := upToDate
	if d.Status == Signed {
		behind, d.lag = d.lag, max(d.lag-1, upToDate)
	}
	if behind == stillQueued {
		rep.Status = Queued
	}
	if rep.Status != Signed {
		rep.SessionID, rep.ExpiresAt = d.SessionID, d.expiresAt()
		return answer(http.StatusOK, rep)
	}
	rep.OfficialNumber, rep.SignedAt = nullable(d.OfficialNumber), nullable(offset(d.signedAt))
	if behind == upToDate {
		rep.PDFURL = nullable(s.presign(c.Request, d))
	}
	return answer(http.StatusOK, rep)
}
