package gditest_test

import (
	"encoding/json"
	"net/http"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/gdi-portal/gdi-portal/gdiclient/gditest"
)

func (w *world) control(name, body string) response {
	return w.send(http.MethodPost, w.url+"/sim/"+name, body)
}

func TestListedControlsWorkAndAreDocumented(t *testing.T) {
	w := newWorld(t, gditest.Config{})
	manual, err := os.ReadFile("../../docs/simulator.md")
	w.ok(err)
	var listed []struct {
		Route   string
		Example json.RawMessage
	}
	w.ok(json.Unmarshal([]byte(w.get(w.url+"/sim/").want(200, "POST /sim/notify").body), &listed))

	for _, c := range listed {
		name, ok := strings.CutPrefix(c.Route, "POST /sim/")
		if !ok {
			continue
		}
		if !strings.Contains(string(manual), "`"+name+"`") {
			t.Errorf("docs/simulator.md lacks %s", name)
		}
		// A world for each, so that the example URL is never called.
		t.Run(name, func(t *testing.T) {
			w := newWorld(t, gditest.Config{})
			w.StallNextSignatures(1)
			queued, n := w.file(), w.notify(gditest.Notice{})
			w.flush()
			document := n.Documents[0].ID
			if name == "documents/sign" || name == "documents/fail" {
				document = queued
			}
			fill := strings.NewReplacer(`"case_id": "UUID"`, `"case_id":"`+n.Case.ID+`"`, "UUID", document)
			w.control(name, fill.Replace(string(c.Example))).want(200)
			w.control(name, `{"typo":1}`).want(400, "typo")
		})
	}
}

func TestControlsRefuseBadValues(t *testing.T) {
	w := newWorld(t, gditest.Config{})
	for _, c := range [][3]string{
		{"citizens", `{"estado":"activo"}`, "pendiente, validado or bloqueado"},
		{"notify", `{"documents":[{"id":"7"}]}`, "not a UUID"},
		{"notify", `{} {}`, "after the JSON"},
		{"notify", `{`, "a good body is"},
		{"signatures/fail", `{"count":"2"}`, "unexpected string"},
		{"signatures/stall", `{"count":-2}`, "-1 for always"},
		{"documents/sign", `{}`, "no citizen filed"},
		{"callbacks/url", `{"url":"localhost:8080"}`, "must be like"},
		{"callbacks/duplicate", `{}`, "copies is required"},
		{"callbacks/redeliver", `{"callback_id":1}`, "no callback"},
		{"shares/revoke", `{"case_id":"7"}`, "no case"},
		{"faults", `{}`, "needs a status"},
		{"faults", `{"route":"/documents","drop":true}`, "POST /documents"},
		{"faults", `{"status":99}`, "between 400 and 599"},
		{"faults", `{"status":500,"drop":true}`, "cannot both"},
		{"outage", `{"outage":"down"}`, "unavailable"},
		{"pdf-outage", `{}`, "required"},
		{"rate-limit", `{}`, "required"},
		{"age", `{"by":"-1s"}`, "negative"},
		{"skew", `{"by":"2 days"}`, "2 days"},
	} {
		w.control(c[0], c[1]).want(400, c[2])
	}
	w.control("notfiy", "{}").want(404, "GET /sim/")
	w.send(http.MethodPost, w.url+"/sim/notify", "{}", "Sec-Fetch-Site", "cross-site").want(403)
	equal(t, len(w.State().Notices), 0)
}

func TestControlsTakeEffect(t *testing.T) {
	w := newWorld(t, gditest.Config{})
	w.control("notify", "{}").want(200, "RESO-2026-00000001-MSOL-OBRA")
	w.control("flush", "").want(200, `"worked": true`)
	w.control("signatures/fail", `{"reason":"unknown"}`).want(200)
	for range 2 {
		w.file()
		w.flush()
	}
	equal(t, w.delivered("failure_reason"), []string{"", "unknown", ""})

	w.control("age", `{"by":"1h"}`).want(200)
	w.control("faults", `{"route":"GET /cases","status":503,"text":"Migraciones pendientes"}`).want(200)
	w.api("GET /cases", "").want(503, "Migraciones")
	var state gditest.State
	w.ok(json.Unmarshal([]byte(w.get(w.url+"/sim/state").want(200).body), &state))
	equal(t, state, w.State())
	equal(t, state.Requests[2].Time, epoch.Add(time.Hour))
}
