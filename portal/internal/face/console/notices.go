package console

import (
	"cmp"
	"fmt"
	"maps"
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
	s.post(noticesPath+"/{id}/plazo", s.setTerm)
	s.get(noticesPath+"/{citizen}/{id}/constancia", s.receipt)
}

// noticeForm is what staff typed to narrow a list of notices, and what it comes to.
type noticeForm struct {
	view.Form
	Path   string
	Filter notice.Filter
}

type noticeFormReader func(*view.Visit) (noticeForm, error)

func newNoticeForm(v *view.Visit, path string, fields ...string) noticeForm {
	typed := url.Values{}
	for _, name := range fields {
		if text := v.Query(name); text != "" {
			typed.Set(name, text)
		}
	}
	return noticeForm{Form: view.Form{Values: typed}, Path: path}
}

// OnPaper reports whether the list is that of whom to notify on paper.
func (f noticeForm) OnPaper() bool { return f.Path == onPaperPath }

// CSV is the path of the same list as a file.
func (f noticeForm) CSV() string { return withQuery(f.Path+csvSuffix, f.Values) }

// InState is the path of the same list narrowed to another state.
func (f noticeForm) InState(state string) string {
	typed := maps.Clone(f.Values)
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
	f = newNoticeForm(v, noticesPath, "q", "since", "until", "estado")
	if i := slices.IndexFunc(noticeStates, func(state noticeState) bool { return state.Value == f.Value("estado") }); i >= 0 {
		f.Filter = noticeStates[i].filter
	} else {
		f.Values.Del("estado")
	}
	f.Filter.Period, err = period.Parse(f.Value("since"), f.Value("until"), s.Zone)
	if f.Refused(err, periodAdvice) {
		return f, nil
	}
	if f.Filter.Citizen, err = s.Citizens.Find(v.R.Context(), f.Value("q")); f.Filter.Citizen.ID == "" {
		f.Filter.Number = f.Value("q")
	}
	return f, err
}

var periodAdvice = view.Advice{
	"since":                    "Escribí desde qué día, con una fecha que exista, como 03/11/2026.",
	"until":                    "Escribí hasta qué día, con una fecha que exista, como 30/11/2026.",
	"until." + period.Reversed: "El último día no puede ser anterior al primero.",
}

func (s *server) onPaperForm(v *view.Visit) (noticeForm, error) {
	f := newNoticeForm(v, onPaperPath, "dias")
	f.Values.Set("dias", cmp.Or(f.Value("dias"), defaultPaperDays))
	days, err := strconv.Atoi(f.Value("dias"))
	if err != nil || days < 0 || days > maxPaperDays {
		f.Refused(fault.InvalidField("dias", "is not a number of days"),
			view.Advice{"dias": fmt.Sprintf("Escribí un número entero de días, de 0 a %d.", maxPaperDays)})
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
			Form: form, States: noticeStates, Now: s.Now(),
			MayView: v.Actor.Can(actor.ViewNotice), MayExport: v.Actor.Can(actor.ExportNotices),
		}
		if form.Status == 0 {
			list, err := s.Notices.List(v.R.Context(), v.Actor, form.Filter, v.PageRequest())
			if err != nil {
				return err
			}
			data.List = view.Paged(v, list, slices.Collect(maps.Keys(form.Values))...)
		}
		title := "Notificaciones"
		if form.OnPaper() {
			title = "Para notificar en papel"
		}
		return v.Show(view.Page{Template: "notices", Title: title, Status: form.Status, Data: data})
	}
}

func (s *server) exportNotices(read noticeFormReader) func(*view.Visit) error {
	return func(v *view.Visit) error {
		if err := v.Actor.May(actor.ExportNotices); err != nil { // before a faulty filter leads back to the list
			return err
		}
		form, err := read(v)
		if err != nil {
			return err
		}
		if form.Status != 0 {
			// Export is not reached, and would have refused first.
			if err := v.Actor.May(actor.ExportNotices); err != nil {
				return err
			}
			s.Site.Redirect(v.W, withQuery(form.Path, form.Values))
			return nil
		}
		notices, err := s.Notices.Export(v.R.Context(), v.Actor, form.Filter)
		if err != nil {
			return err
		}
		return spreadsheet.SendNotices(s.Spreadsheets, v.W, v.R, notices)
	}
}
