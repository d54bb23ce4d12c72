package webhook_test

import (
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/gdi-portal/gdi-portal/webhook"
)

var signedAt = time.Unix(1793715612, 0)

func clock(t time.Time) func() time.Time { return func() time.Time { return t } }

func sample(t testing.TB, name string) []byte {
	t.Helper()
	data, err := os.ReadFile(filepath.Join("testdata", name))
	if err != nil {
		t.Fatal(err)
	}
	return data
}

func TestKnownAnswers(t *testing.T) {
	t.Parallel()
	var answers []struct {
		Scheme, Name, Secret, Path, Header string
		BodyFile                           string `json:"body_file"`
		Now                                int64
		Valid                              bool
	}
	if err := json.Unmarshal(sample(t, "signatures.json"), &answers); err != nil || len(answers) == 0 {
		t.Fatalf("read %d answers: %v", len(answers), err)
	}
	for _, a := range answers {
		schemes := []webhook.Scheme{webhook.Notificado(), webhook.Portal()}
		if a.Scheme == "gdi" {
			schemes = []webhook.Scheme{webhook.GDI(a.Path)}
		}
		for _, scheme := range schemes {
			body := sample(t, a.BodyFile)
			v := webhook.Verifier{Scheme: scheme, Secrets: []string{a.Secret}, Now: clock(time.Unix(a.Now, 0))}
			if err := v.Verify(a.Header, body); (err == nil) != a.Valid {
				t.Errorf("%s, %s: Verify = %v, want valid = %t", scheme.Header(), a.Name, err, a.Valid)
			}
			secrets := []string{a.Secret, ""}
			switch a.Name {
			case "rotation, new secret":
				secrets[1] = "whsec_ejemplo_anterior"
			case "plain", "escaped path":
			default:
				continue
			}
			if got := scheme.Sign(signedAt, body, secrets...); got != a.Header {
				t.Errorf("%s, %s: Sign = %s, want %s", scheme.Header(), a.Name, got, a.Header)
			}
		}
	}
}

func TestVerifyNamesEachRefusal(t *testing.T) {
	t.Parallel()
	body := []byte(`{"event":"x"}`)
	for _, scheme := range []webhook.Scheme{webhook.GDI("/in"), webhook.Notificado()} {
		sign := func(offset time.Duration, secrets ...string) string {
			return scheme.Sign(signedAt.Add(offset), body, secrets...)
		}
		stamp, v1, _ := strings.Cut(sign(0, "new"), ",")
		for name, c := range map[string]struct {
			header string
			want   error
		}{
			"current secret":        {sign(0, "new"), nil},
			"previous secret":       {sign(0, "old"), nil},
			"ours first":            {sign(0, "new", "other"), nil},
			"ours second":           {sign(0, "other", "new"), nil},
			"any order, new parts":  {" v2=CANARY , " + v1 + " , " + stamp + ",", nil},
			"300 s old":             {sign(-300*time.Second, "new"), nil},
			"300 s ahead":           {sign(300*time.Second, "new"), nil},
			"301 s old":             {sign(-301*time.Second, "new"), webhook.ErrTooOld},
			"301 s ahead":           {sign(301*time.Second, "new"), webhook.ErrTooNew},
			"centuries ahead":       {scheme.Sign(time.Unix(1<<61, 0), body, "new"), webhook.ErrTooNew},
			"old and wrong secret":  {sign(-time.Hour, "other"), webhook.ErrSignatureMismatch},
			"other body":            {scheme.Sign(signedAt, append(body, ' '), "new"), webhook.ErrSignatureMismatch},
			"time moved":            {"t=1793715613," + v1, webhook.ErrSignatureMismatch},
			"cut short":             {stamp + "," + v1[:len(v1)-1], webhook.ErrSignatureMismatch},
			"not a signature":       {stamp + ",v1=CANARY", webhook.ErrSignatureMismatch},
			"absent":                {" ", webhook.ErrNoSignature},
			"no time":               {v1, webhook.ErrMalformedSignature},
			"two times":             {stamp + ",t=1," + v1, webhook.ErrMalformedSignature},
			"time not a number":     {"t=CANARY," + v1, webhook.ErrMalformedSignature},
			"time negative":         {"t=-1," + v1, webhook.ErrMalformedSignature},
			"time beyond any clock": {"t=9223372036854775807," + v1, webhook.ErrMalformedSignature},
			"empty signature":       {stamp + ",v1=", webhook.ErrMalformedSignature},
		} {
			v := webhook.Verifier{Scheme: scheme, Secrets: []string{"new", "", "old"}, Now: clock(signedAt)}
			err := v.Verify(c.header, body)
			if !errors.Is(err, c.want) || err != nil && strings.Contains(err.Error(), "CANARY") {
				t.Errorf("%s, %s: got %v, want %v", scheme.Header(), name, err, c.want)
			}
		}
	}
}

