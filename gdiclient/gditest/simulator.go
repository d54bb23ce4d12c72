// Package gditest simulates GDI's TAD API, its callbacks and the host that
// serves its PDFs, for testing and developing a portal.
//
// A [Simulator] is an [net/http.Handler] that keeps everything in memory. It
// serves the API under /api/v1/tad, presigned links under /storage/, and its
// own controls as JSON under /sim/. The controls ask for no key, so serve it
// on loopback only.
//
// A test makes things happen with methods such as [Simulator.Notify],
// [Simulator.FailNextSignatures] and [Simulator.Inject], waits for their
// effects with [Simulator.Flush], and asserts on [Simulator.State].
//
// The simulator follows GDI's documentation and a reading of its source. It
// was never compared with a live GDI; docs/simulator.md lists its guesses. It
// shares no code with the gdiclient and webhook packages, so that it can catch
// their mistakes.
package gditest

import (
	"cmp"
	"context"
	"crypto/rand"
	"log/slog"
	"net/http"
	"sync"
	"time"
)

// The credentials of a simulator whose [Config] names none.
const (
	DefaultAPIKey        = "sim-api-key"
	DefaultWebhookSecret = "sim-webhook-secret"
)

// Unlimited is a count that never runs out, or no rate limit. Any other
// negative number means the same.
const Unlimited = -1

const (
	municipalityName    = "Municipalidad del Sol"
	municipalityAcronym = "MSOL"
)

// Config sets up a [Simulator]. The zero value is usable.
type Config struct {
	// APIKey is the only X-API-Key accepted, until [Simulator.SetAPIKey].
	// Default: [DefaultAPIKey].
	APIKey string
	// WebhookSecret signs callbacks. Default: [DefaultWebhookSecret].
	WebhookSecret string
	// CallbackURL is where callbacks go. While it is empty they wait for
	// [Simulator.SetCallbackURL].
	CallbackURL string
	// RateLimit is the key's requests a minute. Default: 60. [Unlimited] also
	// lifts the limits on /citizens.
	RateLimit int
	// SigningDelay is how long a document stays queued. Default: no time.
	SigningDelay time.Duration
	// CaseDelay is how long a new case stays inactive. Default: 2 s. If
	// negative, cases are born active.
	CaseDelay time.Duration
	// LinkLifetime is how long a presigned link works, in whole seconds.
	// Default: 180 s.
	LinkLifetime time.Duration
	// PDFSize pads every PDF to this many bytes, if it is smaller.
	PDFSize int64
	// CallbackLinks adds to callbacks the dead links that servers up to 4.2.1 sent.
	CallbackLinks bool
	// OldGDI plays a server up to 3.17.0. It answers the /url route with a
	// plain-text 404, and gives each document of a case a pdf_url instead.
	OldGDI bool
	// Now is the clock, which may be frozen and may jump forward. It is called
	// from many goroutines. Default: [time.Now].
	Now func() time.Time
	// Transport carries callbacks. Default: direct connections.
	Transport http.RoundTripper
	// Logger gets a line for each API request and each try of a callback.
	// Default: no log.
	Logger *slog.Logger
}

// Simulator is one municipality's GDI. Its methods are safe for concurrent use.
//
// It drops connections by panicking with [http.ErrAbortHandler], so serve it
// with a real server, such as that of [net/http/httptest.NewServer].
type Simulator struct {
	cfg     Config
	mux     *http.ServeMux
	client  *http.Client
	linkKey []byte

	life    context.Context // ends with Close
	end     context.CancelFunc
	workers sync.WaitGroup

	mu        sync.Mutex // guards all below; taken through lock
	apiKey    string
	old       bool
	age, skew time.Duration
	schedule  schedule
	outbox    outbox
	limits    limits
	faults    faults
	signing   signingPlan

	citizens  map[string]*citizen // by ID
	byCountry map[string]*citizen
	documents map[string]*document
	cases     map[string]*caseFile
	keys      map[keyName]idempotencyKey
	history   history
}

// New starts a simulator with GDI's catalogue and no citizens. The caller must
// call [Simulator.Close].
func New(cfg Config) *Simulator {
	cfg.APIKey = cmp.Or(cfg.APIKey, DefaultAPIKey)
	cfg.WebhookSecret = cmp.Or(cfg.WebhookSecret, DefaultWebhookSecret)
	cfg.CaseDelay = cmp.Or(cfg.CaseDelay, 2*time.Second)
	cfg.LinkLifetime = cmp.Or(cfg.LinkLifetime, 180*time.Second).Truncate(time.Second)
	cfg.Logger = cmp.Or(cfg.Logger, slog.New(slog.DiscardHandler))
	if cfg.Now == nil {
		cfg.Now = time.Now
	}
	if cfg.Transport == nil {
		cfg.Transport = &http.Transport{MaxIdleConnsPerHost: maxDeliveries, IdleConnTimeout: time.Minute}
	}
	s := &Simulator{
		cfg: cfg,
		mux: http.NewServeMux(),
		client: &http.Client{
			Transport:     cfg.Transport,
			Timeout:       callbackTimeout,
			CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
		},
		linkKey:   []byte(rand.Text()),
		apiKey:    cfg.APIKey,
		old:       cfg.OldGDI,
		limits:    limits{windows: map[windowName]window{}},
		schedule:  schedule{wake: make(chan struct{}, 1)},
		outbox:    outbox{url: cfg.CallbackURL},
		citizens:  map[string]*citizen{},
		byCountry: map[string]*citizen{},
		documents: map[string]*document{},
		cases:     map[string]*caseFile{},
		keys:      map[keyName]idempotencyKey{},
		history:   history{downloads: map[string]int{}},
	}
	s.life, s.end = context.WithCancel(context.Background())
	s.SetRateLimit(cfg.RateLimit)
	s.mountAPI()
	s.mountControls()
	s.mux.HandleFunc("/storage/{id}/{name}", s.servePDF)
	s.workers.Go(s.runSchedule)
	return s
}

// Close stops signing and calling back, and ends the deliveries and delayed
// requests in progress, so call it before closing a server that waits for
// them. It may be called more than once.
func (s *Simulator) Close() {
	s.mu.Lock() // so that no delivery starts once Wait has begun
	s.end()
	s.mu.Unlock()
	s.workers.Wait()
	s.client.CloseIdleConnections()
}

// ServeHTTP serves the API, the presigned links and the controls.
func (s *Simulator) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	s.lock()
	date := s.shownTime()
	s.mu.Unlock()
	w.Header().Set("Date", date.Format(http.TimeFormat))
	s.mux.ServeHTTP(w, r)
}

// countdown is how many more times something is to happen; negative is for ever.
type countdown int

// take reports whether it happens this time.
func (c *countdown) take() bool {
	if *c > 0 {
		*c--
		return true
	}
	return *c < 0
}
