package portal

import (
	"cmp"
	"context"

	"github.com/gdi-portal/gdi-portal/portal/internal/flow/alert"
)

func (p *Portal) wireAlerts() error {
	return alert.Declare(p.db, p.jobs, p.log, alert.Config{
		SMTPURL: p.cfg.SMTPURL, From: p.cfg.SMTPFrom, Operator: p.cfg.OperatorEmail, PortalURL: p.cfg.URL, Name: p.name, Zone: p.zone,
		Ledger: p.services.Ledger, Notices: p.services.Notices, Filings: p.services.Filings, Citizens: p.services.Citizens, Mandates: p.services.Mandates,
	})
}

// name is the municipality's, for pages, receipts and mail.
func (p *Portal) name(ctx context.Context) string {
	if p.cfg.Name != "" {
		return p.cfg.Name
	}
	name, err := p.services.Notices.Municipality(ctx)
	if err != nil && ctx.Err() == nil {
		p.log.WarnContext(ctx, "could not read the municipality's name", "error", err)
	}
	return cmp.Or(name, "Portal municipal")
}
