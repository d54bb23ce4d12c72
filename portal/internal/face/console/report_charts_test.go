package console

import (
	"testing"
	"time"
)

func TestAChartFitsAnyNumberOfMonthsOfAnySize(t *testing.T) {
	for n := 1; n <= 130; n++ {
		months := make([]bar, n)
		for i := range months {
			months[i] = bar{Whole: i * n * n, month: time.Date(2026, time.Month(n+i), 1, 0, 0, 0, 0, time.UTC)}
		}
		chart, labels := columnsOf(months), 0
		for _, c := range chart.Columns {
			if c.Month != "" {
				labels++
			}
			if c.Left < 0 || c.Left+chart.Width > 100 || c.Length > 100 {
				t.Fatalf("of %d months, one is outside the chart: %+v", n, c)
			}
		}
		if labels < 1 || labels > maxLabels || len(chart.Grid) < 2 || len(chart.Grid) > 6 {
			t.Errorf("%d months have %d labels and %d grid lines", n, labels, len(chart.Grid))
		}
	}
}

func TestFiguresAreWrittenAsInArgentinaAndNotRoundedToAllOrNone(t *testing.T) {
	for _, c := range [][2]string{
		{thousands(999), "999"},
		{thousands(1_002_030), "1.002.030"},
		{medianText(new(71*time.Hour + time.Minute)), "2 días 23 h"},
		{share(0, 0), "0\u00a0%"},
		{share(2, 3), "67\u00a0%"},
		{share(1, 1000), "menos del 1\u00a0%"},
		{share(999, 1000), "más del 99\u00a0%"},
		{share(7, 7), "100\u00a0%"},
	} {
		if c[0] != c[1] {
			t.Errorf("got %q, want %q", c[0], c[1])
		}
	}
}
