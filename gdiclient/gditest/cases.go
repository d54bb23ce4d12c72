package gditest

import (
	"cmp"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/google/uuid"
)

const (
	maxCaseReference = 250
	coverPollPath    = "/signing/async-poll/"
)

type caseFile struct {
	Case
	template caseTemplate
	shares   map[*citizen]share
	links    map[string]*link // by document ID
	pending  []*document      // proposed, and neither accepted nor rejected
}

type share struct {
	at      time.Time
	revoked bool
}

// link is a document's place in a case.
type link struct {
	id       string
	document *document
	order    int
	at       time.Time
	active   bool
}

// newCase stores an inactive case, making up the ID and number that it lacks.
func (s *Simulator) newCase(record Case, template caseTemplate) *caseFile {
	record.ID, record.TemplateID, record.Status = idOrNew(record.ID), template.ID, CaseInactive
	record.Number = cmp.Or(record.Number,
		fmt.Sprintf("EE-%d-%06d-%s-%s", s.shownTime().Year(), len(s.cases)+1, municipalityAcronym, template.Acronym))
	k := &caseFile{Case: record, template: template, shares: map[*citizen]share{}, links: map[string]*link{}}
	s.cases[k.ID] = k
	s.history.cases = append(s.history.cases, k)
	return k
}

func (s *Simulator) newCover(k *caseFile) *document {
	cover := s.newDocument(Document{TypeAcronym: "CAEX", Reference: "Creación " + k.Number})
	s.number(cover, "TAD")
	return cover
}

// share lets a citizen see a case, again if it was revoked.
func (s *Simulator) share(k *caseFile, who *citizen) {
	sh, ok := k.shares[who]
	if !ok {
		sh.at = s.shownTime()
		who.cases = append(who.cases, k)
	}
	k.shares[who] = share{at: sh.at}
}

// link puts a document in a case, again if it was unlinked.
func (s *Simulator) link(k *caseFile, d *document) {
	if k.links[d.ID] == nil {
		k.links[d.ID] = &link{id: uuid.NewString(), document: d, order: len(k.links) + 1, at: s.shownTime()}
	}
	k.links[d.ID].active = true
}

// sharedCase returns nil unless the path's case is shared with c's citizen.
func (s *Simulator) sharedCase(c *call) *caseFile {
	if k := s.cases[c.id("id")]; k != nil {
		if sh, ok := k.shares[c.citizen]; ok && !sh.revoked {
			return k
		}
	}
	return nil
}

func caseNotFound() reply { return refuse(http.StatusNotFound, "Expediente no encontrado") }

type openedReply struct {
	CaseID         string     `json:"case_id"`
	CaseNumber     string     `json:"case_number"`
	OfficialNumber string     `json:"official_number"`
	Status         CaseStatus `json:"status"`
	Cover          coverReply `json:"cover"`
}

type coverReply struct {
	Status    DocumentStatus `json:"status"`
	SessionID nullable       `json:"session_id"`
	PollURL   nullable       `json:"poll_url"`
	Message   string         `json:"message"`
}

func (s *Simulator) postCase(c *call) reply {
	body, badBody := parseObject(c.body)
	templateID, badTemplate := body.text("case_template_id")
	reference, badReference := body.text("reference")
	if bad := cmp.Or(badBody, badTemplate, badReference); bad != "" {
		return bad.reply()
	}
	i := slices.IndexFunc(caseTemplates, func(t caseTemplate) bool { return strings.EqualFold(t.ID, templateID) })
	if i < 0 {
		return complain("El tipo de expediente no existe o no admite creación por API").reply()
	}
	if utf8.RuneCountInString(reference) > maxCaseReference {
		return complain("'reference' admite hasta %d caracteres", maxCaseReference).reply()
	}

	s.lock()
	defer s.mu.Unlock()
	k := s.newCase(Case{CitizenID: c.citizen.ID, Reference: reference}, caseTemplates[i])
	s.share(k, c.citizen)
	cover := s.newCover(k)
	activate := func() {
		k.Status = CaseActive
		s.link(k, cover)
	}
	rep := openedReply{k.ID, k.Number, cover.OfficialNumber, CaseActive, coverReply{Status: Signed, Message: "Carátula firmada"}}
	if s.cfg.CaseDelay < 0 {
		activate()
	} else {
		s.after(s.cfg.CaseDelay, activate)
		session := nullable(uuid.NewString())
		rep.Status, rep.Cover = "creating", coverReply{Queued, session, coverPollPath + session, "Carátula en proceso"}
	}
	return answer(http.StatusOK, rep)
}

