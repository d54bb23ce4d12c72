package ledger

import "context"

// OfCopy returns the events that archived a document's PDF, oldest first. They name no citizen.
func (l *Ledger) OfCopy(ctx context.Context, documentID string) ([]Event, error) {
	// Spelt as each database's index is, or it would not be used.
	document := `line ->> '$.data.document_id'`
	if l.db.Postgres() {
		document = `CAST(line AS json) #>> '{data,document_id}'`
	}
	return read(ctx, l.db, `WHERE type = 'document.archived' AND (`+document+`) = $1 ORDER BY seq`, plain(documentID))
}
