package gdiclient

import (
	"context"
	"encoding/json"
	"math"
	"net/http"
	"strconv"
	"strings"
)

// DocumentType is a kind of document that citizens may file.
type DocumentType struct {
	ID          int    `json:"id"`
	Name        string `json:"name"`
	Acronym     string `json:"acronym"`
	Description string `json:"description"`
	// HasFields is true if it is filed as a form: see [Client.DocumentFields].
	HasFields bool `json:"has_fields"`
}

// Field is one field of a form.
type Field struct {
	Name string `json:"name"`
	// Type is text, textarea, email, number, date, select, boolean or file.
	Type     string `json:"type"`
	Label    string `json:"label"`
	Required bool   `json:"required"`
	// Min and Max are nil, and MaxLength 0, where GDI's default applies.
	Min       *float64 `json:"min,omitempty"`
	Max       *float64 `json:"max,omitempty"`
	MaxLength int      `json:"max_length,omitempty"`
	Options   []string `json:"options,omitempty"`
	// Placeholder is a hint to show in the empty field.
	Placeholder string `json:"placeholder,omitempty"`
}

// UnmarshalJSON takes a limit written as a number or a numeric string, and any
// other as no limit: forms are defined by each municipality.
func (f *Field) UnmarshalJSON(data []byte) error {
	type plain Field
	v := struct {
		*plain
		Min       json.RawMessage `json:"min"`
		Max       json.RawMessage `json:"max"`
		MaxLength json.RawMessage `json:"max_length"`
	}{plain: (*plain)(f)}
	err := json.Unmarshal(data, &v)
	f.Min, f.Max = limit(v.Min), limit(v.Max)
	if n := limit(v.MaxLength); n != nil {
		f.MaxLength = int(*n)
	}
	return err
}

func limit(value json.RawMessage) *float64 {
	n, err := strconv.ParseFloat(strings.Trim(string(value), `"`), 64)
	if err != nil || math.IsNaN(n) || math.IsInf(n, 0) {
		return nil
	}
	return &n
}

// CaseTemplate is a kind of case that citizens may open.
type CaseTemplate struct {
	ID          string `json:"id"`
	TypeName    string `json:"type_name"`
	Acronym     string `json:"acronym"`
	Description string `json:"description"`
}

// list is the list in a reply. It tells an empty or null one from an absent one.
type list[T any] struct {
	items   []T
	present bool
}

func (l *list[T]) UnmarshalJSON(data []byte) error {
	l.present = true
	return json.Unmarshal(data, &l.items)
}

type documentTypesReply struct {
	List list[DocumentType] `json:"document_types"`
}

func (r documentTypesReply) complete() bool { return r.List.present }

type fieldsReply struct {
	List list[Field] `json:"field_definitions"`
}

func (r fieldsReply) complete() bool { return r.List.present }

type caseTemplatesReply struct {
	List list[CaseTemplate] `json:"case_templates"`
}

func (r caseTemplatesReply) complete() bool { return r.List.present }

// DocumentTypes returns the kinds of document that citizens may file.
func (c *Client) DocumentTypes(ctx context.Context) ([]DocumentType, error) {
	r, err := do[documentTypesReply](ctx, c, request{op: "DocumentTypes", method: http.MethodGet, path: []string{"document-types"}})
	return r.List.items, err
}

// DocumentFields returns a document type's form. A type without one is [KindNotFound].
func (c *Client) DocumentFields(ctx context.Context, typeID int) ([]Field, error) {
	r, err := do[fieldsReply](ctx, c, request{
		op: "DocumentFields", method: http.MethodGet, path: []string{"document-types", strconv.Itoa(typeID), "fields"},
	})
	return r.List.items, err
}

// CaseTemplates returns the kinds of case that citizens may open.
func (c *Client) CaseTemplates(ctx context.Context) ([]CaseTemplate, error) {
	r, err := do[caseTemplatesReply](ctx, c, request{op: "CaseTemplates", method: http.MethodGet, path: []string{"case-templates"}})
	return r.List.items, err
}
