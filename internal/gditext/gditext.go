// Package gditext reads the names and references that GDI writes.
package gditext

import "strings"

var entities = strings.NewReplacer(
	"&amp;", "&", "&lt;", "<", "&gt;", ">", "&nbsp;", "\u00a0", "&quot;", `"`, "&#39;", "'", "&#x27;", "'",
)

// Unescape undoes, once, the HTML escaping that GDI applies to the text it
// stores. The result is plain text, to be escaped wherever it is shown.
//
// Only the entities that an escaper writes are decoded. Not all of GDI's text
// is escaped, and html.UnescapeString would turn "Obras&notas" into "Obras¬as".
func Unescape(text string) string {
	if !strings.Contains(text, "&") { // the replacer would copy it twice
		return text
	}
	return entities.Replace(text)
}
