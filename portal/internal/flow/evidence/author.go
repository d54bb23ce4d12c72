package evidence

import (
	"cmp"
	"strings"

	"github.com/gdi-portal/gdi-portal/portal/internal/base/actor"
	"github.com/gdi-portal/gdi-portal/portal/internal/record/notice"
)

// Authorship says in Spanish who opened or acknowledged a notice, for whom, and
// what vouched for them. It is empty if that was not recorded.
func Authorship(n notice.Notice, a notice.Author) string {
	return authorship(cmp.Or(n.Citizen.FullName, "la persona destinataria"), a)
}

func authorship(addressee string, a notice.Author) string {
	var who string
	switch a.Kind {
	case "":
		return ""
	case actor.KindCitizen:
		who = "Por " + cmp.Or(a.Name, addressee) + ", en nombre propio."
	case actor.KindRepresentative:
		who = "Por " + cmp.Or(a.Name, "otra persona") + ", en representación de " + addressee + "."
	case actor.KindStaff: // the only role that may act for a citizen
		return "Por personal de la mesa de entradas del municipio."
	default:
		who = "Por un sistema del municipio, en nombre de " + addressee + "."
	}
	who = strings.ReplaceAll(who, "..", ".") // a name may end in a full stop, as "S.A." does
	switch a.Via {
	case "":
		return who
	case actor.ViaOIDC:
		return who + " Se identificó con su cuenta digital."
	}
	return who + " De su identidad dio fe un sistema del municipio."
}

// TokenOf returns the ID of the token that acted as a, or that vouched for them, if any.
func TokenOf(a notice.Author) string {
	switch {
	case a.Kind == actor.KindToken:
		return a.ID
	case a.Via == actor.ViaOIDC, a.Via == actor.ViaPassword:
		return ""
	}
	return a.Via
}
