package gditest

import (
	"errors"
	"fmt"
	"slices"
)

// Restore makes the simulator know what an earlier one recorded: its
// citizens, notices, cases and filed documents. It sends no callback.
//
// A [State] does not hold everything, so all of it is dated now, every share is
// in force, and cases are active with a new cover and their proposals undecided.
// Queued documents wait for [Simulator.Sign] or [Simulator.FailSignature]. An
// idempotency key replays for a request that names the citizen by UUID.
//
// It is for a simulator that has done nothing else. Called again with a later
// State of the same run, it adds what is new, which is the way to date that
// later. It fails if the record contradicts itself.
func (s *Simulator) Restore(state State) error {
	s.lock()
	defer s.mu.Unlock()
	h := &s.history
	if len(state.Citizens) < len(h.citizens) || len(state.Documents) < len(h.filed) ||
		len(state.Cases) < len(h.cases) || len(state.Notices) < len(h.notices) {
		return errors.New("the simulator already knows more than this state holds")
	}
	for _, c := range state.Citizens[len(h.citizens):] {
		s.newCitizen(c)
	}
	for _, d := range state.Documents[len(h.filed):] {
		s.restoreDocument(d)
	}
	for _, k := range state.Cases[len(h.cases):] {
		if err := s.restoreCase(k); err != nil {
			return err
		}
	}
	for _, n := range state.Notices[len(h.notices):] {
		who, k := s.citizens[n.Citizen.ID], s.cases[n.Case.ID]
		if who == nil || k == nil {
			return fmt.Errorf("a notice in case %q has an unknown case or citizen", n.Case.ID)
		}
		s.share(k, who)
		for _, d := range n.Documents {
			s.link(k, s.staffDocument(d, k))
		}
		n.CallbackID = 0
		h.notices = append(h.notices, n.clone())
	}
	h.numbered = len(s.documents) // past every number given so far
	return nil
}

func (s *Simulator) restoreDocument(record Document) {
	d := s.newDocument(record)
	d.Status, d.signedAt = record.Status, d.createdAt
	s.history.filed = append(s.history.filed, d)
	if d.IdempotencyKey != "" {
		now := s.now()
		s.keys[keyName{s.apiKey, d.IdempotencyKey}] = idempotencyKey{d.CitizenID + " " + d.BodySHA256, d.accepted(), now, now.Add(keyLifetime)}
	}
}

func (s *Simulator) restoreCase(record Case) error {
	i := slices.IndexFunc(caseTemplates, func(t caseTemplate) bool { return t.ID == record.TemplateID })
	if i < 0 {
		return fmt.Errorf("case %q has an unknown template", record.ID)
	}
	record.Proposed = slices.Clone(record.Proposed)
	k := s.newCase(record, caseTemplates[i])
	k.Status = CaseActive
	if opener := s.citizens[k.CitizenID]; opener != nil {
		s.share(k, opener)
		s.link(k, s.newCover(k))
	}
	for _, id := range k.Proposed {
		if s.documents[id] == nil {
			return fmt.Errorf("case %q has a proposal of an unknown document", k.ID)
		}
		k.pending = append(k.pending, s.documents[id])
	}
	return nil
}
