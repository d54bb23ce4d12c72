package e2e

import (
	"bytes"
	"crypto/sha256"
	"fmt"
	"net/http"
	"os/exec"
	"regexp"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/gdi-portal/gdi-portal/gdiclient/gditest"
	"github.com/gdi-portal/gdi-portal/internal/dbtest"
	"github.com/gdi-portal/gdi-portal/portal/internal/base/ledger"
)

// poppler returns what pdftotext makes of a PDF, and fails if it finds fault with it.
func poppler(t *testing.T, pdf []byte, mode string) string {
	t.Helper()
	if _, err := exec.LookPath("pdftotext"); err != nil {
		dbtest.Skip(t, "install pdftotext (poppler-utils) to read receipts")
	}
	var complaints bytes.Buffer
	cmd := exec.CommandContext(t.Context(), "pdftotext", mode, "-", "-")
	cmd.Stdin, cmd.Stderr = bytes.NewReader(pdf), &complaints
	out, err := cmd.Output()
	if err != nil || complaints.Len() > 0 {
		t.Fatalf("pdftotext: %v: %s", err, &complaints)
	}
	return string(out)
}

func receiptText(t *testing.T, r response) string {
	t.Helper()
	return strings.Join(strings.Fields(poppler(t, r.want(http.StatusOK).Body, "-layout")), " ")
}

func onlyNoticePath(w *world, c gditest.Citizen) string {
	w.t.Helper()
	inbox := "/citizens/" + c.ID + "/notifications"
	return inbox + "/" + items[noticeReply](w, inbox)[0].ID
}

func TestAReceiptSaysWhatTheLedgerSays(t *testing.T) {
	onBoth(t, func(t *testing.T, w *world) {
		n := w.notify(gditest.Notice{
			Citizen:   gditest.Citizen{CountryID: "27281234566", FullName: "Mari\u0301a Ñáñez Güemes-Dvořák"},
			Documents: []gditest.NoticeDocument{{Name: "Resolución Nº 12 — “Poda”"}},
		})
		path := onlyNoticePath(w, n.Citizen)
		local := func() string {
			return w.now().Add(-3*time.Hour).Format("02/01/2006 a las 15:04:05") + " (UTC-03:00)"
		}
		available := "Puesta a disposición " + local()
		contains(t, "the first receipt", receiptText(t, w.api("GET", path+"/receipt", "")),
			available, "Primera apertura No consta", "Acuse de recibo No consta")
		equal(t, "opened by a receipt", get[noticeReply](w, path).Unread(), true)

		w.advance(time.Hour)
		opened := "Primera apertura " + local()
		link := w.api("GET", path+"/pdf", "").want(http.StatusFound).Header.Get("Location")
		document := w.request("GET", link, "").want(http.StatusOK).Body
		w.advance(25 * time.Hour)
		w.api("POST", path+"/acknowledge", "").want(http.StatusOK)

		r := w.api("GET", path+"/receipt", "")
		text := receiptText(t, r)
		contains(t, "the receipt", text, townName, "María Ñáñez Güemes-Dvořák", "CUIL 27-28123456-6",
			"Resolución Nº 12 — “Poda”", n.Documents[0].OfficialNumber, n.Case.Number, n.Case.Reference,
			available, opened, "Acuse de recibo "+local(), "Es solo un indicio", "No es la fecha legal", "Página 1 de ",
			"Mensaje recibido "+w.events(ledger.NoticeAvailable)[0].Data.CallbackSHA256, fmt.Sprintf("PDF archivado %x", sha256.Sum256(document)))
		for eventType, name := range map[string]string{
			ledger.NoticeAvailable: "Puesta a disposición", ledger.NoticeOpened: "Primera apertura", ledger.NoticeAcknowledged: "Acuse de recibo",
		} {
			e := w.events(eventType)[0].Evidence
			contains(t, "the receipt", text, fmt.Sprintf("Asiento %d: %s Huella %s Huella anterior %s", e.Seq, name, e.Hash, e.PrevHash))
		}
		equal(t, "headers", []string{r.Header.Get("Content-Type"), r.Header.Get("Cache-Control"), r.Header.Get("Content-Disposition")},
			[]string{"application/pdf", "no-store", "inline; filename=constancia-" + strings.ReplaceAll(n.Documents[0].OfficialNumber, "#", "_") + ".pdf"})
		w.api("GET", strings.Replace(path, n.Citizen.ID, w.citizen().ID, 1)+"/receipt", "").want(http.StatusNotFound)
	}, withArchive)
}

func TestNoTextBreaksAReceipt(t *testing.T) {
	t.Parallel()
	w := newWorld(t, dbtest.SQLite(t))
	const markup = `<b>"Acta"</b> (a\b) ) Tj {nb} %s`
	n := w.notify(gditest.Notice{
		Citizen: gditest.Citizen{CountryID: "X-1", FullName: "Yvytỹ\r\n\tИванов 李 😀\u202e\x07"},
		Case:    gditest.NoticeCase{Reference: strings.Repeat("Muy largo\n", 10_000)},
		Documents: []gditest.NoticeDocument{{
			Name: markup + " " + strings.Repeat("Ñ", 500), OfficialNumber: "../\"a\"\r\nSet-Cookie: " + strings.Repeat("é9", 60),
		}},
	})
	r := w.api("GET", onlyNoticePath(w, n.Citizen)+"/receipt", "")
	text := receiptText(t, r)
	contains(t, "the receipt", text, markup, "Nombre Yvyty Иванов \uFFFD \uFFFD Identificación X-1", "largo… Fechas", "Página 2 de 2",
		w.events(ledger.NoticeAvailable)[0].Evidence.Hash)
	equal(t, "letters of the long word", strings.Count(text, "Ñ"), 500)
	if name := r.Header.Get("Content-Disposition"); !regexp.MustCompile(`^inline; filename=constancia-[\w-]{100}\.pdf$`).MatchString(name) {
		t.Errorf("Content-Disposition is %q", name)
	}

	// In points: the right margin, and the foot of the page.
	const right, bottom = 539, 825
	words := regexp.MustCompile(`xMax="([\d.]+)" yMax="([\d.]+)">(.*)</word>`).FindAllStringSubmatch(poppler(t, r.Body, "-bbox"), -1)
	if len(words) < 400 {
		t.Fatalf("only %d words were found", len(words))
	}
	for _, word := range words {
		x, _ := strconv.ParseFloat(word[1], 64)
		y, _ := strconv.ParseFloat(word[2], 64)
		if x > right || y > bottom {
			t.Errorf("%q reaches %v, %v", word[3], x, y)
		}
	}
}
