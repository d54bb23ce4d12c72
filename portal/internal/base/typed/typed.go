// Package typed reads numbers and dates as people type them in Argentina, and
// writes them so that they read back the same.
package typed

// The codes of an [Error].
const (
	NotNumber       = "not_number"
	AmbiguousNumber = "ambiguous_number"
	NotDate         = "not_date"
	ShortYear       = "short_year"
)

// Error says why a text could not be read.
type Error struct {
	Code string
	// Advice tells whoever typed the text how to mend it, in Spanish. It may quote the text.
	Advice string
}

func (e *Error) Error() string { return "typed: " + e.Code }
