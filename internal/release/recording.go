package release

import (
	"encoding/json"
	"mime"
	"regexp"
	"time"

	"github.com/gdi-portal/gdi-portal/gdiclient/gditest"
	"github.com/gdi-portal/gdi-portal/store"
)

// Story names what a fixture's database holds.
type Story struct {
	// Began is when the first notices arrived, and Ended when the portal stopped.
	Began time.Time `json:"began"`
	Ended time.Time `json:"ended"`

	// Reader is the CUIL of the citizen who has the notices below and a session.
	// Dashed is that of one whom GDI knows with dashes, and Filer that of the one
	// who made the filings.
	Reader string `json:"reader"`
	Dashed string `json:"dashed"`
	Filer  string `json:"filer"`

	// Notices are IDs by state: untouched, opened and acknowledged, all three
	// with their PDF archived, and alerting, whose e-mail is gathering.
	Notices map[string]string `json:"notices"`
	// Filings are IDs by reference, which says where each one stands.
	Filings map[string]string `json:"filings"`
	// PendingDocument is the document in a callback that is yet to be applied.
	PendingDocument string `json:"pending_document"`

	// Endpoint has every delivery pending.
	Endpoint       string `json:"endpoint"`
	EndpointAddr   string `json:"endpoint_addr"`
	EndpointSecret string `json:"endpoint_secret"`

	// Cookies are the sessions of Reader and of an operator.
	Cookies string `json:"cookies"`
	// SignInLink is the path of a link of Dashed's that has not been used.
	SignInLink string `json:"sign_in_link"`
	// LedgerHead is SEQ:HASH.
	LedgerHead string `json:"ledger_head"`
	// GDIAtFirst is what the simulator knew at Began, and GDIAtLast at Ended.
	GDIAtFirst gditest.State `json:"gdi_at_first"`
	GDIAtLast  gditest.State `json:"gdi_at_last"`
}

// The references of the story's filings.
const (
	filingSigned      = "signed"
	filingProposed    = "signed and proposed"
	filingRefused     = "refused"
	filingFailed      = "needs attention"
	filingAbandoned   = "abandoned"
	filingSigning     = "signing"
	filingUnanswered  = "send unanswered"
	filingCaseWaiting = "waiting for its case"
	filingCaseLost    = "case request unanswered"
	filingLarge       = "pending, in a blob"
)

// reply is what a fixture keeps of the answer to a GET.
type reply struct {
	Path   string `json:"path"`
	Status int    `json:"status"`
	Type   string `json:"type,omitempty"`
	// Body is the JSON as it came or, for /metrics, the list of their names and types.
	Body json.RawMessage `json:"body,omitempty"`
}

var metricTypes = regexp.MustCompile(`(?m)^# TYPE (?:gdi|portal)\S* \w+$`)

func (s *Site) get(path string) reply {
	s.t.Helper()
	r := s.Request("GET", path, "")
	kept := reply{Path: path, Status: r.Status}
	kept.Type, _, _ = mime.ParseMediaType(r.Header.Get("Content-Type")) // a redirect has none
	if path == "/metrics" {
		var err error
		kept.Body, err = json.Marshal(metricTypes.FindAllString(string(r.Body), -1))
		must(s.t, err)
	} else if json.Valid(r.Body) {
		kept.Body = r.Body
	}
	return kept
}

// databaseName is that of the directory with a release's fixture for db.
func databaseName(db store.Config) string {
	if db.URL != "" {
		return "postgres"
	}
	return "sqlite"
}

// commandLine is how a release is started and configured.
type commandLine struct {
	Commands []command `json:"commands"`
	// Settings has every variable that is read, with a value that was accepted.
	Settings map[string]string `json:"settings"`
	// Defaults are the fields that portal.DefaultConfig sets.
	Defaults map[string]string `json:"defaults"`
}

type command struct {
	Name      string   `json:"name"`
	Arguments []string `json:"arguments,omitempty"`
	Flags     []option `json:"flags,omitempty"`
}

type option struct {
	Name  string `json:"name"`
	Alias string `json:"alias,omitempty"`
	// Example is the value that the help shows, and is empty for a switch.
	Example string `json:"example,omitempty"`
	Setting string `json:"setting,omitempty"`
}

// filing is the part of the API's filing that the story and the checks look at.
type filing struct {
	ID         string
	Reference  string
	Status     string
	DocumentID string `json:"document_id"`
	Problem    struct{ Code string }
	Case       struct{ ID, Status string }
}

// status is the part of /admin/status that they look at.
type status struct {
	Backlogs   struct{ Callbacks, Citizens, Archive int }
	LedgerHead struct {
		Seq  int
		Hash string
	} `json:"ledger_head"`
}

type notice struct {
	ID       string
	Document struct{ ID string }
	Alert    string `json:"alert_status"`
}

type list[T any] struct{ Items []T }

func (s *Site) filing(id string) filing { return API[filing](s, "GET", "/admin/filings/"+id, "") }
func (s *Site) status() status          { return API[status](s, "GET", "/admin/status", "") }

func (s *Site) notices(citizen string) []notice {
	return API[list[notice]](s, "GET", "/citizens/"+citizen+"/notifications", "").Items
}
