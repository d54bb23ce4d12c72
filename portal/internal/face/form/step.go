package form

import (
	"errors"
	"fmt"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/gdi-portal/gdi-portal/portal/internal/face/view"
	"github.com/gdi-portal/gdi-portal/portal/internal/flow/submission"
	"github.com/gdi-portal/gdi-portal/portal/internal/record/draft"
)

const (
	// fromReview is in the query of a step that was reached by "Cambiar".
	fromReview = "cambiar"
	// withFaults is in the query of a step that was just sent with faults.
	withFaults = "errores"

	// actionField is sent by a step's buttons, but for the one that goes forward.
	actionField = "_accion"
	stay, leave = "subir", "salir"
)

type stepPage struct {
	heading
	Title     string
	Number    int
	Action    string
	Form      view.Form
	Questions []view.Question
	Uploads   []upload
}

// upload is an attachment, with the files that it has.
type upload struct {
	view.Question
	Files []draft.File
}

// step returns the page that the path names, if it applies, and its place among those that do.
func (v visit) step() (page submission.Page, place int) {
	pages := v.form.Pages()
	place = slices.IndexFunc(pages, func(p submission.Page) bool { return strconv.Itoa(p.Index+1) == v.Param("step") })
	if place < 0 {
		return page, place
	}
	return pages[place], place
}

func (v visit) reviewing() bool { return v.R.URL.Query().Has(fromReview) }

// stepPath is a page's path with flags in its query. It remembers whether the review led here.
func (v visit) stepPath(page submission.Page, flags ...string) string {
	if v.reviewing() {
		flags = append(flags, fromReview)
	}
	return strings.TrimSuffix(v.pathOf(page)+"?"+strings.Join(flags, "&"), "?")
}

// mendPath is the path of a page that is pending. It shows the faults of one that was sent before.
func (v visit) mendPath(page submission.Page) string {
	if v.form.Seen(page) && page.Fields != nil {
		return v.stepPath(page, withFaults)
	}
	return v.stepPath(page)
}

func (v visit) showStep() error {
	page, place := v.step()
	if place < 0 {
		return v.resume()
	}
	var form view.Form
	if v.R.URL.Query().Has(withFaults) {
		v.addFaults(&form, page)
	}
	return v.render(page, place, form)
}

// addFaults puts beside each of a page's questions what is wrong with it.
func (v visit) addFaults(form *view.Form, page submission.Page) {
	for _, bad := range v.form.Faults(page) {
		form.Refuse(bad.Name, advice(v.form.Version, bad))
	}
}

func (v visit) render(page submission.Page, place int, form view.Form) error {
	if form.Values == nil {
		form.Values = url.Values{}
		for _, field := range page.Fields {
			form.Values.Set(field.Name, v.form.Answers[field.Name])
		}
	}
	back := v.cfg.List(v.form.Citizen)
	if v.reviewing() {
		back = view.Link{Path: v.path() + reviewPath, Text: "Volver"}
	} else if pages := v.form.Pages(); place > 0 && place <= len(pages) {
		back = view.Link{Path: v.pathOf(pages[place-1]), Text: "Volver"}
	}
	data := stepPage{heading: v.heading(back), Title: page.Title, Number: place + 1, Action: v.stepPath(page), Form: form}
	if page.Fields != nil {
		data.Questions = view.Questions(v.form.Version, page.Index, form)
	}
	for _, a := range page.Attachments {
		data.Uploads = append(data.Uploads, upload{view.Upload(a, form), v.form.FilesOf(a.Name)})
	}
	title := page.Title + " · " + v.form.Version.Title
	if form.Summary() != "" {
		title = "Error: " + title
	}
	return v.Show(view.Page{Template: "step", Title: title, Status: form.Status, Data: data})
}

// keep stores all that a step's form holds. The form that it returns has what could not be kept.
func (v visit) keep(page submission.Page) (action string, form view.Form, err error) {
	texts, form, err := v.receive(page)
	if err != nil {
		return "", form, err
	}
	if err = v.form.Save(v.R.Context(), page, texts); errors.Is(err, draft.ErrTooMuchText) {
		longest := page.Fields[0].Name
		form.Values = url.Values{}
		for _, field := range page.Fields {
			if form.Values.Set(field.Name, texts[field.Name]); len(texts[field.Name]) > len(texts[longest]) {
				longest = field.Name
			}
		}
		form.Refuse(longest, fmt.Sprintf("Las respuestas del trámite no pueden pasar de unos %d mil caracteres en total. Acortá esta: todavía no guardamos este paso.", draft.MaxText>>10))
		return "", form, nil
	}
	return texts[actionField], form, err
}

func (v visit) takeStep() error {
	page, place := v.step()
	if place < 0 {
		return v.resume()
	}
	action, form, err := v.keep(page)
	if errors.Is(err, errUnread) {
		return v.Say(errUnread.Status, view.Message{
			Title:  "El formulario no llegó completo",
			Text:   "Se cortó la conexión, o era demasiado grande. Los pasos anteriores y los archivos que llegaron enteros están guardados.",
			Action: view.Link{Path: v.stepPath(page), Text: "Volver a este paso"},
		})
	} else if err != nil {
		return err
	}
	switch pages := v.form.Pages(); {
	case form.Status != 0:
		return v.render(page, place, form)
	case action == "" && v.form.Faults(page) != nil:
		// A redirect, so that Back and reloading never ask to send the form again.
		return v.redirect(v.stepPath(page, withFaults))
	case action == stay:
		return v.redirect(v.stepPath(page))
	case action == leave:
		return v.redirect(v.cfg.List(v.form.Citizen).Path)
	case !v.reviewing() && place+1 < len(pages):
		return v.redirect(v.pathOf(pages[place+1]))
	}
	return v.resume()
}

// Keep stores a step's form as its own route would, and shows nothing. It
// reports whether all of it was kept.
func (p *Pages) Keep(v *view.Visit) (kept bool, err error) {
	form, err := p.cfg.Submissions.Open(v.R.Context(), v.Actor, v.Param("draft"))
	if err != nil {
		return false, err
	}
	at := visit{v, p, form}
	page, place := at.step()
	if place < 0 || form.FilingID != "" {
		return false, nil
	}
	_, left, err := at.keep(page)
	return err == nil && left.Status == 0, err
}
