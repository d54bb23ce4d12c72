package report

import (
	"fmt"
	"log/slog"
	"math/rand/v2"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/gdi-portal/gdi-portal/internal/dbtest"
	"github.com/gdi-portal/gdi-portal/portal/internal/base/actor"
	"github.com/gdi-portal/gdi-portal/portal/internal/base/jobs"
	"github.com/gdi-portal/gdi-portal/portal/internal/base/ledger"
	"github.com/gdi-portal/gdi-portal/portal/internal/base/period"
	"github.com/gdi-portal/gdi-portal/portal/internal/record/procedure"
	"github.com/gdi-portal/gdi-portal/store"
)

var (
	zone  = time.FixedZone("Argentina", -3*60*60)
	start = time.Date(2026, 1, 1, 0, 0, 0, 0, zone)
)

// town is a database of notices, and the same notices in memory.
type town struct {
	t       *testing.T
	db      *store.DB
	ledger  *ledger.Ledger
	random  *rand.Rand
	notices []*sample
}

type sample struct {
	id, acronym string
	at          time.Time
	wait        *time.Duration
	withheldAt  *time.Time
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func (w *town) replica() *Service {
	runner := jobs.New(w.db, slog.New(slog.DiscardHandler))
	return New(w.db, runner, zone, procedure.New(w.db, runner, nil))
}

// moment is an hour of the first hundred days, so that many fall on a period's or a month's very edge.
func (w *town) moment() time.Time { return start.Add(time.Duration(w.random.IntN(2400)) * time.Hour) }

func (w *town) notify(n int) {
	var rows []store.Row
	var events []ledger.Event
	for range n {
		s := &sample{at: w.moment(), acronym: []string{"RESO", "CED", "IF"}[w.random.IntN(3)]}
		if w.random.IntN(10) == 0 {
			s.withheldAt = &s.at
		}
		s.id, w.notices = store.NewID(s.at), append(w.notices, s)
		rows = append(rows, store.Row{s.id, "", "", s.id, "", "", "", s.acronym + "-2026-1", "", s.at, s.withheldAt})
		events = append(events, ledger.Event{Type: ledger.NoticeAvailable, Data: ledger.Data{NoticeID: s.id}})
	}
	must(w.t, w.db.Write(w.t.Context(), func(tx *store.Tx) error {
		w.ledger.Append(w.t.Context(), tx, events...)
		return tx.Insert(w.t.Context(), `notices (id, citizen_id, case_id, document_id, callback_id,
			case_number, case_reference, official_number, document_name, available_at, withheld_at)`, rows)
	}))
}

func (w *town) open(n int) {
	must(w.t, w.db.Write(w.t.Context(), func(tx *store.Tx) error {
		for range n {
			s := w.notices[w.random.IntN(len(w.notices))]
			s.wait = new(time.Duration(w.random.IntN(1e6)) * time.Second)
			w.ledger.Append(w.t.Context(), tx, ledger.Event{Type: ledger.NoticeOpened, Data: ledger.Data{NoticeID: s.id}})
			if _, err := tx.Exec(w.t.Context(), `UPDATE notices SET opened_at = $2 WHERE id = $1`, s.id, s.at.Add(*s.wait)); err != nil {
				return err
			}
		}
		return nil
	}))
}

// plainCount gives the figures of all, of each month and of each type, the slow way.
func (w *town) plainCount(p period.Period) map[string]Notices {
	figures, waits := map[string]Notices{}, map[string][]time.Duration{}
	for _, s := range w.notices {
		if s.at.Before(p.Since) || !p.Until.IsZero() && !s.at.Before(p.Until) {
			continue
		}
		for _, key := range []string{"all", s.at.Format("2006-01"), s.acronym} {
			f := figures[key]
			if f.Available++; s.wait != nil {
				f.Opened, f.Reached, waits[key] = f.Opened+1, f.Reached+1, append(waits[key], *s.wait)
			}
			if s.withheldAt != nil {
				f.Withheld++
			}
			figures[key] = f
		}
	}
	for key, sorted := range waits {
		slices.Sort(sorted)
		f := figures[key]
		f.MedianToOpen = new(((sorted[(len(sorted)-1)/2] + sorted[len(sorted)/2]) / 2).Truncate(time.Second))
		figures[key] = f
	}
	return figures
}

func (w *town) check(s *Service, p period.Period) {
	// The zero time is an open end when it is written out, too.
	summary, err := s.Summary(w.t.Context(), actor.System(), p.Since.Format(time.RFC3339), p.Until.Format(time.RFC3339))
	if err != nil {
		w.t.Error(err)
	}
	got := map[string]Notices{}
	if summary.Notices.Available > 0 {
		got["all"] = summary.Notices
	}
	for _, m := range summary.Months {
		got[m.Start.Format("2006-01")] = m.Notices
	}
	for _, t := range summary.Types {
		got[t.Acronym] = t.Notices
	}
	if diff := cmp.Diff(w.plainCount(p), got); diff != "" {
		w.t.Errorf("with %d notices, in %v (-want +got):\n%s", len(w.notices), p, diff)
	}
}

// Notices arrive out of order and are opened at random, so chunks go stale and
// are split, while two replicas report at once.
func TestReportsAgreeWithAPlainCount(t *testing.T) {
	dbtest.Each(t, func(t *testing.T, cfg store.Config) {
		db := dbtest.Open(t, cfg)
		w := &town{t: t, db: db, ledger: ledger.New(db, "https://portal.example.org"), random: rand.New(rand.NewPCG(1, 2))}
		one, other := w.replica(), w.replica()
		w.check(one, period.Period{})
		for _, arriving := range []int{100, 900, 1, 1, 0, 700} {
			w.notify(arriving)
			w.open(60)
			since := w.moment()
			var both sync.WaitGroup
			both.Go(func() { w.check(one, period.Period{}) })
			both.Go(func() { w.check(other, period.Period{Since: since, Until: since.Add(700 * time.Hour)}) })
			both.Wait()
		}
		for _, p := range []period.Period{{Until: w.moment()}, {Since: w.moment()}, {Until: start.AddDate(-100, 0, 0)}, {Since: start.AddDate(-100, 0, 0), Until: start.AddDate(7000, 0, 0)}} {
			w.check(one, p)
		}

		state := func() (s struct{ Chunks, Turn int }) {
			must(t, db.Get(t.Context(), &s, `SELECT (SELECT count(*) FROM report_chunks) AS chunks, turn FROM report_progress`))
			return s
		}
		before := state()
		if w.check(one, period.Period{}); before.Chunks < len(w.notices)/chunkSize || state() != before {
			t.Errorf("with nothing new, a report took the chunks from %+v to %+v", before, state())
		}

		_, err := db.Exec(t.Context(), `DELETE FROM report_chunks`)
		must(t, err)
		for more := true; more; {
			more, err = other.packAhead(t.Context())
			must(t, err)
		}
		if got := state().Chunks; got != len(w.notices)/chunkSize {
			t.Errorf("the background packed %d notices in %d chunks", len(w.notices), got)
		}
		w.open(5)
		w.check(one, period.Period{})
	})
}

// More is new, and then more is stale, than one step takes.
func TestABacklogIsPackedInSteps(t *testing.T) {
	db := dbtest.Open(t, dbtest.SQLite(t))
	w := &town{t: t, db: db, ledger: ledger.New(db, "https://portal.example.org"), random: rand.New(rand.NewPCG(3, 4))}
	w.notify((staleBatch + 3) * chunkSize)
	w.check(w.replica(), period.Period{})
	w.open(300)
	w.check(w.replica(), period.Period{})
}

func TestADamagedChunkIsAnErrorAndNoPanic(t *testing.T) {
	whole := facts{[]kind{{"RESO", "poda"}}, []fact{{at: start.UnixMicro(), wait: 1 << 20, marks: timed}}}.encode()
	for _, b := range [][]byte{nil, whole[:3], whole[:len(whole)-1], {2, 2}, {0, 0, 0, 0, 0}} {
		if err := new(facts).decode(b); err == nil {
			t.Errorf("% x was taken", b)
		}
	}
}

func TestATypeIsTheAcronymThatStartsANumber(t *testing.T) {
	for number, want := range map[string]string{
		"RESO-2026-00000012-SOL": "RESO", " reso -1": "RESO", "": "", "RESO": "", "20-12345678-3": "", "Ana Ejemplo-1": "", fmt.Sprintf("A%020d-1", 0): "",
	} {
		if got := acronymOf(number); got != want {
			t.Errorf("%q has type %q, want %q", number, got, want)
		}
	}
}
