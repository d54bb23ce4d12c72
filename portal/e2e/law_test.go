package e2e

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"
	"time"
)

// calculate returns the calculator's answer as compact JSON.
func (w *world) calculate(query string) string {
	w.t.Helper()
	return string(get[json.RawMessage](w, "/legal-dates?"+query))
}

func TestTheTownsCalendarMovesLegalDates(t *testing.T) {
	onBoth(t, func(t *testing.T, w *world) {
		const question = "available_at=2026-12-01T15:00:00+00:00&official_number=RESO-2026-1"
		equal(t, "with no rule", w.calculate(question), `{"legal_date":null,"due":null}`)
		w.admin("POST", "/admin/notice-rules", `{"rule":"Opened, business-days:1","source":"Ordenanza 1/26","from":"1/1/2026","terms":{"reso":"10"}}`).want(201)
		equal(t, "with a rule", w.calculate(question),
			`{"legal_date":{"date":"2026-12-02","basis":"business-days:1","rule":"opened,business-days:1","provisional":true},"due":{"date":"2026-12-18","days":10,"provisional":true}}`)

		for range 2 {
			w.admin("PUT", "/admin/calendar/days/2026-12-02", `{"name":"Santa patrona","business":false}`).want(200)
			w.admin("PUT", "/admin/calendar/days/2026-12-07", `{"name":"Se trabaja","business":true}`).want(200)
			w.admin("POST", "/admin/calendar/2026/confirm", "").want(200)
		}
		year := string(w.admin("GET", "/admin/calendar/2026", "").want(200).Body)
		contains(t, "the year", year, `"confirmed":true`, `{"date":"2026-12-02","name":"Santa patrona","business":false}`, "2026-12-08")
		lacks(t, "the year", year, "2026-12-07")
		contains(t, "with the town's days", w.calculate(question), `{"date":"2026-12-03"`, `"due":{"date":"2026-12-18","days":10,"provisional":false}`)

		for range 2 {
			w.admin("DELETE", "/admin/calendar/days/2026-12-07", "").want(204)
		}
		contains(t, "with the tourist day back", w.calculate(question), `"due":{"date":"2026-12-21"`)
		var changes []string
		for _, e := range w.events("calendar.changed") {
			changes = append(changes, e.Data.Date+e.Data.Year+" "+e.Data.Business+" by "+e.Data.ActorKind)
		}
		equal(t, "events", changes, []string{"2026-12-02 false by token", "2026-12-07 true by token", "2026  by token", "2026-12-07 false by token"})
		_, err := w.ledger.Verify(t.Context(), nil)
		must(t, err)

		contains(t, "another rule", w.calculate("available_at=31/03/2026&rule=weekdays:tue+fri&days=1"), `"2026-04-06"`, `"2026-04-07"`)
		contains(t, "the refusal", string(w.api("GET", "/legal-dates?available_at=2026-03-02&opened_at=2026-03-01&rule=read&days=0", "").want(422).Body),
			"query.opened_at", "query.days", `clause \"read\"`)
		w.admin("GET", "/admin/calendar/26", "").want(422)
	})
}

func TestARuleInForceIsNeverChanged(t *testing.T) {
	onBoth(t, func(t *testing.T, w *world) {
		zone, err := time.LoadLocation(w.settings.Timezone)
		must(t, err)
		record := func(rule string, daysAhead int) response {
			from := w.now().In(zone).AddDate(0, 0, daysAhead).Format(time.DateOnly)
			return w.admin("POST", "/admin/notice-rules", fmt.Sprintf(`{"rule":%q,"source":"Ordenanza <1>","from":%q}`, rule, from))
		}
		id := func(r response) string { return decode[struct{ ID string }](r.want(201)).ID }
		first := id(record("opened", -30))
		equal(t, "the same rule again", id(record("opened", -30)), first)
		contains(t, "the refusal", string(record("acknowledged", 0).want(422).Body), "body.from", "tomorrow")
		contains(t, "the refusal", string(record("opened,weekdays:lunes", 1).want(422).Body), "weekdays:lunes")
		second, third := id(record("acknowledged", 1)), id(record("business-days:1", 2))
		record("business-days:2", 1).want(409)

		w.advance(24 * time.Hour)
		for rule, status := range map[string]int{first: 409, second: 409, strings.ToUpper(third): 204, "none": 404} {
			w.admin("DELETE", "/admin/notice-rules/"+rule, "").want(status)
		}
		listed := decode[struct{ Items []struct{ ID string } }](w.admin("GET", "/admin/notice-rules", "").want(200)).Items
		equal(t, "rules", listed, []struct{ ID string }{{second}, {first}})
		equal(t, "events", []int{len(w.events("rule.recorded")), len(w.events("rule.withdrawn"))}, []int{3, 1})
	})
}
