package e2e

import "time"

// noticeReply is a notice as the API sends it.
type noticeReply struct {
	ID      string
	Citizen struct {
		ID        *string
		CountryID *string `json:"country_id"`
	}
	Case     struct{ ID, Number, Reference string }
	Document struct {
		ID, Name       string
		OfficialNumber *string `json:"official_number"`
	}
	AvailableAt    time.Time     `json:"available_at"`
	OpenedAt       *time.Time    `json:"opened_at"`
	OpenedBy       *noticeAuthor `json:"opened_by"`
	AcknowledgedAt *time.Time    `json:"acknowledged_at"`
	AcknowledgedBy *noticeAuthor `json:"acknowledged_by"`
	HandedOverAt   *time.Time    `json:"handed_over_at"`
	WithheldAt     *time.Time    `json:"withheld_at"`
	AlertStatus    string        `json:"alert_status"`
}

type noticeAuthor struct{ Kind, ID string }

func (n noticeReply) Unread() bool {
	return n.OpenedAt == nil && n.AcknowledgedAt == nil && n.WithheldAt == nil
}
