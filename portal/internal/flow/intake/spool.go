package intake

import (
	"context"
	"os"
	"slices"
	"sync"

	"golang.org/x/sync/semaphore"
)

const (
	// maxSpooled bounds the disk that unverified bodies take, to 1 GiB.
	maxSpooled = 256
	// maxLoadedBytes bounds the memory that large bodies take once verified.
	maxLoadedBytes = 32 << 20
)

// spool holds large bodies in temporary files while they arrive. When it is
// full, the body that has been arriving for longest makes room, so senders that
// stall cannot keep out one that does not.
type spool struct {
	dir    string
	loaded *semaphore.Weighted

	mu    sync.Mutex
	files []*os.File // oldest first
}

func (s *spool) create() (*os.File, error) {
	file, err := os.CreateTemp(s.dir, "callback-")
	if err != nil {
		return nil, err
	}
	// Without a name it outlives no crash. Windows refuses, and discard removes it there.
	_ = os.Remove(file.Name())
	s.mu.Lock()
	defer s.mu.Unlock()
	if len(s.files) == maxSpooled {
		s.files[0].Close()
		s.files = slices.Delete(s.files, 0, 1)
	}
	s.files = append(s.files, file)
	return file, nil
}

func (s *spool) remove(file *os.File) {
	s.mu.Lock()
	s.files = slices.DeleteFunc(s.files, func(f *os.File) bool { return f == file })
	s.mu.Unlock()
	file.Close()
	_ = os.Remove(file.Name())
}

// spooled is one body in a spool. It must be discarded.
type spooled struct {
	spool        *spool
	file         *os.File
	size, loaded int64
	err          error
}

// Write keeps its error for load, since a body whose signature turns out false
// is refused for that, whether or not there was room for it.
func (b *spooled) Write(p []byte) (int, error) {
	if b.file == nil && b.err == nil {
		b.file, b.err = b.spool.create()
	}
	if b.err == nil {
		_, b.err = b.file.Write(p)
	}
	b.size += int64(len(p))
	return len(p), nil
}

// load returns what was written, once there is memory for it.
func (b *spooled) load(ctx context.Context) ([]byte, error) {
	if b.err != nil {
		return nil, b.err
	}
	if err := b.spool.loaded.Acquire(ctx, b.size); err != nil {
		return nil, err
	}
	b.loaded = b.size
	body := make([]byte, b.size)
	_, err := b.file.ReadAt(body, 0)
	return body, err
}

// discard gives back the body's disk and memory.
func (b *spooled) discard() {
	b.spool.loaded.Release(b.loaded)
	if b.file != nil {
		b.spool.remove(b.file)
	}
}
