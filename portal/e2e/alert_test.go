package e2e

import (
	"context"
	"fmt"
	"maps"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/gdi-portal/gdi-portal/gdiclient/gditest"
	"github.com/gdi-portal/gdi-portal/internal/dbtest"
	"github.com/gdi-portal/gdi-portal/portal"
	"github.com/gdi-portal/gdi-portal/portal/internal/base/ledger"
	"github.com/gdi-portal/gdi-portal/portal/internal/flow/alert/smtptest"
	"github.com/gdi-portal/gdi-portal/store"
)

const (
	alertGathering = 5 * time.Second
	alertQuiet     = 10 * time.Minute
	operatorEmail  = "sistemas@example.org"
)

// mailWorld is a world with a mail server.
type mailWorld struct {
	*world
	smtp *smtptest.Server
}

func newMailWorld(t *testing.T, db store.Config, options ...option) mailWorld {
	server := smtptest.Start(t, smtptest.Config{})
	withMail := func(c *portal.Config, _ *gditest.Config) {
		c.SMTPURL, c.SMTPFrom, c.OperatorEmail = "smtp://portal:SMTP-CANARY@"+server.Addr, "avisos@example.org", operatorEmail
	}
	return mailWorld{newWorld(t, db, append(options, withMail)...), server}
}

func withMailOnBoth(t *testing.T, test func(t *testing.T, w mailWorld), options ...option) {
	dbtest.Each(t, func(t *testing.T, db store.Config) { test(t, newMailWorld(t, db, options...)) })
}

// reachable adds a citizen and gives the portal their address.
func (w mailWorld) reachable(address string) gditest.Citizen {
	w.t.Helper()
	c := w.citizen()
	w.setEmail(c, address)
	return c
}

func (w mailWorld) setEmail(c gditest.Citizen, address string) {
	w.t.Helper()
	w.api("PUT", "/citizens/"+c.CountryID, fmt.Sprintf(`{"email":%q}`, address)).want(http.StatusOK)
}

// alerted returns the alert_status of a citizen's notices, oldest first.
func (w mailWorld) alerted(c gditest.Citizen) string {
	w.t.Helper()
	var statuses []string
	for _, n := range slices.Backward(items[noticeReply](w.world, "/citizens/"+c.ID+"/notifications")) {
		statuses = append(statuses, n.AlertStatus)
	}
	return strings.Join(statuses, " ")
}

// taken fails the test unless the server has taken n messages, and returns the last.
// Those that tell an old address of its change are not counted.
func (w mailWorld) taken(n int) (last smtptest.Message) {
	w.t.Helper()
	all := slices.DeleteFunc(slices.Clone(w.smtp.Taken()), func(m smtptest.Message) bool { return strings.HasPrefix(m.Subject, "Cambió el correo") })
	if len(all) != n {
		w.t.Fatalf("%d messages, want %d: %+v", len(all), n, all)
	}
	if n > 0 {
		last = all[n-1]
	}
	return last
}

