// Package attachment takes files as people have them, and gives them as GDI
// wants them. A file is judged by its content when it arrives, kept as it came,
// and converted, if it must be, when it is sent. Nothing is held whole in
// memory but a PNG or a WebP that is being converted, one at a time.
package attachment

import (
	"context"
	"errors"
	"io"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// Source is a file as it was uploaded.
type Source interface {
	io.ReaderAt
	Size() int64
}

// Use is what a file will be at GDI.
type Use int

const (
	// Embedded is a file that goes inside a document. It stays as it is, unless
	// GDI would refuse it so: a WebP becomes a JPEG, and UTF-16 becomes UTF-8.
	Embedded Use = iota
	// Imported is a document of its own, which must be a PDF. Photos become one.
	Imported
)

// File describes a file as it will be sent.
type File struct {
	// Name has no path and no odd characters, and the extension of what is sent.
	Name string
	// Size is in bytes. Photos that are joined take no more than the sum of their sizes.
	Size int64
	// Photo says that [Write] can join the file with other photos.
	Photo bool
}

// Judge says how a file that was uploaded under a name will be sent. If it
// cannot be, the error is a [Refusal]; any other error is from src or ctx.
func Judge(ctx context.Context, use Use, name string, src Source) (File, error) {
	stem, claimed := splitName(name)
	extension, err := identify(src, claimed)
	if err != nil {
		return File{}, err
	}
	file := File{Photo: isPhoto(extension)}
	switch {
	case use == Imported && !file.Photo && extension != "pdf":
		return File{}, NotPDFOrPhoto
	case use == Embedded || !file.Photo: // other photos are checked as they are converted
		if err := checkWhole(ctx, use, extension, src); err != nil {
			return File{}, err
		}
	}

	sent := &counter{to: io.Discard}
	if err := Write(ctx, sent, use, src); err != nil {
		return File{}, err
	}
	switch {
	case use == Imported && sent.n > MaxPDFSize:
		return File{}, TooLarge
	case use == Imported:
		extension = "pdf"
	case extension == "webp":
		extension = "jpg"
	}
	file.Name, file.Size = stem+"."+extension, sent.n
	return file, nil
}

// checkWhole refuses a file that was cut short, or that nobody could open.
func checkWhole(ctx context.Context, use Use, extension string, src Source) error {
	switch extension {
	case "pdf":
		pages, err := countPages(ctx, src)
		if err == nil && use == Imported && pages > MaxPages {
			return TooManyPages
		}
		return err
	case "jpg":
		_, err := copyJPEG(io.Discard, reader(src))
		return err
	case "png":
		_, err := pngOrientation(src)
		return err
	case "docx", "xlsx", "odt", "ods":
		const endOfDirectory, longestEnd = "PK\x05\x06", 22 + 1<<16
		return checkEnd(src, endOfDirectory, longestEnd)
	}
	return nil
}

// Write writes what GDI is sent for a file that [Judge] took for that use.
// For [Imported] it also takes several photos, and gives each a page.
func Write(ctx context.Context, w io.Writer, use Use, srcs ...Source) error {
	if len(srcs) == 0 || len(srcs) > 1 && use != Imported {
		return errors.New("attachment: Write takes one file, or photos to import")
	}
	src := srcs[0]
	head, err := readHead(src)
	if err != nil {
		return err
	}
	content := reader(src)
	switch extension := detect(head); {
	case len(srcs) > 1, use == Imported && isPhoto(extension):
		return writePhotos(ctx, w, srcs)
	case extension == "webp":
		_, err = convertPhoto(ctx, w, extension, src)
	case extension == "pdf":
		start := pdfStart(head)
		_, err = io.Copy(w, io.NewSectionReader(src, start, src.Size()-start))
	case isUTF16(head):
		// The mark at the start is how Excel knows UTF-8.
		toUTF8 := transform.Chain(unicode.BOMOverride(transform.Nop), unicode.UTF8BOM.NewEncoder())
		_, err = io.Copy(w, transform.NewReader(content, toUTF8))
	default:
		_, err = io.Copy(w, content)
	}
	return err
}

// Accept returns the accept attribute for a file input. It leaves out HEIC, so
// that an iPhone sends its photos as JPEG.
func Accept(use Use) string {
	accept := "application/pdf,image/jpeg,image/png,image/webp"
	if use == Embedded {
		accept += ",." + strings.Join(Extensions(), ",.")
	}
	return accept
}
