package pdf

import (
	"context"
	"errors"
	"io"
)

// ErrNoArchive says that there is no copy because the portal is set to keep none.
var ErrNoArchive = errors.New("PDFs are not archived")

// Copy is an archived PDF, whose bytes were found to have the hash that the
// ledger holds. Close it after use.
type Copy struct {
	io.Reader
	opened *openCopy
}

// Close releases the file.
func (c *Copy) Close() { c.opened.Close() }

func asCopy(p PDF) *Copy {
	opened := p.(*openCopy) //nolint:forcetypeassert // its callers have it from Service.open
	return &Copy{io.NewSectionReader(opened.file, 0, opened.file.Size()), opened}
}

// Archived returns the copy, if the citizen may have it, after making it if
// there is none. Its errors are ErrNoArchive and those of [Service.Locate].
func (s *Service) Archived(ctx context.Context, ref Ref) (*Copy, error) {
	if !s.cfg.Archive {
		return nil, ErrNoArchive
	}
	p, err := s.get(ctx, ref, func(ctx context.Context, l link, _ bool) (PDF, error) {
		if err := s.ensureCopy(ctx, l.named(ref), l); err != nil {
			return nil, err
		}
		return s.openOf(ctx, ref.DocumentID)
	})
	if err != nil {
		return nil, err
	}
	return asCopy(p), nil
}

// ArchivedForTown is Archived for the municipality, which gets an intact copy
// whatever GDI now says of the citizen.
func (s *Service) ArchivedForTown(ctx context.Context, ref Ref) (*Copy, error) {
	p, err := s.openOf(ctx, ref.DocumentID)
	if errors.Is(err, errDamaged) {
		return s.Archived(ctx, ref)
	} else if err != nil {
		return nil, err
	}
	return asCopy(p), nil
}

// openOf returns a document's copy, or errDamaged if it has no intact one.
func (s *Service) openOf(ctx context.Context, documentID string) (PDF, error) {
	row, err := s.selectCopy(ctx, documentID)
	if err != nil {
		return nil, err
	} else if row == nil {
		return nil, errDamaged
	}
	return s.open(ctx, *row, documentID)
}
