package e2e

import (
	"testing"

	"github.com/gdi-portal/gdi-portal/gdiclient/gditest"
	"github.com/gdi-portal/gdi-portal/internal/dbtest"
)

func TestCheckSaysWhichGDIItFound(t *testing.T) {
	t.Parallel()
	w := newWorld(t, dbtest.SQLite(t))
	contains(t, "the report", w.runCheck(nil), "ok    PDFs      GDI is later than 3.17.0")
	w.sim.SetOldGDI(true)
	contains(t, "the report", w.runCheck(nil), "ok    PDFs      GDI is 3.17.0 or older")
	w.inject(gditest.Fault{Route: "GET /cases/{id}", Status: 404, HTML: true, Count: gditest.Unlimited})
	contains(t, "the report", w.runCheck(nil), "warn  PDFs")
}
