package filing

import (
	"cmp"
	"context"
	"strings"
	"time"

	"github.com/gdi-portal/gdi-portal/portal/internal/base/actor"
	"github.com/gdi-portal/gdi-portal/portal/internal/base/audit"
	"github.com/gdi-portal/gdi-portal/portal/internal/base/fault"
	"github.com/gdi-portal/gdi-portal/portal/internal/base/gdiid"
	"github.com/gdi-portal/gdi-portal/portal/internal/base/ledger"
	"github.com/gdi-portal/gdi-portal/store"
)

// Signature is what became of a document's signature, whoever filed it.
type Signature struct {
	DocumentID     string         `db:"document_id"`
	Status         DocumentStatus `db:"status"` // signed, which is final, or failed
	OfficialNumber *string        `db:"official_number"`
	FailureReason  *string        `db:"failure_reason"` // GDI's code for its support. Never show it to a citizen
	FilingID       *string        `db:"filing_id"`      // nil if it was not filed through this portal
}

// Outcome is GDI's word on a signature, from a callback or from asking.
type Outcome struct {
	DocumentID     string
	Signed         bool
	OfficialNumber string
	FailureReason  string
	CallbackSHA256 string
	SignedAt       time.Time // zero in a callback
}

// Signature returns a document's outcome. Until there is one it is fault.ErrNotFound.
func (s *Service) Signature(ctx context.Context, by actor.Actor, documentID string) (Signature, error) {
	if err := by.May(actor.ViewSignature); err != nil {
		return Signature{}, err
	}
	signature, err := s.selectSignature(ctx, gdiid.Clean(documentID))
	if err != nil {
		return Signature{}, fault.OrNotFound(err)
	}
	citizenID, err := s.CitizenOfDocument(ctx, documentID)
	if err == nil {
		err = audit.Look(ctx, s.db, by, audit.Act{Action: actor.ViewSignature, CitizenID: citizenID, Target: signature.DocumentID})
	}
	if err != nil {
		return Signature{}, err
	}
	return signature, nil
}

// CitizenOfDocument returns the portal's ID of the citizen who filed a document,
// or "" if it was not filed here. It is for other packages, and takes no actor.
func (s *Service) CitizenOfDocument(ctx context.Context, documentID string) (citizenID string, err error) {
	err = s.db.Get(ctx, &citizenID, `
		SELECT coalesce((SELECT citizen_id FROM signatures AS s JOIN filings ON id = filing_id WHERE s.document_id = $1), '')`, gdiid.Clean(documentID))
	return citizenID, err
}

// Record keeps an outcome, moves its filing on if it has one, and reports
// whether it was news. Nothing undoes a signature.
func (s *Service) Record(ctx context.Context, tx *store.Tx, o Outcome) (news bool, err error) {
	signature, err := lockSignature(ctx, tx, gdiid.Clean(o.DocumentID))
	if err != nil {
		return false, err
	}
	number := strings.TrimSpace(store.Text(o.OfficialNumber))
	event := ledger.Event{Data: ledger.Data{DocumentID: signature.DocumentID, OfficialNumber: number, CallbackSHA256: o.CallbackSHA256}}
	switch {
	case o.Signed && signature.Status != DocumentSigned:
		event.Type = ledger.DocumentSigned
		signature.Status, signature.OfficialNumber, signature.FailureReason = DocumentSigned, store.Null(number), nil
	case o.Signed && signature.OfficialNumber == nil && number != "":
		event.Type = ledger.DocumentNumbered // GDI can announce a signature without its number
		signature.OfficialNumber = &number
	case !o.Signed && signature.Status == DocumentQueued:
		event.Type = ledger.DocumentSignatureFailed
		signature.Status, signature.FailureReason = DocumentFailed, new(cmp.Or(o.FailureReason, "unknown"))
	default:
		return false, nil
	}
	if err := saveSignature(ctx, tx, signature); err != nil {
		return false, err
	}
	if signature.FilingID == nil {
		s.cfg.Ledger.Append(ctx, tx, event)
		return true, nil
	}
	return true, s.changeIn(ctx, tx, *signature.FilingID, func(f *filing) error {
		event.Data.FilingID, event.Data.CitizenID = f.ID, f.CitizenID
		s.cfg.Ledger.Append(ctx, tx, event)
		f.signedAtGDI = o.SignedAt
		s.apply(f, signature)
		return nil
	})
}

// apply brings the attempt that made a document up to date with its signature.
func (s *Service) apply(f *filing, signature Signature) {
	for _, a := range f.attempts {
		switch {
		case a.DocumentID != signature.DocumentID:
		case signature.Status == DocumentFailed:
			f.failed(a, *signature.FailureReason, s.cfg.Resubmits)
		case signature.Status == DocumentSigned:
			f.signed(a, *cmp.Or(signature.OfficialNumber, new("")))
		}
	}
}
