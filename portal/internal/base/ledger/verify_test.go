package ledger

import (
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"os"
	"slices"
	"strings"
	"testing"
	"testing/iotest"

	"golang.org/x/text/encoding/unicode"

	"github.com/gdi-portal/gdi-portal/internal/dbtest"
	"github.com/gdi-portal/gdi-portal/store"
)

// sampleHead is what the Python in docs/ledger.md prints for testdata/export.jsonl.
const sampleHead = "3:73703ffc192c7e9438252645bdf644521bb11ba72779179c5e2807188242f523"

func sample(t testing.TB) string {
	t.Helper()
	file, err := os.ReadFile("testdata/export.jsonl")
	if err != nil {
		t.Fatal(err)
	}
	return string(file)
}

func wantDamage(t *testing.T, err error, seq int64, cause string) {
	t.Helper()
	if e, ok := errors.AsType[*DamageError](err); !ok || e.Seq != seq || !strings.Contains(e.Cause, cause) {
		t.Errorf("got %v, want seq %d and %q", err, seq, cause)
	}
}

func TestExportVerifiesHoweverItWasSaved(t *testing.T) {
	t.Parallel()
	file := sample(t)
	var reserialised bytes.Buffer
	for line := range strings.Lines(file) {
		var event any
		if err := json.Unmarshal([]byte(line), &event); err != nil {
			t.Fatal(err)
		}
		pretty, _ := json.MarshalIndent(event, "", "  ")
		reserialised.Write(pretty)
	}
	utf16, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(file)
	for name, saved := range map[string]string{
		"as written":       file,
		"no final newline": strings.TrimSpace(file),
		"BOM, CRLF, blank": "\ufeff" + strings.ReplaceAll(file, "\n", "\r\n\r\n"),
		"UTF-16":           utf16,
		"re-serialised":    reserialised.String(),
		"escaped":          strings.NewReplacer("/", `\/`, "Ñ", `\u00d1`).Replace(file),
	} {
		if head, err := VerifyExport(strings.NewReader(saved), nil); err != nil || head.String() != sampleHead {
			t.Errorf("%s: %v, %v", name, head, err)
		}
	}
}

func TestDamagedExportNamesTheFirstBadSeq(t *testing.T) {
	t.Parallel()
	l := open(t, dbtest.SQLite(t))
	add(t, l, notices(5)...)
	lines := slices.Collect(strings.Lines(export(t, l)))
	edit := func(old, replacement string) string { return strings.Replace(lines[2], old, replacement, 1) }
	for _, c := range []struct{ name, third, cause string }{
		{"edited", edit("IF-2026-3", "IF-2026-9"), "was changed"},
		{"removed", "", "seq 4 stands"},
		{"swapped", lines[3] + lines[2], "seq 4 stands"},
		{"the one before repeated", lines[1], "seq 2 stands"},
		{"key added", edit(`"data":{`, `"data":{"note":"x",`), "was changed"},
		{"null added", edit(`"data":{`, `"data":{"case_id":null,`), "was changed"},
		{"key removed", edit(`"citizen_id":"c-1",`, ""), "was changed"},
		{"key in capitals", edit(`"type"`, `"Type"`), "was changed"},
		{"key repeated", edit(`{`, `{"type":"notification.acknowledged",`), "same key twice"},
		{"key added to the evidence", edit(`"seq":3`, `"seq":3,"note":"x"`), "evidence"},
		{"seq as text", edit(`"seq":3`, `"seq":"3"`), "evidence"},
		{"hash changed", edit(`"hash":"`, `"hash":"0`), "was changed"},
		{"prev_hash changed", edit(`"prev_hash":"`, `"prev_hash":"0`), "prev_hash"},
		{"other encoding", edit("Ñ", "\xd1"), "was changed"},
		{"half a line", lines[2][:60] + "\n", "not valid JSON"},
		{"a log line", "level=INFO msg=done\n", "not valid JSON"},
		{"an array", "[]\n", "not a JSON object"},
		{"nested without end", strings.Repeat(`{"a":`, 1000), "deep nesting"},
	} {
		t.Run(c.name, func(t *testing.T) {
			head, err := VerifyExport(strings.NewReader(lines[0]+lines[1]+c.third+lines[3]+lines[4]), nil)
			wantDamage(t, err, 3, c.cause)
			if head.Seq != 2 {
				t.Errorf("reached %v, want seq 2", head)
			}
		})
	}

	_, err := VerifyExport(strings.NewReader(lines[0]+lines[1][:90]), nil)
	wantDamage(t, err, 2, "cut short")
	_, err = VerifyExport(strings.NewReader(lines[0]+`{"id":"`+strings.Repeat("x", maxEvent+8192)), nil)
	wantDamage(t, err, 2, "longer than")
	_, err = VerifyExport(io.MultiReader(strings.NewReader(lines[0]), iotest.ErrReader(os.ErrClosed)), nil)
	if !errors.Is(err, os.ErrClosed) {
		t.Errorf("a failed read gave %v", err)
	}
}

