package e2e

import (
	"net/http"
	"path"
	"strings"
	"testing"
	"time"

	"github.com/gdi-portal/gdi-portal/gdiclient/gditest"
	"github.com/gdi-portal/gdi-portal/internal/dbtest"
	"github.com/gdi-portal/gdi-portal/portal"
	"github.com/gdi-portal/gdi-portal/portal/internal/base/ledger"
	"github.com/gdi-portal/gdi-portal/store"
)

func TestRecoverAfterTheRestoredPortalHasServed(t *testing.T) {
	dbtest.Each(t, func(t *testing.T, db store.Config) {
		_, stamped := newAuthority(t)
		w := newMailWorld(t, dbtest.SQLite(t), withArchive, stamped, func(c *portal.Config, _ *gditest.Config) {
			c.RelayAllow = []string{"127.0.0.1:1"}
		})
		// Each scene has four acts: before the backup, after it, after the restore, and after the recovery.
		var scenes []scene
		for _, begin := range []func(mailWorld) scene{
			noticeDeliveredTwice, noticeLostAltogether, actsOnBothSides, addressesAndErasures, accessTakenAway, lawOnBothSides, filingsOnBothSides,
			draftsOnBothSides, aCUILChangesHands, withheldOnOneSide,
		} {
			scenes = append(scenes, begin(w))
		}
		play := func(act func(scene) func()) {
			for _, s := range scenes {
				w.advance(time.Second)
				act(s)()
			}
		}
		backup := w.backedUp()
		play(func(s scene) func() { return s.lost })
		w.advance(11 * time.Minute) // for mail and seals
		unanswered := dieBeforeAnswering(w)
		scenes = append(scenes, unanswered)
		lostHead, err := w.ledger.Head(t.Context())
		must(t, err)
		lostOpening := w.events(ledger.NoticeOpened)[0]

		left := w.goBack(backup, db)
		w.clock.Add(time.Minute.Milliseconds())
		w.startUp()
		play(func(s scene) func() { return s.restored })
		w.advance(11 * time.Minute)
		mailed := len(w.smtp.Taken())

		output := w.recoverFrom(left)
		contains(t, "the output", output, "The two ledgers part after seq", "repeats", "a rule with the same first day", "their address was invited again")
		w.startUp()
		w.advance(time.Minute)
		w.advance(time.Hour)
		for _, m := range w.smtp.Taken()[mailed:] {
			lacks(t, "mail after the recovery", m.Subject, "Tenés")
		}
		play(func(s scene) func() { return s.recovered })

		recoveries := w.events(ledger.Recovered)
		equal(t, "recoveries", len(recoveries), 1)
		equal(t, "the other head", recoveries[0].Data.OtherHead, lostHead.String())
		contains(t, "the counts", recoveries[0].Data.Counts, "notices:")
		var origins []string
		for _, e := range w.events(ledger.NoticeOpened) {
			if e.ID == lostOpening.ID && e.OccurredAt.Equal(lostOpening.OccurredAt) {
				origins = append(origins, e.Data.Origin)
			}
		}
		equal(t, "origins of a lost event", origins, []string{ledger.Head{Seq: lostOpening.Evidence.Seq, Hash: lostOpening.Evidence.Hash}.String()})
		must(t, portal.VerifyLedger(t.Context(), w.vars().env(), nil, "", &strings.Builder{}))
	})
}

// scene is what happens to one subject on each side of a restore, and what must be true of it in the end.
type scene struct{ lost, restored, recovered func() }

// recoveredPackage verifies a notice's package, and returns its receipt's text on one line.
func (w *world) recoveredPackage(noticePath string) string {
	w.t.Helper()
	p := packageOf(w.api("GET", noticePath+"/evidence", ""))
	p.verify(nil, nil)
	contains(w.t, "the package's events", strings.Join(p.eventTypes(), " "), ledger.Recovered)
	return strings.Join(strings.Fields(p.receipt()), " ")
}

