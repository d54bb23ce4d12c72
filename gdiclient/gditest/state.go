package gditest

import (
	"maps"
	"time"
)

// State is the simulator's own record of what happened. Lists are oldest first.
type State struct {
	Citizens []Citizen `json:"citizens"`
	// Documents are those accepted by POST /documents. Covers are left out, and
	// those made by [Simulator.Notify] are in Notices.
	Documents []Document `json:"documents"`
	Cases     []Case     `json:"cases"`
	Notices   []Notice   `json:"notices"`
	Callbacks []Callback `json:"callbacks"`
	Requests  []Request  `json:"requests"`
	// Downloads counts, by document ID, the times that a link yielded its PDF.
	Downloads map[string]int `json:"downloads"`
}

// DocumentStatus is how far a signature has got.
type DocumentStatus string

// The statuses of a document.
const (
	Queued DocumentStatus = "queued"
	Signed DocumentStatus = "signed"
	Failed DocumentStatus = "failed"
)

// Document is one that a citizen sent to be signed.
type Document struct {
	ID             string         `json:"id"`
	SessionID      string         `json:"session_id"`
	CitizenID      string         `json:"citizen_id"`
	TypeAcronym    string         `json:"document_type_acronym"`
	Reference      string         `json:"reference"`
	IdempotencyKey string         `json:"idempotency_key"`
	BodySHA256     string         `json:"body_sha256"` // of the request, in hexadecimal
	Status         DocumentStatus `json:"status"`
	OfficialNumber string         `json:"official_number,omitempty"`
	FailureReason  string         `json:"failure_reason,omitempty"`
}

// CaseStatus is the stage of a case's life.
type CaseStatus string

// The statuses of a case.
const (
	CaseInactive CaseStatus = "inactive"
	CaseActive   CaseStatus = "active"
	CaseArchived CaseStatus = "archived"
)

// Case is one opened by POST /cases or by [Simulator.Notify].
type Case struct {
	ID         string     `json:"id"`
	Number     string     `json:"number"`
	CitizenID  string     `json:"citizen_id"` // who opened it; empty if Notify did
	TemplateID string     `json:"case_template_id"`
	Reference  string     `json:"reference"`
	Status     CaseStatus `json:"status"`
	// Proposed has a document's ID for each proposal that was answered 200.
	Proposed []string `json:"proposed"`
}

// Callback is one event and its tries. A duplicate or a redelivery is a
// Callback of its own.
type Callback struct {
	ID         int    `json:"id"` // from 1, so it is State.Callbacks[ID-1]
	CopyOf     int    `json:"copy_of,omitempty"`
	Event      string `json:"event"`
	DocumentID string `json:"document_id,omitempty"` // of a signature's outcome; for a notice see [Notice.CallbackID]
	Tries      int    `json:"tries"`                 // finished so far; GDI gives up at 8
	Delivered  bool   `json:"delivered"`             // answered 2xx
	Lost       bool   `json:"lost"`
	Held       bool   `json:"held"`
	LastStatus int    `json:"last_status,omitempty"` // 0 if the last try got no answer
	LastError  string `json:"last_error,omitempty"`  // why it got none
}

// Request is one request to a route of the API.
type Request struct {
	// Time is when it arrived, on the clock of the rate windows: [Config.Now]
	// plus any [Simulator.Age].
	Time   time.Time `json:"time"`
	Method string    `json:"method"`
	// Route is the method and the pattern below /api/v1/tad, such as
	// "GET /cases/{id}/documents/{document_id}/url".
	Route string `json:"route"`
	// Status is that of the reply, even if it was then delayed or dropped. It
	// is 0 while the reply is being worked out.
	Status         int    `json:"status"`
	Dropped        bool   `json:"dropped,omitempty"`
	CorrelationID  string `json:"correlation_id"`
	IdempotencyKey string `json:"idempotency_key,omitempty"`
	BodySHA256     string `json:"body_sha256,omitempty"`
}

// history holds things in the order they came to be.
type history struct {
	citizens  []*citizen
	filed     []*document
	cases     []*caseFile
	notices   []Notice
	callbacks []*callback
	requests  []*Request
	downloads map[string]int
	numbered  int // official numbers given
}

// State returns a copy of the whole record, so its cost grows with the record.
func (s *Simulator) State() State {
	s.lock()
	defer s.mu.Unlock()
	h := &s.history
	return State{
		Citizens:  collect(h.citizens, func(c *citizen) Citizen { return c.Citizen }),
		Documents: collect(h.filed, func(d *document) Document { return d.Document }),
		Cases: collect(h.cases, func(k *caseFile) Case {
			record := k.Case
			record.Proposed = append([]string{}, k.Proposed...)
			return record
		}),
		Notices:   collect(h.notices, Notice.clone),
		Callbacks: collect(h.callbacks, func(cb *callback) Callback { return cb.Callback }),
		Requests:  collect(h.requests, func(r *Request) Request { return *r }),
		Downloads: maps.Clone(h.downloads),
	}
}

func collect[T, R any](items []T, record func(T) R) []R {
	records := make([]R, len(items))
	for i, item := range items {
		records[i] = record(item)
	}
	return records
}
