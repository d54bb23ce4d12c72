package notice

import (
	"context"
	"fmt"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/gdi-portal/gdi-portal/portal/internal/base/actor"
	"github.com/gdi-portal/gdi-portal/portal/internal/base/audit"
	"github.com/gdi-portal/gdi-portal/portal/internal/base/fault"
	"github.com/gdi-portal/gdi-portal/portal/internal/base/ledger"
	"github.com/gdi-portal/gdi-portal/portal/internal/record/calendar"
	"github.com/gdi-portal/gdi-portal/store"
)

// SetTerm gives a notice a term of its own, in business days, in place of its
// rule's. Setting the one that it has changes nothing. The reason is kept only
// in the audit log.
func (s *Service) SetTerm(ctx context.Context, by actor.Actor, id string, days int, reason string) (Notice, error) {
	if err := by.May(actor.SetTerm); err != nil {
		return Notice{}, err
	}
	n, err := s.LookupAny(ctx, id)
	if err != nil {
		return Notice{}, err
	}
	act := n.Act(actor.SetTerm)
	act.Reason = strings.Join(strings.Fields(store.Text(reason)), " ")
	var bad []fault.Field
	if days < 1 || days > calendar.MaxDays {
		bad = append(bad, fault.Field{Name: "days", Message: fmt.Sprintf("must be a number from 1 to %d", calendar.MaxDays)})
	}
	if act.Reason == "" || utf8.RuneCountInString(act.Reason) > MaxNote {
		bad = append(bad, fault.Field{Name: "reason", Message: fmt.Sprintf("must have 1 to %d characters", MaxNote)})
	}
	if bad != nil {
		return Notice{}, fault.Invalid(bad...)
	}
	err = s.db.Write(ctx, func(tx *store.Tx) error {
		changed, err := tx.Exec(ctx, `UPDATE notices SET term_days = $2 WHERE id = $1 AND term_days <> $2`, n.ID, days)
		if err != nil || changed == 0 {
			return err
		}
		data := n.eventData().By(by)
		data.Days = strconv.Itoa(days)
		s.ledger.Append(ctx, tx, ledger.Event{Type: ledger.NoticeTermSet, Data: data})
		return audit.Change(ctx, tx, by, act)
	})
	if err != nil {
		return Notice{}, err
	}
	return s.LookupAny(ctx, id)
}
