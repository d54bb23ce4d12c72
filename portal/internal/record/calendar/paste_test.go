package calendar

import (
	"fmt"
	"strings"
	"testing"
)

func TestAPastedListIsReadAsPeopleCopyIt(t *testing.T) {
	for text, want := range map[string]string{
		"23/03/2026\tPuente\r\n\r\n":                         "2026-03-23 Puente",
		"Fecha;Motivo\n\"Puente\";\"2026-03-23\"":            "2026-03-23 Puente",
		"• Lunes 23 de Marzo: Puente.":                       "2026-03-23 Puente",
		"lunes, 23 de marzo de 2026 (Puente)":                "2026-03-23 Puente",
		"23/3/26\n23-mar\n23-mar-26\n23.03.2026":             "2026-03-23 Asueto",
		"1°\u00a0de setiembre - Decreto 614/2025":            "2026-09-01 Decreto 614/2025",
		"Ley 27.399, Decreto 12/26: 4/5":                     "2026-05-04 Ley 27.399, Decreto 12/26",
		"Sábado 4 de abril":                                  "2026-04-04 Asueto",
		"9/7 Acto del 9 de Julio":                            "2026-07-09 Acto del 9 de Julio",
		"16 y 17 de febrero de 2027 Carnaval":                "2027-02-16 Carnaval|2027-02-17 Carnaval",
		"Receso del 30 de enero al 1 de febrero":             "2026-01-30 Receso|2026-01-31 Receso|2026-02-01 Receso",
		"AÑO 2025: 2 de mayo, 15 de agosto y el 21 de nov.":  "2025-05-02 Asueto|2025-08-15 Asueto|2025-11-21 Asueto",
		"Año 2027\n5/1":                                      "2027-01-05 Asueto",
		"Navidad\n30/02/2026\n3/23/2026\n1/1/206":            "1 no_date|2 no_such_date|3 no_such_date|4 no_such_date",
		"Feria entre el 5 y el 7 de enero":                   "2026-01-05 Feria|2026-01-06 Feria|2026-01-07 Feria",
		"Feriados 2027: 23 de marzo":                         "1 stray_date",
		"martes 23 de marzo":                                 "1 wrong_weekday",
		"17 de junio (se traslada al 15 de junio)":           "1 stray_date",
		"23 de marzo y 24":                                   "1 no_such_date",
		"del 28 de diciembre al 5 de enero":                  "1 bad_range",
		"1/1 " + strings.Repeat("a", 101):                    "1 long_name",
		"del 1/1/2026 al 31/12/2026\ndel 1/1/27 al 2/1/27\n": "2 too_many_days",
	} {
		days, bad := Paste{Text: text, Year: 2026, Name: "Asueto"}.Days()
		var got []string
		for _, day := range days {
			got = append(got, day.Date.String()+" "+day.Name)
		}
		for _, line := range bad {
			got = append(got, fmt.Sprint(line.Number, " ", line.Fault))
		}
		if strings.Join(got, "|") != want {
			t.Errorf("%q gives %q, want %q", text, got, want)
		}
	}
}

func TestAYearIsAskedForOnlyOnceARuleNeedsIt(t *testing.T) {
	from := func(year int) []Rule { return []Rule{{From: NewDate(year, 6, 1)}} }
	for _, c := range []struct {
		law   Law
		today Date
		want  string
	}{
		{Law{}, NewDate(2026, 11, 1), "[]"},
		{Law{Rules: from(2020)}, NewDate(2026, 10, 31), "[2026]"},
		{Law{Rules: from(2020)}, NewDate(2026, 11, 1), "[2026 2027]"},
		{Law{Rules: from(2027)}, NewDate(2026, 11, 1), "[2027]"},
		{Law{Rules: from(2020), Calendar: Calendar{Confirmed: map[int]bool{2026: true}}}, NewDate(2026, 12, 31), "[2027]"},
	} {
		if got := fmt.Sprint(c.law.ToConfirm(c.today)); got != c.want {
			t.Errorf("on %s, %+v asks for %s, want %s", c.today, c.law, got, c.want)
		}
	}
}
