package main

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"image"
	"image/jpeg"
	"io"
	"log"
	"math/rand/v2"
	"mime/multipart"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/gdi-portal/gdi-portal/gdiclient/gditest"
	"github.com/gdi-portal/gdi-portal/internal/rig"
)

const (
	uploaders = 50
	// photoRounds repeats the crowd's upload, so that there are enough steps to have a p99.
	photoRounds = 4

	photoProcedure = `{"title":"Reclamo con foto","published":true,"document_type_acronym":"` + gditest.PlainType + `",
		"steps":[{"title":"El lugar","fields":[{"name":"calle","type":"text","label":"Calle"}]}],
		"attachments":[{"name":"foto","label":"Foto","required":true,"document_type_acronym":"` + gditest.ImportedType + `"}]}`
	urlEncoded = "application/x-www-form-urlencoded"
)

// measurePhotos has a crowd upload photos at once, while one more citizen keeps
// saving a step that has no upload.
func (b *bench) measurePhotos(ctx context.Context) error {
	citizens, err := rig.AddCitizens(b.gdi.Simulator, uploaders+1)
	if err != nil {
		return err
	}
	return b.withSite(ctx, func(site rig.Site) error {
		site.Settings = []string{"GDI_RATE_LIMIT=1000"} // GDI is asked about each citizen who signs in
		return withServer(ctx, site, rig.Site.Replica, func(portal *rig.Server) error {
			token, err := site.Command(ctx, "token", "create", "photos", "--scope", "admin").Output()
			if err != nil {
				return fmt.Errorf("create a token: %w", err)
			}
			admin := browser{portal: portal, header: http.Header{"Authorization": {"Bearer " + strings.TrimSpace(string(token))}}}
			if _, _, err := admin.send(ctx, "PUT /api/v1/admin/procedures/foto", "application/json", []byte(photoProcedure), http.StatusOK); err != nil {
				return err
			}
			browsers := make([]browser, len(citizens))
			for i, c := range citizens {
				if browsers[i], err = startDraft(ctx, portal, c); err != nil {
					return err
				}
			}
			return b.uploadAndType(ctx, browsers[0], browsers[1:])
		})
	})
}

func (b *bench) uploadAndType(ctx context.Context, typist browser, crowd []browser) error {
	log.Printf("photos: %d uploads at once, %d times", len(crowd), photoRounds)
	var steps, rounds []time.Duration
	var size int
	for round := range photoRounds {
		body, contentType, err := photoForm(round)
		if err != nil {
			return err
		}
		size = len(body)
		start := time.Now()
		uploads, uploading := errgroup.WithContext(ctx)
		for _, citizen := range crowd {
			uploads.Go(func() error {
				_, _, err := citizen.send(uploading, "POST "+citizen.draft+"/paso/2", contentType, body, http.StatusSeeOther)
				return err
			})
		}
		uploaded := make(chan error, 1)
		go func() { uploaded <- uploads.Wait() }()
		for len(uploaded) == 0 {
			pressed := time.Now()
			if err := typist.saveStep(ctx, len(steps)); err != nil {
				return err
			}
			steps = append(steps, time.Since(pressed))
		}
		if err := <-uploaded; err != nil {
			return err
		}
		rounds = append(rounds, time.Since(start))
	}

	p99 := quantile(steps, 0.99)
	b.table.section(fmt.Sprintf("%d photos of 12 megapixels (%s each) at once", len(crowd), megabytes(int64(size))), "", "portal")
	b.table.row("all are taken in, median", "", seconds(median(rounds)), "", "", "")
	b.table.row("a step with no upload meanwhile, median", "", millis(median(steps)), "", "", "")
	b.table.row("the same, p99", fmt.Sprintf("%d steps", len(steps)), millis(p99), "", "at most 50 ms", verdict(p99 <= 50*time.Millisecond))
	b.table.row("the slowest", "", millis(slices.Max(steps)), "", "", "")
	b.table.memoryRow("peak memory", "", typist.portal.Process().PeakMemory(), 300)
	return nil
}

// photoForm returns an upload of a JPEG that is as large as a phone's. Each seed gives another.
func photoForm(seed int) (body []byte, contentType string, err error) {
	photo := image.NewYCbCr(image.Rect(0, 0, 4000, 3000), image.YCbCrSubsampleRatio420)
	grain := rand.New(rand.NewPCG(uint64(seed), 0)) //nolint:gosec // only noise, from a small seed
	for i := range photo.Y {
		photo.Y[i] = 100 + uint8(grain.Uint32()%32)
	}
	var encoded bytes.Buffer
	form := multipart.NewWriter(&encoded)
	file, err := form.CreateFormFile("foto", fmt.Sprintf("IMG_%04d.JPG", seed))
	if err != nil {
		return nil, "", err
	}
	if err := jpeg.Encode(file, photo, &jpeg.Options{Quality: 85}); err != nil {
		return nil, "", err
	}
	err = form.Close()
	return encoded.Bytes(), form.FormDataContentType(), err
}

// browser is someone with a credential and, if a citizen, the path of their draft.
type browser struct {
	portal *rig.Server
	header http.Header
	draft  string
}

// send makes a request, given as "METHOD /path", that must get that status.
func (b browser) send(ctx context.Context, request, contentType string, body []byte, want int) (http.Header, []byte, error) {
	method, path, _ := strings.Cut(request, " ")
	header := b.header.Clone()
	header.Set("Content-Type", contentType)
	resp, err := b.portal.Request(ctx, method, path, header, bytes.NewReader(body))
	if err != nil {
		return nil, nil, err
	}
	defer resp.Body.Close()
	reply, err := io.ReadAll(resp.Body)
	if err == nil && resp.StatusCode != want {
		err = &rig.StatusError{Request: request, Status: resp.StatusCode, Body: string(reply)}
	}
	return resp.Header, reply, err
}

func (b browser) saveStep(ctx context.Context, number int) error {
	_, _, err := b.send(ctx, "POST "+b.draft+"/paso/1", urlEncoded, fmt.Appendf(nil, "calle=Mitre+%d", number), http.StatusSeeOther)
	return err
}

// startDraft signs a citizen in, and leaves them at the step that takes the photo.
func startDraft(ctx context.Context, portal *rig.Server, c gditest.Citizen) (browser, error) {
	b := browser{portal: portal, header: http.Header{}}
	_, reply, err := b.send(ctx, "POST /api/v1/citizens/"+c.CountryID+"/sign-in-link", "application/json", nil, http.StatusOK)
	if err != nil {
		return b, err
	}
	var made struct{ URL string }
	if err := json.Unmarshal(reply, &made); err != nil {
		return b, err
	}
	link, err := url.Parse(made.URL)
	if err != nil {
		return b, err
	}
	header, _, err := b.send(ctx, "POST "+link.Path, urlEncoded, nil, http.StatusOK)
	if err != nil {
		return b, err
	}
	for _, cookie := range (&http.Response{Header: header}).Cookies() {
		b.header.Add("Cookie", cookie.Name+"="+cookie.Value)
	}
	if header, _, err = b.send(ctx, "POST /tramites/iniciar/foto", urlEncoded, nil, http.StatusSeeOther); err != nil {
		return b, err
	}
	b.draft = header.Get("Location")
	return b, b.saveStep(ctx, 0)
}
