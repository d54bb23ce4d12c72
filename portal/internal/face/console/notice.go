package console

import (
	"errors"
	"fmt"
	"net/http"
	"net/url"

	"github.com/gdi-portal/gdi-portal/portal/internal/base/actor"
	"github.com/gdi-portal/gdi-portal/portal/internal/face/view"
	"github.com/gdi-portal/gdi-portal/portal/internal/flow/evidence"
	"github.com/gdi-portal/gdi-portal/portal/internal/record/notice"
	"github.com/gdi-portal/gdi-portal/portal/internal/record/pdf"
)

type noticePage struct {
	notice.Notice
	MayPrint, MayHandOver, MayProve, MaySetTerm bool
	Form                                        view.Form
	// SeesFilings is whether to link to its replies.
	SeesFilings bool
	// Late is set when somebody else had recorded the hand-over first.
	Late bool
}

// Authorship says who a is, with the token that acted or vouched.
func (p noticePage) Authorship(a notice.Author) string {
	text := evidence.Authorship(p.Notice, a)
	if token := evidence.TokenOf(a); token != "" {
		text += " Token: " + token + "."
	}
	return text
}

// Timeliness says whether r came within the term, if that can be said.
func (noticePage) Timeliness(r notice.Reply) *view.Badge { return view.Timeliness(r) }

func (s *server) notice(v *view.Visit) error { return s.showNotice(v, http.StatusOK, noticePage{}) }

func (s *server) showNotice(v *view.Visit, status int, data noticePage) (err error) {
	if data.Notice, err = s.Notices.GetAny(v.R.Context(), v.Actor, v.Param("id")); err != nil {
		return err
	}
	data.MayPrint, data.MayHandOver = v.Actor.Can(actor.ViewTownCopy), v.Actor.Can(actor.HandOverNotice)
	data.SeesFilings = v.Actor.Can(actor.SearchFilings)
	data.MayProve, data.MaySetTerm = v.Actor.Can(actor.ViewNoticeEvidence), v.Actor.Can(actor.SetTerm)
	return v.Show(view.Page{Template: "notice", Title: "Notificación", Status: status, Data: data})
}

func (s *server) handOver(v *view.Visit) error {
	form := v.Typed()
	n, first, err := s.Notices.HandOver(v.R.Context(), v.Actor, v.Param("id"), form.Value("note"))
	switch {
	case form.Refused(err, view.Advice{"note": fmt.Sprintf("La nota es muy larga: dejala en %d caracteres o menos.", notice.MaxNote)}):
		return s.showNotice(v, form.Status, noticePage{Form: form})
	case err != nil:
		return err
	case !first:
		return s.showNotice(v, http.StatusConflict, noticePage{Form: form, Late: true})
	}
	s.Site.Redirect(v.W, noticesPath+"/"+n.ID)
	return nil
}

func (s *server) townCopy(v *view.Visit) error {
	p, err := s.Downloads.TownCopy(v.R.Context(), v.Actor, v.Param("id"))
	back := view.Link{Path: noticesPath + "/" + url.PathEscape(v.Param("id")), Text: "Volver a la notificación"}
	switch {
	case errors.Is(err, pdf.ErrNoTownCopy):
		return v.Say(http.StatusNotFound, view.Message{
			Title: "No hay una copia de este documento", Back: back,
			Text: "El portal no tiene una copia guardada, y GDI ya no lo comparte con la persona. Buscalo en GDI por su número.",
		})
	case v.Unavailable(err):
		return v.Say(http.StatusServiceUnavailable, view.Message{
			Title: "No podemos traer el documento ahora", Action: v.Again(), Back: back,
			Text: "No hay una copia a mano y GDI está demorado. Probá de nuevo en un minuto.",
		})
	case err == nil:
		p.ServeHTTP(v.W, v.R)
	}
	return err
}

func (s *server) receipt(v *view.Visit) error {
	c, err := s.Citizens.Find(v.R.Context(), v.Param("citizen"))
	if err != nil {
		return err
	}
	receipt, err := s.Receipts.Make(v.R.Context(), v.Actor, c, v.Param("id"))
	if err == nil {
		receipt.ServeHTTP(v.W, v.R)
	}
	return err
}
