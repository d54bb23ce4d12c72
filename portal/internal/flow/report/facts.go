package report

import (
	"encoding/binary"
	"errors"
)

// facts are all that a report needs of some rows.
type facts struct {
	kinds []kind
	list  []fact
}

// kind is what rows are grouped by, besides their month.
type kind struct{ acronym, procedure string }

type fact struct {
	at    int64  // when it became available or was received, in Unix microseconds
	kind  int    // its place in kinds
	wait  uint32 // whole seconds until it was opened or signed, if it is marked timed
	marks mark
}

// encode writes f as varints: the number of kinds, each kind's two texts after
// their lengths, and then each fact, whose time counts from the one before.
func (f facts) encode() []byte {
	b := binary.AppendVarint(nil, int64(len(f.kinds)))
	for _, k := range f.kinds {
		for _, text := range []string{k.acronym, k.procedure} {
			b = append(binary.AppendVarint(b, int64(len(text))), text...)
		}
	}
	var previous int64
	for _, one := range f.list {
		for _, n := range []int64{one.at - previous, int64(one.kind), int64(one.marks), int64(one.wait)} {
			b = binary.AppendVarint(b, n)
		}
		previous = one.at
	}
	return b
}

var errDamaged = errors.New("a row of report_chunks is damaged: delete all the rows of that table, and they are made again")

// decode replaces f with what encode wrote, reusing f's memory.
func (f *facts) decode(b []byte) error {
	d := decoder{rest: b}
	f.kinds, f.list = f.kinds[:0], f.list[:0]
	for range d.below(len(b)) {
		f.kinds = append(f.kinds, kind{d.text(), d.text()})
	}
	for at := int64(0); len(d.rest) > 0; {
		at += d.number()
		f.list = append(f.list, fact{at: at, kind: d.below(len(f.kinds)), marks: mark(d.below(markSets)), wait: uint32(d.number())})
	}
	return d.err
}

// decoder reads varints. After a fault it has nothing left, and gives zeros.
type decoder struct {
	rest []byte
	err  error
}

func (d *decoder) number() int64 {
	n, size := binary.Varint(d.rest)
	if size <= 0 {
		d.rest, d.err = nil, errDamaged
		return 0
	}
	d.rest = d.rest[size:]
	return n
}

// below reads a number from zero to just under limit.
func (d *decoder) below(limit int) int {
	n := d.number()
	if n < 0 || n >= int64(limit) {
		d.rest, d.err = nil, errDamaged
		return 0
	}
	return int(n)
}

func (d *decoder) text() string {
	size := d.below(len(d.rest))
	if size > len(d.rest) {
		d.rest, d.err = nil, errDamaged
		return ""
	}
	text := string(d.rest[:size])
	d.rest = d.rest[size:]
	return text
}
