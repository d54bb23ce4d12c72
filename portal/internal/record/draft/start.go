package draft

import (
	"context"
	"slices"

	"github.com/gdi-portal/gdi-portal/portal/internal/base/actor"
	"github.com/gdi-portal/gdi-portal/portal/internal/base/audit"
	"github.com/gdi-portal/gdi-portal/portal/internal/record/citizen"
	"github.com/gdi-portal/gdi-portal/store"
)

// Start returns by's unsent draft for c that has model's purpose. If there is
// none, it begins one with model's title, version, answers and files.
func (s *Service) Start(ctx context.Context, by actor.Actor, c citizen.Citizen, model Draft) (Draft, error) {
	if err := by.MayFor(actor.EditDraft, c.ID); err != nil {
		return Draft{}, err
	}
	authors, err := s.authorIDs(ctx, by)
	if err != nil {
		return Draft{}, err
	}
	// Asked before any file is copied, and again under the lock.
	id, err := continued(ctx, s.db, c, authors, model.Purpose)
	if err != nil {
		return Draft{}, err
	} else if id != "" {
		return s.Find(ctx, id)
	}
	now := s.db.Now()
	d := Draft{
		ID: store.NewID(now), CitizenID: c.ID, AuthorID: by.ID, UpdatedAt: now,
		Purpose: model.Purpose, Title: model.Title, VersionID: model.VersionID, Answers: model.Answers,
	}
	if d.Files, err = s.copyFiles(ctx, model.Files); err != nil {
		return Draft{}, err
	}
	err = s.db.Write(ctx, func(tx *store.Tx) (err error) {
		if err := tx.Lock(ctx, "drafts of "+c.ID); err != nil {
			return err
		}
		if id, err = continued(ctx, tx, c, authors, d.Purpose); err != nil || id != "" {
			return err
		}
		if err := insert(ctx, tx, d); err != nil {
			return err
		}
		return audit.Change(ctx, tx, by, audit.Act{Action: actor.EditDraft, CitizenID: c.ID, Target: d.ID})
	})
	if err != nil {
		return Draft{}, err
	}
	if id == "" {
		id = d.ID
	} else if err := s.deleteBlobs(ctx, d.Files); err != nil {
		return Draft{}, err
	}
	return s.Find(ctx, id)
}

// continued returns the ID of the unsent draft that has a purpose. If there is
// none, it fails unless there is room for another.
func continued(ctx context.Context, q store.Querier, c citizen.Citizen, authors []string, p Purpose) (id string, err error) {
	open, err := selectUnsent(ctx, q, c.IDs, authors)
	if i := slices.IndexFunc(open, func(d Draft) bool { return d.Purpose == p }); i >= 0 {
		return open[i].ID, err
	}
	if len(open) >= MaxOpen {
		return "", ErrTooManyDrafts
	}
	return "", err
}
