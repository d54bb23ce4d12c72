package console

import (
	"fmt"
	"strconv"
	"time"

	"github.com/gdi-portal/gdi-portal/portal/internal/record/datetext"
)

// Charts are laid out in percentages, with no viewBox, so that they take the
// page's width while their text keeps its size.

// maxBars is how many lines a chart of types or procedures shows, and maxLabels
// how many months are named under a chart. Both suit a phone.
const maxBars, maxLabels = 10, 6

// percent is a length or a position in a chart.
type percent float64

func (p percent) String() string { return fmt.Sprintf("%.2f%%", float64(p)) }

// FromEnd is p measured from the other side. SVG measures heights from the top.
func (p percent) FromEnd() percent { return 100 - p }

func percentOf(n, whole int) percent { return 100 * percent(n) / percent(max(whole, 1)) }

// bar is a count, with the part of it that is filled in.
type bar struct {
	Label              string
	Whole, Part        int
	Length, PartLength percent
	month              time.Time
}

func (b bar) scaledTo(top int) bar {
	b.Length, b.PartLength = percentOf(b.Whole, top), percentOf(b.Part, top)
	return b
}

// longestOf scales the first of bars, which come longest first.
func longestOf(bars []bar) (scaled []bar) {
	for _, b := range bars[:min(len(bars), maxBars)] {
		scaled = append(scaled, b.scaledTo(bars[0].Whole))
	}
	return scaled
}

// columnChart has a column for each month.
type columnChart struct {
	Columns []monthColumn
	Width   percent // of a column
	Grid    []gridLine
}

type monthColumn struct {
	bar
	Left, Middle percent
	// Month and Year stand under some of the columns.
	Month, Year string
}

type gridLine struct {
	Value  int
	Height percent
}

func columnsOf(months []bar) *columnChart {
	tallest := 1
	for _, b := range months {
		tallest = max(tallest, b.Whole)
	}
	step := gridStep(tallest)
	top := (tallest + step - 1) / step * step
	slot := percentOf(1, len(months))
	chart := &columnChart{Width: min(slot*0.7, 12)}
	for value := 0; value <= top; value += step {
		chart.Grid = append(chart.Grid, gridLine{value, percentOf(value, top)})
	}
	every, year := labelStep(len(months)), 0
	for i, b := range months {
		c := monthColumn{bar: b.scaledTo(top), Middle: slot * (percent(i) + 0.5)}
		c.Left = c.Middle - chart.Width/2
		if (b.month.Year()*12+int(b.month.Month())-1)%every == 0 {
			if c.Month = datetext.Month(b.month.Month())[:3]; b.month.Year() != year {
				year, c.Year = b.month.Year(), strconv.Itoa(b.month.Year())
			}
		}
		chart.Columns = append(chart.Columns, c)
	}
	return chart
}

// gridStep is the least round number of which five reach tallest.
func gridStep(tallest int) int {
	for power := 1; ; power *= 10 {
		for _, step := range []int{power, 2 * power, 5 * power} {
			if 5*step >= tallest {
				return step
			}
		}
	}
}

// labelStep is how many months apart the labels are: a part of a year, or whole years.
func labelStep(months int) int {
	step := max((months+maxLabels-1)/maxLabels, 1)
	for 12%step != 0 && step%12 != 0 {
		step++
	}
	return step
}

// thousands writes a count as 12.345.
func thousands(n int) string {
	if n < 1000 {
		return strconv.Itoa(n)
	}
	return fmt.Sprintf("%s.%03d", thousands(n/1000), n%1000)
}

// share writes part of whole as a percentage, which is 0 or 100 only if it is exactly so.
func share(part, whole int) string {
	rounded := int(percentOf(part, whole) + 0.5)
	switch {
	case rounded == 0 && part > 0:
		return "menos del 1\u00a0%"
	case rounded == 100 && part < whole:
		return "más del 99\u00a0%"
	}
	return strconv.Itoa(rounded) + "\u00a0%"
}

// medianText is duration with the hours that follow whole days, since medians get compared. None is a dash.
func medianText(d *time.Duration) string {
	const day = 24 * time.Hour
	switch {
	case d == nil:
		return "—"
	case *d >= 2*day && *d%day >= time.Hour:
		return duration(*d) + " " + duration((*d % day).Truncate(time.Hour))
	}
	return duration(*d)
}
