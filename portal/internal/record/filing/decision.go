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

// What a person can decide about a filing.
const (
	Resubmit  = "resubmit"
	AdoptCase = "adopt_case"
	OpenCase  = "open_case"
	Propose   = "propose" // to its case again, as after GDI's staff rejected it
	Abandon   = "abandon"
	Dismiss   = "dismiss" // the warning that it was signed twice
)

// Decision is a person's word on a filing.
type Decision struct {
	Action              string `json:"action" doc:"resubmit, adopt_case, open_case, propose, abandon or dismiss."`
	Reason              string `json:"reason" doc:"Why, for the record. At most 1,000 characters."`
	CaseID              string `json:"case_id,omitempty" doc:"For adopt_case: the ID or the number of one of the citizen's cases."`
	AcceptDuplicateRisk bool   `json:"accept_duplicate_risk,omitempty" doc:"For resubmit: go ahead though an earlier attempt may yet be signed."`
}

// Resolution is a decision that was carried out.
type Resolution struct {
	At                    time.Time `db:"at" json:"at"`
	Action                string    `db:"action" json:"action"`
	Reason                string    `db:"reason" json:"reason"`
	AcceptedDuplicateRisk bool      `db:"accepted_duplicate_risk" json:"accepted_duplicate_risk"`
	// Who decided, which the first release did not record.
	ByKind actor.Kind `db:"by_kind" json:"-"`
	ByID   string     `db:"by_id" json:"-"`
	ByName string     `db:"by_name" json:"-"`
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
func (f *filing) actions() (actions []string) {
	switch {
	case f.CaseStatus == NeedsAttention && f.CaseID == "":
		actions = []string{AdoptCase, OpenCase, Abandon}
	case f.CaseStatus == NeedsAttention:
		actions = []string{Propose, AdoptCase, Abandon}
	case f.CaseStatus == CaseProposed:
		actions = []string{Propose}
	case f.Status == NeedsAttention, f.Status == Refused:
		actions = []string{Resubmit, Abandon}
	case f.Status == Pending:
		actions = []string{Abandon}
	}
	if f.SignedTwiceAt != nil {
		actions = append(actions, Dismiss)
	}
	return actions
}

func (f *filing) allow(action string) error {
	actions := f.actions()
	switch {
	case slices.Contains(actions, action):
		return nil
	case actions == nil:
		return fault.Conflict("the filing is " + f.Status + ", and there is nothing to resolve")
	}
	return fault.Conflict("as the filing stands, the action can only be " + strings.Join(actions, " or "))
}

func (d *Decision) clean() error {
	d.Action, d.Reason, d.CaseID = strings.ToLower(strings.TrimSpace(d.Action)), strings.TrimSpace(store.Text(d.Reason)), gdiid.Clean(d.CaseID)
	var bad []fault.Field
	if !slices.Contains([]string{Resubmit, AdoptCase, OpenCase, Propose, Abandon, Dismiss}, d.Action) {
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

func (f *filing) decide(action string, adopted gdiclient.Case) {
	if action == Dismiss {
		f.SignedTwiceAt = nil
		return
	}
	f.Deadline = f.now.Add(patience)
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
		if f.CaseStatus != "" {
			f.CaseStatus = Abandoned
		}
		if f.Status != Signed {
			f.Status = Abandoned
			f.current().drop()
		}
	}
}
