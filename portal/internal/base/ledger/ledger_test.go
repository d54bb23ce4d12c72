package ledger

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/gdi-portal/gdi-portal/internal/dbtest"
	"github.com/gdi-portal/gdi-portal/store"
	"github.com/gdi-portal/gdi-portal/webhook"
)

func open(t testing.TB, cfg store.Config) *Ledger {
	return New(dbtest.Open(t, cfg), "https://portal.example/api/v1")
}

func notices(n int) []Event {
	events := make([]Event, n)
	for i := range events {
		events[i] = Event{Type: NoticeAvailable, Data: Data{
			CitizenID: "c-1", NoticeID: fmt.Sprint("n-", i+1), OfficialNumber: fmt.Sprintf("IF-2026-%d-AÑO <&>", i+1),
		}}
	}
	return events
}

func add(t testing.TB, l *Ledger, events ...Event) {
	t.Helper()
	err := l.db.Write(t.Context(), func(tx *store.Tx) error {
		l.Append(t.Context(), tx, events...)
		return nil
	})
	if err != nil {
		t.Error(err)
	}
}

func export(t testing.TB, l *Ledger) string {
	t.Helper()
	var out bytes.Buffer
	if err := l.Export(t.Context(), &out); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

func after(t *testing.T, l *Ledger, seq int64) []Event {
	t.Helper()
	events, err := l.After(t.Context(), seq, 50)
	if err != nil {
		t.Fatal(err)
	}
	return events
}

func TestReadersSeeEveryEventOnceWhileManyWrite(t *testing.T) {
	dbtest.Each(t, func(t *testing.T, cfg store.Config) {
		const writers, each = 32, 10
		replicas := []*Ledger{open(t, cfg), open(t, cfg)}
		var work sync.WaitGroup
		defer work.Wait()
		for w := range writers {
			work.Go(func() {
				for i := range each {
					add(t, replicas[w%2], Event{Type: NoticeAvailable, Data: Data{NoticeID: fmt.Sprint(w, "-", i)}})
				}
			})
		}

		var mu sync.Mutex
		var followed []int64
		done := func() bool {
			mu.Lock()
			defer mu.Unlock()
			return len(followed) >= writers*each || t.Failed()
		}
		for _, l := range replicas {
			work.Go(func() {
				for follower := l.Follower("test"); !done(); time.Sleep(5 * time.Millisecond) {
					_, err := follower.Next(t.Context(), func(_ *store.Tx, events []Event) error {
						mu.Lock()
						defer mu.Unlock()
						for _, e := range events {
							followed = append(followed, e.Evidence.Seq)
						}
						return nil
					})
					if err != nil {
						t.Error(err)
					}
				}
			})
		}

		var last int64
		seen := map[string]bool{}
		for last < writers*each && !t.Failed() {
			for _, e := range after(t, replicas[0], last) {
				if last++; e.Evidence.Seq != last || seen[e.Data.NoticeID] {
					t.Fatalf("read seq %d (%s) where a new event with seq %d was due", e.Evidence.Seq, e.Data.NoticeID, last)
				}
				seen[e.Data.NoticeID] = true
			}
			if _, err := replicas[1].Verify(t.Context(), nil); err != nil {
				t.Fatalf("verifying beside the writers: %v", err)
			}
		}
		work.Wait()
		for i, seq := range followed {
			if seq != int64(i+1) {
				t.Fatalf("two replicas of a follower handled seq %d in place %d", seq, i+1)
			}
		}
	})
}

func TestEventThatCommitsLateIsNotMissed(t *testing.T) {
	t.Parallel()
	l := open(t, dbtest.Postgres(t))
	add(t, l, notices(40)...)
	var between []Event
	err := l.db.Write(t.Context(), func(tx *store.Tx) error {
		l.Append(t.Context(), tx, Event{Type: NoticeAvailable, Data: Data{NoticeID: "slow"}})
		add(t, l, Event{Type: NoticeAvailable, Data: Data{NoticeID: "quick"}})
		between = after(t, l, 40)
		return nil
	})
	if err != nil || len(between) != 1 || between[0].Data.NoticeID != "quick" {
		t.Fatalf("between the commits: %+v, %v", between, err)
	}
	if rest := after(t, l, between[0].Evidence.Seq); len(rest) != 1 || rest[0].Data.NoticeID != "slow" || rest[0].Evidence.Seq != 42 {
		t.Errorf("after both: %+v", rest)
	}
}

func TestRollbackLeavesNoGap(t *testing.T) {
	dbtest.Each(t, func(t *testing.T, cfg store.Config) {
		l, refused := open(t, cfg), errors.New("refused")
		err := l.db.Write(t.Context(), func(tx *store.Tx) error {
			l.Append(t.Context(), tx, notices(2)...)
			tx.BeforeCommit(func() error { return refused })
			return nil
		})
		if !errors.Is(err, refused) {
			t.Fatal(err)
		}
		add(t, l, notices(1)...)
		if head, err := l.Verify(t.Context(), nil); err != nil || head.Seq != 1 {
			t.Errorf("head %v, %v; want seq 1", head, err)
		}
	})
}

func TestFollowerTakesItsTypesAndRepeatsAFailedBatch(t *testing.T) {
	dbtest.Each(t, func(t *testing.T, cfg store.Config) {
		l := open(t, cfg)
		add(t, l, append(notices(followBatch+1), Event{Type: IntakeGap})...)
		follower, refused := l.Follower("gaps", IntakeGap), errors.New("refused")
		var got []int64
		for range 4 {
			_, err := follower.Next(t.Context(), func(_ *store.Tx, events []Event) error {
				if got = append(got, events[0].Evidence.Seq); len(got) == 1 {
					return refused
				}
				return nil
			})
			if err != nil && !errors.Is(err, refused) {
				t.Fatal(err)
			}
		}
		if want := []int64{followBatch + 2, followBatch + 2}; !slices.Equal(got, want) {
			t.Errorf("handled %v, want %v", got, want)
		}
	})
}

func TestFollowerRestsOnlyWhileItCatchesUp(t *testing.T) {
	cfg := dbtest.SQLite(t)
	synctest.Test(t, func(t *testing.T) {
		l := open(t, cfg)
		add(t, l, notices(followBatch+1)...)
		follower := l.Follower("slow")
		for batch, want := range []time.Duration{time.Second, 0} {
			var handledAt time.Time
			_, err := follower.Next(t.Context(), func(*store.Tx, []Event) error {
				time.Sleep(time.Second)
				handledAt = time.Now()
				return nil
			})
			if rested := time.Since(handledAt); err != nil || rested != want {
				t.Errorf("batch %d: rested for %v, with error %v; want %v", batch+1, rested, err, want)
			}
		}
	})
}

// Every field is filled, so one that is added out of order, left uncleaned or
// missing from package webhook fails here.
func TestEveryFieldIsCanonicalAndPublic(t *testing.T) {
	dbtest.Each(t, func(t *testing.T, cfg store.Config) {
		l := open(t, cfg)
		var data Data
		for _, field := range reflect.ValueOf(&data).Elem().Fields() {
			if field.Kind() == reflect.String {
				field.SetString("a\x00\n\x7f\u0085\u2028\u2029\xff\ufffd<&>\"\\/ñ😀")
			} else {
				field.Set(reflect.ValueOf(time.Date(2026, 1, 2, 3, 4, 5, 0, time.FixedZone("", -3*3600))))
			}
		}
		for _, eventType := range Types() {
			add(t, l, Event{Type: eventType, Data: data})
		}
		if _, err := l.Verify(t.Context(), nil); err != nil {
			t.Fatal(err)
		}
		for _, e := range after(t, l, 0) {
			if e.Data.OfficialNumber != `a???????<&>"\/ñ😀` || bytes.Contains(e.Line, []byte(`\u`)) || bytes.Contains(e.Line, []byte("-03:00")) {
				t.Fatalf("not plain: %s", e.Line)
			}
			public, err := webhook.ParsePortal(e.Line)
			if err != nil {
				t.Fatal(err)
			}
			again, _ := json.Marshal(public)
			var stored, parsed any
			if err := errors.Join(json.Unmarshal(e.Line, &stored), json.Unmarshal(again, &parsed)); err != nil || !reflect.DeepEqual(stored, parsed) {
				t.Fatalf("package webhook reads\n%s\nas\n%s (%v)", e.Line, again, err)
			}
		}
	})
}

func TestParseHead(t *testing.T) {
	t.Parallel()
	hash := strings.Repeat("ab", 32)
	for _, typed := range []string{"7:" + hash, " 7 : " + strings.ToUpper(hash) + "\r\n"} {
		if head, err := ParseHead(typed); err != nil || head.String() != "7:"+hash {
			t.Errorf("ParseHead(%q) = %v, %v", typed, head, err)
		}
	}
	for typed, cause := range map[string]string{hash: "colon", "-1:" + hash: "whole number", "7:abcd": "64 hex", "7:": "64 hex"} {
		if _, err := ParseHead(typed); err == nil || !strings.Contains(err.Error(), cause) {
			t.Errorf("ParseHead(%q): %v, want %q", typed, err, cause)
		}
	}
}
