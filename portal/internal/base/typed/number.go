package typed

import (
	"cmp"
	"fmt"
	"regexp"
	"strings"
)

// numberForms are the ways to write a number without its sign. Each captures
// the whole part and the decimals, and the first that matches wins.
var numberForms = []*regexp.Regexp{
	regexp.MustCompile(`^(\d*)(?:[.,](\d*))?$`),                     // 12,5 and 12.5
	regexp.MustCompile(`^([1-9]\d{0,2}(?:\.\d{3})+)(?:,(\d*))?$`),   // 1.234,50
	regexp.MustCompile(`^([1-9]\d{0,2}(?: \d{3})+)(?:[.,](\d*))?$`), // 1 234,50
	regexp.MustCompile(`^([1-9]\d{0,2}(?:,\d{3})+)(?:\.(\d*))?$`),   // 1,234.50
}

var (
	// ambiguous has one point, which may mark either the thousands or the decimals.
	ambiguous    = regexp.MustCompile(`^[1-9]\d{0,2}\.\d{3}$`)
	noSeparators = strings.NewReplacer(".", "", ",", "", " ", "")
)

// ParseNumber returns the number in text as JSON writes it, such as "-1234.5".
// It keeps every digit that counts, which a float would not. A comma or a point
// may mark the decimals, and a leading "$" is ignored. Its error is an [*Error].
func ParseNumber(text string) (string, error) {
	text = strings.Join(strings.Fields(strings.ReplaceAll(text, "−", "-")), " ")
	text = strings.TrimSpace(strings.TrimPrefix(text, "$"))
	sign := ""
	if strings.HasPrefix(text, "-") {
		sign = "-"
	}
	text = strings.TrimSpace(strings.TrimPrefix(text, cmp.Or(sign, "+")))

	if ambiguous.MatchString(text) {
		return "", &Error{AmbiguousNumber, fmt.Sprintf("Escribí %s si es un número entero, o %s si tiene decimales.",
			sign+noSeparators.Replace(text), FormatNumber(sign+text))}
	}
	for _, form := range numberForms {
		if parts := form.FindStringSubmatch(text); parts != nil && parts[1]+parts[2] != "" {
			return plain(sign, noSeparators.Replace(parts[1]), parts[2]), nil
		}
	}
	return "", &Error{NotNumber, "Escribí solo un número, como 80 o 12,5."}
}

// plain joins the parts of a number, without the zeros that add nothing.
func plain(sign, whole, decimals string) string {
	number := cmp.Or(strings.TrimLeft(whole, "0"), "0")
	if decimals = strings.TrimRight(decimals, "0"); decimals != "" {
		number += "." + decimals
	}
	if number == "0" {
		return number
	}
	return sign + number
}

// FormatNumber writes a result of [ParseNumber] with a decimal comma. It marks
// no thousands, since "1.234" would not read back.
func FormatNumber(number string) string { return strings.Replace(number, ".", ",", 1) }
