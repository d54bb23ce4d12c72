package calendar

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"
)

// The limits of a rule.
const (
	// MaxDays is the most days that a clause or a term may count.
	MaxDays    = 365
	maxClauses = 10
)

// ClauseKind is what a clause goes by.
type ClauseKind string

// The kinds of clause. HandedOver is part of every rule.
const (
	Opened       ClauseKind = "opened"
	Acknowledged ClauseKind = "acknowledged"
	HandedOver   ClauseKind = "handed-over"
	BusinessDays ClauseKind = "business-days"
	CalendarDays ClauseKind = "calendar-days"
	Weekdays     ClauseKind = "weekdays"
)

// Clause is one way in which a notice takes effect.
type Clause struct {
	Kind ClauseKind
	// Days is set for BusinessDays and CalendarDays, and Weekdays for Weekdays.
	Days     int
	Weekdays []time.Weekday
}

// Clauses are those of a rule. The earliest date wins, and on a tie the first.
type Clauses []Clause

var weekdayNames = []string{"sun", "mon", "tue", "wed", "thu", "fri", "sat"}

// String writes the clause as [ParseClauses] reads it.
func (c Clause) String() string {
	switch c.Kind {
	case BusinessDays, CalendarDays:
		return string(c.Kind) + ":" + strconv.Itoa(c.Days)
	case Weekdays:
		names := make([]string, len(c.Weekdays))
		for i, weekday := range c.Weekdays {
			names[i] = weekdayNames[weekday]
		}
		return string(c.Kind) + ":" + strings.Join(names, "+")
	}
	return string(c.Kind)
}

// String writes the clauses with commas.
func (cs Clauses) String() string {
	texts := make([]string, len(cs))
	for i, c := range cs {
		texts[i] = c.String()
	}
	return strings.Join(texts, ",")
}

// ParseClauses reads a rule such as "opened,weekdays:tue+fri", in any letter case
// and spacing. Its error names the clause at fault, and completes a field's name.
func ParseClauses(rule string) (clauses Clauses, err error) {
	for text := range strings.SplitSeq(strings.ToLower(rule), ",") {
		if text = strings.TrimSpace(text); text == "" {
			continue
		}
		c, err := parseClause(text)
		if err != nil {
			return nil, fmt.Errorf("has the clause %.40q, which %w", text, err)
		}
		if clauses = append(clauses, c); len(clauses) > maxClauses {
			return nil, fmt.Errorf("has more than %d clauses", maxClauses)
		}
	}
	if clauses == nil {
		return nil, errors.New("needs a clause, such as business-days:1")
	}
	return clauses, nil
}

func parseClause(text string) (c Clause, err error) {
	kind, argument, hasArgument := strings.Cut(text, ":")
	c.Kind = ClauseKind(strings.ReplaceAll(strings.TrimSpace(kind), "_", "-"))
	switch c.Kind {
	case Opened, Acknowledged, HandedOver:
		if hasArgument {
			err = errors.New("takes nothing after its name")
		}
	case BusinessDays:
		c.Days, err = parseDays(argument, 1)
	case CalendarDays:
		c.Days, err = parseDays(argument, 0)
	case Weekdays:
		c.Weekdays, err = parseWeekdays(argument)
	default:
		err = errors.New("is none of opened, acknowledged, business-days:N, calendar-days:N and weekdays:tue+fri")
	}
	return c, err
}

func parseDays(text string, least int) (int, error) {
	days, err := strconv.Atoi(strings.TrimSpace(text))
	if err != nil || days < least || days > MaxDays {
		return 0, fmt.Errorf("needs a number from %d to %d after a colon", least, MaxDays)
	}
	return days, nil
}

func parseWeekdays(text string) (weekdays []time.Weekday, err error) {
	errNames := errors.New("needs some of mon, tue, wed, thu, fri, sat and sun after a colon, joined by +")
	// A + that was not escaped in a URL arrives as a space.
	for name := range strings.FieldsSeq(strings.ReplaceAll(text, "+", " ")) {
		i := slices.Index(weekdayNames, name)
		if i < 0 {
			return nil, errNames
		}
		if !slices.Contains(weekdays, time.Weekday(i)) {
			weekdays = append(weekdays, time.Weekday(i))
		}
	}
	if weekdays == nil {
		return nil, errNames
	}
	return weekdays, nil
}
