package seal

import (
	"fmt"
	"log/slog"
	"net/http/httptest"
	"os/exec"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/gdi-portal/gdi-portal/internal/dbtest"
	"github.com/gdi-portal/gdi-portal/portal/internal/base/jobs"
	"github.com/gdi-portal/gdi-portal/portal/internal/base/ledger"
	"github.com/gdi-portal/gdi-portal/portal/internal/base/seal/tsatest"
	"github.com/gdi-portal/gdi-portal/store"
)

// site is a database with a ledger, a clock and an authority.
type site struct {
	t            testing.TB
	db           *store.DB
	ledger       *ledger.Ledger
	authority    *tsatest.Authority
	authorityURL string
	elapsed      atomic.Int64
}

var start = time.Date(2026, 12, 26, 14, 5, 0, 0, time.UTC)

func newSite(t testing.TB, cfg store.Config) *site {
	s := &site{t: t}
	cfg.Now = func() time.Time { return start.Add(time.Duration(s.elapsed.Load())) }
	s.db = dbtest.Open(t, cfg)
	s.ledger = ledger.New(s.db, "https://portal.example.org/api/v1")
	var err error
	s.authority, err = tsatest.New(cfg.Now)
	must(t, err)
	server := httptest.NewServer(s.authority)
	t.Cleanup(server.Close)
	s.authorityURL = server.URL
	return s
}

func (s *site) advance(d time.Duration) { s.elapsed.Add(int64(d)) }

// open starts a replica. Tests call its passes themselves.
func (s *site) open(cfg Config) *Service {
	s.t.Helper()
	cfg.Ledger, cfg.PortalURL, cfg.Town = s.ledger, "https://portal.example.org", "Municipalidad de Añelo"
	log := slog.New(slog.DiscardHandler)
	service, err := Open(s.t.Context(), s.db, jobs.New(s.db, log), log, cfg)
	must(s.t, err)
	return service
}

func (s *site) add(n int) {
	events := make([]ledger.Event, n)
	for i := range events {
		id := fmt.Sprintf("01a2aee9-808f-7000-8000-%012d", i)
		events[i] = ledger.Event{Type: ledger.NoticeAvailable, Data: ledger.Data{
			CitizenID: id, NoticeID: id, CaseID: id, DocumentID: id, CallbackSHA256: strings.Repeat("a", 64), OfficialNumber: "RESO-2026-00000001-MSOL-OBRA",
		}}
	}
	err := s.db.Write(s.t.Context(), func(tx *store.Tx) error {
		s.ledger.Append(s.t.Context(), tx, events...)
		return nil
	})
	if err != nil {
		s.t.Error(err)
	}
}

// events returns those from first to last.
func (s *site) events(first, last int64) []ledger.Event {
	events, err := ledger.Between(s.t.Context(), s.db, first-1, last, nil)
	must(s.t, err)
	return events
}

func (s *site) exec(query string, args ...any) {
	s.t.Helper()
	_, err := s.db.Exec(s.t.Context(), query, args...)
	must(s.t, err)
}

// drain runs a pass as its loop would, until it rests.
func (s *site) drain(pass jobs.Pass) {
	s.t.Helper()
	for more := true; more; {
		var err error
		more, err = pass(s.t.Context())
		must(s.t, err)
	}
}

func (s *site) wantSealsEndAt(want string) {
	s.t.Helper()
	var got []int64
	must(s.t, s.db.Select(s.t.Context(), &got, `SELECT last_seq FROM seals ORDER BY number`))
	if fmt.Sprint(got) != want {
		s.t.Fatalf("seals end at %v, want %s", got, want)
	}
}

func (s *site) standing(service *Service) Standing {
	st, err := service.Standing(s.t.Context())
	must(s.t, err)
	return st
}

func (s *site) verify() error { return Verify(s.t.Context(), s.db, s.ledger) }

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func wantError(t testing.TB, err error, text string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), text) {
		t.Errorf("got error %v, want one with %q", err, text)
	}
}

// shell runs a script in dir, and returns what it printed.
func shell(t testing.TB, dir, script string) string {
	t.Helper()
	for _, tool := range []string{"openssl", "pdfsig"} {
		if _, err := exec.LookPath(tool); err != nil {
			dbtest.Skip(t, "install "+tool+" to run this")
		}
	}
	cmd := exec.CommandContext(t.Context(), "sh", "-ec", script)
	cmd.Dir = dir
	out, err := cmd.CombinedOutput()
	if err != nil {
		t.Errorf("%s: %v\n%s", script, err, out)
	}
	return string(out)
}
