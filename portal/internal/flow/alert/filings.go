package alert

import (
	"context"
	"fmt"
	"slices"

	"github.com/gdi-portal/gdi-portal/portal/internal/base/actor"
	"github.com/gdi-portal/gdi-portal/portal/internal/base/ledger"
	"github.com/gdi-portal/gdi-portal/portal/internal/record/citizen"
	"github.com/gdi-portal/gdi-portal/portal/internal/record/filing"
	"github.com/gdi-portal/gdi-portal/portal/internal/record/mandate"
	"github.com/gdi-portal/gdi-portal/store"
)

// filingConcluded is the type of the item that tells of a filing and all its parts.
const filingConcluded = "filing.concluded"

// addFilings adds to news the filings that the events conclude, for their
// citizens and for the representatives who sent them.
func addFilings(ctx context.Context, tx *store.Tx, events []ledger.Event, news map[string][]item) error {
	concluded, err := filing.Concluded(ctx, tx, events)
	if err != nil {
		return err
	}
	for _, f := range concluded {
		people := []string{f.CitizenID}
		if f.FiledByKind == actor.KindRepresentative {
			people = append(people, f.FiledByID)
		}
		withEmail, err := citizen.WithEmail(ctx, tx, people)
		if err != nil {
			return err
		}
		for _, id := range people {
			if to := withEmail[id]; to != "" {
				news[to] = append(news[to], item{Type: filingConcluded, Subject: f.ID})
			}
		}
	}
	return nil
}

// aboutFilings words the filings that c may still see. It names neither the
// procedure nor an answer, since a mailbox is often shared.
func (s *service) aboutFilings(ctx context.Context, c citizen.Citizen, items []item) (sections []section, err error) {
	ids := subjects(items, filingConcluded)
	if len(ids) == 0 {
		return nil, nil
	}
	clients, err := s.cfg.Mandates.Clients(ctx, actor.System(), c)
	if err != nil {
		return nil, err
	}
	for _, id := range slices.Sorted(slices.Values(ids)) {
		f, err := s.cfg.Filings.FindAny(ctx, id)
		if err != nil {
			return nil, err
		}
		whose := "Tu trámite"
		if !slices.Contains(c.IDs, f.CitizenID) {
			i := slices.IndexFunc(clients, func(client mandate.Client) bool { return slices.Contains(client.IDs, f.CitizenID) })
			if i < 0 {
				continue
			}
			whose = "El trámite de " + clientName(clients[i])
		}
		if headline, text := wordFiling(whose, f); headline != "" {
			sections = append(sections, section{headline, []string{text, s.cfg.PortalURL + "/tramites/" + f.ID}})
		}
	}
	if len(sections) > 1 {
		sections[0].headline = fmt.Sprintf("Hay novedades en %d trámites", len(sections))
	}
	return sections, nil
}

// wordFiling returns nothing for a filing that has been sent again meanwhile.
func wordFiling(whose string, f filing.Filing) (headline, text string) {
	if f.Status == filing.Refused {
		headline = whose + " fue rechazado"
		return headline, headline + ": no quedó presentado. Mirá el motivo y corregilo cuanto antes en:"
	} else if f.Status != filing.Signed {
		return "", ""
	}
	headline = whose + " quedó firmado"
	if text = headline; f.OfficialNumber != nil {
		text += " con el número " + oneLine(*f.OfficialNumber)
	}
	var refused, unsigned int
	for _, part := range f.Parts {
		switch {
		case part.ReplacedBy != "", part.Status == filing.Signed:
		case part.Status == filing.Refused:
			refused++
		default:
			unsigned++
		}
	}
	switch {
	case refused > 0:
		but := counted(refused, ", pero un adjunto fue rechazado", ", pero %d adjuntos fueron rechazados")
		return headline + but, text + but + ". Mirá el motivo y subí un reemplazo en:"
	case unsigned > 0:
		return headline, text + counted(unsigned, ". Un adjunto no está firmado", ". %d adjuntos no están firmados") + ". Mirá cómo sigue en:"
	case len(f.Parts) > 0:
		text += ", y también sus adjuntos"
	}
	return headline, text + ". Podés verlo y descargar la constancia en:"
}
