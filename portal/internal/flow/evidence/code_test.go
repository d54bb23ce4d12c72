package evidence

import (
	"strings"
	"testing"

	"github.com/gdi-portal/gdi-portal/internal/dbtest"
	"github.com/gdi-portal/gdi-portal/store"
)

func TestACodeIsReadAsPeopleTypeIt(t *testing.T) {
	const code = "01ABCDEFGHJKMNPQRSTVWXYZ10"
	const untidy = " oIab-cdef.ghjk mnpq\u00a0rstv wxyz lO\n"
	for typed, want := range map[string]bool{
		code: true, Grouped(code): true, untidy: true, "https://portal.example.org/verificar/" + code + "/": true,
		"": false, code[1:]: false, code + "0": false, code[:25] + "1": false, code[:25] + "U": false, strings.Repeat(code, 1000): false,
	} {
		if got, ok := ParseCode(typed); ok != want || ok && got != code {
			t.Errorf("%.60q reads as %.60q, %v", typed, got, ok)
		}
	}
}

func TestACodeIsItsDatabasesOwn(t *testing.T) {
	one, other := dbtest.Open(t, dbtest.SQLite(t)), dbtest.Open(t, dbtest.SQLite(t))
	id := store.NewID(one.Now())
	var made []string
	for _, db := range []*store.DB{one, one, other} {
		c, err := openCodes(t.Context(), db)
		if err != nil {
			t.Fatal(err)
		}
		code, err := c.of(id)
		if err != nil || c.id(code) != id {
			t.Fatalf("%s leads to %s, not %s: %v", code, c.id(code), id, err)
		}
		made = append(made, code)
	}
	if made[0] != made[1] || made[0] == made[2] {
		t.Errorf("the codes of two starts and of another database are %q", made)
	}
}
