package relay

import (
	"context"
	"crypto/rand"
	"crypto/sha256"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/gdi-portal/gdi-portal/portal/internal/base/actor"
	"github.com/gdi-portal/gdi-portal/portal/internal/base/audit"
	"github.com/gdi-portal/gdi-portal/portal/internal/base/fault"
	"github.com/gdi-portal/gdi-portal/portal/internal/base/ledger"
	"github.com/gdi-portal/gdi-portal/portal/internal/base/page"
	"github.com/gdi-portal/gdi-portal/store"
	"github.com/gdi-portal/gdi-portal/webhook"
)

const (
	allTypes = "*"
	// overlap is how long a replaced secret goes on signing beside the new one.
	overlap = 24 * time.Hour
)

// EndpointStatus says whether an endpoint is being sent events.
type EndpointStatus string

// The statuses of an endpoint.
const (
	Active EndpointStatus = "active"
	Paused EndpointStatus = "paused"
)

// Endpoint is a URL that is sent events.
type Endpoint struct {
	ID                      string
	URL                     string
	EventTypes              []string // a lone * stands for every type, later ones too
	Status                  EndpointStatus
	Failures                int
	FailingSince            *time.Time
	LastSuccessAt           *time.Time
	PausedAt                *time.Time
	PreviousSecretExpiresAt *time.Time // until then requests carry two signatures
	CreatedAt               time.Time
	// SecretTag tells one secret from another, and gives none away.
	SecretTag string
}

// ErrSecretReplaced refuses to replace a secret that is no longer the endpoint's.
var ErrSecretReplaced = fault.Conflict("the secret has been replaced already")

// EndpointWithSecret is the answer to a registration or a rotation.
type EndpointWithSecret struct {
	Endpoint
	Secret string // shown only this once
}

func (e endpoint) view(now time.Time) Endpoint {
	v := Endpoint{
		ID: e.ID, URL: e.URL, EventTypes: strings.Split(e.EventTypes, ","), Status: Active, CreatedAt: e.CreatedAt,
		Failures: e.Failures, FailingSince: e.FailingSince, LastSuccessAt: e.LastSuccessAt, PausedAt: e.PausedAt,
		SecretTag: e.secretTag(),
	}
	if e.PausedAt != nil {
		v.Status = Paused
	}
	if len(e.secrets(now)) > 1 {
		v.PreviousSecretExpiresAt = e.PreviousExpiresAt
	}
	return v
}

func (e endpoint) secrets(now time.Time) []string {
	if e.PreviousExpiresAt != nil && now.Before(*e.PreviousExpiresAt) {
		return []string{e.Secret, e.PreviousSecret}
	}
	return []string{e.Secret}
}

func (e endpoint) secretTag() string { return fmt.Sprintf("%.8x", sha256.Sum256([]byte(e.Secret))) }

// filter is the types that e takes, or nil for all.
func (e endpoint) filter() []string {
	if e.EventTypes == allTypes {
		return nil
	}
	return strings.Split(e.EventTypes, ",")
}

// Create registers a URL for the events from now on: those of the given types,
// or all if eventTypes is nil.
func (s *Service) Create(ctx context.Context, by actor.Actor, url string, eventTypes []string) (EndpointWithSecret, error) {
	if err := by.May(actor.CreateEndpoint); err != nil {
		return EndpointWithSecret{}, err
	}
	e := endpoint{EventTypes: allTypes, Secret: newSecret()}
	apply, err := s.settings(ctx, &url, eventTypes)
	if err != nil {
		return EndpointWithSecret{}, err
	}
	apply(&e)
	head, err := s.ledger.Head(ctx)
	if err != nil {
		return EndpointWithSecret{}, err
	}
	err = s.db.Write(ctx, func(tx *store.Tx) error {
		if err := tx.Lock(ctx, "endpoints"); err != nil {
			return err
		}
		if n, err := countEndpoints(ctx, tx); err != nil {
			return err
		} else if n >= MaxEndpoints {
			return fault.Conflict(fmt.Sprintf("there are already %d endpoints, which is the limit; delete one first", MaxEndpoints))
		}
		e.ID, e.CreatedAt, e.Seq = store.NewID(tx.Now()), tx.Now(), head.Seq
		if err := insertEndpoint(ctx, tx, e); err != nil {
			return err
		}
		return audit.Change(ctx, tx, by, audit.Act{Action: actor.CreateEndpoint, Target: e.ID})
	})
	if err != nil {
		return EndpointWithSecret{}, err
	}
	return EndpointWithSecret{e.view(e.CreatedAt), e.Secret}, nil
}

