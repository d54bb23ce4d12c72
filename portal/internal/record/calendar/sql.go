package calendar

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/gdi-portal/gdi-portal/store"
)

func selectVersion(ctx context.Context, q store.Querier) (version int64, err error) {
	err = q.Get(ctx, &version, `SELECT version FROM law_version`)
	return version, err
}

func nextVersion(ctx context.Context, tx *store.Tx) error {
	_, err := tx.Exec(ctx, `UPDATE law_version SET version = version + 1`)
	return err
}

func (s *Service) selectLaw(ctx context.Context, q store.Querier) (law Law, err error) {
	law.Zone = s.zone
	if law.Calendar, err = selectCalendar(ctx, q); err == nil {
		law.Rules, err = selectRules(ctx, q)
	}
	return law, err
}

func selectCalendar(ctx context.Context, q store.Querier) (Calendar, error) {
	c := Calendar{Own: map[Date]Day{}, Confirmed: map[int]bool{}}
	var days []struct {
		Day      string `db:"day"`
		Name     string `db:"name"`
		Business bool   `db:"business"`
	}
	if err := q.Select(ctx, &days, `SELECT day, name, business FROM calendar_days`); err != nil {
		return c, err
	}
	for _, day := range days {
		d, err := ParseDate(day.Day)
		if err != nil {
			return c, fmt.Errorf("the stored day %q %w", day.Day, err)
		}
		c.Own[d] = Day{Date: d, Name: day.Name, Business: day.Business}
	}
	var years []int
	err := q.Select(ctx, &years, `SELECT year FROM calendar_confirmed`)
	for _, year := range years {
		c.Confirmed[year] = true
	}
	return c, err
}

func selectRules(ctx context.Context, q store.Querier) (rules []Rule, err error) {
	var rows []struct {
		ID      string `db:"id"`
		FirstOn string `db:"first_on"`
		Clauses string `db:"clauses"`
		Terms   string `db:"terms"`
		Source  string `db:"source"`
	}
	if err := q.Select(ctx, &rows, `SELECT id, first_on, clauses, terms, source FROM notice_rules ORDER BY first_on`); err != nil {
		return nil, err
	}
	for _, r := range rows {
		from, fromErr := ParseDate(r.FirstOn)
		clauses, clausesErr := ParseClauses(r.Clauses)
		terms, termsErr := splitTerms(r.Terms)
		if err := errors.Join(fromErr, clausesErr, termsErr); err != nil {
			return nil, fmt.Errorf("the stored rule %s is damaged: %w", r.ID, err)
		}
		rules = append(rules, Rule{ID: r.ID, Clauses: clauses, Source: r.Source, From: from, Terms: terms})
	}
	return rules, nil
}

// joinTerms writes terms as "DISP:5,RESO:10".
func joinTerms(terms map[string]int) string {
	var pairs []string
	for _, acronym := range slices.Sorted(maps.Keys(terms)) {
		pairs = append(pairs, acronym+":"+strconv.Itoa(terms[acronym]))
	}
	return strings.Join(pairs, ",")
}

func splitTerms(stored string) (terms map[string]int, err error) {
	terms = map[string]int{}
	for pair := range strings.FieldsFuncSeq(stored, func(r rune) bool { return r == ',' }) {
		acronym, days, _ := strings.Cut(pair, ":")
		if terms[acronym], err = strconv.Atoi(days); err != nil {
			return nil, err
		}
	}
	return terms, nil
}

func insertRule(ctx context.Context, tx *store.Tx, r Rule) error {
	return tx.Insert(ctx, "notice_rules (id, first_on, clauses, terms, source)",
		[]store.Row{{r.ID, r.From.String(), r.Clauses.String(), joinTerms(r.Terms), r.Source}})
}

func deleteRule(ctx context.Context, tx *store.Tx, id string) error {
	_, err := tx.Exec(ctx, `DELETE FROM notice_rules WHERE id = $1`, id)
	return err
}

func upsertDay(ctx context.Context, tx *store.Tx, d Day) error {
	_, err := tx.Exec(ctx, `
		INSERT INTO calendar_days (day, name, business) VALUES ($1, $2, $3)
		ON CONFLICT (day) DO UPDATE SET name = $2, business = $3`, d.Date.String(), d.Name, d.Business)
	return err
}

func deleteDay(ctx context.Context, tx *store.Tx, d Date) error {
	_, err := tx.Exec(ctx, `DELETE FROM calendar_days WHERE day = $1`, d.String())
	return err
}

func insertConfirmed(ctx context.Context, tx *store.Tx, year int) error {
	return tx.Insert(ctx, "calendar_confirmed (year)", []store.Row{{year}})
}
