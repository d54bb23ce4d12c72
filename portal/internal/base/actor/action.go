package actor

import (
	"maps"
	"slices"
)

// Action is something that an actor may ask for. Its value names it in the
// audit log, so it never changes.
type Action string

// Actions on what is one citizen's.
const (
	ViewCitizen     Action = "citizen.view"
	UpdateCitizen   Action = "citizen.update"
	RegisterCitizen Action = "citizen.register"
	SetEmail        Action = "citizen.set_email"
	ValidateCitizen Action = "citizen.validate"
	MakeSignInLink  Action = "citizen.sign_in_link"
	ExportCitizen   Action = "citizen.export"
	EraseCitizen    Action = "citizen.erase"
	ViewActivity    Action = "citizen.activity"

	ListNotices       Action = "notification.list"
	ViewNotice        Action = "notification.view"
	ViewNoticeReceipt Action = "notification.receipt"
	AcknowledgeNotice Action = "notification.acknowledge"
	ViewTownCopy      Action = "notification.town_copy"
	HandOverNotice    Action = "notification.hand_over"

	SetTerm            Action = "notification.set_term"
	ViewNoticeEvidence Action = "notification.evidence"
	ViewPDF            Action = "document.pdf"
	ListCases          Action = "case.list"
	ViewCase           Action = "case.view"

	ListFilings        Action = "filing.list"
	ViewFiling         Action = "filing.view"
	ViewFilingReceipt  Action = "filing.receipt"
	ViewFilingEvidence Action = "filing.evidence"
	EditDraft          Action = "draft.edit"
	CreateFiling       Action = "filing.create"
	ResolveFiling      Action = "filing.resolve"

	ListMandates  Action = "mandate.list"
	GrantMandate  Action = "mandate.grant"
	RevokeMandate Action = "mandate.revoke"
	// ResignMandate is a representative giving one up.
	ResignMandate Action = "mandate.resign"
)

// Actions on many citizens' data, or on nobody's.
const (
	SearchCitizens Action = "citizen.search"
	SearchNotices  Action = "notification.search"
	ExportNotices  Action = "notification.export"
	SearchFilings  Action = "filing.search"
	SearchAudit    Action = "audit.search"

	ViewReports Action = "report.view"
	// RestoreBackup is done by a command, so only ever by the system.
	RestoreBackup Action = "backup.restore"

	ViewCatalog   Action = "catalog.view"
	ViewSignature Action = "document.view"
	ViewMailing   Action = "mailing.view"
	ReadEvents    Action = "event.list"

	ViewLaw        Action = "law.view"
	CalculateDates Action = "law.calculate"
	RecordRule     Action = "rule.record"
	WithdrawRule   Action = "rule.withdraw"
	SetDay         Action = "calendar.set_day"
	ResetDay       Action = "calendar.reset_day"
	ConfirmYear    Action = "calendar.confirm"

	ViewStatus     Action = "status.view"
	DismissConcern Action = "status.dismiss"
	TestGDI        Action = "gdi.test"

	ListCallbacks   Action = "callback.list"
	ViewCallback    Action = "callback.view"
	ReplayCallback  Action = "callback.replay"
	DismissCallback Action = "callback.dismiss"

	ViewEndpoints  Action = "endpoint.view"
	CreateEndpoint Action = "endpoint.create"
	UpdateEndpoint Action = "endpoint.update"
	DeleteEndpoint Action = "endpoint.delete"
	RotateEndpoint Action = "endpoint.rotate_secret"
	TestEndpoint   Action = "endpoint.test"
	ResumeEndpoint Action = "endpoint.resume"
	RetryDelivery  Action = "endpoint.retry"

	ListStaff   Action = "staff.list"
	InviteStaff Action = "staff.invite"
	UpdateStaff Action = "staff.update"
	// EnrolStaff and SignInStaff are what members of staff do to their own account.
	EnrolStaff  Action = "staff.enrol"
	SignInStaff Action = "staff.sign_in"

	ViewProcedures  Action = "procedure.view"
	SaveProcedure   Action = "procedure.save"
	DeleteProcedure Action = "procedure.delete"
	ListTokens      Action = "token.list"
	CreateToken     Action = "token.create"
	RevokeToken     Action = "token.revoke"
)

const (
	api     = backend | reader
	office  = desk | legal
	staff   = desk | legal | operator
	readers = self | mandateRead | api | office
)

// permitted is every permission there is: for each action, the grounds of which
// an actor needs one. An administrator has those of every role.
var permitted = map[Action]grants{
	ViewCitizen:     self | api | office | sharedToken,
	UpdateCitizen:   backend,
	RegisterCitizen: desk,
	SetEmail:        self | desk,
	ValidateCitizen: desk,
	MakeSignInLink:  backend,
	ExportCitizen:   self | office,
	EraseCitizen:    legal,
	ViewActivity:    self,

	ListNotices:       readers | sharedToken,
	ViewNotice:        readers,
	ViewNoticeReceipt: readers | sharedToken,
	AcknowledgeNotice: self | mandateAcknowledge | backend,
	ViewTownCopy:      office,
	HandOverNotice:    desk,

	SetTerm:            legal,
	ViewNoticeEvidence: self | mandateRead | api | legal,
	ViewPDF:            readers,
	ListCases:          readers,
	ViewCase:           readers,

	ListFilings:        readers,
	ViewFiling:         readers | operator,
	ViewFilingReceipt:  readers,
	ViewFilingEvidence: self | mandateRead | api | legal,
	EditDraft:          self | mandateFile | desk,
	CreateFiling:       self | mandateFile | backend | desk,
	ResolveFiling:      operator,

	ListMandates:  self | api | office,
	GrantMandate:  self | backend | desk,
	ResignMandate: mandateHeld,
	RevokeMandate: self | backend | desk,

	SearchCitizens: office,
	SearchNotices:  api | office | sharedToken,
	ExportNotices:  legal,
	SearchFilings:  operator,
	SearchAudit:    legal,

	ViewCatalog:   api,
	ViewSignature: api,
	ViewMailing:   api,
	ReadEvents:    api | feed,

	ViewLaw:        legal,
	CalculateDates: api | office,
	RecordRule:     legal,
	WithdrawRule:   legal,
	SetDay:         legal,
	ResetDay:       legal,
	ConfirmYear:    legal,

	ViewStatus:     operator | monitor,
	DismissConcern: operator,
	TestGDI:        operator,

	ListCallbacks:   operator,
	ViewCallback:    operator,
	ReplayCallback:  operator,
	DismissCallback: operator,

	ViewEndpoints:  operator,
	CreateEndpoint: operator,
	UpdateEndpoint: operator,
	DeleteEndpoint: operator,
	RotateEndpoint: operator,
	TestEndpoint:   operator,
	ResumeEndpoint: operator,
	RetryDelivery:  operator,

	ListStaff:   admin,
	InviteStaff: admin,
	UpdateStaff: admin,
	EnrolStaff:  staff,
	SignInStaff: staff,

	ViewProcedures:  admin,
	SaveProcedure:   admin,
	DeleteProcedure: admin,
	ListTokens:      admin,
	CreateToken:     admin,
	RevokeToken:     admin,

	ViewReports:   legal,
	RestoreBackup: admin,
}

// Actions lists every action, by name.
func Actions() []Action { return slices.Sorted(maps.Keys(permitted)) }
