package portal

import (
	"fmt"
	"io"
	"net/http"
	"net/url"

	"github.com/go-chi/chi/v5"

	"github.com/gdi-portal/gdi-portal/portal/internal/face/api"
	"github.com/gdi-portal/gdi-portal/portal/internal/face/console"
	"github.com/gdi-portal/gdi-portal/portal/internal/face/front"
	"github.com/gdi-portal/gdi-portal/portal/internal/face/pages"
	"github.com/gdi-portal/gdi-portal/portal/internal/face/view"
	"github.com/gdi-portal/gdi-portal/portal/internal/flow/intake"
	"github.com/gdi-portal/gdi-portal/portal/internal/record/session"
)

// routes returns the handler of everything. signedPath is that of the callback
// URL in GDI's BackOffice.
func (p *Portal) routes(signedPath string) (http.Handler, error) {
	server := &api.Server{Services: &p.services, Log: p.log, PortalURL: p.cfg.URL}
	router := chi.NewRouter()
	p.wireOperations(router, server)
	router.Post(front.GDICallbackRoute, server.Callbacks(intake.GDI))
	if p.cfg.NotificadoWebhookSecret != "" {
		router.Post("/webhooks/notificado", server.Callbacks(intake.Notificado))
	}
	view.Get(router, "/healthz", func(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, "ok\n") })
	view.Get(router, "/readyz", front.Ready(p.services.Intake.Ready))
	router.Mount(api.Prefix, server.Handler())
	if err := p.pages(router); err != nil {
		return nil, err
	}

	callbackPath, err := url.PathUnescape(signedPath)
	if err != nil {
		return nil, fmt.Errorf("GDI_CALLBACK_URL: %w", err)
	}
	return &front.Handler{Router: router, Base: p.public.Path, CallbackPath: callbackPath}, nil
}

// pages adds the citizens' pages and the console.
func (p *Portal) pages(router chi.Router) error {
	cfg := p.cfg
	site, err := view.NewSite(p.log, p.public, p.name, p.zone)
	if err != nil {
		return fmt.Errorf("PORTAL_URL: %w", err)
	}
	site.TownURL = cfg.HomeURL
	site.Routes(router)
	citizens := pages.Config{
		Services: &p.services, Site: site, LogoutURL: cfg.LogoutURL,
	}
	if cfg.LoginURL != "" {
		if citizens.LoginURL, err = url.Parse(cfg.LoginURL); err != nil {
			return fmt.Errorf("PORTAL_LOGIN_URL: %w", err)
		}
	}
	if cfg.OIDCIssuer != "" {
		require, err := session.ParseRequirement(cfg.OIDCRequire)
		if err != nil {
			return fmt.Errorf("OIDC_REQUIRE: %w", err)
		}
		citizens.OIDC = p.services.Sessions.OIDC(p.log, session.OIDCConfig{
			Issuer: cfg.OIDCIssuer, ClientID: cfg.OIDCClientID, ClientSecret: cfg.OIDCClientSecret,
			Scopes: cfg.OIDCScopes, CUILClaim: cfg.OIDCCUILClaim, Require: require, Validates: cfg.OIDCValidates,
		})
	}
	if err := pages.Routes(router, citizens); err != nil {
		return err
	}
	return console.Routes(router, console.Config{
		Services: &p.services, Site: site, Now: p.db.Now, HasAdminToken: cfg.AdminToken != "", Proxies: cfg.TrustedProxies,
	})
}
