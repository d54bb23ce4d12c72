package view

import (
	"fmt"
	"image/color"
	"strings"

	"github.com/boombuler/barcode/qr"
)

// QR is a QR code as the path of an inline SVG, which the content security
// policy allows and which needs no second request.
type QR struct {
	// Size is the side of the view box, blank margin included.
	Size int
	Path string
}

// NewQR encodes text.
func NewQR(text string) (QR, error) {
	const margin = 4
	code, err := qr.Encode(text, qr.M, qr.Auto)
	if err != nil {
		return QR{}, err
	}
	side := code.Bounds().Dx()
	var path strings.Builder
	for y := range side {
		for x := range side {
			if color.GrayModel.Convert(code.At(x, y)) == (color.Gray{}) {
				fmt.Fprintf(&path, "M%d %dh1v1h-1z", x+margin, y+margin)
			}
		}
	}
	return QR{Size: side + 2*margin, Path: path.String()}, nil
}
