package session

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/gdi-portal/gdi-portal/portal/internal/record/citizen"
)

// claims are what a provider says of a person, by name.
type claims map[string]json.RawMessage

// text reads a claim that is a string, a whole number or a boolean. Any other is empty.
func (c claims) text(name string) string {
	var value any
	_ = json.Unmarshal(c[name], &value) // a missing claim leaves it nil
	switch value := value.(type) {
	case string:
		return value
	case bool:
		return strconv.FormatBool(value)
	case float64: // exact far beyond eleven digits
		if value >= 0 && value == math.Trunc(value) {
			return strconv.FormatFloat(value, 'f', 0, 64)
		}
	}
	return ""
}

func (c claims) verifiedEmail() string {
	if c.text("email_verified") == "true" {
		return c.text("email")
	}
	return ""
}

func (c claims) fullName() string {
	return cmp.Or(strings.TrimSpace(c.text("name")), strings.TrimSpace(c.text("given_name")+" "+c.text("family_name")))
}

// fill adds the claims that c lacks. One address is never taken as verified on
// the strength of what was said about another.
func (c claims) fill(more claims) {
	if c.verifiedEmail() == "" && more.text("email") != "" && more.text("email_verified") != "" {
		delete(c, "email")
		delete(c, "email_verified")
	}
	for name, value := range more {
		if c.text(name) == "" {
			c[name] = value
		}
	}
}

// citizen returns whom the claims name. Only a CUIL can name anyone: the other
// ways to find a citizen, such as a UUID, are not the provider's to assert.
func (o *OIDC) citizen(ctx context.Context, who claims) (c citizen.Citizen, err error) {
	if require := o.cfg.Require; !require.metBy(who) {
		return c, o.failed(ctx, ErrUnverified, fmt.Errorf("the claim %q is missing or has none of the values in OIDC_REQUIRE", require.claim))
	}
	citizens := o.auth.cfg.Citizens
	cuil, valid := citizen.CUIL(who.text(o.cfg.CUILClaim))
	if valid {
		c, err = citizens.Ensure(ctx, cuil)
	} else if citizen.MistypedCUIL(cuil) {
		c, err = citizens.Find(ctx, cuil) // GDI does not check the last digit
	}
	if err != nil {
		return c, err
	}
	if !valid && c.GDIID == "" {
		return c, o.failed(ctx, ErrNoCUIL, fmt.Errorf("the claim %q is missing or is not a CUIL; check OIDC_CUIL_CLAIM and OIDC_SCOPES", o.cfg.CUILClaim))
	}
	if o.cfg.Validates {
		if !c.Registered() && who.fullName() == "" {
			o.log.WarnContext(ctx, "the identity provider gave no name, which GDI needs to register someone new; check OIDC_SCOPES")
		}
		if err := citizens.Vouch(ctx, c, who.fullName()); err != nil {
			return c, err
		}
	}
	return c, citizens.OfferEmail(ctx, c, who.verifiedEmail())
}
