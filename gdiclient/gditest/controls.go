package gditest

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"slices"
	"strings"
	"time"
)

const (
	maxControlBytes = 4 << 20
	maxCopies       = 1000
)

// control is a method of the simulator offered as POST /sim/<name>.
type control struct {
	Route   string          `json:"route"`
	Does    string          `json:"does"`
	Example json.RawMessage `json:"example,omitempty"`

	run func(ctx context.Context, body []byte) (any, error)
}

// query makes a control that answers with what run returns.
func query[In, Out any](name, does, example string, run func(context.Context, In) (Out, error)) control {
	return control{"POST /sim/" + name, does, json.RawMessage(example), func(ctx context.Context, body []byte) (any, error) {
		var in In
		if err := decodeStrictly(body, &in); err != nil {
			return nil, fmt.Errorf("%w; a good body is %s", err, example)
		}
		return run(ctx, in)
	}}
}

// command makes a control that answers {"ok":true}.
func command[In any](name, does, example string, run func(In) error) control {
	return query(name, does, example, func(_ context.Context, in In) (map[string]bool, error) {
		return map[string]bool{"ok": true}, run(in)
	})
}

// action makes a control that takes nothing.
func action(name, does string, run func()) control {
	return command(name, does, `{}`, func(struct{}) error {
		run()
		return nil
	})
}

// counter makes a control that takes a count.
func counter(name, does string, set func(int)) control {
	return command(name, does, `{"count":1}`, func(in countInput) error { return in.apply(set) })
}

func decodeStrictly(body []byte, into any) error {
	if body = bytes.TrimSpace(body); len(body) == 0 {
		return nil
	}
	dec := json.NewDecoder(bytes.NewReader(body))
	dec.DisallowUnknownFields()
	err := dec.Decode(into)
	if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		return fmt.Errorf("unexpected %s at byte %d", wrong.Value, wrong.Offset)
	}
	if err == nil && dec.InputOffset() < int64(len(body)) {
		return errors.New("there is text after the JSON")
	}
	return err
}

// duration is a time.Duration written like "90s".
type duration time.Duration

func (d *duration) UnmarshalText(text []byte) error {
	parsed, err := time.ParseDuration(string(text))
	*d = duration(parsed)
	return err
}

type countInput struct {
	Count *int `json:"count"`
}

func (in countInput) apply(set func(int)) error {
	switch {
	case in.Count == nil:
		set(1)
	case *in.Count < Unlimited:
		return fmt.Errorf("count %d is not a number of times, 0 to stop or -1 for always", *in.Count)
	default:
		set(*in.Count)
	}
	return nil
}

type (
	documentInput struct {
		DocumentID string `json:"document_id"`
	}
	caseInput struct {
		CaseID string `json:"case_id"`
	}
	shareInput struct {
		caseInput
		Citizen string `json:"citizen"`
	}
	outageInput struct {
		Outage Outage `json:"outage"`
	}
	durationInput struct {
		By *duration `json:"by"`
	}
)

func (in outageInput) apply(set func(Outage) error) error {
	if in.Outage == "" {
		return errors.New(`outage is required, such as "unavailable" or "up"`)
	}
	return set(in.Outage)
}

func (s *Simulator) staffControls() []control {
	const share = `{"case_id":"UUID","citizen":"27284561231"}`
	return []control{
		query("citizens", "Add or change a citizen", `{"country_id":"27284561231","full_name":"Inés Muñoz","estado":"validado"}`,
			func(_ context.Context, in Citizen) (Citizen, error) { return s.AddCitizen(in) }),
		query("notify", "Notify documents; what is left out is made up", `{"citizen":{"country_id":"27284561231"},"documents":[{"name":"Intimación"}]}`,
			func(_ context.Context, in Notice) (Notice, error) { return s.Notify(in) }),
		command("shares/revoke", "Hide a case from a citizen", share,
			func(in shareInput) error { return s.RevokeShare(in.CaseID, in.Citizen) }),
		command("shares/restore", "Share it again", share,
			func(in shareInput) error { return s.RestoreShare(in.CaseID, in.Citizen) }),
		command("cases/accept", "Accept the documents proposed for a case", `{"case_id":"UUID"}`,
			func(in caseInput) error { return s.AcceptProposals(in.CaseID) }),
		command("cases/reject", "Reject the documents proposed for a case", `{"case_id":"UUID"}`,
			func(in caseInput) error { return s.RejectProposals(in.CaseID) }),
		command("cases/archive", "Archive a case", `{"case_id":"UUID"}`,
			func(in caseInput) error { return s.ArchiveCase(in.CaseID) }),
		command("cases/unlink", "Unlink a document from a case", `{"case_id":"UUID","document_id":"UUID"}`,
			func(in struct {
				caseInput
				documentInput
			}) error {
				return s.UnlinkDocument(in.CaseID, in.DocumentID)
			}),
	}
}

