package gditext

import "testing"

func TestUnescape(t *testing.T) {
	for text, want := range map[string]string{
		"Pérez &amp; Hijos":     "Pérez & Hijos",
		"&lt;b&gt;O&#x27;Neill": "<b>O'Neill",
		"&amp;lt;":              "&lt;",
		"Obras&notas & más":     "Obras&notas & más",
	} {
		if got := Unescape(text); got != want {
			t.Errorf("Unescape(%q) = %q, want %q", text, got, want)
		}
	}
}
