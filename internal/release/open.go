package release

import (
	"database/sql"
	"embed"
	"encoding/json"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"
	"testing"

	_ "github.com/lib/pq"  // the "postgres" driver
	_ "modernc.org/sqlite" // the "sqlite" driver

	"github.com/gdi-portal/gdi-portal/store"
)

// First is the first release, with schema 11. A release is named by its commit.
const First = "a92de45"

//go:embed testdata/*/sqlite testdata/*/postgres
var databases embed.FS

// Open fills the empty database db with what a release stored, and opens
// today's portal on it, at the moment when that one stopped. GDI knows what it
// knew then. No work is done until [Site.Run].
func Open(t *testing.T, release string, db store.Config) (*Site, Story) {
	t.Helper()
	s, story := restore(t, release, db)
	s.serve()
	return s, story
}

// restore is Open up to where today's code would first touch the database.
func restore(t *testing.T, release string, db store.Config) (*Site, Story) {
	t.Helper()
	fixture, err := fs.Sub(databases, path.Join("testdata", release, databaseName(db)))
	must(t, err)
	story := readJSON[Story](t, fixture, "story.json")

	s := newSite(t, db, story.Began)
	must(t, s.GDI.Restore(story.GDIAtFirst))
	s.Advance(story.Ended.Sub(story.Began))
	must(t, s.GDI.Restore(story.GDIAtLast))
	s.cookies = story.Cookies

	script, err := fs.ReadFile(fixture, "dump.sql")
	must(t, err)
	load(t, db, s.readdress(story, script))
	blobs, err := fs.Sub(fixture, "blobs")
	must(t, err)
	must(t, os.CopyFS(filepath.Join(db.Dir, "blobs"), blobs))
	return s, story
}

// readdress points the recorded endpoint at this site's own listener.
func (s *Site) readdress(story Story, recorded []byte) string {
	return strings.ReplaceAll(string(recorded), story.EndpointAddr, s.Outside.systemAddr)
}

// load runs a script through the bare driver, so that none of today's code
// touches the database before the portal opens it.
func load(t *testing.T, db store.Config, script string) {
	t.Helper()
	source := db.URL
	if source == "" {
		source = filepath.Join(db.Dir, store.SQLiteFile)
	}
	conn, err := sql.Open(databaseName(db), source)
	must(t, err)
	defer conn.Close()
	_, err = conn.ExecContext(t.Context(), script)
	must(t, err)
}

func readJSON[T any](t *testing.T, dir fs.FS, name string) (value T) {
	t.Helper()
	text, err := fs.ReadFile(dir, name)
	must(t, err)
	must(t, json.Unmarshal(text, &value))
	return value
}
