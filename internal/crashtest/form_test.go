package crashtest

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"regexp"
	"strings"
	"sync"
	"testing"

	"github.com/gdi-portal/gdi-portal/gdiclient/gditest"
	"github.com/gdi-portal/gdi-portal/internal/dbtest"
	"github.com/gdi-portal/gdi-portal/internal/rig"
	"github.com/gdi-portal/gdi-portal/store"
)

// ask makes a request that must not be refused, and returns its answer with the body.
func (w *town) ask(method, path string, header http.Header, body string) (http.Header, string) {
	w.t.Helper()
	resp, err := w.Next().Request(w.t.Context(), method, path, header, strings.NewReader(body))
	w.must(err)
	defer resp.Body.Close()
	answer, err := io.ReadAll(resp.Body)
	w.must(err)
	if resp.StatusCode >= http.StatusBadRequest {
		w.t.Fatalf("%s %s: %d %s", method, path, resp.StatusCode, answer)
	}
	return resp.Header, string(answer)
}

// signIn returns the headers with which a citizen's browser sends a form.
func (w *town) signIn(c gditest.Citizen) http.Header {
	var link struct{ URL string }
	_, body := w.ask(http.MethodPost, "/api/v1/citizens/"+c.ID+"/sign-in-link", nil, "")
	w.must(json.Unmarshal([]byte(body), &link))
	to, err := url.Parse(link.URL)
	w.must(err)
	answer, _ := w.ask(http.MethodPost, to.Path, nil, "")
	header := http.Header{"Content-Type": {"application/x-www-form-urlencoded"}}
	for _, cookie := range (&http.Response{Header: answer}).Cookies() {
		header.Add("Cookie", cookie.Name+"="+cookie.Value)
	}
	return header
}

func TestKillWhileFormsAreSentGivesOneFilingForEach(t *testing.T) {
	const (
		forms      = 12
		definition = `{"title":"Plano","published":true,"document_type_acronym":"PROV",
			"attachments":[{"name":"plano","label":"Plano","required":true,"document_type_acronym":"IFGRA"}]}`
	)
	upload := "--x\r\nContent-Disposition: form-data; name=plano; filename=plano.pdf\r\n\r\n" +
		"%PDF-1.7\n1 0 obj\n<< /Type /Pages /Count 1 >>\nendobj\n" + strings.Repeat(" ", 300<<10) + "\n%%EOF\n\r\n--x--\r\n"
	dbtest.Each(t, func(t *testing.T, db store.Config) {
		w := newTown(t, db, 6000, nil)
		w.open(1)
		token, err := w.site.Command(t.Context(), "token", "create", "editor", "--scope", "admin").Output()
		w.must(err)
		admin := http.Header{"Authorization": {"Bearer " + strings.TrimSpace(string(token))}, "Content-Type": {"application/json"}}
		browser := w.signIn(w.addCitizens(1)[0])
		withFile := browser.Clone()
		withFile.Set("Content-Type", "multipart/form-data; boundary=x")

		reviews := map[string]string{} // what Send sends, by path
		for i := range forms {
			w.ask(http.MethodPut, fmt.Sprint("/api/v1/admin/procedures/plano-", i), admin, definition)
			started, _ := w.ask(http.MethodPost, fmt.Sprint("/tramites/iniciar/plano-", i), browser, "")
			draft := started.Get("Location")
			w.ask(http.MethodPost, draft+"/paso/1", withFile, upload)
			_, page := w.ask(http.MethodGet, draft+"/revisar", browser, "")
			reviews[draft+"/revisar"] = "_revision=" + regexp.MustCompile(`name="_revision" value="(\d+)"`).FindStringSubmatch(page)[1]
		}

		// The first answer brings the kill, which finds the others at any point.
		victim, answered := w.Next(), make(chan struct{}, forms)
		var sending sync.WaitGroup
		for path, form := range reviews {
			sending.Go(func() {
				if resp, err := victim.Request(t.Context(), http.MethodPost, path, browser, strings.NewReader(form)); err == nil {
					_ = resp.Body.Close()
				}
				answered <- struct{}{}
			})
		}
		<-answered
		rig.Kill(victim)
		sending.Wait()
		w.must(rig.Start(t.Context(), victim))

		for path, form := range reviews {
			if sent, _ := w.ask(http.MethodPost, path, browser, form); !strings.HasSuffix(sent.Get("Location"), "?enviado") {
				t.Errorf("Send leads to %q", sent.Get("Location"))
			}
		}
		filings, err := victim.Filings(t.Context())
		w.must(err)
		if len(filings) != 2*forms {
			t.Errorf("%d filings and parts, want %d", len(filings), 2*forms)
		}
	})
}
