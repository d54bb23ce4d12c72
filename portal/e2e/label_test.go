package e2e

import (
	"testing"

	"github.com/gdi-portal/gdi-portal/gdiclient/gditest"
	"github.com/gdi-portal/gdi-portal/internal/dbtest"
)

func TestACompanysIDIsLabelledCUIT(t *testing.T) {
	t.Parallel()
	w := newWorld(t, dbtest.SQLite(t))
	company := w.notify(gditest.Notice{Citizen: gditest.Citizen{CountryID: "30712345671", FullName: "La Muestra S.A."}}).Citizen
	const want = "CUIT 30-71234567-1"
	w.operator().get("/admin/notificaciones?q="+company.CountryID).says(200, want)
	contains(t, "the receipt", receiptText(t, w.api("GET", onlyNoticePath(w, company)+"/receipt", "")), want)
}
