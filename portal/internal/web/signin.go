package web

import (
	"errors"
	"net/http"
	"net/url"
	"path"
	"time"

	"github.com/gdi-portal/gdi-portal/portal/internal/auth"
	"github.com/gdi-portal/gdi-portal/portal/internal/citizen"
	"github.com/gdi-portal/gdi-portal/portal/internal/web/view"
)

const signInPath = "/ingresar"

// welcome has the ways to sign in, as links. Those not set up are empty.
type welcome struct {
	OIDC, Login string
	SignedOut   bool
}

func (s *server) home(v *view.Visit, c citizen.Citizen) error {
	if c.ID != "" {
		s.Site.Redirect(v.W, inboxPath)
		return nil
	}
	return s.welcome(v, http.StatusOK, s.Site.Href(inboxPath))
}

func (s *server) welcome(v *view.Visit, status int, next string) error {
	data := welcome{SignedOut: v.R.URL.Query().Has("salida")}
	if s.OIDC != nil {
		data.OIDC = s.Site.Href(withNext("/oidc", next))
	}
	if s.LoginURL != nil {
		data.Login = s.loginURL(next)
	}
	return v.Show(view.Page{Template: "welcome", Title: "Ingresar", Status: status, Data: data})
}

func (s *server) signIn(v *view.Visit, c citizen.Citizen) error {
	next, _ := s.Auth.Next(v.Query("next"))
	if c.ID != "" {
		s.Site.Redirect(v.W, next)
		return nil
	}
	return s.sendToSignIn(v, s.Site.Href(next))
}

// sendToSignIn goes straight to the way of signing in, if there is just one.
func (s *server) sendToSignIn(v *view.Visit, next string) error {
	switch {
	case s.OIDC != nil && s.LoginURL == nil:
		return s.beginOIDC(v, next)
	case s.OIDC == nil && s.LoginURL != nil:
		view.Leave(v.W, s.loginURL(next))
		return nil
	}
	return s.welcome(v, http.StatusUnauthorized, next)
}

func (s *server) loginURL(next string) string {
	login, query := *s.LoginURL, s.LoginURL.Query()
	query.Set("next", next)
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

func (s *server) showLink(v *view.Visit) error {
	if err := s.Auth.CheckLink(v.R.Context(), v.Param("token")); err != nil {
		return linkFailed(v, err)
	}
	// The link's next may be a PDF, which is at GDI's storage.
	return v.Show(view.Page{Template: "link", Title: "Ingresar", FormLeaves: true})
}

func (s *server) useLink(v *view.Visit) error {
	in, err := s.Auth.UseLink(v.R.Context(), v.Param("token"))
	if err != nil {
		return linkFailed(v, err)
	}
	return s.enter(v, in)
}

func linkFailed(v *view.Visit, err error) error {
	if !errors.Is(err, auth.ErrLinkSpent) {
		return err
	}
	return v.Say(http.StatusGone, view.Message{
		Title:  "Este enlace ya no sirve",
		Text:   "Por tu seguridad, cada enlace de ingreso se usa una sola vez y dura 10 minutos. Si todavía no ingresaste, pedí otro desde el sitio del municipio.",
		Action: view.Link{Path: "/", Text: "Ir al inicio"},
	})
}

// memo is the cookie of one sign-in. Each has its own, so that tabs do not spoil each other's.
func (s *server) memo(state string) view.Cookie {
	return s.Site.Cookie("portal_oidc_"+state, auth.OIDCReturnPath, 30*time.Minute)
}

func (s *server) beginOIDC(v *view.Visit, next string) error {
	to, state, memo, err := s.OIDC.Begin(v.R.Context(), next, s.signedOut.Read(v.R) != "")
	if err != nil {
		return oidcFailed(v, next, err)
	}
	s.memo(state).Set(v.W, memo)
	view.Leave(v.W, to)
	return nil
}

func (s *server) finishOIDC(v *view.Visit) error {
	cookie := s.memo(v.Query("state"))
	memo := cookie.Read(v.R)
	if memo != "" {
		cookie.Clear(v.W)
	}
	in, err := s.OIDC.Finish(v.R.Context(), v.R.URL.Query(), memo)
	if err != nil {
		return oidcFailed(v, s.Site.Href(in.Next), err)
	}
	s.signedOut.Clear(v.W)
	return s.enter(v, in)
}

func oidcFailed(v *view.Visit, next string, err error) error {
	m := view.Message{Title: "No pudimos completar el ingreso", Action: view.Link{Path: withNext(signInPath, next), Text: "Probar de nuevo"}}
	switch {
	case errors.Is(err, auth.ErrNotConfirmed):
		m.Text = "El ingreso se canceló o tardó demasiado. Probá de nuevo y, si vuelve a pasar, revisá que tu navegador acepte cookies."
		return v.Say(http.StatusBadRequest, m)
	case errors.Is(err, auth.ErrNoCUIL):
		m.Text = "La cuenta con la que ingresaste no nos informó un CUIL válido, y lo necesitamos para mostrarte lo tuyo. Completalo en esa cuenta o consultá en el municipio."
		return v.Say(http.StatusForbidden, m)
	case v.Unavailable(err):
		m.Text = "El servicio que confirma tu identidad no responde. Probá de nuevo en unos minutos."
		return v.Say(http.StatusServiceUnavailable, m)
	}
	return err
}

// enter puts a new session in place of any that the browser had.
func (s *server) enter(v *view.Visit, in auth.SignIn) error {
	if err := s.Auth.SignOut(v.R.Context(), s.session.Read(v.R)); err != nil {
		return err
	}
	s.session.Set(v.W, in.Session)
	if in.Next == "/" {
		in.Next = inboxPath
	}
	s.Site.Redirect(v.W, in.Next)
	return nil
}

func (s *server) signOut(v *view.Visit) error {
	s.session.Clear(v.W)
	if s.OIDC != nil {
		s.signedOut.Set(v.W, "1")
	}
	if err := s.Auth.SignOut(v.R.Context(), s.session.Read(v.R)); err != nil {
		return err
	}
	s.Site.Redirect(v.W, "/?salida")
	return nil
}
