package datetext

import (
	"testing"
	"time"

	"github.com/gdi-portal/gdi-portal/portal/internal/record/calendar"
)

func TestWords(t *testing.T) {
	clauses, err := calendar.ParseClauses("opened,acknowledged,weekdays:tue+fri")
	if err != nil {
		t.Fatal(err)
	}
	law := calendar.Law{Zone: time.UTC, Rules: []calendar.Rule{{Clauses: clauses}}}
	tuesday := time.Date(2026, time.March, 31, 15, 0, 0, 0, time.UTC)
	waiting := Explain(law, calendar.Facts{AvailableAt: tuesday, TermDays: 1})
	opened := Explain(law, calendar.Facts{AvailableAt: tuesday, OpenedAt: new(tuesday.AddDate(0, 0, 1))})
	newYear := calendar.NewDate(2027, time.January, 4)
	for _, c := range [][2]string{
		{waiting.Rule, "Una notificación surte efecto el día en que se abre, el día en que se acusa recibo o el primer martes o viernes después del día " +
			"en que queda disponible, lo que ocurra primero. Si se entrega antes en persona, vale el día de la entrega. Un día inhábil pasa al siguiente hábil."},
		{waiting.Skipped, "No se cuentan, por ser inhábiles: los sábados y domingos y el viernes 3 de abril (Viernes Santo)."},
		{waiting.Term, "El plazo es de 1 día hábil, fijado para esta notificación, y se cuenta desde el día hábil siguiente al de la notificación."},
		{opened.Why, "Se abrió el miércoles 1 de abril de 2026, y surte efecto el día en que se abre."},
		{opened.Skipped + opened.Term, ""},
		{
			Skipped(law.Skipped(calendar.NewDate(2026, time.February, 15), calendar.NewDate(2026, time.February, 19))),
			"No se cuentan, por ser inhábiles: los días del lunes 16 de febrero al martes 17 de febrero (Carnaval).",
		},
		{
			Reader{Today: newYear - 4}.Both(calendar.Dates{Legal: &calendar.LegalDate{Date: newYear, Provisional: true}}),
			"Te damos por notificado el lunes 4 de enero de 2027 (fecha provisoria).",
		},
		{
			Reader{Today: newYear}.Both(calendar.Dates{Legal: &calendar.LegalDate{Date: newYear, Provisional: true}, Due: &calendar.Due{Date: newYear + 1, Provisional: true}}),
			"Te damos por notificado hoy, lunes 4 de enero. Tenés tiempo hasta el martes 5 de enero (fechas provisorias).",
		},
	} {
		if c[0] != c[1] {
			t.Errorf("got  %q\nwant %q", c[0], c[1])
		}
	}
	if e := Explain(calendar.Law{Zone: time.UTC}, calendar.Facts{AvailableAt: tuesday, TermDays: 1}); e != (Explanation{}) {
		t.Errorf("with no rule: %+v", e)
	}
}
