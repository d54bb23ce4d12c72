package console

import (
	"errors"
	"net/url"
	"slices"
	"time"

	"github.com/gdi-portal/gdi-portal/portal/internal/base/actor"
	"github.com/gdi-portal/gdi-portal/portal/internal/face/view"
	"github.com/gdi-portal/gdi-portal/portal/internal/record/staff"
)

const staffPath = homePath + "/personal"

func (s *server) staffRoutes() {
	s.get(staffPath, func(v *view.Visit) error { return s.showStaff(v, view.Form{}) })
	s.post(staffPath, s.invite)
	s.get(staffPath+"/{id}", func(v *view.Visit) error { return s.showMember(v, view.Form{}, outcomeOf(v)) })
	s.post(staffPath+"/{id}", s.editMember)
	s.post(staffPath+"/{id}/deshabilitar", func(v *view.Visit) error { return s.updateMember(v, view.Form{}, staff.Change{Disabled: new(true)}) })
	s.post(staffPath+"/{id}/habilitar", func(v *view.Visit) error { return s.updateMember(v, view.Form{}, staff.Change{Disabled: new(false)}) })
	s.post(staffPath+"/{id}/invitacion", s.reinvite)
}

// grantOption is the checkbox of a role or a scope.
type grantOption struct{ Value, Text, Help string }

var roleOptions = []grantOption{
	{string(actor.RoleDesk), "Mesa de entradas", "Busca personas, entrega notificaciones, corrige sus datos, registra representantes y presenta trámites en persona."},
	{string(actor.RoleLegal), "Legales", "Lee lo mismo que la mesa de entradas, fija reglas y plazos, descarga pruebas, exporta, suprime datos y consulta la auditoría."},
	{string(actor.RoleOperator), "Operación", "Atiende el estado, los callbacks, los trámites trabados y los destinos."},
	{string(actor.RoleAdmin), "Administración", "Hace todo lo anterior, y maneja el equipo, los tokens y los formularios."},
}

var staffAdvice = view.Advice{
	"email":       "Escribí un correo, como nombre@municipio.gob.ar.",
	"email.taken": "Ya hay una cuenta con ese correo. Si la persona perdió el acceso, generale otra invitación desde su página.",
	"name":        "Escribí el nombre y el apellido, en hasta 100 caracteres.",
	"roles":       "Marcá al menos un rol.",
}

// memberRow is a member in the console's words.
type memberRow struct {
	staff.Member
	State     view.Badge
	RoleNames []string
}

func memberRowOf(m staff.Member, now time.Time) memberRow {
	row := memberRow{Member: m}
	switch {
	case m.Disabled:
		row.State = view.Badge{Text: "Deshabilitada"}
	case m.Enrolled:
		row.State = view.Badge{Text: "Activa", Tone: view.Good}
	case m.InvitationExpiresAt != nil && m.InvitationExpiresAt.After(now):
		row.State = view.Badge{Text: "Falta activarla", Tone: view.Busy}
	default:
		row.State, row.InvitationExpiresAt = view.Badge{Text: "Necesita otra invitación", Tone: view.Warn}, nil
	}
	for _, option := range roleOptions {
		if slices.Contains(m.Roles, actor.Role(option.Value)) {
			row.RoleNames = append(row.RoleNames, option.Text)
		}
	}
	return row
}

type staffPage struct {
	view.List[staff.Member]
	Rows  []memberRow
	Form  view.Form
	Roles []grantOption
}

func (s *server) showStaff(v *view.Visit, form view.Form) error {
	list, err := s.Staff.List(v.R.Context(), v.Actor, v.PageRequest())
	if err != nil {
		return err
	}
	data := staffPage{List: view.Paged(v, list), Form: form, Roles: roleOptions}
	for _, m := range list.Items {
		data.Rows = append(data.Rows, memberRowOf(m, s.Now()))
	}
	return v.Show(view.Page{Template: "staff", Title: "Equipo", Status: form.Status, Data: data})
}

func (s *server) invite(v *view.Visit) error {
	form := v.Typed()
	in, err := s.Staff.Invite(v.R.Context(), v.Actor, staff.Request{Email: form.Value("email"), Name: form.Value("name"), Roles: form.Values["roles"]})
	if form.Refused(err, staffAdvice) {
		return s.showStaff(v, form)
	}
	return showInvitation(v, in, err)
}

func (s *server) reinvite(v *view.Visit) error {
	in, err := s.Staff.Reinvite(v.R.Context(), v.Actor, v.Param("id"))
	if refused, ok := staffRefusal(err); ok {
		return s.showMember(v, view.Form{}, refused)
	}
	return showInvitation(v, in, err)
}

// showInvitation answers the form itself, where a redirect would put the link in a URL.
func showInvitation(v *view.Visit, in staff.Invitation, err error) error {
	if err != nil {
		return err
	}
	return v.Show(view.Page{Template: "staff-invitation", Title: "Invitación", Data: in})
}

type memberPage struct {
	memberRow
	// Own is set on the page of whoever is signed in.
	Own     bool
	Form    view.Form
	Roles   []grantOption
	Outcome outcome
}

// showMember fills an empty form with what is stored.
func (s *server) showMember(v *view.Visit, form view.Form, o outcome) error {
	m, err := s.Staff.Get(v.R.Context(), v.Actor, v.Param("id"))
	if err != nil {
		return err
	}
	data := memberPage{memberRowOf(m, s.Now()), m.ID == v.Actor.ID, form, roleOptions, o}
	if form.Values == nil {
		data.Form.Values = url.Values{"email": {m.Email}, "name": {m.Name}, "roles": actor.Split[string](actor.Join(m.Roles))}
	}
	return v.Show(view.Page{Template: "staff-member", Title: m.Name, Status: max(form.Status, o.status), Data: data})
}

func (s *server) editMember(v *view.Visit) error {
	form := v.Typed()
	return s.updateMember(v, form, staff.Change{Email: new(form.Value("email")), Name: new(form.Value("name")), Roles: new(form.Values["roles"])})
}

func (s *server) updateMember(v *view.Visit, form view.Form, c staff.Change) error {
	m, err := s.Staff.Update(v.R.Context(), v.Actor, v.Param("id"), c)
	if refused, ok := staffRefusal(err); ok || form.Refused(err, staffAdvice) {
		return s.showMember(v, form, refused)
	}
	if err == nil && m.ID == v.Actor.ID && !m.Administers() { // this page is no longer theirs to see
		s.Site.Redirect(v.W, homePath)
		return nil
	}
	return s.done(v, staffPath+"/"+m.ID, "guardado", err)
}

func staffRefusal(err error) (o outcome, ok bool) {
	switch {
	case errors.Is(err, staff.ErrLastAdmin):
		problem := "Es la última cuenta de administración, y nadie más podría manejar el equipo. Antes, dale ese rol a otra persona con su cuenta activa."
		return outcome{Problems: []string{problem}, status: staff.ErrLastAdmin.Status}, true
	case errors.Is(err, staff.ErrDisabled):
		return outcome{Problems: []string{"La cuenta está deshabilitada. Habilitala antes de generar otra invitación."}, status: staff.ErrDisabled.Status}, true
	}
	return o, false
}
