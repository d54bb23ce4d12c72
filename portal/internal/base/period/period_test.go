package period

import (
	"strings"
	"testing"
	"time"
)

var argentina = time.FixedZone("", -3*60*60)

func TestADayCountsWholeHoweverItIsTyped(t *testing.T) {
	start := time.Date(2026, 11, 3, 3, 0, 0, 0, time.UTC)
	for _, day := range []string{"2026-11-03", "03/11/2026", " 3/11/26 ", "3-11-2026", "03.11.2026", "3 / 11 / 2026", "2026/11/3"} {
		p, err := Parse(day, day, argentina)
		if err != nil || !p.Since.Equal(start) || !p.Until.Equal(start.Add(24*time.Hour)) {
			t.Errorf("%q is %v, %v", day, p, err)
		}
	}
	for _, instant := range []string{"2026-11-03T00:00:00-03:00", "2026-11-03t03:00:00z", "2026-11-03T04:00:00 01:00"} {
		if p, err := Parse("", instant, argentina); err != nil || !p.Since.IsZero() || !p.Until.Equal(start) {
			t.Errorf("%q is %v, %v", instant, p, err)
		}
	}
}

func TestAFaultNamesItsEnd(t *testing.T) {
	for _, c := range []struct{ since, until, want string }{
		{"31/02/2026", "", "since: must be a day"},
		{"", "11/30/2026", "until: must be a day"},
		{"2026-11-03T00:00:00", "", "since: must be a day"},
		{"4/11/2026", "3/11/2026", "until: must come after"},
	} {
		if _, err := Parse(c.since, c.until, argentina); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%+v: %v", c, err)
		}
	}
}
