package filing

import (
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/gdi-portal/gdi-portal/gdiclient"
	"github.com/gdi-portal/gdi-portal/portal/internal/base/actor"
	"github.com/gdi-portal/gdi-portal/portal/internal/base/fault"
	"github.com/gdi-portal/gdi-portal/portal/internal/base/gdiid"
	"github.com/gdi-portal/gdi-portal/store"
)

// Action is the kind of a decision.
type Action string

// What a person can decide about a filing.
const (
	Resubmit  Action = "resubmit"
	AdoptCase Action = "adopt_case"
	OpenCase  Action = "open_case"
	Propose   Action = "propose" // to its case again, as after GDI's staff rejected it
	Abandon   Action = "abandon"
	Dismiss   Action = "dismiss" // the warning that it was signed twice
)

// Decision is a person's word on a filing.
type Decision struct {
	Action              Action
	Reason              string // why, for the record. At most 1,000 characters
	CaseID              string // for adopt_case: the ID or the number of one of the citizen's cases
	AcceptDuplicateRisk bool   // for resubmit: go ahead though an earlier attempt may yet be signed
}

// Resolution is a decision that was carried out.
type Resolution struct {
	At                    time.Time `db:"at"`
	Action                Action    `db:"action"`
	Reason                string    `db:"reason"`
	AcceptedDuplicateRisk bool      `db:"accepted_duplicate_risk"`
	// ByKind, ByID and ByName say who decided. The first release did not record it.
	ByKind actor.Kind `db:"by_kind"`
	ByID   string     `db:"by_id"`
	ByName string     `db:"by_name"`
}

var (
	// ErrDuplicateRisk refuses to re-submit what may be signed already.
	ErrDuplicateRisk = fault.Conflict("an earlier attempt may yet be signed, or the citizen has filed the same again, so this could give two official numbers; find out, or set accept_duplicate_risk")
	// ErrInCase refuses to propose again what GDI's staff accepted.
	ErrInCase = fault.Conflict("the document is in its case already")
	// ErrCaseNotShared refuses to propose to a case that the citizen cannot reach.
	ErrCaseNotShared = fault.Conflict("GDI no longer shares the case with this citizen, or has blocked them")
)

// actions lists what may be decided about the filing as it stands.
func (f *filing) actions() (actions []Action) {
	switch {
	case f.ReplacedBy != "", f.Awaits == parentSignature && f.Status != Pending:
		// It is its replacement, or its parent, that can be decided about.
	case f.CaseStatus == CaseNeedsAttention && f.CaseID == "" && f.ParentID != "":
		actions = []Action{AdoptCase, Abandon}
	case f.CaseStatus == CaseNeedsAttention && f.CaseID == "":
		actions = []Action{AdoptCase, OpenCase, Abandon}
	case f.CaseStatus == CaseNeedsAttention:
		actions = []Action{Propose, AdoptCase, Abandon}
	case f.CaseStatus == CaseProposed:
		actions = []Action{Propose}
	case f.Status == NeedsAttention, f.Status == Refused:
		actions = []Action{Resubmit, Abandon}
	case f.Status == Pending:
		actions = []Action{Abandon}
	}
	if f.SignedTwiceAt != nil {
		actions = append(actions, Dismiss)
	}
	return actions
}

func (f *filing) allow(action Action) error {
	actions := f.actions()
	switch {
	case slices.Contains(actions, action):
		return nil
	case f.ReplacedBy != "":
		return fault.Conflict("filing " + f.ReplacedBy + " has been sent in its place, and there is nothing to resolve")
	case actions == nil:
		return fault.Conflict("the filing is " + string(f.Status) + ", and there is nothing to resolve")
	}
	names := make([]string, len(actions))
	for i, a := range actions {
		names[i] = string(a)
	}
	return fault.Conflict("as the filing stands, the action can only be " + strings.Join(names, " or "))
}

func (d *Decision) clean() error {
	d.Action, d.Reason, d.CaseID = Action(strings.ToLower(strings.TrimSpace(string(d.Action)))), strings.TrimSpace(store.Text(d.Reason)), gdiid.Clean(d.CaseID)
	var bad []fault.Field
	if !slices.Contains([]Action{Resubmit, AdoptCase, OpenCase, Propose, Abandon, Dismiss}, d.Action) {
		bad = append(bad, fault.Field{Name: "action", Message: "must be resubmit, adopt_case, open_case, propose, abandon or dismiss"})
	}
	if d.Reason == "" || utf8.RuneCountInString(d.Reason) > 1000 {
		bad = append(bad, fault.Field{Name: "reason", Message: "must have 1 to 1,000 characters"})
	}
	if d.Action == AdoptCase && d.CaseID == "" {
		bad = append(bad, fault.Field{Name: "case_id", Message: "is needed to adopt a case"})
	}
	if bad != nil {
		return fault.Invalid(bad...)
	}
	return nil
}

func (f *filing) decide(action Action, adopted gdiclient.Case) {
	if action == Dismiss {
		f.SignedTwiceAt = nil
		return
	}
	f.Deadline = f.now.Add(timeLimit)
	f.proceed()
	switch action {
	case Resubmit:
		f.resubmit()
	case AdoptCase:
		f.adopt(adopted.CaseID, adopted.CaseNumber)
		f.CaseChecked = false
	case OpenCase:
		// An unanswered request stays on record: its case is looked for once more,
		// and adopted if it has turned up since.
		f.CaseStatus, f.CaseForced = CaseOpening, true
	case Propose:
		f.CaseStatus, f.CaseChecked = CaseWaiting, false
	case Abandon:
		f.Awaits = ""
		if f.CaseStatus != "" {
			f.CaseStatus = CaseAbandoned
		}
		if f.Status != Signed {
			f.Status = Abandoned
			f.current().drop()
		}
	}
}
