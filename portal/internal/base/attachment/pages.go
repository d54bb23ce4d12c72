package attachment

import (
	"bufio"
	"bytes"
	"cmp"
	"compress/zlib"
	"context"
	"io"
	"regexp"
	"strconv"
)

// This file reads a PDF once from start to end, in fixed memory. A PDF library
// would follow the file's own tables and allocate what they ask for, so that one
// damaged upload could stop the portal.

const (
	// maxObject is how much is kept of one object. It holds a list of some 20,000 pages.
	maxObject = 256 << 10
	// maxInflated bounds the work on a file's compressed objects.
	maxInflated = 32 << 20
)

var (
	pageTree   = regexp.MustCompile(`/Type\s*/Pages\b`)
	pageCount  = regexp.MustCompile(`/Count\s+(\d+)\s*[/>]`)
	encryption = regexp.MustCompile(`/Encrypt\s*(<<|\d+\s+\d+\s+R)`)
)

// pdfStart returns where the PDF begins. Some servers put blank lines before
// it, which viewers skip and GDI does not.
func pdfStart(head []byte) int64 { return int64(max(0, bytes.Index(head, []byte("%PDF-")))) }

// countPages refuses a PDF that is cut short or encrypted. It returns 0 if the
// count is written in a way that it does not follow; GDI then has the last word.
func countPages(ctx context.Context, src Source) (int, error) {
	if err := checkEnd(src, "%%EOF", 64<<10); err != nil {
		return 0, err
	}
	file := &watchedReader{from: reader(src)}
	scan := pdfScan{inflatable: maxInflated}
	scan.read(ctx, bufio.NewReaderSize(file, 32<<10), true)
	if err := cmp.Or(file.err, ctx.Err()); err != nil {
		return 0, err
	} else if scan.encrypted {
		return 0, Protected
	}
	return scan.pages, nil
}

type pdfScan struct {
	pages      int
	encrypted  bool
	inflatable int64 // what is left of maxInflated
}

// read looks at each outermost dictionary in r. With streams, it skips the data
// that may follow one, unless that data is more objects, compressed.
func (s *pdfScan) read(ctx context.Context, r *bufio.Reader, streams bool) {
	var dictionary []byte
	for ctx.Err() == nil && skipPast(r, "<<") {
		dictionary = readDictionary(r, dictionary[:0])
		s.note(dictionary)
		next, _ := r.Peek(16)
		if !streams || !bytes.HasPrefix(bytes.TrimSpace(next), []byte("stream")) {
			continue
		}
		if bytes.Contains(dictionary, []byte("/ObjStm")) && skipPast(r, "stream") && skipPast(r, "\n") {
			if inflated, err := zlib.NewReader(r); err == nil {
				objects := &io.LimitedReader{R: inflated, N: s.inflatable}
				s.read(ctx, bufio.NewReader(objects), false)
				s.inflatable = objects.N
			}
		}
		skipPast(r, "endstream")
	}
}

// note keeps what a dictionary says of the whole file. An edit appends a new
// root of the page tree, so the last one counts.
func (s *pdfScan) note(dictionary []byte) {
	s.encrypted = s.encrypted || encryption.Match(dictionary)
	if pageTree.Match(dictionary) && !bytes.Contains(dictionary, []byte("/Parent")) {
		if count := pageCount.FindSubmatch(dictionary); count != nil {
			s.pages, _ = strconv.Atoi(string(count[1])) // out of range, it gives the largest int
		}
	}
}

// readDictionary appends to kept what follows a "<<", up to its ">>". It leaves
// out the text of strings, which may look like anything.
func readDictionary(r *bufio.Reader, kept []byte) []byte {
	// Hexadecimal strings open and close with one angle bracket, so counting those covers both.
	for angles, parentheses := 2, 0; angles > 0 && len(kept) < maxObject; {
		c, err := r.ReadByte()
		switch {
		case err != nil:
			return kept
		case c == '(':
			parentheses++
		case parentheses > 0 && c == '\\':
			_, _ = r.Discard(1) // the next read reports a failure
		case parentheses > 0 && c == ')':
			parentheses--
		case parentheses == 0:
			kept = append(kept, c)
			switch c {
			case '<':
				angles++
			case '>':
				angles--
			}
		}
	}
	return kept
}

// skipPast reads up to the end of the next mark, and reports whether there was one.
func skipPast(r *bufio.Reader, mark string) bool {
	for {
		if _, err := r.Peek(len(mark)); err != nil {
			return false
		}
		// Peeking at and discarding what is buffered cannot fail.
		window, _ := r.Peek(r.Buffered())
		if at := bytes.Index(window, []byte(mark)); at >= 0 {
			_, _ = r.Discard(at + len(mark))
			return true
		}
		_, _ = r.Discard(len(window) - len(mark) + 1)
	}
}