func (s *Simulator) adminControls() []control {
	type apiKey struct {
		Key string `json:"key"`
	}
	type version struct {
		Old *bool `json:"old"`
	}
	return []control{
		command("api-key", "Replace the API key; callbacks not yet delivered are lost", `{"key":"another-key"}`, func(in apiKey) error {
			key := strings.TrimSpace(in.Key)
			if key == "" {
				return errors.New("key is required")
			}
			s.SetAPIKey(key)
			return nil
		}),
		command("old-gdi", "Play a server up to 3.17.0, or a later one", `{"old":true}`, func(in version) error {
			if in.Old == nil {
				return errors.New("old is required: true or false")
			}
			s.SetOldGDI(*in.Old)
			return nil
		}),
	}
}

func (s *Simulator) signingControls() []control {
	type failNext struct {
		countInput
		Reason string `json:"reason"`
	}
	type fail struct {
		documentInput
		Reason string `json:"reason"`
	}
	return []control{
		command("signatures/fail", "Fail the next signatures", `{"count":1,"reason":"unknown"}`,
			func(in failNext) error { return in.apply(func(n int) { s.FailNextSignatures(n, in.Reason) }) }),
		counter("signatures/stall", "Leave the next documents queued", s.StallNextSignatures),
		counter("signatures/rush", "Deliver the next outcomes before their 202", s.RushNextSignatures),
		counter("signatures/lag", "Make GET /documents/{id} trail the next signatures", s.LagNextSignatures),
		command("documents/sign", "Sign a queued document", `{"document_id":"UUID"}`,
			func(in documentInput) error { return s.Sign(in.DocumentID) }),
		command("documents/fail", "Fail a queued document", `{"document_id":"UUID","reason":"unknown"}`,
			func(in fail) error { return s.FailSignature(in.DocumentID, in.Reason) }),
		command("documents/reseal", "Change the bytes of a signed PDF", `{"document_id":"UUID"}`,
			func(in documentInput) error { return s.Reseal(in.DocumentID) }),
	}
}

func (s *Simulator) callbackControls() []control {
	type target struct {
		URL *string `json:"url"`
	}
	type duplicate struct {
		Copies *int `json:"copies"`
	}
	type redeliver struct {
		CallbackID int `json:"callback_id"`
	}
	return []control{
		command("callbacks/url", "Set where callbacks go", `{"url":"http://127.0.0.1:8080/webhooks/gdi"}`, func(in target) error {
			if in.URL == nil {
				return errors.New("url is required; an empty one unsets it")
			}
			return s.SetCallbackURL(*in.URL)
		}),
		counter("callbacks/lose", "Lose the next callbacks", s.LoseNextCallbacks),
		command("callbacks/duplicate", "Send extra copies of each new callback; 0 stops", `{"copies":1}`, func(in duplicate) error {
			if in.Copies == nil || *in.Copies < 0 || *in.Copies > maxCopies {
				return fmt.Errorf("copies is required, from 0 to %d", maxCopies)
			}
			s.DuplicateCallbacks(*in.Copies)
			return nil
		}),
		action("callbacks/hold", "Hold new callbacks", s.HoldCallbacks),
		action("callbacks/release", "Send those held, newest first", s.ReleaseCallbacks),
		command("callbacks/redeliver", "Send a past callback again", `{"callback_id":1}`,
			func(in redeliver) error { return s.Redeliver(in.CallbackID) }),
	}
}

