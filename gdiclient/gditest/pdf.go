package gditest

import (
	"bytes"
	"fmt"
	"io"
	"strings"
	"time"
	"unicode"

	"codeberg.org/go-pdf/fpdf"
)

// PDF returns the bytes that a link to the document yields, which stay the same
// until [Simulator.Reseal]. It fails unless the document is signed.
func (s *Simulator) PDF(documentID string) (io.Reader, error) {
	pdf, _, err := s.openPDF(documentID)
	return pdf, err
}

// Reseal changes the bytes of a document's PDF, as GDI does when it adds a
// timestamp. It fails unless the document is signed.
func (s *Simulator) Reseal(documentID string) error {
	s.lock()
	defer s.mu.Unlock()
	d, err := s.signedDocument(documentID)
	if err != nil {
		return err
	}
	d.seals++
	return nil
}

func (s *Simulator) signedDocument(id string) (*document, error) {
	d := s.documents[strings.ToLower(id)]
	if d == nil || d.Status != Signed {
		return nil, fmt.Errorf("no signed document has id %q", id)
	}
	return d, nil
}

func (s *Simulator) openPDF(id string) (pdf io.Reader, size int64, err error) {
	s.lock()
	d, err := s.signedDocument(id)
	if err != nil {
		s.mu.Unlock()
		return nil, 0, err
	}
	snapshot := *d
	s.mu.Unlock()

	page, err := snapshot.render()
	if err != nil {
		return nil, 0, fmt.Errorf("making the PDF of document %s: %w", id, err)
	}
	pdf, size = pad(page, snapshot.pdfSize)
	return pdf, size, nil
}

// render draws a one-page PDF that depends on nothing but d.
func (d *document) render() ([]byte, error) {
	pdf := fpdf.New("P", "mm", "A4", "")
	pdf.SetCatalogSort(true)
	pdf.SetCreationDate(d.signedAt)
	pdf.SetModificationDate(d.signedAt.Add(time.Duration(d.seals) * time.Second))
	pdf.SetMargins(25, 25, 25)
	pdf.AddPage()
	toCP1252 := pdf.UnicodeTranslatorFromDescriptor("")
	paragraph := func(style string, size float64, text string) {
		printable := strings.Join(strings.FieldsFunc(text, unicode.IsControl), " ")
		pdf.SetFont("Helvetica", style, size)
		pdf.MultiCell(0, size/2, toCP1252(printable), "", "L", false)
		pdf.Ln(6)
	}
	paragraph("", 12, municipalityName)
	paragraph("B", 18, d.OfficialNumber)
	paragraph("", 14, d.Reference)
	paragraph("", 10, "Firmado el "+d.signedAt.Format("02/01/2006 a las 15:04 UTC")+". Documento "+d.ID+".")
	paragraph("", 10, "Generado por un simulador: no tiene validez legal.")
	var out bytes.Buffer
	err := pdf.Output(&out)
	return out.Bytes(), err
}

// pad streams pdf grown to size bytes. The padding is white space between the
// trailer and the closing startxref, where it moves no object and leaves the
// end of the file as readers expect it.
func pad(pdf []byte, size int64) (io.Reader, int64) {
	size = max(size, int64(len(pdf)))
	end := bytes.LastIndex(pdf, []byte("startxref"))
	padding := io.LimitReader(blankLines{}, size-int64(len(pdf)))
	return io.MultiReader(bytes.NewReader(pdf[:end]), padding, bytes.NewReader(pdf[end:])), size
}

type blankLines struct{}

func (blankLines) Read(p []byte) (int, error) {
	for i := range p {
		p[i] = '\n'
	}
	return len(p), nil
}
