package api

import (
	"time"

	"github.com/gdi-portal/gdi-portal/portal/internal/record/notice"
	"github.com/gdi-portal/gdi-portal/store"
)

type notification struct {
	ID             string             `json:"id"`
	Citizen        noticeCitizen      `json:"citizen"`
	Case           noticeCase         `json:"case"`
	Document       noticeDocument     `json:"document"`
	AvailableAt    time.Time          `json:"available_at" doc:"When GDI's callback was first stored. It is not the legal date of notification."`
	OpenedAt       *time.Time         `json:"opened_at" doc:"When the citizen or a representative was first given the PDF, or the API's link to it. It is not proof of reading."`
	OpenedBy       *actorRef          `json:"opened_by" doc:"Null also if it was opened before the portal recorded authors."`
	AcknowledgedAt *time.Time         `json:"acknowledged_at"`
	AcknowledgedBy *actorRef          `json:"acknowledged_by"`
	HandedOverAt   *time.Time         `json:"handed_over_at" doc:"When the front desk gave it on paper, in person."`
	WithheldAt     *time.Time         `json:"withheld_at" doc:"When the portal learnt that GDI no longer gives the document to the citizen; null once it does again."`
	AlertStatus    notice.AlertStatus `json:"alert_status" doc:"The e-mail that told of it: none, pending, sent or failed."`
	Desk           *noticeDesk        `json:"desk,omitempty" doc:"Only on the routes under /admin."`
	Replies        []noticeAnswer     `json:"replies" nullable:"false" doc:"The filings that answer it, oldest first."`
	LegalDates
}

type noticeAnswer struct {
	ID         string    `json:"id"`
	Status     string    `json:"status" doc:"The filing's. One that is refused or abandoned answers nothing."`
	ReceivedAt time.Time `json:"received_at"`
	OnTime     *bool     `json:"on_time" doc:"Whether its local day is not after the due date. Null with no due date."`
}

func noticeAnswerOf(r notice.Reply) noticeAnswer {
	return noticeAnswer{r.ID, r.Status, r.ReceivedAt, r.OnTime}
}

type noticeCitizen struct {
	ID        *string `json:"id" doc:"GDI's UUID; null until known."`
	CountryID *string `json:"country_id" doc:"The CUIL, as eleven digits."`
}

type noticeCase struct {
	ID        string `json:"id"`
	Number    string `json:"number"`
	Reference string `json:"reference"`
}

type noticeDocument struct {
	ID             string  `json:"id"`
	OfficialNumber *string `json:"official_number"`
	Name           string  `json:"name"`
}

// noticeDesk is what only staff are told of a notice.
type noticeDesk struct {
	CitizenID    string    `json:"citizen_id" doc:"The portal's own ID, as in events."`
	FullName     *string   `json:"full_name"`
	HandedOverBy *actorRef `json:"handed_over_by"`
	HandOverNote *string   `json:"hand_over_note"`
}

func noticeOf(n notice.Notice) notification {
	return notification{
		ID:          n.ID,
		Citizen:     noticeCitizen{ID: n.Citizen.ID, CountryID: n.Citizen.CountryID},
		Case:        noticeCase{ID: n.Case.ID, Number: n.Case.Number, Reference: n.Case.Reference},
		Document:    noticeDocument{ID: n.Document.ID, OfficialNumber: n.Document.OfficialNumber, Name: n.Document.Name},
		AvailableAt: n.AvailableAt,
		OpenedAt:    n.OpenedAt, OpenedBy: actorRefOf(n.OpenedBy.Ref()),
		AcknowledgedAt: n.AcknowledgedAt, AcknowledgedBy: actorRefOf(n.AcknowledgedBy.Ref()),
		HandedOverAt: n.HandedOverAt, WithheldAt: n.WithheldAt, AlertStatus: n.AlertStatus,
		LegalDates: legalDatesOf(n.Dates), Replies: each(n.Replies, noticeAnswerOf),
	}
}

func deskNoticeOf(n notice.Notice) notification {
	reply := noticeOf(n)
	reply.Desk = &noticeDesk{
		CitizenID: n.CitizenID, FullName: store.Null(n.Citizen.FullName),
		HandedOverBy: actorRefOf(n.HandedOverBy.Ref()), HandOverNote: store.Null(n.HandOverNote),
	}
	return reply
}
