// Package gateway is the only caller of GDI. Every request takes a slot of the
// municipality's budget, which all replicas share through the database, and
// what can be cached is.
//
// A call fails with a [*Busy] when it must wait for the budget, with a
// [*gdiclient.Error] when GDI failed, and otherwise for the database.
package gateway

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"log/slog"
	"strings"
	"sync/atomic"
	"time"

	"github.com/gdi-portal/gdi-portal/gdiclient"
	"github.com/gdi-portal/gdi-portal/portal/internal/base/jobs"
	"github.com/gdi-portal/gdi-portal/store"
)

// RequestTimeout is the longest that one request to GDI may take.
const RequestTimeout = 75 * time.Second

// Gateway calls GDI within its limits.
type Gateway struct {
	db     *store.DB
	log    *slog.Logger
	client *gdiclient.Client
	key    string // its fingerprint
	limit  int
	taking chan struct{}          // lets a crowd ask for slots one at a time
	seen   atomic.Pointer[budget] // as last read

	caller *jobs.Loop // runs callNext
	lines  []*Line    // in the order of their next turns; only caller touches it

	types     Cache[[]gdiclient.DocumentType]
	fields    Cache[[]gdiclient.Field]
	templates Cache[[]gdiclient.CaseTemplate]
	cases     Cache[[]gdiclient.Case]
	oneCase   Cache[gdiclient.Case]
	sharing   sharing
}

// New returns a gateway to the GDI at url that makes up to limit requests a minute.
func New(db *store.DB, log *slog.Logger, url, apiKey string, limit int) (*Gateway, error) {
	// The client never retries by itself: each try needs a slot, and a filing
	// must know of every send.
	client, err := gdiclient.New(url, apiKey, gdiclient.WithRetries(0), gdiclient.WithTimeout(RequestTimeout))
	if err != nil {
		return nil, err
	}
	g := &Gateway{db: db, log: log, client: client, key: fingerprint(apiKey), limit: limit, taking: make(chan struct{}, 1)}
	g.types.Now, g.fields.Now, g.templates.Now, g.cases.Now, g.oneCase.Now = db.Now, db.Now, db.Now, db.Now, db.Now
	return g, nil
}

// KeyFingerprint tells the API key in use from any other, and is safe to store.
func (g *Gateway) KeyFingerprint() string { return g.key }

func fingerprint(apiKey string) string {
	sum := sha256.Sum256([]byte("gdi-portal API key\n" + strings.TrimSpace(apiKey)))
	return hex.EncodeToString(sum[:8])
}

// Caller says on whose behalf a request is made.
type Caller struct {
	Lane Lane
	// Citizen is the X-Citizen-ID, on the routes that take one.
	Citizen string
}

// call makes one request in a slot of its own. announce, if not nil, runs
// once the slot is secured; its error calls the request off.
func call[T any](ctx context.Context, g *Gateway, c slotRequest, announce func() error, request func() (T, error)) (result T, err error) {
	slots, err := g.take(ctx, c)
	if err != nil {
		return result, err
	}
	if announce != nil {
		if err := announce(); err != nil {
			g.release(ctx, slots[0])
			return result, err
		}
	}
	result, err = request()
	return result, g.settle(ctx, slots[0], err)
}

// read is call for a request that is safe to repeat. When a person is waiting
// on it, a passing fault gets a second try; jobs have their own backoff.
func read[T any](ctx context.Context, g *Gateway, who Caller, request func() (T, error)) (T, error) {
	result, err := call(ctx, g, slotRequest{Caller: who}, nil, request)
	if who.Lane != Person || !Is(err, gdiclient.KindFault, gdiclient.KindNoReply) || ctx.Err() != nil {
		return result, err
	}
	again, againErr := call(ctx, g, slotRequest{Caller: who}, nil, request)
	if isBusy(againErr) {
		return result, err
	}
	return again, againErr
}
