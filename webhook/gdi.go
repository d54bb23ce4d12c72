package webhook

import (
	"encoding/json"
	"fmt"
	"time"
)

// GDIEvent is a callback from GDI: a [*Signed], [*SignatureFailed],
// [*Notified], [*Test] or [*Unknown].
//
// A field that GDI left out or sent as null is empty. SentAt is zero if it
// could not be read; it changes on every retry, so it identifies nothing.
// Text is valid UTF-8 but otherwise as GDI sent it, control characters included.
// Names and references may be HTML-escaped, as in "Pérez &amp; Hijos".
type GDIEvent interface {
	// Event returns the body's "event" field.
	Event() string
	fromGDI()
}

// Signed says that a document was signed and numbered. Callbacks with the same
// DocumentID are the same event. It can arrive before the reply to the request
// that filed the document.
type Signed struct {
	DocumentID     string
	OfficialNumber string
	Status         string
	SentAt         time.Time
}

// SignatureFailed says that a document will not be signed. Callbacks with the
// same DocumentID are the same event. To try again, file the document with a
// new idempotency key: the old one replays the failed document.
type SignatureFailed struct {
	DocumentID string
	Status     string
	// FailureReason is a code for support, from an open list. It is not for citizens.
	FailureReason string
	SentAt        time.Time
}

// Notified says that documents of a case were notified to a citizen. A notice
// is identified by Citizen.ID, Case.ID and the document's ID together: the same
// document can be notified to several citizens, and again beside new ones.
type Notified struct {
	Municipality Municipality
	Citizen      Citizen
	Case         Case
	// Documents are in no order, and there may be none.
	Documents []Document
	SentAt    time.Time
}

// Municipality is the sender of a notice.
type Municipality struct {
	Name    string
	Acronym string
}

// Citizen is the person notified.
type Citizen struct {
	ID string
	// CountryID is the national identifier as it was registered; in Argentina, the CUIL.
	CountryID string
	FullName  string
}

// Case is the case (expediente) that notified documents belong to.
type Case struct {
	ID        string
	Number    string
	Reference string
}

// Document is a notified document. Callbacks carry no link to its PDF: ask GDI
// for one when it is needed.
type Document struct {
	ID             string
	OfficialNumber string
	Name           string
}

// Test is GDI's sandbox callback. Its made-up citizen, case and documents are
// left out, so that they cannot be taken for a notice.
type Test struct {
	Municipality Municipality
	Note         string
	SentAt       time.Time
}

// Unknown is an event that this package does not know. Answer it 2xx.
type Unknown struct {
	Name   string
	SentAt time.Time
}

const (
	eventSigned          = "documents.signed"
	eventSignatureFailed = "documents.signature_failed"
	eventNotified        = "documents.notified"
	eventTest            = "webhook.test"
)

// Event returns "documents.signed".
func (*Signed) Event() string { return eventSigned }

// Event returns "documents.signature_failed".
func (*SignatureFailed) Event() string { return eventSignatureFailed }

// Event returns "documents.notified".
func (*Notified) Event() string { return eventNotified }

// Event returns "webhook.test".
func (*Test) Event() string { return eventTest }

// Event returns the event's name.
func (u *Unknown) Event() string { return u.Name }

func (*Signed) fromGDI()          {}
func (*SignatureFailed) fromGDI() {}
func (*Notified) fromGDI()        {}
func (*Test) fromGDI()            {}
func (*Unknown) fromGDI()         {}

// PartialError is the error of [ParseGDI] for a notice in which some documents
// have no ID. The other documents are good, and their citizen must be notified.
type PartialError struct {
	// Notified is the notice without those documents.
	Notified *Notified
	// Skipped is how many they are, and First the index of the first in the body.
	Skipped, First int
}

func (e *PartialError) Error() string {
	return missing(fmt.Sprintf("documents[%d].id", e.First)).Error()
}

// ParseGDI reads a verified callback from GDI. It fails only if the body is
// not JSON or lacks "event" or one of that event's identifiers; the error names
// the field and quotes nothing of the body. A test or unknown event parses
// whatever else it holds. If only documents lack their ID, the error is a
// [*PartialError], which has the rest of the notice.
func ParseGDI(body []byte) (GDIEvent, error) {
	var b gdiBody
	if err := decode(body, &b); err != nil {
		return nil, err
	}
	documentID, sentAt := b.DocumentID.id(), b.SentAt.time()
	switch b.Event {
	case "":
		return nil, missing("event")
	case eventSigned, eventSignatureFailed:
		if documentID == "" {
			return nil, missing("document_id")
		}
		if b.Event == eventSigned {
			return &Signed{DocumentID: documentID, OfficialNumber: string(b.OfficialNumber), Status: b.Status, SentAt: sentAt}, nil
		}
		return &SignatureFailed{DocumentID: documentID, Status: b.Status, FailureReason: b.FailureReason, SentAt: sentAt}, nil
	case eventNotified:
		return b.notified()
	case eventTest:
		return &Test{Municipality: Municipality(b.Municipality), Note: b.Note, SentAt: sentAt}, nil
	}
	return &Unknown{Name: b.Event, SentAt: sentAt}, nil
}

// gdiBody has the fields of every event, so that one pass reads any of them.
type gdiBody struct {
	Event          string `json:"event"`
	SentAt         text   `json:"sent_at"`
	DocumentID     text   `json:"document_id"`
	OfficialNumber text   `json:"official_number"`
	Status         string `json:"status"`
	FailureReason  string `json:"failure_reason"`
	Note           string `json:"note"`
	Municipality   struct {
		Name    string `json:"name"`
		Acronym string `json:"acronym"`
	} `json:"municipality"`
	Citizen struct {
		ID        text   `json:"id"`
		CountryID text   `json:"country_id"`
		FullName  string `json:"full_name"`
	} `json:"citizen"`
	Case struct {
		ID        text `json:"id"`
		Number    text `json:"number"`
		Reference text `json:"reference"`
	} `json:"case"`
	Documents json.RawMessage `json:"documents"`
}

func (b *gdiBody) notified() (GDIEvent, error) {
	n := &Notified{
		Municipality: Municipality(b.Municipality),
		Citizen:      Citizen{ID: b.Citizen.ID.id(), CountryID: b.Citizen.CountryID.id(), FullName: b.Citizen.FullName},
		Case:         Case{ID: b.Case.ID.id(), Number: string(b.Case.Number), Reference: string(b.Case.Reference)},
		SentAt:       b.SentAt.time(),
	}
	if n.Citizen.ID == "" {
		return nil, missing("citizen.id")
	}
	if n.Case.ID == "" {
		return nil, missing("case.id")
	}
	var documents []struct {
		ID             text `json:"id"`
		OfficialNumber text `json:"official_number"`
		Name           text `json:"name"`
	}
	if list := b.Documents; list != nil && string(list) != "null" {
		// Reading something of another shape as an empty list would lose notices in silence.
		if list[0] != '[' || decode(list, &documents) != nil {
			return nil, missing("documents")
		}
	}
	var partial *PartialError
	for i, d := range documents {
		if id := d.ID.id(); id != "" {
			n.Documents = append(n.Documents, Document{ID: id, OfficialNumber: string(d.OfficialNumber), Name: string(d.Name)})
			continue
		}
		if partial == nil {
			partial = &PartialError{Notified: n, First: i}
		}
		partial.Skipped++
	}
	if partial != nil {
		return nil, partial
	}
	return n, nil
}
