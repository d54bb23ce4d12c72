package console

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"time"

	"github.com/gdi-portal/gdi-portal/portal/internal/base/actor"
	"github.com/gdi-portal/gdi-portal/portal/internal/base/fault"
	"github.com/gdi-portal/gdi-portal/portal/internal/base/period"
	"github.com/gdi-portal/gdi-portal/portal/internal/face/spreadsheet"
	"github.com/gdi-portal/gdi-portal/portal/internal/face/view"
	"github.com/gdi-portal/gdi-portal/portal/internal/record/notice"
)

const (
	onPaperPath = noticesPath + "/pendientes"
	csvSuffix   = "/planilla"

	// A notice is listed for paper after so many days, unless staff choose another number.
	defaultPaperDays = "5"
	maxPaperDays     = 3650
)

func (s *server) noticeRoutes() {
	for path, read := range map[string]noticeFormReader{noticesPath: s.searchForm, onPaperPath: s.onPaperForm} {
		s.get(path, s.listNotices(read))
		s.get(path+csvSuffix, s.exportNotices(read))
	}
	s.get(noticesPath+"/{id}", s.notice)
	s.get(noticesPath+"/{id}/pdf", s.townCopy)
	s.post(noticesPath+"/{id}/entrega", s.handOver)
	s.get(noticesPath+"/{citizen}/{id}/constancia", s.receipt)
}

// noticeForm is what staff typed to narrow a list of notices, and what it comes to.
type noticeForm struct {
	Path string
	// Typed and Errors are by the names of the form's fields.
	Typed  url.Values
	Errors map[string]string
	Filter notice.Filter
}

type noticeFormReader func(*view.Visit) (noticeForm, error)

func newNoticeForm(v *view.Visit, path string, fields ...string) noticeForm {
	f := noticeForm{Path: path, Typed: url.Values{}, Errors: map[string]string{}}
	for _, name := range fields {
		if text := v.Query(name); text != "" {
			f.Typed.Set(name, text)
		}
	}
	return f
}

// OnPaper reports whether the list is that of whom to notify on paper.
func (f noticeForm) OnPaper() bool { return f.Path == onPaperPath }

// CSV is the path of the same list as a file.
func (f noticeForm) CSV() string { return withQuery(f.Path+csvSuffix, f.Typed) }

// InState is the path of the same list narrowed to another state.
func (f noticeForm) InState(state string) string {
	typed := maps.Clone(f.Typed)
	if typed.Del("estado"); state != "" {
		typed.Set("estado", state)
	}
	return withQuery(f.Path, typed)
}

func withQuery(path string, query url.Values) string {
	return (&url.URL{Path: path, RawQuery: query.Encode()}).RequestURI()
}

type noticeState struct {
	Value, Text string
	filter      notice.Filter
}

var noticeStates = []noticeState{
	{"", "Todas", notice.Filter{}},
	{"sin-abrir", "Sin abrir", notice.Filter{Opened: new(false)}},
	{"abiertas", "Abiertas", notice.Filter{Opened: new(true)}},
	{"sin-acuse", "Sin acuse", notice.Filter{Acknowledged: new(false)}},
	{"con-acuse", "Con acuse", notice.Filter{Acknowledged: new(true)}},
	{"entregadas", "Entregadas en persona", notice.Filter{HandedOver: new(true)}},
	{"no-disponibles", "No disponibles", notice.Filter{Withheld: new(true)}},
}

// searchForm takes its search box for a citizen, or else for the number of a
// case or a document.
func (s *server) searchForm(v *view.Visit) (f noticeForm, err error) {
	f = newNoticeForm(v, noticesPath, "q", "del", "al", "estado")
	if i := slices.IndexFunc(noticeStates, func(state noticeState) bool { return state.Value == f.Typed.Get("estado") }); i >= 0 {
		f.Filter = noticeStates[i].filter
	} else {
		f.Typed.Del("estado")
	}
	f.Filter.Period, err = period.Parse(f.Typed.Get("del"), f.Typed.Get("al"), s.Spreadsheets.Zone)
	if refused, ok := errors.AsType[*fault.Error](err); ok {
		for _, field := range refused.Fields {
			f.Errors[periodFields[field.Name]] = periodAdvice[field.Code]
		}
	}
	if f.Filter.Citizen, err = s.Citizens.Find(v.R.Context(), f.Typed.Get("q")); f.Filter.Citizen.ID == "" {
		f.Filter.Number = f.Typed.Get("q")
	}
	return f, err
}

var (
	periodFields = map[string]string{"since": "del", "until": "al"}
	periodAdvice = map[string]string{
		period.NotADate: "Escribí una fecha que exista, con día, mes y año, como 03/11/2026.",
		period.Reversed: "Esta fecha no puede ser anterior a la otra.",
	}
)

func (s *server) onPaperForm(v *view.Visit) (noticeForm, error) {
	f := newNoticeForm(v, onPaperPath, "dias")
	f.Typed.Set("dias", cmp.Or(f.Typed.Get("dias"), defaultPaperDays))
	days, err := strconv.Atoi(f.Typed.Get("dias"))
	if err != nil || days < 0 || days > maxPaperDays {
		f.Errors["dias"] = fmt.Sprintf("Escribí un número entero de días, de 0 a %d.", maxPaperDays)
	}
	f.Filter = notice.Filter{
		Period: period.Period{Until: s.Now().Add(-time.Duration(days) * 24 * time.Hour)},
		Opened: new(false), Acknowledged: new(false), HandedOver: new(false), OldestFirst: true,
	}
	return f, nil
}

type noticeList struct {
	view.List[notice.Notice]
	Form               noticeForm
	States             []noticeState
	MayView, MayExport bool
	Now                time.Time
}

// Waiting is how long ago n became available.
func (l noticeList) Waiting(n notice.Notice) time.Duration { return l.Now.Sub(n.AvailableAt) }

func (s *server) listNotices(read noticeFormReader) func(*view.Visit) error {
	return func(v *view.Visit) error {
		form, err := read(v)
		if err != nil {
			return err
		}
		data := noticeList{
			States: noticeStates, Now: s.Now(),
			MayView: v.Actor.Can(actor.ViewNotice), MayExport: v.Actor.Can(actor.ExportNotices),
		}
		shown := view.Page{Template: "notices", Title: "Notificaciones"}
		if form.OnPaper() {
			shown.Title = "Para notificar en papel"
		}
		if len(form.Errors) > 0 {
			// Nothing is looked at, so the citizen who was searched for is not shown either.
			shown.Status, form.Filter = http.StatusUnprocessableEntity, notice.Filter{}
		} else {
			list, err := s.Notices.List(v.R.Context(), v.Actor, form.Filter, v.PageRequest())
			if err != nil {
				return err
			}
			data.List = view.Paged(v, list, slices.Collect(maps.Keys(form.Typed))...)
		}
		data.Form = form
		shown.Data = data
		return v.Show(shown)
	}
}

func (s *server) exportNotices(read noticeFormReader) func(*view.Visit) error {
	return func(v *view.Visit) error {
		form, err := read(v)
		if err != nil {
			return err
		}
		if len(form.Errors) > 0 {
			s.Site.Redirect(v.W, withQuery(form.Path, form.Typed))
			return nil
		}
		notices, err := s.Notices.Export(v.R.Context(), v.Actor, form.Filter)
		if err != nil {
			return err
		}
		return spreadsheet.SendNotices(s.Spreadsheets, v.W, v.R, notices)
	}
}
