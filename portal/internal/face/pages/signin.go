package pages

import (
	"net/http"
	"net/url"
	"path"

	"github.com/gdi-portal/gdi-portal/portal/internal/face/view"
	"github.com/gdi-portal/gdi-portal/portal/internal/record/citizen"
	"github.com/gdi-portal/gdi-portal/portal/internal/record/session"
)

const signInPath = "/ingresar"

// welcome has the ways to sign in, as links. Those not set up are empty.
type welcome struct {
	OIDC, Login string
	SignedOut   bool
	// Logout ends the session at the municipality's site.
	Logout string
}

func (s *server) home(v *view.Visit, c citizen.Citizen) error {
	if c.ID != "" {
		s.Site.Redirect(v.W, inboxPath)
		return nil
	}
	return s.welcome(v, http.StatusOK, s.Site.Href(inboxPath))
}

func (s *server) welcome(v *view.Visit, status int, next string) error {
	data := welcome{SignedOut: v.R.URL.Query().Has("salida"), Logout: s.LogoutURL}
	if s.OIDC != nil {
		data.OIDC = s.Site.Href(withNext("/oidc", next))
	}
	if s.LoginURL != nil {
		data.Login = s.loginURL(v, next)
	}
	return v.Show(view.Page{Template: "welcome", Title: "Ingresar", Status: status, Data: data})
}

func (s *server) signIn(v *view.Visit, c citizen.Citizen) error {
	next, _ := s.Sessions.Next(v.Query("next"))
	if c.ID != "" {
		s.Site.Redirect(v.W, next)
		return nil
	}
	return s.sendToSignIn(v, s.Site.Href(next))
}

// sendToSignIn goes straight to the way of signing in, if there is just one.
// After Salir it waits to be asked for the municipality's login, which may
// ignore prompt and let in whoever left.
func (s *server) sendToSignIn(v *view.Visit, next string) error {
	switch {
	case s.OIDC != nil && s.LoginURL == nil:
		return s.beginOIDC(v, next)
	case s.OIDC == nil && s.LoginURL != nil && !s.town.mustAskAgain(v):
		view.Leave(v.W, s.loginURL(v, next))
		return nil
	}
	return s.welcome(v, http.StatusUnauthorized, next)
}

func (s *server) loginURL(v *view.Visit, next string) string {
	login, query := *s.LoginURL, s.LoginURL.Query()
	query.Set("next", next)
	if s.town.mustAskAgain(v) {
		query.Set("prompt", "login")
	}
	login.RawQuery = query.Encode()
	return login.String()
}

func withNext(path, next string) string { return path + "?next=" + url.QueryEscape(next) }

// sessionEnded answers a form with a page, not a redirect: the content security
// policy stops a form's redirects at the edge of this site.
func (s *server) sessionEnded(v *view.Visit) error {
	return v.Say(http.StatusUnauthorized, view.Message{
		Title:  "Tu sesión terminó",
		Text:   "No llegamos a registrar lo que pediste. Ingresá de nuevo y repetí el último paso.",
		Action: view.Link{Path: withNext(signInPath, s.Site.Href(path.Dir(v.R.URL.EscapedPath()))), Text: "Ingresar de nuevo"},
	})
}

// enter puts a new session in place of any that the browser had.
func (s *server) enter(v *view.Visit, in session.SignIn) error {
	if old := s.session.Read(v.R); old != in.Session {
		if err := s.Sessions.SignOut(v.R.Context(), old); err != nil {
			return err
		}
	}
	s.session.Set(v.W, in.Session)
	v.Frame = view.Frame{Home: v.Frame.Home, Tagline: v.Frame.Tagline} // the rest was the old session's
	return v.Continue(landing(in.Next))
}

// landing is where someone who is signed in goes for a result of auth's Next.
func landing(next string) string {
	if next == "/" {
		return inboxPath
	}
	return next
}
