package e2e

import (
	"bytes"
	"encoding/json"
	"fmt"
	"net/http"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/gdi-portal/gdi-portal/gdiclient/gditest"
	"github.com/gdi-portal/gdi-portal/portal/internal/base/ledger"
	"github.com/gdi-portal/gdi-portal/webhook"
)

func TestFeedShowsEveryNoticeOnceWhile32Write(t *testing.T) {
	onBoth(t, func(t *testing.T, w *world) {
		const writers, each = 32, 8
		var writing sync.WaitGroup
		defer writing.Wait()
		for writer := range writers {
			writing.Go(func() {
				for i := range each {
					body := fmt.Sprintf(`{"event":"documents.notified","citizen":{"id":"00000000-0000-4000-8000-%012d"},
						"case":{"id":"case-%d"},"documents":[{"id":"document-%[1]d-%[2]d","official_number":"IF <Ñ&> %[2]d"}]}`, writer, i)
					if r := w.callback(body); r.Status != http.StatusOK {
						t.Errorf("a callback was answered %d", r.Status)
					}
				}
			})
		}

		var read bytes.Buffer
		var last int64
		documents := map[string]bool{}
		for start := time.Now(); last < writers*each; time.Sleep(2 * time.Millisecond) {
			if time.Since(start) > time.Minute {
				t.Fatalf("the feed stops at %d", last)
			}
			for _, item := range items[json.RawMessage](w, fmt.Sprintf("/events?after=%d&limit=20", last)) {
				e, err := webhook.ParsePortal(item)
				must(t, err)
				if last++; e.Evidence.Seq != last || documents[e.Data.DocumentID] {
					t.Fatalf("in place %d the feed has %s", last, item)
				}
				documents[e.Data.DocumentID] = true
				fmt.Fprintf(&read, "%s\n", item)
			}
		}

		var exported strings.Builder
		must(t, w.ledger.Export(t.Context(), &exported))
		equal(t, "the feed against the export", read.String(), exported.String())
		end := w.api("GET", fmt.Sprint("/events?after=", last), "").want(http.StatusOK)
		contains(t, "the end of the feed", string(end.Body), `"items":[]`)
		head := decode[struct{ Head ledger.Head }](end).Head
		_, err := ledger.VerifyExport(&read, &head)
		must(t, err)
	})
}

func TestEventsLinkToTheirDetailsAndHoldNoPersonalData(t *testing.T) {
	onBoth(t, func(t *testing.T, w *world) {
		c := w.citizen()
		w.notify(gditest.Notice{Citizen: c})
		w.file(c.CountryID, newCaseFiling)
		w.advanceUntil(10*time.Second, 10*time.Minute, func() bool { return len(w.events(ledger.FilingProposed)) > 0 })

		feed := w.api("GET", "/events", "").want(http.StatusOK)
		lacks(t, "the feed", string(feed.Body), c.CountryID, c.FullName)
		type linked struct {
			Type  string
			Links map[string]string
		}
		for _, e := range decode[struct{ Items []linked }](feed).Items {
			if len(e.Links) == 0 {
				t.Errorf("%s has no link", e.Type)
			}
			for _, link := range e.Links {
				w.request("GET", link, "", "Authorization", "Bearer "+apiToken).want(http.StatusOK)
			}
		}

		for query, field := range map[string]string{"after=-1": "after", "after=x": "after", "limit=501": "limit"} {
			contains(t, query, string(w.api("GET", "/events?"+query, "").want(http.StatusUnprocessableEntity).Body), "query."+field)
		}
		w.request("GET", w.url+"/api/v1/events", "").want(http.StatusUnauthorized)
	})
}
