package e2e

import (
	"maps"
	"os"
	"strings"

	"github.com/gdi-portal/gdi-portal/portal"
)

// vars is an environment.
type vars map[string]string

func (v vars) env() portal.Env { return func(name string) string { return v[name] } }

func (v vars) with(more vars) vars {
	v = maps.Clone(v)
	maps.Copy(v, more)
	return v
}

// vars are the settings that w's portal runs with, for the commands.
func (w *world) vars() vars {
	c := w.settings
	return vars{
		"GDI_URL": c.GDIURL, "GDI_API_KEY": c.GDIAPIKey, "GDI_WEBHOOK_SECRET": c.GDIWebhookSecret, "GDI_CALLBACK_URL": c.GDICallbackURL,
		"GDI_RATE_LIMIT": "6000", "PORTAL_API_TOKEN": c.APIToken, "PORTAL_ADMIN_TOKEN": c.AdminToken,
		"PORTAL_ADDR": strings.TrimPrefix(w.url, "http://"), "PORTAL_URL": c.URL,
		"PORTAL_DATA_DIR": c.DataDir, "DATABASE_URL": c.DatabaseURL, "PORTAL_BLOB_URL": c.BlobURL, "PORTAL_TOWN": c.Town,
		"SMTP_URL": c.SMTPURL, "SMTP_FROM": c.SMTPFrom,
	}
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}
