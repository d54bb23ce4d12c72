package backup

import (
	"context"
	"fmt"
	"slices"

	"github.com/gdi-portal/gdi-portal/portal/internal/base/ledger"
	"github.com/gdi-portal/gdi-portal/portal/internal/base/town"
	"github.com/gdi-portal/gdi-portal/portal/internal/flow/upkeep"
	"github.com/gdi-portal/gdi-portal/store"
)

// blobHashes has each table whose rows need a blob, with the SQL of its SHA-256.
var blobHashes = map[string]string{"pdf_copies": "sha256", "draft_files": "sha256", "filing_bodies": "''"}

// contents is what a copy of the database says of itself.
type contents struct {
	owner  town.Owner
	schema int
	head   ledger.Head
	tables []string
	// blobs has the key of each blob that a row names, and its hash or unknown.
	blobs map[string]digest
}

func readContents(ctx context.Context, db *store.DB) (c contents, err error) {
	if err := db.Select(ctx, &c.tables, `SELECT name FROM sqlite_schema WHERE type = 'table'`); err != nil {
		return c, err
	}
	if c.schema, err = upkeep.SchemaVersion(ctx, db); err != nil {
		return c, err
	}
	if c.owner, err = town.Of(ctx, db); err != nil {
		return c, err
	}
	if c.head, err = ledger.New(db, "").Head(ctx); err != nil {
		return c, err
	}
	c.blobs, err = namedBlobs(ctx, db, c.tables)
	return c, err
}

func (c contents) has(table string) bool { return slices.Contains(c.tables, table) }

// lacking returns the keys of the named blobs that files has not, or has with another hash.
func (c contents) lacking(files sums) (keys []string) {
	for key, want := range c.blobs {
		if got, found := files[blobName(key)]; !found || want != unknown && got != want {
			keys = append(keys, key)
		}
	}
	slices.Sort(keys)
	return keys
}

func namedBlobs(ctx context.Context, db *store.DB, tables []string) (map[string]digest, error) {
	blobs := map[string]digest{}
	for table, hash := range blobHashes {
		if !slices.Contains(tables, table) {
			continue
		}
		err := db.Each(ctx, func(row store.Row) error {
			blobs[fmt.Sprint(row[0])] = parseDigest(fmt.Sprint(row[1]))
			return nil
		}, `SELECT blob_key, `+hash+` FROM `+table+` WHERE blob_key IS NOT NULL`)
		if err != nil {
			return nil, fmt.Errorf("read %s: %w", table, err)
		}
	}
	return blobs, nil
}
