package portal

import (
	"cmp"
	"context"
)

func (p *Portal) wireAlerts() error { return nil }

// name is the municipality's, for pages, receipts and mail.
func (p *Portal) name(ctx context.Context) string {
	if p.cfg.Name != "" {
		return p.cfg.Name
	}
	name, err := p.notices.Municipality(ctx)
	if err != nil && ctx.Err() == nil {
		p.log.WarnContext(ctx, "could not read the municipality's name", "error", err)
	}
	return cmp.Or(name, "Portal municipal")
}
