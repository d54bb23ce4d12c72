package attachment

import (
	"bytes"
	"errors"
	"io"
)

// headSize is how much of a file's start says what it is.
const headSize = 8 << 10

func reader(src Source) io.Reader { return io.NewSectionReader(src, 0, src.Size()) }

func readHead(src Source) ([]byte, error) { return readAt(src, 0, headSize) }

// readAt returns up to n bytes from an offset: fewer, if the file ends first.
func readAt(src Source, offset, n int64) ([]byte, error) {
	part := make([]byte, max(0, min(n, src.Size()-offset)))
	_, err := io.ReadFull(io.NewSectionReader(src, offset, n), part)
	return part, err
}

// checkEnd refuses a file that does not have mark within its last n bytes.
func checkEnd(src Source, mark string, n int64) error {
	end, err := readAt(src, max(0, src.Size()-n), n)
	if err == nil && !bytes.Contains(end, []byte(mark)) {
		return Damaged
	}
	return err
}

// contains reports whether text is anywhere in src. What cannot be read does not have it.
func contains(src Source, text string) bool {
	const step = 64 << 10
	for offset := int64(0); offset < src.Size(); offset += step {
		if part, _ := readAt(src, offset, step+int64(len(text))); bytes.Contains(part, []byte(text)) {
			return true
		}
	}
	return false
}

// endIsDamage turns an early end of the file into its refusal.
func endIsDamage(err error) error {
	if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
		return Damaged
	}
	return err
}

// watchedReader remembers a failure to read, which a decoder's error does not
// tell from a fault in what was read.
type watchedReader struct {
	from io.Reader
	err  error
}

func (r *watchedReader) Read(p []byte) (int, error) {
	n, err := r.from.Read(p)
	if err != nil && !errors.Is(err, io.EOF) {
		r.err = err
	}
	return n, err
}

// counter counts the bytes that pass through it.
type counter struct {
	to io.Writer
	n  int64
}

func (c *counter) Write(p []byte) (int, error) {
	n, err := c.to.Write(p)
	c.n += int64(n)
	return n, err
}
