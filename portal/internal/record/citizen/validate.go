package citizen

import (
	"context"
	"net/http"
	"slices"

	"github.com/gdi-portal/gdi-portal/gdiclient"
	"github.com/gdi-portal/gdi-portal/portal/internal/base/actor"
	"github.com/gdi-portal/gdi-portal/portal/internal/base/fault"
	"github.com/gdi-portal/gdi-portal/store"
)

const (
	validated = string(gdiclient.CitizenValidated)
	blocked   = string(gdiclient.CitizenBlocked)

	// validatedUnlessBlocked is the want_estado that Validate leaves. GDI is asked
	// just before it is told, since it may have a block that the portal does not know.
	validatedUnlessBlocked = "validado_unless_blocked"
)

// ErrBlocked refuses to validate someone who is blocked.
var ErrBlocked = &fault.Error{Status: http.StatusConflict, Type: "citizen-blocked", Message: "this citizen is blocked, and validating never lifts a block"}

// Blocked reports whether GDI has blocked c, or is about to.
func (c Citizen) Blocked() bool { return c.Estado == blocked }

// Validated reports whether GDI lets c file, or is about to.
func (c Citizen) Validated() bool { return c.Estado == validated }

// Validate lets a citizen file. GDI is told in the background, unless it turns
// out to have blocked them: the update then fails, and they stay blocked.
func (s *Service) Validate(ctx context.Context, by actor.Actor, text string) (Citizen, error) {
	c, err := s.known(ctx, by, actor.ValidateCitizen, text)
	if err != nil {
		return Citizen{}, err
	}
	who := ref{uuid: c.ID}
	err = s.db.Write(ctx, func(tx *store.Tx) error {
		rows, err := ensure(ctx, tx, who)
		if err != nil {
			return err
		}
		if slices.ContainsFunc(rows, func(r row) bool { return r.WantEstado == blocked || r.WantEstado == "" && r.Estado == blocked }) {
			return ErrBlocked
		}
		if c = merge(rows); !c.Validated() {
			c, err = s.apply(ctx, tx, by, actor.ValidateCitizen, who, change{estado: validatedUnlessBlocked})
		}
		return err
	})
	return c, err
}

// wantedEstado is the estado that r will have if GDI takes what is wanted.
func (r row) wantedEstado() string {
	if r.WantEstado == validatedUnlessBlocked {
		return validated
	}
	return r.WantEstado
}

// estadoOver returns the estado to give GDI, which has the estado at.
func (r row) estadoOver(at gdiclient.CitizenState) gdiclient.CitizenState {
	if r.WantEstado == "" || r.WantEstado == validatedUnlessBlocked && at != gdiclient.CitizenPending {
		return at
	}
	return gdiclient.CitizenState(r.wantedEstado())
}
