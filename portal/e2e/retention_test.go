package e2e

import (
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/johannesboyne/gofakes3"
	"github.com/johannesboyne/gofakes3/backend/s3mem"

	"github.com/gdi-portal/gdi-portal/gdiclient/gditest"
	"github.com/gdi-portal/gdi-portal/internal/dbtest"
	"github.com/gdi-portal/gdi-portal/portal"
	"github.com/gdi-portal/gdi-portal/store"
)

func TestAFilingCannotComeAliveWhileItsContentIsErased(t *testing.T) {
	dbtest.Each(t, func(t *testing.T, db store.Config) {
		backend := s3mem.New()
		must(t, backend.CreateBucket("files"))
		var (
			bucket      = gofakes3.New(backend).Server()
			refused     atomic.Pointer[filed]
			resubmitted atomic.Int64 // the answer's status
		)
		s3 := httptest.NewServer(http.HandlerFunc(func(rw http.ResponseWriter, r *http.Request) {
			if r.Method == http.MethodDelete && resubmitted.Load() == 0 {
				resubmitted.Store(int64(refused.Load().resolve(`{"action":"resubmit","reason":"At the last moment"}`).Status))
			}
			bucket.ServeHTTP(rw, r)
		}))
		t.Cleanup(s3.Close)
		w := newWorld(t, db, func(c *portal.Config, _ *gditest.Config) {
			c.BlobURL = "s3://id:secret@files?region=us-east-1&endpoint=" + s3.URL
		})
		f := w.file(w.citizen().ID, strings.Replace(bulkyFiling(), gditest.PlainType, gditest.ImportedType, 1))
		f.reaches("refused content_refused")
		refused.Store(&f)

		w.advance(91 * 24 * time.Hour)
		equal(t, "the answer to resubmit", resubmitted.Load(), http.StatusConflict)
		equal(t, "the filing", f.state(), "refused content_refused")
	})
}

func TestRetentionSweepsWhatWasNeverStored(t *testing.T) {
	for _, retention := range []time.Duration{time.Minute, 90 * 24 * time.Hour} {
		t.Run(retention.String(), func(t *testing.T) {
			onBoth(t, func(t *testing.T, w *world) {
				w.sim.FailNextSignatures(2, "unknown")
				stuck := w.file(w.citizen().ID, bulkyFiling())
				stuck.reaches("needs_attention signature_failed")
				orphan := store.NewID(w.now())
				leftovers := []string{"blobs/filings/" + orphan[34:] + "/" + orphan, "blobs/.tmp/HALF", "filing-123456", "callback-123456"}
				others := []string{"blobs/pdf/ab/" + orphan, "filing-notes.txt"}
				for _, name := range slices.Concat(leftovers, others) {
					name = filepath.Join(w.settings.DataDir, name)
					must(t, os.MkdirAll(filepath.Dir(name), 0o700))
					must(t, os.WriteFile(name, []byte("x"), 0o600))
					must(t, os.Chtimes(name, w.now(), w.now()))
				}
				present := func() []string {
					return slices.DeleteFunc(slices.Concat(leftovers, others), func(name string) bool {
						return !exists(filepath.Join(w.settings.DataDir, name))
					})
				}
				w.advance(30 * time.Minute)
				equal(t, "while a row may yet commit", present(), slices.Concat(leftovers, others))
				w.advance(retention + time.Hour)
				equal(t, "past retention", present(), others)

				stuck.resolve(`{"action":"resubmit","reason":"GDI is mended"}`).want(http.StatusOK)
				stuck.reaches("signed")
			}, func(c *portal.Config, _ *gditest.Config) { c.Retention = retention })
		})
	}
}
