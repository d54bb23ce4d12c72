package filing

import (
	"context"
	"errors"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/gdi-portal/gdi-portal/gdiclient"
	"github.com/gdi-portal/gdi-portal/portal/internal/fault"
	"github.com/gdi-portal/gdi-portal/portal/internal/gateway"
	"github.com/gdi-portal/gdi-portal/portal/internal/ledger"
	"github.com/gdi-portal/gdi-portal/store"
)

// What a person can decide about a filing.
const (
	Resubmit  = "resubmit"
	AdoptCase = "adopt_case"
	OpenCase  = "open_case"
	Abandon   = "abandon"
)

// Decision is a person's word on a filing.
type Decision struct {
	Action              string `json:"action" doc:"resubmit, adopt_case, open_case or abandon."`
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
}

// ErrDuplicateRisk refuses to re-submit what may be signed already.
var ErrDuplicateRisk = fault.Conflict("an earlier attempt may yet be signed, or the citizen has filed the same again, so this could give two official numbers; find out, or set accept_duplicate_risk")

// actions lists what may be decided about the filing as it stands.
func (f *filing) actions() []string {
	switch {
	case f.CaseStatus == NeedsAttention && f.CaseTemplateID != "" && f.CaseID == "":
		return []string{AdoptCase, OpenCase, Abandon}
	case f.CaseStatus == NeedsAttention:
		return []string{AdoptCase, Abandon}
	case f.Status == NeedsAttention, f.Status == Refused:
		return []string{Resubmit, Abandon}
	case f.Status == Pending:
		return []string{Abandon}
	}
	return nil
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

// Resolve carries out a decision and returns the filing as it then stands. A
// decision that does not fit the filing's state is a 409 fault.
func (s *Service) Resolve(ctx context.Context, id string, d Decision) (Detail, error) {
	if err := d.clean(); err != nil {
		return Detail{}, err
	}
	seen, err := s.load(ctx, gateway.ID(id))
	if err != nil {
		return Detail{}, fault.OrNotFound(err)
	}
	if err := seen.allow(d.Action); err != nil {
		return Detail{}, err
	}
	adopted, err := s.consult(ctx, seen, d)
	if err != nil {
		return Detail{}, err
	}
	refiled, err := s.filedAgain(ctx, seen)
	if err != nil {
		return Detail{}, err
	}
	err = s.changeTx(ctx, seen.ID, func(tx *store.Tx, f *filing) error {
		if d.Action == Resubmit && len(f.attempts) > len(seen.attempts) {
			// What GDI just said has had it re-submitted already.
			f.emit(ledger.FilingResolved)
			return insertResolution(ctx, tx, f.ID, Resolution{tx.Now(), d.Action, d.Reason, false})
		}
		if err := f.allow(d.Action); err != nil {
			return err
		}
		risk := d.Action == Resubmit && (f.anyLive() || refiled)
		if risk && !d.AcceptDuplicateRisk {
			return ErrDuplicateRisk
		}
		if d.Action == Resubmit {
			if err := requireBody(ctx, tx, f.ID); errors.Is(err, store.ErrNotFound) {
				return fault.Conflict("the filing's content is past its retention; it must be filed anew")
			} else if err != nil {
				return err
			}
		}
		f.emit(ledger.FilingResolved)
		f.decide(d.Action, adopted)
		return insertResolution(ctx, tx, f.ID, Resolution{tx.Now(), d.Action, d.Reason, risk})
	})
	if err != nil {
		return Detail{}, err
	}
	return s.Detail(ctx, seen.ID)
}

func (d *Decision) clean() error {
	d.Action, d.Reason, d.CaseID = strings.ToLower(strings.TrimSpace(d.Action)), strings.TrimSpace(d.Reason), gateway.ID(d.CaseID)
	var bad badFields
	if !slices.Contains([]string{Resubmit, AdoptCase, OpenCase, Abandon}, d.Action) {
		bad.add("action", "must be resubmit, adopt_case, open_case or abandon")
	}
	if d.Reason == "" || utf8.RuneCountInString(d.Reason) > 1000 {
		bad.add("reason", "must have 1 to 1,000 characters")
	}
	if d.Action == AdoptCase && d.CaseID == "" {
		bad.add("case_id", "is needed to adopt a case")
	}
	return bad.err()
}

// consult asks GDI what a decision depends on: about every attempt before a
// re-submission, and for the case to adopt.
func (s *Service) consult(ctx context.Context, f *filing, d Decision) (adopted gdiclient.Case, err error) {
	ctx, cancel := context.WithTimeout(ctx, 20*time.Second)
	defer cancel()
	who := gateway.Caller{Lane: gateway.Person, Citizen: f.GDICitizen}
	switch d.Action {
	case Resubmit:
		for _, a := range f.attempts {
			if a.DocumentID == "" {
				continue
			}
			if err := s.ask(ctx, who, a.DocumentID); err != nil && !gateway.Denied(err) && !d.AcceptDuplicateRisk {
				return adopted, s.cfg.Gateway.Public(err)
			}
		}
	case AdoptCase:
		cases, err := s.cfg.Gateway.Cases(ctx, who)
		if err != nil {
			return adopted, s.cfg.Gateway.Public(err)
		}
		i := slices.IndexFunc(cases, func(c gdiclient.Case) bool {
			return gateway.ID(c.CaseID) == d.CaseID || strings.EqualFold(c.CaseNumber, d.CaseID)
		})
		if i < 0 {
			return adopted, fault.InvalidField("case_id", "is not one of the cases that GDI shares with this citizen")
		}
		adopted = cases[i]
	}
	return adopted, nil
}

func (f *filing) decide(action string, adopted gdiclient.Case) {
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
