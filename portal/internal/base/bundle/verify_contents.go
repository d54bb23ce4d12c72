package bundle

import (
	"bytes"
	"encoding/json"

	"github.com/gdi-portal/gdi-portal/portal/internal/base/seal"
)

// checkContents checks what holds even against someone who signs a new
// manifest: the seals, the events in them, and the files that the events name.
func (v *verifier) checkContents() {
	statements := map[int64]seal.Statement{}
	for _, number := range v.sealNumbers() {
		statements[number] = v.checkSeal(number)
	}
	events := v.readEvents()
	if len(v.problems) > 0 {
		return
	}
	v.report.Events = len(events)
	v.checkProofs(events, statements)
	for _, t := range ties {
		sum, present := v.sums[t.File]
		if !present {
			continue
		}
		switch held, err := t.check(sum, events); {
		case err != nil:
			v.fail(t.File, "%v", err)
		case held:
			v.report.Tied = append(v.report.Tied, t.File)
		default:
			v.report.Untied = append(v.report.Untied, t.File)
		}
	}
}

func (v *verifier) checkSeal(number int64) (statement seal.Statement) {
	name := sealFile(number, "txt")
	text, ok := v.read(name, maxSmall)
	if !ok {
		return statement
	}
	statement, err := seal.ParseStatement(text)
	if err != nil {
		v.fail(name, "%v", err)
	} else if statement.Number != number {
		v.fail(name, "it is seal %d", statement.Number)
	}
	certificateName := sealFile(number, "pem")
	if v.files[certificateName] == nil {
		certificateName = certificateFile
	}
	signer := v.checkSignature(name, text, sealFile(number, "sig"), certificateName)
	v.report.Seals = append(v.report.Seals, SealReport{statement, signer, v.checkStamp(sealFile(number, "tsr"), text)})
	return statement
}

func (v *verifier) checkStamp(name string, text []byte) *seal.Stamp {
	required := len(v.trust.Authorities) > 0
	if v.files[name] == nil {
		if required {
			v.fail(name, "the package has no stamp for this seal, so no authority vouches for its time; a later download may have one")
		}
		return nil
	}
	reply, ok := v.read(name, maxSmall)
	if !ok {
		return nil
	}
	stamp, err := seal.ParseStamp(reply, text)
	if err != nil {
		v.fail(name, "%v", err)
	} else if required {
		if err := stamp.CheckIssuer(v.trust.Authorities); err != nil {
			v.fail(name, "it is not from an authority that you trust: %.200q", err)
		}
	}
	return stamp
}

func (v *verifier) readEvents() (events []event) {
	text, ok := v.read(eventsFile, maxEventsFile)
	if !ok {
		return nil
	}
	for line := range bytes.SplitSeq(bytes.TrimSuffix(text, []byte("\n")), []byte("\n")) {
		e, err := parseEvent(line)
		switch {
		case err != nil:
			v.fail(eventsFile, "line %d: %v", len(events)+1, err)
			return nil
		case len(events) == maxEvents:
			v.fail(eventsFile, "it has over %d events, which no package does", maxEvents)
			return nil
		case len(events) > 0 && e.place.Seq <= events[len(events)-1].place.Seq:
			v.fail(eventsFile, "event %d is repeated or out of order", e.place.Seq)
			return nil
		}
		events = append(events, e)
	}
	return events
}

// checkProofs checks that there is one proof for each event, and that it holds.
func (v *verifier) checkProofs(events []event, statements map[int64]seal.Statement) {
	text, ok := v.read(proofsFile, maxProofsFile)
	if !ok {
		return
	}
	var list []seal.Proof
	if err := json.Unmarshal(text, &list); err != nil {
		v.fail(proofsFile, "it is not a list of proofs: %v", err)
		return
	}
	proofs := map[int64]seal.Proof{}
	for _, p := range list {
		if _, repeated := proofs[p.Seq]; repeated {
			v.fail(proofsFile, "it has two proofs of event %d", p.Seq)
			return
		}
		proofs[p.Seq] = p
	}
	for _, e := range events {
		p, proved := proofs[e.place.Seq]
		delete(proofs, e.place.Seq)
		if statement, sealed := statements[p.Seal]; !proved {
			v.fail(proofsFile, "it has no proof of event %d of %s", e.place.Seq, eventsFile)
		} else if !sealed {
			v.fail(sealFile(p.Seal, "txt"), "it is missing, and %s needs it for event %d", proofsFile, p.Seq)
		} else if err := p.Check(e.place, statement); err != nil {
			v.fail(proofsFile, "%v: it, %s or %s was changed", err, eventsFile, sealFile(p.Seal, "txt"))
		}
	}
	for _, p := range list {
		if _, unused := proofs[p.Seq]; unused {
			v.fail(eventsFile, "event %d was dropped: %s has its proof", p.Seq, proofsFile)
		}
	}
}
