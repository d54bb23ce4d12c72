package calendar

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode"
)

// LineFault is why a line of a pasted list cannot be taken.
type LineFault string

// What can be wrong with a line.
const (
	NoDate       LineFault = "no_date"
	NoSuchDate   LineFault = "no_such_date"
	WrongWeekday LineFault = "wrong_weekday"
	BadRange     LineFault = "bad_range"
	// StrayDate is another date or year among the words, as in "17/6 (pasa al 15/6)".
	StrayDate   LineFault = "stray_date"
	NoName      LineFault = "no_name"
	LongName    LineFault = "long_name"
	TooManyDays LineFault = "too_many_days"
)

// BadLine is a line that cannot be taken. Number counts from 1.
type BadLine struct {
	Number int
	Text   string
	Fault  LineFault
}

// Paste is days that are no business days, as people copy them in Spanish from a
// decree or a spreadsheet. A line has a date, a list or a range, and maybe a name.
type Paste struct {
	Text string
	// Year and Name are for the lines that give none.
	Year int
	Name string
}

var (
	yearHeading   = regexp.MustCompile(`(?i)^[^\pL\d]*año (\d{4})\b`)
	columnHeading = regexp.MustCompile(`(?i)^\W*fechas?\b\D*$`)
)

// Days returns the days in order, and the lines that it could not read. Of two
// names for one day, the first stays.
func (p Paste) Days() (days []Day, bad []BadLine) {
	for i, line := range strings.Split(p.Text, "\n") {
		line = strings.Join(strings.Fields(line), " ")
		text := line
		if m := yearHeading.FindStringSubmatch(line); m != nil {
			p.Year, text = number(m[1]), line[len(m[0]):]
		}
		if trimName(text) == "" || columnHeading.MatchString(text) {
			continue
		}
		dates, name, fault := readLine(text, p.Year)
		name = cmp.Or(name, strings.TrimSpace(p.Name))
		clean, err := oneLine(name, maxDayName)
		switch {
		case fault != "":
		case name == "":
			fault = NoName
		case err != nil:
			fault = LongName
		}
		if fault != "" {
			bad = append(bad, BadLine{i + 1, line, fault})
			continue
		}
		for _, d := range dates {
			if at, found := slices.BinarySearchFunc(days, d, func(day Day, d Date) int { return int(day.Date - d) }); !found {
				days = slices.Insert(days, at, Day{Date: d, Name: clean})
			}
		}
		if len(days) > MaxDaysAtOnce {
			return nil, append(bad, BadLine{i + 1, line, TooManyDays})
		}
	}
	return days, bad
}

// mention is something in a line that may be a date. A part left out is zero.
type mention struct {
	start, end       int
	weekday          string
	day, month, year int
	// spelled is set if the month is a word, and through if it ends a range.
	spelled, through bool
}

var (
	spanishWeekdays = strings.Fields("do lu ma mi ju vi s")
	spanishMonths   = strings.Fields("ene feb mar abr may jun jul ago se oct nov dic")

	mentionPattern = regexp.MustCompile(`(?i)(?:\b(?:del?|desde el|el) )?` +
		`(?:\b(lunes|martes|mi[eé]rcoles|jueves|viernes|s[aá]bado|domingo)[,;]? ?)?` +
		`\b(\d+(?:[/.-]\d+)*)(?:\.?[º°]|ro\b)?` +
		`(?:[ /-](?:de )?(ene(?:ro)?|feb(?:rero)?|mar(?:zo)?|abr(?:il)?|mayo?|jun(?:io)?|jul(?:io)?|ago(?:sto)?|sep?t(?:iembre)?|sep|oct(?:ubre)?|nov(?:iembre)?|dic(?:iembre)?)\b` +
		`(?:(?:,? (?:del? )?(?:año )?|[/-])(\d{4})\b|[/-](\d\d)\b)?)?`)
	between   = regexp.MustCompile(`(?i)\bentre $`)
	looseYear = regexp.MustCompile(`(?:^| )(20\d\d)(?: |$)`)
	joiner    = regexp.MustCompile(`(?i)^ ?(?:[,;]|,? ?y|(al?|hasta)) ?$`)
)

