package recovery

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"time"

	"github.com/gdi-portal/gdi-portal/portal/internal/base/actor"
	"github.com/gdi-portal/gdi-portal/portal/internal/base/ledger"
	"github.com/gdi-portal/gdi-portal/portal/internal/flow/privacy"
	"github.com/gdi-portal/gdi-portal/portal/internal/record/citizen"
	"github.com/gdi-portal/gdi-portal/store"
)

// acts is what the live portal has done to one subject, and the other never saw:
// types of event, audited actions, the fields that those changed, and the marks below.
type acts []string

func (a acts) any(kinds ...string) bool {
	return slices.ContainsFunc(kinds, func(kind string) bool { return slices.Contains(a, kind) })
}

// Marks that no record names.
const (
	// touched is a row written after the other's last sign of life.
	touched = "touched"
	// ahead is a filing that got further here.
	ahead = "ahead"
	// needsContent is a filing whose content must stay.
	needsContent = "needs content"
)

func field(name string) string { return "field " + name }

// markOwn takes rows of a subject and a kind.
func (m *merger) markOwn(ctx context.Context, marks []store.Row) error {
	return m.other.db.Write(ctx, func(tx *store.Tx) error {
		for _, mark := range marks {
			if _, err := tx.Exec(ctx, `INSERT OR IGNORE INTO own (subject, kind) SELECT $1, $2 WHERE $1 <> ''`, mark...); err != nil {
				return err
			}
		}
		return nil
	})
}

// ownActs returns the acts on the subjects of some rows.
func (m *merger) ownActs(ctx context.Context, f fate, rows []row) (map[string]acts, error) {
	if f.subject == "" {
		return nil, nil
	}
	var marks []struct {
		Subject string `db:"subject"`
		Kind    string `db:"kind"`
	}
	err := m.other.db.Select(ctx, &marks, `SELECT subject, kind FROM own WHERE subject IN ($1)`, texts(rows, f.subject))
	own := map[string]acts{}
	for _, mark := range marks {
		own[mark.Subject] = append(own[mark.Subject], mark.Kind)
	}
	return own, err
}

// noteOwnEvents reads the live ledger from where the two part.
func (m *merger) noteOwnEvents(ctx context.Context) error {
	return ledger.EachBatch(ctx, m.tx, m.graft.Common.Seq, func(events []ledger.Event) error {
		if err := ledger.UsePresentIDs(ctx, m.tx, events); err != nil {
			return err
		}
		var known, marks []store.Row
		for _, e := range events {
			if known = append(known, store.Row{e.ID}); e.Data.Origin == "" {
				marks = append(marks, store.Row{cmp.Or(e.Data.NoticeID, e.Data.RuleID, e.Data.Date, e.Data.EndpointID), e.Type})
			}
		}
		if err := m.other.db.Insert(ctx, "known_events (id)", known); err != nil {
			return err
		}
		return m.markOwn(ctx, marks)
	})
}

// weighed are the audited actions that some rule asks about.
var weighed = []actor.Action{
	actor.UpdateCitizen, actor.RegisterCitizen, actor.SetEmail, actor.ValidateCitizen, actor.EraseCitizen,
	actor.InviteStaff, actor.UpdateStaff, actor.EnrolStaff, actor.SaveProcedure, actor.DeleteProcedure,
	actor.CreateEndpoint, actor.UpdateEndpoint, actor.DeleteEndpoint, actor.RotateEndpoint,
}

// eachUnknownAct visits the rows of an action that one audit log has and another lacks.
func eachUnknownAct(ctx context.Context, has, lacks reader, action actor.Action, visit func([]row) error) error {
	return eachWhere(ctx, has, "audit_log", []string{"id", "citizen_id", "target", "fields"}, `action = '`+string(action)+`'`, func(rows []row) error {
		known, err := matching(ctx, lacks, "audit_log", byID, byID, rows)
		if err != nil {
			return err
		}
		return visit(slices.DeleteFunc(rows, func(r row) bool { return known[r.key(byID)] != nil }))
	})
}

