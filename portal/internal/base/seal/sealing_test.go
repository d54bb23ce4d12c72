package seal

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"math/bits"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/gdi-portal/gdi-portal/internal/dbtest"
	"github.com/gdi-portal/gdi-portal/portal/internal/base/ledger"
	"github.com/gdi-portal/gdi-portal/store"
)

// plainRoot is RFC 6962's definition, with no library.
func plainRoot(events []ledger.Event) []byte {
	if len(events) == 1 {
		hash, _ := hex.DecodeString(events[0].Evidence.Hash)
		sum := sha256.Sum256(append([]byte{0}, hash...))
		return sum[:]
	}
	k := 1 << (bits.Len(uint(len(events)-1)) - 1)
	sum := sha256.Sum256(append(append([]byte{1}, plainRoot(events[:k])...), plainRoot(events[k:])...))
	return sum[:]
}

func TestSealsHaveThePublishedFormatAndProveEveryEvent(t *testing.T) {
	dbtest.Each(t, func(t *testing.T, cfg store.Config) {
		s := newSite(t, cfg)
		service := s.open(Config{})
		first := int64(1)
		for size := int64(1); size <= 9; size++ {
			s.add(int(size))
			last := first + size - 1
			events := s.events(first, last)
			proofs, seals, err := service.Prove(t.Context(), events)
			must(t, err)
			want := fmt.Sprintf("gdi-portal seal v1\nportal: https://portal.example.org\nnumber: %d\nfirst: %d\nlast: %d\nhead: %s\nroot: %x\ntime: 2026-12-26T14:05:00Z\n",
				size, first, last, events[size-1].Evidence.Hash, plainRoot(events))
			if len(seals) != 1 || string(seals[0].Text()) != want || len(proofs) != len(events) {
				t.Fatalf("got %d proofs and seals %+v, want\n%s", len(proofs), seals, want)
			}
			for i, p := range proofs {
				must(t, p.Check(events[i].Evidence, seals[0].Statement))
				other := events[i].Evidence
				other.Hash = other.PrevHash
				wantError(t, p.Check(other, seals[0].Statement), "does not lead to the root")
			}
			first = last + 1
		}
		if head, _ := s.ledger.Head(t.Context()); head.Seq != first-1 {
			t.Errorf("sealing appended events: the head is %s", head)
		}
		must(t, s.verify())
	})
}

func TestBackgroundSealsABacklogAtOnceAndThenEveryFewMinutes(t *testing.T) {
	dbtest.Each(t, func(t *testing.T, cfg store.Config) {
		s := newSite(t, cfg)
		service := s.open(Config{})
		s.drain(service.sealIfDue)
		s.wantSealsEndAt("[]")

		s.add(maxEvents + 3)
		s.drain(service.sealIfDue)
		s.add(2)
		s.drain(service.sealIfDue)
		s.wantSealsEndAt("[4096 4099]")

		s.advance(10*time.Minute - lookEvery)
		s.drain(service.sealIfDue)
		s.advance(time.Hour)
		s.drain(service.sealIfDue)
		s.wantSealsEndAt("[4096 4099 4101]")

		s.add(1)
		s.advance(-24 * time.Hour) // a clock that was ahead is put right
		s.drain(service.sealIfDue)
		s.wantSealsEndAt("[4096 4099 4101 4102]")

		if _, seals, err := service.Prove(t.Context(), s.events(4095, 4100)); err != nil || len(seals) != 3 {
			t.Errorf("got %d seals, %v; want 3", len(seals), err)
		}
		must(t, s.verify())
	})
}

func TestReplicasShareAKeyAndNeverSealARangeTwice(t *testing.T) {
	dbtest.Each(t, func(t *testing.T, cfg store.Config) {
		s := newSite(t, cfg)
		var replicas sync.WaitGroup
		for range 4 {
			replicas.Go(func() {
				service := s.open(Config{})
				for seq := range int64(10) {
					s.add(1)
					if err := service.sealThrough(t.Context(), 4*(seq+1)); err != nil {
						t.Error(err)
					}
				}
			})
		}
		replicas.Wait()
		service := s.open(Config{})
		certificates, err := service.Certificates(t.Context())
		if through := s.standing(service).SealedThrough; err != nil || len(certificates) != 1 || through != 40 {
			t.Errorf("%d certificates (%v), sealed through %d; want 1 and 40", len(certificates), err, through)
		}
		must(t, s.verify())
	})
}

// rewrite replaces every event after seq with n others whose chain is whole.
func (s *site) rewrite(seq int64, n int) {
	s.exec(`UPDATE ledger_head SET seq = $1, hash = $2`, seq, s.events(seq, seq)[0].Evidence.Hash)
	s.exec(`DELETE FROM ledger_events WHERE seq > $1`, seq)
	s.add(n)
}

