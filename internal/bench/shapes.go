package main

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/google/uuid"
	"golang.org/x/sync/errgroup"

	"github.com/gdi-portal/gdi-portal/gdiclient/gditest"
	"github.com/gdi-portal/gdi-portal/internal/rig"
)

// measureShapes files bodies whose shape, more than their size, could cost memory.
func (b *bench) measureShapes(ctx context.Context) error {
	for _, size := range []int{3_600_000, 36 * megabyte} {
		var keys strings.Builder
		for i := 0; keys.Len() < size; i++ {
			fmt.Fprintf(&keys, `"%x":0,`, i)
		}
		members := []string{
			`"embedded_files":[` + strings.Repeat("{},", size/3) + "{}]",
			`"form_data":{` + keys.String() + `"":0}`,
			`"form_data":` + strings.Repeat("[", size),
			`"` + strings.Repeat("k", size) + `":0`,
		}
		name := fmt.Sprintf("filings of %g MB: tiny items, nesting, one key", float64(size)/megabyte)
		err := b.peak(ctx, name, func(portal *rig.Server) (string, error) {
			slowest, longest := time.Duration(0), 0
			for _, member := range members {
				body, start := fmt.Appendf(nil, `{"document_type_acronym":%q,"reference":"r",%s}`, gditest.FormType, member), time.Now()
				_, err := portal.File(ctx, "27281234566", "", body)
				refusal, ok := errors.AsType[*rig.StatusError](err)
				if !ok || refusal.Status/100 != 4 {
					return "", errors.Join(fmt.Errorf("%.30s… got no 4xx", member), err)
				}
				slowest, longest = max(slowest, time.Since(start)), max(longest, len(refusal.Body))
			}
			return fmt.Sprintf("4xx within %s and %d bytes", seconds(slowest), longest), nil
		})
		if err != nil {
			return err
		}
	}
	return nil
}

// measureHTML files three large texts at once. They have escapes, as PHP writes
// them, which cost one copy more than plain text does.
func (b *bench) measureHTML(ctx context.Context) error {
	citizens, err := rig.AddCitizens(b.gdi.Simulator, 3)
	if err != nil {
		return err
	}
	const paragraph = `<p>Solicito la poda del \u00e1rbol de la vereda.<\/p>\n`
	body := fmt.Appendf(nil, `{"document_type_acronym":%q,"reference":"r","content_html":"%s"}`,
		gditest.PlainType, strings.Repeat(paragraph, 32*megabyte/len(paragraph)))
	return b.peak(ctx, "3 filings with 32 MB of content_html at once", func(portal *rig.Server) (string, error) {
		var filers errgroup.Group
		for _, c := range citizens {
			filers.Go(func() error {
				_, err := portal.File(ctx, c.ID, c.ID, body)
				return err
			})
		}
		if err := filers.Wait(); err != nil {
			return "", err
		}
		return "all accepted by GDI", awaitAccepted(ctx, portal)
	})
}

// measureWideCallback sends one notice of 30,000 documents and, until it is
// applied, sends other callbacks and asks /readyz. Any of them that fails is an error.
func (b *bench) measureWideCallback(ctx context.Context) error {
	const documents = 30_000
	notice := func(documents int) []byte {
		body := fmt.Appendf(nil, `{"event":"documents.notified","sent_at":%q,"citizen":{"id":"6f1d0c52-3b7e-4c1a-9d44-0a8e5b7c2f10",`+
			`"country_id":"27281234566","full_name":"María Pérez"},"case":{"id":%q,"number":"EE-2026-000412-MSOL-OBRA","reference":"Obra"},"documents":[`,
			time.Now().UTC().Format(time.RFC3339), uuid.NewString())
		for i := range documents {
			body = fmt.Appendf(body, `{"id":%q,"official_number":"IF-2026-%08d-MSOL-OBRA","name":"Informe"},`, uuid.NewString(), i)
		}
		return append(bytes.TrimSuffix(body, []byte(",")), "]}"...)
	}
	return b.peak(ctx, "one callback with 30,000 documents", func(portal *rig.Server) (string, error) {
		if _, err := sendCallback(ctx, portal, notice(documents)); err != nil {
			return "", err
		}
		probes, slowest := 0, time.Duration(0)
		err := rig.Await(ctx, 5*time.Minute, "the notices to be listed", func(ctx context.Context) (bool, error) {
			took, err := sendCallback(ctx, portal, notice(1))
			if err != nil {
				return false, err
			}
			start := time.Now()
			if !portal.Answers(ctx, "/readyz") {
				return false, errors.New("/readyz failed")
			}
			probes, slowest = probes+1, max(slowest, took, time.Since(start))
			status, err := portal.Status(ctx)
			return status.LedgerHead.Seq >= int64(documents+probes-1), err
		})
		if err == nil {
			err = portal.AwaitApplied(ctx, time.Minute)
		}
		if err == nil {
			_, err = requireListed(ctx, portal, documents+probes)
		}
		return fmt.Sprintf("%d other callbacks and /readyz, all within %s", probes, seconds(slowest)), err
	})
}
