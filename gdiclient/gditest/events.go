package gditest

import (
	"crypto/hmac"
	"crypto/sha256"
	"encoding/base64"
	"fmt"
	"regexp"
	"time"
	"unicode/utf16"
	"unicode/utf8"
)

const testEventName = "webhook.test"

// event is a callback's body. It does not change once announced.
type event struct {
	Event  string `json:"event"`
	SentAt string `json:"sent_at"`

	DocumentID     string         `json:"document_id,omitempty"`
	OfficialNumber string         `json:"official_number,omitempty"`
	Status         DocumentStatus `json:"status,omitempty"`
	FailureReason  string         `json:"failure_reason,omitempty"`
	PDFURL         string         `json:"pdf_url,omitempty"`

	*eventNotice
}

type eventNotice struct {
	Municipality eventMunicipality `json:"municipality"`
	Citizen      eventCitizen      `json:"citizen"`
	Case         NoticeCase        `json:"case"`
	Documents    []eventDocument   `json:"documents"`
	Note         string            `json:"note,omitempty"`
}

type eventMunicipality struct {
	Name    nullable `json:"name"`
	Acronym nullable `json:"acronym"`
}

type eventCitizen struct {
	ID        string `json:"id"`
	CountryID string `json:"country_id"`
	FullName  string `json:"full_name"`
}

type eventDocument struct {
	ID             string   `json:"id"`
	OfficialNumber nullable `json:"official_number"`
	Name           string   `json:"name"`
	URL            string   `json:"url,omitempty"`
}

// noticeEvent returns an event shaped like a notice, with no documents yet.
func noticeEvent(name string, who Citizen, k NoticeCase) *event {
	return &event{Event: name, eventNotice: &eventNotice{
		Municipality: eventMunicipality{municipalityName, municipalityAcronym},
		Citizen:      eventCitizen{who.ID, who.CountryID, escape(who.FullName)},
		Case:         NoticeCase{k.ID, k.Number, escape(k.Reference)},
		Documents:    []eventDocument{},
	}}
}

func testEvent() *event {
	const noID = "00000000-0000-0000-0000-000000000000"
	e := noticeEvent(testEventName,
		Citizen{ID: noID, CountryID: "20000000001", FullName: "Ciudadano de Prueba"},
		NoticeCase{noID, "EE-2026-000000-TEST-XXXX", "Expediente de prueba"})
	e.Documents = []eventDocument{{ID: noID, OfficialNumber: "TEST-2026-00000000-XXXX-TAD", Name: "Documento de prueba"}}
	e.Note = "Es una prueba: no corresponde a ningún trámite."
	return e
}

// encode writes e as Python does, in ASCII and with a space after each colon
// and comma. A receiver that verifies JSON it has encoded again then fails
// here, as it would against GDI.
func (e event) encode(sentAt time.Time) []byte {
	e.SentAt = zulu(sentAt)
	compact := string(mustJSON(e))
	out := make([]byte, 0, len(compact)+64)
	inString, escaped := false, false
	for _, r := range compact {
		if r >= utf8.RuneSelf {
			for _, unit := range utf16.AppendRune(nil, r) {
				out = fmt.Appendf(out, `\u%04x`, unit)
			}
			continue
		}
		out = append(out, byte(r))
		switch {
		case escaped:
			escaped = false
		case r == '\\':
			escaped = true
		case r == '"':
			inString = !inString
		case !inString && (r == ':' || r == ','):
			out = append(out, ' ')
		}
	}
	return out
}

// beyondPath matches what surrounds a URL's path. Package url is of no use
// here: it gives the path decoded or encoded, and GDI signs it as typed.
var beyondPath = regexp.MustCompile(`^[^/]*//[^/?#]*|[?#].*$`)

// signature returns the X-GDI-Signature of a callback.
func signature(secret, callbackURL string, at time.Time, body []byte) string {
	path := beyondPath.ReplaceAllString(callbackURL, "")
	if path == "" {
		path = "/"
	}
	mac := hmac.New(sha256.New, []byte(secret))
	fmt.Fprintf(mac, "%d|POST|%s|%s", at.Unix(), path, hexSHA256(body))
	return fmt.Sprintf("t=%d,v1=%s", at.Unix(), base64.StdEncoding.EncodeToString(mac.Sum(nil)))
}