func TestSealingStopsAtDamageAndSaysSo(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		damage      func(*site)
		seals, want string
	}{
		"changed":                {func(s *site) { s.exec(`UPDATE ledger_events SET line = replace(line, 'RESO', 'OSER') WHERE seq = 5`) }, "[3 4]", "seq 5: the hash does not match"},
		"emptied":                {func(s *site) { s.exec(`UPDATE ledger_events SET line = '' WHERE seq = 4`) }, "[3]", "seq 4: the event does not end"},
		"removed":                {func(s *site) { s.exec(`DELETE FROM ledger_events WHERE seq = 5`) }, "[3 4]", "seq 5: the event is missing"},
		"last removed":           {func(s *site) { s.exec(`DELETE FROM ledger_events WHERE seq = 6`) }, "[3 5]", "seq 6: the event is missing"},
		"head row":               {func(s *site) { s.exec(`UPDATE ledger_head SET hash = 'x'`) }, "[3]", "seq 6: the hash is not that of the ledger's head row"},
		"rewritten under a seal": {func(s *site) { s.rewrite(1, 5) }, "[3]", "seq 4: prev_hash"},
		"cut under a seal":       {func(s *site) { s.rewrite(2, 0) }, "[3]", "it was cut or rewritten"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s := newSite(t, dbtest.SQLite(t))
			service := s.open(Config{})
			s.add(3)
			s.drain(service.sealIfDue)
			s.add(3)
			last := s.events(6, 6)
			c.damage(s)
			for range 3 {
				s.advance(sealEvery)
				s.drain(service.sealIfDue)
			}
			s.wantSealsEndAt(c.seals)
			if f := s.standing(service).SealingFailure; f == nil || !strings.Contains(f.Message, c.want) || !f.Since.Before(f.At) {
				t.Errorf("the failure is %+v, want a run of %q", f, c.want)
			}
			_, _, err := service.Prove(t.Context(), last)
			wantError(t, err, c.want)
		})
	}
}

func TestSealingGoesOnOnceTheEventIsPutBack(t *testing.T) {
	dbtest.Each(t, func(t *testing.T, cfg store.Config) {
		s := newSite(t, cfg)
		service := s.open(Config{})
		s.add(2)
		s.exec(`UPDATE ledger_events SET line = replace(line, 'RESO', 'OSER')`)
		s.drain(service.sealIfDue)
		if s.standing(service).SealingFailure == nil {
			t.Error("no failure is recorded")
		}
		s.exec(`UPDATE ledger_events SET line = replace(line, 'OSER', 'RESO')`)
		s.drain(service.sealIfDue)
		if st := s.standing(service); st.SealingFailure != nil || st.SealedThrough != 2 {
			t.Errorf("got %+v", st)
		}
	})
}

func TestVerifyNamesTheSeal(t *testing.T) {
	t.Parallel()
	update := func(set string) func(*site) {
		return func(s *site) { s.exec(`UPDATE seals SET ` + set + ` WHERE number = 2`) }
	}
	for want, damage := range map[string]func(*site){
		"seal 2: the signature does not match":           update(`statement = replace(statement, 'T14:', 'T13:')`),
		"seal 2: it is not the text of a seal":           update(`statement = statement || ' '`),
		"seal 2: the hashes kept with it":                update(`leaves = (SELECT leaves FROM seals WHERE number = 1)`),
		"seal 2: its stamp: it stamps another text":      update(`stamp = (SELECT stamp FROM seals WHERE number = 1)`),
		"seal 2: the number or last_seq column":          update(`last_seq = 5`),
		"seal 2: it is missing":                          func(s *site) { s.exec(`DELETE FROM seals WHERE number = 2`) },
		"seal 2: seq 5 is not the event that was sealed": func(s *site) { s.rewrite(4, 5) },
		"seal 3: seq 9: the event is missing":            func(s *site) { s.rewrite(8, 0) },
		"seq 10: the event does not end":                 func(s *site) { s.add(1); s.exec(`UPDATE ledger_events SET line = line || ' ' WHERE seq = 10`) },
	} {
		t.Run(want, func(t *testing.T) {
			t.Parallel()
			s := newSite(t, dbtest.SQLite(t))
			service := s.open(Config{AuthorityURL: s.authorityURL})
			for seq := range int64(3) {
				s.add(3)
				must(t, service.sealThrough(t.Context(), 3*seq+3))
			}
			s.drain(service.stampNewest)
			must(t, s.verify())
			damage(s)
			wantError(t, s.verify(), want)
		})
	}
}

func TestARewrittenEventIsNotProved(t *testing.T) {
	t.Parallel()
	s := newSite(t, dbtest.SQLite(t))
	service := s.open(Config{})
	s.add(3)
	s.drain(service.sealIfDue)
	s.rewrite(1, 2)
	_, _, err := service.Prove(t.Context(), s.events(1, 2))
	wantError(t, err, "seq 2 is not the event that was sealed")
}

// BenchmarkSeal seals one full seal of old events at a time. A million are 245.
func BenchmarkSeal(b *testing.B) {
	s := newSite(b, dbtest.SQLite(b))
	service := s.open(Config{})
	for b.Loop() {
		b.StopTimer()
		s.add(maxEvents)
		b.StartTimer()
		s.drain(service.sealIfDue)
	}
	b.ReportMetric(float64(b.N*maxEvents)/b.Elapsed().Seconds(), "events/s")
}
