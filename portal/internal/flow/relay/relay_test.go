package relay

import (
	"context"
	"errors"
	"net/http"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/gdi-portal/gdi-portal/internal/dbtest"
	"github.com/gdi-portal/gdi-portal/portal/internal/base/actor"
	"github.com/gdi-portal/gdi-portal/portal/internal/base/fault"
	"github.com/gdi-portal/gdi-portal/portal/internal/base/ledger"
	"github.com/gdi-portal/gdi-portal/store"
	"github.com/gdi-portal/gdi-portal/webhook"
)

func TestEndpointGetsItsTypesFromItsRegistrationOn(t *testing.T) {
	dbtest.Each(t, func(t *testing.T, cfg store.Config) {
		all, some := newReceiver(t, nil), newReceiver(t, nil)
		f := newFixture(t, cfg, all, some)
		f.emit(ledger.NoticeOpened, 2)
		f.create(all.URL)
		e := f.create(some.URL, " Notification.Opened ")
		f.emit(ledger.NoticeAvailable, rowBatch+10)
		f.emit(ledger.NoticeOpened, 2)
		_, err := f.Update(t.Context(), actor.AdminToken(), e.ID, nil, []string{ledger.NoticeAvailable})
		f.check(err)
		f.emit(ledger.NoticeAvailable, 1)
		f.emit(ledger.NoticeOpened, 1)
		f.run().pass(0)
		all.expect(t, 3, rowBatch+16)
		some.expect(t, rowBatch+13, rowBatch+15)
		f.expectBacklog(Backlog{})
	})
}

func TestTwoReplicasSendEachEventOnce(t *testing.T) {
	t.Parallel()
	r, cfg := newReceiver(t, nil), dbtest.Postgres(t)
	replicas := []*fixture{newFixture(t, cfg, r).run(), newFixture(t, cfg, r).run()}
	replicas[0].create(r.URL)
	for i := range 40 {
		f := replicas[i%2]
		f.emit(ledger.NoticeAvailable, 10)
		_, err := f.follow(t.Context())
		f.check(err)
	}
	replicas[0].pass(2 * time.Second) // their clocks may start a second apart
	replicas[1].pass(2 * time.Second)
	r.expect(t, 1, 400)
}

func TestEightAttemptsOnScheduleThenARetryByHand(t *testing.T) {
	dbtest.Each(t, func(t *testing.T, cfg store.Config) {
		r := newReceiver(t, nil)
		r.status.Store(http.StatusInternalServerError)
		f := newFixture(t, cfg, r).run()
		e := f.create(r.URL)
		f.emit(ledger.NoticeAvailable, 1)
		f.pass(0)
		for i, minutes := range []time.Duration{1, 5, 30, 60, 180, 420, 720} {
			f.pass(minutes*time.Minute - time.Second)
			before := r.count()
			f.pass(time.Second)
			if before != i+1 || r.count() != i+2 {
				t.Fatalf("around the wait of %d min there were %d and %d requests", minutes, before, r.count())
			}
		}
		f.pass(24 * time.Hour)
		f.pass(24 * time.Hour)
		d := f.deliveries(e.ID, Failed)[0]
		if len(d.Attempts) != 8 || len(r.take()) != 8 || *d.Attempts[7].StatusCode != 500 || d.NextAttemptAt != nil || f.endpoint(e.ID).Status != "active" {
			t.Fatalf("after eight attempts: %+v", d)
		}
		f.expectBacklog(Backlog{FailedDeliveries: 1})

		if _, err := f.Retry(t.Context(), actor.AdminToken(), f.create(r.URL).ID, d.ID); !errors.Is(err, fault.ErrNotFound) {
			t.Errorf("a retry under another endpoint: %v", err)
		}
		r.status.Store(http.StatusAccepted)
		_, err := f.Retry(t.Context(), actor.AdminToken(), e.ID, d.ID)
		f.check(err)
		f.pass(0)
		r.expect(t, 1, 1)
		if d := f.deliveries(e.ID, Delivered)[0]; len(d.Attempts) != 9 || d.Attempts[8].Error != nil || f.endpoint(e.ID).Failures != 0 {
			t.Errorf("after the retry: %+v", d)
		}
	})
}

