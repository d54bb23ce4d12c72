package attachment

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"hash/crc32"
	"image"
	"image/color"
	"image/jpeg"
	"image/png"
	"os/exec"
	"strconv"
	"strings"
	"testing"
)

// quarters returns, as a camera with that orientation stores it, a picture of
// 60 by 40 that is red and green above, and blue and black below.
func quarters(o orientation) *image.NRGBA {
	const w, h = 60, 40
	colors := [2][2]color.NRGBA{{{R: 255, A: 255}, {G: 255, A: 255}}, {{B: 255, A: 255}, {A: 255}}}
	stored := image.NewNRGBA(image.Rect(0, 0, w, h))
	if o >= 5 {
		stored = image.NewNRGBA(image.Rect(0, 0, h, w))
	}
	for y := range h {
		for x := range w {
			// EXIF defines each by the sides of the scene that the first row and the first column show.
			fromTop, fromBottom, fromLeft, fromRight := y, h-1-y, x, w-1-x
			at := [...]struct{ row, column int }{
				1: {fromTop, fromLeft}, 2: {fromTop, fromRight}, 3: {fromBottom, fromRight}, 4: {fromBottom, fromLeft},
				5: {fromLeft, fromTop}, 6: {fromRight, fromTop}, 7: {fromRight, fromBottom}, 8: {fromLeft, fromBottom},
			}[o]
			stored.Set(at.column, at.row, colors[2*y/h][2*x/w])
		}
	}
	return stored
}

func jpegOf(m image.Image) string {
	var b strings.Builder
	must(0, jpeg.Encode(&b, m, nil))
	return b.String()
}

func pngOf(m image.Image) string {
	var b strings.Builder
	must(0, png.Encode(&b, m))
	return b.String()
}

const position = "GPS 34S 58W"

// exifOf uses each byte order for half of the orientations.
func exifOf(o orientation) string {
	if o%2 == 0 {
		return fmt.Sprintf("II*\x00\x08\x00\x00\x00\x01\x00\x12\x01\x03\x00\x01\x00\x00\x00%c\x00\x00\x00%s", o, position)
	}
	return fmt.Sprintf("MM\x00*\x00\x00\x00\x08\x00\x01\x01\x12\x00\x03\x00\x00\x00\x01\x00%c\x00\x00%s", o, position)
}

func withOrientation(jpg string, o orientation) string {
	exif := "Exif\x00\x00" + exifOf(o)
	return fmt.Sprintf("%s\xff\xe1\x00%c%s%s", jpg[:2], len(exif)+2, exif, jpg[2:])
}

func pngWithOrientation(file string, o orientation) string {
	const afterHeader = 33
	chunk := []byte("eXIf" + exifOf(o))
	size := len(chunk) - len("eXIf")
	chunk = binary.BigEndian.AppendUint32(chunk, crc32.ChecksumIEEE(chunk))
	return fmt.Sprintf("%s\x00\x00\x00%c%s%s", file[:afterHeader], size, chunk, file[afterHeader:])
}

// shown renders a page with Poppler, and names the colours at the picture's four quarters and above it.
func shown(t *testing.T, pdf string, page int) string {
	t.Helper()
	if _, err := exec.LookPath("pdftoppm"); err != nil {
		t.Skip("pdftoppm is not installed")
	}
	var complaints strings.Builder
	cmd := exec.CommandContext(t.Context(), "pdftoppm", "-png", "-r", "18", "-singlefile", "-f", strconv.Itoa(page), "-")
	cmd.Stdin, cmd.Stderr = strings.NewReader(pdf), &complaints
	out, err := cmd.Output()
	if err != nil || complaints.Len() > 0 {
		t.Fatalf("pdftoppm: %v: %s", err, &complaints)
	}
	m := must(png.Decode(bytes.NewReader(out)))
	if size := m.Bounds().Size(); size != image.Pt(149, 211) {
		t.Errorf("the page is %v, which is not A4", size)
	}
	var names []string
	for _, at := range []image.Point{{40, 85}, {110, 85}, {40, 125}, {110, 125}, {75, 45}} {
		r, g, b, _ := m.At(at.X, at.Y).RGBA()
		names = append(names, []string{"black", "blue", "green", "cyan", "red", "magenta", "yellow", "white"}[r>>15<<2|g>>15<<1|b>>15])
	}
	return strings.Join(names, " ")
}

func TestPhotosComeOutUprightOneToAPage(t *testing.T) {
	photos := []string{fixture("progressive.jpg"), fixture("cmyk.jpg"), fixture("photo.webp"), pngWithOrientation(pngOf(quarters(6)), 6)}
	for o := orientation(1); o <= 8; o++ {
		photos = append(photos, withOrientation(jpegOf(quarters(o)), o)+position)
	}
	pdf := sent(t, Imported, photos...)

	if strings.Contains(pdf, position) {
		t.Error("the PDF says where a photo was taken")
	}
	var sum int64
	for _, photo := range photos {
		sum += must(Judge(t.Context(), Imported, "", strings.NewReader(photo))).Size
	}
	if pages := must(countPages(t.Context(), strings.NewReader(pdf))); pages != len(photos) || int64(len(pdf)) > sum {
		t.Errorf("%d pages in %d bytes, want %d in at most %d", pages, len(pdf), len(photos), sum)
	}
	for i := range photos {
		if got := shown(t, pdf, i+1); got != "red green blue black white" {
			t.Errorf("page %d shows %s", i+1, got)
		}
	}
}

func TestTransparentIsWhiteAndGrayIsKept(t *testing.T) {
	area := image.Rect(0, 0, 60, 40)
	pdf := sent(t, Imported, pngOf(image.NewNRGBA(area)), pngOf(image.NewGray(area)), jpegOf(image.NewGray(area)))
	for i, want := range []string{"white", "black", "black"} {
		if got := shown(t, pdf, i+1); got != strings.Repeat(want+" ", 4)+"white" {
			t.Errorf("page %d shows %s", i+1, got)
		}
	}
}
