package notice

import (
	"context"
	"slices"

	"github.com/gdi-portal/gdi-portal/portal/internal/base/actor"
	"github.com/gdi-portal/gdi-portal/portal/internal/base/audit"
	"github.com/gdi-portal/gdi-portal/portal/internal/base/fault"
	"github.com/gdi-portal/gdi-portal/portal/internal/base/gdiid"
	"github.com/gdi-portal/gdi-portal/portal/internal/base/page"
	"github.com/gdi-portal/gdi-portal/portal/internal/record/mandate"
)

// Owner returns the portal's ID of the citizen whose notice it is, or
// fault.ErrNotFound. It takes no actor: it is for choosing the mandate to check.
func (s *Service) Owner(ctx context.Context, id string) (citizenID string, err error) {
	err = s.db.Get(ctx, &citizenID, `SELECT citizen_id FROM notices WHERE id = $1`, gdiid.Clean(id))
	return citizenID, fault.OrNotFound(err)
}

// OfClient is a notice of someone whom the reader represents.
type OfClient struct {
	Notice
	Client mandate.Client
}

// UnreadOfClients returns a page of the unread notices of all a representative's
// clients. The look is recorded for each client who has one on that page.
func (s *Service) UnreadOfClients(ctx context.Context, clients []mandate.Client, p page.Request) (list page.List[OfClient], err error) {
	var ids []string
	for _, c := range clients {
		if err := c.As.MayFor(actor.ListNotices, c.ID); err != nil {
			return list, err
		}
		ids = append(ids, c.IDs...)
	}
	unread, err := s.page(ctx, p, where{}.and("citizen_id IN (?)", ids).few().also(isUnread))
	if err != nil {
		return list, err
	}
	recorded := map[string]bool{}
	for _, n := range unread.Items {
		c := clients[slices.IndexFunc(clients, func(c mandate.Client) bool { return slices.Contains(c.IDs, n.CitizenID) })]
		if !recorded[c.ID] {
			if err := audit.Look(ctx, s.db, c.As, audit.Act{Action: actor.ListNotices, CitizenID: c.ID}); err != nil {
				return page.List[OfClient]{}, err
			}
		}
		recorded[c.ID], list.Items = true, append(list.Items, OfClient{n, c})
	}
	list.NextCursor = unread.NextCursor
	return list, nil
}