// readLine takes the line's one run of dates, and the rest for their name.
func readLine(line string, year int) (dates []Date, name string, fault LineFault) {
	runs := runsIn(line)
	if len(runs) == 0 {
		return nil, "", NoDate
	}
	run := runs[0]
	before, after := line[:run[0].start], line[run[len(run)-1].end:]
	if between.MatchString(before) && len(run) == 2 {
		before, run[1].through = between.ReplaceAllString(before, ""), true
	}
	if dates, fault = datesOf(run, year); fault != "" {
		return nil, "", fault
	}
	for _, other := range runs[1:] {
		if again, _ := datesOf(other, dates[0].Year()); !slices.Equal(again, dates) {
			return nil, "", StrayDate
		}
	}
	name = trimName(trimName(before) + " " + trimName(after))
	// A year in the name, as in "Feriados 2027: 23 de marzo", may be the one meant.
	if m := looseYear.FindStringSubmatch(name); m != nil && run[len(run)-1].year == 0 && number(m[1]) != year {
		return nil, "", StrayDate
	}
	return dates, name, ""
}

// runsIn groups the mentions that only a comma, "y" or "al" separate. Numbers
// with no month among them are no run.
func runsIn(line string) (runs [][]mention) {
	end := 0
	for _, at := range mentionPattern.FindAllStringSubmatchIndex(line, -1) {
		m, ok := mentionAt(line, at)
		if !ok {
			continue
		}
		if join := joiner.FindStringSubmatch(line[end:m.start]); join != nil && runs != nil {
			m.through = join[1] != ""
			runs[len(runs)-1] = append(runs[len(runs)-1], m)
		} else {
			runs = append(runs, []mention{m})
		}
		end = m.end
	}
	return slices.DeleteFunc(runs, func(run []mention) bool {
		return !slices.ContainsFunc(run, func(m mention) bool { return m.month != 0 })
	})
}

// mentionAt reads one match. It is not ok for a number such as that of "Decreto 614/2025".
func mentionAt(line string, at []int) (m mention, ok bool) {
	group := func(i int) string { return strings.ToLower(line[max(at[2*i], 0):max(at[2*i+1], 0)]) }
	parts := strings.FieldsFunc(group(2), func(r rune) bool { return !unicode.IsDigit(r) })
	if len(parts) == 3 && len(parts[0]) == 4 {
		slices.Reverse(parts)
	}
	m = mention{start: at[0], end: at[1], weekday: group(1), day: number(parts[0]), spelled: group(3) != ""}
	year := group(4) + group(5)
	switch {
	case len(parts[0]) > 2, len(parts) > 3:
		return m, false
	case m.spelled:
		m.month, ok = 1+prefixIndex(spanishMonths, group(3)), len(parts) == 1
	case len(parts) == 3:
		m.month, year, ok = number(parts[1]), parts[2], true
	case len(parts) == 2:
		m.month = number(parts[1])
		ok = m.month <= int(time.December)
	default:
		ok = true
	}
	if m.year = number(year); len(year) == 2 {
		m.year += 2000
	}
	return m, ok
}

// datesOf lists a run's days. As in "16 y 17 de febrero de 2026", a mention
// takes what it lacks from the next.
func datesOf(run []mention, year int) (dates []Date, fault LineFault) {
	next := mention{year: year}
	for _, m := range slices.Backward(run) {
		if m.month == 0 && next.spelled {
			m.month, m.spelled = next.month, true
		}
		m.year = cmp.Or(m.year, next.year)
		d, err := parseDay(fmt.Sprintf("%04d-%d-%d", m.year, m.month, m.day))
		switch {
		case err != nil:
			return nil, NoSuchDate
		case m.weekday != "" && prefixIndex(spanishWeekdays, m.weekday) != int(d.Weekday()):
			return nil, WrongWeekday
		case next.through:
			last := dates[len(dates)-1]
			if last <= d || last-d >= MaxDaysAtOnce {
				return nil, BadRange
			}
			for inner := last - 1; inner > d; inner-- {
				dates = append(dates, inner)
			}
		}
		if dates, next = append(dates, d), m; len(dates) > MaxDaysAtOnce {
			return nil, TooManyDays
		}
	}
	return dates, ""
}

func prefixIndex(prefixes []string, word string) int {
	return slices.IndexFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(word, prefix) })
}

// number reads digits. What is empty gives 0.
func number(digits string) int {
	n, _ := strconv.Atoi(digits)
	return n
}

// trimName drops the bullets, quotes and separators around a name.
func trimName(text string) string {
	text = strings.Trim(text, ` .,;:|"“”*•·-–—`)
	if inner, ok := strings.CutPrefix(text, "("); ok && strings.Index(inner, ")") == len(inner)-1 {
		return strings.TrimSuffix(inner, ")")
	}
	return text
}
