package portal

import (
	"context"
	"io"

	"github.com/gdi-portal/gdi-portal/portal/internal/flow/upkeep"
)

// Check tests serve's settings, the storage and services they name, and the way to and from
// GDI, and writes each finding to out with what to fix. It fails if any test
// does. It works beside a running portal, and creates and migrates nothing.
func Check(ctx context.Context, env Env, out io.Writer) error {
	cfg, faults := env.config(io.Discard)
	cfg = cfg.derived()
	return upkeep.Check(ctx, upkeep.Setup{
		Storage: cfg.storage(), URL: cfg.URL, Addr: cfg.Addr,
		GDIURL: cfg.GDIURL, GDIAPIKey: cfg.GDIAPIKey, GDICallbackURL: cfg.GDICallbackURL, GDIRateLimit: cfg.GDIRateLimit,
		GDIWebhookSecret: cfg.GDIWebhookSecret, GDIWebhookSecretPrevious: cfg.GDIWebhookSecretPrevious,
		HasAdminToken: cfg.AdminToken != "", OIDCIssuer: cfg.OIDCIssuer, SMTPURL: cfg.SMTPURL, TSAURL: cfg.TSAURL, Logger: cfg.Logger,
	}, faults, out)
}

// Migrate creates the database or brings it to this build's schema. It needs
// only the database's settings.
func Migrate(ctx context.Context, env Env, out io.Writer) error {
	storage, err := env.storage()
	if err != nil {
		return err
	}
	return storage.Migrate(ctx, out)
}

// ExportLedger writes every event to out, one a line. It needs only the
// database's settings.
func ExportLedger(ctx context.Context, env Env, out io.Writer) error {
	storage, err := env.storage()
	if err != nil {
		return err
	}
	return storage.ExportLedger(ctx, out)
}

// VerifyLedger checks the chain in export or, if that is nil, in the database,
// and writes its head to out only if it is whole. Unless head is empty, the
// chain must pass through that SEQ:HASH. An error names the first bad seq.
func VerifyLedger(ctx context.Context, env Env, export io.Reader, head string, out io.Writer) error {
	if export != nil {
		return upkeep.VerifyExport(export, head, out)
	}
	storage, err := env.storage()
	if err != nil {
		return err
	}
	return storage.VerifyLedger(ctx, head, out)
}
