package evidence

import (
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"golang.org/x/image/font/gofont/goregular"
	"golang.org/x/image/font/sfnt"
	"golang.org/x/text/unicode/norm"
)

// maxText is the most characters of one value that a receipt prints.
const maxText = 2000

// typeface tells which characters can be printed: Latin, Greek and Cyrillic,
// the same in all the Go fonts.
var typeface = sync.OnceValue(func() *sfnt.Font {
	font, err := sfnt.Parse(goregular.TTF)
	if err != nil {
		panic(err) // the font is part of the program
	}
	return font
})

func hasGlyph(r rune) bool {
	glyph, err := typeface().GlyphIndex(nil, r)
	return err == nil && glyph != 0
}

// printable returns text as one line of characters that the fonts have. A
// letter that they lack loses its accent, and anything else becomes U+FFFD.
func printable(text string) string {
	var out []rune
	for _, r := range norm.NFC.String(strings.Join(strings.Fields(text), " ")) {
		switch {
		case len(out) == maxText:
			return string(out[:maxText-1]) + "…"
		case unicode.In(r, unicode.Cc, unicode.Cf, unicode.Mn):
			continue
		case !hasGlyph(r):
			if r, _ = utf8.DecodeRuneInString(norm.NFKD.String(string(r))); !hasGlyph(r) {
				r = unicode.ReplacementChar
			}
		}
		out = append(out, r)
	}
	return strings.TrimSpace(string(out))
}

// wrap breaks text into lines no wider than limit: at spaces, and inside a word
// only if it is wider than that by itself. There is always at least one line.
func wrap(text string, limit float64, width func(string) float64) (lines []string) {
	start, space, used := 0, -1, 0.0
	for i, r := range text {
		if r == ' ' {
			space = i
		}
		if used += width(string(r)); used <= limit {
			continue
		}
		end, next := i, i
		if space > start {
			end, next = space, space+1
		}
		lines, start = append(lines, text[start:end]), next
		used = width(text[start : i+utf8.RuneLen(r)])
	}
	return append(lines, text[start:])
}
