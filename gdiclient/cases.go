package gdiclient

import (
	"context"
	"encoding/json"
	"net/http"
	"time"
)

// CaseStatus is the state of a case. The list is open.
type CaseStatus string

// The statuses of a case.
const (
	CaseCreating CaseStatus = "creating" // only in the reply to [Client.CreateCase]
	CaseInactive CaseStatus = "inactive" // how a new case reads for some seconds
	CaseActive   CaseStatus = "active"
	CaseArchived CaseStatus = "archived"
)

// CaseRequest is the input of [Client.CreateCase].
type CaseRequest struct {
	CaseTemplateID string `json:"case_template_id"`
	// Reference is at most 250 characters.
	Reference string `json:"reference"`
}

// CreatedCase is a case just opened.
type CreatedCase struct {
	CaseID     string `json:"case_id"`
	CaseNumber string `json:"case_number"`
	// OfficialNumber is that of the case's cover.
	OfficialNumber string     `json:"official_number"`
	Status         CaseStatus `json:"status"`
}

func (c CreatedCase) complete() bool { return c.CaseID != "" }

// Case is a case (expediente) shared with a citizen.
type Case struct {
	CaseID          string     `json:"case_id"`
	CaseNumber      string     `json:"case_number"`
	Reference       string     `json:"reference"`
	Status          CaseStatus `json:"status"`
	TemplateName    string     `json:"template_name"`
	TemplateAcronym string     `json:"template_acronym"`
	// SharedAt is given only by [Client.Cases].
	SharedAt time.Time `json:"shared_at,omitzero"`
	// Documents are given only by [Client.Case].
	Documents []CaseDocument `json:"documents,omitzero"`
}

func (c Case) complete() bool { return c.CaseID != "" }

// UnmarshalJSON accepts each of GDI's ways of writing a time.
func (c *Case) UnmarshalJSON(data []byte) error {
	type plain Case
	return json.Unmarshal(data, &struct {
		*plain
		SharedAt *looseTime `json:"shared_at"`
	}{(*plain)(c), loose(&c.SharedAt)})
}

// CaseDocument is a document in a case. It leaves out what older servers add
// that is not for citizens, such as a clerk's name.
type CaseDocument struct {
	DocumentID     string    `json:"document_id"`
	Order          int       `json:"order"`
	OfficialNumber string    `json:"official_number"`
	Reference      string    `json:"reference"`
	LinkedDate     time.Time `json:"linked_date,omitzero"`
	IsActive       bool      `json:"is_active"`
	PDFSource      string    `json:"pdf_source"`
	// PDFURL is given only by servers up to 3.17.0, which lack
	// [Client.CaseDocumentURL]. It is presigned and good for [LinkLife], so it is
	// read from JSON and never written to it. Use it only if IsActive.
	PDFURL string `json:"-"`
}

// UnmarshalJSON accepts each of GDI's ways of writing a time.
func (d *CaseDocument) UnmarshalJSON(data []byte) error {
	type plain CaseDocument
	return json.Unmarshal(data, &struct {
		*plain
		LinkedDate *looseTime `json:"linked_date"`
		PDFURL     *string    `json:"pdf_url"`
	}{(*plain)(d), loose(&d.LinkedDate), &d.PDFURL})
}

// Proposal says that a document was put before a case's staff. No callback
// tells whether they accept it.
type Proposal struct {
	CaseID          string `json:"case_id"`
	DocumentDraftID string `json:"document_draft_id"`
	Message         string `json:"message"`
}

func (p Proposal) complete() bool { return p.CaseID != "" }

type casesReply struct {
	List list[Case] `json:"cases"`
}

func (r casesReply) complete() bool { return r.List.present }

// CreateCase opens a case for a validated citizen. It is never repeated, since
// GDI would open another: after an [Error] that is Unanswered, look for the case
// in [Client.Cases] before calling again.
func (c *Client) CreateCase(ctx context.Context, citizen string, newCase CaseRequest) (CreatedCase, error) {
	return do[CreatedCase](ctx, c, request{
		op: "CreateCase", method: http.MethodPost, path: []string{"cases"}, citizen: &citizen, payload: newCase, once: true,
	})
}

// Cases returns all the cases shared with a citizen, newest first.
func (c *Client) Cases(ctx context.Context, citizen string) ([]Case, error) {
	r, err := do[casesReply](ctx, c, request{op: "Cases", method: http.MethodGet, path: []string{"cases"}, citizen: &citizen})
	return r.List.items, err
}

// Case returns a case that is shared with the citizen, with its documents.
func (c *Client) Case(ctx context.Context, citizen, caseID string) (Case, error) {
	return do[Case](ctx, c, request{op: "Case", method: http.MethodGet, path: []string{"cases", caseID}, citizen: &citizen})
}

// Propose asks a case's staff to add a document that the citizen has signed. It
// is never repeated, since once they have accepted it GDI may take the proposal
// again; until then, a second call is [KindAlreadyProposed].
func (c *Client) Propose(ctx context.Context, citizen, caseID, documentID string) (Proposal, error) {
	return do[Proposal](ctx, c, request{
		op: "Propose", method: http.MethodPost, path: []string{"cases", caseID, "propose"}, citizen: &citizen,
		payload: map[string]string{"document_id": documentID}, once: true,
	})
}
