package submission

import (
	"context"
	"errors"

	"github.com/gdi-portal/gdi-portal/portal/internal/base/fault"
	"github.com/gdi-portal/gdi-portal/portal/internal/record/citizen"
)

// CorrectionOf returns the ID of the filing that was sent in the place of a
// refused one, or "". It takes no actor: its caller has been allowed that filing.
func (s *Service) CorrectionOf(ctx context.Context, c citizen.Citizen, refusedID string) (filingID string, err error) {
	sent, err := s.cfg.Drafts.CorrectionOf(ctx, c, refusedID)
	if errors.Is(err, fault.ErrNotFound) {
		return "", nil
	}
	return sent.FilingID, err
}