// Get returns one endpoint.
func (s *Service) Get(ctx context.Context, by actor.Actor, id string) (Endpoint, error) {
	if err := by.May(actor.ViewEndpoints); err != nil {
		return Endpoint{}, err
	}
	e, err := getEndpoint(ctx, s.db, id)
	return e.view(s.db.Now()), err
}

// List returns endpoints, newest first.
func (s *Service) List(ctx context.Context, by actor.Actor, r page.Request) (page.List[Endpoint], error) {
	if err := by.May(actor.ViewEndpoints); err != nil {
		return page.List[Endpoint]{}, err
	}
	return page.Read(r, func(e Endpoint) string { return e.ID }, func(before string, limit int) (list []Endpoint, err error) {
		rows, err := listEndpoints(ctx, s.db, before, limit)
		for _, e := range rows {
			list = append(list, e.view(s.db.Now()))
		}
		return list, err
	})
}

// Update changes whichever of url and eventTypes is not nil. Pending deliveries
// go to the new URL; the new types apply to events from now on.
func (s *Service) Update(ctx context.Context, by actor.Actor, id string, url *string, eventTypes []string) (Endpoint, error) {
	if err := by.May(actor.UpdateEndpoint); err != nil {
		return Endpoint{}, err
	}
	if _, err := getEndpoint(ctx, s.db, id); err != nil {
		return Endpoint{}, err
	}
	apply, err := s.settings(ctx, url, eventTypes)
	if err != nil {
		return Endpoint{}, err
	}
	head, err := s.ledger.Head(ctx)
	for behind := true; behind && err == nil; {
		behind, err = s.enqueue(ctx, id, head.Seq)
	}
	if err != nil {
		return Endpoint{}, err
	}
	err = s.change(ctx, id, func(tx *store.Tx, e *endpoint) error {
		before := *e
		apply(e)
		if fields := e.changedFrom(before); fields != nil {
			return audit.Change(ctx, tx, by, audit.Act{Action: actor.UpdateEndpoint, Target: e.ID, Fields: fields})
		}
		return nil
	})
	if err != nil {
		return Endpoint{}, err
	}
	return s.Get(ctx, by, id)
}

// changedFrom names the settings in which e differs from before.
func (e endpoint) changedFrom(before endpoint) (fields []string) {
	if e.URL != before.URL {
		fields = append(fields, "url")
	}
	if e.EventTypes != before.EventTypes {
		fields = append(fields, "event_types")
	}
	return fields
}

// Delete stops an endpoint for good. Its log is erased in the background.
func (s *Service) Delete(ctx context.Context, by actor.Actor, id string) error {
	if err := by.May(actor.DeleteEndpoint); err != nil {
		return err
	}
	return s.change(ctx, id, func(tx *store.Tx, e *endpoint) error {
		e.DeletedAt = new(tx.Now())
		if err := audit.Change(ctx, tx, by, audit.Act{Action: actor.DeleteEndpoint, Target: e.ID}); err != nil {
			return err
		}
		return s.queue.Wake(ctx, tx, e.ID)
	})
}

// RotateSecret gives an endpoint a new secret. The one it replaces signs too
// for 24 hours; any before that stops at once.
func (s *Service) RotateSecret(ctx context.Context, by actor.Actor, id string) (EndpointWithSecret, error) {
	return s.rotate(ctx, by, id, nil)
}

// ReplaceSecret is RotateSecret that is safe to repeat: unless secretTag is that
// of the secret in use, it returns ErrSecretReplaced.
func (s *Service) ReplaceSecret(ctx context.Context, by actor.Actor, id, secretTag string) (EndpointWithSecret, error) {
	return s.rotate(ctx, by, id, &secretTag)
}

