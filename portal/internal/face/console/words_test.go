package console

import (
	"testing"
	"time"

	"github.com/gdi-portal/gdi-portal/portal/internal/flow/status"
)

func TestEveryConcernHasItsWords(t *testing.T) {
	for _, kind := range status.Kinds() {
		if shown := show(kind, time.Time{}); shown.Title == "" || shown.Advice == "" {
			t.Errorf("%s is shown as %+v", kind.Code, shown)
		}
	}
}

func TestDurationIsNeverRoundedUp(t *testing.T) {
	for d, want := range map[time.Duration]string{
		-time.Second: "0 s", 23 * time.Second: "23 s", time.Minute - 1: "59 s", time.Minute: "1 min", time.Hour - 1: "59 min",
		time.Hour: "1 h", 150 * time.Minute: "2 h 30 min", 48*time.Hour - 1: "47 h 59 min", 71 * time.Hour: "2 días",
	} {
		if got := duration(d); got != want {
			t.Errorf("duration(%s) = %q, want %q", d, got, want)
		}
	}
}
