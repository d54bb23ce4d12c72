package demo

import (
	"context"
	"embed"
	"encoding/json"
	"log/slog"
	"net/http"
	"net/url"
	"time"

	"github.com/go-chi/chi/v5"

	"github.com/gdi-portal/gdi-portal/gdiclient/gditest"
	"github.com/gdi-portal/gdi-portal/portal/internal/face/view"
)

// Path is where the demo's page is.
const Path = "/demo"

//go:embed templates
var templates embed.FS

// action is something that the newcomer can make happen.
type action struct {
	Name, Title, Text, Button string
	done                      string
	do                        func(context.Context) error
}

func (d *Demo) actions() []action {
	failing := func(reference string, failures int) func(context.Context) error {
		return func(ctx context.Context) error {
			_, err := d.file(ctx, reference, failures)
			return err
		}
	}
	return []action{
		{
			Name: "notificar", Title: "El municipio notifica", Button: "Notificar un documento",
			Text: "GDI le avisa al portal que hay un documento para Ana.",
			done: "El municipio notificó un documento. Ana lo tiene en Notificaciones, marcado como nuevo.",
			do:   func(context.Context) error { _, err := d.notifyNext(); return err },
		},
		{
			Name: "fallar", Title: "Una firma falla", Button: "Hacer fallar una firma",
			Text: "Ana presenta un trámite, GDI no logra firmarlo y el portal lo presenta de nuevo.",
			done: "La firma falló y el portal presentó el trámite de nuevo. Ana lo ve en Trámites, con un solo número oficial.",
			do:   failing("Pedido de retiro de escombros", 1),
		},
		{
			Name: "trabar", Title: "Una firma falla dos veces", Button: "Trabar un trámite",
			Text: "El portal deja de insistir y le pide a una persona que decida.",
			done: "La firma falló dos veces. El trámite espera tu decisión en la consola: entrá como administración y abrí Trámites.",
			do:   failing("Solicitud de un espacio de carga y descarga", 2),
		},
	}
}

// Handler serves the demo's page, and leaves every other path to portal.
func (d *Demo) Handler(portal http.Handler, log *slog.Logger, zone *time.Location) (http.Handler, error) {
	public, err := url.Parse(d.PortalURL)
	if err != nil {
		return nil, err
	}
	site, err := view.NewSite(log, public, func(context.Context) string { return "gdi-portal" }, zone)
	if err != nil {
		return nil, err
	}
	pages, err := site.Pages(templates, nil, view.Frame{Home: Path, Tagline: "Demostración"})
	if err != nil {
		return nil, err
	}
	router := chi.NewRouter()
	view.Get(router, Path, pages.Handle(d.show))
	view.Get(router, Path+"/", pages.Handle(d.show))
	router.Post(Path+"/ingresar", pages.Handle(func(v *view.Visit) error { return d.signIn(v, neighbour) }))
	router.Post(Path+"/ingresar/contador", pages.Handle(func(v *view.Visit) error { return d.signIn(v, accountant) }))
	for _, m := range staff {
		router.Post(Path+"/equipo/"+m.Role, pages.Handle(func(v *view.Visit) error { return d.signInStaff(v, m, portal) }))
	}
	for _, a := range d.actions() {
		router.Post(Path+"/"+a.Name, pages.Handle(func(v *view.Visit) error {
			if err := a.do(v.R.Context()); err != nil {
				return err
			}
			site.Redirect(v.W, Path+"?"+url.Values{"hecho": {a.Name}, "next": {v.R.FormValue("next")}}.Encode())
			return nil
		}))
	}
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if router.Match(chi.NewRouteContext(), r.Method, r.URL.Path) {
			router.ServeHTTP(w, r)
		} else {
			portal.ServeHTTP(w, r)
		}
	}), nil
}

func (d *Demo) show(v *view.Visit) error {
	data := struct {
		Neighbour, Accountant, Done, Next string
		Staff                             []member
		Actions                           []action
	}{Neighbour: neighbour.FullName, Accountant: accountant.FullName, Next: v.Query("next"), Staff: staff, Actions: d.actions()}
	for _, a := range data.Actions {
		if a.Name == v.Query("hecho") {
			data.Done = a.done
		}
	}
	return v.Show(view.Page{Template: "demo", Title: "Demostración", Data: data})
}

// signIn does what the municipality's own login would: it asks the API for a
// one-time link to the page that was wanted, and sends the browser there.
func (d *Demo) signIn(v *view.Visit, as gditest.Citizen) error {
	body, err := json.Marshal(struct {
		Next string `json:"next,omitempty"`
	}{v.R.FormValue("next")})
	if err != nil {
		return err
	}
	var reply struct{ URL string }
	if err := d.call(v.R.Context(), http.MethodPost, pathOf(as)+"/sign-in-link", string(body), &reply); err != nil {
		return err
	}
	link, err := url.Parse(reply.URL)
	if err != nil {
		return err
	}
	// Only the path, for a browser that came as localhost or through a tunnel.
	view.Leave(v.W, link.RequestURI())
	return nil
}
