package attachment

import (
	"cmp"
	"context"
	"image"
	"image/color"
	"image/jpeg"
	"image/png"
	"io"
	"runtime"

	"golang.org/x/image/webp"
	"golang.org/x/sync/semaphore"
)

const (
	megapixel = 1_000_000
	// maxJPEGPixels spares whoever opens the PDF. The portal never decodes a JPEG.
	maxJPEGPixels = 120 * megapixel
	// maxDecodedPixels takes an A3 sheet at 300 dpi, which is 80 MB when decoded.
	maxDecodedPixels = 20 * megapixel
	// maxSide is the longest that a JPEG can be.
	maxSide = 1<<16 - 1
)

// decoding counts the pixels in memory. It is shared, as the process's memory is.
var decoding = semaphore.NewWeighted(maxDecodedPixels)

// convertPhoto writes a PNG or a WebP as a JPEG. It waits until there is room to decode it.
func convertPhoto(ctx context.Context, w io.Writer, extension string, src Source) (picture, error) {
	decodeConfig, decode, findOrientation := png.DecodeConfig, png.Decode, pngOrientation
	if extension == "webp" {
		decodeConfig, decode, findOrientation = webp.DecodeConfig, webp.Decode, webpOrientation
	}
	turn, err := findOrientation(src)
	if err != nil {
		return picture{}, err
	}
	file := &watchedReader{from: reader(src)}
	config, err := decodeConfig(file)
	if err != nil {
		return picture{}, cmp.Or[error](file.err, Damaged)
	}
	pixels := int64(config.Width) * int64(config.Height)
	if config.ColorModel == color.RGBA64Model || config.ColorModel == color.NRGBA64Model {
		pixels *= 2 // each takes twice the memory
	}
	if max(config.Width, config.Height) > maxSide || pixels > maxDecodedPixels {
		return picture{}, TooManyPixels
	}

	if err := decoding.Acquire(ctx, pixels); err != nil {
		return picture{}, err
	}
	defer decoding.Release(pixels)
	if pixels > 4*megapixel {
		// Left to its own pace, the collector lets the next image pile up on this one.
		defer runtime.GC()
	}
	file.from = reader(src)
	decoded, err := decode(file)
	if err != nil {
		return picture{}, cmp.Or[error](file.err, Damaged)
	}
	p := picture{width: decoded.Bounds().Dx(), height: decoded.Bounds().Dy(), channels: 3, orientation: turn}
	if _, gray := decoded.(*image.Gray); gray {
		p.channels = 1 // the encoder keeps it gray
	} else if o, ok := decoded.(interface{ Opaque() bool }); !ok || !o.Opaque() {
		decoded = onWhite{decoded}
	}
	return p, jpeg.Encode(w, decoded, &jpeg.Options{Quality: 90})
}

// onWhite shows an image as if on paper. Without it, what is transparent comes out black.
type onWhite struct{ image.Image }

func (o onWhite) At(x, y int) color.Color {
	r, g, b, alpha := o.Image.At(x, y).RGBA()
	paper := 0xffff - alpha
	return color.RGBA64{R: uint16(r + paper), G: uint16(g + paper), B: uint16(b + paper), A: 0xffff} //nolint:gosec // no channel exceeds alpha
}
