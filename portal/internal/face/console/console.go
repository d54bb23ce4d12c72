// Package console is the operator's pages, in Spanish, behind the admin token.
// Its actions are calls into the same services as the admin API's.
package console

import (
	"embed"
	"time"

	"github.com/go-chi/chi/v5"

	"github.com/gdi-portal/gdi-portal/portal/internal/base/actor"
	"github.com/gdi-portal/gdi-portal/portal/internal/face"
	"github.com/gdi-portal/gdi-portal/portal/internal/face/front"
	"github.com/gdi-portal/gdi-portal/portal/internal/face/view"
	"github.com/gdi-portal/gdi-portal/portal/internal/record/session"
)

//go:embed *.html templates
var templates embed.FS

// Config is what the console calls.
type Config struct {
	*face.Services
	Site *view.Site
	Now  func() time.Time
	// HasAdminToken makes a console even where there is no staff.
	HasAdminToken bool
	Proxies       front.Proxies
}

type server struct {
	Config
	router           chi.Router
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

// sections are the console's parts, in the order of its tabs, each with what
// it takes to be shown its tab.
var sections = []struct {
	path, text string
	needs      actor.Action
}{
	{homePath, "Estado", actor.ViewStatus},
	{peoplePath, "Personas", actor.SearchCitizens},
	{noticesPath, "Notificaciones", actor.SearchNotices},
	{filingsPath, "Trámites", actor.SearchFilings},
	{proceduresPath, "Formularios", actor.ViewProcedures},
	{lawPath, "Plazos", actor.ViewLaw},
	{reportsPath, "Informes", actor.ViewReports},
	{callbacksPath, "Callbacks", actor.ListCallbacks},
	{endpointsPath, "Destinos", actor.ViewEndpoints},
	{auditPath, "Auditoría", actor.SearchAudit},
	{staffPath, "Equipo", actor.ListStaff},
	{tokensPath, "Tokens", actor.ListTokens},
}

func sectionsFor(by actor.Actor) (links []view.Link) {
	for _, section := range sections {
		if by.Can(section.needs) {
			links = append(links, view.Link{Path: section.path, Text: section.text})
		}
	}
	return links
}

// Routes adds the console to router.
func Routes(router chi.Router, cfg Config) error {
	pages, err := cfg.Site.Pages(templates, words, view.Frame{Home: homePath, Tagline: "Consola de operación", Console: true})
	if err != nil {
		return err
	}
	s := &server{
		Config: cfg, router: router, pages: pages,
		session: cfg.Site.Cookie("portal_consola", homePath, 0),
		browser: cfg.Site.Cookie("portal_navegador", signInPath, session.BrowserLife),
	}
	s.signInRoutes()
	s.peopleRoutes()
	s.privacyRoutes()
	s.auditRoutes()
	s.staffRoutes()
	s.tokenRoutes()
	s.procedureRoutes()
	s.lawRoutes()
	s.reportRoutes()
	s.get(homePath, s.home)
	s.post(homePath+"/prueba", s.sandbox)
	s.post(homePath+"/firmas/descartar", s.dismissRefusals)
	s.post(homePath+"/cortes/descartar", s.dismissGaps)
	s.noticeRoutes()
	s.evidenceRoutes()
	s.get(callbacksPath, s.callbacks)
	s.get(callbacksPath+"/{id}", s.callback)
	s.post(callbacksPath+"/{id}/descartar", s.dismissCallback)
	s.post(callbacksPath+"/{id}/reprocesar", s.replay)
	s.get(filingsPath, s.filings)
	s.get(filingsPath+"/{id}", s.filing)
	s.post(filingsPath+"/{id}", s.resolve)
	s.get(endpointsPath, s.endpoints)
	s.post(endpointsPath, s.createEndpoint)
	s.get(endpointsPath+"/{id}", s.endpoint)
	s.post(endpointsPath+"/{id}", s.updateEndpoint)
	s.post(endpointsPath+"/{id}/probar", s.testEndpoint)
	s.post(endpointsPath+"/{id}/reanudar", s.resumeEndpoint)
	s.post(endpointsPath+"/{id}/reenviar", s.retryFailed)
	s.post(endpointsPath+"/{id}/secreto", s.rotateSecret)
	s.post(endpointsPath+"/{id}/eliminar", s.deleteEndpoint)
	s.post(endpointsPath+"/{id}/entregas/{delivery}/reintentar", s.retryDelivery)
	return s.draftRoutes()
}

// get routes a page for someone who has signed in.
func (s *server) get(pattern string, h func(*view.Visit) error) {
	view.Get(s.router, pattern, s.private(h))
}

// post routes a form for someone who has signed in. One with the "once" field acts only once.
func (s *server) post(pattern string, h func(*view.Visit) error) {
	s.router.Post(pattern, s.private(func(v *view.Visit) error { return v.Once(s.Forms, s.session.Read(v.R), h) }))
}