func (w *world) printed(at time.Time) string {
	zone, err := time.LoadLocation(w.settings.Timezone)
	must(w.t, err)
	return at.In(zone).Format("02/01/2006 a las 15:04:05")
}

// Both sides learn of the citizen and the notice, each under IDs of its own.
func noticeDeliveredTwice(w mailWorld) scene {
	var (
		n             gditest.Notice
		first, second noticeReply
		links, codes  []string
	)
	arrive := func() noticeReply {
		n = w.notify(n)
		available := w.events(ledger.NoticeAvailable)
		link := strings.TrimPrefix(available[len(available)-1].Links.Notice, w.url+"/api/v1")
		w.api("GET", link+"/pdf", "").want(http.StatusFound)
		links, codes = append(links, link), append(codes, w.checkURL(w.api("GET", link+"/receipt", "")))
		return get[noticeReply](w.world, link)
	}
	return scene{
		lost: func() { first = arrive() },
		restored: func() {
			second = arrive()
			second = decode[noticeReply](w.api("POST", links[1]+"/acknowledge", "").want(200))
		},
		recovered: func() {
			want := first
			want.AcknowledgedAt, want.AcknowledgedBy = second.AcknowledgedAt, second.AcknowledgedBy
			equal(w.t, "the inbox", w.inbox(n.Citizen.ID), []noticeReply{want})
			for i, link := range links {
				equal(w.t, "the notice at "+link, get[noticeReply](w.world, link), want)
				contains(w.t, "the page of a printed code", string(w.visitor().get(codes[i]).want(200).Body), n.Documents[0].OfficialNumber, "Recuperación de datos")
				w.signedIn(n.Citizen.ID).get("/notificaciones/" + path.Base(link)).want(200)
			}
			contains(w.t, "the receipt", w.recoveredPackage(links[1]), "Datos recuperados",
				"Puesta a disposición "+w.printed(first.AvailableAt), "Mensaje repetido "+w.printed(second.AvailableAt),
				"Primera apertura "+w.printed(*first.OpenedAt), "Acuse de recibo "+w.printed(*second.AcknowledgedAt))
		},
	}
}

func noticeLostAltogether(w mailWorld) scene {
	c := w.citizen()
	w.notify(gditest.Notice{Citizen: c})
	w.setEmail(c, "ines@example.org")
	var (
		link   string
		before noticeReply
	)
	return scene{
		lost: func() {
			_, link = w.notice(gditest.Notice{Citizen: c})
			w.admin("PUT", "/admin/notifications/"+path.Base(link)+"/term", `{"days":7,"reason":"Resolución"}`).want(200)
			w.admin("POST", "/admin/notifications/"+path.Base(link)+"/hand-over", `{"note":"En mano"}`).want(200)
			before = get[noticeReply](w.world, link)
			before.AlertStatus = "sent"
		},
		restored: func() { w.api("GET", link, "").want(404) },
		recovered: func() {
			equal(w.t, "the notice", get[noticeReply](w.world, link), before)
			must(w.t, w.sim.SetPDFOutage(gditest.Unavailable))
			contains(w.t, "the archived copy", packageOf(w.api("GET", link+"/evidence", "")).file("documento.pdf"), "%PDF-")
			must(w.t, w.sim.SetPDFOutage(gditest.Up))
			contains(w.t, "the receipt", w.recoveredPackage(link), "fecha y hora originales: puesta a disposición,", "entrega en persona")
		},
	}
}

// dieBeforeAnswering stores a callback and stops before applying it. GDI sends it again.
func dieBeforeAnswering(w mailWorld) scene {
	c := w.citizen()
	w.standStill()
	n, err := w.sim.Notify(gditest.Notice{Citizen: c})
	must(w.t, err)
	_, err = w.sim.Flush(w.t.Context())
	must(w.t, err)
	storedAt := w.now()
	var link string
	return scene{
		restored: func() {
			w.register(c.ID, `{"email":"repetida@example.org"}`)
			_, link = w.notice(n)
		},
		recovered: func() {
			equal(w.t, "notices", len(w.inbox(c.ID)), 1)
			equal(w.t, "available_at", get[noticeReply](w.world, link).AvailableAt, storedAt)
			contains(w.t, "the receipt", w.recoveredPackage(link), "Puesta a disposición "+w.printed(storedAt), "Mensaje repetido")
		},
	}
}

