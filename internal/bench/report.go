package main

import (
	"cmp"
	"context"
	"database/sql"
	"fmt"
	"io"
	"os"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"text/tabwriter"
	"time"
)

const megabyte = 1_000_000

// table is the report, as tab-separated lines.
type table struct {
	lines []string
	title string // of the last section
}

func (t *table) section(title, left, right string) {
	if t.lines != nil {
		t.row("", "", "", "", "", "")
	}
	t.title = title
	t.row(title, left, right, "ratio", "target", "")
}

func (t *table) row(name, left, right, ratio, target, result string) {
	t.lines = append(t.lines, strings.Join([]string{name, left, right, ratio, target, result}, "\t")+"\n")
}

func (t *table) memoryRow(name, left string, bytes, limitMB int64) {
	result := verdict(bytes <= limitMB*megabyte)
	if bytes == 0 {
		result = "needs Linux"
	}
	t.row(name, left, megabytes(bytes), "", fmt.Sprintf("at most %d MB", limitMB), result)
}

// peakRow adds to the section that the parts about memory share.
func (t *table) peakRow(name, outcome string, bytes int64) {
	if title := "Peak memory"; t.title != title {
		t.section(title, "outcome", "portal")
	}
	t.memoryRow(name, outcome, bytes, 300)
}

func (t *table) print(w io.Writer) error {
	aligned := tabwriter.NewWriter(w, 0, 0, 3, ' ', 0)
	if _, err := io.WriteString(aligned, strings.Join(t.lines, "")); err != nil {
		return err
	}
	return aligned.Flush()
}

func verdict(met bool) string {
	if met {
		return "met"
	}
	return "MISSED"
}

func quantile[T cmp.Ordered](values []T, q float64) T {
	return slices.Sorted(slices.Values(values))[int(q*float64(len(values)))]
}

func median[T cmp.Ordered](values []T) T { return quantile(values, 0.5) }
func ratio(a, b time.Duration) float64   { return a.Seconds() / b.Seconds() }
func times(ratio float64) string         { return fmt.Sprintf("%.2f×", ratio) }
func seconds(d time.Duration) string     { return fmt.Sprintf("%.2f s", d.Seconds()) }
func millis(d time.Duration) string      { return fmt.Sprintf("%.2f ms", 1000*d.Seconds()) }
func megabytes(bytes int64) string       { return fmt.Sprintf("%.0f MB", float64(bytes)/megabyte) }

// describeSetting names the hardware and the database, without which a figure means nothing.
func describeSetting(ctx context.Context, databaseURL string) (string, error) {
	var facts strings.Builder
	fmt.Fprintf(&facts, "%s %s/%s, %d cores", runtime.Version(), runtime.GOOS, runtime.GOARCH, runtime.NumCPU())
	for _, fact := range []struct{ file, pattern, format string }{
		{"/proc/cpuinfo", `model name\s*: (.*)`, " of %s"},
		{"/proc/meminfo", `MemTotal:\s*(\d+)\d{6} kB`, ", %s GB of memory"},
		{"/proc/loadavg", `^(\S+)`, ", load %s at the start"},
	} {
		text, _ := os.ReadFile(fact.file) // only Linux has them
		if found := regexp.MustCompile(fact.pattern).FindSubmatch(text); found != nil {
			fmt.Fprintf(&facts, fact.format, found[1])
		}
	}
	hardware := facts.String()
	if databaseURL == "" {
		return hardware + "\nSQLite in WAL mode, synchronous=FULL, under " + os.TempDir(), nil
	}
	db, err := sql.Open("postgres", databaseURL)
	if err != nil {
		return "", err
	}
	defer db.Close()
	var version, fsync string
	if err := db.QueryRowContext(ctx, `SELECT current_setting('server_version'), current_setting('fsync')`).Scan(&version, &fsync); err != nil {
		return "", fmt.Errorf("-database-url: %w", err)
	}
	if fsync != "on" {
		fsync += " (NOT DURABLE: these figures say nothing of the targets)"
	}
	return fmt.Sprintf("%s\nPostgreSQL %s, synchronous_commit=on, fsync=%s", hardware, version, fsync), nil
}
