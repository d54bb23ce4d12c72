package filing

import (
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/gdi-portal/gdi-portal/gdiclient"
)

// A move is one thing that happens to a filing.
type move func(*filing)

func sentUnanswered(f *filing) { f.current().Unanswered, f.current().KeyFingerprint = 1, "first" }

func acceptedByGDI(f *filing) {
	a := f.current()
	f.Status, a.Status, a.Unanswered, a.DocumentID = Signing, AttemptQueued, 0, f.key()
}

func overdue(f *filing) { f.escalate(problem{code: SignatureOverdue}) }

func withNewCase(f *filing) { f.CaseStatus, f.CaseTemplateID = CaseOpening, "template" }
func withOldCase(f *filing) { f.CaseStatus, f.CaseID = CaseWaiting, "case" }

func signs(attempt int, number string) move {
	return func(f *filing) { f.signed(f.attempts[attempt-1], number) }
}

func fails(attempt int) move {
	return func(f *filing) { f.failed(f.attempts[attempt-1], "unknown", 1) }
}

func decides(action Action) move { return func(f *filing) { f.decide(action, gdiclient.Case{}) } }

func waits(d time.Duration) move { return func(f *filing) { f.now = f.now.Add(d) } }

func refuses(kind gdiclient.Kind) move {
	return func(f *filing) { f.notAccepted(setback{verdict: true, kind: kind}) }
}

func triesUnder(keyFingerprint string) move {
	return func(f *filing) {
		if p, unsafe := f.unsafeToSend(keyFingerprint); unsafe {
			f.escalate(p)
		}
	}
}

func TestTheLifeOfAFiling(t *testing.T) {
	t.Parallel()
	for _, c := range []struct {
		name  string
		moves []move
		// The filing's status, its case's and its problem's code; each attempt's
		// status; the events; what a person may decide.
		state, attempts, events, actions string
	}{
		{"new", nil, "pending", "pending", "", "abandon"},
		{"signed", []move{acceptedByGDI, signs(1, "N1")}, "signed", "signed", "signed", ""},
		{"numbered late", []move{acceptedByGDI, signs(1, ""), signs(1, "N1")}, "signed", "signed", "signed", ""},
		{"failed once", []move{acceptedByGDI, fails(1), fails(1)}, "pending", "failed pending", "resubmitted", "abandon"},
		{"failed twice", []move{acceptedByGDI, fails(1), acceptedByGDI, fails(2)},
			"needs_attention signature_failed", "failed failed", "resubmitted needs_attention", "resubmit abandon"},
		{"failed too late", []move{acceptedByGDI, waits(timeLimit), fails(1)},
			"needs_attention too_old", "failed", "needs_attention", "resubmit abandon"},
		{"failed after being signed", []move{acceptedByGDI, signs(1, "N1"), fails(1)}, "signed", "signed", "signed", ""},
		{"signed after failing", []move{acceptedByGDI, fails(1), signs(1, "N1")}, "signed", "signed cancelled", "resubmitted signed", ""},
		{"refused", []move{refuses(gdiclient.KindRefused)}, "refused content_refused", "refused", "refused", "resubmit abandon"},
		{"refused after an unanswered send", []move{sentUnanswered, refuses(gdiclient.KindForbidden)},
			"needs_attention refused_after_unanswered", "unknown", "needs_attention", "resubmit abandon"},
		{"its key holds other bytes", []move{refuses(gdiclient.KindKeyReused)},
			"needs_attention key_conflict", "unknown", "needs_attention", "resubmit abandon"},
		{"too old to send", []move{waits(timeLimit), triesUnder("first")},
			"needs_attention too_old", "cancelled", "needs_attention", "resubmit abandon"},
		{"unanswered, same API key", []move{sentUnanswered, triesUnder("first")}, "pending", "pending", "", "abandon"},
		{"never taken, new API key", []move{triesUnder("second")}, "pending", "pending", "", "abandon"},
		{"unanswered, new API key", []move{sentUnanswered, triesUnder("second")},
			"needs_attention api_key_changed", "unknown", "needs_attention", "resubmit abandon"},
		{"re-submitted under the new API key", []move{sentUnanswered, triesUnder("second"), decides(Resubmit), triesUnder("second")},
			"pending", "unknown pending", "needs_attention resubmitted", "abandon"},
		{"abandoned, then failed", []move{acceptedByGDI, overdue, decides(Abandon), fails(1)}, "abandoned", "failed", "needs_attention", ""},
		{"abandoned, then signed", []move{acceptedByGDI, overdue, decides(Abandon), signs(1, "N1")}, "signed", "signed", "needs_attention signed", ""},
		{"abandoned with a case to open, then signed", []move{withNewCase, acceptedByGDI, overdue, decides(Abandon), signs(1, "N1")},
			"signed needs_attention signed_after_abandon", "signed", "needs_attention signed needs_attention", "adopt_case open_case abandon"},
		{"abandoned with a case, then signed", []move{withOldCase, acceptedByGDI, overdue, decides(Abandon), signs(1, "N1")},
			"signed needs_attention signed_after_abandon", "signed", "needs_attention signed needs_attention", "propose adopt_case abandon"},
		{"its case abandoned, then numbered", []move{withOldCase, acceptedByGDI, signs(1, ""), decides(Abandon), signs(1, "N1")},
			"signed abandoned", "signed", "signed", ""},
		{"proposed", []move{withOldCase, acceptedByGDI, signs(1, "N1"), (*filing).proposed}, "signed proposed", "signed", "signed proposed", "propose"},
		{"to be proposed again", []move{withOldCase, acceptedByGDI, signs(1, "N1"), (*filing).proposed, decides(Propose)},
			"signed waiting", "signed", "signed proposed", ""},
		{"signed twice", []move{acceptedByGDI, fails(1), acceptedByGDI, signs(2, "N1"), signs(1, "N2")},
			"signed", "signed signed", "resubmitted signed signed_twice", "dismiss"},
		{"signed twice, dismissed, then numbered", []move{acceptedByGDI, fails(1), acceptedByGDI, signs(2, "N1"), signs(1, ""), decides(Dismiss), signs(1, "N2")},
			"signed", "signed signed", "resubmitted signed signed_twice", ""},
	} {
		now := time.Date(2026, time.March, 2, 12, 0, 0, 0, time.UTC)
		f := &filing{Status: Pending, Deadline: now.Add(timeLimit), NextAt: now, now: now, attempts: []*attempt{{Number: 1, Status: AttemptPending}}}
		for _, m := range c.moves {
			m(f)
		}
		var attempts, events, actions []string
		for _, a := range f.actions() {
			actions = append(actions, string(a))
		}
		for _, a := range f.attempts {
			attempts = append(attempts, string(a.Status))
		}
		for _, e := range f.events {
			events = append(events, strings.TrimPrefix(e.Type, "filing."))
		}
		words := func(all ...string) string { return strings.Join(strings.Fields(strings.Join(all, " ")), " ") }
		got := []string{words(string(f.Status), string(f.CaseStatus), string(f.ProblemCode)), words(attempts...), words(events...), words(actions...)}
		if want := []string{c.state, c.attempts, c.events, c.actions}; !slices.Equal(got, want) {
			t.Errorf("%s:\n got %q\nwant %q", c.name, got, want)
		}
		if f.Status == Signed && f.OfficialNumber != "N1" {
			t.Errorf("%s: its number is %q, want the first", c.name, f.OfficialNumber)
		}
		if standing := f.standing(); (standing == open || standing == held) && f.Status != Signing && f.due().IsZero() {
			t.Errorf("%s: it is unfinished, and nothing is due", c.name)
		}
	}
}
