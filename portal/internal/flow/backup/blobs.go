package backup

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gdi-portal/gdi-portal/portal/internal/flow/upkeep"
)

// copyBlobs brings the stage's blobs up to its database. It reports whether the
// portal has removed one that the database names, which makes that copy stale.
func (m *maker) copyBlobs(ctx context.Context) (stale bool, err error) {
	if err := os.MkdirAll(filepath.Join(m.stage, blobDir), 0o700); err != nil {
		return false, err
	}
	if err := upkeep.WalkBlobs(m.storage.BlobDir(), func(key string) error { return m.copyBlob(ctx, key) }); err != nil {
		return false, err
	}
	if m.manifest.BlobsInBucket {
		return false, nil
	}
	for _, key := range m.contents.lacking(m.files) {
		if err := m.copyBlob(ctx, key); err != nil { // an earlier backup may have it
			return false, err
		}
	}
	m.manifest.BadBlobs = m.contents.lacking(m.files)
	if len(m.manifest.BadBlobs) == 0 {
		return false, nil
	}
	named, err := namedBlobs(ctx, m.live, m.contents.tables)
	return slices.ContainsFunc(m.manifest.BadBlobs, func(key string) bool { _, still := named[key]; return !still }), err
}

// copyBlob links an earlier backup's file if it reads back right, and otherwise
// copies the portal's. A blob that is in neither is left out.
func (m *maker) copyBlob(ctx context.Context, key string) (err error) {
	name := blobName(key)
	if _, done := m.files[name]; done {
		return nil
	}
	live, staged := under(m.storage.DataDir, name), under(m.stage, name)
	want := m.contents.blobs[key]
	if want == unknown && len(m.earlier) > 0 {
		if want, err = hashFile(ctx, live); err != nil {
			return unlessMissing(err)
		}
	}
	for _, dir := range m.earlier {
		if linkIfSame(ctx, under(dir, name), staged, want) {
			m.files[name] = want
			m.linked++
			return nil
		}
	}
	sum, err := copyFile(ctx, live, staged)
	if err == nil {
		m.files[name] = sum
	}
	return unlessMissing(err)
}

// blobName is the name of a blob's file in a data directory.
func blobName(key string) string { return path.Join(blobDir, key) }

// listBlobs counts some blobs and names the first few.
func listBlobs(keys []string) string {
	const shown = 5
	if len(keys) == 1 {
		return "1 blob, " + keys[0]
	}
	text := fmt.Sprintf("%d blobs: %s", len(keys), strings.Join(keys[:min(shown, len(keys))], ", "))
	if len(keys) > shown {
		text += " and others"
	}
	return text
}

func unlessMissing(err error) error {
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	return err
}
