package procedure

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/gdi-portal/gdi-portal/portal/internal/base/fault"
)

// The codes of a value that is wrong in itself. Not even the editor keeps one.
const (
	Missing     = "required"
	TooLong     = "too_long" // the most characters
	TooMany     = "too_many" // the most items
	TooLarge    = "definition_too_large"
	BadType     = "bad_field_type"
	BadOptions  = "bad_options"
	BadLimit    = "bad_limit"
	BadPosition = "bad_position"
)

// The codes of parts that do not fit each other, or GDI's catalogue. The editor
// keeps such a definition, but it cannot be published. The argument is the
// title, label or name of what is at fault.
const (
	UnknownType        = "unknown_type"
	UnknownTemplate    = "unknown_template"
	UnknownField       = "unknown_field"
	UnfileableType     = "unfileable_type"
	FileField          = "file_field"
	NoOptions          = "no_options"
	NoFields           = "no_fields"
	EmptyStep          = "empty_step"
	LeftOut            = "left_out"
	OnlyConditional    = "only_conditional"
	BadName            = "bad_name"
	ReservedName       = "reserved_name"
	RepeatedName       = "repeated_name"
	ConditionUnknown   = "condition_unknown"
	ConditionLater     = "condition_later"
	ConditionUnsuited  = "condition_unsuited"
	ConditionNotOption = "condition_not_option"
	TooManyEmbedded    = "too_many_embedded"
	PartNotImported    = "part_not_imported"
)

// wrongValues has the English of the first kind of code, and misfits of the
// second. {} stands for the argument.
var (
	wrongValues = map[string]string{
		Missing:     "is required",
		TooLong:     "must have at most {} characters",
		TooMany:     "must have at most {} items",
		TooLarge:    "make the definition larger than {} KiB",
		BadType:     "must be text, textarea, email, number, date, select or boolean; a file is asked for in attachments",
		BadOptions:  "must be given for a select, none of them blank, repeated or over {} characters",
		BadLimit:    "is out of range: min cannot exceed max, and max_length goes from 1 to {}",
		BadPosition: "is not among the procedure's",
	}
	misfits = map[string]string{
		UnknownType:        "names {}, which is not among GDI's document types",
		UnknownTemplate:    "is not among GDI's case templates",
		UnknownField:       "names {}, which is not a field of GDI's form",
		UnfileableType:     "has a form that requires the file {}, which GDI's API cannot take, so it can never be filed",
		FileField:          "names {}, a file field, which GDI's API cannot take; ask for it in attachments",
		NoOptions:          "names {}, a select to which GDI gives no options",
		NoFields:           "must ask at least one field: GDI refuses an empty form",
		EmptyStep:          "must have at least one field",
		LeftOut:            "leave out {}, which GDI requires",
		OnlyConditional:    "names {}, which GDI requires, so it cannot be in a step with a condition",
		BadName:            "must be a letter and up to 63 more letters, digits, _ or -",
		ReservedName:       "is {}, a name that the form's pages use for themselves",
		RepeatedName:       "repeats {}; fields and attachments each need a name of their own",
		ConditionUnknown:   "is not a field of this procedure",
		ConditionLater:     "must be a field of an earlier step",
		ConditionUnsuited:  "must be a select or a boolean",
		ConditionNotOption: "is not one of that field's options",
		TooManyEmbedded:    "embed more than the {} files that GDI takes; give some a document_type_acronym",
		PartNotImported:    "must be an imported type: one with no form, other than the procedure's own",
	}
)

// maxProblems keeps a refusal short.
const maxProblems = 50

// problems gathers what is wrong with a definition, each by its path in the JSON.
type problems []fault.Field

func (p *problems) add(path, code, arg string) {
	arg = fmt.Sprintf("%.200s", arg)
	message := strings.ReplaceAll(wrongValues[code]+misfits[code], "{}", arg)
	*p = append(*p, fault.Field{Name: path, Code: code, Message: message, Args: []string{arg}})
}

// addField names a field in the message, for programmers, and labels it in the argument, for staff.
func (p *problems) addField(path, code string, f Field) {
	p.add(path, code, f.Name)
	(*p)[len(*p)-1].Args = []string{cmp.Or(f.Label, f.Name)}
}

func (p *problems) required(path, text string, limit int) {
	if text == "" {
		p.add(path, Missing, "")
	}
	p.optional(path, text, limit)
}

func (p *problems) optional(path, text string, limit int) {
	if utf8.RuneCountInString(text) > limit {
		p.add(path, TooLong, strconv.Itoa(limit))
	}
}

func (p *problems) atMost(path string, count, limit int) {
	if count > limit {
		p.add(path, TooMany, strconv.Itoa(limit))
	}
}

// withoutMisfits returns the wrong values, and the misfits whose codes are kept.
func (p *problems) withoutMisfits(kept ...string) problems {
	return slices.DeleteFunc(slices.Clone(*p), func(f fault.Field) bool { return misfits[f.Code] != "" && !slices.Contains(kept, f.Code) })
}

// refusal is nil if there are no problems.
func refusal(p problems) error {
	if len(p) == 0 {
		return nil
	}
	return fault.Invalid(p[:min(len(p), maxProblems)]...)
}
