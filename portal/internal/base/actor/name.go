package actor

import (
	"errors"
	"strings"
	"unicode"
	"unicode/utf8"
)

const maxName = 100

// CleanName returns the name typed for a member of staff or a token, on one line
// and with single spaces. Its error completes a field's name.
func CleanName(typed string) (string, error) {
	name := strings.Join(strings.FieldsFunc(typed, func(r rune) bool { return !unicode.IsGraphic(r) || unicode.IsSpace(r) }), " ")
	switch {
	case name == "" || utf8.RuneCountInString(name) > maxName:
		return "", errors.New("must have 1 to 100 characters")
	case strings.EqualFold(name, APITokenID) || strings.EqualFold(name, AdminTokenID):
		return "", errors.New("is that of a setting's token, and the audit log could not tell them apart")
	}
	return name, nil
}