func TestUnconfiguredVerifierTakesNothing(t *testing.T) {
	t.Parallel()
	// The HMAC-SHA256 of "1793715612.{}" under the empty key, which anyone can make.
	const forged = "t=1793715612,v1=f4e7564d86a060a85e834c17c6bc28dddcca3d8cc3a7087ae3f67dec91273e34"
	for _, c := range []struct {
		secrets []string
		want    error
	}{{nil, webhook.ErrNoSecret}, {[]string{""}, webhook.ErrNoSecret}, {[]string{"", "s"}, webhook.ErrSignatureMismatch}} {
		v := webhook.Verifier{Scheme: webhook.Portal(), Secrets: c.secrets, Now: clock(signedAt)}
		if err := v.Verify(forged, []byte("{}")); !errors.Is(err, c.want) {
			t.Errorf("secrets %q: got %v, want %v", c.secrets, err, c.want)
		}
	}
	noScheme := webhook.Verifier{Secrets: []string{"s"}}
	if noScheme.Verify(webhook.Portal().Sign(time.Now(), nil, "s"), nil) == nil {
		t.Error("a Verifier with no Scheme took a signature")
	}
}

func TestCallbackPath(t *testing.T) {
	t.Parallel()
	for rawURL, want := range map[string]string{
		"https://muni.example/portal/avisos-gdi?m=1": "/portal/avisos-gdi",
		" HTTPS://muni.example:8443/Avisos/ \n":      "/Avisos/",
		"https://muni.example":                       "/",
		"https://muni.example?next=/a":               "/",
		"https://muni.example#/a":                    "/",
		"https://muni.example/tr%c3%a1mites%2Fa":     "/tr%c3%a1mites%2Fa",
		"https://muni.example/trámites/mis avisos":   "/trámites/mis avisos",
		"http://[::1]:80//a/../b":                    "//a/../b",
		"muni.example/avisos":                        "",
		"/avisos":                                    "",
		"ftp://muni.example/a":                       "",
		"https:///a":                                 "",
		"":                                           "",
	} {
		if got, err := webhook.CallbackPath(rawURL); got != want || (err != nil) != (want == "") {
			t.Errorf("CallbackPath(%q) = %q, %v; want %q", rawURL, got, err, want)
		}
	}
	if webhook.GDI("") != webhook.GDI("/") {
		t.Error(`an empty path is not "/"`)
	}
}

func FuzzVerify(f *testing.F) {
	body := []byte("{}")
	schemes := []webhook.Scheme{webhook.GDI("/in"), webhook.Notificado()}
	for _, scheme := range schemes {
		f.Add(scheme.Sign(signedAt, body, "secret", "other"))
	}
	f.Add("t=,v1==,,t")
	f.Fuzz(func(t *testing.T, header string) {
		for _, scheme := range schemes {
			_, signature, _ := strings.Cut(scheme.Sign(signedAt, body, "secret"), ",")
			err := webhook.Verifier{Scheme: scheme, Secrets: []string{"secret"}, Now: clock(signedAt)}.Verify(header, body)
			refused := errors.Is(err, webhook.ErrNoSignature) || errors.Is(err, webhook.ErrMalformedSignature) || errors.Is(err, webhook.ErrSignatureMismatch)
			if !refused && !strings.Contains(header, signature) {
				t.Errorf("a header without the signature gave %v", err)
			}
		}
	})
}
