package intake

import (
	"errors"
	"fmt"
	"os"
	"testing"

	"golang.org/x/sync/semaphore"
)

func TestAFullSpoolDropsItsOldestBodyAndLeavesNoFile(t *testing.T) {
	t.Parallel()
	s := &spool{dir: t.TempDir(), loaded: semaphore.NewWeighted(maxLoadedBytes)}
	bodies := make([]*spooled, maxSpooled+1)
	for i := range bodies {
		bodies[i] = &spooled{spool: s}
		fmt.Fprint(bodies[i], "body ", i)
	}
	for i, body := range bodies {
		got, err := body.load(t.Context())
		if i == 0 && !errors.Is(err, os.ErrClosed) || i > 0 && string(got) != fmt.Sprint("body ", i) {
			t.Errorf("body %d: %q, %v", i, got, err)
		}
		body.discard()
	}
	if left, err := os.ReadDir(s.dir); err != nil || len(left)+len(s.files) > 0 {
		t.Errorf("left on disk: %v, %v; left open: %d", left, err, len(s.files))
	}
	if !s.loaded.TryAcquire(maxLoadedBytes) {
		t.Error("not all the memory was given back")
	}
}
