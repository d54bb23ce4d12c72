package attachment

import (
	"archive/zip"
	"bytes"
	"compress/zlib"
	"errors"
	"fmt"
	"image"
	"io"
	"math/rand/v2"
	"os"
	"strings"
	"testing"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func fixture(name string) string { return string(must(os.ReadFile("testdata/" + name))) }

func sent(t *testing.T, use Use, files ...string) string {
	t.Helper()
	var srcs []Source
	for _, file := range files {
		srcs = append(srcs, strings.NewReader(file))
	}
	var out strings.Builder
	if err := Write(t.Context(), &out, use, srcs...); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

func pdfOf(objects ...string) string {
	return "%PDF-1.7\n1 0 obj\n" + strings.Join(objects, "\nendobj\n2 0 obj\n") + "\nendobj\n%%EOF\n"
}

func tree(pages int) string { return fmt.Sprintf("<< /Kids [3 0 R] /Count %d /Type /Pages >>", pages) }

func compressed(objects string) string {
	var b bytes.Buffer
	w := zlib.NewWriter(&b)
	must(io.WriteString(w, objects))
	must(0, w.Close())
	return "<</Type/ObjStm/Filter/FlateDecode>>stream\r\n" + b.String() + "\nendstream"
}

func zipOf(names ...string) string {
	var b strings.Builder
	w := zip.NewWriter(&b)
	for _, name := range names {
		must(io.WriteString(must(w.Create(name)), "<x/>"))
	}
	must(0, w.Close())
	return b.String()
}

func TestAFileIsTakenForWhatItIsOrRefusedWithTheCause(t *testing.T) {
	jpg, png, docx := jpegOf(quarters(1)), pngOf(quarters(1)), zipOf("[Content_Types].xml", "word/document.xml")
	frame := strings.Index(jpg, "\xff\xc0")
	const dxf = "  0\r\nSECTION\r\n  2\r\nHEADER\r\n"
	for _, c := range []struct {
		name, content      string
		embedded, imported any // the name as sent, or the refusal
	}{
		{"FOTO 1.JPG", jpg, "FOTO 1.jpg", "FOTO 1.pdf"},
		{"plano.pdf", png, "plano.png", "plano.pdf"},
		{"sticker.jpg", fixture("photo.webp"), "sticker.jpg", "sticker.pdf"},
		{"IMG_1.jpg", "\x00\x00\x00\x18ftypheic\x00\x00\x00\x00mif1heic", HEIC, HEIC},
		{"nada.pdf", "", Empty, Empty},
		{"cortada.jpg", jpg[:len(jpg)-20], Damaged, Damaged},
		{"cortada.png", png[:len(png)-20], Damaged, Damaged},
		{"cortada.webp", fixture("photo.webp")[:60], Damaged, Damaged},
		{"cortado.pdf", pdfOf(tree(1))[:40], Damaged, Damaged},
		{"cortado.pdf", "%PDF", Damaged, Damaged},
		{"cortado.docx", docx[:len(docx)-30], Damaged, NotPDFOrPhoto},
		{"enorme.jpg", jpg[:frame+5] + "\x40\x00\x40\x00" + jpg[frame+9:], TooManyPixels, TooManyPixels},
		{"larga.png", pngOf(image.NewGray(image.Rect(0, 0, maxSide+1, 1))), "larga.png", TooManyPixels},

		{"libro.pdf", pdfOf(tree(250)), "libro.pdf", "libro.pdf"},
		{"libro.pdf", pdfOf(tree(251), "<</Type/Pages/Parent 1 0 R/Count 9>>"), "libro.pdf", TooManyPages},
		{"comprimido.pdf", pdfOf(compressed("1 0 <</Title(a > b \\))/ID<0a>>>" + tree(251))), "comprimido.pdf", TooManyPages},
		{"recortado.pdf", pdfOf(tree(300)) + pdfOf(tree(2))[9:], "recortado.pdf", "recortado.pdf"},
		{"con anexo.pdf", pdfOf(tree(1), "<<>>stream\n"+pdfOf(tree(300), "<</Encrypt 5 0 R>>")+"endstream"), "con anexo.pdf", "con anexo.pdf"},
		{"descarga.php", "\r\n" + pdfOf(tree(1)), "descarga.pdf", "descarga.pdf"},
		{"resumen.pdf", pdfOf(tree(1), "trailer <</Root 1 0 R/Encrypt 5 0 R>>"), Protected, Protected},
		{"pesado.pdf", pdfOf(tree(1), strings.Repeat(" ", MaxPDFSize)), "pesado.pdf", TooLarge},
		{"factura.pdf", "<!DOCTYPE html><html>Su sesión venció</html>", UnknownType, UnknownType},

		{"nota.doc", docx, "nota.docx", NotPDFOrPhoto},
		{"clave.docx", "\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1" + strings.Repeat("\x00", 600), Protected, Protected},
		{"fotos.zip", zipOf("a.jpg"), UnknownType, UnknownType},
		{"padrón.CSV", "a\xf1o;importe\r\n2026;1.234,50\r\n", "padrón.csv", NotPDFOrPhoto},
		{"excel.csv", "\xff\xfea\x00\xf1\x00o\x00", "excel.csv", NotPDFOrPhoto},
		{"datos.txt", `<?xml version="1.0"?><a/>`, "datos.txt", NotPDFOrPhoto},
		{"plano.dxf", "999\nLibreCAD\n" + dxf, "plano.dxf", NotPDFOrPhoto},
		{"plano", dxf, "plano.dxf", NotPDFOrPhoto},
		{"plano.dxf", "AC1032\x00\x00\x00\x00\x00", DWG, DWG},

		{`C:\fakepath\DNI.jpeg`, jpg, "DNI.jpg", "DNI.pdf"},
		{"../../an\u0303o \"1\"\r\n\u202e<b>.jpg", jpg, "año 1 b.jpg", "año 1 b.pdf"},
		{"Nota 3.4.2026", jpg, "Nota 3.4.2026.jpg", "Nota 3.4.2026.pdf"},
		{"📷.jpg", jpg, "archivo.jpg", "archivo.pdf"},
		{strings.Repeat("ñ", 300), jpg, strings.Repeat("ñ", maxStem) + ".jpg", strings.Repeat("ñ", maxStem) + ".pdf"},
	} {
		for use, want := range map[Use]any{Embedded: c.embedded, Imported: c.imported} {
			file, err := Judge(t.Context(), use, c.name, strings.NewReader(c.content))
			if refusal, ok := want.(Refusal); ok {
				if !errors.Is(err, refusal) || refusal.Advice() == "" {
					t.Errorf("%q for use %d: got %+v, %v, want %v", c.name, use, file, err, refusal)
				}
				continue
			}
			if err != nil || file.Name != want {
				t.Errorf("%q for use %d: got %+v, %v, want %q", c.name, use, file, err, want)
				continue
			}
			_, extension := splitName(file.Name)
			if out := strings.NewReader(sent(t, use, c.content)); out.Size() != file.Size || !Fits(extension, out) {
				t.Errorf("%q for use %d: the %d bytes that are sent are not %+v", c.name, use, out.Size(), file)
			}
		}
	}
}

func TestAnEmbeddedFileChangesOnlyIfItMust(t *testing.T) {
	photo := withOrientation(jpegOf(quarters(6)), 6)
	for content, want := range map[string]string{photo: photo, "a\xf1o": "a\xf1o", "\xff\xfea\x00\xf1\x00o\x00": "\uFEFFaño"} {
		if got := sent(t, Embedded, content); got != want {
			t.Errorf("%.20q is sent as %.20q", content, got)
		}
	}
}

// failingSource cannot be read past its first bytes.
type failingSource struct{ *strings.Reader }

func (f failingSource) ReadAt(p []byte, offset int64) (int, error) {
	if offset+int64(len(p)) > headSize {
		return 0, os.ErrDeadlineExceeded
	}
	return f.Reader.ReadAt(p, offset)
}

func TestAFailingDiskIsNotBlamedOnTheFile(t *testing.T) {
	for _, content := range []string{jpegOf(quarters(1)), pdfOf(tree(1))} {
		src := failingSource{strings.NewReader(content + strings.Repeat(" ", 2*headSize))}
		if _, err := Judge(t.Context(), Imported, "a", src); !errors.Is(err, os.ErrDeadlineExceeded) {
			t.Errorf("%.4q: got %v", content, err)
		}
	}
}

func TestACorruptedFileIsTakenOrRefused(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	for _, whole := range []string{withOrientation(jpegOf(quarters(6)), 6), pngOf(quarters(1)), pdfOf(compressed(tree(3)), tree(3))} {
		for range 300 {
			content := []byte(whole)
			for range 3 {
				content[random.IntN(min(len(content), 300))] = byte(random.UintN(256))
			}
			_, err := Judge(t.Context(), Imported, "a", bytes.NewReader(content))
			if _, refused := errors.AsType[Refusal](err); err != nil && !refused {
				t.Fatalf("%q: %v", content, err)
			}
		}
	}
}
