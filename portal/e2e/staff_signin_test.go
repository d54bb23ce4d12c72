package e2e

import (
	"testing"
)

func TestTheConsoleLeadsEachToTheirFirstSection(t *testing.T) {
	onBoth(t, func(_ *testing.T, w *world) {
		w.staff("Olga Ejemplo", "operator").get("/admin").says(200, "<h1>Estado", "Olga Ejemplo")
		w.staff("Mario Ejemplo", "desk").get("/admin").says(200, "Mario Ejemplo")
	})
}
