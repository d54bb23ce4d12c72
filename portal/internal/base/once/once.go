// Package once makes a form safe to send twice, as a double click does. The
// first send does the work. The others wait for it, on any replica, and get the
// same reply, so it does not matter which of them the browser keeps.
//
// A reply may hold a secret that is stored nowhere else. It is kept for a
// minute, encrypted with a key that only the sender can give.
package once

import (
	"context"
	"crypto/aes"
	"crypto/cipher"
	"crypto/sha256"
	"errors"
	"fmt"
	"time"

	"github.com/gdi-portal/gdi-portal/portal/internal/base/jobs"
	"github.com/gdi-portal/gdi-portal/store"
)

const (
	// replyLife covers a double click on a slow line, and not a later reload.
	replyLife = time.Minute
	// formLife is how long a form is known to have been sent.
	formLife = 30 * 24 * time.Hour
	// workTimeout bounds the work, and so the wait of those who repeat it.
	workTimeout = 90 * time.Second
	// recordTimeout is for storing how the work ended.
	recordTimeout = 5 * time.Second
	pollInterval  = 50 * time.Millisecond
)

// Why a repeated form gets no reply.
var (
	ErrDone        = errors.New("the form was sent before, and its reply is no longer given")
	ErrInterrupted = errors.New("the form was sent before, and how that ended is not known")
)

// Form identifies one filling-in of a form.
type Form struct {
	// Content is where it was sent and all its fields, one of which is random.
	Content string
	// Sender is a secret of whoever sent it, such as their session. Nobody else gets the reply.
	Sender string
}

func (f Form) id() string { return fmt.Sprintf("%x", sha256.Sum256([]byte("id\n"+f.Content))) }

func (f Form) cipher() (cipher.AEAD, error) {
	key := sha256.Sum256([]byte("key\n" + f.Sender + "\n" + f.Content))
	block, err := aes.NewCipher(key[:])
	if err != nil {
		return nil, err
	}
	return cipher.NewGCMWithRandomNonce(block)
}

// Work does what a form asks. done is false if it changed nothing, and the form
// may then be sent again.
type Work func(ctx context.Context) (reply []byte, done bool)

// Forms remembers which forms were sent.
type Forms struct{ db *store.DB }

// New returns the forms kept in db, and declares their upkeep to runner.
func New(db *store.DB, runner *jobs.Runner) *Forms {
	f := &Forms{db}
	runner.Loop("sent forms", replyLife, f.prune)
	return f
}

// Do runs work unless form was sent before, and returns the reply of whichever
// send ran it. Work goes on when ctx ends: a second click cancels the first request.
func (f *Forms) Do(ctx context.Context, form Form, work Work) (reply []byte, err error) {
	aead, err := form.cipher()
	if err != nil {
		return nil, err
	}
	id, detached := form.id(), context.WithoutCancel(ctx)
	for {
		if first, err := f.claim(detached, id); err != nil {
			return nil, err
		} else if first {
			return f.run(detached, id, aead, work)
		}
		reply, err = f.await(ctx, id, aead)
		if !errors.Is(err, store.ErrNotFound) { // not found: the earlier send changed nothing
			return reply, err
		}
	}
}

// run returns the reply even beside an error, which is then the failure to record it.
func (f *Forms) run(ctx context.Context, id string, aead cipher.AEAD, work Work) ([]byte, error) {
	workCtx, cancel := context.WithTimeout(ctx, workTimeout)
	defer cancel()
	reply, done := work(workCtx)
	ctx, cancel = context.WithTimeout(ctx, recordTimeout)
	defer cancel()
	if !done {
		return reply, f.release(ctx, id)
	}
	return reply, f.answer(ctx, id, aead.Seal(nil, nil, reply, nil))
}

// await returns the reply to an earlier send, once there is one.
func (f *Forms) await(ctx context.Context, id string, aead cipher.AEAD) ([]byte, error) {
	for {
		sent, err := f.find(ctx, id)
		switch now := f.db.Now(); {
		case err != nil:
			return nil, err
		case sent.AnsweredAt != nil:
			reply, err := aead.Open(nil, nil, sent.Reply, nil)
			if err != nil || now.Sub(*sent.AnsweredAt) >= replyLife { // erased, another sender's, or too old
				return nil, ErrDone
			}
			return reply, nil
		case now.Sub(sent.SentAt) > workTimeout+recordTimeout:
			return nil, ErrInterrupted
		}
		select {
		case <-ctx.Done():
			return nil, ctx.Err()
		case <-time.After(pollInterval):
		}
	}
}
