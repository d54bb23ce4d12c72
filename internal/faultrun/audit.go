package main

import (
	"cmp"
	"context"
	"fmt"
	"log"
	"net/http"
	"slices"
	"strings"

	"github.com/gdi-portal/gdi-portal/gdiclient/gditest"
	"github.com/gdi-portal/gdi-portal/internal/rig"
	"github.com/gdi-portal/gdi-portal/webhook"
)

// attemptsAllowed is the first and the one automatic re-submission.
const attemptsAllowed = 2

// audit holds the portal against the simulator's record.
func (r *run) audit(ctx context.Context) error {
	portal, record, found := r.portals.Next(), r.gdi.State(), rig.Findings{}
	events, err := portal.Events(ctx)
	if err != nil {
		return err
	}
	filings, err := portal.Filings(ctx)
	if err != nil {
		return err
	}
	status, err := portal.Status(ctx)
	if err != nil {
		return err
	}
	notices, err := found.AuditNotices(ctx, portal, record, events)
	if err != nil {
		return err
	}
	if status.InvalidCallbacks > 0 {
		found.Add("good callbacks were kept as invalid", "%d of them", status.InvalidCallbacks)
	}
	auditOutcomes(found, record, events)

	for i, e := range events {
		if e.Evidence.Seq != int64(i+1) {
			found.Add("the feed has a gap", "event %d has seq %d", i+1, e.Evidence.Seq)
			break
		}
	}
	if err := r.site.VerifyLedger(ctx, "--head", fmt.Sprintf("%d:%s", status.LedgerHead.Seq, status.LedgerHead.Hash)); err != nil {
		found.Add("the ledger or a seal does not verify", "%v", err)
	}
	if err := r.auditPackages(ctx, found); err != nil {
		return err
	}

	// Each errand is looked for in these, so all that is only a notice's goes first.
	events = slices.DeleteFunc(events, func(e webhook.PortalEvent) bool { return e.Data.FilingID == "" })
	record.Documents = where(record.Documents, func(d gditest.Document) bool { return strings.Contains(d.Reference, errandWord) })
	record.Cases = where(record.Cases, func(c gditest.Case) bool { return strings.Contains(c.Reference, errandWord) })
	endings := map[string]int{}
	for _, e := range r.errands {
		made := where(filings, func(f rig.Filing) bool { return f.Reference == e.reference })
		if len(made) != 1 || made[0].ID != e.filingID {
			found.Add("an accepted filing is not listed once", "%s: %d times", e.reference, len(made))
			continue
		}
		t := trailOf(e, made[0], record, events)
		endings[r.auditFiling(found, t)]++
		if e.form != nil {
			for _, ending := range r.auditParts(found, t, filings, record, events) {
				endings[ending]++
			}
		}
	}

	answered := count(record.Callbacks, func(c gditest.Callback) bool { return c.Delivered })
	if answered < r.callbacks {
		found.Add("too few callbacks got through for the run to count", "%d of %d", answered, r.callbacks)
	}
	r.summarise(record, answered)
	log.Printf("portal: %d notices, %d events; filings: %v", notices, status.LedgerHead.Seq, endings)
	return found.Err()
}

// auditOutcomes checks that each signature's outcome that was answered 2xx took effect once.
func auditOutcomes(found rig.Findings, record gditest.State, events []webhook.PortalEvent) {
	type outcome struct{ eventType, documentID string }
	recorded := map[outcome]int{}
	for _, e := range events {
		recorded[outcome{e.Type, e.Data.DocumentID}]++
	}
	effects := map[string]string{"documents.signed": "document.signed", "documents.signature_failed": "document.signature_failed"}
	for _, c := range record.Callbacks {
		if effect := effects[c.Event]; effect != "" && c.Delivered && recorded[outcome{effect, c.DocumentID}] != 1 {
			found.Add("a signature's outcome answered 2xx is not in the ledger once", "%s of %s: %d times", c.Event, c.DocumentID, recorded[outcome{effect, c.DocumentID}])
		}
	}
}

// trail is all that both sides hold of one errand.
type trail struct {
	errand
	filing    rig.Filing
	documents []gditest.Document
	cases     []gditest.Case
	events    []webhook.PortalEvent
}

func trailOf(e errand, f rig.Filing, record gditest.State, events []webhook.PortalEvent) trail {
	return trail{
		errand: e, filing: f,
		documents: where(record.Documents, func(d gditest.Document) bool { return d.Reference == e.reference }),
		cases:     where(record.Cases, func(c gditest.Case) bool { return errandOfCase(c.Reference) == e.reference }),
		events:    where(events, func(event webhook.PortalEvent) bool { return event.Data.FilingID == e.filingID }),
	}
}

// proposals are the documents that GDI has as proposed to the errand's case, in order.
func (t trail) proposals() []string {
	if len(t.cases) == 0 {
		return nil
	}
	return t.cases[0].Proposed
}

