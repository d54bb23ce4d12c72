package filing

import (
	"fmt"
	"slices"

	"github.com/gdi-portal/gdi-portal/portal/internal/base/fault"
)

// The codes of what can be wrong with a field of a [Request], for each face to
// word. A comment names the code's arguments.
const (
	FieldRequired      = "required"
	FieldEmpty         = "empty"
	FieldBlank         = "blank"
	FieldTooLong       = "too_long" // the most characters
	FieldHasNUL        = "has_nul"
	FieldConflicts     = "conflicts" // the field that it cannot go with
	FieldNotInCatalog  = "not_in_catalog"
	FieldNotCaseID     = "not_case_id"
	FieldNotNotice     = "not_notice"
	FieldOtherCase     = "other_case"
	FieldTooManyFiles  = "too_many_files" // the most files
	FieldTooLarge      = "too_large"      // the most MiB
	FieldNotBase64     = "not_base64"
	FieldBadExtension  = "bad_extension" // those allowed
	FieldWrongContent  = "wrong_content" // the extension that it does not fit
	FieldTypeHasNoForm = "type_has_no_form"
	FieldTypeTakesForm = "type_takes_form"
	FieldNotInForm     = "not_in_form"
	FieldNotText       = "not_text"
	FieldNotEmail      = "not_email"
	FieldNotNumber     = "not_number"
	FieldTooLow        = "too_low"  // the least
	FieldTooHigh       = "too_high" // the most
	FieldNotDate       = "not_date"
	FieldNotOption     = "not_option" // the options
	FieldNotBoolean    = "not_boolean"
	FieldIsFile        = "is_file"
	FieldRequiredFile  = "required_file"
)

// maxFaults keeps a refusal short.
const maxFaults = 50

// faults gathers the first thing that is wrong with each field, so that one
// answer names them all.
type faults []fault.Field

func (f *faults) add(name, code string, args ...string) {
	name = fmt.Sprintf("%.100s", name)
	if len(*f) < maxFaults && !slices.ContainsFunc(*f, func(field fault.Field) bool { return field.Name == name }) {
		*f = append(*f, fault.Field{Name: name, Code: code, Args: args})
	}
}
