// Package spool receives large request bodies. Each goes to disk while it
// arrives and into memory only when there is room, so that neither a crowd nor
// a slow sender takes what the others need.
package spool

import (
	"bytes"
	"context"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"time"

	"golang.org/x/sync/semaphore"

	"github.com/gdi-portal/gdi-portal/portal/internal/base/fault"
)

const (
	// small is the size below which a body skips the disk, and waits for no other.
	small = 256 << 10
	// collectFrom is the size from which a body's garbage is worth a collection of its own.
	collectFrom = 4 << 20
)

// ErrTooLarge means that a body is over [Config.MaxBody].
var ErrTooLarge = errors.New("spool: the body is too large")

var errFull = fault.Unavailable("too many large filings are arriving at once; try again", 10*time.Second)

// Config says where bodies wait, and bounds them in bytes.
type Config struct {
	Dir string
	// MaxBody bounds one body, and also all the large ones that are in memory at once.
	MaxBody int64
	// MaxDisk bounds what has arrived of all bodies. One that stalls holds only what it sent.
	MaxDisk int64
}

// Spool is safe for concurrent use.
type Spool struct {
	cfg          Config
	disk, memory *semaphore.Weighted
}

// New returns an empty spool.
func New(cfg Config) *Spool {
	return &Spool{cfg: cfg, disk: semaphore.NewWeighted(cfg.MaxDisk), memory: semaphore.NewWeighted(cfg.MaxBody)}
}

// Receive reads body to its end and calls use with it. The room in memory is
// held until use returns. With the disk's share full, the error is a 503 fault.
func (s *Spool) Receive(ctx context.Context, body io.Reader, use func([]byte) error) error {
	head, err := io.ReadAll(io.LimitReader(body, small))
	if err != nil {
		return err
	} else if len(head) < small {
		return use(head)
	}

	file, err := os.CreateTemp(s.cfg.Dir, "filing-")
	if err != nil {
		return err
	}
	// Unlinked while open, it is gone even if the process is killed.
	if os.Remove(file.Name()) != nil {
		defer os.Remove(file.Name())
	}
	arrived := &meteredWriter{to: file, room: s.disk}
	defer func() { s.disk.Release(arrived.size) }()
	defer file.Close()
	size, err := io.Copy(arrived, io.LimitReader(io.MultiReader(bytes.NewReader(head), body), s.cfg.MaxBody+1))
	if err != nil {
		return err
	} else if size > s.cfg.MaxBody {
		return ErrTooLarge
	}

	if err := s.memory.Acquire(ctx, size); err != nil {
		return err
	}
	defer s.memory.Release(size)
	if size >= collectFrom {
		// Left to its own pace, the collector lets the next body's copies pile up on these.
		defer runtime.GC()
	}
	whole := make([]byte, size)
	if _, err := file.ReadAt(whole, 0); err != nil {
		return err
	}
	return use(whole)
}

// meteredWriter takes room for each byte before it writes it.
type meteredWriter struct {
	to   io.Writer
	room *semaphore.Weighted
	size int64
}

func (w *meteredWriter) Write(p []byte) (int, error) {
	if !w.room.TryAcquire(int64(len(p))) {
		return 0, errFull
	}
	w.size += int64(len(p))
	return w.to.Write(p)
}

// fileName matches what os.CreateTemp names here and in intake, which spools
// callbacks to the same directory.
var fileName = regexp.MustCompile(`^(filing|callback)-\d+$`)

// Sweep removes the files, last written before a time, that a killed process had not unlinked.
func (s *Spool) Sweep(before time.Time) error {
	entries, err := os.ReadDir(s.cfg.Dir)
	if err != nil {
		return err
	}
	for _, entry := range entries {
		if !fileName.MatchString(entry.Name()) {
			continue
		}
		info, err := entry.Info()
		if err == nil && info.Mode().IsRegular() && info.ModTime().Before(before) {
			err = os.Remove(filepath.Join(s.cfg.Dir, entry.Name()))
		}
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
	}
	return nil
}