func TestDamagedDatabaseNamesTheFirstBadSeq(t *testing.T) {
	dbtest.Each(t, func(t *testing.T, cfg store.Config) {
		l := open(t, cfg)
		for _, c := range []struct {
			sql   string
			seq   int64
			cause string
		}{
			{`UPDATE ledger_events SET line = replace(line, 'IF-2026', 'IF-2025') WHERE seq >= 3`, 3, "was changed"},
			{`DELETE FROM ledger_events WHERE seq = 3`, 3, "seq 4 stands"},
			{`DELETE FROM ledger_events WHERE seq = 1`, 1, "seq 2 stands"},
			{`UPDATE ledger_events SET seq = -seq WHERE seq IN (3, 4); UPDATE ledger_events SET seq = 7 + seq WHERE seq < 0`, 3, "seq 4 stands"},
			{`UPDATE ledger_events SET seq = 9 WHERE seq = 5`, 5, "stored under seq 9"},
			{`UPDATE ledger_events SET seq = 0 WHERE seq = 1`, 1, "stored under seq 0"},
			{`UPDATE ledger_events SET type = 'notification.opened' WHERE seq = 3`, 3, "type column"},
			{`UPDATE ledger_events SET notification_id = NULL WHERE seq = 3`, 3, "notification_id column"},
			{`UPDATE ledger_events SET line = '' WHERE seq = 3`, 3, "empty"},
			{`UPDATE ledger_events SET line = line || '{}' WHERE seq = 3`, 3, "follows"},
			{`DELETE FROM ledger_events WHERE seq >= 4`, 4, "cut off before the database's head row"},
			{`UPDATE ledger_head SET hash = 'x'`, 5, "head row has x"},
			{`UPDATE ledger_head SET seq = 0, hash = '` + genesis.Hash + `'`, 1, "past the database's head row"},
		} {
			reset(t, l)
			add(t, l, notices(5)...)
			if _, err := l.db.Exec(t.Context(), c.sql); err != nil {
				t.Fatal(err)
			}
			_, err := l.Verify(t.Context(), nil)
			wantDamage(t, err, c.seq, c.cause)
		}
	})
}

func reset(t *testing.T, l *Ledger) {
	t.Helper()
	if _, err := l.db.Exec(t.Context(), `DELETE FROM ledger_events; UPDATE ledger_head SET seq = 0, hash = '`+genesis.Hash+`'`); err != nil {
		t.Fatal(err)
	}
}

func TestHeadKeptElsewhereShowsACutOrRehashedChain(t *testing.T) {
	dbtest.Each(t, func(t *testing.T, cfg store.Config) {
		l := open(t, cfg)
		both := func(want *Head) []error {
			_, inDatabase := l.Verify(t.Context(), want)
			_, inExport := VerifyExport(strings.NewReader(export(t, l)), want)
			return []error{inDatabase, inExport}
		}
		if err := errors.Join(both(&genesis)...); err != nil {
			t.Errorf("an empty ledger: %v", err)
		}
		add(t, l, notices(5)...)
		kept, err := l.Head(t.Context())
		if err != nil {
			t.Fatal(err)
		}
		add(t, l, notices(1100)...)
		if err := errors.Join(both(&kept)...); err != nil {
			t.Errorf("a chain that has grown: %v", err)
		}
		if head, err := VerifyExport(strings.NewReader(export(t, l)), nil); err != nil || head.Seq != 1105 {
			t.Errorf("the export reaches %v, %v", head, err)
		}

		reset(t, l)
		add(t, l, notices(3)...)
		for _, err := range both(&kept) {
			wantDamage(t, err, 4, "cut off before the given head")
		}
		add(t, l, notices(3)...)
		if err := errors.Join(both(nil)...); err != nil {
			t.Errorf("a re-hashed chain is sound in itself, but: %v", err)
		}
		for _, err := range both(&kept) {
			wantDamage(t, err, 5, "rewritten")
		}
		for _, err := range both(&Head{Hash: kept.Hash}) {
			wantDamage(t, err, 0, "given head")
		}
	})
}

// Whatever reaches the sample's head must say what the sample says.
func FuzzVerifyExport(f *testing.F) {
	file := sample(f)
	f.Add(file)
	f.Add("\ufeff" + strings.ReplaceAll(file, "\n", "\r\n"))
	f.Add(`{"evidence":{"seq":1,"hash":{},"prev_hash":null},"a":{"b":1e999}}`)
	meaning := func(export string) string {
		var all []any
		for decoder := json.NewDecoder(strings.NewReader(strings.TrimPrefix(export, "\ufeff"))); decoder.More(); {
			var event any
			if decoder.Decode(&event) != nil {
				return "not JSON"
			}
			all = append(all, event)
		}
		text, _ := json.Marshal(all)
		return string(text)
	}
	want := meaning(file)
	f.Fuzz(func(t *testing.T, export string) {
		head, err := VerifyExport(strings.NewReader(export), nil)
		if e, ok := errors.AsType[*DamageError](err); err != nil && (!ok || e.Seq != head.Seq+1) {
			t.Fatalf("reached %v and failed with %v", head, err)
		}
		if err == nil && head.String() == sampleHead && meaning(export) != want {
			t.Fatal("an export with other content verifies")
		}
	})
}

func BenchmarkVerifyExport(b *testing.B) {
	l := open(b, dbtest.SQLite(b))
	add(b, l, notices(10_000)...)
	file := export(b, l)
	for b.Loop() {
		if _, err := VerifyExport(strings.NewReader(file), nil); err != nil {
			b.Fatal(err)
		}
	}
	b.ReportMetric(float64(b.N)*10_000/b.Elapsed().Seconds(), "events/s")
}
