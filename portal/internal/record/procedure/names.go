package procedure

import (
	"cmp"
	"fmt"
	"regexp"
	"strings"
	"unicode"

	"github.com/gdi-portal/gdi-portal/portal/internal/base/fold"
	"github.com/gdi-portal/gdi-portal/store"
)

const (
	// maxStem leaves room for a number within the 64 characters of a name or a slug.
	maxStem        = 50
	maxSearchWords = 20
)

var (
	validSlug = regexp.MustCompile(`^[a-z0-9][a-z0-9_-]{0,63}$`)
	asciiWord = regexp.MustCompile(`[a-z0-9]+`)
)

func cleanSlug(slug string) string { return strings.ToLower(strings.TrimSpace(store.Text(slug))) }

// freeName joins the words of a title with separator, adding a number if that is taken.
func freeName(title, separator, fallback string, taken func(string) bool) string {
	stem := strings.Join(asciiWord.FindAllString(fold.Text(title), -1), separator)
	stem = strings.TrimLeft(stem, "0123456789"+separator)
	stem = cmp.Or(strings.TrimRight(stem[:min(len(stem), maxStem)], separator), fallback)
	name := stem
	for n := 2; taken(name); n++ {
		name = fmt.Sprint(stem, separator, n)
	}
	return name
}

func searchWords(query string) []string {
	words := strings.FieldsFunc(fold.Text(query), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsNumber(r) })
	return words[:min(len(words), maxSearchWords)]
}
