package alert

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/gdi-portal/gdi-portal/portal/internal/base/actor"
	"github.com/gdi-portal/gdi-portal/portal/internal/base/warning"
	"github.com/gdi-portal/gdi-portal/portal/internal/record/citizen"
	"github.com/gdi-portal/gdi-portal/portal/internal/record/mandate"
	"github.com/gdi-portal/gdi-portal/store"
)

// takeWarnings gives each of a batch of new warnings an alert that is due at once.
func (s *service) takeWarnings(ctx context.Context) error {
	if found, err := selectNewWarnings(ctx, s.db, s.onSince); err != nil || len(found) == 0 {
		return err
	}
	return s.db.Write(ctx, func(tx *store.Tx) error {
		if err := lock(ctx, tx); err != nil {
			return err
		}
		alerts, err := selectNewWarnings(ctx, tx, s.onSince)
		if err != nil {
			return err
		}
		for i := range alerts {
			alerts[i].IsWarning, alerts[i].DueAt = true, new(tx.Now())
		}
		return insert(ctx, tx, alerts, nil)
	})
}

// composeWarning writes a warning's letter. It greets nobody by name and never
// gives the new address: the one that it goes to may be a stranger's.
func (s *service) composeWarning(ctx context.Context, id, municipality string) (letter, error) {
	w, err := warning.Get(ctx, s.db, id)
	if errors.Is(err, store.ErrNotFound) { // erased meanwhile
		return letter{}, nil
	} else if err != nil {
		return letter{}, err
	}
	var (
		subject string
		text    []string
	)
	switch w.Kind {
	case warning.KindEmailChanged:
		subject, text = "Cambió el correo de tu cuenta", []string{
			"Esta dirección ya no es la de tu cuenta en el portal, y no va a recibir más avisos de notificaciones. " + doneWhere(w.By),
			"Si no lo pediste vos, acercate o comunicate con el municipio cuanto antes.",
		}
	case warning.KindConfirmEmail:
		subject, text = "Confirmá tu dirección de correo", []string{
			"Para recibir en esta dirección los avisos del portal, abrí este enlace con tu sesión iniciada. Vence en 24 horas.", w.Detail,
			"Si no lo pediste vos, no hagas nada: la dirección no se va a usar.",
		}
	case warning.KindMandateGranted:
		m, err := s.cfg.Mandates.AsSubjectSees(ctx, w.Detail)
		if err != nil {
			return letter{}, err
		}
		subject, text = "Alguien puede actuar por vos", []string{
			"Se autorizó a " + representativeName(m.Representative) + " a actuar por vos en el portal. " + doneWhere(w.By),
			powersText(m.Powers),
			"Podés ver la autorización, y revocarla, en:", s.cfg.PortalURL + "/cuenta/representantes",
			"Si no la pediste vos, revocala y avisale al municipio cuanto antes.",
		}
	}
	body := paragraphs(slices.Concat([]string{"Hola:"}, text, []string{neverAsked, municipality})...)
	return letter{to: w.Address, municipality: municipality, subject: subject + " - " + municipality, body: body}, nil
}

func doneWhere(by actor.Kind) string {
	switch by {
	case actor.KindCitizen:
		return "Se hizo desde tu cuenta."
	case actor.KindStaff:
		return "Lo hizo personal del municipio."
	}
	return "Se hizo desde un sistema del municipio."
}

func representativeName(p mandate.Party) string {
	if p.FullName == "" && p.CountryID != "" {
		return "la persona con " + oneLine(citizen.Labelled(p.CountryID))
	}
	return cmp.Or(oneLine(p.FullName), "otra persona")
}

func powersText(powers []actor.Power) string {
	lines := []string{"Puede:", "- ver tus notificaciones, expedientes y trámites"}
	if slices.Contains(powers, actor.PowerAcknowledge) {
		lines = append(lines, "- acusar recibo en tu nombre")
	}
	if slices.Contains(powers, actor.PowerFile) {
		lines = append(lines, "- presentar trámites en tu nombre")
	}
	return strings.Join(lines, "\n")
}
