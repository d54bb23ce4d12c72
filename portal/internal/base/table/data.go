package table

import (
	"cmp"
	"context"
	"slices"

	"github.com/gdi-portal/gdi-portal/store"
)

const never = "false"

// dataWhere has the tables that get rows with nobody using the portal: from
// migrations, from running, or from an operator's look at it. Each has the
// condition that tells its data from those rows. In any other table every row is data.
var dataWhere = map[string]string{
	"callbacks":     `coalesce(event, '') <> 'webhook.test'`,
	"ledger_events": `type <> 'intake.gap'`,
	"audit_log":     `citizen_id IS NOT NULL`,

	"ledger_head": never, "ledger_cursors": never, "law_version": never, "municipality": never, "town": never,
	"seal_key": never, "receipt_key": never, "seal_certificates": never, "seals": never, "seal_failures": never,
	"intake_heartbeat": never, "intake_gaps": never, "intake_last_test": never, "callback_refusals": never,
	"gdi_slots": never, "gdi_line": never, "gdi_waits": never, "gdi_failure": never,
	"alerts": never, "alert_items": never, "alert_state": never,
	"tokens": never, "sign_in_failures": never, "sent_forms": never,
	"report_chunks": never, "report_progress": never, "pdf_backlog": never, "last_backup": never, "restores": never,
}

// Portable returns the tables that a copy of the database has, in the order of All.
func Portable() []Table {
	return slices.DeleteFunc(All(), func(t Table) bool { return t.Local })
}

// FirstWithData returns the name of the first of among that holds something
// which anyone would miss, or "" if none does.
func FirstWithData(ctx context.Context, db store.Querier, among []Table) (string, error) {
	for _, t := range among {
		var found bool
		if err := db.Get(ctx, &found, `SELECT EXISTS (SELECT 1 FROM `+t.Name+` WHERE `+cmp.Or(dataWhere[t.Name], "true")+`)`); err != nil {
			return "", err
		} else if found {
			return t.Name, nil
		}
	}
	return "", nil
}