func (m *merger) noteOwnActs(ctx context.Context) error {
	for _, action := range weighed {
		err := eachUnknownAct(ctx, m.tx, m.other.db, action, func(rows []row) error {
			var marks []store.Row
			for _, r := range rows {
				subjects := []string{r.text("target")}
				if id := r.text("citizen_id"); id != "" {
					c, err := citizen.FindIn(ctx, m.tx, id)
					if err != nil {
						return err
					}
					subjects = c.IDs
				}
				for _, subject := range subjects {
					marks = append(marks, store.Row{subject, string(action)})
					for name := range strings.SplitSeq(r.text("fields"), ",") {
						marks = append(marks, store.Row{subject, field(name)})
					}
				}
			}
			return m.markOwn(ctx, marks)
		})
		if err != nil {
			return err
		}
	}
	return nil
}

// noteOwnRows marks what has changed here with nothing on record to say so.
func (m *merger) noteOwnRows(ctx context.Context) error {
	var lastSign time.Time
	for _, query := range []string{
		`SELECT at FROM intake_heartbeat`, `SELECT at FROM audit_log ORDER BY id DESC LIMIT 1`, `SELECT updated_at FROM drafts ORDER BY 1 DESC LIMIT 1`,
	} {
		var times []*time.Time
		if err := m.other.db.Select(ctx, &times, query); err != nil {
			return err
		}
		if len(times) > 0 && times[0] != nil && times[0].After(lastSign) {
			lastSign = *times[0]
		}
	}
	for table, column := range map[string]string{"drafts": "updated_at", "endpoints": "created_at", "warnings": "created_at"} {
		err := eachWhere(ctx, m.tx, table, []string{"id", column}, "true", func(rows []row) error {
			var marks []store.Row
			for _, r := range rows {
				if r.time(column).After(lastSign) {
					marks = append(marks, store.Row{r["id"], touched})
				}
			}
			return m.markOwn(ctx, marks)
		})
		if err != nil {
			return err
		}
	}
	return nil
}

// noteNeededContent keeps a filing's content from going as the other's has, if
// the filing is unknown there or may still need it.
func (m *merger) noteNeededContent(ctx context.Context) error {
	return eachWhere(ctx, m.tx, "filing_bodies", []string{"filing_id"}, "true", func(rows []row) error {
		var finished []string
		err := m.other.db.Select(ctx, &finished, `
			SELECT id FROM filings WHERE id IN ($1) AND finished_at IS NOT NULL AND NOT EXISTS (SELECT 1 FROM own WHERE subject = id AND kind = $2)`,
			texts(rows, "filing_id"), ahead)
		if err != nil {
			return err
		}
		var marks []store.Row
		for _, id := range texts(rows, "filing_id") {
			if !slices.Contains(finished, id) {
				marks = append(marks, store.Row{id, needsContent})
			}
		}
		return m.markOwn(ctx, marks)
	})
}

// eraseAgain applies to each database the erasures that only the other has, so
// that the merge finds nothing of them to keep or to bring back.
func (m *merger) eraseAgain(ctx context.Context) error {
	erase := func(tx *store.Tx, rows []row) error {
		for _, id := range texts(rows, "citizen_id") {
			if err := privacy.EraseAgain(ctx, tx, id); err != nil {
				return err
			}
		}
		return nil
	}
	err := eachUnknownAct(ctx, m.tx, m.other.db, actor.EraseCitizen, func(rows []row) error {
		return m.other.db.Write(ctx, func(tx *store.Tx) error { return erase(tx, rows) })
	})
	if err != nil {
		return err
	}
	return eachUnknownAct(ctx, m.other.db, m.tx, actor.EraseCitizen, func(rows []row) error {
		m.report.count("erasures", len(rows))
		return erase(m.tx, rows)
	})
}
