package evidence

import (
	"cmp"

	"github.com/gdi-portal/gdi-portal/portal/internal/base/ledger"
	"github.com/gdi-portal/gdi-portal/portal/internal/record/calendar"
	"github.com/gdi-portal/gdi-portal/portal/internal/record/datetext"
)

func (f noticeFacts) printDates(r receiptSheet) {
	if f.dates.Rule == nil {
		r.paragraph("El portal no los calcula, porque el municipio no registró una regla para esta notificación. Los fijan sus normas.")
		return
	}
	words := datetext.Explain(f.law, f.happened)
	remarks := func(texts ...string) {
		for _, text := range texts {
			if text != "" {
				r.remark(text)
			}
		}
	}
	r.finding("Fecha de notificación", cmp.Or(legalDateText(f.dates), "Sin determinar"))
	remarks(words.Why, words.Skipped)
	if legal := f.dates.Legal; legal != nil && legal.Date > calendar.DateOf(r.issuedAt, r.zone) {
		remarks("Ese día todavía no llegó, y puede adelantarse según la regla.")
	}
	r.finding("Vencimiento del plazo", cmp.Or(dueText(f.dates), "No consta en el portal"))
	remarks(words.Term, words.TermSkipped)
	r.text("Norma", words.Source)
	remarks(words.Rule + " Rige desde el " + datetext.Short(f.dates.Rule.From) + ".")
	for _, caveat := range datetext.Caveats(f.dates, f.own.when(ledger.NoticeWithheld) != nil) {
		r.paragraph(caveat)
	}
}

func legalDateText(d calendar.Dates) string {
	if d.Legal == nil {
		return ""
	}
	return dayText(d.Legal.Date, d.Legal.Provisional)
}

func dueText(d calendar.Dates) string {
	if d.Due == nil {
		return ""
	}
	return dayText(d.Due.Date, d.Due.Provisional)
}

func dayText(d calendar.Date, provisional bool) string {
	if provisional {
		return datetext.Day(d) + " (fecha provisoria)"
	}
	return datetext.Day(d)
}
