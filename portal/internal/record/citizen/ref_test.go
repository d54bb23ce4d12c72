package citizen

import (
	"strings"
	"testing"
)

func TestCUIL(t *testing.T) {
	for text, want := range map[string]bool{
		"27333444556": true, "27 33344455\u00a06": true, "27.333.444.556": true,
		"20000000060": true,                                                                    // the check digit works out to 11
		"20000000019": true,                                                                    // and to 10
		"20000000001": false, "20999999999": false, "11111111113": false, "12345678903": false, // placeholders whose check digit holds
		"27333444557": false, "2733344455": false, "273334445566": false, "27x33344455x6": false, "00000000000": false, "": false,
	} {
		if _, got := CUIL(text); got != want {
			t.Errorf("CUIL(%q) = %t, want %t", text, got, want)
		}
	}
}

func TestLabelled(t *testing.T) {
	for countryID, want := range map[string]string{
		"27333444556": "CUIL 27-33344455-6", "30-71234567-1": "CUIT 30-71234567-1", "AB-123": "Documento AB-123", "11111111111": "Documento 11111111111", "": "",
	} {
		if got := Labelled(countryID); got != want {
			t.Errorf("Labelled(%q) = %q, want %q", countryID, got, want)
		}
	}
}

func FuzzCUIL(f *testing.F) {
	for _, seed := range []string{"27-33344455-6", "ab-123", "6F1D0C52-3B7E-4C1A-9D44-0A8E5B7C2F10", "\x00\xff", "२७333444556"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		r := parseRef(text)
		if again := parseRef(r.uuid + r.countryID); again.uuid != r.uuid || again.countryID != r.countryID {
			t.Errorf("%q names %+v, which names %+v", text, r, again)
		}
		digits, ok := CUIL(text)
		if !ok {
			return
		}
		onlyDigits := strings.Map(func(r rune) rune {
			if r < '0' || r > '9' {
				return -1
			}
			return r
		}, text)
		if digits != onlyDigits || key(digits[:2]+"-"+digits[2:10]+"-"+digits[10:]) != digits {
			t.Errorf("CUIL(%q) = %q", text, digits)
		}
		if _, ok := CUIL(digits[:10] + string('0'+(digits[10]-'0'+1)%10)); ok {
			t.Errorf("%s has two check digits", digits)
		}
	})
}
