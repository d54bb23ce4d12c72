// Package console is the operator's pages, in Spanish, behind the admin token.
// Its actions are calls into the same services as the admin API's.
package console

import (
	"embed"
	"errors"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/go-chi/chi/v5"

	"github.com/gdi-portal/gdi-portal/portal/internal/base/fault"
	"github.com/gdi-portal/gdi-portal/portal/internal/base/once"
	"github.com/gdi-portal/gdi-portal/portal/internal/face/view"
	"github.com/gdi-portal/gdi-portal/portal/internal/flow/evidence"
	"github.com/gdi-portal/gdi-portal/portal/internal/flow/intake"
	"github.com/gdi-portal/gdi-portal/portal/internal/flow/relay"
	"github.com/gdi-portal/gdi-portal/portal/internal/flow/status"
	"github.com/gdi-portal/gdi-portal/portal/internal/record/citizen"
	"github.com/gdi-portal/gdi-portal/portal/internal/record/filing"
	"github.com/gdi-portal/gdi-portal/portal/internal/record/notice"
	"github.com/gdi-portal/gdi-portal/portal/internal/record/session"
)

//go:embed parts.html templates
var templates embed.FS

// Config is what the console calls.
type Config struct {
	Site     *view.Site
	Sessions *session.Service
	Forms    *once.Forms
	Now      func() time.Time

	Citizens *citizen.Service
	Filings  *filing.Service
	Intake   *intake.Service
	Notices  *notice.Service
	Receipts *evidence.Service
	Relay    *relay.Service
	Status   *status.Reader
}

type server struct {
	Config
	pages            *view.Pages
	session, browser view.Cookie
}

const (
	homePath      = "/admin"
	signInPath    = homePath + "/ingresar"
	signOutPath   = homePath + "/salir"
	noticesPath   = homePath + "/notificaciones"
	filingsPath   = homePath + "/tramites"
	callbacksPath = homePath + "/callbacks"
	endpointsPath = homePath + "/destinos"
)

var sections = []view.Link{
	{Path: homePath, Text: "Estado"},
	{Path: noticesPath, Text: "Notificaciones"},
	{Path: filingsPath, Text: "Trámites"},
	{Path: callbacksPath, Text: "Callbacks"},
	{Path: endpointsPath, Text: "Destinos"},
}

// Routes adds the console to router.
func Routes(router chi.Router, cfg Config) error {
	pages, err := cfg.Site.Pages(templates, words, view.Frame{Home: homePath, Tagline: "Consola de operación", Console: true})
	if err != nil {
		return err
	}
	s := &server{
		Config: cfg, pages: pages,
		session: cfg.Site.Cookie("portal_consola", homePath, 0),
		browser: cfg.Site.Cookie("portal_navegador", signInPath, session.BrowserLife),
	}
	get := func(pattern string, h func(*view.Visit) error) { view.Get(router, pattern, s.private(h)) }
	post := func(pattern string, h func(*view.Visit) error) {
		router.Post(pattern, s.private(func(v *view.Visit) error { return v.Once(s.Forms, s.session.Read(v.R), h) }))
	}

	view.Get(router, signInPath, pages.Handle(func(v *view.Visit) error { return showSignIn(v, http.StatusOK, "") }))
	router.Post(signInPath, pages.Handle(s.signIn))
	router.Post(signOutPath, pages.Handle(s.signOut))

	get(homePath, s.health)
	post(homePath+"/prueba", s.sandbox)
	post(homePath+"/firmas/descartar", s.dismissRefusals)
	post(homePath+"/cortes/descartar", s.dismissGaps)
	get(noticesPath, s.notices)
	get(noticesPath+"/{citizen}/{id}/constancia", s.receipt)
	get(callbacksPath, s.callbacks)
	get(callbacksPath+"/{id}", s.callback)
	post(callbacksPath+"/{id}/descartar", s.dismissCallback)
	post(callbacksPath+"/{id}/reprocesar", s.replay)
	get(filingsPath, s.filings)
	get(filingsPath+"/{id}", s.filing)
	post(filingsPath+"/{id}", s.resolve)
	get(endpointsPath, s.endpoints)
	post(endpointsPath, s.createEndpoint)
	get(endpointsPath+"/{id}", s.endpoint)
	post(endpointsPath+"/{id}", s.updateEndpoint)
	post(endpointsPath+"/{id}/probar", s.testEndpoint)
	post(endpointsPath+"/{id}/reanudar", s.resumeEndpoint)
	post(endpointsPath+"/{id}/reenviar", s.retryFailed)
	post(endpointsPath+"/{id}/secreto", s.rotateSecret)
	post(endpointsPath+"/{id}/eliminar", s.deleteEndpoint)
	post(endpointsPath+"/{id}/entregas/{delivery}/reintentar", s.retryDelivery)
	return nil
}

// private serves the operator, and has anyone else sign in first.
func (s *server) private(h func(*view.Visit) error) http.HandlerFunc {
	return s.pages.Handle(func(v *view.Visit) error {
		switch err := s.Sessions.Operator(v.R.Context(), s.session.Read(v.R)); {
		case err == nil:
			v.Frame.Nav, v.Frame.SignOut = sections, signOutPath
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

// outcome is what the last action came to, at the top of a page.
type outcome struct {
	Done     string
	Problems []string
	// Detail is the API's own message, in English.
	Detail string
	status int
}

// done ends an action by sending the browser to path, where [outcomeOf] finds
// the words that confirmations has for key. A list keeps its filter.
func (s *server) done(v *view.Visit, path, key string, err error) error {
	if err != nil {
		return err
	}
	query := url.Values{"hecho": {key}}
	if status := v.Query("estado"); status != "" {
		query.Set("estado", status)
	}
	s.Site.Redirect(v.W, path+"?"+query.Encode())
	return nil
}

func outcomeOf(v *view.Visit) outcome { return outcome{Done: confirmations[v.Query("hecho")]} }

// refusal words an error that the operator can do something about, to be shown
// beside the form as it was filled in. ok is false for any other.
func refusal(v *view.Visit, err error) (o outcome, ok bool) {
	public, ok := errors.AsType[*fault.Error](err)
	if !ok || errors.Is(err, fault.ErrNotFound) {
		return o, false
	}
	o = outcome{Detail: public.Error(), status: public.Status}
	for _, field := range public.Fields {
		o.Problems = append(o.Problems, fieldAdvice[field.Name])
	}
	switch {
	case errors.Is(err, filing.ErrDuplicateRisk):
		o.Problems = []string{"Un intento anterior todavía puede firmarse, o la persona ya lo presentó de nuevo, y quedarían dos números oficiales. Esperá, consultá al soporte de GDI o marcá que aceptás el riesgo."}
	case errors.Is(err, relay.ErrSecretReplaced):
		o.Problems = []string{"El secreto ya se cambió, y no se vuelve a mostrar. Si no lo guardaste, generá otro."}
	case errors.Is(err, errSameURL):
		o.Problems = []string{"Ya hay un destino con esa URL. Si no guardaste su secreto, generá otro desde su página."}
	case v.Unavailable(err):
		o.Problems = []string{"GDI no responde o se agotó el cupo de pedidos. Probá de nuevo en un minuto."}
	case o.Problems == nil:
		o.Problems = []string{"Esa acción no corresponde al estado actual. Revisá el detalle."}
	}
	return o, true
}

// filter is a link that narrows a list to one status.
type filter struct{ Status, Text string }

// filters are those of a list, and the one in force.
type filters struct {
	All     []filter
	Current string
}
