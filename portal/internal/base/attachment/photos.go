package attachment

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"strings"
)

// An A4 page and its margin, in points.
const pageWidth, pageHeight, margin = 595.28, 841.89, 36

// colorSpaces names a JPEG's colour space by its number of channels.
var colorSpaces = map[int]string{1: "/DeviceGray", 3: "/DeviceRGB", 4: "/DeviceCMYK"}

// The numbers of the PDF's objects. Each page has a run of them, from its own.
const (
	catalogObject = 1
	treeObject    = 2
	firstPage     = 3
)

const (
	// What is known of an image only after it has been copied goes in objects that follow it.
	imageOffset = iota + 1
	lengthOffset
	widthOffset
	heightOffset
	colorOffset
	decodeOffset
	contentOffset
	objectsPerPage
)

// writePhotos writes a PDF with one photo on each page. It is written here
// because fpdf would hold every photo, and then the whole PDF, in memory.
func writePhotos(ctx context.Context, to io.Writer, photos []Source) error {
	if len(photos) > MaxPages {
		return TooManyPages
	}
	buffered := bufio.NewWriter(to)
	w := &pdfWriter{counter: counter{to: buffered}, offsets: make([]int64, firstPage+len(photos)*objectsPerPage)}
	w.printf("%%PDF-1.4\n%%\xe2\xe3\xcf\xd3\n")
	var pages strings.Builder
	for i, photo := range photos {
		page := firstPage + i*objectsPerPage
		if err := w.page(ctx, page, photo); err != nil {
			return err
		}
		fmt.Fprintf(&pages, "%d 0 R ", page)
	}
	w.object(treeObject, "<</Type/Pages/Count %d/Kids[%s]>>", len(photos), pages.String())
	w.object(catalogObject, "<</Type/Catalog/Pages %d 0 R>>", treeObject)

	table := w.n
	w.printf("xref\n0 %d\n0000000000 65535 f \n", len(w.offsets))
	for _, offset := range w.offsets[1:] {
		w.printf("%010d 00000 n \n", offset)
	}
	w.printf("trailer\n<</Size %d/Root %d 0 R>>\nstartxref\n%d\n%%%%EOF\n", len(w.offsets), catalogObject, table)
	return buffered.Flush()
}

// pdfWriter leaves errors to the bufio.Writer under it, whose Flush reports the first.
type pdfWriter struct {
	counter
	offsets []int64 // where each object starts, by its number
}

func (w *pdfWriter) printf(format string, args ...any) { _, _ = fmt.Fprintf(w, format, args...) }

func (w *pdfWriter) object(number int, format string, args ...any) {
	w.offsets[number] = w.n
	w.printf("%d 0 obj\n%s\nendobj\n", number, fmt.Sprintf(format, args...))
}

func (w *pdfWriter) page(ctx context.Context, page int, photo Source) error {
	w.offsets[page+imageOffset] = w.n
	w.printf("%d 0 obj\n<</Type/XObject/Subtype/Image/Filter/DCTDecode/BitsPerComponent 8"+
		"/Length %d 0 R/Width %d 0 R/Height %d 0 R/ColorSpace %d 0 R/Decode %d 0 R>>\nstream\n",
		page+imageOffset, page+lengthOffset, page+widthOffset, page+heightOffset, page+colorOffset, page+decodeOffset)
	start := w.n
	p, err := writeAsJPEG(ctx, w, photo)
	if err != nil {
		return err
	}
	length := w.n - start
	w.printf("\nendstream\nendobj\n")

	channelRange := "0 1 "
	if p.channels == 4 && p.adobe {
		channelRange = "1 0 "
	}
	w.object(page+lengthOffset, "%d", length)
	w.object(page+widthOffset, "%d", p.width)
	w.object(page+heightOffset, "%d", p.height)
	w.object(page+colorOffset, "%s", colorSpaces[p.channels])
	w.object(page+decodeOffset, "[%s]", strings.Repeat(channelRange, p.channels))
	content := p.drawing()
	w.object(page+contentOffset, "<</Length %d>>\nstream\n%s\nendstream", len(content), content)
	w.object(page, "<</Type/Page/Parent %d 0 R/MediaBox[0 0 %v %v]/Resources<</XObject<</Photo %d 0 R>>>>/Contents %d 0 R>>",
		treeObject, pageWidth, pageHeight, page+imageOffset, page+contentOffset)
	return ctx.Err()
}

func writeAsJPEG(ctx context.Context, w io.Writer, photo Source) (picture, error) {
	head, err := readHead(photo)
	if err != nil {
		return picture{}, err
	}
	switch extension := detect(head); extension {
	case "jpg":
		return copyJPEG(w, reader(photo))
	case "png", "webp":
		return convertPhoto(ctx, w, extension, photo)
	}
	return picture{}, UnknownType
}

// drawing returns the commands that draw the picture upright, centred, and as large as fits.
func (p *picture) drawing() string {
	width, height := float64(p.width), float64(p.height)
	if p.orientation.sideways() {
		width, height = height, width
	}
	scale := min((pageWidth-2*margin)/width, (pageHeight-2*margin)/height)
	width, height = width*scale, height*scale
	return fmt.Sprintf("q %.2f 0 0 %.2f %.2f %.2f cm %s cm /Photo Do Q",
		width, height, (pageWidth-width)/2, (pageHeight-height)/2, placements[p.orientation])
}