func TestACitizenGetsOneMessageForABatchOfNotices(t *testing.T) {
	withMailOnBoth(t, func(t *testing.T, w mailWorld) {
		ana, unreachable := w.reachable("ana@example.org"), w.citizen()
		first := w.notify(gditest.Notice{Citizen: ana, Documents: make([]gditest.NoticeDocument, 2)})
		w.notify(gditest.Notice{Citizen: ana})
		w.notify(gditest.Notice{Citizen: unreachable})
		equal(t, "while gathering", w.alerted(ana), "pending pending pending")
		w.taken(0)

		w.advance(alertGathering)
		m := w.taken(1)
		equal(t, "recipient", m.To, "ana@example.org")
		equal(t, "subject", m.Subject, "Tenés 3 notificaciones nuevas - "+townName)
		contains(t, "the body", m.Body, "Hola, "+ana.FullName+":", "\n"+w.url+"/notificaciones\r\n")
		doc := first.Documents[0]
		lacks(t, "the message", fmt.Sprint(m), doc.Name, doc.OfficialNumber, doc.ID, first.Case.Number, first.Case.Reference, ana.CountryID)
		equal(t, "after sending", []string{w.alerted(ana), w.alerted(unreachable)}, []string{"sent sent sent", "none"})

		w.notify(gditest.Notice{Citizen: ana})
		w.advance(alertQuiet - time.Second)
		w.notify(gditest.Notice{Citizen: ana})
		w.taken(1)
		w.setEmail(ana, "ana.nueva@example.org")
		w.advance(time.Second)
		m = w.taken(2)
		contains(t, "the second message", m.To+" "+m.Subject, "ana.nueva@example.org Tenés 2 ")

		w.notify(gditest.Notice{Citizen: ana})
		w.setEmail(ana, "")
		w.advance(alertQuiet)
		w.advance(8 * 24 * time.Hour)
		w.taken(2)
		equal(t, "in the end", w.alerted(ana), "sent sent sent sent sent none")
		var rows int
		must(t, w.db.Get(t.Context(), &rows, `SELECT (SELECT count(*) FROM alerts) + (SELECT count(*) FROM alert_items)`))
		equal(t, "rows after a week", rows, 0)
	})
}

func TestCitizensWhoShareAFalseCUILGetOnlyTheirOwnMail(t *testing.T) {
	withMailOnBoth(t, func(t *testing.T, w mailWorld) {
		ana, bruno := gditest.Citizen{ID: inesID}, gditest.Citizen{ID: "00000000-0000-4000-8000-000000000001"}
		notify := func(c gditest.Citizen, countryID, document string) {
			w.callback(notified(c.ID, countryID, "", document)).want(200)
			w.settle()
			w.advance(alertQuiet)
		}
		notify(ana, "27333444550", "a")
		w.api("PUT", "/citizens/"+ana.ID, `{"email":"ana@example.org"}`).want(200)
		notify(bruno, "27-33344455-0", "b")
		w.taken(0)
		w.api("PUT", "/citizens/"+bruno.ID, `{"email":"bruno@example.org"}`).want(200)
		notify(bruno, "27-33344455-0", "c")
		equal(t, "recipient", w.taken(1).To, "bruno@example.org")
	})
}

func TestTwoIdentitiesOfACitizenShareOneMessage(t *testing.T) {
	withMailOnBoth(t, func(t *testing.T, w mailWorld) {
		ana := w.reachable("ana@example.org")
		w.notify(gditest.Notice{Citizen: ana})
		w.notify(gditest.Notice{Citizen: gditest.Citizen{CountryID: ana.CountryID[:2] + "-" + ana.CountryID[2:10] + "-" + ana.CountryID[10:]}})
		w.advance(alertGathering)
		contains(t, "the subject", w.taken(1).Subject, "Tenés 2 ")
	})
}

func TestAnOutageOfTheMailServerEndsInNoFlood(t *testing.T) {
	withMailOnBoth(t, func(t *testing.T, w mailWorld) {
		ana := w.reachable("ana@example.org")
		w.smtp.Refuse(0, 451)
		for range 3 {
			w.notify(gditest.Notice{Citizen: ana})
			w.advance(time.Hour)
		}
		equal(t, "during the outage", w.alerted(ana), "pending pending pending")

		w.shutDown()
		w.smtp.Refuse(0, 0)
		w.startUp()
		w.advance(time.Minute)
		id := w.taken(1).Header.Get("Message-Id")
		contains(t, "Message-ID", id, "@example.org>")
		equal(t, "tries refused", len(w.smtp.Refused()), 3)
		for _, try := range w.smtp.Refused() {
			equal(t, "Message-ID of an earlier try", try.Header.Get("Message-Id"), id)
		}
		w.advance(alertQuiet)
		contains(t, "the subject", w.taken(2).Subject, "Tenés 2 ")
		equal(t, "after the outage", w.alerted(ana), "sent sent sent")
		contains(t, "the log", w.logs.String(), "the server answered 451")
		lacks(t, "the log", w.logs.String(), "ana@", "SMTP-CANARY")
	})
}

