package report

import (
	"math"
	"slices"
	"sort"
	"time"

	"github.com/gdi-portal/gdi-portal/portal/internal/base/period"
)

// cell counts the rows of one kind that arrived in one month.
type cell struct {
	cellKey
	byMarks [markSets]int
	waits   []uint32 // in order, once the counting is done
}

type cellKey struct {
	kind
	month time.Time // its first day, in UTC
}

// counter sorts the facts of a period into cells. Its times are Unix microseconds.
type counter struct {
	since, until int64
	zone         *time.Location
	cells        map[cellKey]*cell

	// Facts come in order of time, so most are of the same month as the last.
	month                time.Time
	monthStart, monthEnd int64
}

func newCounter(p period.Period, zone *time.Location) *counter {
	c := &counter{since: p.Since.UnixMicro(), until: math.MaxInt64, zone: zone, cells: map[cellKey]*cell{}}
	if !p.Until.IsZero() {
		c.until = p.Until.UnixMicro()
	}
	return c
}

func (c *counter) add(f facts) {
	ofKind := make([]*cell, len(f.kinds)) // in c.month
	for _, one := range f.list {
		if one.at < c.since || one.at >= c.until {
			continue
		}
		if one.at < c.monthStart || one.at >= c.monthEnd {
			c.turnTo(time.UnixMicro(one.at))
			clear(ofKind)
		}
		if ofKind[one.kind] == nil {
			ofKind[one.kind] = c.cell(cellKey{f.kinds[one.kind], c.month})
		}
		into := ofKind[one.kind]
		into.byMarks[one.marks]++
		if one.marks&timed != 0 {
			into.waits = append(into.waits, one.wait)
		}
	}
}

// turnTo makes t's the current month.
func (c *counter) turnTo(t time.Time) {
	year, month, _ := t.In(c.zone).Date()
	c.month = time.Date(year, month, 1, 0, 0, 0, 0, time.UTC)
	c.monthStart = time.Date(year, month, 1, 0, 0, 0, 0, c.zone).UnixMicro()
	c.monthEnd = time.Date(year, month+1, 1, 0, 0, 0, 0, c.zone).UnixMicro()
}

func (c *counter) cell(key cellKey) *cell {
	if c.cells[key] == nil {
		c.cells[key] = &cell{cellKey: key}
	}
	return c.cells[key]
}

func (c *counter) done() (all cells) {
	for _, one := range c.cells {
		slices.Sort(one.waits)
		all = append(all, one)
	}
	return all
}

// cells are added up into figures.
type cells []*cell

func (cs cells) total() (n int) {
	for _, c := range cs {
		for _, count := range c.byMarks {
			n += count
		}
	}
	return n
}

// marked counts the rows with any of some marks.
func (cs cells) marked(some mark) (n int) {
	for _, c := range cs {
		for marks := range mark(markSets) {
			if marks&some != 0 {
				n += c.byMarks[marks]
			}
		}
	}
	return n
}

// median is the middle wait, or the mean of the middle two, rounded down to a second.
func (cs cells) median() *time.Duration {
	n := cs.marked(timed)
	if n == 0 {
		return nil
	}
	return new(time.Duration((cs.wait((n-1)/2)+cs.wait(n/2))/2) * time.Second)
}

// wait returns the one that would be at an index if all the cells' waits were
// sorted together. Searching for its value spares copying them for each figure.
func (cs cells) wait(index int) int {
	longest := 0
	for _, c := range cs {
		if len(c.waits) > 0 {
			longest = max(longest, int(c.waits[len(c.waits)-1]))
		}
	}
	return sort.Search(longest, func(seconds int) bool {
		atMost := 0
		for _, c := range cs {
			n, _ := slices.BinarySearch(c.waits, uint32(seconds)+1)
			atMost += n
		}
		return atMost > index
	})
}
