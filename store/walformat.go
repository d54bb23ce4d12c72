package store

import (
	"bufio"
	"context"
	"encoding/binary"
	"errors"
	"io"
	"io/fs"
	"os"
	"slices"
)

// header is what the first page of a database says.
type header struct {
	run, schemaChanges int64
	size               int64 // of the file, in bytes
}

// readHeader reads the file alone, without its log. It goes through SQLite,
// because closing any other descriptor of a file drops this process's locks on it.
func readHeader(ctx context.Context, path string) (h header, err error) {
	info, err := os.Stat(path)
	if errors.Is(err, fs.ErrNotExist) {
		return h, nil
	} else if err != nil {
		return h, err
	}
	h.size = info.Size()
	// With writable_schema, SQLite reads a file that a checkpoint has yet to bring to its full length.
	file, err := connectSQLite(path, "mode=ro&immutable=1&_pragma=writable_schema(1)")
	if err != nil {
		return h, err
	}
	defer file.Close()
	if err := file.GetContext(ctx, &h.run, `PRAGMA user_version`); err != nil {
		return h, err
	}
	return h, file.GetContext(ctx, &h.schemaChanges, `PRAGMA schema_version`)
}

// logSummary is what the committed transactions of a log make of its database.
type logSummary struct {
	size   int64   // 0 if there is no such transaction
	header *header // nil if none changed the first page
}

// readLog reads as far as SQLite would: https://sqlite.org/fileformat2.html#the_write_ahead_log.
func readLog(path string) (committed logSummary, err error) {
	const (
		magic                = 0x377f0682 // or one more, if checksums are big-endian
		logHead, frameHead   = 32, 24
		minPage, maxPage     = 512, 65536
		schemaAt, runAt      = 40, 60
		logSumAt, frameSumAt = 24, 16
	)
	file, err := os.Open(path)
	if errors.Is(err, fs.ErrNotExist) {
		return committed, nil
	} else if err != nil {
		return committed, err
	}
	defer file.Close()
	in, number := bufio.NewReaderSize(file, 1<<16), func(b []byte) int64 { return int64(binary.BigEndian.Uint32(b)) }

	head := make([]byte, logHead)
	_, err = io.ReadFull(in, head)
	pageSize, sum := number(head[8:]), logChecksum{order: binary.LittleEndian}
	if number(head)&1 == 1 {
		sum.order = binary.BigEndian
	}
	sum.add(head[:logSumAt])
	if err != nil || number(head)&^1 != magic || pageSize < minPage || pageSize > maxPage || pageSize%minPage != 0 || !sum.is(head[logSumAt:]) {
		return committed, unlessEnd(err)
	}

	var latest *header
	for frame := make([]byte, frameHead+pageSize); ; {
		_, err := io.ReadFull(in, frame)
		page := frame[frameHead:]
		sum.add(frame[:8])
		sum.add(page)
		if err != nil || !sum.is(frame[frameSumAt:]) {
			return committed, unlessEnd(err)
		}
		if number(frame) == 1 {
			latest = &header{run: number(page[runAt:]), schemaChanges: number(page[schemaAt:])}
		}
		if pages := number(frame[4:]); pages > 0 { // the frame ends a transaction
			committed = logSummary{size: pages * pageSize, header: latest}
		}
	}
}

// logChecksum runs over a log from its start, salts included.
type logChecksum struct {
	order binary.ByteOrder
	a, b  uint32
}

func (c *logChecksum) add(data []byte) {
	for pair := range slices.Chunk(data, 8) {
		c.a += c.order.Uint32(pair) + c.b
		c.b += c.order.Uint32(pair[4:]) + c.a
	}
}

func (c *logChecksum) is(stored []byte) bool {
	return c.a == binary.BigEndian.Uint32(stored) && c.b == binary.BigEndian.Uint32(stored[4:])
}

func unlessEnd(err error) error {
	if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
		return nil
	}
	return err
}

func hasContent(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.Size() > 0
}
