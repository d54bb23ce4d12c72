package e2e

import (
	"bytes"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"testing"
	"time"

	"github.com/google/uuid"
	"golang.org/x/sync/errgroup"

	"github.com/gdi-portal/gdi-portal/internal/dbtest"
	"github.com/gdi-portal/gdi-portal/portal"
	"github.com/gdi-portal/gdi-portal/store"
	"github.com/gdi-portal/gdi-portal/webhook"
)

// BenchmarkIntake keeps and applies notices from 32 senders with no network in
// between, which makes it the one to profile.
func BenchmarkIntake(b *testing.B) {
	b.Run("sqlite", func(b *testing.B) { benchmarkIntake(b, dbtest.SQLite(b)) })
	b.Run("postgres", func(b *testing.B) { benchmarkIntake(b, dbtest.Postgres(b)) })
}

func benchmarkIntake(b *testing.B, db store.Config) {
	cfg := portal.DefaultConfig()
	cfg.GDIURL, cfg.GDIAPIKey, cfg.GDIWebhookSecret, cfg.APIToken = "http://gdi.invalid", "key", "secret", apiToken
	cfg.DataDir, cfg.DatabaseURL, cfg.Archive = db.Dir, db.URL, false
	p, err := portal.Open(b.Context(), cfg)
	if err != nil {
		b.Fatal(err)
	}
	var running errgroup.Group
	running.Go(func() error { return p.Run(b.Context()) })
	b.Cleanup(func() {
		if err := errors.Join(running.Wait(), p.Close()); err != nil {
			b.Error(err)
		}
	})

	scheme, requests := webhook.GDI(gdiCallbackRoute), make(chan *http.Request, b.N)
	for i := range b.N {
		who := fmt.Sprint(20_100_000_000 + i*7919%5000)
		body := fmt.Appendf(nil, `{"event":"documents.notified","sent_at":"2026-11-03T14:20:05.118Z","municipality":{"name":"Municipalidad del Sol","acronym":"MSOL"},
			"citizen":{"id":%q,"country_id":%q,"full_name":"Inés Ejemplo"},"case":{"id":%q,"number":"EE-2026-%06d-MSOL-OBRA","reference":"Permiso de obra"},
			"documents":[{"id":%q,"official_number":"RESO-2026-%08d-MSOL-OBRA","name":"Resolución de aprobación de planos"}]}`,
			uuid.NewSHA1(uuid.Nil, []byte(who)), who, uuid.New(), i, uuid.New(), i)
		r := httptest.NewRequestWithContext(b.Context(), "POST", gdiCallbackRoute, bytes.NewReader(body))
		r.Header.Set(scheme.Header(), scheme.Sign(time.Now(), body, cfg.GDIWebhookSecret))
		requests <- r
	}
	close(requests)
	b.ResetTimer()
	var senders errgroup.Group
	for range 32 {
		senders.Go(func() error {
			for r := range requests {
				reply := httptest.NewRecorder()
				if p.Handler().ServeHTTP(reply, r); reply.Code != http.StatusOK {
					return fmt.Errorf("status %d", reply.Code)
				}
			}
			return nil
		})
	}
	if err := senders.Wait(); err != nil {
		b.Fatal(err)
	}
	b.ReportMetric(float64(b.N)/b.Elapsed().Seconds(), "kept/s")
	if err := p.Settle(b.Context()); err != nil {
		b.Fatal(err)
	}
	b.ReportMetric(float64(b.N)/b.Elapsed().Seconds(), "applied/s")
}
