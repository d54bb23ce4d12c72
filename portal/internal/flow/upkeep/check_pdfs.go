package upkeep

import (
	"context"
	"fmt"

	"github.com/gdi-portal/gdi-portal/portal/internal/base/gateway"
)

// pdfLinks says in which way this GDI gives links to PDFs. Both work.
func (c *checker) pdfLinks(ctx context.Context, gdi *gateway.Gateway) {
	const topic = "PDFs"
	switch hasRoute, err := gdi.HasLinkRoute(ctx); {
	case err != nil:
		c.warn(topic, fmt.Sprintf("It cannot be told how GDI gives links: %v. If a proxy replaces GDI's errors with its own, make it pass them on.", err))
	case hasRoute:
		c.pass(topic, "GDI is later than 3.17.0: links come from its /url route.")
	default:
		c.pass(topic, "GDI is 3.17.0 or older, with no /url route: links come from each case.")
	}
}