func TestDownForTwoDaysIsPausedAndResumeLosesNothing(t *testing.T) {
	t.Parallel()
	for name, eventsAt := range map[string][48]int{
		"a burst":   {0: 30},
		"a trickle": {0: 1, 1: 2, 25: 1, 40: 1},
	} {
		t.Run(name, func(t *testing.T) {
			dbtest.Each(t, func(t *testing.T, cfg store.Config) {
				r, watcher := newReceiver(t, nil), newReceiver(t, nil)
				f := newFixture(t, cfg, r, watcher).run()
				e := f.create(r.URL)
				f.create(watcher.URL, ledger.EndpointPaused, ledger.EndpointResumed)
				f.emit(ledger.NoticeAvailable, 1)
				f.pass(0)
				r.expect(t, 1, 1)

				r.status.Store(http.StatusServiceUnavailable)
				for hour, events := range eventsAt {
					f.emit(ledger.NoticeAvailable, events)
					f.pass(0)
					if now := f.endpoint(e.ID); now.PausedAt != nil && (hour < 24 || now.Failures < 10) {
						t.Fatalf("paused at hour %d after %d failures", hour, now.Failures)
					}
					f.elapsed.Add(int64(time.Hour))
				}
				if now := f.endpoint(e.ID); now.Status != "paused" {
					t.Fatalf("after two days: %+v", now)
				}

				r.take()
				r.status.Store(http.StatusOK)
				f.emit(ledger.NoticeOpened, 1)
				f.pass(200 * 24 * time.Hour)
				r.expect(t, 1, 0)
				_, err := f.Prune(t.Context(), f.db.Now())
				f.check(err)
				result, err := f.Test(t.Context(), actor.AdminToken(), e.ID)
				if err != nil || !result.Delivered || result.Body != "recibido" || r.take()[0].event.Type != webhook.PortalTest {
					t.Fatalf("the test event: %+v, %v", result, err)
				}

				for range 2 {
					_, err = f.Resume(t.Context(), actor.AdminToken(), e.ID)
					f.check(err)
				}
				f.pass(0)
				head, err := f.ledger.Head(t.Context())
				f.check(err)
				r.expect(t, 2, head.Seq)
				f.expectBacklog(Backlog{})
				if told := watcher.take(); len(told) != 2 || told[0].event.Type != ledger.EndpointPaused || told[1].event.Data.EndpointID != e.ID {
					t.Errorf("the other endpoint was told %+v", told)
				}
			})
		})
	}
}

func TestBurstThatRunsOutOfAttemptsPausesWhenTheDayIsUp(t *testing.T) {
	t.Parallel()
	r := newReceiver(t, nil)
	r.status.Store(http.StatusBadGateway)
	f := newFixture(t, dbtest.SQLite(t), r).run()
	f.create(r.URL, ledger.NoticeAvailable)
	f.emit(ledger.NoticeAvailable, 2)
	f.exhaust()
	f.pass(pauseAfter - time.Duration(f.elapsed.Load()) - time.Second)
	f.expectBacklog(Backlog{FailedDeliveries: 2})
	f.pass(time.Second)
	f.expectBacklog(Backlog{FailedDeliveries: 2, PausedEndpoints: 1})
	if n := r.count(); n != 16 {
		t.Errorf("%d requests for two events", n)
	}
}

func TestFailureBeforeTheLastSuccessIsPrunedAndNotResent(t *testing.T) {
	dbtest.Each(t, func(t *testing.T, cfg store.Config) {
		r := newReceiver(t, nil)
		r.status.Store(http.StatusBadRequest)
		f := newFixture(t, cfg, r).run()
		e := f.create(r.URL)
		f.emit(ledger.NoticeAvailable, 1)
		f.exhaust()
		f.pass(time.Minute)
		r.take()
		r.status.Store(http.StatusOK)
		f.emit(ledger.NoticeAvailable, 1)
		f.pass(0)
		_, err := f.Resume(t.Context(), actor.AdminToken(), e.ID)
		f.check(err)
		f.pass(0)
		r.expect(t, 2, 2)

		for kept, before := range []time.Time{f.db.Now(), f.db.Now().Add(time.Second)} {
			if more, err := f.Prune(t.Context(), before); more || err != nil || len(f.deliveries(e.ID, "")) != 1-kept {
				t.Errorf("pruning left %+v (%v, %v)", f.deliveries(e.ID, ""), more, err)
			}
		}
	})
}

func TestStuckEndpointDelaysNoOtherAndIsNotFlooded(t *testing.T) {
	dbtest.Each(t, func(t *testing.T, cfg store.Config) {
		released := make(chan struct{})
		release := sync.OnceFunc(func() { close(released) })
		defer release()
		stuck, healthy := newReceiver(t, func(http.ResponseWriter, *http.Request) { <-released }), newReceiver(t, nil)
		f := newFixture(t, cfg, stuck, healthy)
		f.timeout = time.Hour
		f.run()
		f.create(stuck.URL)
		f.create(healthy.URL)
		for round := 1; round <= 3; round++ {
			f.emit(ledger.NoticeAvailable, 20)
			eventually(t, "the healthy endpoint has its events", func() bool { return healthy.count() == 20*round })
		}
		if n := stuck.count(); n > concurrency {
			t.Errorf("%d requests are open at once", n)
		}
		release()
		f.pass(0)
		stuck.expect(t, 1, 60)
	})
}

