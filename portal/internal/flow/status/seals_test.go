package status

import (
	"testing"
	"time"

	"github.com/gdi-portal/gdi-portal/portal/internal/base/seal"
)

func TestACertificateIsAConcernFromThirtyDaysBeforeItsEnd(t *testing.T) {
	now := time.Now()
	for days, want := range map[int]int{31: 0, 29: 1, -1: 1} {
		var found troubles
		found.noteSeals(seal.Standing{CertificateExpiresAt: now.AddDate(0, 0, days)}, now)
		if got := found.concerns(); len(got) != want || want == 1 && got[0].Code != CertificateExpiring {
			t.Errorf("with %d days left: %+v", days, got)
		}
	}
}
