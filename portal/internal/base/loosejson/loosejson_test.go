package loosejson_test

import (
	"encoding/json"
	"runtime"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/gdi-portal/gdi-portal/portal/internal/base/loosejson"
)

type sample struct {
	FullName *string           `json:"full_name"`
	Days     int               `json:"days"`
	Urgent   bool              `json:"urgent"`
	Tags     []string          `json:"tags"`
	Notes    map[string]string `json:"notes"`
}

func TestEachHabitMeansWhatCleanJSONDoes(t *testing.T) {
	for loose, clean := range map[string]string{
		` [ ] `:                               `{}`,
		`{"notes":[],"tags":{}}`:              `{"notes":{},"tags":[]}`,
		`{"tags":{"3":"a", "1" : "b"}}`:       `{"tags":["a","b"]}`,
		`{"fullName":"\u00f1\/","Days":null}`: `{"full_name":"ñ/"}`,
		`{"days":" 10","urgent":"True"}`:      `{"days":10,"urgent":true}`,
		`{"urgent":0,"urgent":1}`:             `{"urgent":true}`,
	} {
		var got, want sample
		if bad, err := loosejson.Decode([]byte(loose), &got); bad != nil || err != nil {
			t.Errorf("%s: %v, %v", loose, bad, err)
		}
		if err := json.Unmarshal([]byte(clean), &want); err != nil {
			t.Fatal(err)
		}
		if diff := cmp.Diff(want, got); diff != "" {
			t.Errorf("%s (-want +got):\n%s", loose, diff)
		}
	}
}

func TestEveryBadMemberIsNamed(t *testing.T) {
	bad, err := loosejson.Decode([]byte(`{"FullName":7,"days":1.5,"urgent":"","tags":{"a":"b"},"tags":["a",[]],"notes":[1],"fullname":""}`), new(sample))
	var got []string
	for _, field := range bad {
		got = append(got, field.Name+" "+field.Message)
	}
	want := []string{
		"full_name must be a text, not a number", "days must be a whole number", "urgent must be true or false",
		"tags must be a list, not an object", "tags[1] must be a text, not a list", "notes must be an object, not a list",
		"fullname is not a field of this request",
	}
	if diff := cmp.Diff(want, got); err != nil || diff != "" {
		t.Errorf("%v (-want +got):\n%s", err, diff)
	}
}

func TestNoShapeCostsMuchMoreThanItsOwnSize(t *testing.T) {
	const n = 2 << 20
	for _, body := range []string{
		`{"tags":[` + strings.Repeat(`"",`, n/3) + `""]}`,
		`{"notes":{` + strings.Repeat(`"a":"",`, n/7) + `"":""}}`,
		`{"` + strings.Repeat("a", n) + `":0}`,
		`{"full_name":"` + strings.Repeat("a", n) + `"}`,
		`{"tags":` + strings.Repeat("[", n),
	} {
		data := []byte(body)
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		bad, err := loosejson.Decode(data, new(sample))
		runtime.ReadMemStats(&after)
		if allocated := after.TotalAlloc - before.TotalAlloc; bad == nil && err == nil || allocated > n*3/2 {
			t.Errorf("%.20s: %v, %v, after allocating %d bytes", body, bad, err, allocated)
		}
	}
}

// What both this package and encoding/json accept, they must read alike.
func FuzzDecode(f *testing.F) {
	f.Add(`{ "k" : [ "\ud83d\u0041\ud83d\ude00", "\"\\" , null ] , "\u006b\/":[] }`)
	f.Add(`{"":null,"a":["b"],"a":["c"]}`)
	f.Fuzz(func(t *testing.T, body string) {
		var got, want map[string][]string
		bad, err := loosejson.Decode([]byte(body), &got)
		if bad != nil || err != nil || json.Unmarshal([]byte(body), &want) != nil {
			return
		}
		if diff := cmp.Diff(want, got); diff != "" {
			t.Errorf("(-encoding/json +loosejson):\n%s", diff)
		}
	})
}
