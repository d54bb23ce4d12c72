package alert

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/gdi-portal/gdi-portal/portal/internal/base/actor"
	"github.com/gdi-portal/gdi-portal/portal/internal/record/citizen"
	"github.com/gdi-portal/gdi-portal/portal/internal/record/datetext"
	"github.com/gdi-portal/gdi-portal/portal/internal/record/mandate"
	"github.com/gdi-portal/gdi-portal/portal/internal/record/notice"
)

// maxLines is the most dates or reminders that one list of a message has.
const maxLines = 10

// datesOf words the dates of new notices, soonest first. Those with the same
// dates share a line.
func (s *service) datesOf(ctx context.Context, ids []string, representative bool) (text []string, err error) {
	notices, err := s.cfg.Notices.LookupAll(ctx, ids)
	reader := datetext.Reader{Today: s.cfg.Notices.Today(), Representative: representative}
	var lines []string
	count := map[string]int{}
	for _, n := range notices {
		if line := reader.Both(n.Dates); line != "" {
			if count[line]++; count[line] == 1 {
				lines = append(lines, line)
			}
		}
	}
	if len(lines) == 0 {
		return nil, err
	}
	if len(notices) > 1 {
		for i, line := range lines {
			lines[i] = "- " + counted(count[line], "Una notificación: ", "%d notificaciones: ") + line
		}
	}
	if len(lines) > maxLines {
		lines = append(lines[:maxLines-1], "- Las demás fechas están en el portal.")
	}
	return append([]string{strings.Join(lines, "\n")}, s.mayComeForward(notices)...), err
}

// mayComeForward warns that an act would bring a date forward, if it would.
func (s *service) mayComeForward(notices []notice.Notice) []string {
	for _, n := range notices {
		if today := s.cfg.Notices.Today(); n.IfOpened(today) != nil || n.IfAcknowledged(today) != nil {
			return []string{"Abrir el documento o acusar recibo puede adelantar las fechas. El portal te lo indica antes de que lo hagas."}
		}
	}
	return nil
}

// aboutReminders words the reminders that are still needed, of notices that c may
// still see: their own, and those of their clients.
func (s *service) aboutReminders(ctx context.Context, c citizen.Citizen, items []item) (sections []section, err error) {
	reader := datetext.Reader{Today: s.cfg.Notices.Today()}
	for _, o := range occasions {
		ids := subjects(items, reminderType(o))
		if len(ids) == 0 {
			continue
		}
		notices, err := s.cfg.Notices.LookupAll(ctx, ids)
		if err != nil {
			return nil, err
		}
		clients, err := s.cfg.Mandates.Clients(ctx, actor.System(), c)
		if err != nil {
			return nil, err
		}
		notices = slices.DeleteFunc(notices, func(n notice.Notice) bool { return !n.Needs(o, reader.Today) })
		var lines []string
		for _, n := range notices {
			i := slices.IndexFunc(clients, func(client mandate.Client) bool { return slices.Contains(client.IDs, n.CitizenID) })
			whose := ""
			if reader.Representative = !slices.Contains(c.IDs, n.CitizenID); reader.Representative && i < 0 {
				continue
			} else if reader.Representative {
				whose = "Para " + clientName(clients[i]) + ": "
			}
			lines = append(lines, whose+reader.Both(n.Dates)+"\n"+s.cfg.PortalURL+"/notificaciones/"+n.ID)
		}
		if len(lines) > 0 {
			reminder := reminderOf(o, lines)
			reminder.text = append(reminder.text, s.mayComeForward(notices)...)
			sections = append(sections, reminder)
		}
	}
	return sections, nil
}

func reminderOf(o notice.Occasion, lines []string) section {
	headline := counted(len(lines), "Hay un plazo por vencer", "Hay %d plazos por vencer")
	if o == notice.BeforeEffect {
		headline = counted(len(lines), "Hay una notificación sin abrir", "Hay %d notificaciones sin abrir")
	}
	if more := len(lines) - maxLines; more > 0 {
		lines = append(lines[:maxLines], fmt.Sprintf("Y %d más, que podés ver en el portal.", more))
	}
	return section{headline, append([]string{headline + ":"}, lines...)}
}
