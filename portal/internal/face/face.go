// Package face holds what its subpackages share. They are the portal's faces:
// they speak HTTP, say who is asking, and hold no rules.
package face

import (
	"time"

	"github.com/gdi-portal/gdi-portal/portal/internal/base/gateway"
	"github.com/gdi-portal/gdi-portal/portal/internal/base/ledger"
	"github.com/gdi-portal/gdi-portal/portal/internal/base/once"
	"github.com/gdi-portal/gdi-portal/portal/internal/base/seal"
	"github.com/gdi-portal/gdi-portal/portal/internal/face/spreadsheet"
	"github.com/gdi-portal/gdi-portal/portal/internal/flow/activity"
	"github.com/gdi-portal/gdi-portal/portal/internal/flow/contact"
	"github.com/gdi-portal/gdi-portal/portal/internal/flow/desk"
	"github.com/gdi-portal/gdi-portal/portal/internal/flow/download"
	"github.com/gdi-portal/gdi-portal/portal/internal/flow/evidence"
	"github.com/gdi-portal/gdi-portal/portal/internal/flow/intake"
	"github.com/gdi-portal/gdi-portal/portal/internal/flow/privacy"
	"github.com/gdi-portal/gdi-portal/portal/internal/flow/relay"
	"github.com/gdi-portal/gdi-portal/portal/internal/flow/report"
	"github.com/gdi-portal/gdi-portal/portal/internal/flow/status"
	"github.com/gdi-portal/gdi-portal/portal/internal/flow/submission"
	"github.com/gdi-portal/gdi-portal/portal/internal/record/calendar"
	"github.com/gdi-portal/gdi-portal/portal/internal/record/citizen"
	"github.com/gdi-portal/gdi-portal/portal/internal/record/filing"
	"github.com/gdi-portal/gdi-portal/portal/internal/record/mailing"
	"github.com/gdi-portal/gdi-portal/portal/internal/record/mandate"
	"github.com/gdi-portal/gdi-portal/portal/internal/record/notice"
	"github.com/gdi-portal/gdi-portal/portal/internal/record/procedure"
	"github.com/gdi-portal/gdi-portal/portal/internal/record/session"
	"github.com/gdi-portal/gdi-portal/portal/internal/record/staff"
	"github.com/gdi-portal/gdi-portal/portal/internal/record/token"
)

// Services are the records and flows that the faces call.
type Services struct {
	Activity     *activity.Reader
	Calendar     *calendar.Service
	Citizens     *citizen.Service
	Contact      *contact.Service
	Desk         *desk.Service
	Downloads    *download.Service
	Filings      *filing.Service
	Forms        *once.Forms
	Gateway      *gateway.Gateway
	Intake       *intake.Service
	Ledger       *ledger.Ledger
	Mailings     *mailing.Service
	Mandates     *mandate.Service
	Notices      *notice.Service
	Privacy      *privacy.Service
	Procedures   *procedure.Service
	Receipts     *evidence.Service
	Relay        *relay.Service
	Reports      *report.Service
	Seals        *seal.Service
	Sessions     *session.Service
	Spreadsheets spreadsheet.Config
	Staff        *staff.Service
	Status       *status.Reader
	Submissions  *submission.Service
	Tokens       *token.Service

	// Zone is the town's.
	Zone *time.Location
}
