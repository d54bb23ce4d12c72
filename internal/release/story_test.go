//go:build record

package release

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/gdi-portal/gdi-portal/gdiclient/gditest"
	"github.com/gdi-portal/gdi-portal/webhook"
)

const (
	// tick is the clock's step while work that is to finish is waited for.
	tick    = 50 * time.Millisecond
	newCase = `,"new_case":{"case_template_id":"` + gditest.CaseTemplateID + `","reference":"Galpón, %s"}`
)

// player uses a portal as a municipality would, and notes what it leaves there.
type player struct {
	*Site
	Story
}

// play returns with the portal's work stopped, and some of it unfinished.
func play(s *Site) Story {
	p := &player{s, Story{
		Began: s.Now(), Reader: "27284561231", Dashed: "20-30000001-1", Filer: "27300000024",
		Notices: map[string]string{}, Filings: map[string]string{},
	}}
	p.Run()
	p.readNotices()
	p.finishFilings()
	p.takeOtherCallbacks()
	p.Await("the backlogs", tick, p.caughtUp)
	// From here on the clock stands still, so whatever has to wait stays waiting.
	p.Advance(10 * time.Minute)
	p.leaveWork()
	p.signIn()

	head := p.status().LedgerHead
	p.Ended, p.LedgerHead = p.Now(), fmt.Sprintf("%d:%s", head.Seq, head.Hash)
	p.GDIAtLast = p.known()
	return p.Story
}

// known returns what GDI knows, without its traffic.
func (p *player) known() gditest.State {
	state := p.GDI.State()
	state.Callbacks, state.Requests, state.Downloads = nil, nil, nil
	return state
}

func (p *player) caughtUp() bool { return p.status().Backlogs == status{}.Backlogs }

func (p *player) notify(n gditest.Notice) gditest.Notice {
	n, err := p.GDI.Notify(n)
	must(p.t, err)
	_, err = p.GDI.Flush(p.t.Context())
	must(p.t, err)
	return n
}

// noticeOf waits for the notice of a document of Reader's, and returns its ID.
func (p *player) noticeOf(d gditest.NoticeDocument) (id string) {
	p.Await("a notice", 0, func() bool {
		for _, n := range p.notices(p.Reader) {
			if n.Document.ID == d.ID {
				id = n.ID
			}
		}
		return id != ""
	})
	return id
}

func (p *player) readNotices() {
	first := p.notify(gditest.Notice{
		Citizen:   gditest.Citizen{CountryID: p.Reader, FullName: "Inés Ficticia"},
		Documents: []gditest.NoticeDocument{{Name: "Intimación"}, {Name: "Resolución"}, {Name: "Cédula"}},
	})
	p.notify(gditest.Notice{Citizen: gditest.Citizen{CountryID: p.Dashed, FullName: "Ramón Inventado"}, Case: first.Case, Documents: first.Documents[:1]})
	p.notify(gditest.Notice{Citizen: gditest.Citizen{CountryID: p.Filer, FullName: "Lucía Imaginaria"}, Nulls: true})
	p.GDIAtFirst = p.known()
	for i, state := range []string{"opened", "acknowledged", "untouched"} {
		p.Notices[state] = p.noticeOf(first.Documents[i])
	}
	p.Await("the archive", tick, func() bool { return p.caughtUp() && len(p.GDI.State().Downloads) == 4 })

	path := "/citizens/" + p.Reader + "/notifications/"
	for _, state := range []string{"opened", "acknowledged"} {
		p.Advance(10 * time.Minute)
		p.want(http.StatusFound, p.Request("GET", "/api/v1"+path+p.Notices[state]+"/pdf", ""))
	}
	p.Advance(10 * time.Minute)
	API[notice](p.Site, "POST", path+p.Notices["acknowledged"]+"/acknowledge", "")
}

// file makes a filing, and waits until it stands as wanted: "status/case status/problem".
func (p *player) file(reference, more string, step time.Duration, want string) {
	body := fmt.Sprintf(`{"document_type_acronym":"PROV","reference":%q%s}`, reference, more)
	id := API[filing](p.Site, "POST", "/citizens/"+p.Filer+"/filings", body, "Idempotency-Key", reference).ID
	p.Filings[reference] = id
	p.Await(reference, step, func() bool {
		f := p.filing(id)
		return f.Status+"/"+f.Case.Status+"/"+f.Problem.Code == want
	})
}

func (p *player) inject(f gditest.Fault) { must(p.t, p.GDI.Inject(f)) }

func (p *player) finishFilings() {
	p.file(filingSigned, "", tick, "signed//")
	p.file(filingProposed, fmt.Sprintf(newCase, "ampliación"), tick, "signed/proposed/")
	p.inject(gditest.Fault{Route: "POST /documents", Status: http.StatusBadRequest, Text: "Contenido inválido"})
	p.file(filingRefused, "", tick, "refused//content_refused")
	p.GDI.FailNextSignatures(4, "")
	p.file(filingFailed, "", tick, "needs_attention//signature_failed")
	p.file(filingAbandoned, "", tick, "needs_attention//signature_failed")
	API[filing](p.Site, "POST", "/admin/filings/"+p.Filings[filingAbandoned]+"/resolve", `{"action":"abandon","reason":"Lo presentó en papel"}`)
}

