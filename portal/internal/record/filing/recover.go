package filing

import (
	"cmp"
	"context"
	"slices"

	"github.com/gdi-portal/gdi-portal/gdiclient"
	"github.com/gdi-portal/gdi-portal/portal/internal/base/actor"
	"github.com/gdi-portal/gdi-portal/portal/internal/base/ledger"
	"github.com/gdi-portal/gdi-portal/store"
)

// What follows is for merging two databases of one portal, and takes no actor.

// Comparison is how one filing stands in two databases.
type Comparison struct {
	ID string
	// Ahead says that it has got further in the first.
	Ahead bool
	// Documents and Cases hold both numbers, if each database got a different one from GDI.
	Documents, Cases []string
	// rivals are the attempts for which each database got a different document.
	rivals []attempt
}

// Forked reports whether the two databases have different documents for one attempt.
func (c Comparison) Forked() bool { return len(c.rivals) > 0 }

// KeepRivals gives the merged filing, as further attempts, the documents that the
// merge displaced and that GDI has signed or may yet. A second signature is then
// noticed as any other is. The events are for the caller to append.
func (c Comparison) KeepRivals(ctx context.Context, tx *store.Tx) ([]ledger.Event, error) {
	f, err := lockFiling(ctx, tx, c.ID)
	if err != nil {
		return nil, err
	}
	for _, rival := range c.rivals {
		if !rival.live() || slices.ContainsFunc(f.attempts, func(a *attempt) bool { return a.DocumentID == rival.DocumentID }) {
			continue
		}
		if f.Status == Pending { // nothing more is sent while a document may be signed
			f.current().drop()
			f.Status = Signing
		}
		rival.Number = len(f.attempts) + 1
		f.attempts = append(f.attempts, &rival)
		if rival.Status == AttemptSigned {
			rival.Status = AttemptQueued // so that its signature is news
			f.signed(&rival, rival.OfficialNumber)
		}
	}
	return f.events, save(ctx, tx, f)
}

// Compare compares those of some filings that both databases have.
func Compare(ctx context.Context, first, second store.Querier, ids []string) (compared []Comparison, err error) {
	ours, err := selectStages(ctx, first, ids)
	if err != nil {
		return nil, err
	}
	theirs, err := selectStages(ctx, second, ids)
	for _, id := range ids {
		a, b := ours[id], theirs[id]
		if a == nil || b == nil {
			continue
		}
		c := Comparison{ID: id, Ahead: a.aheadOf(b)}
		if a.Status == Signed && b.Status == Signed && a.DocumentID != b.DocumentID {
			c.Documents = []string{cmp.Or(a.OfficialNumber, a.DocumentID), cmp.Or(b.OfficialNumber, b.DocumentID)}
		}
		if a.CaseID != "" && b.CaseID != "" && a.CaseID != b.CaseID {
			c.Cases = []string{cmp.Or(a.CaseNumber, a.CaseID), cmp.Or(b.CaseNumber, b.CaseID)}
		}
		for i := range min(len(a.attempts), len(b.attempts)) {
			if one, other := a.attempts[i], b.attempts[i]; one.DocumentID != "" && other.DocumentID != "" && one.DocumentID != other.DocumentID {
				c.rivals = append(c.rivals, *one, *other)
			}
		}
		compared = append(compared, c)
	}
	return compared, err
}

// stage is a filing, and how many decisions have been made about it.
type stage struct {
	*filing
	decisions int
}

func selectStages(ctx context.Context, q store.Querier, ids []string) (map[string]*stage, error) {
	var (
		filings []*filing
		decided []string
	)
	if err := q.Select(ctx, &filings, selectFilings+`WHERE id IN ($1)`, ids); err != nil || len(filings) == 0 {
		return nil, err
	}
	if err := addAttempts(ctx, q, filings...); err != nil {
		return nil, err
	}
	if err := q.Select(ctx, &decided, `SELECT filing_id FROM filing_resolutions WHERE filing_id IN ($1)`, ids); err != nil {
		return nil, err
	}
	stages := make(map[string]*stage, len(filings))
	for _, f := range filings {
		stages[f.ID] = &stage{filing: f}
	}
	for _, id := range decided {
		stages[id].decisions++
	}
	return stages, nil
}

func (s *stage) aheadOf(other *stage) bool { return slices.Compare(s.progress(), other.progress()) > 0 }

// progress orders the states of a filing. What GDI has done for good comes first,
// so that it is never asked for again.
func (s *stage) progress() []int {
	return []int{
		one(s.Status == Signed), one(s.Status == Signed && s.CaseID != ""), len(s.attempts), s.decisions,
		one(s.current().DocumentID != ""), one(s.OfficialNumber != ""), one(s.CaseID != ""),
		slices.Index([]awaited{parentSignature, parentCase, ""}, s.Awaits),
		one(s.standing() == finished), one(s.CaseSentAt != nil), one(s.standing() == attention),
	}
}

func one(yes bool) int {
	if yes {
		return 1
	}
	return 0
}

