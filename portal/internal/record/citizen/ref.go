package citizen

import (
	"strings"
	"unicode"

	"github.com/google/uuid"

	"github.com/gdi-portal/gdi-portal/store"
)

const maxCountryID = 64

// ref is how a caller names a citizen. It has a UUID or a country ID, or neither
// if the text could name nobody.
type ref struct {
	uuid      string // GDI's or the portal's own
	countryID string
	typed     string // the country ID as it was given, if that was another spelling
}

func parseRef(text string) ref {
	text = strings.TrimSpace(store.Text(text))
	if id, err := uuid.Parse(text); err == nil {
		return ref{uuid: id.String()}
	}
	if key(text) == "" {
		return ref{}
	}
	if countryID := tidy(text); countryID != text {
		return ref{countryID: countryID, typed: text}
	}
	return ref{countryID: text}
}

// tidy takes the separators out of what is eleven digits without them, as a
// CUIL is. It leaves any other country ID alone: there they may mean something.
func tidy(countryID string) string {
	countryID = strings.TrimSpace(countryID)
	digits := strings.Map(func(r rune) rune {
		// A space in a path arrives as "+" from PHP's urlencode.
		if strings.ContainsRune("./+", r) || unicode.In(r, unicode.White_Space, unicode.Dash, unicode.Cf) {
			return -1
		}
		return r
	}, countryID)
	if elevenDigits(digits) {
		return digits
	}
	return countryID
}

// key is what two spellings of one country ID have in common. It is empty for
// what identifies nobody: people who were all registered with a placeholder are
// not one person.
func key(countryID string) string {
	if len(countryID) > maxCountryID || placeholder(tidy(countryID)) {
		return ""
	}
	return strings.ToUpper(tidy(countryID))
}

// placeholder reports whether a tidy country ID is what gets typed for want of a
// real one: "-", "s/d", one digit over and over, a count such as 12345678901, or
// a CUIL whose DNI is all zeros or all nines. Some have a right check digit.
func placeholder(countryID string) bool {
	if !elevenDigits(countryID) {
		return !strings.ContainsAny(countryID, "123456789") || repeated(strings.NewReplacer(".", "", "-", "", " ", "").Replace(countryID))
	}
	number, dni := countryID[:10], countryID[2:10]
	return repeated(number) || counts(number) || dni == "00000000" || dni == "99999999"
}

func repeated(s string) bool { return strings.Trim(s, s[:1]) == "" }

func counts(digits string) bool {
	up, down := "01234567890", "09876543210"
	return strings.Contains(up, digits) || strings.Contains(down, digits)
}

// MistypedCUIL reports whether text is somebody's CUIL but for its check digit,
// as opposed to a number that was made up.
func MistypedCUIL(text string) bool {
	digits, ok := CUIL(text)
	return !ok && Label(digits) != otherDocument && !repeated(digits[2:10]) && !counts(digits[2:10])
}

func elevenDigits(s string) bool { return len(s) == 11 && strings.Trim(s, "0123456789") == "" }

// CUIL returns the eleven digits of a CUIL however it is typed, and whether it
// is one: whether its check digit holds.
func CUIL(text string) (digits string, ok bool) {
	digits = tidy(text)
	if !elevenDigits(digits) || key(digits) == "" {
		return "", false
	}
	sum := 0
	for i, weight := range []int{5, 4, 3, 2, 7, 6, 5, 4, 3, 2} {
		sum += weight * int(digits[i]-'0')
	}
	check := min((11-sum%11)%11, 9)
	return digits, int(digits[10]-'0') == check
}
