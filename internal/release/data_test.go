package release

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"io/fs"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/gdi-portal/gdi-portal/gdiclient/gditest"
	"github.com/gdi-portal/gdi-portal/internal/dbtest"
	"github.com/gdi-portal/gdi-portal/portal"
	"github.com/gdi-portal/gdi-portal/store"
	"github.com/gdi-portal/gdi-portal/webhook"
)

// eachRelease runs test on every directory of testdata.
func eachRelease(t *testing.T, test func(t *testing.T, release string, fixture fs.FS)) {
	t.Parallel()
	entries, err := os.ReadDir("testdata")
	must(t, err)
	for _, entry := range entries {
		if entry.IsDir() {
			t.Run(entry.Name(), func(t *testing.T) { test(t, entry.Name(), os.DirFS(filepath.Join("testdata", entry.Name()))) })
		}
	}
}

// eachDatabase runs test on every release's data, on both databases.
func eachDatabase(t *testing.T, test func(t *testing.T, s *Site, story Story, fixture fs.FS)) {
	eachRelease(t, func(t *testing.T, release string, fixture fs.FS) {
		dbtest.Each(t, func(t *testing.T, db store.Config) {
			own, err := fs.Sub(fixture, databaseName(db))
			must(t, err)
			s, story := Open(t, release, db)
			test(t, s, story, own)
		})
	})
}

// expected is a recorded reply, with what its release got wrong put right.
func (s *Site) expected(story Story, recorded []byte) string {
	// The archive's backlog counted four unread events, which name two documents.
	return strings.Replace(s.readdress(story, recorded), `"archive": 4`, `"archive": 2`, 1)
}

func TestRepliesKeepAllThatTheyHad(t *testing.T) {
	eachDatabase(t, func(t *testing.T, s *Site, story Story, fixture fs.FS) {
		for _, then := range readJSON[[]reply](t, fixture, "replies.json") {
			now := s.get(then.Path)
			// A page's link to a PDF has to lead to it, by a redirect or not.
			if !strings.HasPrefix(then.Path, "/api/") && then.Status == http.StatusFound && now.Type == "application/pdf" {
				continue
			}
			if now.Status != then.Status || now.Type != then.Type {
				t.Errorf("GET %s was %d %s and is %d %s %.300s", then.Path, then.Status, then.Type, now.Status, now.Type, now.Body)
			} else if then.Body != nil {
				if lost := missing(parse(t, s.expected(story, then.Body)), parse(t, string(now.Body))); lost != "" {
					t.Errorf("GET %s: body%s", then.Path, lost)
				}
			}
		}
	})
}

func TestArchivedPDFsOutlastGDI(t *testing.T) {
	eachDatabase(t, func(t *testing.T, s *Site, story Story, fixture fs.FS) {
		must(t, s.GDI.SetOutage(gditest.Unavailable))
		var stored [][]byte
		must(t, fs.WalkDir(fixture, "blobs", func(name string, entry fs.DirEntry, err error) error {
			if err != nil || entry.IsDir() {
				return err
			}
			blob, err := fs.ReadFile(fixture, name)
			stored = append(stored, blob)
			return err
		}))
		r := s.Request("GET", "/api/v1/citizens/"+story.Reader+"/notifications/"+story.Notices["untouched"]+"/pdf", "")
		if r.Status != http.StatusOK || !slices.ContainsFunc(stored, func(blob []byte) bool { return bytes.Equal(blob, r.Body) }) {
			t.Errorf("got %d %.200q, want an archived PDF", r.Status, r.Body)
		}
	})
}

