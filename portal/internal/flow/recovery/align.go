package recovery

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/gdi-portal/gdi-portal/store"
)

// GDI may have told both databases of one citizen or notice, and each then gave
// it an ID of its own. Before the merge one ID is chosen and written into both.
// The other is kept in former_ids, since links, codes and events carry it.

// The columns that hold each kind of ID, in the tables that are merged.
var (
	citizenColumns = []string{
		"citizens.id", "former_ids.id", "email_requests.citizen_id", "mandates.subject_id", "mandates.representative_id",
		"notices.citizen_id", "pdf_access.citizen_id", "filings.citizen_id", "drafts.citizen_id", "drafts.author_id",
		"alerts.recipient", "alert_items.citizen_id", "warnings.citizen_id", "audit_log.citizen_id",
	}
	noticeColumns = []string{"notices.id", "former_ids.id", "filings.in_reply_to", "drafts.in_reply_to", "alert_items.subject"}
)

// renaming returns statements that replace IDs in some columns, as a table of (former, id) says.
func renaming(update, by string, columns []string) (statements []string) {
	for _, c := range columns {
		table, column, _ := strings.Cut(c, ".")
		statements = append(statements, fmt.Sprintf(
			`%s %s SET %s = (SELECT r.id FROM %s AS r WHERE r.former = %[2]s.%[3]s) WHERE %[3]s IN (SELECT former FROM %[4]s)`, update, table, column, by))
	}
	return statements
}

// rename applies, to the private copy, the renamings noted since the last.
func (s *source) rename(ctx context.Context, columns []string) error {
	// OR REPLACE joins two rows that come to have one key.
	return s.exec(ctx, append(renaming("UPDATE OR REPLACE", "renamed", columns), `DELETE FROM renamed`)...)
}

func (s *source) noteRenamed(ctx context.Context, renamed, former []store.Row) error {
	return s.db.Write(ctx, func(tx *store.Tx) error {
		if err := tx.Insert(ctx, "renamed (former, id)", renamed); err != nil {
			return err
		}
		return tx.Insert(ctx, "former_ids (former, id)", former)
	})
}

// alignCitizens gives each of GDI's citizens the ID that they have here.
func (m *merger) alignCitizens(ctx context.Context) error {
	columns, byGDIID := []string{"id", "gdi_id"}, []string{"gdi_id"}
	err := m.other.eachBatch(ctx, "citizens", columns, func(rows []row) error {
		rows = slices.DeleteFunc(rows, func(r row) bool { return r["gdi_id"] == nil })
		sameID, err := matching(ctx, m.tx, "citizens", columns, byID, rows)
		if err != nil {
			return err
		}
		samePerson, err := matching(ctx, m.tx, "citizens", columns, byGDIID, rows)
		if err != nil {
			return err
		}
		var renamed, former []store.Row
		for _, r := range rows {
			id, person := r.text("id"), samePerson[r.key(byGDIID)]
			switch holder := sameID[id]; {
			case person != nil && holder == nil:
				renamed, former = append(renamed, store.Row{id, person["id"]}), append(former, store.Row{id, person["id"]})
			case person != nil && person["id"] != id:
				renamed = append(renamed, store.Row{id, person["id"]})
			case person == nil && holder["gdi_id"] != nil:
				// A row that was waiting for its UUID got a different one in each database. They are two people.
				renamed = append(renamed, store.Row{id, store.NewID(m.tx.Now())})
			}
		}
		return m.other.noteRenamed(ctx, renamed, former)
	})
	if err != nil {
		return err
	}
	return m.other.rename(ctx, citizenColumns)
}

// alignCountryIDs takes a country ID from a citizen of the other database if GDI
// has given it to somebody else since the restore. Otherwise they would share an inbox.
func (m *merger) alignCountryIDs(ctx context.Context) error {
	columns := []string{"id", "country_key", "country_id", "lost_keys", "gdi_id"}
	return m.other.eachBatch(ctx, "citizens", columns, func(rows []row) error {
		rows = slices.DeleteFunc(rows, func(r row) bool { return r["gdi_id"] == nil || r.text("country_id") == "" })
		holders, err := selectRows(ctx, m.tx, "citizens", columns, `country_key IN ($1) AND gdi_id IS NOT NULL`, texts(rows, "country_key"))
		if err != nil {
			return err
		}
		for _, r := range rows {
			i := slices.IndexFunc(holders, func(h row) bool {
				return h["id"] != r["id"] && h["country_key"] == r["country_key"] && h["country_id"] == r["country_id"]
			})
			if i < 0 {
				continue
			}
			there, err := matching(ctx, m.other.db, "citizens", columns, byID, holders[i:i+1])
			if err != nil {
				return err
			}
			if holder := there[holders[i].key(byID)]; holder["country_key"] == r["country_key"] || lostKeyOf(holder, r) {
				continue // they held it in the backup, and the other database knows better
			}
			apart := row{"id": r["id"], "country_id": "", "country_key": "own " + r.text("id"), "lost_keys": r.text("lost_keys") + r.text("country_key") + "\n"}
			if err := m.other.db.Write(ctx, func(tx *store.Tx) error { return updateRow(ctx, tx, "citizens", byID, columns[1:4], apart) }); err != nil {
				return err
			}
		}
		return nil
	})
}

// alignNotices gives each notice the ID of its first arrival, since an ID begins with its available_at.
func (m *merger) alignNotices(ctx context.Context) error {
	key := []string{"citizen_id", "case_id", "document_id"}
	columns := append([]string{"id", "available_at"}, key...)
	renamedHere := false
	err := m.other.eachBatch(ctx, "notices", columns, func(rows []row) error {
		same, err := matching(ctx, m.tx, "notices", columns, key, rows)
		if err != nil {
			return err
		}
		var theirs, ours []store.Row
		for _, r := range rows {
			switch live := same[r.key(key)]; {
			case live == nil || live["id"] == r["id"]:
			case r.time("available_at").Before(live.time("available_at")):
				ours, renamedHere = append(ours, store.Row{live["id"], r["id"]}), true
			default:
				theirs = append(theirs, store.Row{r["id"], live["id"]})
			}
		}
		if err := m.tx.Insert(ctx, "former_ids (former, id)", ours); err != nil {
			return err
		}
		m.report.count("former_ids", len(ours))
		return m.other.noteRenamed(ctx, theirs, theirs)
	})
	if err == nil && renamedHere {
		err = execAll(ctx, m.tx, renaming("UPDATE", "former_ids", noticeColumns))
	}
	if err != nil {
		return err
	}
	return m.other.rename(ctx, noticeColumns)
}

// alignStaff keeps a member's address as it is here, if the one that the other gave them is somebody else's.
func (m *merger) alignStaff(ctx context.Context) error {
	columns, byEmail := []string{"id", "email"}, []string{"email"}
	return m.other.eachBatch(ctx, "staff", columns, func(rows []row) error {
		members, err := matching(ctx, m.tx, "staff", columns, byID, rows)
		if err != nil {
			return err
		}
		holders, err := matching(ctx, m.tx, "staff", columns, byEmail, rows)
		if err != nil {
			return err
		}
		var marks []store.Row
		for _, r := range rows {
			if holder := holders[r.key(byEmail)]; members[r.key(byID)] != nil && holder != nil && holder["id"] != r["id"] {
				marks = append(marks, store.Row{r["id"], field("email")})
				m.report.clashes.add("staff %s keeps the address of the backup: the later one is another member's here", r["id"])
			}
		}
		return m.markOwn(ctx, marks)
	})
}
