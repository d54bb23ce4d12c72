package pages

import (
	"crypto/rand"
	"net/http"
	"time"

	"github.com/gdi-portal/gdi-portal/portal/internal/face/view"
)

// signOutMemory is how long a browser remembers that someone left.
const signOutMemory = 365 * 24 * time.Hour

// outsideLogin is one whose own session outlives Salir: the OpenID provider's, or
// the municipality's. Until it has asked who is there, that session may be of
// the person who left.
type outsideLogin struct {
	lastSignOut view.Cookie
	// askedAfter has the value that lastSignOut had at this login's last sign-in.
	askedAfter view.Cookie
}

func (l outsideLogin) mustAskAgain(v *view.Visit) bool {
	last := l.lastSignOut.Read(v.R)
	return last != "" && last != l.askedAfter.Read(v.R)
}

func (l outsideLogin) hasAsked(v *view.Visit) {
	if l.mustAskAgain(v) {
		l.askedAfter.Set(v.W, l.lastSignOut.Read(v.R))
	}
}

// forgetVisitor voids the sign-ins that this browser has under way, and has every
// outside login ask who is there.
func (s *server) forgetVisitor(v *view.Visit) { s.lastSignOut.Set(v.W, rand.Text()) }

func (s *server) signOut(v *view.Visit) error {
	s.session.Clear(v.W)
	s.forgetVisitor(v)
	if err := s.Sessions.Leave(v.R.Context(), s.session.Read(v.R)); err != nil {
		return err
	}
	if s.LogoutURL == "" {
		s.Site.Redirect(v.W, "/?salida")
		return nil
	}
	v.GoOnTo(s.LogoutURL)
	return v.Say(http.StatusOK, view.Message{
		Title:  "Cerraste tu sesión",
		Text:   "Ahora te llevamos al sitio del municipio, para cerrarla también ahí.",
		Action: view.Link{Path: "/?salida", Text: "Continuar"},
	})
}