// Each side hears of another holder. Nobody may see the other's notice.
func aCUILChangesHands(w mailWorld) scene {
	const oldest, first, second = "00000000-0000-4000-8000-000000000001", "00000000-0000-4000-8000-000000000002", "00000000-0000-4000-8000-000000000003"
	notify := func(id, countryID, document string) {
		w.callback(notified(id, countryID, "", document)).want(200)
		w.settle()
	}
	notify(oldest, "20111111112", "a")
	notify(first, inesCUIL, "b")
	return scene{
		lost:     func() { notify(second, inesCUIL, "c") },
		restored: func() { notify(oldest, inesCUIL, "d") },
		recovered: func() {
			for who, want := range map[string]string{inesCUIL: "da", oldest: "da", first: "b", second: "c"} {
				var got strings.Builder
				for _, n := range w.inbox(who) {
					got.WriteString(n.Document.ID)
				}
				equal(w.t, "notices of "+who, got.String(), want)
			}
		},
	}
}

// Of three drafts in the backup, all sent afterwards, one is left alone, one edited and one sent again.
func draftsOnBothSides(w mailWorld) scene {
	w.publishForm("comercio", shopProcedure)
	var reviews [3]formPage
	for i := range reviews {
		reviews[i] = w.signedIn(w.citizen().ID).startForm("comercio").reviewOfKiosk()
	}
	var sent [3]string
	return scene{
		lost: func() {
			for i, review := range reviews {
				sent[i] = review.sendForm()
			}
		},
		restored: func() {
			reviews[1].v.formAt(reviews[1].find(`href="([^"]*)">Cambiar`)[0]).answer("domicilio", "Mitre 121", "rubro", "kiosco")
			w.inject(gditest.Fault{Route: postDocuments, Status: http.StatusServiceUnavailable})
			reviews[2].sendForm()
			w.settle()
		},
		recovered: func() {
			for i, review := range reviews {
				equal(w.t, "the filing that Send leads to", review.sendForm(), sent[i])
			}
		},
	}
}

// GDI blocks a citizen, of which only the lost side hears.
func withheldOnOneSide(w mailWorld) scene {
	n, link := w.notice(gditest.Notice{})
	var since *time.Time
	return scene{
		lost: func() {
			w.setEstado(n.Citizen, true)
			w.api("GET", link+"/pdf", "")
			since = w.withheldAt(link)
		},
		restored: func() {},
		recovered: func() {
			equal(w.t, "withheld_at", *w.withheldAt(link), *since)
			contains(w.t, "the receipt", w.recoveredPackage(link), "Acceso interrumpido "+w.printed(*since))
		},
	}
}

// The first act counts, and the last term.
func actsOnBothSides(w mailWorld) scene {
	_, link := w.notice(gditest.Notice{})
	var first noticeReply
	act := func(days string) noticeReply {
		w.admin("PUT", "/admin/notifications/"+path.Base(link)+"/term", `{"days":`+days+`,"reason":"Resolución"}`).want(200)
		return decode[noticeReply](w.api("POST", link+"/acknowledge", "").want(200))
	}
	return scene{
		lost:     func() { first = act("5") },
		restored: func() { act("17") },
		recovered: func() {
			equal(w.t, "the acknowledgement", get[noticeReply](w.world, link).AcknowledgedAt, first.AcknowledgedAt)
			contains(w.t, "the notice", string(w.api("GET", link, "").Body), `"days":17`)
			contains(w.t, "the receipt", w.recoveredPackage(link), "Acuse de recibo "+w.printed(*first.AcknowledgedAt), "17 días")
		},
	}
}