func TestWorkUnderWayFinishesOnce(t *testing.T) {
	eachDatabase(t, func(t *testing.T, s *Site, story Story, _ fs.FS) {
		verifyLedger(t, s, story)
		pending := deliveries(s, story, "pending")
		repeated := API[filing](s, "POST", "/citizens/"+story.Filer+"/filings",
			`{"document_type_acronym":"PROV","reference":"`+filingUnanswered+`"}`, "Idempotency-Key", filingUnanswered)
		equal(t, "the filing of a repeated request", repeated.ID, story.Filings[filingUnanswered])

		s.Advance(2 * time.Minute) // past every wait that the release had begun
		s.Run()
		must(t, s.GDI.Sign(s.filing(story.Filings[filingSigning]).DocumentID))
		for reference, want := range map[string]string{
			filingSigned: "signed/", filingSigning: "signed/", filingUnanswered: "signed/", filingLarge: "signed/",
			filingProposed: "signed/proposed", filingCaseWaiting: "signed/proposed", filingCaseLost: "signed/proposed",
			filingRefused: "refused/", filingFailed: "needs_attention/", filingAbandoned: "abandoned/",
		} {
			s.Await("the filing "+reference+" to be "+want, step, func() bool {
				f := s.filing(story.Filings[reference])
				return f.Status+"/"+f.Case.Status == want
			})
		}
		s.Await("the backlogs", step, func() bool { return s.status().Backlogs == status{}.Backlogs })
		s.Await("the deliveries", step, func() bool { return len(deliveries(s, story, "pending")) == 0 })
		s.Await("the alert", step, func() bool {
			return API[notice](s, "GET", "/citizens/"+story.Reader+"/notifications/"+story.Notices["alerting"], "").Alert == "sent"
		})
		s.stop()

		checkGDI(t, s, story)
		checkWebhooks(t, s, story, pending)
		equal(t, "mail", s.Outside.MailedTo(), []string{"ines@example.org"})
		dashed := s.notices(story.Dashed)
		if len(dashed) != 2 || dashed[0].Document.ID != story.PendingDocument {
			t.Errorf("the pending callback should have added one notice: %+v", dashed)
		}
		verifyLedger(t, s, story)
	})
}

// step lets the clock run at up to twice the real one.
const step = 40 * time.Millisecond

// checkGDI fails unless GDI signed, opened and was proposed each thing once.
func checkGDI(t *testing.T, s *Site, story Story) {
	state := s.GDI.State()
	equal(t, "documents at GDI", len(state.Documents), len(story.GDIAtLast.Documents)+1) // only the large filing had never been sent
	equal(t, "cases at GDI", len(state.Cases), len(story.GDIAtLast.Cases))
	for _, d := range state.Documents {
		if d.Status == gditest.Signed {
			equal(t, "the document of the filing "+d.Reference, s.filing(story.Filings[d.Reference]).DocumentID, d.ID)
		}
	}
	proposed := map[string][]string{}
	for _, k := range state.Cases {
		proposed[k.ID] = k.Proposed
	}
	for _, reference := range []string{filingProposed, filingCaseWaiting, filingCaseLost} {
		f := s.filing(story.Filings[reference])
		equal(t, "proposals of the filing "+reference, proposed[f.Case.ID], []string{f.DocumentID})
	}
}

type delivery struct {
	EventID string `json:"event_id"`
}

func deliveries(s *Site, story Story, status string) []delivery {
	return API[list[delivery]](s, "GET", "/admin/endpoints/"+story.Endpoint+"/deliveries?status="+status, "").Items
}

// checkWebhooks fails unless each pending event arrived once, signed with the stored secret.
func checkWebhooks(t *testing.T, s *Site, story Story, pending []delivery) {
	if len(pending) == 0 {
		t.Error("the fixture has no pending delivery")
	}
	arrived, scheme := map[string]int{}, webhook.Portal()
	for _, w := range s.Outside.Webhooks() {
		var event struct{ ID string }
		must(t, json.Unmarshal(w.Body, &event))
		arrived[event.ID]++
		signature := w.Header.Get(scheme.Header())
		var sentAt int64
		_, err := fmt.Sscanf(signature, "t=%d,", &sentAt)
		must(t, err)
		equal(t, "the signature", signature, scheme.Sign(time.Unix(sentAt, 0), w.Body, story.EndpointSecret))
	}
	for _, d := range pending {
		equal(t, "deliveries of event "+d.EventID, arrived[d.EventID], 1)
	}
}

// verifyLedger fails unless the chain is whole and passes through the release's head.
func verifyLedger(t *testing.T, s *Site, story Story) {
	t.Helper()
	settings := map[string]string{"PORTAL_DATA_DIR": s.config.DataDir, "DATABASE_URL": s.config.DatabaseURL}
	must(t, portal.VerifyLedger(t.Context(), func(name string) string { return settings[name] }, nil, story.LedgerHead, io.Discard))
}

func equal[T any](t *testing.T, what string, got, want T) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("%s (-want +got):\n%s", what, diff)
	}
}
