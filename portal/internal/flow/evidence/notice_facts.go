package evidence

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/gdi-portal/gdi-portal/internal/gditext"
	"github.com/gdi-portal/gdi-portal/portal/internal/base/gdiid"
	"github.com/gdi-portal/gdi-portal/portal/internal/base/ledger"
	"github.com/gdi-portal/gdi-portal/portal/internal/record/calendar"
	"github.com/gdi-portal/gdi-portal/portal/internal/record/notice"
	"github.com/gdi-portal/gdi-portal/store"
	"github.com/gdi-portal/gdi-portal/webhook"
)

// noticeFacts are what can be proved of a notice.
type noticeFacts struct {
	// row gives IDs, and the names of those who acted. Nothing else is taken from it.
	row notice.Notice
	notified
	own, archived, behindDates, recoveries history
	law                                    calendar.Law
	happened                               calendar.Facts
	dates                                  calendar.Dates
}

// notified is what GDI's callback said.
type notified struct {
	callback                     []byte
	name, countryID, gdiID       string
	documentName, officialNumber string
	caseNumber, caseReference    string
}

func (f noticeFacts) events() history { return merge(f.own, f.archived, f.behindDates, f.recoveries) }

func (s *Service) noticeFacts(ctx context.Context, n notice.Notice) (f noticeFacts, err error) {
	f.row = n
	if f.own, err = checked(s.cfg.Ledger.OfNotice(ctx, n.ID)); err != nil {
		return f, err
	}
	if f.recoveries, err = s.recoveriesOf(ctx, f.own); err != nil {
		return f, err
	}
	available := f.own.first(ledger.NoticeAvailable)
	if f.notified, err = s.readCallback(ctx, n, available.Data.CallbackSHA256); err != nil {
		return f, fmt.Errorf("the callback of notice %s: %w", n.ID, err)
	}
	if f.archived, err = s.copyOf(ctx, n.Document.ID); err != nil {
		return f, err
	}
	if f.law, err = s.cfg.Calendar.Law(ctx); err != nil {
		return f, err
	}
	termDays, _ := strconv.Atoi(f.own.last(ledger.NoticeTermSet).Data.Days) // with none, the rule's term applies
	f.happened = calendar.Facts{
		AvailableAt: available.OccurredAt, OfficialNumber: f.officialNumber, TermDays: termDays,
		OpenedAt: f.own.when(ledger.NoticeOpened), AcknowledgedAt: f.own.when(ledger.NoticeAcknowledged), HandedOverAt: f.own.when(ledger.NoticeHandedOver),
	}
	f.dates = f.law.Dates(f.happened)
	f.behindDates, err = checked(s.cfg.Calendar.EventsBehind(ctx, available.OccurredAt, f.dates))
	return f, err
}

// readCallback fails unless the stored callback has the hash that the ledger holds.
func (s *Service) readCallback(ctx context.Context, n notice.Notice, hash string) (notified, error) {
	id, err := s.cfg.Notices.CallbackID(ctx, n)
	if err != nil {
		return notified{}, err
	}
	stored, err := s.cfg.Intake.Signed(ctx, id)
	if err != nil {
		return notified{}, err
	}
	if sum := sha256.Sum256(stored.Body); hex.EncodeToString(sum[:]) != hash {
		return notified{}, errors.New("it is not the one whose hash is in the ledger; put its row back from a backup")
	}
	event, err := webhook.ParseGDI(stored.Body)
	if partial, ok := errors.AsType[*webhook.PartialError](err); ok {
		event = partial.Notified
	}
	said, ok := event.(*webhook.Notified)
	if !ok {
		return notified{}, errors.Join(errors.New("it is no notice"), err)
	}
	i := slices.IndexFunc(said.Documents, func(d webhook.Document) bool { return gdiid.Clean(d.ID) == gdiid.Clean(n.Document.ID) })
	if i < 0 {
		return notified{}, errors.New("it does not name the notice's document")
	}
	return notified{
		callback: stored.Body,
		name:     gditext.Unescape(said.Citizen.FullName), countryID: said.Citizen.CountryID, gdiID: said.Citizen.ID,
		documentName: gditext.Unescape(said.Documents[i].Name), officialNumber: strings.TrimSpace(store.Text(said.Documents[i].OfficialNumber)),
		caseNumber: strings.TrimSpace(said.Case.Number), caseReference: gditext.Unescape(said.Case.Reference),
	}, nil
}
