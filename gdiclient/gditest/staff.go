package gditest

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

// Notice tells one citizen of documents in one case.
type Notice struct {
	Citizen Citizen    `json:"citizen"`
	Case    NoticeCase `json:"case"`
	// Documents, if nil, is one made-up document. An empty slice is sent empty.
	Documents []NoticeDocument `json:"documents"`
	// Nulls sends null for all that GDI may: the municipality's name and
	// acronym, and the official numbers.
	Nulls bool `json:"nulls,omitempty"`
	// CallbackID is the [Callback.ID] that carries it. Notify sets it.
	CallbackID int `json:"callback_id"`
}

// NoticeCase is the case of a [Notice].
type NoticeCase struct {
	ID        string `json:"id"`
	Number    string `json:"number"`
	Reference string `json:"reference"`
}

// NoticeDocument is a document of a [Notice].
type NoticeDocument struct {
	ID             string `json:"id"`
	OfficialNumber string `json:"official_number"`
	Name           string `json:"name"`
	// PDFSize overrides [Config.PDFSize] for this document.
	PDFSize int64 `json:"pdf_size,omitempty"`
}

// Notify does what a clerk does: it shares the case with the citizen, links the
// documents to it and queues a documents.notified callback. It returns the
// notice in full.
//
// A citizen known by ID or CountryID, and a case or document known by ID, are
// used as they are. Others are created, and their empty fields made up. So the
// zero Notice works, and a returned one can be sent to a second citizen.
//
// The error says what is wrong with n, and then nothing has changed.
func (s *Simulator) Notify(n Notice) (Notice, error) {
	n.Documents = slices.Clone(n.Documents)
	if n.Documents == nil {
		n.Documents = []NoticeDocument{{}}
	}
	s.lock()
	defer s.mu.Unlock()
	who, err := s.match(n.Citizen)
	if err = cmp.Or(err, s.checkNotice(n)); err != nil {
		return Notice{}, err
	}
	if who == nil {
		who = s.newCitizen(n.Citizen)
	}
	k := s.cases[strings.ToLower(n.Case.ID)]
	if k == nil {
		reference := cmp.Or(n.Case.Reference, "Permiso de obra en Av. Belgrano 450")
		k = s.newCase(Case{ID: n.Case.ID, Number: n.Case.Number, Reference: reference}, caseTemplates[0])
		k.Status = CaseActive
	}
	s.share(k, who)
	n.Citizen, n.Case = who.Citizen, NoticeCase{k.ID, k.Number, k.Reference}

	body := noticeEvent("documents.notified", n.Citizen, n.Case)
	if n.Nulls {
		body.Municipality = eventMunicipality{}
	}
	for i, given := range n.Documents {
		d := s.staffDocument(given, k)
		s.link(k, d)
		n.Documents[i] = NoticeDocument{d.ID, d.OfficialNumber, d.Reference, d.pdfSize}
		sent := eventDocument{d.ID, nullable(d.OfficialNumber), escape(d.Reference), s.deadLink(d)}
		if n.Nulls {
			sent.OfficialNumber = ""
		}
		body.Documents = append(body.Documents, sent)
	}
	n.CallbackID = s.announce(body).ID
	s.history.notices = append(s.history.notices, n)
	return n.clone(), nil
}

func (n Notice) clone() Notice {
	n.Documents = slices.Clone(n.Documents)
	return n
}

func (s *Simulator) checkNotice(n Notice) error {
	if err := checkID("case", n.Case.ID); err != nil {
		return err
	}
	if k := s.cases[strings.ToLower(n.Case.ID)]; k != nil && k.Status == CaseInactive {
		return fmt.Errorf("case %s is still being created", k.ID)
	}
	for _, given := range n.Documents {
		if err := checkID("document", given.ID); err != nil {
			return err
		}
		if given.PDFSize < 0 {
			return fmt.Errorf("pdf_size %d is negative", given.PDFSize)
		}
		if d := s.documents[strings.ToLower(given.ID)]; d != nil && d.Status != Signed {
			return fmt.Errorf("document %s is %s, and only a signed one can be notified", d.ID, d.Status)
		}
	}
	return nil
}

// staffDocument finds the document, or has the case's office issue it.
func (s *Simulator) staffDocument(given NoticeDocument, k *caseFile) *document {
	if d := s.documents[strings.ToLower(given.ID)]; d != nil {
		return d
	}
	d := s.newDocument(Document{
		ID: given.ID, TypeAcronym: "RESO", OfficialNumber: given.OfficialNumber,
		Reference: cmp.Or(given.Name, "Resolución de aprobación de planos"),
	})
	d.pdfSize = cmp.Or(given.PDFSize, d.pdfSize)
	s.number(d, k.template.Acronym)
	return d
}

// RevokeShare hides a case and its documents from a citizen, given by UUID or
// country_id, with no callback. Links already issued last their time. It fails
// if the case was never shared with them.
func (s *Simulator) RevokeShare(caseID, citizen string) error {
	return s.setRevoked(caseID, citizen, true)
}

// RestoreShare undoes [Simulator.RevokeShare].
func (s *Simulator) RestoreShare(caseID, citizen string) error {
	return s.setRevoked(caseID, citizen, false)
}

func (s *Simulator) setRevoked(caseID, citizen string, revoked bool) error {
	return s.changeCase(caseID, func(k *caseFile) error {
		who := s.findCitizen(citizen)
		sh, ok := k.shares[who]
		if !ok {
			return fmt.Errorf("case %s was never shared with that citizen", k.ID)
		}
		k.shares[who] = share{sh.at, revoked}
		return nil
	})
}

// UnlinkDocument makes a document of a case inactive, with no callback, so that
// nobody gets a link to it until it is notified again. It fails if the case
// does not hold the document.
func (s *Simulator) UnlinkDocument(caseID, documentID string) error {
	return s.changeCase(caseID, func(k *caseFile) error {
		l := k.links[strings.ToLower(documentID)]
		if l == nil {
			return fmt.Errorf("case %s has no document with id %q", k.ID, documentID)
		}
		l.active = false
		return nil
	})
}

// AcceptProposals links to a case the documents proposed for it, with no
// callback. They can then be proposed again. It fails for an unknown case.
func (s *Simulator) AcceptProposals(caseID string) error {
	return s.changeCase(caseID, func(k *caseFile) error {
		for _, d := range k.pending {
			s.link(k, d)
		}
		k.pending = nil
		return nil
	})
}

// RejectProposals turns down the documents proposed for a case, with no
// callback. They can then be proposed again. It fails for an unknown case.
func (s *Simulator) RejectProposals(caseID string) error {
	return s.changeCase(caseID, func(k *caseFile) error {
		k.pending = nil
		return nil
	})
}

// ArchiveCase archives a case. It fails if the case is unknown or inactive.
func (s *Simulator) ArchiveCase(caseID string) error {
	return s.changeCase(caseID, func(k *caseFile) error {
		if k.Status == CaseInactive {
			return fmt.Errorf("case %s is still being created", k.ID)
		}
		k.Status = CaseArchived
		return nil
	})
}

func (s *Simulator) changeCase(id string, change func(*caseFile) error) error {
	s.lock()
	defer s.mu.Unlock()
	k := s.cases[strings.ToLower(id)]
	if k == nil {
		return fmt.Errorf("no case has id %q", id)
	}
	return change(k)
}
