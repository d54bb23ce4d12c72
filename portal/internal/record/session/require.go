package session

import (
	"errors"
	"slices"
	"strings"
)

// Requirement is a claim that a person must have, with one of some values, to
// sign in by OpenID Connect. The zero value requires nothing.
type Requirement struct {
	claim  string
	values []string
}

// ParseRequirement reads text such as "nivel=2,3". Empty text requires nothing.
func ParseRequirement(text string) (Requirement, error) {
	if text == "" {
		return Requirement{}, nil
	}
	claim, list, _ := strings.Cut(text, "=")
	r := Requirement{claim: strings.TrimSpace(claim)}
	for value := range strings.SplitSeq(list, ",") {
		if value = strings.TrimSpace(value); value != "" {
			r.values = append(r.values, value)
		}
	}
	if r.claim == "" || len(r.values) == 0 || strings.Contains(list, "=") {
		return Requirement{}, errors.New("must be one claim and the values that it may have, such as nivel=2,3")
	}
	return r, nil
}

func (r Requirement) metBy(who claims) bool {
	return r.claim == "" || slices.Contains(r.values, who.text(r.claim))
}

// answeredBy reports whether who has the claim, whatever its value.
func (r Requirement) answeredBy(who claims) bool { return r.claim == "" || who.text(r.claim) != "" }
