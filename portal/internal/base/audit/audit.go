// Package audit keeps the log of who changed something, and of who looked at a
// citizen's data on the town's behalf.
//
// [Change] and [Look] check the actor's permission and write the row in one
// call, so an act cannot have one without the other. Nothing edits or deletes a
// row. The log is apart from the ledger, since it holds names and reasons.
package audit

import (
	"context"
	"fmt"
	"strings"

	"github.com/gdi-portal/gdi-portal/portal/internal/base/actor"
	"github.com/gdi-portal/gdi-portal/store"
)

// maxText is the most characters kept of a reason, a target or a query.
const maxText = 1000

// Act is what an actor does.
type Act struct {
	Action actor.Action
	// CitizenID is the portal's ID of the citizen whose data it is, if it is one's.
	CitizenID string
	// Target is the ID of the thing acted on or, for a search, its query.
	Target string
	// Reason is the actor's own words, where they are asked for any.
	Reason string
	// Fields names what was changed. Values are never recorded.
	Fields []string
}

// Change fails unless by may do act, and records it in the transaction that
// does it. Only background work goes unrecorded, by not calling this.
func Change(ctx context.Context, tx *store.Tx, by actor.Actor, act Act) error {
	if err := by.MayFor(act.Action, act.CitizenID); err != nil {
		return err
	}
	return insert(ctx, tx, by, act)
}

// Look fails unless by may see what act names, and records the look. Call it
// before anything is shown, and outside any transaction. A citizen who looks at
// their own, in the pages or through the town's backend, leaves no row.
func Look(ctx context.Context, db *store.DB, by actor.Actor, act Act) error {
	if err := by.MayFor(act.Action, act.CitizenID); err != nil {
		return err
	}
	if !by.Onlooker() && by.Kind != actor.KindRepresentative {
		return nil
	}
	return db.Write(ctx, func(tx *store.Tx) error { return insert(ctx, tx, by, act) })
}

// Search is Look for a search or a list of many citizens' data. It is one row,
// with the query.
func Search(ctx context.Context, db *store.DB, by actor.Actor, action actor.Action, query string) error {
	if err := by.May(action); err != nil {
		return err
	}
	return db.Write(ctx, func(tx *store.Tx) error { return insert(ctx, tx, by, Act{Action: action, Target: query}) })
}

func insert(ctx context.Context, tx *store.Tx, by actor.Actor, act Act) error {
	_, err := tx.Exec(ctx, `
		INSERT INTO audit_log (id, at, actor_kind, actor_id, actor_name, actor_role, actor_via, action, citizen_id, target, reason, fields)
		VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11, $12)`,
		store.NewID(tx.Now()), tx.Now(), string(by.Kind), by.ID, by.Name, string(by.RoleFor(act.Action)), by.Via,
		string(act.Action), store.Null(act.CitizenID), clip(act.Target), clip(act.Reason), strings.Join(act.Fields, ","))
	if err != nil {
		return fmt.Errorf("write the audit log: %w", err)
	}
	return nil
}

func clip(text string) string { return fmt.Sprintf("%.*s", maxText, text) }
