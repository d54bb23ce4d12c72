package e2e

import (
	"fmt"
	"testing"
	"time"

	"github.com/gdi-portal/gdi-portal/portal/internal/base/actor"
	"github.com/gdi-portal/gdi-portal/portal/internal/record/calendar"
	"github.com/gdi-portal/gdi-portal/portal/internal/record/notice"
	"github.com/gdi-portal/gdi-portal/store"
)

// copyNotices stores n more of each notice, each of another document.
func (w *world) copyNotices(n int) {
	w.t.Helper()
	_, err := w.db.Exec(w.t.Context(), fmt.Sprintf(`
		INSERT INTO notices (id, citizen_id, case_id, document_id, callback_id, case_number, case_reference, official_number, document_name, available_at)
		WITH RECURSIVE copies (i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM copies WHERE i < %d)
		SELECT id || i, citizen_id, case_id, document_id || i, callback_id, case_number, case_reference, official_number, document_name, available_at
		FROM notices, copies`, n))
	must(w.t, err)
}

func TestAProposedLawIsComparedWithEveryNotice(t *testing.T) {
	onBoth(t, func(t *testing.T, w *world) {
		const each = 1100 // two of these make more than one batch
		w.jumpTo("01-05 12:00")
		w.resolution(w.citizen())
		w.jumpTo("03-20 15:00")
		w.resolution(w.citizen())
		w.copyNotices(each - 1)

		days := calendar.New(w.db, w.ledger, time.FixedZone("town", -3*60*60))
		notices := notice.New(w.db, w.ledger, nil, days)
		shift := func(proposed calendar.Law) notice.Shift {
			got, err := notices.Shift(t.Context(), actor.System(), proposed)
			must(t, err)
			return got
		}
		before, err := days.Law(t.Context())
		must(t, err)
		first := before
		first.Rules = []calendar.Rule{{Clauses: calendar.Clauses{{Kind: calendar.BusinessDays, Days: 1}}, From: calendar.NewDate(2037, time.January, 1)}}
		equal(t, "a first rule", shift(first), notice.Shift{Gained: 2 * each})

		w.ruleOf2037("business-days:1")
		law, err := days.Law(t.Context())
		must(t, err)
		equal(t, "no change", shift(law), notice.Shift{})
		equal(t, "no rule", shift(before), notice.Shift{Lost: 2 * each})
		equal(t, "a holiday less", shift(law.WithoutDay(calendar.NewDate(2037, time.March, 23))), notice.Shift{Earlier: each})
		equal(t, "a holiday on the last day", shift(law.WithDays(calendar.Day{Date: calendar.NewDate(2037, time.April, 10)})), notice.Shift{Later: each})
		equal(t, "a holiday after it", shift(law.WithDays(calendar.Day{Date: calendar.NewDate(2037, time.April, 13)})), notice.Shift{})
	})
}

func TestOnlyOneOfManyReplicasClaimsAReminder(t *testing.T) {
	onBoth(t, func(t *testing.T, w *world) {
		id := get[struct{ ID string }](w, w.resolution(w.citizen())).ID
		notices := notice.New(w.db, w.ledger, nil, nil)
		const replicas = 6
		claims := make(chan []string)
		for range replicas {
			go func() {
				var claimed []string
				if err := w.db.Write(t.Context(), func(tx *store.Tx) (err error) {
					claimed, err = notices.ClaimReminders(t.Context(), tx, notice.BeforeDue, []string{id})
					return err
				}); err != nil {
					t.Error(err)
				}
				claims <- claimed
			}()
		}
		var all []string
		for range replicas {
			all = append(all, <-claims...)
		}
		equal(t, "claims", all, []string{id})
	})
}
