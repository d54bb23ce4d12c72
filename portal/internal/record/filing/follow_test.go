package filing

import (
	"testing"
	"time"
)

func waitingPart(now time.Time) *filing {
	return &filing{
		ParentID: "parent", Status: Pending, Awaits: parentSignature, Deadline: now.Add(-time.Hour), now: now,
		attempts: []*attempt{{Number: 1, Status: AttemptPending}},
	}
}

func TestAPartsTimeLimitCountsFromItsParentsSignature(t *testing.T) {
	now := time.Date(2026, 11, 3, 12, 0, 0, 0, time.UTC)
	for name, c := range map[string]struct {
		signedAtGDI time.Time
		unsafe      bool
	}{
		"told by a callback":          {time.Time{}, false},
		"found by asking, soon after": {now.Add(-time.Hour), false},
		"found by a restored backup":  {now.Add(-timeLimit), true},
	} {
		part := waitingPart(now)
		part.follow(&filing{Status: Signed, signedAtGDI: c.signedAtGDI})
		if _, unsafe := part.unsafeToSend("key"); unsafe != c.unsafe || part.due().IsZero() {
			t.Errorf("%s: unsafe is %v, due at %v", name, unsafe, part.due())
		}
	}
}

func TestASignedPartFollowsItsParentsCase(t *testing.T) {
	now := time.Date(2026, 11, 3, 12, 0, 0, 0, time.UTC)
	for _, c := range []struct {
		parent, want CaseStatus
		standing     standing
	}{
		{"", "", finished},
		{CaseWaiting, CaseWaiting, following},
		{CaseNeedsAttention, CaseWaiting, following},
		{CaseProposed, CaseWaiting, open},
		{CaseAbandoned, CaseAbandoned, finished},
	} {
		for _, signedFirst := range []bool{true, false} {
			part := waitingPart(now)
			if c.parent != "" {
				part.follow(&filing{Status: Signed, CaseStatus: CaseOpening})
			}
			if signedFirst && c.parent != "" {
				part.signed(part.current(), "IF-1")
			}
			part.follow(&filing{Status: Signed, CaseStatus: c.parent, CaseID: "case", ProblemSince: &now})
			part.signed(part.current(), "IF-1")
			stuck := part.view().Problem != nil
			if part.CaseStatus != c.want || part.standing() != c.standing || stuck != (c.parent == CaseNeedsAttention) {
				t.Errorf("parent's case %q, signed first %v: case %q, %s, stuck %v", c.parent, signedFirst, part.CaseStatus, part.standing(), stuck)
			}
		}
	}
}
