package view

import (
	"strings"
	"testing"
)

func TestASummaryCarriesNoScriptImageOrUnsafeLink(t *testing.T) {
	for source, want := range map[string]string{
		"# Qué es\n- **uno**":                        "<h2>Qué es</h2><ul><li><strong>uno</strong></li></ul>",
		"[ver](https://example.org/?a=\"b)":          `<p><a href="https://example.org/?a=%22b">ver</a></p>`,
		"<script>alert(1)</script>":                  "<p>&lt;script&gt;alert(1)&lt;/script&gt;</p>",
		"![un *mapa*](https://example.org/a.png)":    "<p>un <em>mapa</em></p>",
		"[a](JavaScript:alert(1)) [b](data:,x)":      "<p>a b</p>",
		"[a](java&#115;cript:x) [b](//example.org)":  "<p>a b</p>",
		"<javascript:alert(1)>":                      "<p>&lt;javascript:alert(1)&gt;</p>",
		"Pegado de un documento:\n\n    con sangría": "<p>Pegado de un documento:</p><p>con sangría</p>",
	} {
		if got := strings.ReplaceAll(string(markdown(source)), "\n", ""); got != want {
			t.Errorf("%q gives %s, want %s", source, got, want)
		}
	}
}
