// Package gdiid spells IDs, GDI's and the portal's own, in the one way that the portal stores them.
package gdiid

import (
	"strings"

	"github.com/google/uuid"

	"github.com/gdi-portal/gdi-portal/store"
)

// Clean returns id without space around it and, if it is a UUID, in lower case with dashes.
func Clean(id string) string {
	id = strings.TrimSpace(store.Text(id))
	if parsed, err := uuid.Parse(id); err == nil {
		return parsed.String()
	}
	return id
}
