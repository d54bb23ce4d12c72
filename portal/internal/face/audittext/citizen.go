package audittext

import (
	"cmp"

	"github.com/gdi-portal/gdi-portal/portal/internal/base/actor"
	"github.com/gdi-portal/gdi-portal/portal/internal/flow/activity"
)

var offices = map[actor.Role]string{
	actor.RoleDesk:     "de la mesa de entradas",
	actor.RoleLegal:    "del área legal",
	actor.RoleOperator: "del área de operación",
	actor.RoleAdmin:    "de la administración del portal",
}

// Sentence tells a citizen who did what.
func Sentence(line activity.Line) string {
	p := phrases[line.Action]
	if line.Who.Kind == actor.KindCitizen {
		return cmp.Or(p.byYou, "Hiciste un cambio en tu cuenta")
	}
	sentence := subject(line.Who) + " " + cmp.Or(p.toYou, "consultó o cambió tus datos")
	if line.Action == actor.UpdateCitizen && line.Fields != nil {
		sentence += ": " + Fields(line.Fields)
	}
	return sentence
}

func subject(who activity.Who) string {
	switch {
	case who.Kind == actor.KindStaff:
		return "Alguien " + cmp.Or(offices[who.Role], "del municipio")
	case who.Kind == actor.KindRepresentative && who.Name == "":
		return "Tu representante"
	case who.Kind == actor.KindRepresentative:
		return who.Name + ", como tu representante,"
	case who.Name == actor.APITokenID:
		return "El sitio del municipio"
	case who.Name == actor.AdminTokenID:
		return "Alguien del municipio, con la clave compartida de operación,"
	case who.Kind == actor.KindToken:
		return "El sistema municipal «" + who.Name + "»"
	}
	return "El portal"
}