func TestPendingDeliveriesOutliveARestartAndFollowANewURL(t *testing.T) {
	dbtest.Each(t, func(t *testing.T, cfg store.Config) {
		old, moved := newReceiver(t, nil), newReceiver(t, nil)
		old.status.Store(http.StatusNotFound)
		f := newFixture(t, cfg, old, moved).run()
		e := f.create(old.URL)
		f.emit(ledger.NoticeAvailable, 2)
		f.pass(0)
		f.stop()
		f.emit(ledger.NoticeAvailable, 1)
		_, err := f.Update(t.Context(), actor.AdminToken(), strings.ToUpper(e.ID), &moved.URL, nil)
		f.check(err)
		newFixture(t, cfg, old, moved).run().pass(time.Minute)
		moved.expect(t, 1, 3)
	})
}

func TestRequestCutShortByAStopCostsNoAttempt(t *testing.T) {
	t.Parallel()
	ctx, stop := context.WithCancel(t.Context())
	defer stop()
	r := newReceiver(t, func(_ http.ResponseWriter, r *http.Request) {
		stop()
		<-r.Context().Done()
	})
	f := newFixture(t, dbtest.SQLite(t), r)
	e := f.create(r.URL)
	f.emit(ledger.NoticeAvailable, 1)
	_, err := f.follow(ctx)
	f.check(err)
	if _, err := f.step(ctx, e.ID); !errors.Is(err, context.Canceled) {
		t.Errorf("the step ended with %v", err)
	}
	if d := f.deliveries(e.ID, Pending)[0]; len(d.Attempts) > 0 || f.endpoint(e.ID).Failures > 0 {
		t.Errorf("the endpoint was blamed: %+v", d)
	}
}

func TestDeleteStopsAndErases(t *testing.T) {
	dbtest.Each(t, func(t *testing.T, cfg store.Config) {
		r := newReceiver(t, nil)
		r.status.Store(http.StatusGone)
		f := newFixture(t, cfg, r).run()
		e := f.create(r.URL)
		f.emit(ledger.NoticeAvailable, rowBatch+1)
		f.pass(0)
		r.take()
		f.check(f.Delete(t.Context(), actor.AdminToken(), e.ID))
		if err := f.Delete(t.Context(), actor.AdminToken(), e.ID); !errors.Is(err, fault.ErrNotFound) {
			t.Errorf("deleting again: %v", err)
		}
		f.expectBacklog(Backlog{})
		f.emit(ledger.NoticeAvailable, 1)
		f.pass(time.Hour)
		r.expect(t, 1, 0)
		var rows int
		f.check(f.db.Get(t.Context(), &rows, `SELECT (SELECT count(*) FROM endpoints) + (SELECT count(*) FROM delivery_attempts)`))
		if rows > 0 {
			t.Errorf("%d rows are left", rows)
		}
	})
}

func TestRegistrationNamesEveryFaultAndHasALimit(t *testing.T) {
	t.Parallel()
	r := newReceiver(t, nil)
	f := newFixture(t, dbtest.SQLite(t), r)
	for cause, types := range map[string][]string{`"filing.singed" is not an event type`: {"filing.singed"}, "empty list": {}, "only when you ask": {"webhook.test"}} {
		_, err := f.Create(t.Context(), actor.AdminToken(), "http://erp.example.org", types)
		if err == nil || !strings.Contains(err.Error(), cause) || !strings.Contains(err.Error(), "must use https") {
			t.Errorf("types %q: %v", types, err)
		}
	}
	for range MaxEndpoints {
		f.create(r.URL)
	}
	if _, err := f.Create(t.Context(), actor.AdminToken(), r.URL, nil); err == nil || !strings.Contains(err.Error(), "limit") {
		t.Errorf("one endpoint too many: %v", err)
	}
}

// BenchmarkBurst times a burst from the ledger to a receiver on loopback.
func BenchmarkBurst(b *testing.B) {
	const events = 50_000
	for name, database := range map[string]func(testing.TB) store.Config{"sqlite": dbtest.SQLite, "postgres": dbtest.Postgres} {
		b.Run(name, func(b *testing.B) {
			r := newReceiver(b, nil)
			f := newFixture(b, database(b), r).run()
			f.create(r.URL)
			for b.Loop() {
				f.emit(ledger.NoticeAvailable, events)
				f.pass(0)
				if n := len(r.take()); n != events {
					b.Fatalf("%d requests", n)
				}
			}
			b.ReportMetric(float64(b.N)*events/b.Elapsed().Seconds(), "events/s")
		})
	}
}
