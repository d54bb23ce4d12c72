package gditest

import (
	"net/http"
	"strconv"
)

// What the catalogue holds. There are more case templates than this one.
const (
	// PlainType is the acronym of the document type that takes content_html.
	PlainType = "PROV"
	// FormType is the acronym of the document type that takes form_data. It
	// requires "titular" (text), "monto" (a number, from 0), "fecha_pago" (a
	// date) and "medio" (Efectivo, Transferencia or Débito), and has optional
	// fields of the other types.
	FormType = "PAGO"
	// OptionalFormType is the acronym of a form that requires nothing. It has
	// "comentario" (text), "puntaje" (a number with no limits) and "correo".
	OptionalFormType = "ENCU"
	// FileFormType is the acronym of a form that can never be filed, since it
	// requires a file, "plano". It also has "detalle" (text).
	FileFormType = "PLANO"
	// ImportedType is the acronym of the document type that takes pdf_base64.
	ImportedType = "IFGRA"
	// CaseTemplateID is the ID of the first case template.
	CaseTemplateID = "5a1c0de0-0000-4000-8000-000000000001"
)

type documentType struct {
	ID          int    `json:"id"`
	Name        string `json:"name"`
	Acronym     string `json:"acronym"`
	Description string `json:"description"`
	HasFields   bool   `json:"has_fields"`

	content string // the request's field that carries it
	fields  []field
}

type field struct {
	Name      string   `json:"name"`
	Type      string   `json:"type"`
	Label     string   `json:"label"`
	Required  bool     `json:"required"`
	Min       *float64 `json:"min,omitempty"`
	Max       *float64 `json:"max,omitempty"`
	MaxLength int      `json:"max_length,omitempty"`
	Options   []string `json:"options,omitempty"`

	Placeholder string `json:"placeholder,omitempty"`
}

var documentTypes = []documentType{
	{ID: 3, Name: "Providencia", Acronym: PlainType, Description: "Nota o solicitud en texto libre", content: "content_html"},
	{ID: 6, Name: "Informe Gráfico Importado", Acronym: ImportedType, Description: "Un PDF ya armado", content: "pdf_base64"},
	{
		ID: 16, Name: "Constancia de Pago", Acronym: FormType, Description: "Declaración del pago de una tasa",
		HasFields: true, content: "form_data",
		fields: []field{
			{Name: "titular", Type: "text", Label: "Titular", Required: true, MaxLength: 80},
			{Name: "monto", Type: "number", Label: "Monto", Required: true, Min: new(0.0)},
			{Name: "fecha_pago", Type: "date", Label: "Fecha de pago", Required: true},
			{Name: "medio", Type: "select", Label: "Medio de pago", Required: true, Options: []string{"Efectivo", "Transferencia", "Débito"}},
			{Name: "cuotas", Type: "number", Label: "Cuotas", Min: new(1.0), Max: new(12.0)},
			{Name: "correo", Type: "email", Label: "Correo electrónico", Placeholder: "nombre@example.com"},
			{Name: "observaciones", Type: "textarea", Label: "Observaciones"},
			{Name: "jubilado", Type: "boolean", Label: "Es jubilado"},
			{Name: "comprobante", Type: "file", Label: "Comprobante"},
		},
	},
	{
		ID: 17, Name: "Encuesta de Atención", Acronym: OptionalFormType, Description: "Opinión sobre un trámite",
		HasFields: true, content: "form_data",
		fields: []field{
			{Name: "comentario", Type: "text", Label: escape("Quejas & sugerencias")},
			{Name: "puntaje", Type: "number", Label: "Puntaje"},
			{Name: "correo", Type: "email", Label: "Correo electrónico"},
		},
	},
	{
		ID: 18, Name: "Presentación de Plano", Acronym: FileFormType, Description: "Un plano y su detalle",
		HasFields: true, content: "form_data",
		fields: []field{
			{Name: "detalle", Type: "text", Label: "Detalle"},
			{Name: "plano", Type: "file", Label: "Plano", Required: true},
		},
	},
}

type caseTemplate struct {
	ID          string `json:"id"`
	TypeName    string `json:"type_name"`
	Acronym     string `json:"acronym"`
	Description string `json:"description"`
}

var caseTemplates = []caseTemplate{
	{CaseTemplateID, "Permiso de Obra", "OBRA", "Construcción, ampliación o demolición"},
	{"5a1c0de0-0000-4000-8000-000000000002", "Habilitación Comercial", "HABCOM", "Apertura de un comercio"},
	{"5a1c0de0-0000-4000-8000-000000000003", "Reclamo Vecinal", "RECL", "Arbolado, alumbrado y vía pública"},
}

func (*Simulator) getDocumentTypes(*call) reply {
	return answer(http.StatusOK, map[string][]documentType{"document_types": documentTypes})
}

func (*Simulator) getFields(c *call) reply {
	for _, t := range documentTypes {
		if t.HasFields && strconv.Itoa(t.ID) == c.PathValue("id") {
			return answer(http.StatusOK, struct {
				ID     int     `json:"document_type_id"`
				Fields []field `json:"field_definitions"`
			}{t.ID, t.fields})
		}
	}
	return refuse(http.StatusNotFound, "Tipo de documento no encontrado o sin formulario")
}

func (*Simulator) getCaseTemplates(*call) reply {
	return answer(http.StatusOK, map[string][]caseTemplate{"case_templates": caseTemplates})
}
