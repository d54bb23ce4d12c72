package e2e

import (
	"net/url"
	"slices"
	"strings"
	"testing"

	"github.com/gdi-portal/gdi-portal/gdiclient/gditest"
)

// known adds a citizen to GDI and has the portal learn of them by a notice.
func (w *world) known(countryID, name string) gditest.Notice {
	w.t.Helper()
	c, err := w.sim.AddCitizen(gditest.Citizen{CountryID: countryID, FullName: name})
	must(w.t, err)
	n, err := w.sim.Notify(gditest.Notice{Citizen: c})
	must(w.t, err)
	return n
}

// found returns the names that a search finds, sorted, reading limit of them at a time.
func (w *world) found(query, limit string) string {
	w.t.Helper()
	var names []string
	for cursor := new(""); cursor != nil; {
		list := decode[struct {
			Items []struct {
				FullName string `json:"full_name"`
			}
			NextCursor *string `json:"next_cursor"`
		}](w.admin("GET", "/admin/citizens?"+url.Values{"q": {query}, "limit": {limit}, "cursor": {*cursor}}.Encode(), "").want(200))
		for _, c := range list.Items {
			names = append(names, c.FullName)
		}
		cursor = list.NextCursor
	}
	slices.Sort(names)
	return strings.Join(names, "; ")
}

func TestTheDeskFindsEachPersonOnceHoweverTheSearchIsTyped(t *testing.T) {
	const maria, mario, jose, firm = "María Martínez Núñez", "Mario D'Angelo", "José Nuñez-Paz", "Pérez & Hijos S.A."
	onBoth(t, func(t *testing.T, w *world) {
		w.known("27333444556", maria)
		w.known("27-33344455-6", maria) // GDI has her twice
		w.known("20051234562", mario)
		w.known("20351234564", jose)
		w.known("AB-123", strings.Repeat("Larguísimo", 400))
		company := w.known("30712345671", firm)
		w.settle()
		for query, want := range map[string]string{
			"nunez": jose + "; " + maria, "NÚÑEZ  maría": maria, "Nu\u0301n\u0303ez, Mari\u0301a": maria, "nu mart": maria,
			"mar": mario + "; " + maria, "paz": jose, "dangelo": mario, "d´angelo": mario, "Angelo": mario,
			"perez & hijos sa": firm, "hijos S.A.": firm, "ab-123": strings.Repeat("Larguísimo", 400),
			"33344455": maria, "DNI 33.344.455": maria, "27-33344455-6": maria, " 27 33344455 6": maria, "CUIL N° 27333444556": maria,
			"5.123.456": mario, "05123456": mario, "35123456": jose, "123456": jose + "; " + mario + "; " + firm, "4455": maria,
			company.Citizen.ID: firm, company.Documents[0].OfficialNumber: firm,
			strings.ToLower(strings.ReplaceAll(company.Case.Number[3:], "-", " ")): firm,
			"unez": "", "maria paz": "", "%": "", "_": "", "'; --": "", "\x00": "", "99.999.998": "", "1": "",
		} {
			for _, limit := range []string{"1", "50"} {
				equal(t, query+" by "+limit, w.found(query, limit), want)
			}
		}

		w.register("20351234564", `{"full_name":"José Quiroga"}`)
		equal(t, "the old name", w.found("paz", "50"), "")
		equal(t, "the new name", w.found("quiroga", "50"), "José Quiroga")

		// Part of some cases' numbers and of a CUIL at once.
		for _, c := range []gditest.Citizen{company.Citizen, w.known("AB-124", "Olga Veinte").Citizen} {
			w.notify(gditest.Notice{Citizen: c, Case: gditest.NoticeCase{Number: "EE-1999-7788-" + c.CountryID}})
		}
		w.register("20277880017", `{"full_name":"Sin Avisos"}`)
		for _, limit := range []string{"1", "2", "3"} {
			equal(t, "both kinds by "+limit, w.found("7788", limit), "Olga Veinte; "+firm+"; Sin Avisos")
		}

		w.admin("GET", "/admin/citizens?q=", "").want(422)
		w.admin("GET", "/admin/citizens?q="+strings.Repeat("a", 201), "").want(422)
		w.admin("GET", "/admin/citizens?q=mar&cursor=x", "").want(422)
		w.api("GET", "/admin/citizens?q=mar", "").want(401)
	})
}
