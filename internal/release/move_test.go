package release

import (
	"io"
	"io/fs"
	"testing"
	"time"

	"github.com/gdi-portal/gdi-portal/internal/dbtest"
	"github.com/gdi-portal/gdi-portal/portal"
)

func TestADirectoryThatWasNeverUpgradedMoves(t *testing.T) {
	eachRelease(t, func(t *testing.T, release string, fixture fs.FS) {
		source, target := dbtest.SQLite(t), dbtest.Postgres(t)
		s, story := restore(t, release, source)
		settings := map[string]string{"PORTAL_DATA_DIR": source.Dir, "DATABASE_URL": target.URL}
		must(t, portal.Move(t.Context(), func(name string) string { return settings[name] }, io.Discard))
		s.config.DatabaseURL = target.URL
		s.serve()

		verifyLedger(t, s, story)
		for _, then := range readJSON[[]reply](t, fixture, "sqlite/replies.json") {
			if then.Body == nil {
				continue
			}
			if lost := missing(parse(t, s.expected(story, then.Body)), parse(t, string(s.get(then.Path).Body))); lost != "" {
				t.Errorf("GET %s: body%s", then.Path, lost)
			}
		}
		s.Advance(2 * time.Minute)
		s.Run()
		must(t, s.GDI.Sign(s.filing(story.Filings[filingSigning]).DocumentID))
		for _, reference := range []string{filingSigning, filingUnanswered, filingLarge, filingCaseWaiting, filingCaseLost} {
			s.Await("the filing "+reference, step, func() bool {
				f := s.filing(story.Filings[reference])
				return f.Status == "signed" && (f.Case.Status == "" || f.Case.Status == "proposed")
			})
		}
		checkGDI(t, s, story)
	})
}
