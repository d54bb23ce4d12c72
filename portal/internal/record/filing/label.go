package filing

import "context"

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
