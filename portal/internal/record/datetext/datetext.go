// Package datetext puts legal dates into Spanish, so that pages, mail, the
// console and receipts all say the same. It computes no date.
package datetext

import (
	"fmt"
	"strings"
	"time"

	"github.com/gdi-portal/gdi-portal/portal/internal/record/calendar"
)

// Sentences that go with the dates.
const (
	// Provisional is for a date that rests on an unconfirmed year.
	Provisional = "Fecha provisoria: puede cambiar cuando el municipio confirme los días inhábiles del año."
	// Withheld is for the dates of a notice that GDI does not give to its citizen.
	Withheld = "El documento no se pudo leer en el portal mientras no estuvo disponible. Las fechas se calculan igual, sin descontar ese tiempo."
)

var (
	months   = strings.Fields("enero febrero marzo abril mayo junio julio agosto septiembre octubre noviembre diciembre")
	weekdays = strings.Fields("domingo lunes martes miércoles jueves viernes sábado")
)

// Month is "marzo".
func Month(m time.Month) string { return months[m-1] }

// Weekday is "miércoles".
func Weekday(w time.Weekday) string { return weekdays[w] }

// Day is "miércoles 25 de marzo de 2026".
func Day(d calendar.Date) string { return fmt.Sprintf("%s de %d", withoutYear(d), d.Year()) }

// Short is "25/03/2026".
func Short(d calendar.Date) string {
	year, month, day := d.Parts()
	return fmt.Sprintf("%02d/%02d/%d", day, month, year)
}

func withoutYear(d calendar.Date) string {
	_, month, day := d.Parts()
	return fmt.Sprintf("%s %d de %s", Weekday(d.Weekday()), day, Month(month))
}

// BusinessDays is "1 día hábil" or "10 días hábiles".
func BusinessDays(n int) string { return counted(n, "1 día hábil", "%d días hábiles") }

func counted(n int, one, many string) string {
	if n == 1 {
		return one
	}
	return fmt.Sprintf(many, n)
}

// list is "a, b y c", with last in place of "y".
func list(words []string, last string) string {
	if n := len(words); n > 1 {
		return strings.Join(words[:n-1], ", ") + " " + last + " " + words[n-1]
	}
	return strings.Join(words, "")
}
