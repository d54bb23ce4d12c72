package view

import (
	"fmt"
	"html/template"
	"regexp"
	"strconv"
	"strings"

	"github.com/gdi-portal/gdi-portal/portal/internal/base/attachment"
	"github.com/gdi-portal/gdi-portal/portal/internal/base/fold"
	"github.com/gdi-portal/gdi-portal/portal/internal/record/procedure"
)

// maxRadios is the most options that are all shown at once.
const maxRadios = 6

// Question is a procedure's field or attachment, ready to show. The template
// "questions" shows a list of them, for citizens and in the editor's preview alike.
type Question struct {
	// Control is input, textarea, radios, select or file.
	Control             string
	ID, Name, Label     string
	Help, Hint          string
	Required            bool
	Value, Placeholder  string
	Options             []Option
	Keyboard            Keyboard
	Error               template.HTML
	Accept, DescribedBy string
}

// Option is one answer of several, as it is sent and as it is read.
type Option struct{ Value, Text string }

// Keyboard is the attributes by which a phone helps to type an answer.
type Keyboard struct{ Type, Mode, Autocomplete string }

// keyboards are for text fields, which GDI does not tell apart but by their names.
var keyboards = []struct {
	name *regexp.Regexp
	Keyboard
}{
	{regexp.MustCompile(`\b(tel|telefono|celular|whatsapp)\b`), Keyboard{"tel", "", "tel"}},
	{regexp.MustCompile(`\b(correo|email|mail)\b`), Keyboard{"text", "email", "email"}},
	{regexp.MustCompile(`\b(dni|cuil|cuit|cbu|cvu)\b`), Keyboard{"text", "numeric", ""}},
	{regexp.MustCompile(`\b(cp|postal)\b`), Keyboard{"text", "", "postal-code"}},
	{regexp.MustCompile(`\b(domicilio|direccion)\b`), Keyboard{"text", "", "address-line1"}},
	{regexp.MustCompile(`\b(localidad|ciudad)\b`), Keyboard{"text", "", "address-level2"}},
	{regexp.MustCompile(`^(titular|solicitante|nombre completo|nombre (y )?apellido|apellido (y )?nombre)$`), Keyboard{"text", "", "name"}},
	{regexp.MustCompile(`^apellidos?$`), Keyboard{"text", "", "family-name"}},
	{regexp.MustCompile(`^nombres?$`), Keyboard{"text", "", "given-name"}},
}

// Questions returns the fields of one of v's steps, with what form holds and what is wrong with it.
func Questions(v procedure.Version, step int, form Form) (questions []Question) {
	for _, f := range v.Steps[step].Fields {
		q := Question{Control: "input", Name: f.Name, Label: f.Label, Help: f.Help, Required: f.Required, Placeholder: f.Placeholder}
		// Numbers and dates are text, so that a browser neither drops nor reinterprets what was typed.
		switch q.Keyboard.Type = "text"; f.Type {
		case procedure.Textarea:
			q.Control, q.Hint = "textarea", lengthHint(f)
		case procedure.Email:
			q.Keyboard = Keyboard{"email", "", "email"}
		case procedure.Number:
			q.Hint = rangeHint(f)
			if f.Min == nil || *f.Min >= 0 { // that keyboard may have no minus sign
				q.Keyboard.Mode = "decimal"
			}
		case procedure.Date:
			q.Keyboard.Mode, q.Hint = "numeric", "Día, mes y año, con o sin barras. Por ejemplo: 27/03/2026."
		case procedure.Select, procedure.Boolean:
			if q.Control, q.Options = "radios", Options(v, f); len(q.Options) > maxRadios {
				q.Control = "select"
			}
		default:
			q.Keyboard, q.Hint = keyboardFor(f.Name), lengthHint(f)
		}
		questions = append(questions, q.in(form))
	}
	return questions
}

// Upload returns the question that asks for an attachment.
func Upload(a procedure.Attachment, form Form) Question {
	q := Question{
		Control: "file", Name: a.Name, Label: a.Label, Help: a.Help, Required: a.Required,
		Hint: "Un PDF, o una foto de cada hoja (JPG o PNG).", Accept: attachment.Accept(attachment.Imported),
	}
	if !a.IsPart() {
		q.Hint = "Un PDF, una foto (JPG o PNG), un documento, una planilla o un plano DXF."
		q.Accept = attachment.Accept(attachment.Embedded)
	}
	q.Hint += fmt.Sprintf(" Hasta %d MB.", attachment.MaxPDFSize>>20)
	return q.in(form)
}

func (q Question) in(form Form) Question {
	q.ID, q.Value, q.Error = controlID(q.Name), form.Value(q.Name), form.Error(q.Name)
	if q.Help != "" || q.Hint != "" {
		q.DescribedBy = q.ID + "-ayuda"
	}
	if q.Error != "" {
		q.DescribedBy = strings.TrimSpace(q.DescribedBy + " " + q.ID + "-error")
	}
	return q
}

// Options returns the answers that a select or a boolean of v's has.
func Options(v procedure.Version, f procedure.Field) (options []Option) {
	if f.Type == procedure.Boolean {
		return []Option{{procedure.Yes, "Sí"}, {procedure.No, "No"}}
	}
	for _, option := range f.Choices() {
		options = append(options, Option{option, v.OptionText(option)})
	}
	return options
}

// ConditionText words a condition of v's, to follow "si". It is empty for none.
func ConditionText(v procedure.Version, when *procedure.Condition) string {
	if when == nil {
		return ""
	}
	f, step := v.Field(when.Field)
	if step < 0 {
		f.Label = when.Field
	}
	answer := string(when.Equals)
	for _, option := range Options(v, f) {
		if option.Value == string(when.Equals) {
			answer = option.Text
		}
	}
	return fmt.Sprintf("en «%s» la respuesta es «%s»", f.Label, answer)
}

func keyboardFor(name string) Keyboard {
	name = strings.NewReplacer("_", " ", "-", " ").Replace(fold.Text(name))
	for _, k := range keyboards {
		if k.name.MatchString(name) {
			return k.Keyboard
		}
	}
	return Keyboard{Type: "text"}
}

// lengthHint stands in for maxlength, which would cut a pasted text without a word.
func lengthHint(f procedure.Field) string {
	if f.MaxLength <= 0 {
		return ""
	}
	return fmt.Sprintf("Hasta %d caracteres.", f.MaxLength)
}

func rangeHint(f procedure.Field) string {
	switch {
	case f.Min != nil && f.Max != nil:
		return fmt.Sprintf("Un número entre %s y %s.", Decimal(*f.Min), Decimal(*f.Max))
	case f.Max != nil:
		return fmt.Sprintf("Un número, hasta %s.", Decimal(*f.Max))
	case f.Min != nil && *f.Min != 0:
		return fmt.Sprintf("Un número, desde %s.", Decimal(*f.Min))
	}
	return "Un número. Si tiene decimales, usá la coma."
}

// Decimal writes a number with a comma for its decimals, and no separator of thousands.
func Decimal(n float64) string {
	return strings.Replace(strconv.FormatFloat(n, 'f', -1, 64), ".", ",", 1)
}
