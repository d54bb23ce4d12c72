package alert

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/gdi-portal/gdi-portal/portal/internal/base/actor"
	"github.com/gdi-portal/gdi-portal/portal/internal/base/ledger"
	"github.com/gdi-portal/gdi-portal/portal/internal/record/citizen"
	"github.com/gdi-portal/gdi-portal/portal/internal/record/mandate"
	"github.com/gdi-portal/gdi-portal/store"
)

const (
	// clientNotice is the type of the item that tells a representative of a notice.
	// It joins the recipient's one alert, so many clients cost no more messages than one.
	clientNotice = "client." + ledger.NoticeAvailable
	// maxClients is how many clients a message names.
	maxClients = 10
)

// forRepresentatives says which representatives may have to hear of which notices.
func forRepresentatives(ctx context.Context, tx *store.Tx, events []ledger.Event) (map[string][]item, error) {
	news := map[string][]item{}
	var notified, representatives []string
	for _, e := range events {
		if e.Type == ledger.NoticeAvailable {
			notified = append(notified, e.Data.CitizenID)
		}
	}
	candidates, err := mandate.Candidates(ctx, tx, notified)
	if err != nil || len(candidates) == 0 {
		return news, err
	}
	for _, ids := range candidates {
		representatives = append(representatives, ids...)
	}
	withEmail, err := citizen.WithEmail(ctx, tx, representatives)
	for _, e := range events {
		for _, id := range candidates[e.Data.CitizenID] {
			if to := withEmail[id]; to != "" && e.Type == ledger.NoticeAvailable {
				news[to] = append(news[to], item{Type: clientNotice, Subject: e.Data.NoticeID, CitizenID: e.Data.CitizenID})
			}
		}
	}
	return news, err
}

// clientNews is the notices of one client that an alert tells of.
type clientNews struct {
	name      string
	noticeIDs []string
}

// clientNews keeps the items of those for whom c may still act, by name.
func (s *service) clientNews(ctx context.Context, c citizen.Citizen, items []item) (news []clientNews, err error) {
	if len(subjects(items, clientNotice)) == 0 {
		return nil, nil
	}
	clients, err := s.cfg.Mandates.Clients(ctx, actor.System(), c)
	for _, client := range clients {
		one := clientNews{name: clientName(client)}
		for _, it := range items {
			if slices.Contains(client.IDs, it.CitizenID) {
				one.noticeIDs = append(one.noticeIDs, it.Subject)
			}
		}
		if one.noticeIDs != nil {
			news = append(news, one)
		}
	}
	slices.SortStableFunc(news, func(a, b clientNews) int { return strings.Compare(a.name, b.name) })
	return news, err
}

func clientName(c mandate.Client) string {
	return oneLine(cmp.Or(c.FullName, citizen.Labelled(c.CountryID), "una persona que representás"))
}

func (s *service) aboutClients(ctx context.Context, c citizen.Citizen, items []item) ([]section, error) {
	clients, err := s.clientNews(ctx, c, items)
	if err != nil || len(clients) == 0 {
		return nil, err
	}
	var ids []string
	for _, client := range clients {
		ids = append(ids, client.noticeIDs...)
	}
	dates, err := s.datesOf(ctx, ids, true)
	headline, text := wordClientNews(s.cfg.PortalURL, clients)
	return []section{{headline, append(text, dates...)}}, err
}

// wordClientNews words the news of one client or more. A single notice is linked to directly.
func wordClientNews(portalURL string, clients []clientNews) (headline string, text []string) {
	var (
		total int
		lines []string
	)
	for _, c := range clients {
		total += len(c.noticeIDs)
		lines = append(lines, fmt.Sprintf("- %s: %d", c.name, len(c.noticeIDs)))
	}
	if len(lines) > maxClients {
		lines = append(lines[:maxClients-1], fmt.Sprintf("- y %d personas más", len(lines)-(maxClients-1)))
	}
	headline = counted(total, "Hay una notificación nueva para ", "Hay %d notificaciones nuevas para ")
	link := portalURL + "/representados/novedades"
	if total == 1 {
		link = portalURL + "/notificaciones/" + clients[0].noticeIDs[0]
	}
	if len(clients) == 1 {
		headline += clients[0].name
		return headline, []string{headline + ", a quien representás. " + toRead(total), link}
	}
	headline += fmt.Sprintf("%d personas que representás", len(clients))
	return headline, []string{headline + ":", strings.Join(lines, "\n"), toRead(total), link}
}
