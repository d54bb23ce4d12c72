// Package demo shows a portal to a newcomer. It reaches the portal only over
// HTTP and with its tokens, as a municipality's backend would, so the portal
// has no shortcut that exists for the demo's sake.
package demo

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/gdi-portal/gdi-portal/gdiclient/gditest"
	"github.com/gdi-portal/gdi-portal/portal/internal/base/fault"
	"github.com/gdi-portal/gdi-portal/portal/internal/base/page"
	"github.com/gdi-portal/gdi-portal/portal/internal/record/filing"
)

// The tokens of the demo's portal.
const (
	APIToken   = "demo-api-token-for-sample-data-only"
	AdminToken = "demo-admin-token-for-sample-data-only"
)

// Demo is a running portal and the simulator that it talks to.
type Demo struct {
	PortalURL, GDIURL string
	GDI               *gditest.Simulator
	// SetUpToken is a named token with the scope admin.
	SetUpToken string

	mu       sync.Mutex
	accounts map[string]*account // by role
}

// sample is something that the municipality notifies: a case and a document in it.
type sample struct{ reference, document string }

// samples are the neighbour's, in turn.
var samples = []sample{
	{"Habilitación comercial: Panadería La Muestra", "Resolución que aprueba la habilitación"},
	{"Permiso de obra en Calle Inventada 123", "Pedido de planos actualizados"},
	{"Tasa de alumbrado, barrido y limpieza", "Aprobación del plan de pagos"},
	{"Poda de un árbol en la vereda", "Aviso de fecha de inspección"},
}

func (d *Demo) notify(to gditest.Citizen, s sample) (gditest.Notice, error) {
	return d.GDI.Notify(gditest.Notice{
		Citizen: to, Case: gditest.NoticeCase{Reference: s.reference}, Documents: []gditest.NoticeDocument{{Name: s.document}},
	})
}

// notifyNext has the municipality notify the neighbour of the next sample.
func (d *Demo) notifyNext() (gditest.Notice, error) {
	hers := slices.DeleteFunc(d.GDI.State().Notices, func(n gditest.Notice) bool { return n.Citizen.CountryID != neighbour.CountryID })
	return d.notify(neighbour, samples[len(hers)%len(samples)])
}

// filed is what the demo reads of a filing.
type filed struct {
	ID     string        `json:"id"`
	Status filing.Status `json:"status"`
}

// file has the neighbour file a document, whose next so many signatures GDI fails,
// and returns the filing once it has gone as far as it will.
func (d *Demo) file(ctx context.Context, reference string, failures int) (f filed, err error) {
	d.GDI.FailNextSignatures(failures, "notary_business_error")
	if err := d.call(ctx, http.MethodPost, pathOf(neighbour)+"/filings", filingBody(reference), &f); err != nil {
		return f, err
	}
	err = await(ctx, func() (bool, error) {
		err := d.call(ctx, http.MethodGet, pathOf(neighbour)+"/filings/"+f.ID, "", &f)
		return f.Status != filing.Pending && f.Status != filing.Signing, err
	})
	return f, err
}

func filingBody(reference string) string {
	return fmt.Sprintf(`{"document_type_acronym":"PROV","reference":%q}`, reference)
}

// call sends a request to a path of the API and decodes its answer into reply.
func (d *Demo) call(ctx context.Context, method, path, body string, reply any, header ...string) error {
	token := APIToken
	if strings.HasPrefix(path, "/admin/") {
		token = d.SetUpToken
	}
	_, answer, err := send(ctx, method, d.PortalURL+"/api/v1"+path, body, append(bearer(token), header...)...)
	if err != nil {
		return err
	}
	return json.Unmarshal(answer, reply)
}

// do is call for a request whose answer is not needed.
func (d *Demo) do(ctx context.Context, method, path, body string) error {
	return d.call(ctx, method, path, body, &struct{}{})
}

func bearer(token string) []string { return []string{"Authorization", "Bearer " + token} }

// send follows no redirect, and fails on an answer of 400 or more. header is
// pairs of name and value.
func send(ctx context.Context, method, url, body string, header ...string) (http.Header, []byte, error) {
	req, err := http.NewRequestWithContext(ctx, method, url, strings.NewReader(body))
	if err != nil {
		return nil, nil, err
	}
	for pair := range slices.Chunk(header, 2) {
		req.Header.Set(pair[0], pair[1])
	}
	resp, err := http.DefaultTransport.RoundTrip(req)
	if err != nil {
		return nil, nil, err
	}
	defer resp.Body.Close()
	answer, err := io.ReadAll(resp.Body)
	if err == nil && resp.StatusCode >= http.StatusBadRequest {
		err = &fault.Error{Status: resp.StatusCode, Message: fmt.Sprintf("%s %s was answered %s: %s", method, req.URL.Path, resp.Status, answer)}
	}
	return resp.Header, answer, err
}

// listedNotice is all that the story reads of a notice.
type listedNotice struct {
	ID        string                `json:"id"`
	LegalDate struct{ Date string } `json:"legal_date"`
	Due       struct{ Date string } `json:"due"`
}

// notices waits until a citizen has exactly n.
func (d *Demo) notices(ctx context.Context, of gditest.Citizen, n int) ([]listedNotice, error) {
	var list page.List[listedNotice]
	err := await(ctx, func() (bool, error) {
		err := d.call(ctx, http.MethodGet, pathOf(of)+"/notifications", "", &list)
		return len(list.Items) == n, err
	})
	return list.Items, err
}

// await asks until done says yes or fails, as it does once ctx has ended.
func await(ctx context.Context, done func() (bool, error)) error {
	for {
		if ok, err := done(); ok || err != nil {
			return err
		}
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-time.After(25 * time.Millisecond):
		}
	}
}
