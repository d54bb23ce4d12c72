package web

import (
	"errors"
	"net/http"
	"time"

	"github.com/gdi-portal/gdi-portal/portal/internal/auth"
	"github.com/gdi-portal/gdi-portal/portal/internal/citizen"
	"github.com/gdi-portal/gdi-portal/portal/internal/web/view"
)

// memo is the cookie of one sign-in. Each has its own, so that tabs do not spoil each other's.
func (s *server) memo(state string) view.Cookie {
	return s.Site.Cookie("portal_oidc_"+state, auth.OIDCReturnPath, 30*time.Minute)
}

func (s *server) browser(v *view.Visit) auth.Browser {
	return auth.Browser{LastSignOut: s.lastSignOut.Read(v.R), AskAgain: s.provider.mustAskAgain(v)}
}

func (s *server) beginOIDC(v *view.Visit, next string) error {
	to, state, memo, err := s.OIDC.Begin(v.R.Context(), next, s.browser(v))
	if err != nil {
		return s.oidcFailed(v, next, err)
	}
	s.memo(state).Set(v.W, memo)
	view.Leave(v.W, to)
	return nil
}

func (s *server) finishOIDC(v *view.Visit, c citizen.Citizen) error {
	cookie := s.memo(v.Query("state"))
	memo := cookie.Read(v.R)
	if memo != "" {
		cookie.Clear(v.W)
	}
	in, err := s.OIDC.Finish(v.R.Context(), v.R.URL.Query(), memo, s.browser(v))
	switch {
	case err == nil:
		s.provider.hasAsked(v)
		return s.enter(v, in)
	case errors.Is(err, auth.ErrNotBegun) && c.ID != "": // Back, after signing in
		return v.Continue(landing(in.Next))
	case errors.Is(err, auth.ErrSignedOutSince):
		return s.beginOIDC(v, s.Site.Href(in.Next))
	}
	return s.oidcFailed(v, s.Site.Href(in.Next), err)
}

func (s *server) oidcFailed(v *view.Visit, next string, err error) error {
	m := view.Message{Title: "No pudimos completar el ingreso", Action: view.Link{Path: withNext(signInPath, next), Text: "Probar de nuevo"}}
	switch {
	case errors.Is(err, auth.ErrNotConfirmed), errors.Is(err, auth.ErrNotBegun):
		m.Text = "El ingreso se canceló o tardó demasiado. Probá de nuevo y, si vuelve a pasar, revisá que tu navegador acepte cookies."
		return v.Say(http.StatusBadRequest, m)
	case errors.Is(err, auth.ErrProviderDown) && v.Unavailable(err):
		m.Text = "El servicio que confirma tu identidad no responde o tiene una falla. No es un problema tuyo: probá de nuevo en unos minutos."
		return v.Say(http.StatusServiceUnavailable, m)
	case errors.Is(err, auth.ErrNoCUIL):
		m.Text = "La cuenta con la que ingresaste no nos informó un CUIL válido, y lo necesitamos para mostrarte lo tuyo. Completalo en esa cuenta o consultá en el municipio."
	case errors.Is(err, auth.ErrUnverified):
		m.Text = "Tu cuenta no tiene el nivel de seguridad que pide el municipio. Validá tu identidad en el servicio con el que ingresaste y volvé a entrar, o consultá en el municipio."
	default:
		return err
	}
	// Unless it is told to ask, the provider sends the same account straight back.
	s.forgetVisitor(v)
	m.Action.Text = "Ingresar con otra cuenta"
	return v.Say(http.StatusForbidden, m)
}
