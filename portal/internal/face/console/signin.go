package console

import (
	"crypto/rand"
	"errors"
	"fmt"
	"math"
	"net/http"
	"strings"

	"github.com/gdi-portal/gdi-portal/portal/internal/base/fault"
	"github.com/gdi-portal/gdi-portal/portal/internal/base/throttle"
	"github.com/gdi-portal/gdi-portal/portal/internal/face/view"
	"github.com/gdi-portal/gdi-portal/portal/internal/record/session"
	"github.com/gdi-portal/gdi-portal/portal/internal/record/staff"
)

func (s *server) signInRoutes() {
	view.Get(s.router, signInPath, s.public(func(v *view.Visit) error { return s.showSignIn(v, http.StatusOK, "") }))
	s.router.Post(signInPath, s.public(s.signIn))
	s.router.Post(signOutPath, s.public(s.signOut))
	view.Get(s.router, staff.InvitationPath+"{secret}", s.public(func(v *view.Visit) error { return s.showEnrolment(v, view.Form{}) }))
	s.router.Post(staff.InvitationPath+"{secret}", s.public(func(v *view.Visit) error { return v.Once(s.Forms, s.staffBrowser().Read(v.R), s.enrol) }))
}

// staffBrowser is the cookie that tells one browser from another. It is given
// with the form, so that both sends of a double click bear it.
func (s *server) staffBrowser() view.Cookie {
	return s.Site.Cookie("portal_puesto", homePath, staff.BrowserLife)
}

// markBrowser gives or renews that cookie, and returns its value.
func (s *server) markBrowser(v *view.Visit) string {
	mark, fresh := s.staffBrowser().Read(v.R), rand.Text()
	if len(mark) != len(fresh) {
		mark = fresh
	}
	s.staffBrowser().Set(v.W, mark)
	return mark
}

type signInPage struct {
	Next, Email, Problem string
	// Staff and Token say which ways in there are.
	Staff, Token bool
}

func (s *server) showSignIn(v *view.Visit, status int, problem string) error {
	anyStaff, err := s.Staff.Any(v.R.Context())
	if err != nil {
		return err
	}
	data := signInPage{Next: v.R.FormValue("next"), Problem: problem, Staff: anyStaff, Token: s.Sessions.TakesToken()}
	if v.R.URL.Path == signInPath { // any other form's e-mail is somebody else's
		data.Email = v.R.PostFormValue("email")
	}
	s.markBrowser(v)
	return v.Show(view.Page{Template: "signin", Title: "Ingresar a la consola", Status: status, Data: data})
}

func (s *server) signIn(v *view.Visit) error {
	if v.Typed().Values.Has("token") {
		return s.signInByToken(v)
	}
	try := staff.Attempt{
		Email: v.R.PostFormValue("email"), Password: v.R.PostFormValue("password"), Code: v.R.PostFormValue("code"),
		Browser: s.staffBrowser().Read(v.R), Client: s.Proxies.Client(v.R),
	}
	if err := s.Staff.CheckThrottle(v.R.Context(), try); err != nil {
		return s.refuseSignIn(v, err)
	}
	return v.Once(s.Forms, try.Browser, func(v *view.Visit) error {
		try.Browser = s.markBrowser(v)
		started, err := s.Staff.SignIn(v.R.Context(), try)
		if err != nil {
			return s.refuseSignIn(v, err)
		}
		s.session.Set(v.W, started)
		return s.enter(v)
	})
}

func (s *server) signInByToken(v *view.Visit) error {
	in, err := s.Sessions.SignInOperator(v.R.Context(), session.OperatorAttempt{
		Token: v.R.PostFormValue("token"), Browser: s.browser.Read(v.R), Client: s.Proxies.Client(v.R),
	})
	if err != nil {
		return s.refuseSignIn(v, err)
	}
	s.session.Set(v.W, in.Session)
	s.browser.Set(v.W, in.Browser)
	return s.enter(v)
}

func (s *server) refuseSignIn(v *view.Visit, err error) error {
	public, _ := fault.Public(err)
	var problem string
	switch {
	case errors.Is(err, staff.ErrRefused):
		problem = "El correo, la contraseña o el código no son correctos. Cada código sirve una sola vez: si ya lo usaste, esperá el siguiente."
	case errors.Is(err, session.ErrWrongToken):
		problem = "El token no es correcto. Revisá que lo hayas copiado entero."
	case errors.Is(err, session.ErrTokenSignInOff):
		problem = "En este portal no se ingresa con el token. Usá tu cuenta."
	case errors.Is(err, throttle.ErrThrottled):
		v.W.Header().Set("Retry-After", public.RetryAfterSeconds())
		wait := "un minuto"
		if minutes := math.Ceil(public.RetryAfter.Minutes()); minutes > 1 {
			wait = fmt.Sprintf("%.0f minutos", minutes)
		}
		problem = "Hubo demasiados intentos fallidos. Esperá " + wait + " y probá de nuevo."
	default:
		return err
	}
	return s.showSignIn(v, public.Status, problem)
}

// enter sends on a browser that has been given a new session, and ends any that it came with.
func (s *server) enter(v *view.Visit) error {
	if err := s.endSession(v); err != nil {
		return err
	}
	next, _ := s.Sessions.Next(v.R.FormValue("next"))
	if !strings.HasPrefix(next, homePath) {
		next = homePath
	}
	return v.Continue(next)
}

func (s *server) signOut(v *view.Visit) error {
	s.session.Clear(v.W)
	if err := s.endSession(v); err != nil {
		return err
	}
	s.Site.Redirect(v.W, signInPath)
	return nil
}

func (s *server) endSession(v *view.Visit) error {
	current := s.session.Read(v.R)
	return errors.Join(s.Staff.SignOut(v.R.Context(), current), s.Sessions.SignOut(v.R.Context(), current))
}
