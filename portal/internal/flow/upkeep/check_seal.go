package upkeep

import (
	"context"
	"time"

	"github.com/gdi-portal/gdi-portal/portal/internal/base/seal"
	"github.com/gdi-portal/gdi-portal/store"
)

func (c *checker) sealKey(ctx context.Context, db *store.DB) {
	ctx, cancel := context.WithTimeout(ctx, probeTimeout)
	defer cancel()
	finding, err := seal.TryKey(ctx, db, c.cfg.SealKey, c.cfg.SealCert)
	c.sealFinding("seal", finding, err, "See docs/evidence.md.")
}

func (c *checker) stamps(ctx context.Context) {
	if c.cfg.TSAURL == "" {
		c.warn("stamps", "PORTAL_TSA_URL is not set, so nobody outside the town vouches for the time of the seals.")
		return
	}
	ctx, cancel := context.WithTimeout(ctx, probeTimeout)
	defer cancel()
	finding, err := seal.TryAuthority(ctx, c.cfg.TSAURL, time.Now)
	c.sealFinding("stamps", finding, err, "Check PORTAL_TSA_URL.")
}

func (c *checker) sealFinding(topic string, finding seal.Finding, err error, advice string) {
	if err == nil && finding.Warning {
		c.warn(topic, finding.Text)
	} else {
		c.conclude(topic, err, finding.Text, advice)
	}
}
