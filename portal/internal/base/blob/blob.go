// Package blob keeps files under keys, on disk or in S3. A file is there whole
// and durable, or not at all.
package blob

import (
	"context"
	"errors"
	"fmt"
	"io"
	"regexp"
	"strings"
	"time"
)

// ErrNotFound means that nothing is stored under a key.
var ErrNotFound = errors.New("blob: not found")

// Object is a stored file, open for reading. ReadAt is safe for concurrent use.
type Object interface {
	io.ReadSeekCloser
	io.ReaderAt
	Size() int64
}

// Store is safe for concurrent use, also by several processes. A key is a
// relative path such as "pdf/ab/<uuid>", of letters, digits, "-", "_" and ".",
// in which no part starts with a dot.
type Store struct {
	backend backend
}

type backend interface {
	// put stores nothing unless it reads r up to io.EOF.
	put(ctx context.Context, key string, r io.Reader) error
	get(ctx context.Context, key string) (Object, error)
	delete(ctx context.Context, key string) error
	walk(ctx context.Context, dir string, before time.Time, visit func(key string) error) error
	removeUnfinished(ctx context.Context, before time.Time) error
	close() error
}

// Open returns the store that rawURL names or, if it is empty, one in the
// directory dir, which is created if need be. The URL is
//
//	s3://[key:secret@]bucket[/prefix][?endpoint=http://host:port&region=name]
//
// and Open fails unless the bucket answers. Without a key in the URL, credentials
// come from AWS_ACCESS_KEY_ID, AWS_SECRET_ACCESS_KEY and AWS_SESSION_TOKEN. They
// must allow s3:ListBucket, or S3 would not say that a key is missing. No error
// shows the secret.
func Open(ctx context.Context, rawURL, dir string) (*Store, error) {
	var (
		b   backend
		err error
	)
	if strings.TrimSpace(rawURL) == "" {
		b, err = openDisk(ctx, dir)
	} else {
		b, err = openS3(ctx, rawURL)
	}
	if err != nil {
		return nil, fmt.Errorf("blob: %w", err)
	}
	return &Store{backend: b}, nil
}

// Put stores all of r under key, replacing what was there. The size is that of
// r, or -1 if it is not known. If r fails, even in place of its final io.EOF, or
// has another size, the key is left as it was and the error wraps r's.
func (s *Store) Put(ctx context.Context, key string, r io.Reader, size int64) error {
	if err := checkKey(key); err != nil {
		return err
	}
	if err := s.backend.put(ctx, key, &source{ctx: ctx, r: r, size: size}); err != nil {
		return fmt.Errorf("blob: put %s: %w", key, err)
	}
	return nil
}

// Get opens the file under key, or fails with [ErrNotFound]. The context must
// last until the caller has closed the object.
func (s *Store) Get(ctx context.Context, key string) (Object, error) {
	if err := checkKey(key); err != nil {
		return nil, err
	}
	object, err := s.backend.get(ctx, key)
	if err != nil {
		return nil, fmt.Errorf("blob: get %s: %w", key, err)
	}
	return object, nil
}

// Delete removes the file under key, if there is one.
func (s *Store) Delete(ctx context.Context, key string) error {
	if err := checkKey(key); err != nil {
		return err
	}
	if err := s.backend.delete(ctx, key); err != nil {
		return fmt.Errorf("blob: delete %s: %w", key, err)
	}
	return nil
}

// Walk calls visit with the key of each file under dir that was stored before a
// time, until visit fails. visit may delete the file.
func (s *Store) Walk(ctx context.Context, dir string, before time.Time, visit func(key string) error) error {
	if err := checkKey(dir); err != nil {
		return err
	}
	err := s.backend.walk(ctx, dir, before, func(key string) error {
		if !validKey.MatchString(key) {
			return nil // another program's, such as an NFS lock or a folder's marker
		}
		return visit(key)
	})
	if err != nil {
		return fmt.Errorf("blob: walk %s: %w", dir, err)
	}
	return nil
}

// RemoveUnfinished removes what is left of each Put that a crash cut short before a time.
func (s *Store) RemoveUnfinished(ctx context.Context, before time.Time) error {
	if err := s.backend.removeUnfinished(ctx, before); err != nil {
		return fmt.Errorf("blob: remove unfinished files: %w", err)
	}
	return nil
}

// Close releases the store's directory or connections.
func (s *Store) Close() error { return s.backend.close() }

var validKey = regexp.MustCompile(`^[\w-][\w.-]*(/[\w-][\w.-]*)*$`)

func checkKey(key string) error {
	if !validKey.MatchString(key) {
		return fmt.Errorf("blob: %q is not a valid key", key)
	}
	return nil
}

// source gives io.EOF only at the true end of a reader of the promised size. It
// wraps every other error, because callers of io.ReadFull take a bare
// io.ErrUnexpectedEOF, which is what a cut download gives, for the end.
type source struct {
	ctx  context.Context
	r    io.Reader
	size int64
	read int64
	err  error // kept, because io.ReadFull drops one that comes with the last bytes
}

func (s *source) Read(p []byte) (int, error) {
	if s.err == nil {
		s.err = s.ctx.Err()
	}
	if s.err != nil {
		return 0, s.err
	}
	n, err := s.r.Read(p)
	s.read += int64(n)
	switch {
	case err != nil && err != io.EOF:
		s.err = fmt.Errorf("read the content: %w", err)
	case s.size >= 0 && (s.read > s.size || err != nil && s.read < s.size):
		s.err = fmt.Errorf("the content is not the %d bytes that were promised", s.size)
	default:
		s.err = err
	}
	return n, s.err
}
