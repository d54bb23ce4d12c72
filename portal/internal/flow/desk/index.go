package desk

import (
	"context"
	"errors"
	"time"

	"github.com/gdi-portal/gdi-portal/portal/internal/base/jobs"
)

// indexEvery can be long, since a search also reads what is yet to be indexed.
const indexEvery = time.Minute

// Declare has runner index notices and filings for searches.
func (s *Service) Declare(runner *jobs.Runner) {
	runner.Loop("index for searches", indexEvery, s.index)
}

// index gives way to callbacks that are waiting to be applied.
func (s *Service) index(ctx context.Context) (more bool, err error) {
	var busy bool
	if err := s.DB.Get(ctx, &busy, `SELECT count(*) > 0 FROM (
		SELECT id FROM callbacks WHERE NOT kept AND status BETWEEN 'pending' AND 'pending' ORDER BY status, id LIMIT 1) AS oldest`); err != nil || busy {
		return false, err
	}
	moreNotices, noticesErr := s.Notices.IndexNumbers(ctx)
	moreFilings, filingsErr := s.Filings.Index(ctx)
	return moreNotices || moreFilings, errors.Join(noticesErr, filingsErr)
}