func TestSendingEndsWithARefusedAddressOrAfterADay(t *testing.T) {
	withMailOnBoth(t, func(t *testing.T, w mailWorld) {
		gone, full := w.reachable("ya.no@example.org"), w.reachable("lleno@example.org")
		w.smtp.Refuse(550, 0)
		w.notify(gditest.Notice{Citizen: gone})
		w.advance(alertGathering)
		equal(t, "after a 550", w.alerted(gone), "failed")

		w.smtp.Refuse(452, 0)
		w.notify(gditest.Notice{Citizen: full})
		w.advance(alertGathering)
		w.advance(23 * time.Hour)
		equal(t, "after 23 hours", w.alerted(full), "pending")
		w.advance(time.Hour)
		equal(t, "after a day", w.alerted(full), "failed")
		w.advance(time.Hour)
		equal(t, "tries", len(w.smtp.Refused()), 1+3)
		lacks(t, "the log", w.logs.String(), "ya.no@", "lleno@")
	})
}

func TestNobodyIsMailedAboutTheTimeThatMailWasOff(t *testing.T) {
	withMailOnBoth(t, func(t *testing.T, w mailWorld) {
		on, off := w.settings, w.settings
		off.SMTPURL, off.SMTPFrom, off.OperatorEmail = "", "", ""
		restart := func(settings portal.Config) {
			w.shutDown()
			w.clock.Add(1)
			w.settings = settings
			w.startUp()
			w.settle()
		}
		ana := w.reachable("ana@example.org")
		w.notify(gditest.Notice{Citizen: ana})
		restart(off)
		w.notify(gditest.Notice{Citizen: ana})
		restart(on)
		w.notify(gditest.Notice{Citizen: ana})
		restart(on)
		w.advance(time.Hour)
		contains(t, "the subject", w.taken(1).Subject, "Tenés una ")
		equal(t, "statuses", w.alerted(ana), "failed none sent")
	})
}

func TestTheOperatorGetsDigests(t *testing.T) {
	withMailOnBoth(t, func(t *testing.T, w mailWorld) {
		ana := w.reachable("ana@example.org")
		w.sim.FailNextSignatures(1, "sin certificado")
		w.file(ana.CountryID, plainFiling).reaches("needs_attention signature_failed")
		w.advance(alertGathering)
		m := w.taken(1)
		equal(t, "recipient", m.To, operatorEmail)
		contains(t, "the body", m.Body, "Un trámite necesita una decisión.", w.url+"/admin")
		lacks(t, "the message", fmt.Sprint(m), ana.FullName, ana.CountryID, "alumbrado", "webhooks", "GDI")

		gap := func(d time.Duration) ledger.Event {
			return ledger.Event{Type: ledger.IntakeGap, Data: ledger.Data{From: w.now().Add(-d), To: w.now()}}
		}
		events := []ledger.Event{gap(time.Minute), gap(3 * time.Hour), {Type: ledger.EndpointPaused, Data: ledger.Data{EndpointID: "erp"}}}
		events = append(events, ledger.Event{Type: ledger.FilingSignedTwice, Data: ledger.Data{FilingID: "twice"}})
		for i := range 500 {
			events = append(events, ledger.Event{Type: ledger.FilingNeedsAttention, Data: ledger.Data{FilingID: fmt.Sprint(i % 300)}})
		}
		must(t, w.db.Write(t.Context(), func(tx *store.Tx) error {
			w.ledger.Append(t.Context(), tx, events...)
			return nil
		}))
		w.advance(20 * time.Minute)
		w.taken(1)
		w.advance(10 * time.Minute)
		contains(t, "the digest", w.taken(2).Body, "300 trámites necesitan", "dos números oficiales", "Se pausó un destino", "Hubo un corte de una hora o más")
	}, func(c *portal.Config, _ *gditest.Config) { c.Resubmits = 0 })
}