func (s *Service) rotate(ctx context.Context, by actor.Actor, id string, secretTag *string) (rotated EndpointWithSecret, err error) {
	if err := by.May(actor.RotateEndpoint); err != nil {
		return rotated, err
	}
	err = s.change(ctx, id, func(tx *store.Tx, e *endpoint) error {
		if secretTag != nil && *secretTag != e.secretTag() {
			return ErrSecretReplaced
		}
		e.Secret, e.PreviousSecret, e.PreviousExpiresAt = newSecret(), e.Secret, new(tx.Now().Add(overlap))
		rotated = EndpointWithSecret{e.view(tx.Now()), e.Secret}
		return audit.Change(ctx, tx, by, audit.Act{Action: actor.RotateEndpoint, Target: e.ID})
	})
	return rotated, err
}

// Resume sends at once, each with a fresh schedule, the deliveries that are
// pending and those that failed since the endpoint last took an event. The
// endpoint need not be paused.
func (s *Service) Resume(ctx context.Context, by actor.Actor, id string) (resumed Endpoint, err error) {
	if err := by.May(actor.ResumeEndpoint); err != nil {
		return resumed, err
	}
	err = s.change(ctx, id, func(tx *store.Tx, e *endpoint) error {
		restarted, err := restartDeliveries(ctx, tx, e.ID)
		if err != nil {
			return err
		}
		if restarted > 0 || e.PausedAt != nil || e.Failures > 0 {
			if err := audit.Change(ctx, tx, by, audit.Act{Action: actor.ResumeEndpoint, Target: e.ID}); err != nil {
				return err
			}
		}
		if e.PausedAt != nil {
			s.ledger.Append(ctx, tx, ledger.Event{Type: ledger.EndpointResumed, Data: ledger.Data{EndpointID: e.ID}.By(by)})
		}
		e.PausedAt = nil
		e.forgetFailures()
		resumed = e.view(tx.Now())
		return s.wake(ctx, tx, e)
	})
	return resumed, err
}

// settings checks whichever of url and eventTypes is not nil, and returns what
// sets them. Its error names each one at fault.
func (s *Service) settings(ctx context.Context, url *string, eventTypes []string) (apply func(*endpoint), err error) {
	var faults []fault.Field
	var t target
	if url != nil {
		// An internal system may be registered before its name exists.
		if t, err = s.rules.parse(*url); err == nil && !t.exempt {
			ctx, cancel := context.WithTimeout(ctx, s.timeout)
			defer cancel()
			_, err = s.rules.resolve(ctx, t)
		}
		if err != nil {
			faults = append(faults, fault.Field{Name: "url", Message: err.Error()})
		}
	}
	var types string
	if eventTypes != nil {
		if types, err = joinTypes(eventTypes); err != nil {
			faults = append(faults, fault.Field{Name: "event_types", Message: err.Error()})
		}
	}
	if faults != nil {
		return nil, fault.Invalid(faults...)
	}
	return func(e *endpoint) {
		if url != nil {
			e.URL = t.url
		}
		if eventTypes != nil {
			e.EventTypes = types
		}
	}, nil
}

func joinTypes(given []string) (string, error) {
	var types []string
	for _, t := range given {
		t = strings.ToLower(strings.TrimSpace(t))
		if t != allTypes && t != webhook.PortalTest && !slices.Contains(ledger.Types(), t) {
			return "", fmt.Errorf("%.80q is not an event type; use * or any of %s", t, strings.Join(ledger.Types(), ", "))
		}
		if !slices.Contains(types, t) {
			types = append(types, t)
		}
	}
	switch {
	case len(types) == 0:
		return "", errors.New("an empty list would get no event; name some types, or * for all")
	case slices.Equal(types, []string{webhook.PortalTest}):
		return "", errors.New("webhook.test is sent only when you ask for it; name some other types, or * for all")
	case slices.Contains(types, allTypes):
		return allTypes, nil
	}
	return strings.Join(types, ","), nil
}

func newSecret() string { return "whsec_" + rand.Text() + rand.Text() }

// unlessGone drops the error of an endpoint that was deleted meanwhile.
func unlessGone(err error) error {
	if errors.Is(err, fault.ErrNotFound) {
		return nil
	}
	return err
}
