package town

import (
	"context"
	"errors"
	"fmt"
	"io"
	"path"
	"strings"
	"time"

	"github.com/gdi-portal/gdi-portal/portal/internal/base/blob"
)

// OwnersDir has a file for each database that keeps its blobs in a place, named
// by its ID and holding its acronym.
const OwnersDir = "owners"

// ErrShared means that another database keeps its blobs in the same place. Files
// that one has no row for may then be the other's, and must not be swept.
var ErrShared = errors.New("the place of the blobs is shared with another database")

func (o Owner) key() string { return path.Join(OwnersDir, o.ID) }

// Mark records that the owner's database keeps its blobs here.
func (o Owner) Mark(ctx context.Context, blobs *blob.Store) error {
	if marked, err := readMark(ctx, blobs, o.key()); err == nil && marked == o {
		return nil
	}
	return blobs.Put(ctx, o.key(), strings.NewReader(o.Acronym+"\n"), int64(len(o.Acronym)+1))
}

// Unmark undoes Mark, for a database that is no more.
func (o Owner) Unmark(ctx context.Context, blobs *blob.Store) error {
	if o.ID == "" {
		return nil
	}
	return blobs.Delete(ctx, o.key())
}

// CheckAlone fails with [ErrOther] if another town keeps its blobs here, and with
// [ErrShared] if a database does that may or may not be another town's.
func (o Owner) CheckAlone(ctx context.Context, blobs *blob.Store) error {
	var others []Owner
	endOfTime := time.Date(9999, 1, 1, 0, 0, 0, 0, time.UTC)
	err := blobs.Walk(ctx, OwnersDir, endOfTime, func(key string) error {
		if key == o.key() {
			return nil
		}
		other, err := readMark(ctx, blobs, key)
		others = append(others, other)
		return err
	})
	if err != nil || len(others) == 0 {
		return err
	}
	const advice = "give each its own PORTAL_DATA_DIR and PORTAL_BLOB_URL. If that database is gone, delete %s among the blobs"
	for _, other := range others {
		if other.Admit(o.Acronym) != nil {
			return fmt.Errorf("the place of the blobs %w, %s: "+advice, ErrOther, other.Acronym, other.key())
		}
	}
	return fmt.Errorf("%w: "+advice, ErrShared, others[0].key())
}

func readMark(ctx context.Context, blobs *blob.Store, key string) (Owner, error) {
	file, err := blobs.Get(ctx, key)
	if err != nil {
		return Owner{}, err
	}
	defer file.Close()
	text, err := io.ReadAll(io.LimitReader(file, 1<<10))
	return Owner{Acronym: Acronym(string(text)), ID: path.Base(key)}, err
}
