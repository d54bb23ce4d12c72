package api

import (
	"time"

	"github.com/gdi-portal/gdi-portal/portal/internal/base/actor"
	"github.com/gdi-portal/gdi-portal/portal/internal/record/filing"
	"github.com/gdi-portal/gdi-portal/store"
)

// Filing is a filing as its citizen's routes give it.
type Filing struct {
	ID                  string          `json:"id"`
	CitizenID           string          `json:"citizen_id" doc:"The portal's own ID for the citizen, good as {c} in any route."`
	DocumentTypeAcronym string          `json:"document_type_acronym"`
	Reference           string          `json:"reference"`
	CreatedAt           time.Time       `json:"created_at"`
	ReceivedAt          time.Time       `json:"received_at" doc:"When the portal took it, whatever GDI's state. The same as created_at."`
	SignedAt            *time.Time      `json:"signed_at" doc:"When the portal learned of the signature. Null until then, and if the first release learned of it."`
	FiledBy             *actorRef       `json:"filed_by" doc:"Who sent it. Null for a filing of the first release."`
	Status              string          `json:"status" doc:"pending, signing, signed, refused, needs_attention or abandoned."`
	Problem             *filingProblem  `json:"problem" doc:"Why it is held, was refused or needs attention. Not worded for citizens."`
	DocumentID          *string         `json:"document_id" doc:"The signed document; until then, that of the current attempt."`
	OfficialNumber      *string         `json:"official_number"`
	Attempts            []filingAttempt `json:"attempts" nullable:"false"`
	Case                *filingCase     `json:"case"`
	ExternalID          *string         `json:"external_id" doc:"The caller's own name for it."`
	InReplyTo           *string         `json:"in_reply_to" doc:"The notice that it answers."`
	Procedure           *string         `json:"procedure" doc:"The slug of the procedure whose form made it."`
	ParentID            *string         `json:"parent_id" doc:"The filing that it is a part of."`
	ReplacedBy          *string         `json:"replaced_by" doc:"The correction or the part that took its place after it was refused."`
	Parts               []filingPart    `json:"parts" nullable:"false" doc:"Attachments that are signed as documents of their own. Each is a filing too."`
}

type filingPart struct {
	ID             string         `json:"id"`
	Name           string         `json:"name" doc:"Of the procedure's attachment."`
	Label          string         `json:"label"`
	Status         string         `json:"status"`
	Problem        *filingProblem `json:"problem"`
	DocumentID     *string        `json:"document_id"`
	OfficialNumber *string        `json:"official_number"`
	Case           *filingCase    `json:"case"`
	ReplacedBy     *string        `json:"replaced_by" doc:"The part that took its place after it was refused."`
}

func filingPartOf(f filing.Filing) filingPart {
	whole := filingOf(f)
	return filingPart{
		ID: f.ID, Name: f.PartName, Label: f.PartLabel, Status: whole.Status, Problem: whole.Problem,
		DocumentID: f.DocumentID, OfficialNumber: f.OfficialNumber, Case: whole.Case, ReplacedBy: whole.ReplacedBy,
	}
}

type filingProblem struct {
	_             struct{}   `nullable:"true"`
	Code          string     `json:"code"`
	Message       string     `json:"message"`
	Since         time.Time  `json:"since"`
	NextAttemptAt *time.Time `json:"next_attempt_at" doc:"Null if the portal will not try again by itself."`
	CorrelationID *string    `json:"correlation_id" doc:"What GDI's support asks for."`
}

type filingAttempt struct {
	Number         int     `json:"number"`
	DocumentID     *string `json:"document_id"`
	SessionID      *string `json:"session_id"`
	Status         string  `json:"status" doc:"pending, queued, signed, failed, refused, cancelled or unknown."`
	OfficialNumber *string `json:"official_number"`
	FailureReason  *string `json:"failure_reason" doc:"GDI's code for its support. Never show it to a citizen."`
}

type filingCase struct {
	_      struct{} `nullable:"true"`
	ID     *string  `json:"id"`
	Number *string  `json:"number"`
	Status string   `json:"status" doc:"opening, waiting, proposed, needs_attention or abandoned. GDI's staff may yet reject what is proposed."`
}

