package portal

import (
	"cmp"
	"context"
	"io"
	"log/slog"
	"net"
	"net/http"
	"os"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/gdi-portal/gdi-portal/gdiclient/gditest"
	"github.com/gdi-portal/gdi-portal/internal/httpserver"
	"github.com/gdi-portal/gdi-portal/portal/internal/base/actor"
	"github.com/gdi-portal/gdi-portal/portal/internal/base/seal/tsatest"
	"github.com/gdi-portal/gdi-portal/portal/internal/base/settings"
	"github.com/gdi-portal/gdi-portal/portal/internal/face/demo"
	"github.com/gdi-portal/gdi-portal/portal/internal/record/token"
)

// Demo runs a portal, a simulated GDI and a timestamping authority on sample data that it erases
// afterwards. It narrates a story to out, says where to go, and returns nil
// when ctx ends. Of the settings it reads only PORTAL_ADDR.
func Demo(ctx context.Context, env Env, out io.Writer) error {
	return unlessStopped(ctx, runDemo(ctx, settings.Env(env).Get("PORTAL_ADDR"), out))
}

func runDemo(ctx context.Context, addr string, out io.Writer) error {
	const anyPort = "127.0.0.1:0"
	cfg := DefaultConfig()
	cfg.Addr = cmp.Or(addr, cfg.Addr)
	cfg = cfg.tidied()
	listener, err := listen(ctx, &cfg)
	if err != nil && addr == "" {
		cfg.Addr = anyPort
		listener, err = listen(ctx, &cfg)
	}
	if err != nil {
		return err
	}
	defer listener.Close()
	gdiListener, err := new(net.ListenConfig).Listen(ctx, "tcp", anyPort)
	if err != nil {
		return err
	}
	defer gdiListener.Close()
	if cfg.DataDir, err = os.MkdirTemp("", "gdi-portal-demo-"); err != nil {
		return err
	}
	defer os.RemoveAll(cfg.DataDir)

	cfg.URL, cfg.GDIURL = localURL(cfg.Addr), localURL(gdiListener.Addr().String())
	cfg.GDIAPIKey, cfg.GDIWebhookSecret = gditest.DefaultAPIKey, gditest.DefaultWebhookSecret
	cfg.APIToken, cfg.AdminToken, cfg.LoginURL = demo.APIToken, demo.AdminToken, cfg.URL+demo.Path
	cfg.Logger = slog.New(slog.NewTextHandler(out, &slog.HandlerOptions{Level: slog.LevelError}))
	authority, err := tsatest.New(time.Now)
	if err != nil {
		return err
	}
	const authorityPath = "/timestamps"
	cfg.TSAURL = cfg.GDIURL + authorityPath
	p, err := Open(ctx, cfg)
	if err != nil {
		return err
	}
	defer p.Close()
	sim := gditest.New(gditest.Config{CallbackURL: p.cfg.GDICallbackURL, SigningDelay: 300 * time.Millisecond, CaseDelay: -1})
	defer sim.Close()
	outside := http.NewServeMux()
	outside.Handle("/", sim)
	outside.Handle(authorityPath, authority)
	_, setUpToken, err := p.services.Tokens.Create(ctx, actor.System(), token.Request{Name: "Puesta en marcha", Scopes: []string{string(actor.ScopeAdmin)}})
	if err != nil {
		return err
	}
	show := &demo.Demo{PortalURL: cfg.URL, GDIURL: cfg.GDIURL, GDI: sim, SetUpToken: setUpToken}
	handler, err := show.Handler(p.Handler(), p.log, p.zone)
	if err != nil {
		return err
	}

	group, ctx := errgroup.WithContext(ctx)
	group.Go(func() error { return httpserver.Run(ctx, gdiListener, outside, cfg.Logger) })
	group.Go(func() error { return p.serveOn(ctx, listener, handler) })
	group.Go(func() error { return show.Play(ctx, out) })
	return group.Wait()
}
