package evidence

import (
	"bytes"
	"fmt"
	"image/color"
	"slices"
	"time"

	"codeberg.org/go-pdf/fpdf"
	"github.com/boombuler/barcode/qr"
	"golang.org/x/image/font/gofont/gobold"
	"golang.org/x/image/font/gofont/gomono"
	"golang.org/x/image/font/gofont/goregular"
)

// An A4 page, in millimetres.
const (
	left, right = 20.0, 190.0
	top, bottom = 18.0, 277.0
	footer      = 285.0
	// column is where values start, to the right of their labels.
	column = 60.0
	qrSide = 26.0
)

type style struct {
	font    string
	size    float64 // points
	leading float64 // millimetres
	grey    int
}

var (
	titleStyle   = style{"bold", 17, 8.5, 0}
	headingStyle = style{"bold", 11, 5.5, 0}
	textStyle    = style{"regular", 10, 4.8, 0}
	findingStyle = style{"bold", 10, 4.8, 0}
	labelStyle   = style{"regular", 9.5, 4.8, 80}
	smallStyle   = style{"regular", 8.5, 4, 80}
	strongStyle  = style{"bold", 8.5, 4, 0}
	// hashStyle fits 64 digits between column and right.
	hashStyle = style{"mono", 8.5, 4, 0}
)

// sheet lays text out from the top down, on as many pages as it takes.
type sheet struct {
	pdf *fpdf.Fpdf
	y   float64
}

func newSheet(title string, at time.Time) *sheet {
	pdf := fpdf.New("P", "mm", "A4", "")
	// fpdf writes into a font's bytes as it embeds them, hence the copies.
	pdf.AddUTF8FontFromBytes("regular", "", slices.Clone(goregular.TTF))
	pdf.AddUTF8FontFromBytes("bold", "", slices.Clone(gobold.TTF))
	pdf.AddUTF8FontFromBytes("mono", "", slices.Clone(gomono.TTF))
	pdf.SetTitle(title, true)
	pdf.SetLang("es-AR")
	pdf.SetCreationDate(at)
	pdf.SetModificationDate(at)
	pdf.SetAutoPageBreak(false, 0)
	pdf.AddPage()
	return &sheet{pdf: pdf, y: top}
}

// masthead sets the head of the first page, with address both written and as a QR code.
func (s *sheet) masthead(issuer, title, date, address string) {
	s.qr(right-qrSide, top, address)
	const edge = right - qrSide - 5
	s.writeWithin(headingStyle, left, edge, issuer)
	s.y++
	s.writeWithin(titleStyle, left, edge, title)
	s.writeWithin(labelStyle, left, edge, date)
	s.y += 2.5
	s.writeWithin(smallStyle, left, edge, "Para comprobarla, escaneá el código o entrá en:")
	s.link(address)
	s.y = max(s.y, top+qrSide) + 2
	s.pdf.SetLineWidth(0.6)
	s.pdf.Line(left, s.y, right, s.y)
	s.pdf.SetLineWidth(0.2)
}

// link sets an address on one line, as small as that takes, clear of the QR code.
func (s *sheet) link(address string) {
	st, text := hashStyle, printable(address)
	s.pdf.SetFont(st.font, "", st.size)
	width := s.pdf.GetStringWidth(text)
	if width > right-qrSide-5-left {
		s.y = max(s.y, top+qrSide+3)
	}
	st.size *= min(1, (right-left)/width)
	s.draw(st, left, s.y, text)
	s.pdf.LinkString(left, s.y, min(width, right-left), st.leading, address)
	s.y += st.leading
}

// qr draws a QR code as one filled shape, so that no seams show between its squares.
func (s *sheet) qr(x, y float64, text string) {
	code, err := qr.Encode(text, qr.M, qr.Auto)
	if err != nil {
		s.pdf.SetError(err)
		return
	}
	squares := code.Bounds().Dx()
	side := qrSide / float64(squares)
	for row := range squares {
		for col := range squares {
			if color.GrayModel.Convert(code.At(col, row)) == (color.Gray{}) {
				x, y := x+float64(col)*side, y+float64(row)*side
				s.pdf.MoveTo(x, y)
				s.pdf.LineTo(x+side, y)
				s.pdf.LineTo(x+side, y+side)
				s.pdf.LineTo(x, y+side)
				s.pdf.ClosePath()
			}
		}
	}
	s.pdf.DrawPath("F")
}

func (s *sheet) heading(text string) {
	s.y += 4.5
	s.need(25)
	s.write(headingStyle, left, text)
	s.pdf.SetDrawColor(150, 150, 150)
	s.pdf.Line(left, s.y+0.5, right, s.y+0.5)
	s.y += 1.2
}

func (s *sheet) subheading(text string) {
	s.y += 2
	s.need(strongStyle.leading + 2*hashStyle.leading)
	s.write(strongStyle, left, text)
}

func (s *sheet) paragraph(text string) {
	s.y++
	s.write(textStyle, left, text)
}

func (s *sheet) note(text string) {
	s.y++
	s.write(smallStyle, left, text)
	s.y += 2
}

func (s *sheet) field(label, value string) {
	s.y++
	s.row(labelStyle, label, textStyle, value)
}

// finding is a field that a reader must not miss.
func (s *sheet) finding(label, value string) {
	s.y++
	s.row(labelStyle, label, findingStyle, value)
}

// remark explains the field above it.
func (s *sheet) remark(text string) { s.write(smallStyle, column, text) }

func (s *sheet) hash(label, hash string) { s.row(smallStyle, label, hashStyle, hash) }

func (s *sheet) row(labelStyle style, label string, valueStyle style, value string) {
	s.need(valueStyle.leading)
	s.draw(labelStyle, left, s.y, label)
	s.write(valueStyle, column, value)
}

// write sets any text between x and the right margin, and moves down past it.
func (s *sheet) write(st style, x float64, text string) { s.writeWithin(st, x, right, text) }

func (s *sheet) writeWithin(st style, x, edge float64, text string) {
	s.pdf.SetFont(st.font, "", st.size)
	for _, line := range wrap(printable(text), edge-x, s.pdf.GetStringWidth) {
		s.need(st.leading)
		s.draw(st, x, s.y, line)
		s.y += st.leading
	}
}

// draw sets one printable line whose top is at y.
func (s *sheet) draw(st style, x, y float64, line string) {
	s.pdf.SetFont(st.font, "", st.size)
	s.pdf.SetTextColor(st.grey, st.grey, st.grey)
	s.pdf.Text(x, y+0.75*st.leading, line)
}

// need starts a page unless this one has so much height left.
func (s *sheet) need(height float64) {
	if s.y+height > bottom {
		s.pdf.AddPage()
		s.y = top
	}
}

// finish puts a caption and a number at the foot of every page.
func (s *sheet) finish(caption string) ([]byte, error) {
	pages := s.pdf.PageCount()
	for page := 1; page <= pages; page++ {
		s.pdf.SetPage(page)
		s.draw(smallStyle, left, footer, printable(caption))
		number := fmt.Sprintf("Página %d de %d", page, pages)
		s.draw(smallStyle, right-s.pdf.GetStringWidth(number), footer, number)
	}
	var out bytes.Buffer
	err := s.pdf.Output(&out)
	return out.Bytes(), err
}
