package console

import (
	"errors"
	"net/http"
	"net/url"
	"slices"
	"time"

	"github.com/gdi-portal/gdi-portal/portal/internal/base/actor"
	"github.com/gdi-portal/gdi-portal/portal/internal/base/page"
	"github.com/gdi-portal/gdi-portal/portal/internal/base/period"
	"github.com/gdi-portal/gdi-portal/portal/internal/face/form"
	"github.com/gdi-portal/gdi-portal/portal/internal/face/view"
	"github.com/gdi-portal/gdi-portal/portal/internal/flow/desk"
	"github.com/gdi-portal/gdi-portal/portal/internal/record/citizen"
	"github.com/gdi-portal/gdi-portal/portal/internal/record/mandate"
)

// personRows is how many notices, and how many filings, a person's page lists at once.
const personRows = 10

var personConfirmations = map[string]string{
	"registrada": "Quedó registrada en el portal. Para que pueda presentar trámites, falta validar su identidad.",
	"conocida":   "Quedó registrada en el portal. GDI ya la conocía, así que valen el nombre y el estado que tiene allí.",
	"correo":     "El correo quedó guardado.",
	"mandato":    "El mandato quedó registrado.",
	"presentado": "El portal recibió el trámite. Su estado aparece más abajo, en Trámites.",
	"revocado":   "El mandato quedó revocado.",
}

type powerChoice struct {
	Power actor.Power
	Text  string
}

var powerChoices = []powerChoice{
	{actor.PowerRead, "Ver notificaciones, expedientes y trámites"},
	{actor.PowerAcknowledge, "Acusar recibo"},
	{actor.PowerFile, "Presentar trámites"},
}

type personPage struct {
	desk.Person
	Form view.Form
	Done string
	// Path is the page's own, without a query.
	Path string
	// Later is true past the first page of either list.
	Later bool
	// ValidationRefused is true if the visitor tried to validate someone who is blocked.
	ValidationRefused bool

	Drafts form.DraftList

	by actor.Actor
}

// Can says whether to offer an action, given by its name in the audit log.
func (p personPage) Can(action actor.Action) bool { return p.by.Can(action) }

// Standing is what the person can do at GDI, as far as GDI has confirmed it.
func (p personPage) Standing() view.Badge {
	pending := p.SyncStatus == citizen.SyncPending
	switch {
	case p.Blocked():
		return view.Badge{Text: "Bloqueada", Tone: view.Bad}
	case p.Validated() && pending:
		return view.Badge{Text: "Validación en camino a GDI", Tone: view.Busy}
	case p.Validated():
		return view.Badge{Text: "Validada", Tone: view.Good}
	case p.GDIID == "" && pending:
		return view.Badge{Text: "Alta en camino a GDI", Tone: view.Busy}
	case !p.Registered():
		return view.Badge{Text: "Sin registrar", Tone: view.Warn}
	case p.Estado == "":
		return view.Badge{Text: "Sin estado informado"}
	}
	return view.Badge{Text: "Sin validar", Tone: view.Warn}
}

// Choices are the checkboxes of a new mandate.
func (personPage) Choices() []powerChoice { return powerChoices }

// Allows words what a mandate allows. Every mandate allows reading.
func (personPage) Allows(m mandate.Mandate) (texts []string) {
	for _, choice := range powerChoices {
		if choice.Power == actor.PowerRead || slices.Contains(m.Powers, choice.Power) {
			texts = append(texts, choice.Text)
		}
	}
	return texts
}

func (s *server) person(v *view.Visit) error {
	return s.showPerson(v, http.StatusOK, personPage{Done: personConfirmations[v.Query("hecho")]})
}

func (s *server) showPerson(v *view.Visit, status int, data personPage) (err error) {
	from := func(param string) page.Request { return page.Request{Limit: personRows, Cursor: v.Query(param)} }
	if data.Person, err = s.Desk.Person(v.R.Context(), v.Actor, v.Param("id"), from("notificaciones"), from("tramites")); err != nil {
		return err
	}
	data.Drafts.Path = draftsPath
	if data.Drafts.Items, err = s.Submissions.Unsent(v.R.Context(), v.Actor, data.Citizen); err != nil {
		return err
	}
	data.Path, data.by = peoplePath+"/"+data.ID, v.Actor
	data.Later = v.Query("notificaciones")+v.Query("tramites") != ""
	if data.Form.Values == nil {
		data.Form.Values = url.Values{}
	}
	if !data.Form.Values.Has("email") {
		data.Form.Values.Set("email", data.Email)
	}
	return v.Show(view.Page{Template: "person", Title: "Persona", Data: data, Status: status})
}

// backToPerson ends one of the forms of a person's page, which comes back as it
// was typed if err refuses its fields.
func (s *server) backToPerson(v *view.Visit, confirmation string, err error) error {
	if form := v.Typed(); form.Refused(err, deskAdvice) {
		return s.showPerson(v, form.Status, personPage{Form: form})
	}
	return s.done(v, peoplePath+"/"+url.PathEscape(v.Param("id")), confirmation, err)
}

func (s *server) correctEmail(v *view.Visit) error {
	_, err := s.Citizens.SetEmail(v.R.Context(), v.Actor, v.Param("id"), v.R.PostFormValue("email"))
	return s.backToPerson(v, "correo", err)
}

// validate has no confirmation: GDI may yet refuse, and the page says how it stands.
func (s *server) validate(v *view.Visit) error {
	_, err := s.Citizens.Validate(v.R.Context(), v.Actor, v.Param("id"))
	if errors.Is(err, citizen.ErrBlocked) {
		return s.showPerson(v, http.StatusConflict, personPage{ValidationRefused: true})
	}
	return s.backToPerson(v, "validar", err)
}

func (s *server) recordMandate(v *view.Visit) error {
	form := v.Typed()
	r := mandate.Request{Representative: form.Value("representative"), Basis: form.Value("basis"), Powers: form.Values["scopes"]}
	if lasting, err := period.Parse("", form.Value("expires_at"), s.Zone); err != nil {
		r.ExpiresAt = new(time.Time) // long past, so Grant refuses it along with any other field
	} else if !lasting.Until.IsZero() {
		r.ExpiresAt = new(lasting.Until.Add(-time.Second))
	}
	_, err := s.Mandates.Grant(v.R.Context(), v.Actor, v.Param("id"), r)
	return s.backToPerson(v, "mandato", err)
}

func (s *server) revokeMandate(v *view.Visit) error {
	c, err := s.Citizens.Find(v.R.Context(), v.Param("id"))
	if err == nil {
		err = s.Mandates.Revoke(v.R.Context(), v.Actor, c, v.Param("mandate"))
	}
	return s.backToPerson(v, "revocado", err)
}
