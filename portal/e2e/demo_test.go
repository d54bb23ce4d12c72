package e2e

import (
	"log/slog"
	"net/http/httptest"
	"testing"
	"time"

	"github.com/gdi-portal/gdi-portal/gdiclient/gditest"
	"github.com/gdi-portal/gdi-portal/internal/dbtest"
	"github.com/gdi-portal/gdi-portal/portal"
	"github.com/gdi-portal/gdi-portal/portal/internal/face/demo"
)

func TestBrowserDemoSaysWhatTheProductIsAndKeepsNext(t *testing.T) {
	t.Parallel()
	b := newChromium(t)
	server := httptest.NewUnstartedServer(nil)
	home := "http://" + server.Listener.Addr().String()
	w := newWorld(t, dbtest.SQLite(t), func(c *portal.Config, _ *gditest.Config) {
		c.GDICallbackURL, c.URL, c.LoginURL, c.APIToken = c.URL+gdiCallbackRoute, home, home+demo.Path, demo.APIToken
	})
	var err error
	server.Config.Handler, err = (&demo.Demo{PortalURL: home, GDI: w.sim}).Handler(w.Handler(), slog.New(slog.DiscardHandler), time.UTC)
	must(t, err)
	server.Start()
	t.Cleanup(server.Close)

	b.open(home + "/tramites")
	b.press("Notificar un documento")
	b.sees("demo", "es el canal legal entre un municipio y sus vecinos", "notificó un documento")

	// The button opens another tab, so its form is sent from here.
	form := evaluate[string](b, `new URLSearchParams(new FormData(document.forms[0])).toString()`)
	v := w.visitor()
	v.post(v.send("POST", "/demo/ingresar", form).Header.Get("Location"), "").says(200, "<h1>Trámites")
	v.post("/demo/ingresar", "next=https://elsewhere.example/").says(422, "La dirección no es correcta")
}
