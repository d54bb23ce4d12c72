package seal

import (
	"context"
	"errors"
	"time"

	"github.com/gdi-portal/gdi-portal/store"
)

// RenewWithin is how long before its end a certificate should be replaced.
const RenewWithin = 30 * 24 * time.Hour

// The kinds of work in seal_failures.
const (
	workSealing  = "sealing"
	workStamping = "stamping"
)

// Standing is how sealing and stamping stand.
type Standing struct {
	SealedThrough        int64        `json:"sealed_through" doc:"The seq of the last event that is sealed."`
	Unstamped            int          `json:"unstamped" doc:"Seals that wait for their stamp. 0 with no authority."`
	SealingFailure       *SealFailure `json:"sealing_failure"`
	StampingFailure      *SealFailure `json:"stamping_failure"`
	CertificateExpiresAt time.Time    `json:"certificate_expires_at" doc:"That of the replica that answered."`
}

// SealFailure is a run of failures that no success has ended yet.
type SealFailure struct { //nolint:revive // the OpenAPI document names it without its package, and has a Failure already
	_       struct{}  `nullable:"true"`
	Since   time.Time `db:"since" json:"since" doc:"The first failure of the run."`
	At      time.Time `db:"at" json:"at" doc:"The last one."`
	Message string    `db:"message" json:"message"`
}

// Standing returns how things stand.
func (s *Service) Standing(ctx context.Context) (st Standing, err error) {
	st.CertificateExpiresAt = s.key.Certificate().NotAfter
	if err := s.db.Get(ctx, &st.SealedThrough, `SELECT coalesce(max(last_seq), 0) FROM seals`); err != nil {
		return st, err
	}
	if st.SealingFailure, err = s.failure(ctx, workSealing); err != nil || !s.Stamped() {
		return st, err
	}
	if err := s.db.Get(ctx, &st.Unstamped, `SELECT count(*) FROM seals WHERE stamp IS NULL`); err != nil || st.Unstamped == 0 {
		return st, err
	}
	st.StampingFailure, err = s.failure(ctx, workStamping)
	return st, err
}

func (s *Service) failure(ctx context.Context, work string) (*SealFailure, error) {
	var f SealFailure
	err := s.db.Get(ctx, &f, `SELECT since, at, message FROM seal_failures WHERE work = $1`, work)
	if errors.Is(err, store.ErrNotFound) {
		return nil, nil
	}
	f.Since, f.At = f.Since.UTC(), f.At.UTC()
	return &f, err
}

func (s *Service) recordFailure(ctx context.Context, work string, cause error) error {
	_, err := s.db.Exec(ctx, `
		INSERT INTO seal_failures (work, since, at, message) VALUES ($1, $2, $2, $3)
		ON CONFLICT (work) DO UPDATE SET at = $2, message = $3`, work, s.db.Now(), cause.Error())
	return err
}

// clearFailure reads first, so that an idle portal writes nothing.
func (s *Service) clearFailure(ctx context.Context, work string) error {
	f, err := s.failure(ctx, work)
	if err == nil && f != nil {
		_, err = s.db.Exec(ctx, `DELETE FROM seal_failures WHERE work = $1`, work)
	}
	return err
}
