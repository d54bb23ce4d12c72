package migrations

import (
	"maps"
	"slices"
	"testing"
	"testing/fstest"
)

func TestAScriptServesBothDatabasesOrComesAsAPair(t *testing.T) {
	dir := fstest.MapFS{
		"001_both.sql":          {Data: []byte("a bytea")},
		"002_pair.postgres.sql": {Data: []byte("b jsonb")},
		"002_pair.sqlite.sql":   {Data: []byte("b bigint")},
	}
	for postgres, want := range map[bool][]script{true: {{1, "a bytea"}, {2, "b jsonb"}}, false: {{1, "a blob"}, {2, "b bigint"}}} {
		if got, err := readScripts(dir, postgres); err != nil || !slices.Equal(got, want) {
			t.Errorf("scripts = %v, %v; want %v", got, err, want)
		}
		half := maps.Clone(dir)
		delete(half, "002_pair.sqlite.sql")
		if _, err := readScripts(half, postgres); err == nil {
			t.Errorf("half a pair was taken (PostgreSQL: %t)", postgres)
		}
	}
}
