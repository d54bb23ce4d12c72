package relay

import (
	"strings"
	"testing"
)

func judgeURL(t *testing.T, r rules, url string) (string, error) {
	target, err := r.parse(url)
	if err == nil {
		_, err = r.resolve(t.Context(), target)
	}
	return target.url, err
}

func TestURLRules(t *testing.T) {
	t.Parallel()
	var z zone
	z.set("erp.example.org", "93.184.215.14", "::ffff:93.184.215.14", "2606:2800:21f:cb07::1")
	z.set("xn--caada-pta.example.org", "93.184.215.14")
	z.set("mesa_entradas", "10.0.0.7")
	z.set("erp.internal", "10.0.0.8")
	r := newRules([]string{" ERP.internal.:443 ", "mesa_entradas:80", "[0:0:0:0:0:0:0:1]:8080", ""}, &z)

	for typed, want := range map[string]string{
		"https://erp.example.org/Hook?k=A%2Fb":       "https://erp.example.org/Hook?k=A%2Fb",
		" HTTPS://ERP.Example.org.:443/Hook/#top \n": "https://erp.example.org/Hook/",
		"https://erp.example.org/a b?c=d e":          "https://erp.example.org/a%20b?c=d%20e",
		"https://Cañada.example.org":                 "https://xn--caada-pta.example.org",
		"https://erp.internal/hook":                  "https://erp.internal/hook",
		"http://mesa_entradas/hook":                  "http://mesa_entradas/hook",
		"http://[::1]:8080/hook":                     "http://[::1]:8080/hook",
	} {
		if got, err := judgeURL(t, r, typed); err != nil || got != want {
			t.Errorf("%q gave %q, %v; want %q", typed, got, err, want)
		}
	}

	for cause, urls := range map[string][]string{
		"must look like":   {"", "erp.example.org/CANARY", "ftp://erp.example.org/CANARY", "https:///CANARY", "https://erp.example.org/%zzCANARY"},
		"must use https":   {"http://erp.example.org/CANARY", "http://erp.example.org:443", "http://erp.internal/CANARY"},
		"must be 443":      {"https://erp.example.org:8443/CANARY", "https://erp.internal:8443"},
		"from 1 to 65535":  {"https://erp.example.org:0", "https://erp.example.org:65979"},
		"user or password": {"https://u:CANARY@erp.example.org", "https://CANARY@erp.internal"},
		"not a local one": {
			"https://localhost", "https://LocalHost.", "https://a.localhost", "https://nas.local", "https://crm.INTERNAL.",
			"https://intranet", "https://ｌｏｃａｌｈｏｓｔ",
		},
		"not an IP address": {
			"https://127.0.0.1", "https://93.184.215.14", "https://[::1]", "https://[::ffff:10.0.0.1]",
			"https://127.1", "https://2130706433", "https://0x7f.0x1",
		},
		"not a valid name": {"https://erp..example.org", "https://erp,example.org", "https://."},
		"does not resolve": {"https://nowhere.example.org/CANARY"},
		"longer than":      {"https://erp.example.org/" + strings.Repeat("CANARY", 400)},
	} {
		for _, url := range urls {
			if _, err := judgeURL(t, r, url); err == nil || !strings.Contains(err.Error(), cause) || strings.Contains(err.Error(), "CANARY") {
				t.Errorf("%.60q: %v; want %q", url, err, cause)
			}
		}
	}

	for _, addr := range []string{
		"10.1.2.3", "172.16.0.1", "172.31.255.255", "192.168.0.1", "127.0.0.2", "169.254.1.1", "100.64.0.1", "100.127.255.255",
		"0.0.0.0", "224.0.0.1", "255.255.255.255", "::", "::1", "fe80::1", "fe80::1%eth0", "fd00::1", "ff02::1",
		"::ffff:192.168.0.1", "64:ff9b::a00:1", "2002:a00:1::", "2001:db8::1",
	} {
		z.set("mixed.example.org", "93.184.215.14", addr)
		if _, err := judgeURL(t, r, "https://mixed.example.org"); err == nil || !strings.Contains(err.Error(), "not a public address") {
			t.Errorf("a name that also resolves to %s: %v", addr, err)
		}
	}
}

func TestCheckAllowNamesEachBadEntry(t *testing.T) {
	t.Parallel()
	if err := CheckAllow([]string{"erp:8080", " 10.0.0.5:80 ", "[fd00::1]:443", ""}); err != nil {
		t.Error(err)
	}
	bad := []string{"erp", "http://erp:8080", "u:CANARY@erp:80", ":80", "erp:http", "*.internal:443", "10.0.0.0/8:80"}
	err := CheckAllow(bad)
	if err == nil || strings.Count(err.Error(), "entry ") != len(bad) || strings.Contains(err.Error(), "CANARY") {
		t.Errorf("got %v", err)
	}
}