// proposedFirst reports whether the document was proposed once, with nothing
// after it but parts.
func (t trail) proposedFirst() bool {
	all := t.proposals()
	return len(all) > 0 && all[0] == t.filing.DocumentID && !slices.Contains(all[1:], all[0]) && (t.form != nil || len(all) == 1)
}

func (t trail) announced(eventType string) []webhook.PortalEvent {
	return where(t.events, func(e webhook.PortalEvent) bool { return e.Type == eventType })
}

// auditFiling returns how the filing ended.
func (r *run) auditFiling(found rig.Findings, t trail) (ending string) {
	f := t.filing
	broken := func(promise string) string {
		var documents []string
		for _, d := range t.documents {
			documents = append(documents, cmp.Or(d.OfficialNumber, string(d.Status)))
		}
		found.Add(promise, "%s: filing %s is %s %s, its case %q, its problem %v; GDI has the documents %v and %d cases",
			t.reference, f.ID, f.Status, f.OfficialNumber, f.Case.Status, f.Problem, documents, len(t.cases))
		return "broken"
	}
	signed := where(t.documents, func(d gditest.Document) bool { return d.Status == gditest.Signed })
	failed := count(t.documents, func(d gditest.Document) bool { return d.Status == gditest.Failed })
	switch {
	case len(signed) > 1:
		return broken("a filing has two official numbers")
	case len(t.cases) > 1:
		return broken("a filing has two cases")
	case len(t.cases) > 0 && (!t.newCase || len(signed) == 0):
		return broken("a case was opened for nothing")
	case len(t.documents) != len(f.Attempts) || len(t.documents) > attemptsAllowed:
		return broken("GDI's documents are not one for each attempt allowed")
	case f.Status == "needs_attention" && f.Problem.Code == "signature_failed" && failed == attemptsAllowed:
		return f.Problem.Code
	case f.Status != "signed":
		return broken("a filing is not signed, and the faults do not explain it")
	case len(signed) == 0 || signed[0].ID != f.DocumentID || signed[0].OfficialNumber != f.OfficialNumber || signed[0].CitizenID != t.citizen:
		return broken("a signed filing is not the document that GDI signed")
	case len(t.announced("filing.signed")) != 1:
		return broken("a signed filing is not announced once in the ledger")
	case !t.newCase:
		return "signed"
	case r.caseWasLost(t):
		return f.Problem.Code
	case f.Case.Status != "proposed":
		return broken("a document did not reach its case, and the faults do not explain it")
	case len(t.cases) == 0 || t.cases[0].ID != f.Case.ID || t.cases[0].CitizenID != t.citizen || !t.proposedFirst():
		return broken("GDI does not have the document proposed once, to that case")
	case len(t.announced("filing.proposed")) != 1:
		return broken("a proposal is not announced once in the ledger")
	}
	return "proposed"
}

// caseWasLost reports whether a person is rightly asked about a signed filing's
// case, or is about to be: the request to open it was spoilt, or a crash may
// have come between recording and sending it, and GDI has no case to adopt.
func (r *run) caseWasLost(t trail) bool {
	f := t.filing
	asking := f.Case.Status == "needs_attention" && f.Problem.Code == "case_uncertain" || !r.patient && f.Problem.Code == "case_unconfirmed"
	_, sent := r.gdi.caseAsked.Load(t.reference)
	return asking && len(t.cases) == 0 && (sent || t.announced("filing.signed")[0].OccurredAt.Before(r.lastCrash))
}

// summarise says what the portal was put through.
func (r *run) summarise(record gditest.State, answered int) {
	callbacks := func(is func(gditest.Callback) bool) int { return count(record.Callbacks, is) }
	requests := func(is func(gditest.Request) bool) int { return count(record.Requests, is) }
	log.Printf("callbacks: %d answered 2xx, %d copies, %d retried, %d lost by GDI", answered,
		callbacks(func(c gditest.Callback) bool { return c.CopyOf != 0 }),
		callbacks(func(c gditest.Callback) bool { return c.Tries > 1 }),
		callbacks(func(c gditest.Callback) bool { return c.Lost }))
	log.Printf("GDI: %d requests, %d replies dropped, %d answered 5xx, %d answered 429, %d failed signatures", len(record.Requests),
		requests(func(q gditest.Request) bool { return q.Dropped }),
		requests(func(q gditest.Request) bool { return q.Status >= http.StatusInternalServerError }),
		requests(func(q gditest.Request) bool { return q.Status == http.StatusTooManyRequests }),
		count(record.Documents, func(d gditest.Document) bool { return d.Status == gditest.Failed }))
	log.Printf("crashes: %d kills, %d outages of the database", r.killed, r.cuts)
}

func where[T any](all []T, is func(T) bool) (some []T) {
	for _, v := range all {
		if is(v) {
			some = append(some, v)
		}
	}
	return some
}

func count[T any](all []T, is func(T) bool) int { return len(where(all, is)) }