func (s *Simulator) faultControls() []control {
	type fault struct {
		Fault
		Delay duration `json:"delay"`
	}
	type rateLimit struct {
		PerMinute int `json:"per_minute"`
	}
	const outages = ": unavailable, disconnect, cut_off, error_page, or up again"
	return []control{
		command("faults", "Spoil the next matching requests: drop, delay, or status with text, html, retry_after, take_effect",
			`{"route":"POST /documents","count":1,"drop":true}`, func(in fault) error {
				if in.Count < Unlimited {
					return fmt.Errorf("count %d is not a number of times, or -1 for always", in.Count)
				}
				in.Fault.Delay = time.Duration(in.Delay)
				return s.Inject(in.Fault)
			}),
		action("faults/clear", "Remove the remaining faults", s.ClearFaults),
		command("outage", "Take the API down"+outages, `{"outage":"unavailable"}`,
			func(in outageInput) error { return in.apply(s.SetOutage) }),
		command("pdf-outage", "Take the PDF host down"+outages, `{"outage":"cut_off"}`,
			func(in outageInput) error { return in.apply(s.SetPDFOutage) }),
		command("rate-limit", "Set the requests a minute; -1 for no limit", `{"per_minute":30}`, func(in rateLimit) error {
			if in.PerMinute == 0 || in.PerMinute < Unlimited {
				return errors.New("per_minute is required: 1 or more, or -1 for no limit")
			}
			s.SetRateLimit(in.PerMinute)
			return nil
		}),
	}
}

func (s *Simulator) clockControls() []control {
	return []control{
		command("age", "Age links, keys, windows and pending work", `{"by":"181s"}`, func(in durationInput) error {
			if in.By == nil || *in.By < 0 {
				return errors.New(`by is required and cannot be negative: for example "181s" or "25h"`)
			}
			s.Age(time.Duration(*in.By))
			return nil
		}),
		command("skew", "Set how wrong the time in signatures and replies is", `{"by":"-6m"}`, func(in durationInput) error {
			if in.By == nil {
				return errors.New(`by is required: for example "-6m", or "0s" to put it right`)
			}
			s.SetSkew(time.Duration(*in.By))
			return nil
		}),
		query("flush", "Do all that is due, and wait for the deliveries", `{}`, func(ctx context.Context, _ struct{}) (map[string]bool, error) {
			worked, err := s.Flush(ctx)
			return map[string]bool{"worked": worked}, err
		}),
	}
}

func (s *Simulator) mountControls() {
	controls := []control{{
		Route: "GET /sim/state", Does: "Show all that has happened",
		run: func(context.Context, []byte) (any, error) { return s.State(), nil },
	}}
	controls = slices.Concat(controls, s.staffControls(), s.adminControls(),
		s.signingControls(), s.callbackControls(), s.faultControls(), s.clockControls())
	mux := http.NewServeMux()
	for _, c := range controls {
		mux.Handle(c.Route, c)
	}
	mux.HandleFunc("GET /sim/{$}", func(w http.ResponseWriter, _ *http.Request) { show(w, http.StatusOK, controls) })
	mux.HandleFunc("/sim/", func(w http.ResponseWriter, r *http.Request) {
		show(w, http.StatusNotFound, map[string]string{"error": r.Method + " " + r.URL.Path + " is not a control; GET /sim/ lists them"})
	})
	// The controls have no key, so a page in the developer's browser must not reach them.
	s.mux.Handle("/sim/", http.NewCrossOriginProtection().Handler(mux))
}

func (c control) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	var out any
	body, err := io.ReadAll(http.MaxBytesReader(w, r.Body, maxControlBytes))
	if err == nil {
		out, err = c.run(r.Context(), body)
	}
	if err != nil {
		show(w, http.StatusBadRequest, map[string]string{"error": err.Error()})
		return
	}
	show(w, http.StatusOK, out)
}

// show writes JSON for a person to read.
func show(w http.ResponseWriter, status int, v any) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	enc := json.NewEncoder(w)
	enc.SetIndent("", "  ")
	enc.SetEscapeHTML(false)
	_ = enc.Encode(v) // a client that left is not the simulator's fault
}
