package gdiclient

import "github.com/gdi-portal/gdi-portal/internal/gditext"

// unescape decodes the names, references and labels in a reply, which GDI
// stores HTML-escaped. What a request must repeat exactly, such as a field's
// name and options, stays as it came.
//
// This is not left to UnmarshalJSON, so that a value stored as JSON and read
// back is not decoded a second time.
func unescape(reply any) {
	switch r := reply.(type) {
	case *Citizen:
		unescapeTexts(&r.FullName)
	case *Document:
		unescapeTexts(&r.Reference)
	case *Case:
		unescapeTexts(&r.Reference, &r.TemplateName)
		unescapeEach(r.Documents)
	case *CaseDocument:
		unescapeTexts(&r.Reference)
	case *DocumentType:
		unescapeTexts(&r.Name, &r.Description)
	case *Field:
		unescapeTexts(&r.Label, &r.Placeholder)
	case *CaseTemplate:
		unescapeTexts(&r.TypeName, &r.Description)
	case *casesReply:
		unescapeEach(r.List.items)
	case *documentTypesReply:
		unescapeEach(r.List.items)
	case *fieldsReply:
		unescapeEach(r.List.items)
	case *caseTemplatesReply:
		unescapeEach(r.List.items)
	}
}

func unescapeEach[T any](items []T) {
	for i := range items {
		unescape(&items[i])
	}
}

func unescapeTexts(texts ...*string) {
	for _, text := range texts {
		*text = gditext.Unescape(*text)
	}
}
