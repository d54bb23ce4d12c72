package blob

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net/http"
	"net/url"
	"os"
	"strings"
	"sync"
	"time"

	"github.com/minio/minio-go/v7"
	"github.com/minio/minio-go/v7/pkg/credentials"

	"github.com/gdi-portal/gdi-portal/store"
)

// partSize is the least that S3 allows. An upload holds a part in memory, and
// for an unknown size minio's own choice is over 500 MiB.
const partSize = 5 << 20

type s3 struct {
	client         *minio.Client
	transport      *http.Transport
	bucket, prefix string
}

func openS3(ctx context.Context, rawURL string) (*s3, error) {
	loc, err := parseS3URL(rawURL)
	if err != nil {
		return nil, err
	}
	creds := credentials.NewEnvAWS()
	if loc.key != "" {
		creds = credentials.NewStaticV4(loc.key, loc.secret, "")
	}
	transport, err := minio.DefaultTransport(loc.secure)
	if err != nil {
		return nil, err
	}
	client, err := minio.New(loc.host, &minio.Options{
		Creds: creds, Secure: loc.secure, Region: cmp.Or(loc.region, os.Getenv("AWS_REGION")), Transport: transport,
		MaxRetries: 3, // callers have retries of their own, or someone waiting
	})
	if err != nil {
		return nil, err
	}
	exists, err := client.BucketExists(ctx, loc.bucket)
	if err == nil && !exists {
		err = errors.New("it does not exist")
	}
	if err != nil {
		transport.CloseIdleConnections()
		return nil, fmt.Errorf("bucket %s at %s: %w", loc.bucket, loc.host, err)
	}
	return &s3{client: client, transport: transport, bucket: loc.bucket, prefix: loc.prefix}, nil
}

// put never gives minio a stream with its size, for it would then stop reading
// before the error that may follow the last byte. What fits in a part is read
// first and sent in one request; the rest goes in parts, completed at io.EOF.
func (s *s3) put(ctx context.Context, key string, r io.Reader) error {
	head, err := io.ReadAll(io.LimitReader(r, partSize))
	if err != nil {
		return err
	}
	content, size := io.Reader(bytes.NewReader(head)), int64(len(head))
	if size == partSize {
		content, size = io.MultiReader(content, r), -1
	}
	// The MD5 guards the content in place of chunked signatures, which not every S3 server takes.
	_, err = s.client.PutObject(ctx, s.bucket, s.prefix+key, content, size,
		minio.PutObjectOptions{PartSize: partSize, SendContentMd5: true, DisableContentSha256: true})
	return markOutage(err)
}

// markOutage tells callers when the bucket is down or busy, so that trying later may work.
func markOutage(err error) error {
	_, unanswered := errors.AsType[*url.Error](err)
	if status := minio.ToErrorResponse(err).StatusCode; unanswered || status >= http.StatusInternalServerError || status == http.StatusTooManyRequests {
		return fmt.Errorf("%w: %w", store.ErrUnavailable, err)
	}
	return err
}

func (s *s3) get(ctx context.Context, key string) (Object, error) {
	core := minio.Core{Client: s.client}
	body, info, _, err := core.GetObject(ctx, s.bucket, s.prefix+key, minio.GetObjectOptions{})
	if minio.ToErrorResponse(err).Code == minio.NoSuchKey {
		return nil, ErrNotFound
	}
	if err != nil {
		return nil, markOutage(err)
	}
	stream := &stream{body: body, reopen: func(offset int64) (io.ReadCloser, error) {
		var opts minio.GetObjectOptions
		opts.Set("Range", fmt.Sprintf("bytes=%d-", offset))
		body, now, _, err := core.GetObject(ctx, s.bucket, s.prefix+key, opts)
		if err == nil && now.ETag != info.ETag {
			return nil, errors.Join(errors.New("it was replaced while being read"), body.Close())
		}
		return body, err
	}}
	return struct {
		*io.SectionReader
		io.Closer
	}{io.NewSectionReader(stream, 0, info.Size), stream}, nil
}

func (s *s3) delete(ctx context.Context, key string) error {
	return markOutage(s.client.RemoveObject(ctx, s.bucket, s.prefix+key, minio.RemoveObjectOptions{}))
}

func (s *s3) walk(ctx context.Context, dir string, before time.Time, visit func(key string) error) error {
	for object := range s.client.ListObjectsIter(ctx, s.bucket, minio.ListObjectsOptions{Prefix: s.prefix + dir + "/", Recursive: true}) {
		err := object.Err
		if err == nil && object.LastModified.Before(before) {
			err = visit(strings.TrimPrefix(object.Key, s.prefix))
		}
		if err != nil {
			return err
		}
	}
	return ctx.Err()
}

// removeUnfinished aborts one page of multipart uploads; the next call takes the
// rest. Where the server or the credentials do not list them, they are left to the
// bucket's own lifecycle rule.
func (s *s3) removeUnfinished(ctx context.Context, before time.Time) error {
	core := minio.Core{Client: s.client}
	page, err := core.ListMultipartUploads(ctx, s.bucket, s.prefix, "", "", "", 1000)
	for _, upload := range page.Uploads {
		if err == nil && upload.Initiated.Before(before) {
			err = core.AbortMultipartUpload(ctx, s.bucket, upload.Key, upload.UploadID)
		}
	}
	switch minio.ToErrorResponse(err).Code {
	case minio.NoSuchUpload, minio.AccessDenied, minio.NotImplemented:
		return nil
	}
	return err
}

func (s *s3) close() error {
	s.transport.CloseIdleConnections()
	return nil
}

// stream serves consecutive reads from one response, and asks for another only
// when a read starts elsewhere. minio's own ReadAt makes a request for each call.
type stream struct {
	reopen func(offset int64) (io.ReadCloser, error)

	mu     sync.Mutex
	body   io.ReadCloser // nil after a failure
	offset int64         // of body's next byte
	closed bool
}

// ReadAt is called through a SectionReader, so p never reaches past the end.
func (s *stream) ReadAt(p []byte, offset int64) (n int, err error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.closed {
		return 0, fs.ErrClosed
	}
	if s.body == nil || offset != s.offset {
		s.drop()
		if s.body, err = s.reopen(offset); err != nil {
			return 0, fmt.Errorf("blob: read: %w", err)
		}
	}
	n, err = io.ReadFull(s.body, p)
	s.offset = offset + int64(n)
	if err != nil {
		s.drop()
		if errors.Is(err, io.EOF) {
			err = io.ErrUnexpectedEOF
		}
		return n, fmt.Errorf("blob: read: %w", err)
	}
	return n, nil
}

func (s *stream) Close() error {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.closed = true
	s.drop()
	return nil
}

func (s *stream) drop() {
	if s.body != nil {
		s.body.Close()
		s.body = nil
	}
}
