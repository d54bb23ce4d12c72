package calendar

import (
	"sync"
	"time"
)

// years holds what holidaysOf returned for each year, since a page of notices
// asks about hundreds of days.
var years sync.Map

// holiday returns the name of the national holiday on d, or "".
func holiday(d Date) string {
	year := d.Year()
	names, ok := years.Load(year)
	if !ok {
		names, _ = years.LoadOrStore(year, holidaysOf(year))
	}
	return names.(map[Date]string)[d]
}

// holidaysOf names the holidays of Ley 27.399 in a year, with Holy Thursday, on
// which public offices close too. Where two share a day, the fixed one names it.
func holidaysOf(year int) map[Date]string {
	names := map[Date]string{}
	for _, d := range touristDays {
		names[d] = "Día no laborable con fines turísticos"
	}
	for days, name := range fromEaster {
		names[easter(year)+days] = name
	}
	for on, name := range movable {
		names[moved(NewDate(year, on.month, on.day))] = name
	}
	for on, name := range fixed {
		names[NewDate(year, on.month, on.day)] = name
	}
	return names
}

type monthDay struct {
	month time.Month
	day   int
}

var fixed = map[monthDay]string{
	{time.January, 1}:   "Año Nuevo",
	{time.March, 24}:    "Día Nacional de la Memoria por la Verdad y la Justicia",
	{time.April, 2}:     "Día del Veterano y de los Caídos en la Guerra de Malvinas",
	{time.May, 1}:       "Día del Trabajo",
	{time.May, 25}:      "Día de la Revolución de Mayo",
	{time.June, 20}:     "Paso a la Inmortalidad del General Belgrano",
	{time.July, 9}:      "Día de la Independencia",
	{time.December, 8}:  "Inmaculada Concepción de María",
	{time.December, 25}: "Navidad",
}

var movable = map[monthDay]string{
	{time.June, 17}:     "Paso a la Inmortalidad del General Güemes",
	{time.August, 17}:   "Paso a la Inmortalidad del General San Martín",
	{time.October, 12}:  "Día del Respeto a la Diversidad Cultural",
	{time.November, 20}: "Día de la Soberanía Nacional",
}

var fromEaster = map[Date]string{-48: "Carnaval", -47: "Carnaval", -3: "Jueves Santo", -2: "Viernes Santo"}

// touristDays are decreed year by year. Staff add those of later years.
var touristDays = []Date{NewDate(2026, time.March, 23), NewDate(2026, time.July, 10), NewDate(2026, time.December, 7)}

// moved takes a Tuesday or a Wednesday to the Monday before, and a Thursday or a
// Friday to the Monday after.
func moved(d Date) Date {
	sinceMonday := Date(d.Weekday() - time.Monday)
	switch d.Weekday() {
	case time.Tuesday, time.Wednesday:
		return d - sinceMonday
	case time.Thursday, time.Friday:
		return d - sinceMonday + 7
	}
	return d
}

// easter returns Easter Sunday: the first Sunday after the Church's full moon of spring.
func easter(year int) Date {
	golden, century := year%19, year/100
	// How far the calendar's and the moon's corrections have moved that full moon.
	drift := century - century/4 - (8*century+13)/25
	afterEquinox := (19*golden + 15 + drift) % 30
	if afterEquinox == 29 || afterEquinox == 28 && golden > 10 {
		afterEquinox--
	}
	fullMoon := NewDate(year, time.March, 21+afterEquinox)
	return fullMoon + Date(7-fullMoon.Weekday())
}
