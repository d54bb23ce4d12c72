package e2e

import (
	"net/url"
	"strconv"
	"testing"
	"time"

	"github.com/gdi-portal/gdi-portal/gdiclient/gditest"
	"github.com/gdi-portal/gdi-portal/portal/internal/base/ledger"
	"github.com/gdi-portal/gdi-portal/portal/internal/base/page"
)

func (w *world) unread(who string) int {
	w.t.Helper()
	return get[struct{ Unread int }](w, "/citizens/"+who+"/notifications").Unread
}

func TestListsPageNewestFirstAndFilter(t *testing.T) {
	onBoth(t, func(t *testing.T, w *world) {
		start := w.now()
		for i := range 5 {
			w.callback(notified(inesID, inesCUIL, "", "d"+strconv.Itoa(i))).want(200)
			w.advance(time.Minute)
		}
		for _, list := range []string{"/notifications", "/citizens/" + inesCUIL + "/notifications"} {
			var pages [][]string
			for cursor := new(""); cursor != nil; {
				p := get[page.List[noticeReply]](w, list+"?limit=2&cursor="+*cursor)
				pages, cursor = append(pages, names(p.Items)), p.NextCursor
			}
			equal(t, list, pages, [][]string{{"d3", "d4"}, {"d1", "d2"}, {"d0"}})
			for _, query := range []string{"cursor=x%00", "limit=501", "limit=0"} {
				w.api("GET", list+"?"+query, "").want(422)
			}
		}
		inBuenosAires := start.Add(3 * time.Minute).In(time.FixedZone("", -3*3600)).Format(time.RFC3339Nano)
		for query, want := range map[string][]string{
			"since=" + url.QueryEscape(inBuenosAires): {"d3", "d4"},
			"official_number=+if-d1":                  {"d1"},
			"case_number=ee-1&opened=FALSE&limit=1":   {"d4"},
			"case_number=EE-2%00":                     nil,
			"opened=true":                             nil,
		} {
			equal(t, query, names(items[noticeReply](w, "/notifications?"+query)), want)
		}
		contains(t, "error", string(w.api("GET", "/notifications?since=31/11/2026", "").want(422).Body), "query.since")
		equal(t, "a stranger's list", string(w.api("GET", "/citizens/20111111112/notifications", "").want(200).Body),
			`{"items":[],"next_cursor":null,"unread":0}`+"\n")
	})
}

func TestOnlyTheFirstAcknowledgementCounts(t *testing.T) {
	onBoth(t, func(t *testing.T, w *world) {
		who := w.notify(gditest.Notice{Documents: make([]gditest.NoticeDocument, 2)}).Citizen.ID
		equal(t, "unread", w.unread(who), 2)
		path, first := "/citizens/"+who+"/notifications/"+w.inbox(who)[0].ID+"/acknowledge", w.now()
		for range 2 {
			n := decode[noticeReply](w.api("POST", path, "").want(200))
			equal(t, "times", []*time.Time{n.AcknowledgedAt, n.OpenedAt}, []*time.Time{&first, nil})
			w.advance(time.Minute)
		}
		equal(t, "unread", w.unread(who), 1)
		equal(t, "events", len(w.events(ledger.NoticeAcknowledged)), 1)
	})
}
