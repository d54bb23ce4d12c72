package console

import (
	"cmp"
	"net/url"
	"slices"
	"strings"

	"github.com/gdi-portal/gdi-portal/portal/internal/base/actor"
	"github.com/gdi-portal/gdi-portal/portal/internal/base/page"
	"github.com/gdi-portal/gdi-portal/portal/internal/base/period"
	"github.com/gdi-portal/gdi-portal/portal/internal/face/audittext"
	"github.com/gdi-portal/gdi-portal/portal/internal/face/spreadsheet"
	"github.com/gdi-portal/gdi-portal/portal/internal/face/view"
	"github.com/gdi-portal/gdi-portal/portal/internal/flow/activity"
	"github.com/gdi-portal/gdi-portal/portal/internal/record/citizen"
)

const auditPath = homePath + "/auditoria"

// auditParams are the fields of the search form.
var auditParams = []string{"citizen", "actor", "action", "since", "until"}

func (s *server) auditRoutes() {
	s.get(auditPath, s.audit)
	s.get(auditPath+"/auditoria.csv", s.auditCSV)
}

type auditPage struct {
	view.List[auditRow]
	Query      activity.Query
	Actions    []auditAction
	Form       view.Form
	Citizen    citizen.Citizen
	Candidates []view.Link
	Indexing   bool
	CSV        string
}

type auditAction struct{ Value, Text string }

// auditRow is an entry in words. Its links narrow the search to their actor or person.
type auditRow struct {
	activity.Entry
	Who, Person                           view.Link
	Capacity, Voucher, Did, CUIL, Changed string
}

func auditQuery(v *view.Visit) activity.Query {
	return activity.Query{Person: v.Query("citizen"), Actor: v.Query("actor"), Action: v.Query("action"), Since: v.Query("since"), Until: v.Query("until")}
}

// auditSearch is the visit's search as a query string, with one field changed.
func auditSearch(v *view.Visit, param, value string) string {
	query := url.Values{}
	for _, name := range auditParams {
		if text := v.Query(name); name == param && value != "" {
			query.Set(name, value)
		} else if text != "" {
			query.Set(name, text)
		}
	}
	return "?" + query.Encode()
}

func (s *server) audit(v *view.Visit) error {
	data := auditPage{Query: auditQuery(v), Actions: auditActions(), Form: v.Typed()}
	shown := view.Page{Template: "audit", Title: "Auditoría", Data: &data}
	found, err := s.Activity.Search(v.R.Context(), v.Actor, data.Query, v.PageRequest())
	if data.Form.Refused(err, auditAdvice) {
		shown.Status = data.Form.Status
		return v.Show(shown)
	} else if err != nil {
		return err
	}

	rows := page.List[auditRow]{NextCursor: found.NextCursor}
	for _, e := range found.Items {
		cuil := activity.CUIL(e.Citizen)
		row := auditRow{
			Entry: e, Who: view.Link{Path: auditPath + auditSearch(v, "actor", e.Actor.ID), Text: audittext.Actor(e)},
			Capacity: audittext.Capacity(e), Voucher: audittext.Via(e), Did: audittext.Action(e.Action), CUIL: cuil, Changed: audittext.Fields(e.Fields),
		}
		if e.CitizenID != "" {
			row.Person = view.Link{Path: auditPath + auditSearch(v, "citizen", e.CitizenID), Text: cmp.Or(e.Citizen.FullName, "Sin nombre")}
		}
		rows.Items = append(rows.Items, row)
	}
	for _, c := range found.Candidates {
		data.Candidates = append(data.Candidates, view.Link{
			Path: auditPath + auditSearch(v, "citizen", c.ID), Text: strings.TrimSpace(c.FullName + " " + citizen.Labelled(c.CountryID)),
		})
	}
	data.List, data.Citizen, data.Indexing = view.Paged(v, rows, auditParams...), found.Citizen, found.Indexing
	data.CSV = auditPath + "/auditoria.csv" + auditSearch(v, "citizen", found.Citizen.ID)
	return v.Show(shown)
}

func (s *server) auditCSV(v *view.Visit) error {
	entries, err := s.Activity.Export(v.R.Context(), v.Actor, auditQuery(v))
	if err != nil {
		return err
	}
	return spreadsheet.Send(s.Spreadsheets, v.W, v.R, "auditoria", audittext.Columns(), entries)
}

func auditActions() (actions []auditAction) {
	for _, action := range actor.Actions() {
		actions = append(actions, auditAction{string(action), audittext.Action(action)})
	}
	slices.SortFunc(actions, func(a, b auditAction) int { return strings.Compare(a.Text, b.Text) })
	return actions
}

var auditAdvice = view.Advice{
	"actor":                    "Hay demasiados nombres así. Agregá otra palabra.",
	"action":                   "Elegí una acción de la lista.",
	"since":                    "Escribí una fecha que exista, como 03/11/2026.",
	"until":                    "Escribí una fecha que exista, como 30/11/2026.",
	"until." + period.Reversed: "«Hasta» no puede ser anterior a «Desde».",
	"cursor":                   "Ese enlace no sirve. Buscá de nuevo.",
}
