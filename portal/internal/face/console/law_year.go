package console

import (
	"strconv"
	"time"

	"github.com/gdi-portal/gdi-portal/portal/internal/face/view"
	"github.com/gdi-portal/gdi-portal/portal/internal/record/calendar"
	"github.com/gdi-portal/gdi-portal/portal/internal/record/datetext"
)

func yearPath(year int) string { return lawPath + "?anio=" + strconv.Itoa(year) }

// yearOf is the year that a visit is about: this one, unless it names another.
func (s *server) yearOf(v *view.Visit) (int, error) {
	typed := v.R.FormValue("anio")
	if typed == "" {
		return s.Calendar.Today().Year(), nil
	}
	year, _ := strconv.Atoi(typed) // what is no number gives 0, which is refused
	return year, calendar.CheckYear(year)
}

type yearPage struct {
	lawHead
	Year, Previous, Next int
	Confirmed            bool
	Months               []month
	// Named are the holidays and the town's own days, even those that change nothing.
	Named []shownDay
}

type month struct {
	Name string
	// Weeks begin on Monday. A day of another month is nil.
	Weeks [][7]*shownDay
}

type shownDay struct {
	calendar.Day
	Number int
	Words  string
	// Own is set if the town set it.
	Own bool
}

func showDay(law calendar.Law, d calendar.Date) shownDay {
	day := shownDay{Day: law.Day(d), Words: datetext.Day(d)}
	_, _, day.Number = d.Parts()
	_, day.Own = law.Own[d]
	return day
}

func (s *server) showYear(v *view.Visit, law calendar.Law) error {
	year, err := s.yearOf(v)
	if err != nil {
		return err
	}
	page := yearPage{lawHead: s.lawHead(v, law, lawPath), Year: year, Previous: year - 1, Next: year + 1, Confirmed: law.Confirmed[year]}
	for m := time.January; m <= time.December; m++ {
		shown := month{Name: datetext.Month(m)}
		for d := calendar.NewDate(year, m, 1); d < calendar.NewDate(year, m+1, 1); d++ {
			day, column := showDay(law, d), (d.Weekday()+6)%7
			if column == 0 || day.Number == 1 {
				shown.Weeks = append(shown.Weeks, [7]*shownDay{})
			}
			shown.Weeks[len(shown.Weeks)-1][column] = &day
			if day.Name != "" {
				page.Named = append(page.Named, day)
			}
		}
		page.Months = append(page.Months, shown)
	}
	return v.Show(view.Page{Template: "law-year", Title: "Calendario de " + strconv.Itoa(year), Data: page})
}

func (s *server) confirmYear(v *view.Visit) error {
	year, _ := strconv.Atoi(v.R.PostFormValue("anio")) // what is no number gives 0, which is refused
	return s.saved(v, yearPath(year), s.Calendar.Confirm(v.R.Context(), v.Actor, year))
}