func addressesAndErasures(w mailWorld) scene {
	var moved, movedAgain, erased, erasedSince gditest.Citizen
	for _, c := range []*gditest.Citizen{&moved, &movedAgain, &erased, &erasedSince} {
		*c = w.citizen()
		w.register(c.ID, `{"email":"antes@example.org"}`)
	}
	w.file(erased.ID, plainFiling).reaches("signed")
	bodies := func(c gditest.Citizen) (n int) {
		must(w.t, w.db.Get(w.t.Context(), &n, `
			SELECT count(*) FROM filing_bodies JOIN filings AS f ON f.id = filing_id JOIN citizens AS c ON c.id = citizen_id WHERE gdi_id = $1`, c.ID))
		return n
	}
	return scene{
		lost: func() {
			for _, c := range []gditest.Citizen{moved, movedAgain, erasedSince} {
				w.register(c.ID, `{"email":"perdida@example.org"}`)
			}
			w.file(erasedSince.ID, plainFiling).reaches("signed")
			w.erase(erased.ID)
		},
		restored: func() {
			w.register(movedAgain.ID, `{"email":"nueva@example.org"}`)
			w.erase(erasedSince.ID)
		},
		recovered: func() {
			equal(w.t, "addresses", []string{w.emailOf(moved), w.emailOf(movedAgain), w.emailOf(erased), w.emailOf(erasedSince)},
				[]string{"perdida@example.org", "nueva@example.org", "", ""})
			equal(w.t, "contents of the erased citizens' filings", bodies(erased)+bodies(erasedSince), 0)
		},
	}
}

func accessTakenAway(w mailWorld) scene {
	subject, representative := w.citizen(), w.citizen()
	mandate := w.mandate(subject.ID, representative.ID, "read", "")
	token := decode[struct{ ID, Token string }](w.admin("POST", "/admin/tokens", `{"name":"Turnos","scopes":["read"]}`).want(201))
	disabled, demoted := w.member("Dada de baja", "desk"), w.invite("Con menos roles", "desk", "legal")
	endpoint := func() string {
		return "/admin/endpoints/" + decode[withID](w.admin("POST", "/admin/endpoints", `{"url":"http://127.0.0.1:1","event_types":["mailing.updated"]}`).want(201)).ID
	}
	deleted, rekeyed := endpoint(), endpoint()
	invite := func() {
		w.admin("POST", "/admin/staff", `{"email":"dos@example.org","name":"Dos veces","roles":["desk"]}`).want(201)
	}
	var secret, added string
	return scene{
		lost: func() {
			w.api("DELETE", "/citizens/"+subject.ID+"/mandates/"+mandate.ID, "").want(204)
			w.admin("DELETE", "/admin/tokens/"+token.ID, "").want(204)
			w.admin("PATCH", "/admin/staff/"+disabled.id, `{"disabled":true}`).want(200)
			w.admin("PATCH", "/admin/staff/"+demoted.ID, `{"roles":["desk"]}`).want(200)
			invite()
			w.admin("DELETE", deleted, "").want(204)
			secret = decode[struct{ Secret string }](w.admin("POST", rekeyed+"/rotate-secret", "").want(200)).Secret
		},
		restored: func() {
			w.api("GET", "/events", "", "Authorization", "Bearer "+token.Token).want(200)
			w.admin("PATCH", "/admin/staff/"+demoted.ID, `{"name":"Otro nombre","roles":["desk","legal","operator"]}`).want(200)
			invite()
			added = endpoint()
		},
		recovered: func() {
			stored := func(query, id string) (value string) {
				must(w.t, w.db.Get(w.t.Context(), &value, query, id))
				return value
			}
			w.api("GET", "/events", "", "Authorization", "Bearer "+token.Token).want(401)
			equal(w.t, "mandates", len(items[withID](w.world, "/citizens/"+subject.ID+"/mandates")), 0)
			contains(w.t, "where a disabled member is sent", disabled.send("GET", "/admin/personas", "").Header.Get("Location"), "/admin/ingresar")
			equal(w.t, "a member changed on both sides", stored(`SELECT name || ': ' || roles FROM staff WHERE id = $1`, demoted.ID), "Otro nombre: desk")
			w.admin("GET", deleted, "").want(404)
			w.admin("GET", added, "").want(200)
			equal(w.t, "the secret", stored(`SELECT secret FROM endpoints WHERE id = $1`, path.Base(rekeyed)), secret)
		},
	}
}

