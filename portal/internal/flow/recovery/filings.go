package recovery

import (
	"context"
	"slices"
	"strings"

	"github.com/gdi-portal/gdi-portal/portal/internal/record/filing"
	"github.com/gdi-portal/gdi-portal/store"
)

// adaptFiling leaves the search's index as it is here, to be brought up to date in the background.
func adaptFiling(p pair) { p.other["indexed_numbers"] = p.live.text("indexed_numbers") }

// mergeFiling takes the filing whole from the database in which it got further.
// Which of two repeats has the keys is settled once, and stays.
var mergeFiling = unlessOwn(ahead).filled("replaced_by").filled("twin_id").earliest("signed_at").but(keepLive, "client_key", "draft_id")

// mergeAttempt follows its filing, unless the other side knows more of what GDI did with it.
func mergeAttempt(p pair) row {
	if live, other := p.live.text("document_id"), p.other.text("document_id"); live != "" && other != "" && live != other {
		return p.pick(p.own.any(ahead)) // keepBothDocuments sees to the one that is displaced
	}
	known := func(r row) int { return slices.Index([]string{"queued", "failed", "signed"}, r.text("status")) }
	merged := p.pick(known(p.live) > known(p.other) || known(p.live) == known(p.other) && p.own.any(ahead))
	if merged.text("document_id") == "" { // a send that went unanswered in either may have been signed
		return merged.with(p.pick(p.live.number("unanswered") > p.other.number("unanswered")), "unanswered", "key_fingerprint")
	}
	return merged
}

// mergeSignature prefers the side that knows the document's filing. An outcome
// that reached only the other has not been applied to it, and must still be news when GDI is asked.
func mergeSignature(p pair) row {
	if (p.live["filing_id"] == nil) != (p.other["filing_id"] == nil) {
		return p.pick(p.live["filing_id"] != nil)
	}
	return furthest("status", "queued", "failed", "signed").filled("official_number").but(keepLive, "filing_id")(p)
}

// repeat is two filings with one client key or one draft: the restored portal
// took the request for new.
type repeat struct {
	// column is the key that they share, and value its value.
	column, value string
	live, other   string
	// same says that they also ask for the same. A caller may have used its key again for something else.
	same bool
}

// alignFilings notes where each filing has got further, and finds the repeats.
func (m *merger) alignFilings(ctx context.Context) error {
	columns := []string{"id", "client_key", "draft_id", "request_sha256"}
	return m.other.eachBatch(ctx, "filings", columns, func(rows []row) error {
		compared, err := filing.Compare(ctx, m.tx, m.other.db, texts(rows, "id"))
		if err != nil {
			return err
		}
		var marks []store.Row
		for _, c := range compared {
			rows = slices.DeleteFunc(rows, func(r row) bool { return r.text("id") == c.ID })
			if c.Ahead {
				marks = append(marks, store.Row{c.ID, ahead})
			}
			if c.Forked() {
				m.forked = append(m.forked, c)
			}
			if c.Documents != nil {
				m.report.clashes.add("filing %s was signed twice, as %s", c.ID, strings.Join(c.Documents, " and "))
			}
			if c.Cases != nil {
				m.report.clashes.add("filing %s has two cases, %s", c.ID, strings.Join(c.Cases, " and "))
			}
		}
		for _, r := range rows {
			if err := m.findRepeat(ctx, r); err != nil {
				return err
			}
		}
		return m.markOwn(ctx, marks)
	})
}

// noKey is what each of a filing's unique keys holds when it has none.
var noKey = row{"client_key": nil, "draft_id": ""}

// findRepeat takes from a filing that only the other has any key that a live filing holds.
func (m *merger) findRepeat(ctx context.Context, theirs row) error {
	for column, none := range noKey {
		if theirs[column] == none {
			continue
		}
		var ours []struct {
			ID      string `db:"id"`
			Request string `db:"request_sha256"`
		}
		if err := m.tx.Select(ctx, &ours, `SELECT id, request_sha256 FROM filings WHERE `+column+` <> '' AND `+column+` = $1`, theirs[column]); err != nil {
			return err
		} else if len(ours) == 0 {
			continue
		}
		m.repeats = append(m.repeats, repeat{
			column: column, value: theirs.text(column), live: ours[0].ID, other: theirs.text("id"),
			same: column == "draft_id" || ours[0].Request == theirs.text("request_sha256"),
		})
		if _, err := m.other.db.Exec(ctx, `UPDATE filings SET `+column+` = $2 WHERE id = $1`, theirs["id"], none); err != nil {
			return err
		}
	}
	return nil
}

// keepBothDocuments loses sight of no document that GDI made for either database.
func (m *merger) keepBothDocuments(ctx context.Context) error {
	for _, c := range m.forked {
		events, err := c.KeepRivals(ctx, m.tx)
		if err != nil {
			return err
		}
		if err := m.graft.Append(ctx, events...); err != nil {
			return err
		}
	}
	return nil
}

// settleRepeats lets only one of each two go on, and gives it the key.
func (m *merger) settleRepeats(ctx context.Context) error {
	for _, r := range m.repeats {
		if !r.same {
			m.report.clashes.add("filings %s and %s differ and were sent with one Idempotency-Key, which stays with the second", r.other, r.live)
			continue
		}
		settled, err := filing.SettleRepeat(ctx, m.tx, r.live, r.other)
		if err != nil {
			return err
		}
		switch {
		case settled.SignedTwice:
			m.report.clashes.add("filing %s repeats %s, and both were signed", settled.Extra, settled.Kept)
		case settled.MayBeSigned:
			m.report.clashes.add("filing %s repeats %s, and GDI may yet sign it too", settled.Extra, settled.Kept)
		default:
			m.report.clashes.add("filing %s repeats %s, and goes no further", settled.Extra, settled.Kept)
		}
		for _, holder := range []row{{"id": settled.Extra, r.column: noKey[r.column]}, {"id": settled.Kept, r.column: r.value}} {
			if err := updateRow(ctx, m.tx, "filings", byID, []string{r.column}, holder); err != nil {
				return err
			}
		}
		if err := m.graft.Append(ctx, settled.Events...); err != nil {
			return err
		}
	}
	return nil
}
