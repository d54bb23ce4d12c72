package api

import (
	"cmp"
	"strings"

	"github.com/gdi-portal/gdi-portal/portal/internal/base/fault"
	"github.com/gdi-portal/gdi-portal/portal/internal/record/filing"
)

// fieldWords is the English for each code of a field's fault. {} stands for its arguments.
var fieldWords = map[string]string{
	filing.FieldRequired:      "is required",
	filing.FieldEmpty:         "is empty, which GDI refuses",
	filing.FieldBlank:         "is only white space, which only a text field may be; send null or leave it out",
	filing.FieldTooLong:       "must have at most {} characters",
	filing.FieldHasNUL:        "has a NUL character",
	filing.FieldConflicts:     "cannot go with {}",
	filing.FieldNotInCatalog:  "is not in the catalogue",
	filing.FieldNotCaseID:     "must be the case's UUID, not its number",
	filing.FieldNotNotice:     "is not the id of one of this citizen's notices",
	filing.FieldOtherCase:     "is not the case of the notice in in_reply_to; leave it out",
	filing.FieldTooManyFiles:  "has more than the {} files that GDI takes",
	filing.FieldTooLarge:      "is over the {} MiB that GDI takes",
	filing.FieldNotBase64:     "is not standard base64",
	filing.FieldBadExtension:  "must end in one of: {}",
	filing.FieldWrongContent:  "is not the content of a .{} file",
	filing.FieldTypeHasNoForm: "cannot be given: this document type has no form",
	filing.FieldTypeTakesForm: "cannot be given: this document type takes form_data",
	filing.FieldNotInForm:     "is not a field of this form",
	filing.FieldNotText:       "must be a text",
	filing.FieldNotEmail:      "is not an e-mail address such as name@example.org",
	filing.FieldNotNumber:     "must be a number, with a point for decimals and no thousands separator",
	filing.FieldTooLow:        "must be at least {}",
	filing.FieldTooHigh:       "must be at most {}",
	filing.FieldNotDate:       "must be a date as YYYY-MM-DD, from 1900 to 2200",
	filing.FieldNotOption:     "must be one of: {}",
	filing.FieldNotBoolean:    "must be true or false",
	filing.FieldIsFile:        "must be null or absent; attach files in embedded_files",
	filing.FieldRequiredFile:  "is a required file, which GDI's API cannot take, so this document type cannot be filed",
}

// wordField says what is wrong with a field: by its code or, with none, as its message has it.
func wordField(f fault.Field) string {
	return cmp.Or(strings.ReplaceAll(fieldWords[f.Code], "{}", strings.Join(f.Args, ", ")), f.Message, f.Code)
}
