package main

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"net/url"

	"golang.org/x/sync/errgroup"

	"github.com/gdi-portal/gdi-portal/internal/rig"
)

// measureStreams opens large PDFs at once, half from the pages and half by
// pdf-link. None is archived yet, so each passes from GDI's host through the portal.
func (b *bench) measureStreams(ctx context.Context) error {
	const pdfs = 20 // each costs a request of the default rate limit
	citizens, err := rig.AddCitizens(b.gdi.Simulator, pdfs)
	if err != nil {
		return err
	}
	size := int64(b.pdfMB) * megabyte
	bodies, err := b.gdi.notify(ctx, citizens, pdfs, size)
	if err != nil {
		return err
	}
	name := fmt.Sprintf("%d PDFs of %d MB at once, by pages and pdf-link", pdfs, b.pdfMB)
	return b.peak(ctx, name, func(portal *rig.Server) (string, error) {
		if _, _, err := b.fill(ctx, portal, bodies); err != nil {
			return "", err
		}
		notices, err := requireListed(ctx, portal, pdfs)
		if err != nil {
			return "", err
		}
		var readers errgroup.Group
		for i, n := range notices {
			open := openByLink
			if i%2 == 0 {
				open = openByPage
			}
			readers.Go(func() error {
				got, err := open(ctx, portal, n)
				if err == nil && got != size {
					err = fmt.Errorf("a PDF of %d MB came as %d bytes", b.pdfMB, got)
				}
				return err
			})
		}
		return "all whole", readers.Wait()
	}, "PORTAL_ARCHIVE=false")
}

func openByLink(ctx context.Context, portal *rig.Server, n rig.Notice) (size int64, err error) {
	link, err := makeLink(ctx, portal, n.PDFPath()+"-link")
	if err != nil {
		return 0, err
	}
	return download(ctx, portal, link, nil)
}

func openByPage(ctx context.Context, portal *rig.Server, n rig.Notice) (size int64, err error) {
	link, err := makeLink(ctx, portal, "/api/v1/citizens/"+n.Citizen.ID+"/sign-in-link")
	if err != nil {
		return 0, err
	}
	session, err := signIn(ctx, portal, link, "")
	if err != nil {
		return 0, err
	}
	return download(ctx, portal, "/notificaciones/"+n.ID+"/pdf", session)
}

// makeLink returns the path of the url that a POST to route gives.
func makeLink(ctx context.Context, portal *rig.Server, route string) (string, error) {
	resp, err := portal.Request(ctx, http.MethodPost, route, nil, nil)
	if err != nil {
		return "", err
	}
	defer resp.Body.Close()
	var reply struct{ URL string }
	if err := json.NewDecoder(resp.Body).Decode(&reply); err != nil || reply.URL == "" {
		return "", fmt.Errorf("POST %s gave no link: %s", route, resp.Status)
	}
	link, err := url.Parse(reply.URL)
	if err != nil {
		return "", err
	}
	return link.RequestURI(), nil
}
