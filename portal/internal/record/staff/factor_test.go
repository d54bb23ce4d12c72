package staff

import (
	"encoding/base32"
	"testing"
	"time"
)

// The key, the time and the code are from the SHA-1 examples of RFC 6238.
func TestACodeIsGoodForOneStepEitherWayUntilItIsSpent(t *testing.T) {
	const code, step = "081804", 1111111109 / stepSeconds
	for _, c := range []struct {
		now, spent int64
		want       bool
	}{
		{step - 2, 0, false}, {step - 1, 0, true}, {step, 0, true}, {step + 1, 0, true}, {step + 2, 0, false},
		{step, step - 1, true}, {step, step, false}, {step, step + 1, false},
	} {
		a := account{Factor: base32.StdEncoding.EncodeToString([]byte("12345678901234567890")), SpentStep: c.spent}
		if got, good := a.stepOf(code, time.Unix(c.now*stepSeconds, 0)); good != c.want || good && got != step {
			t.Errorf("at step %d with %d spent: step %d, %v; want %v", c.now, c.spent, got, good, c.want)
		}
	}
}
