package procedure

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"github.com/gdi-portal/gdi-portal/gdiclient"
	"github.com/gdi-portal/gdi-portal/portal/internal/base/fault"
	"github.com/gdi-portal/gdi-portal/portal/internal/base/gateway"
	"github.com/gdi-portal/gdi-portal/portal/internal/base/tally"
	"github.com/gdi-portal/gdi-portal/store"
)

const (
	compareEvery = 15 * time.Minute
	// compareRetry is the wait when GDI or the budget did not allow a comparison.
	compareRetry   = 2 * time.Minute
	compareTimeout = 20 * time.Second
)

// ChangeKind is a way in which GDI's catalogue can come to differ from a version.
type ChangeKind string

// The kinds of change.
const (
	TypeGone       ChangeKind = "type_gone"
	FormAdded      ChangeKind = "form_added"
	FormGone       ChangeKind = "form_gone"
	TemplateGone   ChangeKind = "template_gone"
	FieldAdded     ChangeKind = "field_added"
	RequiredAdded  ChangeKind = "required_added"
	FieldGone      ChangeKind = "field_gone"
	NowRequired    ChangeKind = "now_required"
	NowOptional    ChangeKind = "now_optional"
	TypeChanged    ChangeKind = "type_changed"
	OptionsChanged ChangeKind = "options_changed"
	LimitsChanged  ChangeKind = "limits_changed"
	LabelChanged   ChangeKind = "label_changed"
)

// Change is one difference, with the name or the label of what differs.
type Change struct {
	Kind ChangeKind
	Of   string
}

// changes returns how the catalogue differs from what v took from it.
func (v Version) changes(c Catalog) (changes []Change) {
	switch t, ok := c.documentType(v.DocumentTypeAcronym); {
	case !ok:
		changes = append(changes, Change{TypeGone, v.DocumentTypeAcronym})
	case t.HasFields && !v.GDI.HasForm:
		changes = append(changes, Change{FormAdded, t.Acronym})
	case !t.HasFields && v.GDI.HasForm:
		changes = append(changes, Change{FormGone, t.Acronym})
	default:
		changes = formChanges(v.GDI.Fields, c.fields)
	}
	if _, ok := c.template(v.CaseTemplateID); !ok && v.CaseTemplateID != "" {
		changes = append(changes, Change{TemplateGone, cmp.Or(v.GDI.TemplateName, v.CaseTemplateAcronym, v.CaseTemplateID)})
	}
	for _, a := range v.Attachments {
		if t, ok := c.documentType(a.DocumentTypeAcronym); a.IsPart() && !ok {
			changes = append(changes, Change{TypeGone, a.DocumentTypeAcronym})
		} else if t.HasFields {
			changes = append(changes, Change{FormAdded, t.Acronym})
		}
	}
	return slices.Compact(changes)
}

func formChanges(before, now []gdiclient.Field) (changes []Change) {
	note := func(differs bool, kind ChangeKind, f gdiclient.Field) {
		if differs {
			changes = append(changes, Change{kind, fromGDI(f).Label})
		}
	}
	index := func(fields []gdiclient.Field, name string) int {
		return slices.IndexFunc(fields, func(f gdiclient.Field) bool { return f.Name == name })
	}
	for _, old := range before {
		i := index(now, old.Name)
		if note(i < 0, FieldGone, old); i < 0 {
			continue
		}
		f := now[i]
		note(f.Required && !old.Required, NowRequired, old)
		note(!f.Required && old.Required, NowOptional, old)
		note(f.Type != old.Type, TypeChanged, old)
		note(!slices.Equal(f.Options, old.Options), OptionsChanged, old)
		note(!sameLimit(f.Min, old.Min) || !sameLimit(f.Max, old.Max) || f.MaxLength != old.MaxLength, LimitsChanged, old)
		note(f.Label != old.Label, LabelChanged, old)
	}
	for _, f := range now {
		added := index(before, f.Name) < 0
		note(added && f.Required, RequiredAdded, f)
		note(added && !f.Required, FieldAdded, f)
	}
	return changes
}

func sameLimit(a, b *float64) bool { return a == b || a != nil && b != nil && *a == *b }

// nextComparison is the same for all procedures, so that they share GDI's answers.
func nextComparison(now time.Time) time.Time { return now.Truncate(compareEvery).Add(compareEvery) }

// compareNext compares one published procedure that is due with GDI's catalogue.
func (s *Service) compareNext(ctx context.Context) (more bool, err error) {
	now := s.db.Now()
	p, err := only(selectProcedures(ctx, s.db, `WHERE p.version_id IS NOT NULL AND p.check_at <= $1 ORDER BY p.check_at LIMIT 1`, now))
	if errors.Is(err, fault.ErrNotFound) {
		return false, nil
	} else if err != nil {
		return false, err
	}
	mine, err := s.db.Exec(ctx, `UPDATE procedures SET check_at = $1 WHERE slug = $2 AND check_at <= $3`, now.Add(compareRetry), p.Slug, now)
	if err != nil || mine == 0 {
		return err == nil, err
	}
	asking, cancel := context.WithTimeout(ctx, compareTimeout)
	defer cancel()
	catalog, err := readCatalog(asking, s.gateway.Catalog(gateway.Check, catalogAge), p.Published.DocumentTypeAcronym)
	if errors.As(err, new(*gdiclient.Error)) || errors.As(err, new(*gateway.Busy)) || asking.Err() != nil {
		return false, nil // the gateway has GDI's failure on record
	} else if err != nil {
		return false, err
	}
	var since *time.Time
	if p.Published.changes(catalog) != nil {
		since = cmp.Or(p.OutdatedSince, &now)
	}
	_, err = s.db.Exec(ctx, `UPDATE procedures SET check_at = $1, outdated_since = $2 WHERE version_id = $3`, nextComparison(now), since, p.Published.ID)
	return err == nil, err
}

// Outdated tallies, by slug, the published procedures under which GDI's catalogue has changed.
func Outdated(ctx context.Context, db *store.DB) (tally.Tally, error) {
	return tally.Of(ctx, db, `SELECT slug AS id, outdated_since AS since FROM procedures WHERE outdated_since IS NOT NULL`)
}