type caseReply struct {
	CaseID          string      `json:"case_id"`
	CaseNumber      string      `json:"case_number"`
	Reference       string      `json:"reference"`
	Status          CaseStatus  `json:"status"`
	TemplateName    string      `json:"template_name"`
	TemplateAcronym string      `json:"template_acronym"`
	SharedAt        string      `json:"shared_at,omitempty"`
	Documents       []linkReply `json:"documents,omitzero"`
}

type linkReply struct {
	DocumentID     string `json:"document_id"`
	Order          int    `json:"order"`
	OfficialNumber string `json:"official_number"`
	Reference      string `json:"reference"`
	LinkedDate     string `json:"linked_date"`
	IsActive       bool   `json:"is_active"`
	PDFSource      string `json:"pdf_source"`

	// Older servers send these two, which a portal must neither use nor show.
	LinkID   string `json:"id"`
	LinkedBy string `json:"linked_by"`

	PDFURL string `json:"pdf_url,omitempty"` // only with Config.OldGDI
}

func (k *caseFile) summary() caseReply {
	return caseReply{
		CaseID: k.ID, CaseNumber: k.Number, Reference: escape(k.Reference), Status: k.Status,
		TemplateName: k.template.TypeName, TemplateAcronym: k.template.Acronym,
	}
}

func (s *Simulator) getCases(c *call) reply {
	s.lock()
	defer s.mu.Unlock()
	cases := []caseReply{}
	for _, k := range slices.Backward(c.citizen.cases) {
		if sh := k.shares[c.citizen]; !sh.revoked {
			summary := k.summary()
			summary.SharedAt = offset(sh.at)
			cases = append(cases, summary)
		}
	}
	return answer(http.StatusOK, map[string][]caseReply{"cases": cases})
}

func (s *Simulator) getCase(c *call) reply {
	s.lock()
	defer s.mu.Unlock()
	k := s.sharedCase(c)
	if k == nil {
		return caseNotFound()
	}
	rep := k.summary()
	rep.Documents = make([]linkReply, len(k.links))
	for _, l := range k.links {
		d := l.document
		entry := linkReply{
			DocumentID: d.ID, Order: l.order, OfficialNumber: d.OfficialNumber, Reference: escape(d.Reference),
			LinkedDate: offset(l.at), IsActive: l.active, PDFSource: "official", LinkID: l.id, LinkedBy: "Agente Ficticio",
		}
		if s.old {
			entry.PDFURL = s.presign(c.Request, d)
		}
		rep.Documents[l.order-1] = entry
	}
	return answer(http.StatusOK, rep)
}

func (s *Simulator) getDocumentURL(c *call) reply {
	s.lock()
	defer s.mu.Unlock()
	var l *link
	if k := s.sharedCase(c); k != nil {
		l = k.links[c.id("document_id")]
	}
	if l == nil || !l.active {
		return documentNotFound()
	}
	return answer(http.StatusOK, struct {
		DocumentID     string `json:"document_id"`
		OfficialNumber string `json:"official_number"`
		PDFURL         string `json:"pdf_url"`
		ExpiresIn      int    `json:"expires_in"`
	}{l.document.ID, l.document.OfficialNumber, s.presign(c.Request, l.document), s.linkSeconds()})
}

func (s *Simulator) propose(c *call) reply {
	body, badBody := parseObject(c.body)
	id, badID := body.text("document_id")
	if bad := cmp.Or(badBody, badID); bad != "" {
		return bad.reply()
	}

	s.lock()
	defer s.mu.Unlock()
	k, d := s.sharedCase(c), s.filedBy(c.citizen, strings.ToLower(id))
	switch {
	case k == nil:
		return caseNotFound()
	case d == nil:
		return documentNotFound()
	case k.Status == CaseInactive:
		return refuse(http.StatusConflict, "El expediente todavía se está creando. Volvé a proponer el documento en unos instantes.")
	case d.Status != Signed:
		return refuse(http.StatusConflict, "El documento debe estar firmado para proponerlo")
	case slices.Contains(k.pending, d):
		return refuse(http.StatusConflict, "El documento ya fue propuesto para este expediente")
	}
	k.pending, k.Proposed = append(k.pending, d), append(k.Proposed, d.ID)
	return answer(http.StatusOK, struct {
		CaseID     string `json:"case_id"`
		DocumentID string `json:"document_draft_id"`
		Message    string `json:"message"`
	}{k.ID, d.ID, "Documento propuesto para vincular al expediente"})
}
