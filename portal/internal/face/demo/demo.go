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
	"strings"

	"github.com/gdi-portal/gdi-portal/gdiclient/gditest"
	"github.com/gdi-portal/gdi-portal/portal/internal/base/fault"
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
}

// citizen is the one sample citizen.
var citizen = gditest.Citizen{CountryID: "27000000014", FullName: "Ana Ejemplo"}

// citizenPath is hers in the API.
var citizenPath = "/citizens/" + citizen.CountryID

// samples are what the municipality notifies, in turn: a case and a document in it.
var samples = [][2]string{
	{"Habilitación comercial: Panadería La Muestra", "Resolución que aprueba la habilitación"},
	{"Permiso de obra en Calle Inventada 123", "Pedido de planos actualizados"},
	{"Tasa de alumbrado, barrido y limpieza", "Aprobación del plan de pagos"},
	{"Poda de un árbol en la vereda", "Aviso de fecha de inspección"},
}

// notify has the municipality notify the citizen of the next sample.
func (d *Demo) notify() (gditest.Notice, error) {
	sample := samples[len(d.GDI.State().Notices)%len(samples)]
	return d.GDI.Notify(gditest.Notice{
		Citizen: citizen, Case: gditest.NoticeCase{Reference: sample[0]}, Documents: []gditest.NoticeDocument{{Name: sample[1]}},
	})
}

// filed is what the demo reads of a filing.
type filed struct {
	ID     string        `json:"id"`
	Status filing.Status `json:"status"`
}

// file has the citizen file a document, whose next so many signatures GDI fails,
// and returns the filing once it has gone as far as it will.
func (d *Demo) file(ctx context.Context, reference string, failures int) (f filed, err error) {
	d.GDI.FailNextSignatures(failures, "notary_business_error")
	if err := d.call(ctx, http.MethodPost, citizenPath+"/filings", filingBody(reference), &f); err != nil {
		return f, err
	}
	err = await(ctx, func() (bool, error) {
		err := d.call(ctx, http.MethodGet, citizenPath+"/filings/"+f.ID, "", &f)
		return f.Status != filing.Pending && f.Status != filing.Signing, err
	})
	return f, err
}

func filingBody(reference string) string {
	return fmt.Sprintf(`{"document_type_acronym":"PROV","reference":%q}`, reference)
}

// call sends a request to a path of the API and decodes its answer into reply.
func (d *Demo) call(ctx context.Context, method, path, body string, reply any) error {
	token := APIToken
	if strings.HasPrefix(path, "/admin/") {
		token = AdminToken
	}
	_, answer, err := send(ctx, method, d.PortalURL+"/api/v1"+path, token, body)
	if err != nil {
		return err
	}
	return json.Unmarshal(answer, reply)
}

// send follows no redirect, and fails on an answer of 400 or more.
func send(ctx context.Context, method, url, token, body string) (http.Header, []byte, error) {
	req, err := http.NewRequestWithContext(ctx, method, url, strings.NewReader(body))
	if err != nil {
		return nil, nil, err
	}
	if token != "" {
		req.Header.Set("Authorization", "Bearer "+token)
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
