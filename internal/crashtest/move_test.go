package crashtest

import (
	"bufio"
	"strings"
	"testing"
	"time"

	"github.com/gdi-portal/gdi-portal/internal/dbtest"
	"github.com/gdi-portal/gdi-portal/internal/rig"
)

func TestAMoveThatIsKilledIsRunAgain(t *testing.T) {
	t.Parallel()
	const notices = 50
	target := dbtest.Postgres(t)
	w := newTown(t, dbtest.SQLite(t), 60, nil)
	w.open(1)
	w.notify(w.addCitizens(5), notices)
	w.flush()
	rig.Kill(w.Replicas...) // which leaves the last commits in the write-ahead log
	w.site.DatabaseURL = target.URL

	// Each kill comes later than the one before, until one is too late.
	w.killMove("schema", 20*time.Millisecond)
	for wait := time.Millisecond; w.killMove("Copying the tables", wait); {
		wait += wait/2 + time.Millisecond
	}
	said, err := w.site.Command(t.Context(), "move").CombinedOutput()
	if err != nil || !strings.Contains(string(said), "already moved") {
		t.Fatalf("move, once more: %v: %s", err, said)
	}

	w.open(1)
	w.must(w.Next().AwaitApplied(t.Context(), patience))
	listed, err := w.Next().Notices(t.Context())
	if w.must(err); len(listed) != notices {
		t.Errorf("%d notices are listed, want %d", len(listed), notices)
	}
	w.must(w.site.VerifyLedger(t.Context()))
}

// killMove runs move and kills it some time after it prints a text. It reports
// false if move had finished by then.
func (w *town) killMove(text string, wait time.Duration) bool {
	w.t.Helper()
	var complaint strings.Builder
	cmd := w.site.Command(w.t.Context(), "move")
	cmd.Stderr = &complaint
	out, err := cmd.StdoutPipe()
	w.must(err)
	w.must(cmd.Start())
	for lines := bufio.NewScanner(out); lines.Scan(); {
		if strings.Contains(lines.Text(), text) {
			defer time.AfterFunc(wait, func() { _ = cmd.Process.Kill() }).Stop() // it may have ended by itself
		}
	}
	if err = cmd.Wait(); err != nil && cmd.ProcessState.Exited() {
		w.t.Fatalf("move failed: %s", &complaint)
	}
	return err != nil
}
