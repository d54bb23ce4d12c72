package rig

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/gdi-portal/gdi-portal/gdiclient/gditest"
	"github.com/gdi-portal/gdi-portal/webhook"
)

// Findings are broken promises: the cases of each.
type Findings map[string][]string

// Add notes one case of a broken promise.
func (f Findings) Add(promise, format string, args ...any) {
	f[promise] = append(f[promise], fmt.Sprintf(format, args...))
}

// Err names each broken promise with its first cases. It is nil if there is none.
func (f Findings) Err() error {
	var lines []string
	for promise, cases := range f {
		lines = append(lines, fmt.Sprintf("%s (%d):\n    %s", promise, len(cases), strings.Join(cases[:min(3, len(cases))], "\n    ")))
	}
	if slices.Sort(lines); lines != nil {
		return fmt.Errorf("broken promises:\n  %s", strings.Join(lines, "\n  "))
	}
	return nil
}

type noticeKey struct{ citizen, caseID, document string }

func (k noticeKey) String() string {
	return fmt.Sprintf("document %s in case %s for citizen %s", k.document, k.caseID, k.citizen)
}

// sentNotice is what GDI knows of one notice.
type sentNotice struct {
	countryID string
	answered  bool // some callback that carried it was answered 2xx
}

// sentNotices leaves out those that no callback ever tried to carry.
func sentNotices(record gditest.State) map[noticeKey]sentNotice {
	tried, answered := map[int]bool{}, map[int]bool{}
	for _, c := range record.Callbacks {
		original := cmp.Or(c.CopyOf, c.ID)
		tried[original], answered[original] = tried[original] || c.Tries > 0, answered[original] || c.Delivered
	}
	sent := map[noticeKey]sentNotice{}
	for _, n := range record.Notices {
		for _, d := range n.Documents {
			if key := (noticeKey{n.Citizen.ID, n.Case.ID, d.ID}); tried[n.CallbackID] {
				sent[key] = sentNotice{n.Citizen.CountryID, sent[key].answered || answered[n.CallbackID]}
			}
		}
	}
	return sent
}

// AuditNotices holds a portal at rest against the simulator's record: each notice
// answered 2xx is listed once, in its own citizen's inbox and no other, and is
// announced once among the ledger's events. It returns how many are listed.
func (f Findings) AuditNotices(ctx context.Context, portal *Server, record gditest.State, events []webhook.PortalEvent) (int, error) {
	notices, err := portal.Notices(ctx)
	if err != nil {
		return 0, err
	}
	announced := map[string][]webhook.PortalData{}
	for _, e := range events {
		if e.Type == webhook.PortalNotificationAvailable {
			announced[e.Data.NotificationID] = append(announced[e.Data.NotificationID], e.Data)
		}
	}
	sent, listed := sentNotices(record), map[noticeKey]bool{}
	owned, portalID := map[string][]string{}, map[string]string{} // by GDI's ID of the citizen
	for _, n := range notices {
		key := noticeKey{n.Citizen.ID, n.Case.ID, n.Document.ID}
		if known, ok := sent[key]; !ok || known.countryID != n.Citizen.CountryID {
			f.Add("a notice is listed that GDI never sent to that citizen", "%s", key)
		} else if listed[key] {
			f.Add("a notice is doubled", "%s", key)
		}
		listed[key], owned[key.citizen] = true, append(owned[key.citizen], n.ID)

		if said := announced[n.ID]; len(said) != 1 {
			f.Add("a notice is not announced once in the ledger", "%s: %d times", key, len(said))
		} else if portalID[key.citizen] = cmp.Or(portalID[key.citizen], said[0].CitizenID); said[0].CitizenID != portalID[key.citizen] || said[0].DocumentID != key.document {
			f.Add("the ledger announces a notice with another citizen or document", "%s", key)
		}
		delete(announced, n.ID)
	}
	for id := range announced {
		f.Add("the ledger announces a notice that is not listed", "%s", id)
	}
	for key, n := range sent {
		if n.answered && !listed[key] {
			f.Add("a notice answered 2xx is lost", "%s", key)
		}
	}

	for i, c := range record.Citizens {
		who := []string{c.ID, c.CountryID, cmp.Or(portalID[c.ID], c.ID)}[i%3]
		inbox, err := portal.Inbox(ctx, who)
		if err != nil {
			return 0, err
		}
		if !slices.EqualFunc(inbox, owned[c.ID], func(n Notice, id string) bool { return n.ID == id }) {
			f.Add("an inbox is not exactly its citizen's notices", "%s has %d, and was notified of %d", who, len(inbox), len(owned[c.ID]))
		}
	}
	return len(notices), nil
}
