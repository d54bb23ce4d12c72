// Package fragment finds the few rows that may have some text anywhere inside a
// word or a number, which an ordinary index cannot.
//
// It gives candidates, never results: the caller compares each row itself. So an
// entry that is out of date does no harm, and none is ever deleted. When it cannot
// narrow a search the caller reads every row, newest first, which for text that
// many rows have is soon over.
package fragment

import (
	"regexp"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"
)

// Kind is the table that an ID belongs to.
type Kind string

// The kinds. Each is one letter, since every entry repeats it.
const (
	Notices  Kind = "n" // only their digits are indexed
	Filings  Kind = "f"
	Citizens Kind = "c"
	// words lead from each ending of a word to the word, so that a row needs only
	// one entry for each word that it has.
	words Kind = "w"
)

const (
	// The fewest digits, and letters, in a row that can be looked up.
	minDigits  = 4
	minLetters = 3
	// A number has an entry for its ending from every third digit.
	stride = 3
	// ample digits are rare enough even without the first of them.
	ample = 6

	// A row with a longer run than maxRun, or more than maxRuns, has the one entry
	// anything, and is a candidate in every search.
	maxRun   = 40
	maxRuns  = 60
	anything = "*"
)

var (
	runPattern = regexp.MustCompile(`[0-9]+|[a-z]+`)
	// year is in nearly every number, and would narrow nothing.
	year = regexp.MustCompile(`^20[2-4][0-9]$`)
)

// Fold drops case, accents and punctuation, so that "30.123.456" is found in a
// CUIL and "nunez" in "Núñez".
func Fold(s string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) || unicode.IsSpace(r) {
			return unicode.ToLower(r)
		}
		return -1
	}, norm.NFD.String(s))
}

func isNumber(run string) bool { return run[0] <= '9' }

// runs returns the distinct runs of digits, and of letters, that k indexes. Where
// one text is part of another, each of its runs is part of one of the other's.
func (k Kind) runs(text string) []string {
	runs := slices.DeleteFunc(runPattern.FindAllString(strings.ToLower(text), -1), func(run string) bool {
		if isNumber(run) {
			return len(run) < minDigits || year.MatchString(run)
		}
		return len(run) < minLetters || k == Notices
	})
	slices.Sort(runs)
	return slices.Compact(runs)
}

type entry struct {
	kind         Kind
	fragment, id string
}

// entries returns those that a row needs.
func (k Kind) entries(id, text string) (entries []entry) {
	runs := k.runs(text)
	if len(runs) > maxRuns || slices.ContainsFunc(runs, func(run string) bool { return len(run) > maxRun }) {
		return []entry{{k, anything, id}}
	}
	for _, run := range runs {
		if isNumber(run) {
			for i := 0; i+minDigits <= len(run); i += stride {
				entries = append(entries, entry{k, run[i:], id})
			}
			continue
		}
		entries = append(entries, entry{k, run, id})
		for i := 0; i+minLetters <= len(run); i++ {
			entries = append(entries, entry{words, run[i:], run})
		}
	}
	return entries
}

// beginnings returns those of which one begins an entry of any number that has
// digits in it. That entry starts with them, one digit before, or two before;
// and in the last case another starts at their second digit.
func beginnings(digits string) []string {
	all := []string{digits}
	if len(digits) >= ample {
		all = append(all, digits[1:])
	}
	for _, a := range "0123456789" {
		all = append(all, string(a)+digits)
		if len(digits) < ample {
			for _, b := range "0123456789" {
				all = append(all, string(b)+string(a)+digits)
			}
		}
	}
	return all
}
