package webhook_test

import (
	"encoding/json"
	"strings"
	"testing"
	"time"
	"unicode/utf8"

	"github.com/google/go-cmp/cmp"

	"github.com/gdi-portal/gdi-portal/webhook"
)

func at(hour, minute, second, milli int) time.Time {
	return time.Date(2026, 11, 3, hour, minute, second, milli*1e6, time.UTC)
}

// wantRefusal checks that err names what is wrong and quotes no CANARY.
func wantRefusal(t *testing.T, body string, err error, field string) {
	t.Helper()
	if err == nil || !strings.HasSuffix(err.Error(), " "+field) || strings.Contains(err.Error(), "CANARY") {
		t.Errorf("%s: got %v, want an error that ends in %q", body, err, field)
	}
}

func TestParseGDI(t *testing.T) {
	t.Parallel()
	sol := webhook.Municipality{Name: "Municipalidad del Sol", Acronym: "MSOL"}
	const notified = `{"event":"documents.notified","citizen":{"id":"p"},"case":{"id":"c"}`
	notice := func(documents ...webhook.Document) *webhook.Notified {
		return &webhook.Notified{Citizen: webhook.Citizen{ID: "p"}, Case: webhook.Case{ID: "c"}, Documents: documents}
	}
	for body, want := range map[string]webhook.GDIEvent{
		string(sample(t, "gdi-signed.json")): &webhook.Signed{
			DocumentID: "4d2c1b0a-9f8e-4d7c-b6a5-443322110fed", OfficialNumber: "PROV-2026-00000873-MSOL-TAD", Status: "signed", SentAt: at(14, 21, 40, 502),
		},
		string(sample(t, "gdi-signature-failed.json")): &webhook.SignatureFailed{
			DocumentID: "7e6d5c4b-3a29-4180-9f7e-6d5c4b3a2918", Status: "failed", FailureReason: "unknown:ValidationError", SentAt: at(14, 22, 11, 7),
		},
		string(sample(t, "gdi-notified.json")): &webhook.Notified{
			Municipality: sol,
			Citizen:      webhook.Citizen{ID: "6f1d0c52-3b7e-4c1a-9d44-0a8e5b7c2f10", CountryID: "27284561231", FullName: "Inés Muñoz"},
			Case:         webhook.Case{ID: "b3a9e7d1-52c4-4f08-8a6b-91d2c3e4f5a6", Number: "EE-2026-000412-MSOL-OBRA", Reference: "Permiso de obra en Av. Belgrano 450"},
			Documents: []webhook.Document{
				{ID: "0c7e2f4a-8d19-4b63-a5f0-3e6d7c8b9a01", OfficialNumber: "RESO-2026-00000871-MSOL-OBRA", Name: "Resolución de aprobación de planos"},
				{ID: "9a4b6c8d-1e2f-4a3b-8c5d-7e9f0a1b2c3d", OfficialNumber: "IF-2026-00000872-MSOL-OBRA", Name: "Informe técnico"},
			},
			SentAt: at(14, 20, 5, 118),
		},
		string(sample(t, "gdi-test.json")): &webhook.Test{Municipality: sol, Note: "Prueba: no es un trámite.", SentAt: at(14, 0, 0, 0)},

		`{"event":"documents.signed","document_id":"d","official_number":null,"sent_at":"ayer","pdf_url":"x"}`: &webhook.Signed{DocumentID: "d"},
		`{"event":"documents.signed","document_id":"d","sent_at":{},"citizen":7,"documents":"x"}`:              &webhook.Signed{DocumentID: "d"},
		`{"event":"documents.signed","document_id":"d","sent_at":"2026-11-03T11:00:00-03:00"}`:                 &webhook.Signed{DocumentID: "d", SentAt: at(14, 0, 0, 0)},
		`{"documents":5,"citizen":[],"case":"x","document_id":{},"status":1,"event":"cases.closed"}`:           &webhook.Unknown{Name: "cases.closed"},
		`{"event":"webhook.test","documents":{},"municipality":"x"}`:                                           &webhook.Test{},
		`{"event":"documents.notified","citizen":{"id":"p","country_id":27284561231},"case":{"id":"c"}}`: &webhook.Notified{
			Citizen: webhook.Citizen{ID: "p", CountryID: "27284561231"}, Case: webhook.Case{ID: "c"},
		},
		notified + `,"documents":[],"municipality":{"name":null,"acronym":null}}`: notice(),
		notified + `,"documents":null,"municipality":null}`:                       notice(),
		notified + `,"documents":[{"id":"a","name":"Acta\u0000 12","official_number":null},{"id":"b","name":"\ud83d","url":"x"}]}`: notice(
			webhook.Document{ID: "a", Name: "Acta\x00 12"}, webhook.Document{ID: "b", Name: "\ufffd"}),
	} {
		got, err := webhook.ParseGDI([]byte(body))
		if diff := cmp.Diff(want, got); err != nil || diff != "" {
			t.Fatalf("%s: %v\n%s", body, err, diff)
		}
		if !strings.Contains(body, `"`+got.Event()+`"`) {
			t.Errorf("%s: Event = %s", body, got.Event())
		}
	}

	for body, field := range map[string]string{
		``:                             "JSON",
		`CANARY`:                       "JSON",
		`{"event":"x"} CANARY`:         "JSON",
		`null`:                         "event",
		`["CANARY"]`:                   "event",
		`{"event":{"CANARY":1}}`:       "event",
		`{"event":"documents.signed"}`: "document_id",
		`{"event":"documents.signature_failed","document_id":" "}`:               "document_id",
		`{"event":"documents.notified","citizen":"CANARY","case":{"id":"c"}}`:    "citizen.id",
		`{"event":"documents.notified","citizen":{"id":"CANARY"},"case":null}`:   "case.id",
		notified + `,"documents":{"id":"CANARY"}}`:                               "documents",
		notified + `,"documents":["CANARY"]}`:                                    "documents[0].id",
		notified + `,"documents":[{"id":"CANARY"},{"id":null,"name":"CANARY"}]}`: "documents[1].id",
	} {
		_, err := webhook.ParseGDI([]byte(body))
		wantRefusal(t, body, err, field)
	}
}

