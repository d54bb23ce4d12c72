package attachment

import "fmt"

// Refusal is why a file cannot be attached. Its value is a code.
type Refusal string

// The refusals.
const (
	Empty         Refusal = "file_empty"
	Damaged       Refusal = "file_damaged"
	UnknownType   Refusal = "file_unknown_type"
	NotPDFOrPhoto Refusal = "file_not_pdf_or_photo"
	HEIC          Refusal = "file_heic"
	DWG           Refusal = "file_dwg"
	Protected     Refusal = "file_protected"
	TooManyPages  Refusal = "file_too_many_pages"
	TooManyPixels Refusal = "file_too_many_pixels"
	TooLarge      Refusal = "file_too_large"
)

func (r Refusal) Error() string { return "attachment: " + string(r) }

// Advice tells a citizen what is wrong and what to do about it, in Spanish.
func (r Refusal) Advice() string { return advice[r] }

var advice = map[Refusal]string{
	Empty:         "El archivo está vacío. Fijate que se abra en tu equipo y volvé a elegirlo.",
	Damaged:       "El archivo está incompleto o dañado. Volvé a descargarlo o a guardarlo, o sacá la foto de nuevo.",
	UnknownType:   "No podemos recibir este tipo de archivo. Guardalo como PDF, o subí una foto en JPG o PNG.",
	NotPDFOrPhoto: "Acá va un PDF o una foto. Abrí el archivo, guardalo como PDF y subí esa copia.",
	HEIC: "La foto está en formato HEIC, que no podemos recibir. Subí una captura de pantalla de la foto, o sacala de nuevo en JPG: " +
		"en un iPhone, elegí «Más compatible» en Configuración, Cámara, Formatos.",
	DWG:          "El plano está en formato DWG, que no podemos recibir. Exportalo como PDF y subí esa copia.",
	Protected:    "El archivo tiene contraseña o está protegido contra cambios. Abrilo, elegí Imprimir y «Guardar como PDF», y subí esa copia.",
	TooManyPages: fmt.Sprintf("El PDF tiene más de %d páginas. Subí solo las que hacen falta.", MaxPages),
	TooManyPixels: fmt.Sprintf("La imagen tiene demasiada resolución: recibimos hasta %d megapíxeles en JPG y %d en PNG o WebP. Achicala o guardala como PDF.",
		maxJPEGPixels/megapixel, maxDecodedPixels/megapixel),
	TooLarge: fmt.Sprintf("El archivo pesa más de %d MB. Escanealo o sacá la foto con menos calidad.", MaxPDFSize>>20),
}
