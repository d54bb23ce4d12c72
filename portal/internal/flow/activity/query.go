package activity

import (
	"context"
	"errors"
	"slices"
	"strings"
	"unicode"

	"github.com/gdi-portal/gdi-portal/portal/internal/base/actor"
	"github.com/gdi-portal/gdi-portal/portal/internal/base/audit"
	"github.com/gdi-portal/gdi-portal/portal/internal/base/fault"
	"github.com/gdi-portal/gdi-portal/portal/internal/base/fold"
	"github.com/gdi-portal/gdi-portal/portal/internal/base/page"
	"github.com/gdi-portal/gdi-portal/portal/internal/base/period"
	"github.com/gdi-portal/gdi-portal/portal/internal/record/citizen"
)

const (
	maxActors     = 20
	maxCandidates = 20
)

// Query narrows the log, in its asker's own words. An empty field lets everything through.
type Query struct {
	// Citizen names exactly whose data it is. Person may take its place, and may
	// also be words of a name or a DNI.
	Citizen, Person string
	// Actor is an ID, a citizen's or a representative's country ID, or words of
	// the name of anyone but a citizen.
	Actor        string
	Action       string
	Since, Until string
}

// String is the query as the log keeps it.
func (q Query) String() string {
	var parts []string
	for _, part := range [][2]string{{"citizen", q.Citizen + q.Person}, {"actor", q.Actor}, {"action", q.Action}, {"since", q.Since}, {"until", q.Until}} {
		if value := strings.TrimSpace(part[1]); value != "" {
			parts = append(parts, part[0]+"="+value)
		}
	}
	return strings.Join(parts, " ")
}

// search is a query that has been understood.
type search struct {
	filter audit.Filter
	// fitsNobody is set when the query names a citizen or an actor that there is not.
	fitsNobody bool
	citizen    citizen.Citizen
	candidates []citizen.Citizen
	indexing   bool
}

// resolve checks that by may search, and names every field of q that is at fault.
func (r *Reader) resolve(ctx context.Context, by actor.Actor, q Query) (s search, err error) {
	if err := by.May(actor.SearchAudit); err != nil {
		return s, err
	}
	var periodErr error
	s.filter.Period, periodErr = period.Parse(q.Since, q.Until, r.Zone)
	var bad []fault.Field
	for _, err := range []error{r.narrowCitizen(ctx, &s, q), r.narrowActor(ctx, &s, strings.TrimSpace(q.Actor)), s.narrowAction(q.Action), periodErr} {
		if invalid, ok := errors.AsType[*fault.Error](err); ok && invalid.Fields != nil {
			bad = append(bad, invalid.Fields...)
		} else if err != nil {
			return s, err
		}
	}
	if bad != nil {
		return s, fault.Invalid(bad...)
	}
	return s, nil
}

func (s *search) narrowAction(text string) error {
	s.filter.Action = actor.Action(strings.ToLower(strings.TrimSpace(text)))
	if all := actor.Actions(); s.filter.Action != "" && !slices.Contains(all, s.filter.Action) {
		return fault.InvalidField("action", "must be one of "+strings.ReplaceAll(actor.Join(all), ",", ", "))
	}
	return nil
}

func (r *Reader) narrowCitizen(ctx context.Context, s *search, q Query) (err error) {
	text := strings.TrimSpace(q.Citizen + q.Person)
	if text == "" {
		return nil
	}
	if s.citizen, err = r.Citizens.Find(ctx, text); err != nil {
		return err
	}
	switch {
	case s.citizen.ID != "":
	case q.Person != "":
		people, err := r.Citizens.Search(ctx, text, page.Request{Limit: maxCandidates})
		if err != nil {
			return err
		}
		s.indexing = people.Indexing
		if len(people.Items) == 1 && !s.indexing {
			s.citizen = people.Items[0]
		} else {
			s.candidates = people.Items
		}
	case s.citizen.GDIID == "" && s.citizen.CountryID == "":
		return fault.InvalidField("citizen", "is neither a UUID nor a country ID, such as a CUIL")
	}
	s.filter.CitizenIDs = s.citizen.IDs
	s.fitsNobody = s.fitsNobody || s.citizen.ID == ""
	return nil
}

func (r *Reader) narrowActor(ctx context.Context, s *search, text string) error {
	if text == "" {
		return nil
	}
	found, err := r.actorsNamed(ctx, text)
	if len(found) > maxActors {
		return fault.InvalidField("actor", "fits too many names; give more of one, or an ID")
	}
	s.filter.Actors = found
	s.fitsNobody = s.fitsNobody || found == nil
	return err
}

func (r *Reader) actorsNamed(ctx context.Context, text string) (found []actor.Ref, err error) {
	c, err := r.Citizens.Find(ctx, text)
	for _, id := range c.IDs {
		found = append(found, actor.Ref{Kind: actor.KindCitizen, ID: id}, actor.Ref{Kind: actor.KindRepresentative, ID: id})
	}
	if err != nil || found != nil {
		return found, err
	}
	wanted := words(text)
	for _, kind := range []actor.Kind{actor.KindStaff, actor.KindToken, actor.KindSystem, actor.KindRepresentative} {
		authors, err := audit.Authors(ctx, r.DB, kind)
		if err != nil {
			return nil, err
		}
		for _, author := range authors {
			if ref := (actor.Ref{Kind: kind, ID: author.ID}); strings.EqualFold(author.ID, text) {
				return []actor.Ref{ref}, nil
			} else if beginsWords(wanted, words(author.Name)) {
				found = append(found, ref)
			}
		}
	}
	return found, nil
}

// beginsWords reports whether there are wanted words, and each begins a word of name.
func beginsWords(wanted, name []string) bool {
	for _, want := range wanted {
		if !slices.ContainsFunc(name, func(word string) bool { return strings.HasPrefix(word, want) }) {
			return false
		}
	}
	return len(wanted) > 0
}

func words(text string) []string {
	return strings.FieldsFunc(fold.Text(text), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
}