func (p *player) takeOtherCallbacks() {
	post := func(path string, scheme webhook.Scheme, secret, body string) {
		p.want(http.StatusOK, p.Request("POST", path, body, scheme.Header(), scheme.Sign(p.Now(), []byte(body), secret)))
	}
	post("/webhooks/gdi", webhook.GDI("/webhooks/gdi"), gditest.DefaultWebhookSecret, `{"event":"documents.notified","citizen":"nadie"}`)
	for i, event := range []string{"notification.sent", "delivery.delivered"} {
		post("/webhooks/notificado", webhook.Notificado(), notificadoSecret, fmt.Sprintf(
			`{"id":"evt-%d","type":%q,"occurredAt":"2026-11-03T13:02:10.250Z","orgId":"org-1",`+
				`"data":{"notificationId":"ntf-77","recipientId":"rcp-3","indicio":false},"evidence":{"seq":"%[1]d","hash":"h%[1]d","prevHash":"h%[3]d"}}`,
			i+1, event, i))
	}
	forged := webhook.GDI("/webhooks/gdi")
	p.want(http.StatusUnauthorized, p.Request("POST", "/webhooks/gdi", "{}", forged.Header(), forged.Sign(p.Now(), []byte("{}"), "another secret")))
}

func (p *player) leaveWork() {
	p.Outside.systemDown.Store(true)
	p.EndpointAddr = p.Outside.systemAddr
	endpoint := API[struct{ ID, Secret string }](p.Site, "POST", "/admin/endpoints", `{"url":"http://`+p.EndpointAddr+`/eventos"}`)
	p.Endpoint, p.EndpointSecret = endpoint.ID, endpoint.Secret

	API[struct{}](p.Site, "PUT", "/citizens/"+p.Reader, `{"email":"ines@example.org"}`)
	inCase := p.GDI.State().Notices[0]
	inCase.Documents = []gditest.NoticeDocument{{Name: "Recordatorio"}}
	p.Notices["alerting"] = p.noticeOf(p.notify(inCase).Documents[0])
	p.Await("the alert", 0, func() bool {
		return p.caughtUp() && slices.ContainsFunc(p.notices(p.Reader), func(n notice) bool { return n.Alert == "pending" })
	})

	p.GDI.StallNextSignatures(1)
	p.file(filingSigning, "", 0, "signing//")
	p.inject(gditest.Fault{Route: "POST /cases/{id}/propose", Status: http.StatusServiceUnavailable})
	p.file(filingCaseWaiting, fmt.Sprintf(newCase, "demolición"), 0, "signed/waiting/gdi_unavailable")
	p.inject(gditest.Fault{Route: "POST /cases", Drop: true})
	p.file(filingCaseLost, fmt.Sprintf(newCase, "techo"), 0, "signed/opening/gdi_unavailable")
	p.GDI.LoseNextCallbacks(1)
	p.inject(gditest.Fault{Route: "POST /documents", Drop: true})
	p.file(filingUnanswered, "", 0, "pending//gdi_unavailable")
	p.Await("a delivery to fail", 0, func() bool {
		return API[struct {
			Failures int `json:"consecutive_failures"`
		}](p.Site, "GET", "/admin/endpoints/"+p.Endpoint, "").Failures > 0
	})
	_, err := p.GDI.Flush(p.t.Context())
	must(p.t, err)

	p.stop()
	p.file(filingLarge, `,"content_html":"<p>`+strings.Repeat("Texto de relleno. ", 15_000)+`</p>"`, 0, "pending//")
	p.PendingDocument = p.notify(gditest.Notice{Citizen: gditest.Citizen{CountryID: p.Dashed}}).Documents[0].ID
}

func (p *player) signIn() {
	link := func(citizen string) string {
		return strings.TrimPrefix(API[struct{ URL string }](p.Site, "POST", "/citizens/"+citizen+"/sign-in-link", "{}").URL, portalURL)
	}
	var cookies []string
	for path, form := range map[string]string{link(p.Reader): "", "/admin/ingresar": "token=" + adminToken} {
		r := p.Request("POST", path, form, "Content-Type", "application/x-www-form-urlencoded")
		for _, c := range (&http.Response{Header: r.Header}).Cookies() {
			cookies = append(cookies, c.Name+"="+c.Value)
		}
	}
	p.Cookies, p.SignInLink = strings.Join(cookies, "; "), link(p.Dashed)
	p.cookies = p.Cookies
}

func (p *player) want(status int, r Response) {
	p.t.Helper()
	if r.Status != status {
		p.t.Fatalf("status %d, want %d: %.500s", r.Status, status, r.Body)
	}
}
