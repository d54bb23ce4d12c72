package citizen

import (
	"context"
	"errors"
	"net/http"
	"strings"

	"github.com/gdi-portal/gdi-portal/portal/internal/base/actor"
	"github.com/gdi-portal/gdi-portal/portal/internal/base/audit"
	"github.com/gdi-portal/gdi-portal/portal/internal/base/fault"
	"github.com/gdi-portal/gdi-portal/portal/internal/base/gateway"
	"github.com/gdi-portal/gdi-portal/store"
)

// ErrRegistered refuses to register someone a second time.
var ErrRegistered = &fault.Error{Status: http.StatusConflict, Type: "citizen-exists", Message: "the portal already knows this citizen"}

// Registration is a person or a company at the front desk. Email may be empty.
type Registration struct{ CountryID, FullName, Email string }

// Registered reports whether GDI knows c, or is about to.
func (c Citizen) Registered() bool { return c.GDIID != "" || c.FullName != "" }

// Register stores someone whom the portal does not know. GDI is asked first: if
// it knows them, its name and estado stand; if not, it is told in the background.
func (s *Service) Register(ctx context.Context, by actor.Actor, r Registration) (c Citizen, err error) {
	if err := by.May(actor.RegisterCitizen); err != nil {
		return c, err
	}
	to, err := r.clean()
	if err != nil {
		return c, err
	}
	if c, err = s.Find(ctx, r.CountryID); err != nil {
		return c, err
	} else if c.Registered() {
		return Citizen{}, ErrRegistered
	}
	asking, cancel := context.WithTimeout(ctx, waitForGDI)
	defer cancel()
	who := parseRef(r.CountryID)
	atGDI, err := s.gdi.Citizen(asking, gateway.Person, who.countryID)
	if err != nil && !gateway.Denied(err) {
		return Citizen{}, s.gdi.Public(err)
	}
	err = s.db.Write(ctx, func(tx *store.Tx) error {
		rows, err := ensure(ctx, tx, who)
		if err != nil {
			return err
		}
		before := merge(rows)
		if before.Registered() {
			return ErrRegistered
		}
		if atGDI.ID != "" {
			to.name = ""
			if err := s.learnOne(ctx, tx, atGDI); err != nil {
				return err
			}
		}
		if _, c, err = s.store(ctx, tx, by, who, to); err != nil {
			return err
		}
		return audit.Change(ctx, tx, by, audit.Act{Action: actor.RegisterCitizen, CitizenID: c.ID, Fields: changedFields(before, c)})
	})
	return c, err
}

func (r Registration) clean() (change, error) {
	u := Update{FullName: &r.FullName}
	if strings.TrimSpace(r.Email) != "" {
		u.Email = &r.Email
	}
	to, err := u.clean()
	if _, valid := CUIL(r.CountryID); valid {
		return to, err
	}
	bad := []fault.Field{{Name: "country_id", Message: "is not a CUIL or a CUIT: eleven digits, the last a check digit"}}
	if others, ok := errors.AsType[*fault.Error](err); ok {
		bad = append(bad, others.Fields...)
	}
	return change{}, fault.Invalid(bad...)
}