func TestParseNotificado(t *testing.T) {
	t.Parallel()
	const id = "019a4c10-7b2e-7d41-8c55-3f6a9b0c1d2e"
	delivered := string(sample(t, "notificado-delivered.json"))
	want := webhook.NotificadoEvent{
		ID: id, APIVersion: "2026-09-28", OccurredAt: at(15, 2, 10, 250), RecordedAt: at(15, 2, 10, 911), OrgID: "org-1",
		Data: webhook.NotificadoData{NotificationID: "ntf-77", RecipientID: "rcp-3", CaseID: "case-12"},
		Evidence: webhook.NotificadoEvidence{
			EventID: id, Seq: 99, Type: "mail.delivery",
			Hash:     "8c1f1046219ddd216a023f792356ddf127fce372a72ec9b4cdac989ee5b0b455",
			PrevHash: "29db0c6782dbd5000559ef4d9e953e300e2b479eed26d887ef3f92b921c06a67",
		},
		Links: webhook.NotificadoLinks{Notification: "https://notificado.example/v1/get-notification?notificationId=ntf-77&orgId=org-1"},
	}
	for want.Type = range strings.FieldsSeq(`notification.sent delivery.failed delivery.delivered delivery.bounced delivery.complained
		recipient.opened recipient.downloaded recipient.acknowledged recipient.replied constancia.issued`) {
		got, err := webhook.ParseNotificado([]byte(strings.Replace(delivered, "delivery.delivered", want.Type, 1)))
		if diff := cmp.Diff(want, got); err != nil || diff != "" || !got.Known() {
			t.Errorf("%s: %v, known %t\n%s", want.Type, err, got.Known(), diff)
		}
	}

	for seq, want := range map[string]int64{`"9007199254740993"`: 1<<53 + 1, `100`: 100} {
		got, err := webhook.ParseNotificado([]byte(strings.Replace(delivered, `"99"`, seq, 1)))
		if err != nil || got.Evidence.Seq != want {
			t.Errorf("seq %s: got %d, %v", seq, got.Evidence.Seq, err)
		}
	}
	for _, body := range []string{
		`{"type":"webhook.test","evidence":null}`,
		`{"data":[1],"evidence":{"seq":"x"},"occurredAt":5,"links":"x","id":{},"type":"deadline.changed"}`,
	} {
		if got, err := webhook.ParseNotificado([]byte(body)); err != nil || got.Known() || got.Type == "" {
			t.Errorf("%s: got %+v, %v", body, got, err)
		}
	}
	for _, c := range []struct{ old, new, field string }{
		{`{`, `CANARY`, "JSON"},
		{`"delivery.delivered"`, `null`, "type"},
		{`"id"`, `"CANARY"`, "id"},
		{`"ntf-77"`, `null`, "data.notificationId"},
		{`"99"`, `"CANARY"`, "evidence.seq"},
		{`"99"`, `"-1"`, "evidence.seq"},
		{`"99"`, `"9223372036854775808"`, "evidence.seq"},
	} {
		body := strings.Replace(delivered, c.old, c.new, 1)
		_, err := webhook.ParseNotificado([]byte(body))
		wantRefusal(t, body, err, c.field)
	}
}

