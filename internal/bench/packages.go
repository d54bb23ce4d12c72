package main

import (
	"context"
	"fmt"

	"golang.org/x/sync/errgroup"

	"github.com/gdi-portal/gdi-portal/internal/rig"
)

// measurePackages downloads at once the evidence packages of notices with large PDFs.
func (b *bench) measurePackages(ctx context.Context) error {
	const packages = 10
	citizens, err := rig.AddCitizens(b.gdi.Simulator, packages)
	if err != nil {
		return err
	}
	size := int64(b.pdfMB) * megabyte
	bodies, err := b.gdi.notify(ctx, citizens, packages, size)
	if err != nil {
		return err
	}
	name := fmt.Sprintf("%d evidence packages at once, each with a PDF of %d MB", packages, b.pdfMB)
	return b.peak(ctx, name, func(portal *rig.Server) (string, error) {
		if _, _, err := b.fill(ctx, portal, bodies); err != nil {
			return "", err
		}
		notices, err := requireListed(ctx, portal, packages)
		if err != nil {
			return "", err
		}
		var readers errgroup.Group
		for _, n := range notices {
			readers.Go(func() error {
				got, err := download(ctx, portal, "/api/v1/citizens/"+n.Citizen.ID+"/notifications/"+n.ID+"/evidence", nil)
				if err == nil && got < size {
					err = fmt.Errorf("a package of %d bytes cannot hold its PDF", got)
				}
				return err
			})
		}
		return "all with their PDF", readers.Wait()
	}, "PORTAL_ARCHIVE=true")
}
