package e2e

import (
	"net/url"
	"testing"

	"github.com/gdi-portal/gdi-portal/store"
)

func TestSearchesFindTheSameWhateverHasBeenIndexed(t *testing.T) {
	onBoth(t, func(t *testing.T, w *world) {
		n := w.known("27333444556", "Ángela Núñez")
		w.known("20351234564", "José Paz")
		filed := w.file(n.Citizen.ID, plainFiling).reaches("signed")
		finds := func(when, name, word string) {
			t.Helper()
			for _, query := range []string{n.Documents[0].OfficialNumber, *filed.OfficialNumber, "344455"} {
				equal(t, when+": "+query, w.found(query, "50"), name)
			}
			for _, query := range []string{word, "344455", *filed.OfficialNumber} {
				equal(t, when+": filings with "+query, len(items[overview](w, "/admin/filings?q="+url.QueryEscape(query))), 1)
			}
		}
		w.settle()
		finds("indexed", "Ángela Núñez", "unez")

		// As after an upgrade.
		must(t, w.db.Write(t.Context(), func(tx *store.Tx) error {
			_, err := tx.Exec(t.Context(), `DELETE FROM fragments; DELETE FROM ledger_cursors WHERE name = 'numbers';
				UPDATE filings SET indexed_numbers = ''; UPDATE citizens SET indexed = false`)
			return err
		}))
		finds("not indexed", "Ángela Núñez", "unez")

		w.register("27333444556", `{"full_name":"Ángela Quiroga"}`)
		w.settle()
		finds("renamed", "Ángela Quiroga", "iroga")
		equal(t, "filings by the old name", len(items[overview](w, "/admin/filings?q=unez")), 0)
	})
}
