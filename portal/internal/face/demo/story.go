package demo

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"strings"
	"time"

	"github.com/gdi-portal/gdi-portal/portal/internal/base/actor"
	"github.com/gdi-portal/gdi-portal/portal/internal/base/page"
	"github.com/gdi-portal/gdi-portal/portal/internal/flow/intake"
	"github.com/gdi-portal/gdi-portal/portal/internal/record/filing"
)

// Play acts out the story and says where to go next. It writes each line only
// once it has seen that the line is true.
func (d *Demo) Play(ctx context.Context, out io.Writer) error {
	ctx, cancel := context.WithTimeout(ctx, 2*time.Minute)
	defer cancel()
	fmt.Fprint(out, "A real portal and a simulated GDI, with fictional data that is erased on exit.\n\n")
	if err := d.setUp(ctx); err != nil {
		return fmt.Errorf("set the demo up: %w", err)
	}
	for i, scene := range []func(context.Context) (string, error){d.sandbox, d.duplicate, d.freshLink, d.legalDate, d.resubmit, d.reply} {
		line, err := scene(ctx)
		if err != nil {
			return fmt.Errorf("step %d of the demo: %w", i+1, err)
		}
		fmt.Fprintf(out, "  %d. %s\n", i+1, line)
	}
	// One is left unopened, for the newcomer.
	if _, err := d.notifyNext(); err != nil {
		return err
	}
	if _, err := d.notices(ctx, neighbour, 2); err != nil {
		return err
	}
	_, err := fmt.Fprintf(out, `
Open %[1]s%[9]s to sign in as %[2]s, as an accountant or as staff. Ctrl-C stops it.

Or, in another terminal, have GDI notify her, list her notices, file a document and see how the portal stands:

curl -s %[3]s/sim/notify -d '{"citizen":{"country_id":"%[4]s"}}'
curl -s %[1]s/api/v1%[5]s/notifications -H 'Authorization: Bearer %[6]s'
curl -s %[1]s/api/v1%[5]s/filings -H 'Authorization: Bearer %[6]s' -d '%[8]s'
curl -s %[1]s/api/v1/admin/status -H 'Authorization: Bearer %[7]s'
`, d.PortalURL, neighbour.FullName, d.GDIURL, neighbour.CountryID, pathOf(neighbour), APIToken, AdminToken, filingBody("Pedido de poda"), Path)
	return err
}

func (d *Demo) sandbox(ctx context.Context) (string, error) {
	var test struct {
		Finding     intake.Finding `json:"finding"`
		Explanation string         `json:"explanation"`
	}
	if err := d.call(ctx, http.MethodPost, "/admin/gdi/webhook-test", "", &test); err != nil {
		return "", err
	} else if test.Finding != intake.SandboxOK {
		return "", errors.New(test.Explanation)
	}
	return "GDI's sandbox test: its signed callback was verified and accepted.", nil
}

func (d *Demo) duplicate(ctx context.Context) (string, error) {
	d.GDI.DuplicateCallbacks(1)
	sent, err := d.notifyNext()
	d.GDI.DuplicateCallbacks(0)
	if err != nil {
		return "", err
	}
	err = await(ctx, func() (bool, error) {
		var duplicates page.List[struct{}]
		err := d.call(ctx, http.MethodGet, "/admin/callbacks?status=duplicate", "", &duplicates)
		return len(duplicates.Items) == 1, err
	})
	if err != nil {
		return "", err
	}
	_, err = d.notices(ctx, neighbour, 1)
	return fmt.Sprintf("GDI notified %s of %s twice; the portal kept one notice.", neighbour.FullName, sent.Documents[0].OfficialNumber), err
}

func (d *Demo) freshLink(ctx context.Context) (string, error) {
	notices, err := d.notices(ctx, neighbour, 1)
	if err != nil {
		return "", err
	}
	header, _, err := send(ctx, http.MethodGet, d.PortalURL+"/api/v1"+pathOf(neighbour)+"/notifications/"+notices[0].ID+"/pdf", "", bearer(APIToken)...)
	if err != nil {
		return "", err
	}
	link := header.Get("Location")
	if !strings.HasPrefix(link, d.GDIURL) {
		return "", errors.New("the portal did not redirect to GDI")
	}
	_, pdf, err := send(ctx, http.MethodGet, link, "")
	if err == nil && !bytes.HasPrefix(pdf, []byte("%PDF-")) {
		err = errors.New("the link did not yield a PDF")
	}
	return fmt.Sprintf("Its PDF (%d bytes) came through a fresh link from GDI.", len(pdf)), err
}

func (d *Demo) resubmit(ctx context.Context) (string, error) {
	f, err := d.file(ctx, "Reclamo por una luminaria apagada", 1)
	if err != nil {
		return "", err
	}
	sent := d.GDI.State().Documents
	if f.Status != filing.Signed || len(sent) != 2 || sent[0].OfficialNumber != "" || sent[0].IdempotencyKey == sent[1].IdempotencyKey {
		return "", fmt.Errorf("the filing is %s after %d documents at GDI", f.Status, len(sent))
	}
	return "Her filing's signature failed; re-submitted with a new key, it was signed as " + sent[1].OfficialNumber + ".", nil
}

func (d *Demo) legalDate(ctx context.Context) (string, error) {
	notices, err := d.notices(ctx, neighbour, 1)
	if err != nil {
		return "", err
	}
	n := notices[0]
	_, zip, err := send(ctx, http.MethodGet, d.PortalURL+"/api/v1"+pathOf(neighbour)+"/notifications/"+n.ID+"/evidence", "", bearer(APIToken)...)
	if err == nil && (n.Due.Date == "" || !bytes.HasPrefix(zip, []byte("PK"))) {
		err = errors.New("the notice has no term, or no package")
	}
	return fmt.Sprintf("Opened, it takes effect on %s and her term ends on %s. Its evidence is a sealed ZIP of %d bytes.", n.LegalDate.Date, n.Due.Date, len(zip)), err
}

func (d *Demo) reply(ctx context.Context) (string, error) {
	n, err := d.addClients(ctx)
	if err != nil {
		return "", err
	}
	body := fmt.Sprintf(`{"document_type_acronym":"PROV","reference":"Presentación de la declaración jurada","in_reply_to":%q}`, n.ID)
	var f struct {
		By struct{ Kind actor.Kind } `json:"filed_by"`
	}
	err = d.call(ctx, http.MethodPost, pathOf(company)+"/filings", body, &f, "Portal-Actor", accountant.CountryID)
	if err == nil && f.By.Kind != actor.KindRepresentative {
		err = errors.New("the reply is not recorded as the representative's")
	}
	return fmt.Sprintf("%s, an accountant, replied to a notice of %s, and is on record as its author.", accountant.FullName, company.FullName), err
}
