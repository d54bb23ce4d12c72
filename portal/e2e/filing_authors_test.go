package e2e

import (
	"crypto/sha256"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/gdi-portal/gdi-portal/gdiclient/gditest"
	"github.com/gdi-portal/gdi-portal/internal/dbtest"
	"github.com/gdi-portal/gdi-portal/portal/internal/base/ledger"
)

type filingAuthor struct{ Kind, ID string }

type authoredFiling struct {
	ID          string
	CitizenID   string        `json:"citizen_id"`
	ReceivedAt  time.Time     `json:"received_at"`
	SignedAt    *time.Time    `json:"signed_at"`
	FiledBy     *filingAuthor `json:"filed_by"`
	Resolutions []struct {
		DecidedBy *filingAuthor `json:"decided_by"`
	}
}

// auditOf returns the log's rows of one action, oldest first, as "name|citizen|target|reason|fields".
func (w *world) auditOf(action string) (rows []string) {
	w.t.Helper()
	must(w.t, w.db.Select(w.t.Context(), &rows, `
		SELECT actor_name || '|' || coalesce(citizen_id, '') || '|' || target || '|' || reason || '|' || fields
		FROM audit_log WHERE action = $1 ORDER BY id`, action))
	return rows
}

func TestAFilingIsOnRecordBeforeGDIHasIt(t *testing.T) {
	onBoth(t, func(t *testing.T, w *world) {
		who, received := w.citizen().ID, w.now()
		must(t, w.sim.SetOutage(gditest.Unavailable))
		// The second is large enough to be kept as a blob.
		filings := []filed{w.file(who, plainFiling), w.file(who, attaching("a.txt", strings.Repeat("a", 300_000)))}
		events := w.events(ledger.FilingReceived)
		equal(t, "events", len(events), 2)
		got := get[authoredFiling](w, filings[0].path)
		equal(t, "filing", got, authoredFiling{ID: got.ID, CitizenID: got.CitizenID, ReceivedAt: received, FiledBy: &filingAuthor{"token", "PORTAL_API_TOKEN"}})

		must(t, w.sim.SetOutage(gditest.Up))
		w.advanceUntil(time.Minute, time.Hour, func() bool { return len(w.events(ledger.FilingSigned)) == 2 })
		sent := map[string]string{}
		for _, d := range w.sim.State().Documents {
			sent[d.ID] = d.BodySHA256
		}
		for i, f := range filings {
			equal(t, "event", events[i].Data, ledger.Data{
				ActorKind: "token", ActorID: "PORTAL_API_TOKEN", CitizenID: got.CitizenID, FilingID: f.id, ContentSHA256: sent[*f.get().DocumentID],
			})
			own, err := w.ledger.OfFiling(t.Context(), f.id)
			must(t, err)
			first, last := own[0], own[len(own)-1]
			equal(t, "its events", []string{first.ID, last.Type, last.Data.FilingID}, []string{events[i].ID, ledger.FilingSigned, f.id})
			equal(t, "times", []time.Time{first.OccurredAt, last.OccurredAt}, []time.Time{received, *get[authoredFiling](w, f.path).SignedAt})
		}
		equal(t, "the hash", events[0].Data.ContentSHA256, fmt.Sprintf("%x", sha256.Sum256([]byte(plainFiling))))
	})
}

