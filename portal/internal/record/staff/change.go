package staff

import (
	"context"
	"errors"
	"net/http"
	"net/mail"
	"slices"
	"strings"

	"github.com/gdi-portal/gdi-portal/portal/internal/base/actor"
	"github.com/gdi-portal/gdi-portal/portal/internal/base/fault"
	"github.com/gdi-portal/gdi-portal/store"
)

const maxEmail = 254

var errEmailTaken = &fault.Error{
	Status: http.StatusConflict, Type: "email-taken", Message: "a member of staff has this address already",
	Fields: []fault.Field{{Name: "email", Code: "taken", Message: "is another member's; to reset their account, give them a new invitation"}},
}

// Change is what to set on a member, as it was typed. What is nil stays as it is.
type Change struct {
	Email, Name *string
	Roles       *[]string
	Disabled    *bool
}

// applyTo returns m as changed, or an error that names every field at fault.
func (c Change) applyTo(m Member) (Member, error) {
	var bad []fault.Field
	var err error
	if c.Email != nil {
		if m.Email = cleanEmail(*c.Email); m.Email == "" {
			bad = append(bad, fault.Field{Name: "email", Code: "invalid", Message: "must be one e-mail address"})
		}
	}
	if c.Name != nil {
		if m.Name, err = actor.CleanName(*c.Name); err != nil {
			bad = append(bad, fault.Field{Name: "name", Code: "invalid", Message: err.Error()})
		}
	}
	if c.Roles != nil {
		if m.Roles, err = actor.Choose(actor.Roles(), *c.Roles); err != nil {
			bad = append(bad, fault.Field{Name: "roles", Code: "choice", Message: err.Error()})
		}
	}
	if c.Disabled != nil {
		m.Disabled = *c.Disabled
	}
	if bad != nil {
		return m, fault.Invalid(bad...)
	}
	return m, nil
}

// cleanEmail returns an address as it is stored, or nothing if typed is not one.
func cleanEmail(typed string) string {
	address, err := mail.ParseAddress(strings.TrimPrefix(strings.ToLower(strings.TrimSpace(typed)), "mailto:"))
	if err != nil || len(address.Address) > maxEmail || strings.ContainsAny(address.Address, " \t") {
		return ""
	}
	return address.Address
}

func changedFields(before, after Member) (fields []string) {
	for name, changed := range map[string]bool{
		"email": before.Email != after.Email, "name": before.Name != after.Name,
		"roles": !slices.Equal(before.Roles, after.Roles), "disabled": before.Disabled != after.Disabled,
	} {
		if changed {
			fields = append(fields, name)
		}
	}
	slices.Sort(fields)
	return fields
}

func checkEmailFree(ctx context.Context, tx *store.Tx, m Member) error {
	switch _, err := findAccount(ctx, tx, `email = $1 AND id <> $2`, m.Email, m.ID); {
	case err == nil:
		return errEmailTaken
	case errors.Is(err, store.ErrNotFound):
		return nil
	default:
		return err
	}
}
