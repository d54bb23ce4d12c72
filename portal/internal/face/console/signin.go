package console

import (
	"errors"
	"net/http"
	"net/url"
	"strings"

	"github.com/gdi-portal/gdi-portal/portal/internal/base/actor"
	"github.com/gdi-portal/gdi-portal/portal/internal/face/view"
	"github.com/gdi-portal/gdi-portal/portal/internal/record/session"
)

func (s *server) signInRoutes() {
	view.Get(s.router, signInPath, s.pages.Handle(func(v *view.Visit) error { return showSignIn(v, http.StatusOK, "") }))
	s.router.Post(signInPath, s.pages.Handle(s.signIn))
	s.router.Post(signOutPath, s.pages.Handle(s.signOut))
}

// private serves the operator, and has anyone else sign in first.
func (s *server) private(h func(*view.Visit) error) http.HandlerFunc {
	return s.pages.Handle(func(v *view.Visit) error {
		switch err := s.Sessions.Operator(v.R.Context(), s.session.Read(v.R)); {
		case err == nil:
			v.Actor = actor.AdminToken()
			v.Frame.Nav, v.Frame.SignOut = sectionsFor(v.Actor), signOutPath
			return h(v)
		case !errors.Is(err, session.ErrNoSession):
			return err
		case v.R.Method == http.MethodPost:
			return showSignIn(v, http.StatusUnauthorized, "Tu sesión terminó y no se hizo ningún cambio. Ingresá y repetí el último paso.")
		}
		s.Site.Redirect(v.W, signInPath+"?next="+url.QueryEscape(s.Site.Href(v.R.URL.RequestURI())))
		return nil
	})
}

type signInForm struct{ Next, Problem string }

func showSignIn(v *view.Visit, status int, problem string) error {
	return v.Show(view.Page{Template: "signin", Title: "Ingresar a la consola", Status: status, Data: signInForm{v.R.FormValue("next"), problem}})
}

func (s *server) signIn(v *view.Visit) error {
	in, err := s.Sessions.SignInOperator(v.R.Context(), session.OperatorAttempt{
		Token: v.R.PostFormValue("token"), Browser: s.browser.Read(v.R), RemoteAddr: v.R.RemoteAddr,
	})
	switch {
	case errors.Is(err, session.ErrWrongToken):
		return showSignIn(v, http.StatusUnauthorized, "El token no es correcto. Revisá que lo hayas copiado entero.")
	case errors.Is(err, session.ErrThrottled):
		v.W.Header().Set("Retry-After", session.ErrThrottled.RetryAfterSeconds())
		return showSignIn(v, http.StatusTooManyRequests, "Hubo demasiados intentos fallidos. Esperá un minuto y probá de nuevo.")
	case err != nil:
		return err
	}
	s.session.Set(v.W, in.Session)
	s.browser.Set(v.W, in.Browser)
	next, _ := s.Sessions.Next(v.R.FormValue("next"))
	if !strings.HasPrefix(next, homePath) {
		next = homePath
	}
	return v.Continue(next)
}

func (s *server) signOut(v *view.Visit) error {
	s.session.Clear(v.W)
	if err := s.Sessions.SignOut(v.R.Context(), s.session.Read(v.R)); err != nil {
		return err
	}
	s.Site.Redirect(v.W, signInPath)
	return nil
}
