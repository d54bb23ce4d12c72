package citizen

import (
	"cmp"
	"context"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/gdi-portal/gdi-portal/gdiclient"
	"github.com/gdi-portal/gdi-portal/portal/internal/base/actor"
	"github.com/gdi-portal/gdi-portal/portal/internal/base/audit"
	"github.com/gdi-portal/gdi-portal/portal/internal/base/fault"
	"github.com/gdi-portal/gdi-portal/portal/internal/base/fold"
	"github.com/gdi-portal/gdi-portal/portal/internal/base/gateway"
	"github.com/gdi-portal/gdi-portal/portal/internal/base/warning"
	"github.com/gdi-portal/gdi-portal/store"
)

// maxName is the longest name with which GDI can sign.
const maxName = 100

// Update changes what is set and leaves the rest alone. An empty Email removes it.
type Update struct {
	FullName, Email, Estado *string
}

// change is an Update that has been checked. Empty strings change nothing.
type change struct {
	name, estado string
	email        *string
}

// Update stores u and, unless it is the e-mail address alone, brings GDI up to
// date in the background.
func (s *Service) Update(ctx context.Context, by actor.Actor, text string, u Update) (Citizen, error) {
	if err := by.May(actor.UpdateCitizen); err != nil {
		return Citizen{}, err
	}
	change, err := u.clean()
	if err != nil {
		return Citizen{}, err
	}
	if err := s.CheckExists(ctx, text); err != nil {
		return Citizen{}, err
	}
	return s.change(ctx, by, actor.UpdateCitizen, parseRef(text), change)
}

func (s *Service) change(ctx context.Context, by actor.Actor, action actor.Action, who ref, to change) (c Citizen, err error) {
	err = s.db.Write(ctx, func(tx *store.Tx) (err error) {
		c, err = s.apply(ctx, tx, by, action, who, to)
		return err
	})
	return c, err
}

// apply makes a change, and records it if anything differs.
func (s *Service) apply(ctx context.Context, tx *store.Tx, by actor.Actor, action actor.Action, who ref, to change) (Citizen, error) {
	before, after, err := s.store(ctx, tx, by, who, to)
	fields := changedFields(before, after)
	if err != nil || fields == nil {
		return after, err
	}
	return after, audit.Change(ctx, tx, by, audit.Act{Action: action, CitizenID: after.ID, Fields: fields})
}

// store makes a change, adding a citizen who is new.
func (s *Service) store(ctx context.Context, tx *store.Tx, by actor.Actor, who ref, to change) (before, after Citizen, err error) {
	rows, err := ensure(ctx, tx, who)
	if err != nil {
		return before, after, err
	}
	before = merge(rows)
	if to.name != "" || to.estado != "" {
		want(rows, to.name, to.estado)
		if err := s.queue.Wake(ctx, tx, rows[0].ID); err != nil {
			return before, after, err
		}
	}
	for i := range rows {
		if to.email != nil {
			rows[i].setEmail(*to.email)
		}
		if err := save(ctx, tx, rows[i]); err != nil {
			return before, after, err
		}
	}
	after = merge(rows)
	if before.Email != after.Email {
		err = warning.EmailChanged(ctx, tx, by, after.ID, before.Email)
	}
	return before, after, err
}

func changedFields(before, after Citizen) (fields []string) {
	if before.FullName != after.FullName {
		fields = append(fields, "full_name")
	}
	if before.Email != after.Email {
		fields = append(fields, "email")
	}
	if before.Estado != after.Estado {
		fields = append(fields, "estado")
	}
	return fields
}

// want sets what GDI is to be told on a person's main row. That takes over what
// is pending on rows that GDI has not identified, so that no older wish can
// reach GDI after this one.
func want(rows []row, name, estado string) {
	main := &rows[0]
	main.NameGiven = main.NameGiven || name != ""
	if main.identified() && main.WantName == "" && name == main.FullName {
		name = ""
	}
	for i := range rows {
		if r := &rows[i]; r == main || r.GDIID == "" {
			name, estado = cmp.Or(name, r.WantName), cmp.Or(estado, r.WantEstado)
			r.WantName, r.WantEstado, r.Stranger, r.SyncError, r.Failures = "", "", false, "", 0
		}
	}
	main.WantName, main.WantEstado = name, estado
}

func (u Update) clean() (c change, err error) {
	var bad []fault.Field
	if u.FullName != nil {
		c.name = fold.Line(*u.FullName)
		if c.name == "" || utf8.RuneCountInString(c.name) > maxName {
			bad = append(bad, fault.Field{Name: "full_name", Message: "must have 1 to 100 characters: GDI cannot sign with a longer name"})
		}
	}
	if u.Email != nil {
		email, ok := ParseEmail(*u.Email)
		if c.email = &email; !ok && strings.TrimSpace(*u.Email) != "" {
			bad = append(bad, fault.Field{Name: "email", Message: "is not an e-mail address"})
		}
	}
	if u.Estado != nil {
		c.estado = strings.ToLower(strings.TrimSpace(*u.Estado))
		switch gdiclient.CitizenState(c.estado) {
		case gdiclient.CitizenPending, gdiclient.CitizenValidated, gdiclient.CitizenBlocked:
		default:
			bad = append(bad, fault.Field{Name: "estado", Message: "must be pendiente, validado or bloqueado"})
		}
	}
	if bad != nil {
		return change{}, fault.Invalid(bad...)
	}
	return c, nil
}

// CheckExists refuses a mistyped CUIL while the caller is still there to hear
// of it. GDI serves several countries, so whoever it knows is right; and if it
// cannot be asked now, the background job finds out.
func (s *Service) CheckExists(ctx context.Context, text string) error {
	c, err := s.Find(ctx, text)
	if _, valid := CUIL(c.CountryID); err != nil || valid || c.GDIID != "" || key(c.CountryID) == "" {
		return err
	}
	ctx, cancel := context.WithTimeout(ctx, 3*time.Second)
	defer cancel()
	found, err := s.gdi.Citizen(ctx, gateway.Person, c.CountryID)
	if gateway.Denied(err) {
		return fault.InvalidField("country_id", notACUIL)
	} else if err != nil {
		return nil // left to the background job
	}
	return s.db.Write(ctx, func(tx *store.Tx) error { return s.learnOne(ctx, tx, found) })
}

const notACUIL = "is not a CUIL (eleven digits, the last a check digit), and GDI knows nobody by it"
