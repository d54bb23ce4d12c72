package attachment

import (
	"bufio"
	"bytes"
	"encoding/binary"
	"errors"
	"io"
)

// The JPEG markers that matter here, from ITU-T T.81, table B.1.
const (
	markerBaseline    = 0xc0
	markerExtended    = 0xc1
	markerProgressive = 0xc2
	markerRestart0    = 0xd0
	markerStart       = 0xd8
	markerEnd         = 0xd9
	markerScan        = 0xda
	markerJFIF        = 0xe0 // the first of the markers for metadata
	markerEXIF        = 0xe1
	markerAdobe       = 0xee
)

// picture is what a page needs to know of a JPEG.
type picture struct {
	width, height, channels int
	orientation             orientation
	// adobe says that the file has Adobe's marker, with which CMYK is stored inverted.
	adobe bool
}

// copyJPEG copies the image without decoding it. It leaves out the metadata,
// where a phone writes its position, and all that follows the image's end.
func copyJPEG(to io.Writer, from io.Reader) (picture, error) {
	// w keeps its first error for Flush, so single writes go unchecked.
	r, w := bufio.NewReaderSize(from, 32<<10), bufio.NewWriterSize(to, 32<<10)
	var p picture
	var segment bytes.Buffer
	between, scanned := io.Discard, false // only a scan has data between its marker and the next
	for {
		marker, err := copyToMarker(between, r)
		if err != nil {
			return p, endIsDamage(err)
		}
		between = io.Discard
		switch marker {
		case markerStart:
			_, _ = w.Write([]byte{0xff, marker})
			continue
		case markerEnd:
			if !scanned {
				return p, Damaged
			}
			_, _ = w.Write([]byte{0xff, marker})
			return p, w.Flush()
		case markerScan:
			if p.channels == 0 {
				return p, UnknownType // lossless or arithmetic, which viewers do not show
			}
			between, scanned = w, true
		}
		if err := readSegment(&segment, r); err != nil {
			return p, endIsDamage(err)
		}
		keep, err := p.note(marker, segment.Bytes()[2:])
		if err != nil {
			return p, err
		} else if keep {
			_, _ = w.Write([]byte{0xff, marker})
			_, _ = segment.WriteTo(w)
		}
	}
}

// note takes what a segment says of the picture, and reports whether it is needed to show it.
func (p *picture) note(marker byte, data []byte) (keep bool, err error) {
	switch marker {
	case markerBaseline, markerExtended, markerProgressive:
		if len(data) < 6 {
			return false, Damaged
		}
		p.height, p.width, p.channels = int(binary.BigEndian.Uint16(data[1:])), int(binary.BigEndian.Uint16(data[3:])), int(data[5])
		switch bits := data[0]; {
		case p.width == 0 || p.height == 0:
			return false, Damaged
		case bits != 8 || colorSpaces[p.channels] == "":
			return false, UnknownType
		case p.width > maxJPEGPixels/p.height:
			return false, TooManyPixels
		}
	case markerEXIF:
		if bytes.HasPrefix(data, exifPrefix) && p.orientation == 0 {
			p.orientation = readOrientation(data)
		}
	case markerJFIF: // this and Adobe's say how the colours are coded
		return bytes.HasPrefix(data, []byte("JFIF\x00")), nil
	case markerAdobe:
		p.adobe = true
		return true, nil
	}
	return marker < markerJFIF, nil
}

// readSegment reads what follows a marker: its length, and then its data.
func readSegment(segment *bytes.Buffer, r *bufio.Reader) error {
	field, err := r.Peek(2)
	if err != nil {
		return err
	}
	length := int64(binary.BigEndian.Uint16(field))
	if length < 2 {
		return Damaged
	}
	segment.Reset()
	_, err = io.CopyN(segment, r, length)
	return err
}

// copyToMarker copies a scan's data, and returns the marker that ends it.
// Failures to write are left for the caller to find.
func copyToMarker(w io.Writer, r *bufio.Reader) (byte, error) {
	pair := []byte{0xff, 0}
	for {
		data, err := r.ReadSlice(0xff)
		if errors.Is(err, bufio.ErrBufferFull) {
			_, _ = w.Write(data)
			continue
		} else if err != nil {
			return 0, err
		}
		_, _ = w.Write(data[:len(data)-1])
		next := byte(0xff)
		for next == 0xff { // more of them are padding
			if next, err = r.ReadByte(); err != nil {
				return 0, err
			}
		}
		// A zero makes the 0xff plain data, and the eight restart markers belong to the scan.
		if next != 0 && (next < markerRestart0 || next >= markerStart) {
			return next, nil
		}
		pair[1] = next
		_, _ = w.Write(pair)
	}
}
