package mailing

import (
	"bytes"
	"errors"
	"fmt"
	"log/slog"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/gdi-portal/gdi-portal/internal/dbtest"
	"github.com/gdi-portal/gdi-portal/portal/internal/base/actor"
	"github.com/gdi-portal/gdi-portal/portal/internal/base/fault"
	"github.com/gdi-portal/gdi-portal/portal/internal/base/ledger"
	"github.com/gdi-portal/gdi-portal/store"
	"github.com/gdi-portal/gdi-portal/webhook"
)

func open(t *testing.T, cfg store.Config) (*Service, *bytes.Buffer) {
	db, log := dbtest.Open(t, cfg), new(bytes.Buffer)
	return New(db, ledger.New(db, "https://portal.example/api/v1"), slog.New(slog.NewTextHandler(log, nil))), log
}

func event(mailing, recipient, eventType string, seq int64) webhook.NotificadoEvent {
	return webhook.NotificadoEvent{
		ID: fmt.Sprint(mailing, "/", seq), Type: eventType, OrgID: "org-1",
		OccurredAt: time.Date(2026, 11, 3, 15, 0, 0, 0, time.UTC).Add(-time.Duration(seq) * time.Second),
		Data:       webhook.NotificadoData{NotificationID: mailing, RecipientID: recipient},
		Evidence:   webhook.NotificadoEvidence{Seq: seq, Hash: fmt.Sprint("h", seq), PrevHash: fmt.Sprint("h", seq-1)},
	}
}

// apply returns how many of the events were new.
func apply(t *testing.T, s *Service, events ...webhook.NotificadoEvent) (n int) {
	t.Helper()
	err := s.db.Write(t.Context(), func(tx *store.Tx) error {
		for _, e := range events {
			if applied, err := s.Apply(t.Context(), tx, e, "sha"); err != nil {
				return err
			} else if applied {
				n++
			}
		}
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
	return n
}

func get(t *testing.T, s *Service, id string) Mailing {
	t.Helper()
	m, err := s.Get(t.Context(), actor.APIToken(), id)
	if err != nil {
		t.Fatal(err)
	}
	return m
}

func permutations(n int) [][]int {
	if n == 0 {
		return [][]int{nil}
	}
	var all [][]int
	for _, p := range permutations(n - 1) {
		for i := range n {
			all = append(all, slices.Insert(slices.Clone(p), i, n-1))
		}
	}
	return all
}

func TestEveryOrderGivesTheSameTimeline(t *testing.T) {
	dbtest.Each(t, func(t *testing.T, cfg store.Config) {
		s, _ := open(t, cfg)
		types := []string{
			webhook.NotificadoSent, webhook.NotificadoDelivered, webhook.NotificadoAcknowledged,
			webhook.NotificadoDownloaded, webhook.NotificadoOpened,
		}
		seqs := []int64{9, 10, 99, 100, 1000}
		orders := permutations(len(types))
		for n, order := range orders {
			id := fmt.Sprint("ntf-", n)
			want := Recipient{ID: "rcp-1", Status: new("acknowledged")}
			var arrivals []webhook.NotificadoEvent
			for i, k := range order {
				e := event(id, "rcp-1", types[i], seqs[i])
				want.Events = append(want.Events, Event{
					e.ID, e.Type, seqs[i], &e.OccurredAt, e.Type == webhook.NotificadoOpened, e.Evidence.Hash, e.Evidence.PrevHash,
				})
				arrivals = append(arrivals, event(id, "rcp-1", types[k], seqs[k]))
				arrivals[i].OrgID = id // each order has a chain of its own
			}
			arrivals = slices.Insert(arrivals, n%len(order), arrivals[n/len(order)%len(order)])
			if applied := apply(t, s, arrivals...); applied != len(types) {
				t.Fatalf("order %v: %d events were applied", order, applied)
			}
			if diff := cmp.Diff(Mailing{ID: id, Recipients: []Recipient{want}, Events: []Event{}}, get(t, s, id)); diff != "" {
				t.Fatalf("order %v (-want +got):\n%s", order, diff)
			}
		}
		if head, err := s.ledger.Head(t.Context()); err != nil || head.Seq != int64(len(orders)*len(types)) {
			t.Errorf("the ledger is at %d, %v; want one event for each that was new", head.Seq, err)
		}
	})
}

func TestStatusIsTheStrongestFact(t *testing.T) {
	t.Parallel()
	ascending := []string{
		"notification.sent", "delivery.failed", "delivery.delivered", "delivery.bounced",
		"recipient.downloaded", "recipient.replied", "recipient.acknowledged",
	}
	events := []Event{
		{Type: "recipient.opened", Indicio: true}, {Type: "delivery.complained"}, {Type: "constancia.issued"},
		{Type: "recipient.downloaded", Indicio: true},
	}
	if got := status(events); got != nil {
		t.Errorf("hints and remarks alone give %q", *got)
	}
	for _, fact := range ascending {
		events = slices.Insert(events, 0, Event{Type: fact})
		if got := status(events); got == nil || !strings.HasSuffix(fact, "."+*got) {
			t.Errorf("after %s the status is %v", fact, got)
		}
	}
}

func TestRecipientsAndMailingsAreKeptApart(t *testing.T) {
	dbtest.Each(t, func(t *testing.T, cfg store.Config) {
		s, _ := open(t, cfg)
		undated := event("ntf-1", "", webhook.NotificadoConstanciaIssued, 7)
		undated.OccurredAt = time.Time{}
		apply(t, s, undated, event("ntf-1", "a", webhook.NotificadoOpened, 5), event("ntf-1", "b\x00", webhook.NotificadoBounced, 3),
			event("ntf-2", "a", webhook.NotificadoAcknowledged, 1))
		m := get(t, s, " ntf-1 ")
		if r := m.Recipients; len(r) != 2 || r[0].ID != "b" || *r[0].Status != "bounced" || r[1].ID != "a" || r[1].Status != nil {
			t.Errorf("recipients: %+v", r)
		}
		if len(m.Events) != 1 || m.Events[0].Seq != 7 || m.Events[0].OccurredAt != nil {
			t.Errorf("the mailing's own events: %+v", m.Events)
		}
		if _, err := s.Get(t.Context(), actor.APIToken(), "ntf-3"); !errors.Is(err, fault.ErrNotFound) {
			t.Errorf("an unknown mailing: %v", err)
		}
	})
}

func TestBrokenChainWarnsAndIsKept(t *testing.T) {
	dbtest.Each(t, func(t *testing.T, cfg store.Config) {
		s, log := open(t, cfg)
		odd, foreign := event("ntf-1", "a", webhook.NotificadoDelivered, 11), event("ntf-2", "a", webhook.NotificadoSent, 12)
		odd.Evidence.PrevHash, foreign.Evidence.PrevHash, foreign.OrgID = "other", "other", "org-2"
		apply(t, s, odd, foreign, event("ntf-1", "a", webhook.NotificadoOpened, 40))
		if log.Len() > 0 {
			t.Errorf("a gap, or another account's chain, was warned of: %s", log)
		}
		apply(t, s, event("ntf-1", "a", webhook.NotificadoSent, 10))
		m := get(t, s, "ntf-1")
		if len(m.Warnings) != 1 || !strings.Contains(m.Warnings[0], "seq 11") || *m.Recipients[0].Status != "delivered" || log.Len() == 0 {
			t.Errorf("got %+v and the log %q", m, log)
		}
	})
}
