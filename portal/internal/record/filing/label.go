package filing

import (
	"context"

	"github.com/gdi-portal/gdi-portal/portal/internal/base/fault"
	"github.com/gdi-portal/gdi-portal/portal/internal/base/gdiid"
)

// Label is what names a filing in somebody else's list.
type Label struct {
	ID         string `db:"id"`
	DocumentID string `db:"document_id"`
	Reference  string `db:"reference"`
}

// Labels returns those of the citizens' filings whose own ID or document's is
// among ids. It takes no actor: it is for naming what the audit log refers to.
func (s *Service) Labels(ctx context.Context, citizenIDs, ids []string) (labels []Label, err error) {
	err = s.db.Select(ctx, &labels, `
		SELECT id, document_id, reference FROM filings WHERE citizen_id IN ($1) AND (id IN ($2) OR document_id IN ($2))`, citizenIDs, ids)
	return labels, err
}

// Owner returns the portal's ID of the citizen whose filing it is, or
// fault.ErrNotFound. It takes no actor: it is for choosing whom to act for.
func (s *Service) Owner(ctx context.Context, id string) (citizenID string, err error) {
	err = s.db.Get(ctx, &citizenID, `SELECT citizen_id FROM filings WHERE id = $1`, gdiid.Clean(id))
	return citizenID, fault.OrNotFound(err)
}
