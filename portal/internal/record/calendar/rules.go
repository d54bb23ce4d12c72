package calendar

import (
	"context"
	"fmt"
	"maps"
	"net/http"
	"regexp"
	"slices"
	"strings"

	"github.com/gdi-portal/gdi-portal/portal/internal/base/actor"
	"github.com/gdi-portal/gdi-portal/portal/internal/base/fault"
	"github.com/gdi-portal/gdi-portal/portal/internal/base/gdiid"
	"github.com/gdi-portal/gdi-portal/portal/internal/base/ledger"
	"github.com/gdi-portal/gdi-portal/store"
)

const (
	maxSource = 300
	maxTerms  = 200
)

// Why a change of the rules is refused.
var (
	ErrSameFirstDay = &fault.Error{
		Status: http.StatusConflict, Message: "another rule starts on that day; delete it first, or choose another day",
		Fields: []fault.Field{{Name: "from", Code: "taken", Message: "is another rule's first day"}},
	}
	ErrInForce = fault.Conflict("a rule that has come into force cannot be deleted; record a new one")
	errTooSoon = fault.Invalid(fault.Field{
		Name: "from", Code: "too_soon", Message: "must be tomorrow or later: only the first rule may start in the past",
	})
)

// RuleRequest is a rule as it was typed.
type RuleRequest struct {
	Rule, Source, From string
	Terms              map[string]int
}

var acronym = regexp.MustCompile(`^[\p{Lu}0-9_]{1,20}$`)

// Parse returns the rule, or a fault that names each field that is wrong.
func (r RuleRequest) Parse() (rule Rule, err error) {
	var bad badFields
	rule.Clauses, err = ParseClauses(r.Rule)
	bad.add("rule", err)
	rule.Source, err = oneLine(r.Source, maxSource)
	bad.add("source", err)
	rule.From, err = parseDay(r.From)
	bad.add("from", err)
	rule.Terms, err = cleanTerms(r.Terms)
	bad.add("terms", err)
	return rule, bad.err()
}

func cleanTerms(typed map[string]int) (map[string]int, error) {
	if len(typed) > maxTerms {
		return nil, fmt.Errorf("may name %d acronyms at most", maxTerms)
	}
	terms := map[string]int{}
	for _, name := range slices.Sorted(maps.Keys(typed)) {
		clean, days := strings.ToUpper(strings.TrimSpace(name)), typed[name]
		switch {
		case !acronym.MatchString(clean):
			return nil, fmt.Errorf("has %.30q, which is not the acronym that starts an official number, such as RESO", name)
		case days < 1 || days > MaxDays:
			return nil, fmt.Errorf("must give %s from 1 to %d days", clean, MaxDays)
		case terms[clean] != 0 && terms[clean] != days:
			return nil, fmt.Errorf("gives %s two different terms", clean)
		}
		terms[clean] = days
	}
	return terms, nil
}

// WithRule returns the law as it would be with one more rule. Recording it
// today would be refused with the same error.
func (l Law) WithRule(rule Rule, today Date) (Law, error) {
	i, taken := slices.BinarySearchFunc(l.Rules, rule.From, func(r Rule, from Date) int { return int(r.From - from) })
	switch {
	case len(l.Rules) > 0 && rule.From <= today:
		return l, errTooSoon
	case taken:
		return l, ErrSameFirstDay
	}
	l.Rules = slices.Insert(slices.Clone(l.Rules), i, rule)
	return l, nil
}

// WithoutRule returns the law as it would be with a rule withdrawn, and that rule.
// Withdrawing it today would be refused with the same error.
func (l Law) WithoutRule(id string, today Date) (Law, Rule, error) {
	i := slices.IndexFunc(l.Rules, func(r Rule) bool { return r.ID == gdiid.Clean(id) })
	if i < 0 {
		return l, Rule{}, fault.ErrNotFound
	}
	rule := l.Rules[i]
	if rule.From <= today {
		return l, rule, ErrInForce
	}
	l.Rules = slices.Delete(slices.Clone(l.Rules), i, i+1)
	return l, rule, nil
}

// RecordRule adds a rule. Recording the very same one again changes nothing.
func (s *Service) RecordRule(ctx context.Context, by actor.Actor, r RuleRequest) (Rule, error) {
	if err := by.May(actor.RecordRule); err != nil {
		return Rule{}, err
	}
	rule, err := r.Parse()
	if err != nil {
		return Rule{}, err
	}
	err = s.amend(ctx, by, actor.RecordRule, func(tx *store.Tx, law Law) ([]change, error) {
		for _, earlier := range law.Rules {
			if rule.ID = earlier.ID; rule.eventData() == earlier.eventData() {
				return nil, nil
			}
		}
		rule.ID = store.NewID(tx.Now())
		if _, err := law.WithRule(rule, s.Today()); err != nil {
			return nil, err
		}
		return []change{{rule.ID, ledger.RuleRecorded, rule.eventData()}}, insertRule(ctx, tx, rule)
	})
	return rule, err
}

// WithdrawRule deletes a rule that is still to come.
func (s *Service) WithdrawRule(ctx context.Context, by actor.Actor, id string) error {
	if err := by.May(actor.WithdrawRule); err != nil {
		return err
	}
	return s.amend(ctx, by, actor.WithdrawRule, func(tx *store.Tx, law Law) ([]change, error) {
		_, rule, err := law.WithoutRule(id, s.Today())
		if err != nil {
			return nil, err
		}
		return []change{{rule.ID, ledger.RuleWithdrawn, rule.eventData()}}, deleteRule(ctx, tx, rule.ID)
	})
}

func (r Rule) eventData() ledger.Data {
	return ledger.Data{RuleID: r.ID, Rule: r.Clauses.String(), Source: r.Source, Date: r.From.String(), Terms: joinTerms(r.Terms)}
}
