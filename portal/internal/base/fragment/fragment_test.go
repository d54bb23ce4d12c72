package fragment

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/gdi-portal/gdi-portal/internal/dbtest"
	"github.com/gdi-portal/gdi-portal/store"
)

func TestEveryRowWithTheTextIsACandidate(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	some := func(alphabet string, n int) (text string) {
		for range n {
			text += string([]rune(alphabet)[random.IntN(len([]rune(alphabet)))])
		}
		return text
	}
	texts := map[string]string{"long": strings.Repeat("12345", 1000), "year": "EE-2026-X"}
	for i := range 60 {
		texts[fmt.Sprint("row", i)] = fmt.Sprintf("%s-2026-%s-%s %s", some("ABC", 4), some("0123456789", 1+i%13), some("012", 6), some("abcdñ1 ", 14))
	}
	dbtest.Each(t, func(t *testing.T, cfg store.Config) {
		db := dbtest.Open(t, cfg)
		index(t, db, Filings, texts)
		narrowedCount := 0
		for id, text := range texts {
			for from := len(id) % 3; from < min(len(text), 40); from += 7 {
				part := strings.ToValidUTF8(text[from:min(len(text), from+4+from%6)], "")
				ids, narrowed, err := Filings.Find(t.Context(), db, part, []string{"waiting"})
				if err != nil {
					t.Fatal(err)
				} else if !narrowed {
					continue
				}
				narrowedCount++
				for id, text := range texts {
					if strings.Contains(text, part) && !slices.Contains(ids, id) || !slices.Contains(ids, "waiting") {
						t.Fatalf("%q is in %.60q, but the candidates are %v", part, text, ids)
					}
				}
			}
		}
		if narrowedCount < len(texts) {
			t.Errorf("only %d searches were narrowed", narrowedCount)
		}
	})
}

func TestOnlyRareTextNarrowsASearch(t *testing.T) {
	dbtest.Each(t, func(t *testing.T, cfg store.Config) {
		db := dbtest.Open(t, cfg)
		texts := map[string]string{"rare": "poda 7777000 kermes 98765432"}
		for i := range Many {
			texts[fmt.Sprint(i)] = "poda 7777000"
		}
		index(t, db, Filings, texts)
		for text, want := range map[string]string{
			"erme": "[rare] true", "6543": "[rare] true", "7777000-8765": "[rare] true", "zabaleta": "[] true", "8766": "[] true",
			"poda": "[] false", "7700": "[] false", "2026": "[] false", "er 654": "[] false",
		} {
			if ids, narrowed, err := Filings.Find(t.Context(), db, text, nil); err != nil || fmt.Sprint(ids, narrowed) != want {
				t.Errorf("%q gives %v %v (%v), not %s", text, ids, narrowed, err, want)
			}
		}
		if _, narrowed, err := Filings.Find(t.Context(), db, "erme", make([]string, Many)); err != nil || narrowed {
			t.Errorf("narrowed (%v) while some rows that wait for the index are unknown", err)
		}
	})
}

func index(t *testing.T, db *store.DB, k Kind, texts map[string]string) {
	t.Helper()
	if err := db.Write(t.Context(), func(tx *store.Tx) error { return k.Index(t.Context(), tx, texts) }); err != nil {
		t.Fatal(err)
	}
}
