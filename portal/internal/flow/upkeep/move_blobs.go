package upkeep

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"sync"

	"golang.org/x/sync/errgroup"

	"github.com/gdi-portal/gdi-portal/portal/internal/base/blob"
)

// uploaders is how many blobs are on their way to a bucket at once.
const uploaders = 8

// moveBlobs makes blobs the town's. If it is a bucket, it gets the files of the
// data directory, which stay there too.
func (m *move) moveBlobs(ctx context.Context, blobs *blob.Store) error {
	if err := m.replaced.Unmark(ctx, blobs); err != nil {
		return err
	}
	if m.BlobURL != "" && exists(m.BlobDir()) {
		if err := m.uploadAll(ctx, blobs); err != nil {
			return err
		}
	}
	return m.owner.Mark(ctx, blobs)
}

func (m *move) uploadAll(ctx context.Context, bucket *blob.Store) error {
	files := os.DirFS(m.BlobDir())
	var total, done int
	if err := WalkBlobs(m.BlobDir(), func(string) error { total++; return ctx.Err() }); err != nil {
		return err
	}
	fmt.Fprintf(m.out, "Copying %d blobs to PORTAL_BLOB_URL.\n", total)
	var reporting sync.Mutex
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(uploaders)
	walkErr := WalkBlobs(m.BlobDir(), func(key string) error {
		group.Go(func() error {
			if err := upload(ctx, files, bucket, key); err != nil {
				return err
			}
			reporting.Lock()
			defer reporting.Unlock()
			done++
			m.report("  copied and compared %d of %d blobs (%d%%)\n", done, total, 100*done/max(total, 1))
			return nil
		})
		return ctx.Err()
	})
	if err := group.Wait(); err != nil {
		return err
	}
	return walkErr
}

// upload returns once the bucket gives back what the file has. It sends nothing
// that an earlier run already did.
func upload(ctx context.Context, files fs.FS, bucket *blob.Store, key string) error {
	want, size, err := sumOf(files.Open(key))
	if err != nil {
		return err
	}
	if got, _, err := sumOf(bucket.Get(ctx, key)); err == nil && got == want {
		return nil
	}
	file, err := files.Open(key)
	if err != nil {
		return err
	}
	defer file.Close()
	if err := bucket.Put(ctx, key, file, size); err != nil {
		return err
	}
	got, _, err := sumOf(bucket.Get(ctx, key))
	if err == nil && got != want {
		err = fmt.Errorf("%s reads back from the bucket with other content", key)
	}
	return err
}

// sumOf takes the results of opening a file, and closes it.
func sumOf(file io.ReadCloser, openErr error) (sum [sha256.Size]byte, size int64, err error) {
	if openErr != nil {
		return sum, 0, openErr
	}
	hash := sha256.New()
	size, err = io.Copy(hash, file)
	return [sha256.Size]byte(hash.Sum(nil)), size, errors.Join(err, file.Close())
}
