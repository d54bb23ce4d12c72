package main

import (
	"bytes"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/gdi-portal/gdi-portal/gdiclient/gditest"
	"github.com/gdi-portal/gdi-portal/internal/rig"
	"github.com/gdi-portal/gdi-portal/webhook"
)

// formEvery says which errands a citizen does in the pages, with two parts and a
// new case. Each has a procedure of its own, whose title becomes its reference.
const formEvery = 5

func byForm(i int) bool { return i%formEvery == 0 }

// errandWord is in the reference of every errand, of its parts and of its case.
const errandWord = "Trámite "

func referenceOf(i int) string { return fmt.Sprint(errandWord, i+1) }

func slugOf(i int) string { return fmt.Sprintf("tramite-%d", i+1) }

// errandOfCase returns the errand's reference within that of its case, to which
// a form adds a dash and the citizen's name, if the portal knows it yet.
func errandOfCase(reference string) string {
	reference, _, _ = strings.Cut(reference, " - ")
	return reference
}

// partReferences are the labels of an errand's attachments.
func partReferences(reference string) []string {
	return []string{"Plano de " + reference, "Contrato de " + reference}
}

// publish adds the procedures, before anything is broken.
func (r *run) publish(ctx context.Context) error {
	token, err := r.site.NewAdminToken(ctx, "faultrun")
	for i := 0; i < r.filings && err == nil; i += formEvery {
		labels := partReferences(referenceOf(i))
		err = r.portals.Next().PutProcedure(ctx, token, slugOf(i), fmt.Appendf(nil, `{
			"title": %q, "published": true, "document_type_acronym": %q, "case_template_id": %q,
			"steps": [{"title": "El pedido", "fields": [{"name": "detalle", "type": "text", "label": "Detalle", "required": true}]}],
			"attachments": [{"name": "plano", "label": %q, "required": true, "document_type_acronym": %[6]q},
			                {"name": "contrato", "label": %[5]q, "required": true, "document_type_acronym": %[6]q}]}`,
			referenceOf(i), gditest.PlainType, gditest.CaseTemplateID, labels[0], labels[1], gditest.ImportedType))
	}
	return err
}

// newForm has one part that is kept in its row, and one large enough for a blob.
func newForm(i int, citizen string) *rig.Form {
	pdf := func(padding int) []byte {
		return slices.Concat([]byte("%PDF-1.4\n"), bytes.Repeat([]byte("%\n"), padding/2), []byte("%%EOF\n"))
	}
	return &rig.Form{
		Citizen: citizen, Slug: slugOf(i), Answers: map[string]string{"detalle": "Solicito la habilitación."},
		PDFs: map[string][]byte{"plano": pdf(300 << 10), "contrato": pdf(100)},
	}
}

// waitsForParent reports whether f is a part that can do nothing until its parent moves.
func waitsForParent(f rig.Filing, all []rig.Filing) bool {
	return slices.ContainsFunc(all, func(parent rig.Filing) bool {
		return parent.ID == f.ParentID && (parent.Status != "signed" || parent.Case.Status != "proposed" && f.OfficialNumber != "")
	})
}

// auditParts checks that each part was signed once, after its parent, and went
// to its parent's case. It returns how they ended.
func (r *run) auditParts(found rig.Findings, parent trail, filings []rig.Filing, record gditest.State, events []webhook.PortalEvent) (endings []string) {
	for _, reference := range partReferences(parent.reference) {
		made := where(filings, func(f rig.Filing) bool { return f.Reference == reference })
		if len(made) != 1 || made[0].ParentID != parent.filingID {
			found.Add("a part is not listed once, under its parent", "%s: %d times", reference, len(made))
			continue
		}
		t := trailOf(errand{reference: reference, citizen: parent.citizen, filingID: made[0].ID}, made[0], record, events)
		if parent.filing.Status != "signed" {
			if len(t.documents) > 0 || t.filing.Problem.Code != "parent_needs_attention" {
				found.Add("a part does not wait, and say so, for its unsigned parent", "%s: %s, %d documents", reference, t.filing.Status, len(t.documents))
			}
			endings = append(endings, "part waiting")
			continue
		}
		ending := r.auditFiling(found, t)
		if ending == "signed" && parent.filing.Case.Status == "proposed" {
			ending = "proposed"
			proposed := parent.proposals()
			if t.filing.Case != parent.filing.Case || count(proposed, func(id string) bool { return id == t.filing.DocumentID }) != 1 {
				found.Add("a part is not proposed once, to its parent's case", "%s: its case is %v, its parent's %v", reference, t.filing.Case, parent.filing.Case)
			}
		}
		endings = append(endings, "part "+ending)
	}
	return endings
}
