package pdf

import (
	"cmp"
	"context"
	"slices"

	"github.com/gdi-portal/gdi-portal/portal/internal/base/gateway"
	"github.com/gdi-portal/gdi-portal/store"
)

// Watch has revise called whenever GDI, on any route, says which documents a
// citizen may have. It gets the portal's IDs for that citizen.
func (s *Service) Watch(revise func(ctx context.Context, citizenIDs []string, a gateway.Answer) error) {
	s.cfg.Gateway.WatchSharing(func(ctx context.Context, a gateway.Answer) {
		ids, err := s.citizenIDs(ctx, a.Citizen)
		if err == nil && len(ids) > 0 {
			err = revise(ctx, ids, a)
		}
		s.logFailure(ctx, err)
	})
}

// citizenIDs returns the portal's IDs behind an X-Citizen-ID. It leaves out the
// other spellings of a CUIL, which for GDI are other people with other cases.
func (s *Service) citizenIDs(ctx context.Context, gdiCitizen string) ([]string, error) {
	c, err := s.cfg.Citizens.Find(ctx, gdiCitizen)
	if err != nil || c.GDIRef() != gdiCitizen {
		return nil, err
	}
	if len(c.IDs) <= 1 {
		return c.IDs, nil
	}
	identities, err := s.cfg.Citizens.Identities(ctx, c.IDs)
	return slices.DeleteFunc(c.IDs, func(id string) bool { return id != c.ID && identities[id].ID != nil }), err
}

type accessRow struct {
	CitizenID  string          `db:"citizen_id"`
	CaseID     string          `db:"case_id"`
	DocumentID string          `db:"document_id"`
	Refusal    gateway.Refusal `db:"refusal"`
}

// reviseAccess applies an answer to the copies that a citizen may have. Those of
// a doubtful case are withheld until GDI says that it is still shared.
func (s *Service) reviseAccess(ctx context.Context, citizenIDs []string, a gateway.Answer) error {
	var (
		rows, changed []accessRow
		documentIDs   []string
	)
	err := s.db.Select(ctx, &rows, `
		SELECT citizen_id, case_id, document_id, `+refusalColumn+` FROM pdf_access
		WHERE citizen_id IN ($1) AND answered_at <= $2 ORDER BY citizen_id, case_id, document_id`, citizenIDs, a.AskedAt)
	for _, row := range rows {
		refusal := a.Revise(row.CaseID, row.DocumentID, row.Refusal)
		if a.DoubtfulCase != "" && row.CaseID == a.DoubtfulCase {
			refusal = cmp.Or(refusal, gateway.RefusedCase)
		}
		if refusal != row.Refusal {
			row.Refusal = refusal
			changed, documentIDs = append(changed, row), append(documentIDs, row.DocumentID)
		}
	}
	if err != nil || len(changed) == 0 {
		return err
	}
	return s.db.Write(ctx, func(tx *store.Tx) error {
		tx.AfterCommit(s.nudge)
		return counted(ctx, tx, documentIDs, func() error {
			for _, row := range changed {
				// One that is given again is due, as it may have been refused before it was copied.
				_, err := tx.Exec(ctx, `
					UPDATE pdf_access SET refusal = $4, denied = ($4 <> ''), answered_at = $5,
					                      due_at = CASE WHEN $4 = '' THEN coalesce(due_at, $5) END
					WHERE `+isRef+` AND answered_at <= $5`,
					row.CitizenID, row.CaseID, row.DocumentID, row.Refusal, a.AskedAt)
				if err != nil {
					return err
				}
			}
			return nil
		})
	})
}
