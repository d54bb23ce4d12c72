package main

import (
	"context"
	"fmt"
	"log/slog"
	"net"
	"os"
	"strings"

	"github.com/alecthomas/kong"

	"github.com/gdi-portal/gdi-portal/gdiclient/gditest"
	"github.com/gdi-portal/gdi-portal/internal/httpserver"
)

type simCommand struct {
	Addr          string `default:"127.0.0.1:8090" help:"Address to listen on. Its controls ask for no key, so keep it on loopback."`
	CallbackURL   string `placeholder:"URL" help:"Where callbacks go, such as http://127.0.0.1:8080/webhooks/gdi. They wait while there is none."`
	APIKey        string `default:"${sim_api_key}" help:"The only API key accepted."`
	WebhookSecret string `default:"${sim_webhook_secret}" help:"The secret that signs callbacks."`
	RateLimit     int    `default:"60" help:"Requests a minute; --rate-limit=-1 lifts all limits."`
	OldGDI        bool   `name:"old-gdi" help:"Play a GDI up to 3.17.0, which gives links to PDFs in the case and has no /url route."`
}

func simDefaults() kong.Vars {
	return kong.Vars{"sim_api_key": gditest.DefaultAPIKey, "sim_webhook_secret": gditest.DefaultWebhookSecret}
}

func (c simCommand) Run(ctx context.Context) error {
	log := slog.New(slog.NewTextHandler(os.Stderr, nil))
	sim := gditest.New(gditest.Config{
		APIKey: strings.TrimSpace(c.APIKey), WebhookSecret: strings.TrimSpace(c.WebhookSecret), RateLimit: c.RateLimit,
		OldGDI: c.OldGDI, Logger: log,
	})
	defer sim.Close()
	if err := sim.SetCallbackURL(c.CallbackURL); err != nil {
		return fmt.Errorf("--callback-url: %w", err)
	}
	listener, err := new(net.ListenConfig).Listen(context.WithoutCancel(ctx), "tcp", strings.TrimSpace(c.Addr))
	if err != nil {
		return fmt.Errorf("--addr: %w", err)
	}
	url := "http://" + listener.Addr().String()
	fmt.Printf("Simulating GDI. Give a portal these settings:\n\n  GDI_URL=%s\n  GDI_API_KEY=%s\n  GDI_WEBHOOK_SECRET=%s\n\nIts controls are listed at %[1]s/sim/\n",
		url, c.APIKey, c.WebhookSecret)
	context.AfterFunc(ctx, sim.Close) // ends the delayed replies that the server would wait for
	return httpserver.Run(ctx, listener, sim, log)
}
