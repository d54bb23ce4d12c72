package pdf

import (
	"context"
	"errors"
	"time"

	"github.com/gdi-portal/gdi-portal/store"
)

// errHost is wrapped by every failure to fetch a link.
var errHost = errors.New("GDI's PDF host is not answering; try later")

// HostFailure is a run of failures to fetch a PDF from the host that GDI's
// links point at.
type HostFailure struct {
	Since   time.Time `db:"since"`   // the first failure of the run
	At      time.Time `db:"at"`      // the last one
	Ongoing bool      `db:"ongoing"` // no PDF has been fetched whole since
	Message string    `db:"message"`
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

func (s *Service) hostJustFailed(ctx context.Context) bool {
	f, err := s.HostFailure(ctx)
	return err == nil && f != nil && f.Ongoing && s.db.Now().Sub(f.At) < time.Minute
}

// recordTransfer stores how fetching a link ended. failure is nil for a whole PDF.
func (s *Service) recordTransfer(ctx context.Context, failure error) error {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), 3*time.Second)
	defer cancel()
	if failure != nil {
		s.log.WarnContext(ctx, "could not fetch a PDF from GDI's PDF host", "error", failure)
		_, err := s.db.Exec(ctx, `
			INSERT INTO pdf_host_failure (id, since, at, ongoing, message) VALUES (1, $1, $1, true, $2)
			ON CONFLICT (id) DO UPDATE SET at = $1, ongoing = true, message = $2,
				since = CASE WHEN pdf_host_failure.ongoing THEN pdf_host_failure.since ELSE excluded.since END`,
			s.db.Now(), failure.Error())
		return err
	}
	last, err := s.HostFailure(ctx)
	if err == nil && last != nil && last.Ongoing {
		_, err = s.db.Exec(ctx, `UPDATE pdf_host_failure SET ongoing = false`)
	}
	return err
}
