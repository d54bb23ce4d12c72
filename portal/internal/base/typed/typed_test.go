package typed

import (
	"errors"
	"math/rand/v2"
	"strconv"
	"strings"
	"testing"
	"time"
)

// outcome is the value, or the error's code.
func outcome(value string, err error) string {
	if e, ok := errors.AsType[*Error](err); ok {
		return e.Code
	}
	return value
}

func TestNumbersAsPeopleTypeThem(t *testing.T) {
	for want, texts := range map[string][]string{
		"12.5":                 {"12,5", "12.5", "+12,50", "012.5"},
		"1234.5":               {"1.234,50", "1234,5", "1 234,5", "1\u00a0234.5", "1,234.50", "$ 1.234,50", "1234.500"},
		"80":                   {" 80 ", "80,", "80,00"},
		"1.234":                {"1,234"},
		"0.125":                {"0.125", ",125"},
		"1234567":              {"1.234.567", "1,234,567"},
		"-3.5":                 {"-3,5", "− 3,5"},
		"0":                    {"0", "-0,0"},
		"12345678901234567891": {"12345678901234567891"},
		AmbiguousNumber:        {"1.234", "-12.500", "$100.000"},
		NotNumber:              {"", ",", "-", "doce", "12 m2", "1.23.4", "12.34,5", "1,2,3", "1 2", "1e3", "NaN", "--1"},
	} {
		for _, text := range texts {
			if got := outcome(ParseNumber(text)); got != want {
				t.Errorf("%q is %s, want %s", text, got, want)
			}
		}
	}
}

func TestAnAmbiguousNumberIsOfferedBothWays(t *testing.T) {
	_, err := ParseNumber("1.234")
	if e, ok := errors.AsType[*Error](err); !ok || !strings.Contains(e.Advice, " 1234 ") || !strings.Contains(e.Advice, " 1,234 ") {
		t.Errorf("got %#v", err)
	}
}

func TestDatesAsPeopleTypeThem(t *testing.T) {
	for want, texts := range map[string][]string{
		"2026-04-03": {"3/4/2026", "03-04-2026", "2026-04-03", " 3.4.2026 ", "3 / 4 / 2026", "3 4 2026", "03042026"},
		ShortYear:    {"3/4/26"},
		NotDate:      {"", "hoy", "30/2/2026", "4/13/2026", "3/4", "3/4/202", "342026", "20260403"},
	} {
		for _, text := range texts {
			day, err := ParseDate(text)
			if got := outcome(day.Format(time.DateOnly), err); got != want {
				t.Errorf("%q is %s, want %s", text, got, want)
			}
		}
	}
}

func TestWhatIsShownReadsBackTheSame(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 2000 {
		number := strconv.FormatFloat(float64(random.IntN(2e6)-1e6)/[]float64{1, 10, 1000}[random.IntN(3)], 'f', -1, 64)
		if got := outcome(ParseNumber(FormatNumber(number))); got != number {
			t.Fatalf("%s reads back as %s", number, got)
		}
		day := time.Date(1900, 1, 1+random.IntN(300*365), 0, 0, 0, 0, time.UTC)
		if got, err := ParseDate(FormatDate(day)); err != nil || !got.Equal(day) {
			t.Fatalf("%v reads back as %v, %v", day, got, err)
		}
	}
}
