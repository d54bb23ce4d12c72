package gditest_test

import (
	"compress/zlib"
	"io"
	"net/http"
	"regexp"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/gdi-portal/gdi-portal/gdiclient/gditest"
)

func TestLinksExpire(t *testing.T) {
	w := newWorld(t, gditest.Config{LinkLifetime: time.Minute})
	n := w.notify(gditest.Notice{})
	link := w.api(urlRoute(n), "").want(200, `"expires_in":60`, "X-Amz-Expires=60", n.Documents[0].OfficialNumber+".pdf?").text("pdf_url")
	w.pass(59 * time.Second)
	w.get(link).want(200)
	w.Age(time.Second)
	w.get(link).want(403, "expired")
	w.get(w.link(n)).want(200)
	equal(t, w.State().Downloads, map[string]int{n.Documents[0].ID: 2})
}

func TestLinksRefuseMisuse(t *testing.T) {
	w := newWorld(t, gditest.Config{})
	n := w.notify(gditest.Notice{Documents: []gditest.NoticeDocument{{OfficialNumber: "N° 1/26?"}, {}}})
	link := w.link(n)
	w.get(link).want(200)
	w.get(link, "X-API-Key", gditest.DefaultAPIKey).want(400)
	w.send(http.MethodHead, link, "").want(403)
	bare, _, _ := strings.Cut(link, "?")
	for _, changed := range []string{
		bare,
		link + "&download=1",
		strings.Replace(link, "Expires=180", "Expires=999", 1),
		strings.Replace(link, "Signature=1", "Signature=2", 1),
		strings.Replace(link, n.Documents[0].ID, n.Documents[1].ID, 1),
	} {
		w.get(changed).want(403, "SignatureDoesNotMatch")
	}
}

func TestPDFIsStableUntilResealed(t *testing.T) {
	w := newWorld(t, gditest.Config{})
	n := w.notify(gditest.Notice{Documents: []gditest.NoticeDocument{{Name: "Año\x00único 😀"}}})
	download := w.get(w.link(n)).want(200)
	equal(t, download.header.Get("Content-Type"), "application/pdf")

	_, stream, _ := strings.Cut(download.body, "stream\n")
	page, err := zlib.NewReader(strings.NewReader(stream))
	w.ok(err)
	text, err := io.ReadAll(page)
	w.ok(err)
	for _, shown := range []string{n.Documents[0].OfficialNumber, "A\xf1o \xfanico"} { // in Windows-1252
		if !strings.Contains(string(text), shown) {
			t.Errorf("the page lacks %q: %q", shown, text)
		}
	}

	w.pass(time.Hour)
	pdf, err := w.PDF(n.Documents[0].ID)
	w.ok(err)
	again, err := io.ReadAll(pdf)
	w.ok(err)
	equal(t, string(again), download.body)
	w.ok(w.Reseal(n.Documents[0].ID))
	if w.get(w.link(n)).want(200).body == download.body {
		t.Error("resealing changed nothing")
	}
}

func TestPaddedPDFKeepsItsStructure(t *testing.T) {
	w := newWorld(t, gditest.Config{PDFSize: 1 << 20})
	pdf := w.get(w.link(w.notify(gditest.Notice{}))).want(200).body
	equal(t, len(pdf), 1<<20)
	end := regexp.MustCompile(`\nstartxref\n(\d+)\n%%EOF\n$`).FindStringSubmatch(pdf[len(pdf)-64:])
	equal(t, len(end), 2)
	xref, err := strconv.Atoi(end[1])
	w.ok(err)
	equal(t, pdf[xref:xref+5], "xref\n")
}

func TestPDFHostOutages(t *testing.T) {
	w := newWorld(t, gditest.Config{})
	n := w.notify(gditest.Notice{})
	during := func(o gditest.Outage) response {
		w.ok(w.SetPDFOutage(o))
		return w.get(w.link(n))
	}
	during(gditest.Unavailable).want(503)
	during(gditest.Disconnect).wantBroken()
	during(gditest.ErrorPage).want(200, "<html>")
	half := during(gditest.CutOff)
	half.wantBroken()
	whole := during(gditest.Up).want(200).body
	equal(t, half.body, whole[:len(whole)/2])
}
