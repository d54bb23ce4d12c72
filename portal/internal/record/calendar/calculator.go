package calendar

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/gdi-portal/gdi-portal/portal/internal/base/actor"
)

// Question describes, as it was typed, a notice that need not exist. Only
// AvailableAt is required.
type Question struct {
	AvailableAt, OpenedAt, AcknowledgedAt, HandedOverAt string
	// Rule is clauses to use in place of the town's. Its terms still apply.
	Rule           string
	Days           string
	OfficialNumber string
}

// Calculate returns the dates that such a notice would have.
func (s *Service) Calculate(ctx context.Context, by actor.Actor, q Question) (Dates, error) {
	law, facts, err := s.Suppose(ctx, by, q)
	if err != nil {
		return Dates{}, err
	}
	return law.Dates(facts), nil
}

// Suppose returns what such a notice's dates follow from, for a caller that explains them.
func (s *Service) Suppose(ctx context.Context, by actor.Actor, q Question) (Law, Facts, error) {
	if err := by.May(actor.CalculateDates); err != nil {
		return Law{}, Facts{}, err
	}
	law, err := s.Law(ctx)
	if err != nil {
		return Law{}, Facts{}, err
	}
	var bad badFields
	f := Facts{OfficialNumber: q.OfficialNumber}
	f.AvailableAt, err = s.parseMoment(q.AvailableAt)
	bad.add("available_at", err)
	act := func(name, text string) *time.Time {
		if strings.TrimSpace(text) == "" {
			return nil
		}
		at, err := s.parseMoment(text)
		if err == nil && DateOf(at, s.zone) < DateOf(f.AvailableAt, s.zone) {
			err = errors.New("is before available_at")
		}
		bad.add(name, err)
		return &at
	}
	f.OpenedAt, f.AcknowledgedAt, f.HandedOverAt = act("opened_at", q.OpenedAt), act("acknowledged_at", q.AcknowledgedAt), act("handed_over_at", q.HandedOverAt)
	if strings.TrimSpace(q.Days) != "" {
		if f.TermDays, err = parseDays(q.Days, 1); err != nil {
			bad.add("days", fmt.Errorf("must be a number from 1 to %d", MaxDays))
		}
	}
	if strings.TrimSpace(q.Rule) != "" {
		clauses, err := ParseClauses(q.Rule)
		bad.add("rule", err)
		tried := Rule{Clauses: clauses, From: DateOf(f.AvailableAt, s.zone)}
		if own := law.RuleOn(tried.From); own != nil {
			tried.Terms = own.Terms
		}
		law.Rules = []Rule{tried}
	}
	return law, f, bad.err()
}

// parseMoment reads an RFC 3339 time, or a date, which stands for its noon in the town.
func (s *Service) parseMoment(text string) (time.Time, error) {
	if d, err := parseDay(text); err == nil {
		return d.Noon(s.zone), nil
	}
	// A + that was not escaped in a URL arrives as a space.
	t, err := time.Parse(time.RFC3339, strings.ReplaceAll(strings.ToUpper(strings.TrimSpace(text)), " ", "+"))
	if err != nil || CheckYear(t.Year()) != nil {
		return t, errors.New("must be a date, or a time with its zone such as 2026-11-03T09:30:00-03:00")
	}
	return t, nil
}