func TestARepresentativeFilesOnlyForTheirSubject(t *testing.T) {
	onBoth(t, func(t *testing.T, w *world) {
		subject, other, accountant := w.citizen(), w.citizen(), w.citizen()
		for _, c := range []gditest.Citizen{subject, other, accountant} {
			w.notify(gditest.Notice{Citizen: c})
		}
		grant := func(c gditest.Citizen, scope string) {
			w.api("POST", "/citizens/"+c.ID+"/mandates", `{"representative":"`+accountant.ID+`","scopes":["`+scope+`"]}`).want(201)
		}
		file := func(c gditest.Citizen, key, body string) response {
			return w.api("POST", "/citizens/"+c.ID+"/filings", body, "Idempotency-Key", key, "Portal-Actor", accountant.ID)
		}
		grant(subject, "file")
		theirs := decode[authoredFiling](w.api("POST", "/citizens/"+other.ID+"/filings", plainFiling, "Idempotency-Key", "theirs").want(202))
		file(other, "theirs", plainFiling).want(404)
		lacks(t, "the refusal", string(file(subject, "theirs", plainFiling).want(409).Body), theirs.ID)
		grant(other, "read")
		file(other, "theirs", plainFiling).want(403)
		file(other, "new", `{"reference":1}`).want(403)

		f := decode[authoredFiling](file(subject, "mine", plainFiling).want(202))
		equal(t, "a repeat", decode[authoredFiling](file(subject, "mine", plainFiling).want(202)).ID, f.ID)
		data := w.events(ledger.FilingReceived)[1].Data
		equal(t, "author", f.FiledBy, &filingAuthor{"representative", data.ActorID})
		equal(t, "event", []string{data.ActorKind, data.ActorVia, data.CitizenID}, []string{"representative", "PORTAL_API_TOKEN", f.CitizenID})
		equal(t, "rows", w.auditOf("filing.create")[1:], []string{accountant.FullName + "|" + f.CitizenID + "|" + f.ID + "||"})

		w.signedIn(subject.ID).get("/tramites").says(200, "por "+accountant.FullName+", como representante")
		equal(t, "the citizen's own look", w.auditOf("filing.list"), nil)
		w.api("GET", "/citizens/"+subject.ID+"/filings", "", "Portal-Actor", accountant.ID).want(200)
		equal(t, "the representative's look", w.auditOf("filing.list"), []string{accountant.FullName + "|" + f.CitizenID + "|||"})
		w.operator().get("/admin/tramites/"+f.ID).says(200, "Por su representante: "+accountant.FullName)

		w.settle()
		signed := get[struct {
			Status     string
			DocumentID string `json:"document_id"`
		}](w, "/citizens/"+subject.ID+"/filings/"+f.ID)
		equal(t, "status", signed.Status, "signed")
		signers := map[string]string{}
		for _, d := range w.sim.State().Documents {
			signers[d.ID] = d.CitizenID
		}
		equal(t, "in whose name GDI signed", signers[signed.DocumentID], subject.ID)
	})
}

func TestADecisionSaysWhoTookIt(t *testing.T) {
	onBoth(t, func(t *testing.T, w *world) {
		f, _ := w.overdue(plainFiling, "needs_attention signature_overdue")
		citizenID, page := f.get().CitizenID, "/admin/tramites/"+f.id
		w.staff("Delia Mesa", "desk").get(page).want(403)
		w.staff("Omar Sistemas", "operator").post(page, "action=abandon&reason=Lo+pidió").says(200, `data-label="Quién">Omar Sistemas`)

		row := "Omar Sistemas|" + citizenID + "|" + f.id + "|"
		equal(t, "the decision", w.auditOf("filing.resolve"), []string{row + "Lo pidió|"})
		equal(t, "the look", w.auditOf("filing.view"), []string{row + "|"})
		data := w.events(ledger.FilingResolved)[0].Data
		equal(t, "decided by", get[authoredFiling](w, "/admin/filings/"+f.id).Resolutions[0].DecidedBy, &filingAuthor{"staff", data.ActorID})
		w.api("GET", "/admin/filings?status=abandoned&q=alumbrado", "").want(200)
		equal(t, "the search", w.auditOf("filing.search"), []string{"PORTAL_ADMIN_TOKEN||status=abandoned q=alumbrado||"})
	})
}

func TestAnEmptyAnswerIsNoAnswer(t *testing.T) {
	t.Parallel()
	w := withCatalogue(t)
	who := w.citizen().ID
	empty := payment(`,"cuotas":"","correo":"","jubilado":"","comprobante":""`)
	first := decode[authoredFiling](w.api("POST", "/citizens/"+who+"/filings", empty, "Idempotency-Key", "k").want(202))
	equal(t, "a repeat", decode[authoredFiling](w.api("POST", "/citizens/"+who+"/filings", empty, "Idempotency-Key", "k").want(202)).ID, first.ID)
	w.file(who, payment("")).reaches("signed")
	documents := w.sim.State().Documents
	equal(t, "bytes sent", documents[0].BodySHA256, documents[1].BodySHA256)

	w.file(who, `{"document_type_acronym":"`+gditest.OptionalFormType+`","reference":"r","form_data":{"puntaje":"","correo":""}}`).reaches("signed")
	equal(t, "a required one", badFields(w.api("POST", "/citizens/"+who+"/filings", strings.Replace(payment(""), "10.5", `""`, 1))), []string{"form_data.monto"})
}

func TestALookAtASignatureIsRecordedUnlessItIsTheCitizens(t *testing.T) {
	t.Parallel()
	w := newWorld(t, dbtest.SQLite(t))
	f := w.file(w.citizen().ID, plainFiling).reaches("signed")
	w.api("GET", "/documents/"+*f.DocumentID, "").want(200)
	w.api("GET", "/documents/"+*f.DocumentID, "", w.token("Informe", "read")...).want(200)
	equal(t, "rows", w.auditOf("document.view"), []string{"Informe|" + f.CitizenID + "|" + *f.DocumentID + "||"})
}
