package backup

import (
	"bufio"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/gdi-portal/gdi-portal/portal/internal/base/ledger"
)

const (
	manifestFile   = "backup.json"
	manifestFormat = 1
	// sumsFile has every other file's hash, as sha256sum -c reads them.
	sumsFile = "SHA256SUMS"
)

// manifest is what a backup says of itself, as it is written in manifestFile.
type manifest struct {
	Format int `json:"format"`
	// Name is that of the directory, if a rotation made it and so may remove it.
	Name       string      `json:"name,omitempty"`
	MadeAt     time.Time   `json:"made_at"`
	Town       string      `json:"town"`
	DatabaseID string      `json:"database_id"`
	Schema     int         `json:"schema"`
	Head       ledger.Head `json:"ledger_head"`
	// FromPostgres is set if the portal's database was at DATABASE_URL.
	FromPostgres bool `json:"from_postgresql"`
	// BlobsInBucket is set if the portal kept them at PORTAL_BLOB_URL, which is not copied.
	BlobsInBucket bool `json:"blobs_in_bucket"`
	// BadBlobs are the keys of those that the database names, and of which the portal had no whole copy.
	BadBlobs []string `json:"bad_blobs,omitempty"`
	// SumsSHA256 is the hash of sumsFile.
	SumsSHA256 string `json:"sha256sums"`
}

// sums has the hash of each file, by its name under a backup, with slashes.
type sums map[string]digest

// digest is a SHA-256.
type digest [sha256.Size]byte

// unknown stands for a hash that nobody recorded.
var unknown digest

// parseDigest returns unknown for a text that is no hash.
func parseDigest(text string) digest {
	decoded, err := hex.DecodeString(text)
	if err != nil || len(decoded) != sha256.Size {
		return unknown
	}
	return digest(decoded)
}

func (m *manifest) write(dir string, files sums) error {
	sum, err := writeFile(filepath.Join(dir, sumsFile), func(w io.Writer) error {
		lines := bufio.NewWriter(w)
		for _, name := range slices.Sorted(maps.Keys(files)) {
			fmt.Fprintf(lines, "%x  %s\n", files[name], name)
		}
		return lines.Flush()
	})
	if err != nil {
		return err
	}
	m.SumsSHA256 = hex.EncodeToString(sum[:])
	return writeJSON(filepath.Join(dir, manifestFile), m)
}

func readManifest(dir string) (m manifest, err error) {
	if err := readJSON(filepath.Join(dir, manifestFile), &m); err != nil {
		return m, err
	}
	if m.Format != manifestFormat {
		return m, fmt.Errorf("%s has format %d, and this build knows only %d", manifestFile, m.Format, manifestFormat)
	}
	return m, nil
}

func (m *manifest) readSums(dir string) (sums, error) {
	file, err := os.Open(filepath.Join(dir, sumsFile))
	if err != nil {
		return nil, err
	}
	defer file.Close()
	files, whole := sums{}, sha256.New()
	lines := bufio.NewScanner(io.TeeReader(file, whole))
	for lines.Scan() {
		hash, name, _ := strings.Cut(lines.Text(), "  ")
		files[name] = parseDigest(hash)
	}
	if lines.Err() != nil || hex.EncodeToString(whole.Sum(nil)) != m.SumsSHA256 {
		return nil, fmt.Errorf("%s is not the one that %s describes", sumsFile, manifestFile)
	}
	return files, nil
}

func writeJSON[T any](path string, value *T) error {
	_, err := writeFile(path, func(w io.Writer) error {
		encoder := json.NewEncoder(w)
		encoder.SetIndent("", "  ")
		return encoder.Encode(value)
	})
	return err
}

func readJSON[T any](path string, value *T) error {
	text, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	if err := json.Unmarshal(text, value); err != nil {
		return fmt.Errorf("%s is damaged: %w", filepath.Base(path), err)
	}
	return nil
}
