package recovery

import (
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	"github.com/gdi-portal/gdi-portal/portal/internal/base/ledger"
)

// ErrIncomplete means that the directory is damaged, and that what could be read of it has been merged.
var ErrIncomplete = errors.New("part of the directory could not be read; the rest has been recovered")

// maxLines is how many lines of a list are worth reading.
const maxLines = 100

// lines is a list for the operator. They name things by ID alone.
type lines struct {
	first []string
	count int
}

func (l *lines) add(format string, args ...any) {
	if l.count++; l.count <= maxLines {
		l.first = append(l.first, fmt.Sprintf(format, args...))
	}
}

func (l *lines) write(out io.Writer, title string) {
	if l.count > 0 {
		fmt.Fprintf(out, "%s:\n  %s\n", title, strings.Join(l.first, "\n  "))
	}
	if l.count > maxLines {
		fmt.Fprintf(out, "  and %d more\n", l.count-maxLines)
	}
}

// report is what a recovery did.
type report struct {
	// counts are the rows added, changed or removed, by table.
	counts map[string]int
	// unread is what damage kept back, and clashes what a person should look at.
	unread, clashes lines
}

func (r *report) count(table string, rows int) {
	if rows > 0 {
		r.counts[table] += rows
	}
}

func (r *report) joinedCounts() string {
	var pairs []string
	for _, name := range slices.Sorted(maps.Keys(r.counts)) {
		pairs = append(pairs, fmt.Sprintf("%s:%d", name, r.counts[name]))
	}
	return strings.Join(pairs, ",")
}

func (r *report) write(out io.Writer, dir string, graft *ledger.Graft, otherHead ledger.Head) error {
	if len(r.counts) == 0 {
		fmt.Fprintf(out, "Nothing to do: the database has all that can be read in %s.\n", dir)
	} else {
		fmt.Fprintf(out, "Recovered from %s, in rows added, changed or removed:\n", dir)
		for _, name := range slices.Sorted(maps.Keys(r.counts)) {
			fmt.Fprintf(out, "%9d  %s\n", r.counts[name], name)
		}
		if graft.Common == otherHead {
			fmt.Fprintf(out, "The ledger passes through that directory's head, %s, so heads and feed cursors kept elsewhere still hold.\n", otherHead)
		} else {
			fmt.Fprintf(out, "The two ledgers part after seq %d. Later events were recorded again, with their first IDs and times.\n"+
				"Have readers of the feed go back to after=%[1]d, and keep the directory: only it proves its later heads.\n", graft.Common.Seq)
		}
		fmt.Fprintf(out, "The ledger's head is now %s\n", graft.Head())
		fmt.Fprintln(out, "That directory holds personal data, and no erasure reaches it.")
	}
	r.clashes.write(out, "For a person to look at")
	if r.unread.write(out, "Could not be read"); r.unread.count > 0 {
		return ErrIncomplete
	}
	return nil
}
