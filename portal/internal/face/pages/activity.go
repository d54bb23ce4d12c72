package pages

import (
	"net/url"
	"time"

	"github.com/go-chi/chi/v5"

	"github.com/gdi-portal/gdi-portal/portal/internal/base/page"
	"github.com/gdi-portal/gdi-portal/portal/internal/face/audittext"
	"github.com/gdi-portal/gdi-portal/portal/internal/face/view"
	"github.com/gdi-portal/gdi-portal/portal/internal/flow/activity"
	"github.com/gdi-portal/gdi-portal/portal/internal/record/citizen"
)

func (s *server) activityRoutes(router chi.Router) {
	view.Get(router, "/cuenta/actividad", s.own(s.activity))
}

// activityDay is the lines of one day.
type activityDay struct {
	Date  time.Time
	Lines []activityLine
}

type activityLine struct {
	Sentence string
	About    view.Link
	Times    int
	// From and To are times of the day.
	From, To string
}

func (s *server) activity(v *view.Visit, c citizen.Citizen) error {
	list, err := s.Activity.Of(v.R.Context(), v.Actor, c, v.PageRequest())
	if err != nil {
		return err
	}
	var days []activityDay
	for _, line := range list.Items {
		first, last := line.First.In(s.Activity.Zone), line.Last.In(s.Activity.Zone)
		if len(days) == 0 || days[len(days)-1].Date.Format(time.DateOnly) != last.Format(time.DateOnly) {
			days = append(days, activityDay{Date: last})
		}
		day := &days[len(days)-1]
		day.Lines = append(day.Lines, activityLine{
			Sentence: audittext.Sentence(line), About: linkTo(v, line.Thing), Times: line.Times, From: first.Format("15:04"), To: last.Format("15:04"),
		})
	}
	return v.Show(view.Page{
		Template: "activity", Title: "Actividad de tu cuenta",
		Data: view.Paged(v, page.List[activityDay]{Items: days, NextCursor: list.NextCursor}),
	})
}

// linkTo gives no path where the page would be that of the client for whom the visitor is acting.
func linkTo(v *view.Visit, thing activity.Thing) view.Link {
	link := view.Link{Text: thing.Name}
	switch forSelf := v.Frame.Acting == nil; {
	case thing.Kind == activity.Notice:
		link.Path = inboxPath + "/" + thing.ID
	case thing.Kind == activity.Mandate:
		link.Path = "/cuenta/representantes"
	case thing.Kind == activity.Case && forSelf:
		link.Path = "/expedientes/" + url.PathEscape(thing.ID)
	case thing.Kind == activity.Filing && forSelf:
		link.Path = "/tramites"
	}
	return link
}
