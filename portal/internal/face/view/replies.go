package view

import "github.com/gdi-portal/gdi-portal/portal/internal/record/notice"

// Timeliness says whether a reply came within its notice's term. It is nil with no
// term, and for a reply that does not stand, which meets none.
func Timeliness(r notice.Reply) *Badge {
	switch {
	case r.OnTime == nil || !r.Stands():
		return nil
	case *r.OnTime:
		return &Badge{"Dentro del plazo", Good}
	}
	return &Badge{"Fuera de plazo", Warn}
}
