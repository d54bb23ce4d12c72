package settings

import (
	"errors"
	"strings"
)

var errQuoted = errors.New(`is in quotes, which docker's --env-file keeps; remove them or, if they are part of it, add a pair of the other kind, as in '"abc"'`)

// Env gives a variable by name, as [os.Getenv] does.
type Env func(name string) string

// Get returns a variable without the space and the one pair of quotes around it.
func (env Env) Get(name string) string {
	value, _ := unquote(env(name))
	return value
}

// ambiguous reports whether a variable is in one pair of quotes, which may or
// may not be part of it. Of two pairs, the inner one is plainly meant.
func (env Env) ambiguous(name string) bool {
	value, quoted := unquote(env(name))
	_, twice := unquote(value)
	return quoted && !twice && value != ""
}

// unquote takes off the quotes that a shell would have, and docker's --env-file does not.
func unquote(text string) (value string, quoted bool) {
	text = strings.TrimSpace(text)
	for _, quote := range []string{`"`, `'`} {
		if strings.Count(text, quote) == 2 && strings.HasPrefix(text, quote) && strings.HasSuffix(text, quote) {
			return strings.TrimSpace(text[1 : len(text)-1]), true
		}
	}
	return text, false
}
