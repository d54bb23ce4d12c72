package gdiclient

import (
	"context"
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"strings"
	"time"
)

// DocumentRequest is a document to sign. Set at most one of ContentHTML,
// FormData and PDF, as its type requires. As JSON it may be 36 MB.
type DocumentRequest struct {
	DocumentTypeAcronym string `json:"document_type_acronym"`
	// Reference should be at most 100 characters: GDI answers a longer one with a 500.
	Reference   string `json:"reference"`
	ContentHTML string `json:"content_html,omitempty"`
	// FormData has a string, a number or a boolean under each [Field]'s name.
	FormData map[string]any `json:"form_data,omitzero"`
	// PDF is the file itself, for an imported type: at most 20 MiB and 250 pages.
	PDF []byte `json:"pdf_base64,omitempty"`
	// EmbeddedFiles, at most 10, cannot go with PDF.
	EmbeddedFiles []EmbeddedFile `json:"embedded_files,omitempty"`
}

// EmbeddedFile is an attachment to a document.
type EmbeddedFile struct {
	FileName string `json:"file_name"`
	Content  []byte `json:"content_base64"`
}

// DocumentStatus is how far a document's signature has come.
type DocumentStatus string

// The statuses of a document.
const (
	DocumentQueued DocumentStatus = "queued"
	DocumentSigned DocumentStatus = "signed"
	DocumentFailed DocumentStatus = "failed"
)

// Accepted is GDI's word that it will try to sign a document. The outcome comes
// as a callback, possibly before this reply, or from [Client.Document].
type Accepted struct {
	Success    bool   `json:"success"`
	Message    string `json:"message"`
	DocumentID string `json:"document_id"`
	// SessionID is what GDI's support asks for about a signature.
	SessionID string         `json:"session_id"`
	Status    DocumentStatus `json:"status"`
	// ExpiresAt is when the signature is due. A document still queued then can
	// yet be signed, so filing it again risks two official numbers.
	ExpiresAt time.Time `json:"expires_at,omitzero"`
	// Replayed is true if GDI knew the key, and repeated its first answer.
	Replayed bool `json:"-"`
}

func (a Accepted) complete() bool { return a.DocumentID != "" }

// UnmarshalJSON accepts each of GDI's ways of writing a time.
func (a *Accepted) UnmarshalJSON(data []byte) error {
	type plain Accepted
	return json.Unmarshal(data, &struct {
		*plain
		ExpiresAt *looseTime `json:"expires_at"`
	}{(*plain)(a), loose(&a.ExpiresAt)})
}

// Document is the state of a document that a citizen filed.
type Document struct {
	DocumentID     string         `json:"document_id"`
	Status         DocumentStatus `json:"status"`
	OfficialNumber string         `json:"official_number"`
	// PDFURL is a presigned link, good for [LinkLife]: keep it out of logs. It
	// can be empty just after the signature; ask again.
	PDFURL              string    `json:"pdf_url"`
	SignedAt            time.Time `json:"signed_at,omitzero"`
	Reference           string    `json:"reference"`
	DocumentTypeAcronym string    `json:"document_type_acronym"`
	CreatedAt           time.Time `json:"created_at,omitzero"`
	// FailureReason is a code for support, from an open list. It is not for citizens.
	FailureReason string `json:"failure_reason"`
	// SessionID and ExpiresAt are given until it is signed.
	SessionID string    `json:"session_id"`
	ExpiresAt time.Time `json:"expires_at,omitzero"`
}

func (d Document) complete() bool { return d.DocumentID != "" && d.Status != "" }

// UnmarshalJSON accepts each of GDI's ways of writing a time.
func (d *Document) UnmarshalJSON(data []byte) error {
	type plain Document
	return json.Unmarshal(data, &struct {
		*plain
		SignedAt  *looseTime `json:"signed_at"`
		CreatedAt *looseTime `json:"created_at"`
		ExpiresAt *looseTime `json:"expires_at"`
	}{(*plain)(d), loose(&d.SignedAt), loose(&d.CreatedAt), loose(&d.ExpiresAt)})
}

// CreateDocument files a document for a validated citizen to sign.
//
// The idempotency key, 1 to 255 characters of printable ASCII, is what keeps a
// repeat from signing twice. Store it before the call, and after any error use
// it again with the same document, within the 24 hours that GDI remembers it.
// After a failed signature use a new key: the old one replays the failed document.
func (c *Client) CreateDocument(ctx context.Context, citizen, key string, document DocumentRequest) (Accepted, error) {
	return c.createDocument(ctx, request{op: "CreateDocument", citizen: &citizen, key: key, payload: document})
}

// CreateDocumentRaw is [Client.CreateDocument] for a request that is already
// JSON. GDI compares a repeat byte for byte, so this is the way to send one that
// was stored. The whole of body is streamed, wherever its offset is.
func (c *Client) CreateDocumentRaw(ctx context.Context, citizen, key string, body *io.SectionReader) (Accepted, error) {
	const op = "CreateDocumentRaw"
	if body == nil || body.Size() == 0 {
		return Accepted{}, invalid(op, errors.New("the body is empty"))
	}
	return c.createDocument(ctx, request{op: op, citizen: &citizen, key: key, raw: body})
}

func (c *Client) createDocument(ctx context.Context, r request) (Accepted, error) {
	if !fitsHeader(r.key) || len(r.key) > 255 {
		return Accepted{}, invalid(r.op, errors.New("the idempotency key must be 1 to 255 characters of printable ASCII, with no space around"))
	}
	r.method, r.path = http.MethodPost, []string{"documents"}
	accepted, header, err := send[Accepted](ctx, c, r)
	accepted.Replayed = strings.EqualFold(header.Get("Idempotent-Replay"), "true")
	return accepted, err
}

// Document returns a document that the citizen filed, with a fresh link to its
// PDF once it is signed. Just after the callback it may still be queued.
func (c *Client) Document(ctx context.Context, citizen, documentID string) (Document, error) {
	return do[Document](ctx, c, request{
		op: "Document", method: http.MethodGet, path: []string{"documents", documentID}, citizen: &citizen,
	})
}
