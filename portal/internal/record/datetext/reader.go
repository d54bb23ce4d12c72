package datetext

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/gdi-portal/gdi-portal/portal/internal/record/calendar"
)

// Reader is a citizen who reads of a notice's dates on a certain day.
type Reader struct {
	Today calendar.Date
	// Representative is set if the notice is of someone whom they represent.
	Representative bool
}

// On is "el miércoles 25 de marzo", with its year if that is another, or
// "hoy, miércoles 25 de marzo".
func (r Reader) On(d calendar.Date) string {
	switch {
	case d == r.Today:
		return "hoy, " + withoutYear(d)
	case d.Year() == r.Today.Year():
		return "el " + withoutYear(d)
	}
	return "el " + Day(d)
}

// Effect is "Te damos por notificado el miércoles 25 de marzo.", in the right
// tense, or "" with no legal date.
func (r Reader) Effect(d calendar.Dates) string {
	if d.Legal == nil {
		return ""
	}
	var text string
	switch past := d.Legal.Date < r.Today; {
	case r.Representative && past:
		text = "Dimos por notificado a quien representás "
	case r.Representative:
		text = "Damos por notificado a quien representás "
	case past:
		text = "Te dimos por notificado "
	default:
		text = "Te damos por notificado "
	}
	return text + r.On(d.Legal.Date) + end(d.Legal.Provisional)
}

// Term is "Tenés tiempo hasta el viernes 10 de abril.", in the right tense, or
// "" with no term.
func (r Reader) Term(d calendar.Dates) string {
	if d.Due == nil {
		return ""
	}
	text := "Tenés tiempo hasta "
	if d.Due.Date < r.Today {
		text = "El plazo venció "
	} else if r.Representative {
		text = "Hay tiempo hasta "
	}
	return text + r.On(d.Due.Date) + end(d.Due.Provisional)
}

// Both is Effect and then Term. If both dates are provisional, it says so once.
func (r Reader) Both(d calendar.Dates) string {
	text := strings.TrimSpace(r.Effect(d) + " " + r.Term(d))
	if d.Due != nil && d.Legal.Provisional {
		return strings.TrimSuffix(strings.ReplaceAll(text, end(true), end(false)), ".") + " (fechas provisorias)."
	}
	return text
}

// Supposing is Both for the dates that an act would give, worded to follow "Si lo
// abrís hoy,". With none it is "".
func (r Reader) Supposing(d *calendar.Dates) string {
	if d == nil {
		return ""
	}
	sentence := r.Both(*d)
	first, size := utf8.DecodeRuneInString(sentence)
	return string(unicode.ToLower(first)) + sentence[size:]
}

// Caveats are the sentences that must go with a notice's dates.
func Caveats(d calendar.Dates, withheld bool) (caveats []string) {
	if d.Legal == nil {
		return nil
	}
	if d.Legal.Provisional || d.Due != nil && d.Due.Provisional {
		caveats = append(caveats, Provisional)
	}
	if withheld {
		caveats = append(caveats, Withheld)
	}
	return caveats
}

func end(provisional bool) string {
	if provisional {
		return " (fecha provisoria)."
	}
	return "."
}
