package store_test

import (
	"strings"
	"testing"

	"github.com/gdi-portal/gdi-portal/internal/dbtest"
	"github.com/gdi-portal/gdi-portal/store"
)

func TestListsOfAnyLength(t *testing.T) {
	dbtest.Each(t, func(t *testing.T, cfg store.Config) {
		db := open(t, cfg)
		must(t, db.Insert(t.Context(), "things (id)", []store.Row{{"a"}, {"b"}, {"c"}}))
		for _, c := range []struct {
			list    []string
			in, out string
		}{{nil, "", "abc"}, {[]string{}, "", "abc"}, {[]string{"b"}, "b", "ac"}, {[]string{"c", `"{,'`, "a"}, "ac", "b"}} {
			for condition, want := range map[string]string{
				"id IN ($2)":                     c.in,
				"id in( $2 )":                    c.in,
				"NOT (id NOT IN ($2))":           c.in,
				"id NOT IN ($2)":                 c.out,
				"id not\n\tin ($2)":              c.out,
				"NOT (id IN ($2))":               c.out,
				"(id IN ($2) OR id NOT IN ($2))": "abc",
			} {
				var ids []string
				err := db.Select(t.Context(), &ids, `SELECT id FROM things WHERE id NOT IN ($1) AND `+condition+` ORDER BY id`, []string{"z"}, c.list)
				if got := strings.Join(ids, ""); got != want || err != nil {
					t.Errorf("%s with %q = %q, %v; want %q", condition, c.list, got, err, want)
				}
			}
		}
	})
}