func TestNamesStayTextInMail(t *testing.T) {
	const municipality = `Villa "Ñandú" <b>\ =?utf-8?q?x?= %d` + "\r\nBcc: otro@example.org"
	withMailOnBoth(t, func(t *testing.T, w mailWorld) {
		c, err := w.sim.AddCitizen(gditest.Citizen{FullName: "<i>O'Connor</i>\r\n.\r\nQUIT %s \u202e" + strings.Repeat("é", 500)})
		must(t, err)
		w.setEmail(c, "o'connor+avisos@example.org")
		w.notify(gditest.Notice{Citizen: c})
		w.advance(alertGathering)

		m, flat := w.taken(1), strings.ReplaceAll(municipality, "\r\n", " ")
		equal(t, "recipient", m.To, "o'connor+avisos@example.org")
		equal(t, "subject", m.Subject, "Tenés una notificación nueva - "+flat)
		from, err := m.Header.AddressList("From")
		must(t, err)
		equal(t, "sender", []string{from[0].Name, from[0].Address}, []string{flat, "avisos@example.org"})
		equal(t, "headers", slices.Sorted(maps.Keys(m.Header)), []string{
			"Auto-Submitted", "Content-Language", "Content-Transfer-Encoding", "Content-Type", "Date", "From", "Message-Id", "Mime-Version", "Subject", "To",
		})
		contains(t, "Content-Type", m.Header.Get("Content-Type"), "text/plain")
		contains(t, "the body", m.Body, "Hola, <i>O'Connor</i> . QUIT %s ééé", "é…:\r\n", flat)
	}, func(c *portal.Config, _ *gditest.Config) { c.Name = municipality })
}

func TestReplicasSendEachMessageOnce(t *testing.T) {
	t.Parallel()
	w := newMailWorld(t, dbtest.Postgres(t))
	replica, err := portal.Open(t.Context(), w.settings)
	must(t, err)
	ctx, stop := context.WithCancel(t.Context())
	ran := make(chan error)
	go func() { ran <- replica.Run(ctx) }()
	defer func() {
		stop()
		must(t, <-ran)
		must(t, replica.Close())
	}()

	var want, got []string
	for i := range 30 {
		want = append(want, fmt.Sprintf("vecino%02d@example.org", i))
		_, err := w.sim.Notify(gditest.Notice{Citizen: w.reachable(want[i]), Documents: make([]gditest.NoticeDocument, 10)})
		must(t, err)
	}
	w.advanceUntil(alertGathering, time.Minute, func() bool { return len(w.smtp.Taken()) >= len(want) })
	w.advance(time.Hour)
	for _, m := range w.smtp.Taken() {
		got = append(got, m.To)
		contains(t, "the subject", m.Subject, "Tenés 10 ")
	}
	equal(t, "recipients", slices.Sorted(slices.Values(got)), want)
}

func TestAMailScannerConsumesNothing(t *testing.T) {
	withMailOnBoth(t, func(t *testing.T, w mailWorld) {
		ana := w.reachable("ana@example.org")
		w.notify(gditest.Notice{Citizen: ana})
		w.advance(alertGathering)
		links := regexp.MustCompile(`https?://\S+`).FindAllString(w.taken(1).Body, -1)
		equal(t, "links", links, []string{w.url + "/notificaciones"})
		before, err := w.ledger.Head(t.Context())
		must(t, err)

		for _, method := range []string{"HEAD", "GET"} {
			r := w.request(method, links[0], "")
			for r.Status/100 == 3 {
				r = w.request(method, w.url+strings.TrimPrefix(r.Header.Get("Location"), w.url), "")
			}
			if r.Status != http.StatusOK && r.Status != http.StatusUnauthorized {
				t.Errorf("%s ends in %d", method, r.Status)
			}
			lacks(t, "the page", string(r.Body), ana.FullName, "Resolución")
		}
		w.settle()
		after, err := w.ledger.Head(t.Context())
		must(t, err)
		equal(t, "the ledger's head", after, before)
		equal(t, "unread", get[noticeReply](w.world, onlyNoticePath(w.world, ana)).Unread(), true)
	})
}
