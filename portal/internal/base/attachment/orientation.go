package attachment

import (
	"bufio"
	"bytes"
	"encoding/binary"
	"errors"
	"io"
)

// orientation is EXIF's number, from 1 to 8, for how a stored image must be
// turned or mirrored to stand upright. Zero, for none given, is as 1.
type orientation uint16

// placements has for each orientation the PDF matrix that stands an image
// upright within the unit square.
var placements = [...]string{
	0: "1 0 0 1 0 0",
	1: "1 0 0 1 0 0",
	2: "-1 0 0 1 1 0",  // mirror left to right
	3: "-1 0 0 -1 1 1", // half a turn
	4: "1 0 0 -1 0 1",  // mirror top to bottom
	5: "0 -1 -1 0 1 1", // mirror on the diagonal from the top left
	6: "0 -1 1 0 0 1",  // a quarter turn clockwise
	7: "0 1 1 0 0 0",   // mirror on the other diagonal
	8: "0 1 -1 0 1 0",  // a quarter turn anticlockwise
}

// sideways reports whether width and height change places.
func (o orientation) sideways() bool { return o >= 5 }

var exifPrefix = []byte("Exif\x00\x00")

// maxEXIF is as much as a JPEG can hold.
const maxEXIF = 64 << 10

// readOrientation finds the orientation in EXIF data, which is laid out as a
// TIFF file. Faulty data gives zero: the photo is still worth having.
func readOrientation(exif []byte) orientation {
	const headerSize, entrySize, orientationTag = 8, 12, 0x0112
	tiff := bytes.TrimPrefix(exif, exifPrefix)
	if len(tiff) < headerSize {
		return 0
	}
	var order binary.ByteOrder = binary.BigEndian
	if tiff[0] == 'I' {
		order = binary.LittleEndian
	}
	directory := int64(order.Uint32(tiff[4:]))
	if directory+2 > int64(len(tiff)) {
		return 0
	}
	entries := tiff[directory+2:]
	for i := range min(int(order.Uint16(tiff[directory:])), len(entries)/entrySize) {
		entry := entries[i*entrySize:]
		if value := order.Uint16(entry[8:]); order.Uint16(entry) == orientationTag && int(value) < len(placements) {
			return orientation(value)
		}
	}
	return 0
}

// pngOrientation walks a PNG's chunks, and refuses it if they stop before the last.
func pngOrientation(src Source) (orientation, error) {
	const signatureSize, checksumSize = 8, 4
	r := bufio.NewReader(io.NewSectionReader(src, signatureSize, src.Size()-signatureSize))
	var found orientation
	var header [8]byte
	for {
		if _, err := io.ReadFull(r, header[:]); err != nil {
			return 0, endIsDamage(err)
		}
		size, kind := int64(binary.BigEndian.Uint32(header[:])), string(header[4:])
		if err := readChunk(r, size+checksumSize, kind == "eXIf", &found); err != nil || kind == "IEND" {
			return found, endIsDamage(err)
		}
	}
}

// webpOrientation walks a WebP's chunks.
func webpOrientation(src Source) (orientation, error) {
	const signatureSize = 12
	r := bufio.NewReader(io.NewSectionReader(src, signatureSize, src.Size()-signatureSize))
	var found orientation
	var header [8]byte
	for {
		_, err := io.ReadFull(r, header[:])
		if err == nil {
			size := int64(binary.LittleEndian.Uint32(header[4:]))
			err = readChunk(r, size+size%2, string(header[:4]) == "EXIF", &found)
		}
		if errors.Is(endIsDamage(err), Damaged) {
			return found, nil // no chunk marks the end, so only the decoder can tell that it came early
		} else if err != nil {
			return 0, err
		}
	}
}

// readChunk reads past size bytes. If they are EXIF, it sets found.
func readChunk(r io.Reader, size int64, isEXIF bool, found *orientation) error {
	if !isEXIF || size > maxEXIF {
		_, err := io.CopyN(io.Discard, r, size)
		return err
	}
	exif := make([]byte, size)
	_, err := io.ReadFull(r, exif)
	*found = readOrientation(exif)
	return err
}