// Repeat is what became of two filings that are one request, taken once by each database.
type Repeat struct {
	// Kept is the one that stands, and Extra the other.
	Kept, Extra string
	// SignedTwice says that GDI had signed a document for each.
	SignedTwice bool
	// MayBeSigned says that GDI has, or may have, a document of the extra one that is not signed yet.
	MayBeSigned bool
	// Events are for the caller to append.
	Events []ledger.Event
}

// SettleRepeat keeps the filing that has got further, or else the first, and
// abandons what is left to do of the other and of its parts. Each is then the other's twin.
func SettleRepeat(ctx context.Context, tx *store.Tx, oneID, otherID string) (Repeat, error) {
	stages, err := selectStages(ctx, tx, []string{oneID, otherID})
	if err != nil {
		return Repeat{}, err
	}
	kept, extra := stages[min(oneID, otherID)], stages[max(oneID, otherID)]
	ended := func(s *stage) bool { return s.Status == Refused || s.Status == Abandoned }
	if !ended(extra) && (ended(kept) || extra.aheadOf(kept)) {
		kept, extra = extra, kept
	}
	r := Repeat{Kept: kept.ID, Extra: extra.ID, SignedTwice: extra.Status == Signed && extra.DocumentID != kept.DocumentID}
	r.MayBeSigned = extra.Status != Signed && extra.anyLive() && (extra.documentID() == "" || extra.documentID() != kept.documentID())
	f := extra.filing
	if f.now = tx.Now(); r.SignedTwice {
		f.signedBesideTwin()
	}
	if f.standing() != finished {
		by := actor.System()
		f.decide(Abandon, gdiclient.Case{})
		f.events = append(f.events, ledger.Event{Type: ledger.FilingResolved, Data: f.eventData().By(by)})
		reason := "Repite la presentación " + kept.ID + ". Se recibió dos veces porque se restauró una copia de seguridad."
		if err := insertResolution(ctx, tx, f.ID, Resolution{At: f.now, Action: Abandon, Reason: reason, ByKind: by.Kind, ByID: by.ID}); err != nil {
			return r, err
		}
	}
	if err := save(ctx, tx, f); err != nil {
		return r, err
	}
	r.Events = f.events
	if err := abandonParts(ctx, tx, f); err != nil {
		return r, err
	}
	if _, err := tx.Exec(ctx, `UPDATE filings SET twin_id = CASE id WHEN $1 THEN $2 ELSE $1 END WHERE id IN ($1, $2)`, kept.ID, extra.ID); err != nil {
		return r, err
	}
	return r, claimDocuments(ctx, tx, kept.ID)
}

// compareWithTwin warns of a filing that has just been signed, if its twin was
// signed before, as another document.
func compareWithTwin(ctx context.Context, tx *store.Tx, f *filing) error {
	if f.TwinID == "" {
		return nil
	}
	// Two that were signed at the same moment would not see each other.
	if err := tx.Lock(ctx, "compare twins"); err != nil {
		return err
	}
	var twice bool
	err := tx.Get(ctx, &twice, `SELECT EXISTS (SELECT 1 FROM filings WHERE id = $1 AND status = 'signed' AND document_id <> $2)`, f.TwinID, f.DocumentID)
	if twice {
		f.signedBesideTwin()
	}
	return err
}

// signedBesideTwin warns that a filing's own document is the second for its request.
func (f *filing) signedBesideTwin() {
	f.SignedTwiceAt = new(f.now)
	f.emit(ledger.FilingSignedTwice)
}

// claimDocuments gives a filing and its parts the documents that they share with
// a repeat, which GDI answers with the first's if it comes within a day.
func claimDocuments(ctx context.Context, tx *store.Tx, id string) error {
	var attempts []attempt
	err := tx.Select(ctx, &attempts, `
		SELECT filing_id, status, document_id FROM filing_attempts
		WHERE document_id <> '' AND filing_id IN (SELECT id FROM filings WHERE id = $1 OR parent_id <> '' AND parent_id = $1)`, id)
	if err != nil {
		return err
	}
	for _, a := range attempts {
		signature, err := lockSignature(ctx, tx, a.DocumentID)
		if err != nil {
			return err
		}
		if a.Status == AttemptQueued { // its outcome must still be news when it is asked for
			signature = Signature{DocumentID: a.DocumentID, Status: DocumentQueued}
		}
		signature.FilingID = &a.FilingID
		if err := saveSignature(ctx, tx, signature); err != nil {
			return err
		}
	}
	return nil
}

// abandonParts ends the parts that still wait for a parent which is a repeat.
func abandonParts(ctx context.Context, tx *store.Tx, parent *filing) error {
	var ids []string
	if err := tx.Select(ctx, &ids, `SELECT id FROM filings WHERE parent_id = $1 AND parent_id <> '' AND finished_at IS NULL`, parent.ID); err != nil {
		return err
	}
	for _, id := range ids {
		part, err := lockFiling(ctx, tx, id)
		if err != nil {
			return err
		}
		part.decide(Abandon, gdiclient.Case{})
		part.setProblem(problem{code: ParentAbandoned, message: "the filing that it is part of repeats another"})
		if err := save(ctx, tx, part); err != nil {
			return err
		}
	}
	return nil
}
