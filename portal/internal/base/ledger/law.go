package ledger

import "context"

// OfLaw returns every change of the rules and of the calendar, oldest first.
func (l *Ledger) OfLaw(ctx context.Context) ([]Event, error) {
	// Spelt as the index's condition is, or SQLite would not use it.
	return read(ctx, l.db, `WHERE type IN ('rule.recorded', 'rule.withdrawn', 'calendar.changed') ORDER BY seq`)
}
