package filing

import (
	"strings"

	"github.com/gdi-portal/gdi-portal/gdiclient"
	"github.com/gdi-portal/gdi-portal/portal/internal/base/fault"
)

// CheckAnswer holds one text against its field as a whole request is held, so
// that a form can refuse it where it was typed. A blank text is no answer. The
// fault has the field's name and a code.
func CheckAnswer(field gdiclient.Field, text string) (Answer, *fault.Field) {
	r := Request{FormData: map[string]Answer{}}
	if strings.TrimSpace(text) != "" {
		r.FormData[field.Name] = Text(text)
	}
	var bad faults
	if r.checkForm(&bad, []gdiclient.Field{field}); bad != nil {
		bad[0].Name = field.Name
		return Answer{}, &bad[0]
	}
	return r.FormData[field.Name], nil
}

// String is the answer's text, or its number or boolean as JSON writes it.
func (a Answer) String() string { return a.text }
