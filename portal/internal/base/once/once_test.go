package once

import (
	"context"
	"errors"
	"log/slog"
	"testing"
	"time"

	"github.com/gdi-portal/gdi-portal/internal/dbtest"
	"github.com/gdi-portal/gdi-portal/migrations"
	"github.com/gdi-portal/gdi-portal/portal/internal/base/jobs"
	"github.com/gdi-portal/gdi-portal/store"
)

func TestAFormIsDoneOnce(t *testing.T) {
	dbtest.Each(t, func(t *testing.T, cfg store.Config) {
		ctx, now := t.Context(), time.Now()
		cfg.Now = func() time.Time { return now }
		db, err := store.Open(ctx, cfg)
		if err != nil {
			t.Fatal(err)
		}
		defer db.Close()
		if err := migrations.Up(ctx, db); err != nil {
			t.Fatal(err)
		}
		forms := New(db, jobs.New(db, slog.New(slog.DiscardHandler)))
		// send's work answers with its own name.
		send := func(name string, form Form, done bool, wantReply string, wantErr error) {
			t.Helper()
			reply, err := forms.Do(ctx, form, func(context.Context) ([]byte, bool) { return []byte(name), done })
			if string(reply) != wantReply || !errors.Is(err, wantErr) {
				t.Errorf("%s: got %q, %v; want %q, %v", name, reply, err, wantReply, wantErr)
			}
		}

		form := Form{Content: "a", Sender: "ana"}
		send("refused", form, false, "refused", nil)
		left, leave := context.WithCancel(ctx)
		_, err = forms.Do(left, form, func(ctx context.Context) ([]byte, bool) {
			leave()
			return []byte("first"), ctx.Err() == nil
		})
		if err != nil {
			t.Fatal(err)
		}
		send("after the first sender left", form, true, "first", nil)
		send("by someone else", Form{Content: "a", Sender: "beto"}, true, "", ErrDone)
		send("changed", Form{Content: "b", Sender: "ana"}, true, "changed", nil)

		killed := Form{Content: "c", Sender: "ana"}
		if _, err := forms.claim(ctx, killed.id()); err != nil {
			t.Fatal(err)
		}
		now = now.Add(2 * time.Minute)
		send("after a kill", killed, true, "", ErrInterrupted)
		send("late", form, true, "", ErrDone)

		if _, err := forms.prune(ctx); err != nil {
			t.Fatal(err)
		}
		if sent, err := forms.find(ctx, form.id()); err != nil || sent.Reply != nil {
			t.Errorf("after pruning: %+v, %v; want the form without its reply", sent, err)
		}
	})
}
