package backup

import (
	"io"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/gdi-portal/gdi-portal/internal/dbtest"
	"github.com/gdi-portal/gdi-portal/portal/internal/flow/upkeep"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func TestEveryTableThatNamesBlobsIsKnown(t *testing.T) {
	t.Parallel()
	var naming []string
	must(t, dbtest.Open(t, dbtest.SQLite(t)).Select(t.Context(), &naming, `
		SELECT t.name FROM sqlite_schema t, pragma_table_info(t.name) c
		WHERE t.type = 'table' AND c.name = 'blob_key' AND t.name <> 'erased_blobs' ORDER BY 1`))
	if diff := cmp.Diff(naming, slices.Sorted(maps.Keys(blobHashes))); diff != "" {
		t.Errorf("blobHashes (-want +got):\n%s", diff)
	}
}

func TestABlobRemovedMeanwhileMakesTheSnapshotStale(t *testing.T) {
	t.Parallel()
	ctx, cfg := t.Context(), dbtest.SQLite(t)
	db := dbtest.Open(t, cfg)
	_, err := db.Exec(ctx, `INSERT INTO pdf_copies (document_id, blob_key, sha256, size, archived_at) VALUES ('d', 'pdf/d', '', 0, $1)`, db.Now())
	must(t, err)
	m := &maker{storage: upkeep.Storage{DataDir: cfg.Dir}, live: db, out: io.Discard, stage: t.TempDir(), files: sums{}}
	must(t, m.copyDatabase(ctx))
	if stale, err := m.copyBlobs(ctx); err != nil || stale || len(m.manifest.BadBlobs) != 1 {
		t.Errorf("with a blob that the portal has lost: stale %t, bad %v, %v", stale, m.manifest.BadBlobs, err)
	}

	_, err = db.Exec(ctx, `DELETE FROM pdf_copies`)
	must(t, err)
	if stale, err := m.copyBlobs(ctx); err != nil || !stale {
		t.Errorf("with a blob that the portal has removed: stale %t, %v", stale, err)
	}
	must(t, m.build(ctx))
	if m.unsound != nil || len(m.manifest.BadBlobs) > 0 {
		t.Errorf("the next snapshot: %v, bad %v", m.unsound, m.manifest.BadBlobs)
	}
}

func TestRootGivesTheFilesToThePortalsUser(t *testing.T) {
	t.Parallel()
	if os.Geteuid() != 0 {
		t.Skip("only root can give files away")
	}
	cfg, backup, data := dbtest.SQLite(t), t.TempDir(), t.TempDir()
	dbtest.Open(t, cfg)
	must(t, Make(t.Context(), upkeep.Storage{DataDir: cfg.Dir}, backup, io.Discard))
	user := owner{uid: 4321, gid: 8765}
	must(t, user.take(data))
	for range 2 {
		must(t, Restore(t.Context(), upkeep.Storage{DataDir: data}, backup, RestoreOptions{}, io.Discard))
	}
	must(t, filepath.WalkDir(data, func(path string, _ fs.DirEntry, err error) error {
		if err == nil && *ownerOf(path) != user {
			t.Errorf("%s belongs to %s", path, ownerOf(path))
		}
		return err
	}))
}
