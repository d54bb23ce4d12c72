// Package privacy serves a person's rights under Ley 25.326: a copy of all that
// is held on them, and the erasure of what the town need not keep.
//
// What to export, delete and keep comes from the list
// in package table.
package privacy

import (
	"context"
	"log/slog"
	"time"

	"github.com/gdi-portal/gdi-portal/portal/internal/base/actor"
	"github.com/gdi-portal/gdi-portal/portal/internal/base/blob"
	"github.com/gdi-portal/gdi-portal/portal/internal/base/fault"
	"github.com/gdi-portal/gdi-portal/portal/internal/base/jobs"
	"github.com/gdi-portal/gdi-portal/portal/internal/record/citizen"
	"github.com/gdi-portal/gdi-portal/store"
)

// Config is what the service works with.
type Config struct {
	// Name is the municipality's, and Zone its time zone.
	Name func(context.Context) string
	Zone *time.Location

	Citizens *citizen.Service
	Blobs    *blob.Store
}

// Service exports and erases a citizen's data.
type Service struct {
	db  *store.DB
	log *slog.Logger
	cfg Config
}

// New returns the service, with its background work declared on runner.
func New(db *store.DB, runner *jobs.Runner, log *slog.Logger, cfg Config) *Service {
	s := &Service{db: db, log: log, cfg: cfg}
	runner.Loop("delete erased blobs", 10*time.Minute, func(ctx context.Context) (bool, error) { return false, s.deleteBlobs(ctx) })
	return s
}

// find returns the citizen that text names, if anything is held on them and by
// may take the action.
func (s *Service) find(ctx context.Context, by actor.Actor, action actor.Action, text string) (citizen.Citizen, error) {
	c, err := s.cfg.Citizens.Find(ctx, text)
	if err == nil {
		err = by.MayFor(action, c.ID)
	}
	if err == nil && c.ID == "" {
		err = fault.ErrNotFound
	}
	return c, err
}
