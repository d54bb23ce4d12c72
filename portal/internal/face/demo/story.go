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
	for i, scene := range []func(context.Context) (string, error){d.sandbox, d.duplicate, d.freshLink, d.resubmit} {
		line, err := scene(ctx)
		if err != nil {
			return fmt.Errorf("step %d of the demo: %w", i+1, err)
		}
		fmt.Fprintf(out, "  %d. %s\n", i+1, line)
	}
	// One is left unopened, for the newcomer.
	if _, err := d.notify(); err != nil {
		return err
	}
	if _, err := d.notices(ctx, 2); err != nil {
		return err
	}
	_, err := fmt.Fprintf(out, `
Open %[1]s%[9]s to sign in as %[2]s or see the console. Ctrl-C stops it.

Or, in another terminal, have GDI notify her, list her notices, file a document and see how the portal stands:

curl -s %[3]s/sim/notify -d '{"citizen":{"country_id":"%[4]s"}}'
curl -s %[1]s/api/v1%[5]s/notifications -H 'Authorization: Bearer %[6]s'
curl -s %[1]s/api/v1%[5]s/filings -H 'Authorization: Bearer %[6]s' -d '%[8]s'
curl -s %[1]s/api/v1/admin/status -H 'Authorization: Bearer %[7]s'
`, d.PortalURL, citizen.FullName, d.GDIURL, citizen.CountryID, citizenPath, APIToken, AdminToken, filingBody("Pedido de poda"), Path)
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
	sent, err := d.notify()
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
	_, err = d.notices(ctx, 1)
	return fmt.Sprintf("GDI notified %s of %s twice; the portal kept one notice.", citizen.FullName, sent.Documents[0].OfficialNumber), err
}

func (d *Demo) freshLink(ctx context.Context) (string, error) {
	notices, err := d.notices(ctx, 1)
	if err != nil {
		return "", err
	}
	header, _, err := send(ctx, http.MethodGet, d.PortalURL+"/api/v1"+citizenPath+"/notifications/"+notices[0].ID+"/pdf", APIToken, "")
	if err != nil {
		return "", err
	}
	link := header.Get("Location")
	if !strings.HasPrefix(link, d.GDIURL) {
		return "", errors.New("the portal did not redirect to GDI")
	}
	_, pdf, err := send(ctx, http.MethodGet, link, "", "")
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

// listedNotice is all that the story reads of a notice.
type listedNotice struct {
	ID string `json:"id"`
}

// notices waits until the citizen has exactly n.
func (d *Demo) notices(ctx context.Context, n int) ([]listedNotice, error) {
	var list page.List[listedNotice]
	err := await(ctx, func() (bool, error) {
		err := d.call(ctx, http.MethodGet, citizenPath+"/notifications", "", &list)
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
