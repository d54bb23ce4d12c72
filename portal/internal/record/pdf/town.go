package pdf

import (
	"cmp"
	"context"
	"errors"
	"net/http"
	"time"

	"github.com/gdi-portal/gdi-portal/portal/internal/base/fault"
)

// ErrNoTownCopy is the answer for a document that GDI withdrew before it was archived.
var ErrNoTownCopy = &fault.Error{
	Status: http.StatusNotFound, Type: "no-town-copy",
	Message: "the portal has no intact copy, and GDI no longer gives this document to the citizen; get it from GDI itself",
}

// TownCopy returns a document's bytes for the municipality: the archived copy,
// whatever GDI now says of the citizen, or else those behind GDI's link.
func (s *Service) TownCopy(ctx context.Context, ref Ref) (PDF, error) {
	row, err := s.selectCopy(ctx, ref.DocumentID)
	if err != nil {
		return nil, err
	}
	var unreadable error
	if row != nil {
		p, err := s.open(ctx, *row, cmp.Or(ref.OfficialNumber, ref.DocumentID))
		if err == nil {
			return p, nil
		}
		s.log.ErrorContext(ctx, "cannot open an archived PDF", "document_id", ref.DocumentID, "error", err)
		if !errors.Is(err, errDamaged) {
			unreadable = fault.Unavailable("the archived copy cannot be read right now; try later", 15*time.Second)
		}
	}
	p, err := s.Fetch(ctx, ref)
	if errors.Is(err, fault.ErrNotFound) || errors.Is(err, ErrBlocked) {
		return nil, cmp.Or[error](unreadable, ErrNoTownCopy)
	}
	return p, err
}
