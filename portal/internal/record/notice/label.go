package notice

import "context"

// Label is what names a notice in somebody else's list.
type Label struct {
	ID       string   `db:"id"`
	Case     Case     `db:"case"`
	Document Document `db:"document"`
}

// Labels returns those of the citizens' notices whose own ID, document's or case's
// is among ids. It takes no actor: it is for naming what the audit log refers to.
func (s *Service) Labels(ctx context.Context, citizenIDs, ids []string) (labels []Label, err error) {
	err = s.db.Select(ctx, &labels, `
		SELECT id, case_id AS "case.id", case_number AS "case.number",
			document_id AS "document.id", document_name AS "document.name", official_number AS "document.official_number"
		FROM notices WHERE citizen_id IN ($1) AND (id IN ($2) OR document_id IN ($2) OR case_id IN ($2)) ORDER BY id`, citizenIDs, ids)
	return labels, err
}
