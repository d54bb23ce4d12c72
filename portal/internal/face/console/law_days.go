package console

import (
	"fmt"
	"net/url"
	"strconv"

	"github.com/gdi-portal/gdi-portal/portal/internal/base/fault"
	"github.com/gdi-portal/gdi-portal/portal/internal/face/view"
	"github.com/gdi-portal/gdi-portal/portal/internal/record/calendar"
)

// dayChange is a day as it is, and as it would be.
type dayChange struct{ Was, Is shownDay }

// proposeDays is a change of some days, of which there is at least one.
func proposeDays(law, proposed calendar.Law, days ...calendar.Day) proposal {
	p := proposal{Title: "Revisá el cambio del calendario", Button: "Guardar", Back: yearPath(days[0].Date.Year()), law: proposed}
	for _, day := range days {
		p.Days = append(p.Days, dayChange{showDay(law, day.Date), showDay(proposed, day.Date)})
	}
	return p
}

func (s *server) reviewDays(v *view.Visit, law calendar.Law, days ...calendar.Day) error {
	p := proposeDays(law, law.WithDays(days...), days...)
	p.Editable, p.save = true, func() error { return s.Calendar.SetDays(v.R.Context(), v.Actor, days...) }
	return s.review(v, p)
}

// daysForm is the page of one day's form, or of a list's.
type daysForm struct {
	Year int
	Form view.Form
}

func (s *server) showDaysForm(v *view.Visit, template, title string, form view.Form) error {
	year, err := s.yearOf(v)
	if err != nil {
		return err
	}
	return v.Show(view.Page{Template: template, Title: title, Status: form.Status, Data: daysForm{year, form}})
}

const dayTitle = "Agregar o cambiar un día"

var dayAdvice = view.Advice{
	"date": "Elegí una fecha que exista, con el año de cuatro cifras.",
	"name": "Escribí el motivo, en hasta 100 caracteres.",
}

func (s *server) editDay(v *view.Visit, law calendar.Law) error {
	var form view.Form
	if d, err := calendar.ParseDate(v.Query("date")); err == nil {
		day := law.Day(d)
		form.Values = url.Values{"date": {d.String()}, "name": {day.Name}, "business": {strconv.FormatBool(day.Business)}}
	}
	return s.showDaysForm(v, "law-day", dayTitle, form)
}

func (s *server) setDay(v *view.Visit, law calendar.Law) error {
	form := v.Typed()
	day, err := calendar.DayRequest{Date: form.Value("date"), Name: form.Value("name"), Business: form.Has("business", "true")}.Parse()
	if correcting(v) || form.Refused(err, dayAdvice) {
		return s.showDaysForm(v, "law-day", dayTitle, form)
	}
	return s.reviewDays(v, law, day)
}

func (s *server) resetDay(v *view.Visit, law calendar.Law) error {
	d, err := calendar.ParseDate(v.R.PostFormValue("date"))
	if err != nil {
		return fault.ErrNotFound
	}
	p := proposeDays(law, law.WithoutDay(d), law.Day(d))
	p.Button, p.save = "Quitar el día", func() error { return s.Calendar.ResetDay(v.R.Context(), v.Actor, d.String()) }
	return s.review(v, p)
}

func (s *server) showPaste(v *view.Visit, form view.Form) error {
	return s.showDaysForm(v, "law-paste", "Pegar una lista de días", form)
}

var lineAdvice = map[calendar.LineFault]string{
	calendar.NoDate:       "no encontramos una fecha. Escribila como 23/03 o 23 de marzo, o borrá el renglón.",
	calendar.NoSuchDate:   "esa fecha no existe o está incompleta. Va primero el día y después el mes.",
	calendar.WrongWeekday: "esa fecha no cae en ese día de la semana. Revisá el año.",
	calendar.BadRange:     "el período tiene que terminar después de empezar, y durar hasta un año. Si cambia de año, escribí los dos.",
	calendar.StrayDate:    "tiene otra fecha u otro año en el texto. Dejá solo la fecha que vale, con su año.",
	calendar.NoName:       "le falta el motivo. Agregalo ahí, o escribí abajo uno para todos.",
	calendar.LongName:     "el motivo pasa de 100 caracteres.",
	calendar.TooManyDays:  "con este son más de 366 días. Cargalos en partes.",
}

func (s *server) pasteDays(v *view.Visit, law calendar.Law) error {
	year, err := s.yearOf(v)
	if err != nil {
		return err
	}
	form := v.Typed()
	days, bad := calendar.Paste{Text: form.Value("list"), Year: year, Name: form.Value("name")}.Days()
	for _, line := range bad {
		refuse(&form, "list", fmt.Sprintf("Renglón %d, «%.60s»: %s", line.Number, line.Text, lineAdvice[line.Fault]))
	}
	if len(days)+len(bad) == 0 {
		refuse(&form, "list", "Pegá al menos una fecha. Si la lista era muy larga, cargala en partes.")
	}
	if correcting(v) || form.Status != 0 {
		return s.showPaste(v, form)
	}
	return s.reviewDays(v, law, days...)
}

// refuse puts advice beside a field that only the page has.
func refuse(form *view.Form, field, advice string) {
	form.Refused(fault.InvalidField(field, ""), view.Advice{field: advice})
}
