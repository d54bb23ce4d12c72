package main

import (
	"context"
	"crypto/rand"
	"encoding/base64"
	"fmt"
	"log"
	"net/http"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/gdi-portal/gdi-portal/gdiclient/gditest"
	"github.com/gdi-portal/gdi-portal/internal/rig"
)

// measureFiles has large filings arrive while large PDFs are downloaded. A
// redirect would cost the portal nothing, so the PDFs are archived first, and
// GDI then gives no links: every byte passes through the portal.
func (b *bench) measureFiles(ctx context.Context) error {
	citizens, err := rig.AddCitizens(b.gdi.Simulator, max(b.pdfs, b.filings))
	if err != nil {
		return err
	}
	bodies, err := b.gdi.notify(ctx, citizens, b.pdfs, int64(b.pdfMB)*megabyte)
	if err != nil {
		return err
	}
	return b.withSite(ctx, func(site rig.Site) error {
		var (
			notices   []rig.Notice
			archiving int64
		)
		hurried := site
		hurried.Settings = []string{"GDI_RATE_LIMIT=1000"} // at 60 it takes minutes
		err := withServer(ctx, hurried, rig.Site.Replica, func(portal *rig.Server) (err error) {
			notices, err = b.archive(ctx, portal, bodies)
			archiving = portal.Process().PeakMemory()
			return err
		})
		if err != nil {
			return err
		}
		noLinks := gditest.Fault{Route: "GET /cases/{id}/documents/{document_id}/url", Count: gditest.Unlimited, Status: http.StatusBadGateway}
		if err := b.gdi.Inject(noLinks); err != nil {
			return err
		}
		defer b.gdi.ClearFaults()
		return withServer(ctx, hurried, rig.Site.Replica, func(portal *rig.Server) error {
			if err := b.fileAndDownload(ctx, portal, citizens[:b.filings], notices); err != nil {
				return err
			}
			b.table.peakRow(fmt.Sprintf("archiving %d PDFs of %d MB", b.pdfs, b.pdfMB), "", archiving)
			b.table.peakRow(fmt.Sprintf("serving them at once, with %d filings of %d MB", b.filings, b.filingMB), "", portal.Process().PeakMemory())
			return nil
		})
	})
}

func (b *bench) archive(ctx context.Context, portal *rig.Server, bodies [][]byte) ([]rig.Notice, error) {
	log.Printf("memory: archiving %d PDFs", b.pdfs)
	if _, _, err := b.fill(ctx, portal, bodies); err != nil {
		return nil, err
	}
	err := rig.Await(ctx, 10*time.Minute, "the PDFs to be archived", func(ctx context.Context) (bool, error) {
		status, err := portal.Status(ctx)
		return status.Backlogs.Archive == 0, err
	})
	if err != nil {
		return nil, err
	}
	return requireListed(ctx, portal, b.pdfs)
}

// fileAndDownload returns when every PDF has been read and GDI has accepted every filing.
func (b *bench) fileAndDownload(ctx context.Context, portal *rig.Server, filers []gditest.Citizen, notices []rig.Notice) error {
	log.Printf("memory: %d filings and %d downloads at once", len(filers), len(notices))
	body := attachmentFiling(b.filingMB)
	group, groupCtx := errgroup.WithContext(ctx)
	for _, c := range filers {
		group.Go(func() error {
			_, err := portal.File(groupCtx, c.ID, c.ID, body)
			return err
		})
	}
	for _, n := range notices {
		group.Go(func() error {
			size, err := download(groupCtx, portal, n.PDFPath(), nil)
			if err == nil && size != int64(b.pdfMB)*megabyte {
				err = fmt.Errorf("a PDF of %d MB came as %d bytes", b.pdfMB, size)
			}
			return err
		})
	}
	if err := group.Wait(); err != nil {
		return err
	}
	return awaitAccepted(ctx, portal)
}

// attachmentFiling is a request of about so many MB, nearly all of it one file.
func attachmentFiling(megabytes int) []byte {
	attachment := make([]byte, base64.StdEncoding.DecodedLen(megabytes*megabyte))
	rand.Read(attachment)
	copy(attachment, "%PDF-")
	return fmt.Appendf(nil, `{"document_type_acronym":%q,"reference":"Planos de obra","embedded_files":[{"file_name":"planos.pdf","content_base64":"%s"}]}`,
		gditest.PlainType, base64.StdEncoding.EncodeToString(attachment))
}

func awaitAccepted(ctx context.Context, portal *rig.Server) error {
	return rig.Await(ctx, 10*time.Minute, "GDI to accept the filings", func(ctx context.Context) (bool, error) {
		filings, err := portal.Filings(ctx)
		for _, f := range filings {
			if f.Status == "refused" || f.Status == "needs_attention" {
				return false, fmt.Errorf("a filing ended %s: %s", f.Status, f.Problem.Message)
			}
		}
		return !slices.ContainsFunc(filings, func(f rig.Filing) bool { return f.DocumentID == "" }), err
	})
}
