package download

import (
	"context"

	"github.com/gdi-portal/gdi-portal/portal/internal/record/filing"
	"github.com/gdi-portal/gdi-portal/portal/internal/record/notice"
	"github.com/gdi-portal/gdi-portal/portal/internal/record/pdf"
)

// These are for evidence packages, which check and record their own act. Their
// errors are those of [pdf.Service.Archived].

// Archived returns the copy of a notice's PDF, if its citizen may have it. It opens nothing.
func (s *Service) Archived(ctx context.Context, n notice.Notice) (*pdf.Copy, error) {
	ctx, cancel := context.WithTimeout(ctx, timeLimit)
	defer cancel()
	return s.cfg.PDFs.Archived(ctx, refOf(n))
}

// ArchivedForTown is Archived even if GDI no longer shares the document with the citizen.
func (s *Service) ArchivedForTown(ctx context.Context, n notice.Notice) (*pdf.Copy, error) {
	ctx, cancel := context.WithTimeout(ctx, timeLimit)
	defer cancel()
	return s.cfg.PDFs.ArchivedForTown(ctx, refOf(n))
}

// ArchivedOfFiling is Archived for the document of a filing that is signed.
func (s *Service) ArchivedOfFiling(ctx context.Context, f filing.Filing) (*pdf.Copy, error) {
	ctx, cancel := context.WithTimeout(ctx, timeLimit)
	defer cancel()
	ref, err := s.refOfFiling(ctx, f, *f.DocumentID)
	if err != nil {
		return nil, err
	}
	return s.cfg.PDFs.Archived(ctx, ref)
}
