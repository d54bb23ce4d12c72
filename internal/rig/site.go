// Package rig runs real gdi-portal processes and sees them from outside, for
// the benchmark, the fault run and the crash tests.
package rig

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gdi-portal/gdi-portal/gdiclient/gditest"
)

// The tokens of every [Site].
const (
	APIToken   = "rig-api-token-0123456789abcdefghij"
	AdminToken = "rig-admin-token-0123456789abcdefgh"
)

// CallbackPath is where a portal takes GDI's callbacks.
const CallbackPath = "/webhooks/gdi"

// Build compiles gdi-portal into dir, as it is released, and returns its path.
// The working directory must be inside the module.
func Build(ctx context.Context, dir string) (string, error) {
	binary := filepath.Join(dir, "gdi-portal")
	cmd := exec.CommandContext(ctx, "go", "build", "-o", binary, "github.com/gdi-portal/gdi-portal/cmd/gdi-portal")
	if out, err := cmd.CombinedOutput(); err != nil {
		return "", fmt.Errorf("build gdi-portal: %w\n%s", err, out)
	}
	return binary, nil
}

// Site is one installation: the settings that its replicas share.
type Site struct {
	Binary string
	// Dir holds the data directory and the logs.
	Dir string
	// GDIURL is that of a simulator with the default credentials.
	GDIURL string
	// DatabaseURL is empty for SQLite.
	DatabaseURL string
	// Settings are further ones, as NAME=value.
	Settings []string
}

// Replica returns a `serve` process that is yet to be started.
func (s Site) Replica() (*Server, error) {
	return NewServer(s.Dir, "/readyz", func(addr string) *exec.Cmd {
		cmd := s.Command(context.Background(), "serve")
		cmd.Env = append(cmd.Env, "PORTAL_ADDR="+addr)
		return cmd
	})
}

// Serve starts n replicas at the same moment and waits until all are ready.
// After an error none is left running.
func (s Site) Serve(ctx context.Context, n int) (replicas []*Server, err error) {
	for range n {
		replica, err := s.Replica()
		if err != nil {
			return nil, err
		}
		replicas = append(replicas, replica)
	}
	return replicas, Start(ctx, replicas...)
}

// Command returns gdi-portal with the site's settings, and none from this
// process's environment: those could name a real GDI, database or mail server.
func (s Site) Command(ctx context.Context, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, s.Binary, args...)
	inherited := slices.DeleteFunc(os.Environ(), func(variable string) bool {
		prefix, _, _ := strings.Cut(variable, "_")
		return slices.Contains([]string{"GDI", "PORTAL", "DATABASE", "OIDC", "SMTP", "NOTIFICADO"}, prefix)
	})
	cmd.Env = slices.Concat(inherited, []string{
		"GDI_URL=" + s.GDIURL,
		"GDI_API_KEY=" + gditest.DefaultAPIKey,
		"GDI_WEBHOOK_SECRET=" + gditest.DefaultWebhookSecret,
		"PORTAL_API_TOKEN=" + APIToken,
		"PORTAL_ADMIN_TOKEN=" + AdminToken,
		"PORTAL_DATA_DIR=" + filepath.Join(s.Dir, "data"),
		"DATABASE_URL=" + s.DatabaseURL,
	}, s.Settings)
	return cmd
}

// VerifyLedger runs `ledger verify`, and fails with what it printed.
func (s Site) VerifyLedger(ctx context.Context, args ...string) error {
	if out, err := s.Command(ctx, append([]string{"ledger", "verify"}, args...)...).CombinedOutput(); err != nil {
		return fmt.Errorf("ledger verify: %w: %s", err, out)
	}
	return nil
}

// AddCitizens has the simulator make up n validated citizens.
func AddCitizens(sim *gditest.Simulator, n int) (citizens []gditest.Citizen, err error) {
	for range n {
		c, err := sim.AddCitizen(gditest.Citizen{})
		if err != nil {
			return nil, err
		}
		citizens = append(citizens, c)
	}
	return citizens, nil
}
