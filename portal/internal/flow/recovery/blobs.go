package recovery

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"io"
	"io/fs"

	"github.com/gdi-portal/gdi-portal/portal/internal/base/blob"
)

const blobColumn = "blob_key"

// bringBlob copies the blob of a row, unless the live store has it, as a bucket
// that both databases used does. Nothing else is running, so the transaction can wait for that.
func (m *merger) bringBlob(ctx context.Context, f fate, r row) error {
	key := r.text(blobColumn)
	if key == "" {
		return nil
	}
	if object, err := m.live.Blobs.Get(ctx, key); err == nil {
		return object.Close()
	} else if !errors.Is(err, blob.ErrNotFound) {
		return err
	}
	var want string
	if f.blobHash != "" {
		if err := m.other.db.Get(ctx, &want, f.blobHash, r[f.key[0]]); err != nil {
			return err
		}
	}
	if damage := checkBlob(m.other.blobs, key, want); damage != nil {
		m.report.unread.add("blob %s: %v", key, damage)
		return nil
	}
	file, err := m.other.blobs.Open(key)
	if err != nil {
		return err
	}
	defer file.Close()
	m.report.count("blobs", 1)
	return m.live.Blobs.Put(ctx, key, file, -1)
}

// checkBlob fails unless a blob can be read whole, and has the SHA-256 wanted, if that is known.
func checkBlob(blobs fs.FS, key, want string) error {
	file, err := blobs.Open(key)
	if errors.Is(err, fs.ErrNotExist) {
		return errors.New("it is missing")
	} else if err != nil {
		return err
	}
	defer file.Close()
	sum := sha256.New()
	if _, err := io.Copy(sum, file); err != nil {
		return err
	}
	if want != "" && hex.EncodeToString(sum.Sum(nil)) != want {
		return errors.New("it does not have the hash on record")
	}
	return nil
}