func lawOnBothSides(w mailWorld) scene {
	rule := func(from string) string {
		return decode[withID](w.admin("POST", "/admin/notice-rules", `{"rule":"opened,business-days:5","source":"Ordenanza 1","from":"`+from+`"}`).want(201)).ID
	}
	day := func(date, name string) {
		w.admin("PUT", "/admin/calendar/days/"+date, `{"name":"`+name+`","business":false}`).want(200)
	}
	inForce, withdrawn := rule("2020-01-01"), rule("2090-01-01")
	day("2037-09-01", "Anulado")
	var later, replaced, replacement string
	return scene{
		lost: func() {
			w.admin("DELETE", "/admin/notice-rules/"+withdrawn, "").want(204)
			w.admin("DELETE", "/admin/calendar/days/2037-09-01", "").want(204)
			later = rule("2091-01-01")
			replaced = rule("2092-01-01")
			day("2037-09-02", "Perdido")
			day("2037-09-03", "Primero")
		},
		restored: func() {
			day("2037-09-03", "Segundo")
			replacement = rule("2092-01-01")
		},
		recovered: func() {
			rules, days := string(w.admin("GET", "/admin/notice-rules", "").Body), string(w.admin("GET", "/admin/calendar/2037", "").Body)
			contains(w.t, "the law", rules+days, inForce, later, replacement, "Perdido", "Segundo")
			lacks(w.t, "the law", rules+days, withdrawn, replaced, "Anulado", "Primero")
		},
	}
}

func filingsOnBothSides(w mailWorld) scene {
	who := w.citizen().ID
	w.file(who, plainFiling).reaches("signed") // which registers them
	named := func(reference, body string) string {
		return strings.Replace(body, `"reference":"`, `"reference":"`+reference+": ", 1)
	}
	post := func(reference string) filed { return w.fileWithKey(who, named(reference, plainFiling), reference) }
	// The backup has this one as unsent, and both sides go on with it.
	w.inject(gditest.Fault{Route: postDocuments, Status: http.StatusServiceUnavailable})
	moved := w.file(who, named("moved on", newCaseFiling))
	w.settle()
	var stalled, first filed
	return scene{
		lost: func() {
			moved.reaches("signed proposed")
			first = post("sent again")
			first.reaches("signed")
			w.sim.StallNextSignatures(1)
			stalled = post("stalled")
			stalled.reaches("signing")
		},
		restored: func() {
			// Only the restored portal, which does not know the filing, is told.
			for _, d := range w.sim.State().Documents {
				if strings.HasPrefix(d.Reference, "stalled") {
					must(w.t, w.sim.Sign(d.ID))
				}
			}
			w.settle()
			w.api("GET", first.path, "").want(404)
			post("sent again").reaches("signed")
		},
		recovered: func() {
			moved.reaches("signed proposed")
			stalled.reaches("signed")
			equal(w.t, "the filing that the key finds", post("sent again").id, first.id)
			signed := map[string]int{}
			for _, d := range w.sim.State().Documents {
				if reference, _, ours := strings.Cut(d.Reference, ": "); ours {
					signed[reference]++
				}
			}
			equal(w.t, "documents at GDI", signed, map[string]int{"moved on": 1, "sent again": 1, "stalled": 1})
			for _, f := range []filed{moved, stalled, first} {
				p := packageOf(w.api("GET", f.path+"/evidence", ""))
				p.verify(nil, nil)
				contains(w.t, "a filing's receipt", p.receipt(), "Datos recuperados")
			}
		},
	}
}
