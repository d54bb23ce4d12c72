package pages

import (
	"errors"
	"net/http"
	"time"

	"github.com/gdi-portal/gdi-portal/portal/internal/face/view"
	"github.com/gdi-portal/gdi-portal/portal/internal/record/citizen"
	"github.com/gdi-portal/gdi-portal/portal/internal/record/session"
)

// memo is the cookie of one sign-in. Each has its own, so that tabs do not spoil each other's.
func (s *server) memo(state string) view.Cookie {
	return s.Site.Cookie("portal_oidc_"+state, session.OIDCReturnPath, 30*time.Minute)
}

func (s *server) browser(v *view.Visit) session.Browser {
	return session.Browser{LastSignOut: s.lastSignOut.Read(v.R), AskAgain: s.provider.mustAskAgain(v)}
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
	case errors.Is(err, session.ErrNotBegun) && c.ID != "": // Back, after signing in
		return v.Continue(landing(in.Next))
	case errors.Is(err, session.ErrSignedOutSince):
		return s.beginOIDC(v, s.Site.Href(in.Next))
	}
	return s.oidcFailed(v, s.Site.Href(in.Next), err)
}

func (s *server) oidcFailed(v *view.Visit, next string, err error) error {
	m := view.Message{Title: "No pudimos completar el ingreso", Action: view.Link{Path: withNext(signInPath, next), Text: "Probar de nuevo"}}
	switch {
	case errors.Is(err, session.ErrNotConfirmed), errors.Is(err, session.ErrNotBegun):
		m.Text = "El ingreso se canceló o tardó demasiado. Probá de nuevo y, si vuelve a pasar, revisá que tu navegador acepte cookies."
		return v.Say(http.StatusBadRequest, m)
	case errors.Is(err, session.ErrProviderDown) && v.Unavailable(err):
		m.Text = "El servicio que confirma tu identidad no responde o tiene una falla. No es un problema tuyo: probá de nuevo en unos minutos."
		return v.Say(http.StatusServiceUnavailable, m)
	case errors.Is(err, session.ErrNoCUIL):
		m.Text = "La cuenta con la que ingresaste no nos informó un CUIL válido, y lo necesitamos para mostrarte lo tuyo. Completalo en esa cuenta o consultá en el municipio."
	case errors.Is(err, session.ErrUnverified):
		m.Text = "Tu cuenta no tiene el nivel de seguridad que pide el municipio. Validá tu identidad en el servicio con el que ingresaste y volvé a entrar, o consultá en el municipio."
	default:
		return err
	}
	// Unless it is told to ask, the provider sends the same account straight back.
	s.forgetVisitor(v)
	m.Action.Text = "Ingresar con otra cuenta"
	return v.Say(http.StatusForbidden, m)
}
