package session

import (
	"net/url"
	"strings"
	"testing"
)

func serviceAt(t testing.TB, portalURL string) *Service {
	u, err := url.Parse(portalURL)
	if err != nil {
		t.Fatal(err)
	}
	return &Service{cfg: Config{PortalURL: u}}
}

func TestNextNamesAPageOfThePortal(t *testing.T) {
	t.Parallel()
	s := serviceAt(t, "https://muni.example/vecinos")
	for text, want := range map[string]string{
		"/":                                      "/",
		"/vecinos":                               "/",
		"/tramites/":                             "/tramites",
		"/vecinos/tramites?desde=1#arriba":       "/tramites?desde=1",
		"/vecinosdelsur":                         "/vecinosdelsur",
		"HTTPS://Muni.Example/vecinos/trámites":  "/tr%C3%A1mites",
		"/tramites?a=%0d%0aSet-Cookie:x&b=//x.y": "/tramites?a=%0D%0ASet-Cookie%3Ax&b=%2F%2Fx.y",
	} {
		if got, ok := s.Next(" " + text + "\n"); got != want || !ok {
			t.Errorf("Next(%q) = %q, %v; want %q", text, got, ok, want)
		}
	}
}

var elsewhere = []string{
	"", "tramites", "//evil.example", "///evil.example", `/\evil.example`, `\\evil.example`, "/%2Fevil.example", "/%5Cevil.example",
	"/\t/evil.example", "/%09/evil.example", "/a\r\nSet-Cookie: x", "/.//evil.example", "/a/..//evil.example", "/../otro", "/%2e%2e/otro", "/..",
	"/vecinos//evil.example", "/vecinos/../otro", "https://evil.example/vecinos", "https:evil.example", "https:/evil.example", "javascript:alert(1)",
	"https://muni.example.evil.example/vecinos", "https://muni.example@evil.example/vecinos", "https://x@muni.example/vecinos",
	"https://muni.example:8443/vecinos", "http://muni.example/vecinos", "https://muni.example//evil.example", "/" + strings.Repeat("a", maxNext),
}

func TestNextRefusesAnywhereElse(t *testing.T) {
	t.Parallel()
	for _, portalURL := range []string{"https://muni.example", "https://muni.example/vecinos"} {
		for _, text := range elsewhere {
			if got, ok := serviceAt(t, portalURL).Next(text); got != "/" || ok {
				t.Errorf("at %s, Next(%q) = %q, %v", portalURL, text, got, ok)
			}
		}
	}
	if got, ok := serviceAt(t, "https://muni.example/vecinos").Next("https://muni.example/otro"); ok {
		t.Errorf("another site on the same host gave %q", got)
	}
}

func FuzzNextStaysOnTheSite(f *testing.F) {
	for _, text := range elsewhere {
		f.Add(text)
	}
	sites := []*Service{serviceAt(f, "https://muni.example"), serviceAt(f, "https://muni.example/vecinos")}
	f.Fuzz(func(t *testing.T, text string) {
		for _, s := range sites {
			page, _ := s.Next(text)
			home := s.cfg.PortalURL
			resolved, err := home.Parse(home.Path + page)
			plain := !strings.ContainsFunc(page, func(r rune) bool { return r <= ' ' || r > '~' || r == '\\' })
			if err != nil || !plain || strings.HasPrefix(page, "//") || !strings.HasPrefix(resolved.String(), home.String()+"/") {
				t.Errorf("at %s, Next(%q) = %q", home, text, page)
			}
		}
	})
}