const portalEvent = `{"id":"e","type":"intake.gap","api_version":"1","occurred_at":"2026-11-03T14:00:00Z",` +
	`"data":{"citizen_id":"a","notification_id":"b","case_id":"c","document_id":"d","filing_id":"f","mailing_id":"g","endpoint_id":"h",` +
	`"official_number":"i","callback_sha256":"j","pdf_sha256":"k","from":"2026-11-03T10:00:00Z","to":"2026-11-03T13:00:00Z"},` +
	`"links":{"notification":"l","filing":"m","document":"n","case":"o","mailing":"p","endpoint":"q"},` +
	`"evidence":{"seq":7,"hash":"r","prev_hash":"s"}}`

func TestParsePortal(t *testing.T) {
	t.Parallel()
	for _, body := range []string{
		portalEvent,
		`{"id":"e","type":"webhook.test","api_version":"1","occurred_at":"2026-11-03T14:00:00Z","data":{},"links":{}}`,
	} {
		event, err := webhook.ParsePortal([]byte(body))
		if err != nil {
			t.Fatal(err)
		}
		if again, err := json.Marshal(event); err != nil || string(again) != body {
			t.Errorf("got  %s, %v\nwant %s", again, err, body)
		}
	}
	future := `{"occurred_at":3,"data":{"from":"draft","case_id":[]},"links":[],"id":"e","type":"filing.moved","evidence":{"seq":8}}`
	if got, err := webhook.ParsePortal([]byte(future)); err != nil || got.Evidence.Seq != 8 {
		t.Errorf("an unknown type gave %+v, %v", got, err)
	}
	for body, field := range map[string]string{
		`CANARY`: "JSON", `{"id":"CANARY"}`: "type", `{"type":"CANARY"}`: "id", `{"id":"CANARY","type":"intake.gap"}`: "evidence.seq",
	} {
		_, err := webhook.ParsePortal([]byte(body))
		wantRefusal(t, body, err, field)
	}
}

func FuzzParseGDI(f *testing.F) {
	for _, name := range []string{"notified", "signed", "signature-failed", "test"} {
		f.Add(sample(f, "gdi-"+name+".json"))
	}
	f.Fuzz(func(t *testing.T, body []byte) {
		event, err := webhook.ParseGDI(body)
		if (event == nil) == (err == nil) {
			t.Fatalf("got %v and %v", event, err)
		}
		var ids []string
		switch e := event.(type) {
		case *webhook.Signed:
			ids = []string{e.DocumentID}
		case *webhook.SignatureFailed:
			ids = []string{e.DocumentID}
		case *webhook.Notified:
			ids = []string{e.Citizen.ID, e.Case.ID}
			for _, d := range e.Documents {
				ids = append(ids, d.ID)
			}
		}
		for _, id := range ids {
			if id == "" || !utf8.ValidString(id) {
				t.Errorf("took the identifier %q", id)
			}
		}
	})
}

func FuzzParseNotificado(f *testing.F) {
	f.Add(sample(f, "notificado-delivered.json"))
	f.Fuzz(func(t *testing.T, body []byte) {
		e, err := webhook.ParseNotificado(body)
		if err == nil && (e.Type == "" || e.Evidence.Seq < 0 || e.Known() && (e.ID == "" || e.Data.NotificationID == "")) {
			t.Errorf("took %+v", e)
		}
	})
}

func FuzzParsePortal(f *testing.F) {
	f.Add([]byte(portalEvent))
	f.Fuzz(func(t *testing.T, body []byte) {
		e, err := webhook.ParsePortal(body)
		if err == nil && (e.Type == "" || e.ID == "" || e.Type != webhook.PortalTest && e.Evidence.Seq < 1) {
			t.Errorf("took %+v", e)
		}
	})
}
