package citizen

import (
	"cmp"
	"context"
	"net/mail"
	"slices"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"github.com/gdi-portal/gdi-portal/gdiclient"
	"github.com/gdi-portal/gdi-portal/portal/internal/base/fault"
	"github.com/gdi-portal/gdi-portal/portal/internal/base/gateway"
	"github.com/gdi-portal/gdi-portal/store"
)

// maxName is the longest name with which GDI can sign.
const maxName = 100

// Update changes what is set and leaves the rest alone.
type Update struct {
	FullName *string `json:"full_name,omitempty" nullable:"true" doc:"At most 100 characters. Needed to register someone new to GDI."`
	Email    *string `json:"email,omitempty" nullable:"true" doc:"Where to say that notices are waiting. Never sent to GDI. Empty removes it."`
	Estado   *string `json:"estado,omitempty" nullable:"true" doc:"pendiente (may read), validado (may also file) or bloqueado. Left out, GDI's stands."`
}

// Update stores u and, unless it is the e-mail address alone, brings GDI up to
// date in the background.
func (s *Service) Update(ctx context.Context, text string, u Update) (Citizen, error) {
	name, email, estado, err := u.clean()
	if err != nil {
		return Citizen{}, err
	}
	if err := s.CheckExists(ctx, text); err != nil {
		return Citizen{}, err
	}
	var rows []row
	err = s.db.Write(ctx, func(tx *store.Tx) (err error) {
		if rows, err = ensure(ctx, tx, parseRef(text)); err != nil {
			return err
		}
		if name != "" || estado != "" {
			want(rows, name, estado)
			if err := s.queue.Wake(ctx, tx, rows[0].ID); err != nil {
				return err
			}
		}
		for i := range rows {
			if u.Email != nil {
				rows[i].setEmail(email)
			}
			if err := save(ctx, tx, rows[i]); err != nil {
				return err
			}
		}
		return nil
	})
	if err != nil {
		return Citizen{}, err
	}
	return merge(rows), nil
}

// OfferEmail gives a citizen an address that they did not choose for the portal,
// unless they have one or had one removed. Text that is no address is ignored.
func (s *Service) OfferEmail(ctx context.Context, c Citizen, text string) error {
	email, ok := parseEmail(text)
	if !ok || c.Email != "" {
		return nil
	}
	return s.db.Write(ctx, func(tx *store.Tx) error {
		rows, err := ensure(ctx, tx, ref{uuid: c.ID})
		if err != nil || slices.ContainsFunc(rows, func(r row) bool { return r.Email != "" || r.EmailRemoved }) {
			return err
		}
		rows[0].setEmail(email)
		return save(ctx, tx, rows[0])
	})
}

func (r *row) setEmail(email string) {
	r.EmailRemoved = email == "" && (r.Email != "" || r.EmailRemoved)
	r.Email = email
}

func parseEmail(text string) (email string, ok bool) {
	address, err := mail.ParseAddress(text)
	if err != nil || len(address.Address) > 254 {
		return "", false
	}
	return address.Address, true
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

func (u Update) clean() (name, email, estado string, err error) {
	var bad []fault.Field
	if u.FullName != nil {
		name = strings.Join(strings.FieldsFunc(*u.FullName, func(r rune) bool { return unicode.IsSpace(r) || unicode.IsControl(r) }), " ")
		if name == "" || utf8.RuneCountInString(name) > maxName {
			bad = append(bad, fault.Field{Name: "full_name", Message: "must have 1 to 100 characters: GDI cannot sign with a longer name"})
		}
	}
	if u.Email != nil && strings.TrimSpace(*u.Email) != "" {
		var ok bool
		if email, ok = parseEmail(*u.Email); !ok {
			bad = append(bad, fault.Field{Name: "email", Message: "is not an e-mail address"})
		}
	}
	if u.Estado != nil {
		estado = strings.ToLower(strings.TrimSpace(*u.Estado))
		switch gdiclient.CitizenState(estado) {
		case gdiclient.CitizenPending, gdiclient.CitizenValidated, gdiclient.CitizenBlocked:
		default:
			bad = append(bad, fault.Field{Name: "estado", Message: "must be pendiente, validado or bloqueado"})
		}
	}
	if bad != nil {
		return "", "", "", fault.Invalid(bad...)
	}
	return name, email, estado, nil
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
