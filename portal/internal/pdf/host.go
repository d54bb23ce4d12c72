package pdf

import (
	"context"
	"errors"
	"time"

	"github.com/gdi-portal/gdi-portal/store"
)

// HostFailure is a run of failures to fetch a PDF from the host that GDI's
// links point at.
type HostFailure struct {
	_       struct{}  `nullable:"true"`
	Since   time.Time `db:"since" json:"since" doc:"The first failure of the run."`
	At      time.Time `db:"at" json:"at" doc:"The last one."`
	Ongoing bool      `db:"ongoing" json:"ongoing" doc:"No PDF has been fetched whole since."`
	Message string    `db:"message" json:"message"`
}

// HostFailure returns the PDF host's last run of failures, or nil if it never failed.
func (s *Service) HostFailure(ctx context.Context) (*HostFailure, error) {
	var f HostFailure
	err := s.db.Get(ctx, &f, `SELECT since, at, ongoing, message FROM pdf_host_failure`)
	if errors.Is(err, store.ErrNotFound) {
		return nil, nil
	}
	return &f, err
}