func filingOf(f filing.Filing) Filing {
	reply := Filing{
		ID: f.ID, CitizenID: f.CitizenID, DocumentTypeAcronym: f.DocumentTypeAcronym, Reference: f.Reference,
		CreatedAt: f.CreatedAt, ReceivedAt: f.CreatedAt, SignedAt: f.SignedAt, FiledBy: actorRefOf(f.FiledBy),
		Status: string(f.Status), DocumentID: f.DocumentID, OfficialNumber: f.OfficialNumber, Attempts: each(f.Attempts, filingAttemptOf),
		ExternalID: store.Null(f.ExternalID), InReplyTo: store.Null(f.InReplyTo), Procedure: store.Null(f.Procedure),
		ParentID: store.Null(f.ParentID), ReplacedBy: store.Null(f.ReplacedBy), Parts: each(f.Parts, filingPartOf),
	}
	if p := f.Problem; p != nil {
		reply.Problem = &filingProblem{Code: string(p.Code), Message: p.Message, Since: p.Since, NextAttemptAt: p.NextAttemptAt, CorrelationID: p.CorrelationID}
	}
	if c := f.Case; c != nil {
		reply.Case = &filingCase{ID: c.ID, Number: c.Number, Status: string(c.Status)}
	}
	return reply
}

func filingAttemptOf(a filing.Attempt) filingAttempt {
	return filingAttempt{
		Number: a.Number, DocumentID: a.DocumentID, SessionID: a.SessionID, Status: string(a.Status),
		OfficialNumber: a.OfficialNumber, FailureReason: a.FailureReason,
	}
}

// FilingOverview is a filing in the operator's list.
type FilingOverview struct {
	Filing
	Citizen       filingCitizen `json:"citizen"`
	SignedTwiceAt *time.Time    `json:"signed_twice_at" doc:"When a second attempt, or its twin, got an official number. Null once that is dismissed."`
	TwinID        *string       `json:"twin_id" doc:"The filing that made the same request on the other side of a restore."`
}

type filingCitizen struct {
	ID        *string `json:"id" doc:"GDI's UUID; null until known."`
	CountryID *string `json:"country_id" doc:"The CUIL, as eleven digits."`
	FullName  string  `json:"full_name" doc:"Empty until known."`
}

func filingOverviewOf(o filing.Overview) FilingOverview {
	return FilingOverview{filingOf(o.Filing), filingCitizen{o.Citizen.ID, o.Citizen.CountryID, o.Citizen.FullName}, o.SignedTwiceAt, store.Null(o.TwinID)}
}

// FilingDetail is all that the operator is told of a filing.
type FilingDetail struct {
	FilingOverview
	Actions     []string           `json:"actions" nullable:"false" doc:"What resolve accepts as it stands."`
	Resolutions []filingResolution `json:"resolutions" nullable:"false"`
}

type filingResolution struct {
	At                    time.Time `json:"at"`
	Action                string    `json:"action"`
	Reason                string    `json:"reason"`
	AcceptedDuplicateRisk bool      `json:"accepted_duplicate_risk"`
	DecidedBy             *actorRef `json:"decided_by" doc:"Null for a decision taken under the first release."`
}

func filingDetailOf(d filing.Detail) FilingDetail {
	return FilingDetail{
		FilingOverview: filingOverviewOf(d.Overview),
		Actions:        each(d.Actions, func(a filing.Action) string { return string(a) }),
		Resolutions: each(d.Resolutions, func(r filing.Resolution) filingResolution {
			return filingResolution{r.At, string(r.Action), r.Reason, r.AcceptedDuplicateRisk, actorRefOf(actor.Ref{Kind: r.ByKind, ID: r.ByID})}
		}),
	}
}

// FilingSignature is what became of a document's signature.
type FilingSignature struct {
	DocumentID     string  `json:"id"`
	Status         string  `json:"status" doc:"signed, which is final, or failed."`
	OfficialNumber *string `json:"official_number"`
	FailureReason  *string `json:"failure_reason" doc:"GDI's code for its support. Never show it to a citizen."`
	FilingID       *string `json:"filing_id" doc:"Null if it was not filed through this portal."`
}

func filingSignatureOf(s filing.Signature) FilingSignature {
	return FilingSignature{s.DocumentID, string(s.Status), s.OfficialNumber, s.FailureReason, s.FilingID}
}
