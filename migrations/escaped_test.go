package migrations_test

import (
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/gdi-portal/gdi-portal/internal/dbtest"
	"github.com/gdi-portal/gdi-portal/internal/gditext"
	"github.com/gdi-portal/gdi-portal/store"
)

func TestStoredTextIsDecodedAsNewTextIs(t *testing.T) {
	script, err := os.ReadFile("015_callbacks.sql")
	if err != nil {
		t.Fatal(err)
	}
	_, decoding, _ := strings.Cut(string(script), "\nUPDATE notices")
	const escaped = "Pérez &amp; Hijos &lt;&gt;&quot;&#39;&#x27;&nbsp;&amp;lt; &amp;amp; Obras&notas;"
	dbtest.Each(t, func(t *testing.T, cfg store.Config) {
		db := dbtest.Open(t, cfg)
		for _, insert := range []string{
			`INSERT INTO notices (id, citizen_id, case_id, document_id, callback_id, case_number, case_reference, document_name, available_at)
			 VALUES ('n', 'c', 'k', 'd', 'b', '', $1, $1, '2026-11-03')`,
			`INSERT INTO citizens (id, full_name) VALUES ('c', $1)`,
			`UPDATE municipality SET name = $1`,
		} {
			if _, err := db.Exec(t.Context(), insert, escaped); err != nil {
				t.Fatal(err)
			}
		}
		if _, err := db.SQL().ExecContext(t.Context(), "UPDATE notices"+decoding); err != nil {
			t.Fatal(err)
		}
		var got []string
		err := db.Select(t.Context(), &got, `SELECT case_reference FROM notices UNION SELECT document_name FROM notices
			UNION SELECT full_name FROM citizens UNION SELECT name FROM municipality`)
		if want := []string{gditext.Unescape(escaped)}; err != nil || !slices.Equal(got, want) {
			t.Errorf("got %q, %v; want %q", got, err, want)
		}
	})
}
