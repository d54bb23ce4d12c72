package audittext

import (
	"cmp"
	"strings"
	"time"

	"github.com/gdi-portal/gdi-portal/portal/internal/base/actor"
	"github.com/gdi-portal/gdi-portal/portal/internal/base/table"
	"github.com/gdi-portal/gdi-portal/portal/internal/face/spreadsheet"
	"github.com/gdi-portal/gdi-portal/portal/internal/flow/activity"
)

var (
	kinds = map[actor.Kind]string{
		actor.KindCitizen: "Titular", actor.KindRepresentative: "Representante", actor.KindStaff: "Equipo", actor.KindToken: "Token", actor.KindSystem: "Sistema",
	}
	fields = map[string]string{
		"definition": "contenido", "published": "publicación",
		"email": "correo", "full_name": "nombre", "name": "nombre", "estado": "estado de la cuenta", "roles": "roles", "disabled": "habilitación",
		"url": "URL", "event_types": "eventos", "mandates": "autorizaciones",
	}
)

// Actor is the name of whoever acted.
func Actor(e activity.Entry) string {
	if e.Actor.Kind == actor.KindSystem {
		return "Línea de comandos del servidor"
	}
	return cmp.Or(e.Actor.Name, "Sin nombre")
}

// Capacity says as what the actor acted.
func Capacity(e activity.Entry) string {
	return strings.TrimSpace(kinds[e.Actor.Kind] + " " + offices[e.Role])
}

// Via says what vouched for a person, or is empty.
func Via(e activity.Entry) string {
	switch e.Via {
	case "":
		return ""
	case actor.ViaOIDC:
		return "OpenID Connect"
	case actor.ViaPassword:
		return "contraseña y código"
	}
	return "token " + cmp.Or(e.ViaName, e.Via)
}

// Fields lists what was changed.
func Fields(names []string) string {
	words := make([]string, len(names))
	for i, name := range names {
		words[i] = field(name)
	}
	return strings.Join(words, ", ")
}

// field also knows the kinds of row that an erasure names.
func field(name string) string {
	for _, t := range table.OfCitizens() {
		if t.Citizen.Kind == name {
			return strings.ToLower(t.Citizen.Title)
		}
	}
	return cmp.Or(fields[name], name)
}

// Columns are those of the log's CSV file.
func Columns() []spreadsheet.Column[activity.Entry] {
	type entry = activity.Entry
	return []spreadsheet.Column[entry]{
		spreadsheet.Time("Fecha", func(e entry) *time.Time { return &e.At }),
		spreadsheet.Text("Quién", Actor),
		spreadsheet.Text("En carácter de", Capacity),
		spreadsheet.Text("Ingresó con", Via),
		spreadsheet.Text("Qué hizo", func(e entry) string { return Action(e.Action) }),
		spreadsheet.Text("Persona", func(e entry) string { return e.Citizen.FullName }),
		spreadsheet.Text("CUIL o CUIT", func(e entry) string { return activity.CUIL(e.Citizen) }),
		spreadsheet.Text("Sobre", func(e entry) string { return e.Thing.Name }),
		spreadsheet.Text("Datos cambiados", func(e entry) string { return Fields(e.Fields) }),
		spreadsheet.Text("Motivo", func(e entry) string { return e.Reason }),
		spreadsheet.Text("Código de la acción", func(e entry) string { return string(e.Action) }),
		spreadsheet.Text("ID de quien actuó", func(e entry) string { return e.Actor.ID }),
		spreadsheet.Text("ID del objeto o búsqueda", func(e entry) string { return e.Target }),
	}
}
