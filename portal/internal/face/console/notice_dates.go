package console

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/gdi-portal/gdi-portal/portal/internal/face/view"
	"github.com/gdi-portal/gdi-portal/portal/internal/record/calendar"
	"github.com/gdi-portal/gdi-portal/portal/internal/record/datetext"
	"github.com/gdi-portal/gdi-portal/portal/internal/record/notice"
)

// Day is a date in words, with its weekday.
func (noticePage) Day(d calendar.Date) string { return datetext.Day(d) }

// Day is a date in figures.
func (noticeList) Day(d calendar.Date) string { return datetext.Short(d) }

// How says how the notice's dates come about.
func (p noticePage) How() datetext.Explanation { return datetext.Explain(p.Law, p.Facts()) }

// Caveats go with its dates.
func (p noticePage) Caveats() []string { return datetext.Caveats(p.Dates, p.WithheldAt != nil) }

var termAdvice = view.Advice{
	"days":   fmt.Sprintf("Escribí el plazo como un número entero de días hábiles, de 1 a %d.", calendar.MaxDays),
	"reason": fmt.Sprintf("Escribí el motivo, en %d caracteres o menos.", notice.MaxNote),
}

func (s *server) setTerm(v *view.Visit) error {
	form := v.Typed()
	days, _ := strconv.Atoi(strings.TrimSpace(form.Value("days"))) // what is no number is refused as 0 is
	n, err := s.Notices.SetTerm(v.R.Context(), v.Actor, v.Param("id"), days, form.Value("reason"))
	if form.Refused(err, termAdvice) {
		return s.showNotice(v, form.Status, noticePage{Form: form})
	} else if err == nil {
		s.Site.Redirect(v.W, noticesPath+"/"+n.ID)
	}
	return err
}
