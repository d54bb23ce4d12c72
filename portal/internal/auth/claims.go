package auth

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"strconv"

	"github.com/gdi-portal/gdi-portal/portal/internal/citizen"
	"github.com/gdi-portal/gdi-portal/portal/internal/fault"
)

// claims are what a provider says of a person, by name.
type claims map[string]json.RawMessage

// text reads a claim that is a string or a whole number. Any other is empty.
func (c claims) text(name string) (text string) {
	var number float64 // exact far beyond eleven digits
	if json.Unmarshal(c[name], &text) != nil && json.Unmarshal(c[name], &number) == nil && number > 0 && number == math.Trunc(number) {
		return strconv.FormatFloat(number, 'f', 0, 64)
	}
	return text
}

func (c claims) verifiedEmail() string {
	if string(c["email_verified"]) == "true" || c.text("email_verified") == "true" {
		return c.text("email")
	}
	return ""
}

// citizen returns whom the claims name. Only eleven digits can name anyone: the
// other ways to find a citizen, such as a UUID, are not the provider's to assert.
func (o *OIDC) citizen(ctx context.Context, who claims) (c citizen.Citizen, err error) {
	citizens := o.auth.cfg.Citizens
	cuil, valid := citizen.CUIL(who.text(o.cfg.CUILClaim))
	if valid {
		c, err = citizens.Ensure(ctx, cuil)
	} else if cuil != "" {
		c, err = citizens.Find(ctx, cuil) // GDI does not check the last digit
	}
	if err != nil {
		return c, err
	}
	if !valid && c.GDIID == "" {
		return c, o.failed(ctx, ErrNoCUIL, fmt.Errorf("the claim %q is missing or is not a CUIL; check OIDC_CUIL_CLAIM and OIDC_SCOPES", o.cfg.CUILClaim))
	}
	if email := who.verifiedEmail(); email != "" && c.Email == "" {
		// An address that is refused is no reason to keep its owner out.
		if _, err := citizens.Update(ctx, c.ID, citizen.Update{Email: &email}); err != nil && !errors.As(err, new(*fault.Error)) {
			return c, err
		}
	}
	return c, nil
}
