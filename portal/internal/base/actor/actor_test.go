package actor

import (
	"errors"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/gdi-portal/gdi-portal/portal/internal/base/fault"
)

var (
	subject    = Person{IDs: []string{"subject", "subject-dashed"}}
	accountant = Person{IDs: []string{"accountant"}}
)

func allowed(a Actor) []Action {
	return slices.DeleteFunc(Actions(), func(action Action) bool { return a.MayFor(action, "subject") != nil })
}

func TestWhatAMandateAllows(t *testing.T) {
	read := []Action{
		ListCases, ViewCase, ViewPDF, ListFilings, ViewFiling, ListNotices, ViewNoticeReceipt, ViewNotice,
		ViewNoticeEvidence, ViewFilingReceipt, ViewFilingEvidence, ResignMandate,
	}
	person, report := Citizen(accountant, ViaOIDC), Token("t", "report", []Scope{ScopeRead})
	for name, test := range map[string]struct {
		by     Actor
		powers []Power
		want   []Action
	}{
		"read":                     {person, []Power{PowerRead}, read},
		"acknowledge implies read": {person, []Power{PowerAcknowledge}, append([]Action{AcknowledgeNotice}, read...)},
		"file, through a backend":  {APIToken(), []Power{PowerFile}, append([]Action{CreateFiling, EditDraft}, read...)},
		"through a reading token":  {report, Powers(), read[:len(read)-1]},
		"no power":                 {person, nil, nil},
		"claimed by someone else":  {Citizen(Person{IDs: []string{"stranger"}}, ViaOIDC), Powers(), nil},
		"claimed by staff":         {Staff("s", "", Roles()), Powers(), nil},
		"passed on":                {Representing(person, accountant, accountant, Powers()), Powers(), nil},
	} {
		got := allowed(Representing(test.by, accountant, subject, test.powers))
		if want := slices.Sorted(slices.Values(test.want)); !slices.Equal(got, want) {
			t.Errorf("%s: got %v, want %v", name, got, want)
		}
	}
}

func TestPeopleAreConfinedToOneCitizen(t *testing.T) {
	for _, a := range []Actor{Citizen(subject, ViaOIDC), Representing(APIToken(), accountant, subject, Powers())} {
		if err := a.MayFor(ViewNotice, "subject-dashed"); err != nil {
			t.Errorf("%s, on another identity of the same person: %v", a.Kind, err)
		}
		for _, other := range []string{"accountant", ""} {
			if err := a.MayFor(ViewNotice, other); !errors.Is(err, fault.ErrNotFound) {
				t.Errorf("%s, on %q: %v", a.Kind, other, err)
			}
		}
		for _, action := range Actions() {
			if a.May(action) == nil {
				t.Errorf("%s may %s without naming a citizen", a.Kind, action)
			}
		}
	}
}

func TestTheZeroActorMayDoNothing(t *testing.T) {
	if got := allowed(Actor{}); len(got) > 0 {
		t.Errorf("it may %v", got)
	}
}

func TestOnlyABackendOrAPersonOpensANotice(t *testing.T) {
	report := Token("t", "report", []Scope{ScopeRead, ScopeAdmin})
	for _, a := range []Actor{Citizen(subject, ViaOIDC), APIToken(), Representing(APIToken(), accountant, subject, Powers())} {
		if a.Onlooker() || !a.AsOnlooker().Onlooker() {
			t.Errorf("%s must be an onlooker only when it says so", a.Kind)
		}
	}
	for _, a := range []Actor{report, Representing(report, accountant, subject, Powers()), AdminToken(), Staff("s", "", Roles()), System()} {
		if !a.Onlooker() {
			t.Errorf("%s %s is no onlooker", a.Kind, a.ID)
		}
	}
}

func TestTheTownLookingThroughAMandateIsStillTheTown(t *testing.T) {
	a := Representing(APIToken().AsOnlooker(), accountant, subject, Powers())
	if a.Ref() != APIToken().Ref() || a.MayFor(ViewNotice, "other") == nil || a.MayFor(ViewNotice, "subject") != nil {
		t.Errorf("got %+v, want the token, confined to the subject", a)
	}
}

func TestRoleFor(t *testing.T) {
	administrator := Staff("s", "", []Role{RoleAdmin})
	got := []Role{administrator.RoleFor(ViewNotice), administrator.RoleFor(EraseCitizen), administrator.RoleFor(CreateToken), APIToken().RoleFor(ViewNotice)}
	if diff := cmp.Diff([]Role{RoleDesk, RoleLegal, RoleAdmin, ""}, got); diff != "" {
		t.Error(diff)
	}
}

func TestChoose(t *testing.T) {
	got, err := Choose(Roles(), []string{" Legal,desk", "LEGAL"})
	if want := []Role{RoleDesk, RoleLegal}; err != nil || !slices.Equal(Split[Role](Join(got)), want) {
		t.Errorf("got %v, %v; want %v", got, err, want)
	}
	for _, typed := range [][]string{nil, {" "}, {"desk", "mayor"}} {
		if _, err := Choose(Roles(), typed); err == nil {
			t.Errorf("%q was taken", typed)
		}
	}
}
