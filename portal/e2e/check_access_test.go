package e2e

import "testing"

func TestCheckWarnsOnlyWhileNobodyHasAccess(t *testing.T) {
	onBoth(t, func(t *testing.T, w *world) {
		noAdminToken := vars{"PORTAL_ADMIN_TOKEN": ""}
		w.token("Informe", "read")
		contains(t, "the report", w.runCheck(noAdminToken), "there is no console", "No token can read the metrics")
		w.invite("Ana Ejemplo", "admin")
		w.token("Prometheus", "metrics")
		lacks(t, "the report", w.runCheck(noAdminToken), "warn  access")
	})
}
