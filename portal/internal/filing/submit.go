package filing

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"io"
	"slices"
	"strings"

	"github.com/gdi-portal/gdi-portal/portal/internal/fault"
	"github.com/gdi-portal/gdi-portal/store"
)

// Submit checks and stores a filing, given as the JSON of a [Request], and
// returns without waiting for GDI. With a clientKey, the same request from the
// same citizen returns the filing that it made before, and any other is a 409
// fault. size is the body's, or -1 if unknown.
func (s *Service) Submit(ctx context.Context, who, clientKey string, body io.Reader, size int64) (Filing, error) {
	if clientKey = strings.TrimSpace(clientKey); len(clientKey) > 255 {
		return Filing{}, fault.InvalidField("Idempotency-Key", "must have at most 255 characters")
	}
	raw, release, err := s.receive(ctx, body, size)
	if err != nil {
		return Filing{}, err
	}
	defer release()
	r, bad, err := parse(raw)
	if err != nil {
		return Filing{}, err
	}
	// Before the catalogue is consulted: a repeat must not depend on it.
	sum, err := r.sha256()
	if err != nil {
		return Filing{}, err
	}
	if clientKey != "" && bad == nil {
		if earlier, err := s.repeat(ctx, who, clientKey, sum); !errors.Is(err, store.ErrNotFound) {
			return earlier, err
		}
	}
	for _, field := range s.checkCatalog(ctx, &r) {
		bad.add(field.Name, "%s", field.Message)
	}
	if bad != nil {
		return Filing{}, bad.err()
	}

	c, err := s.cfg.Citizens.Ensure(ctx, who)
	if err != nil {
		return Filing{}, err
	}
	f := s.newFiling(c.ID, r, sum)
	added, err := s.keep(ctx, f, clientKey, r)
	if err != nil {
		return Filing{}, err
	} else if !added {
		return s.repeat(ctx, who, clientKey, sum)
	}
	return f.view(), nil
}

// repeat returns the filing that was made with a caller's key, or store.ErrNotFound.
func (s *Service) repeat(ctx context.Context, who, clientKey, sum string) (Filing, error) {
	f, err := s.loadBy(ctx, "client_key", clientKey)
	if err != nil {
		return Filing{}, err
	}
	c, err := s.cfg.Citizens.Find(ctx, who)
	if err != nil {
		return Filing{}, err
	}
	if f.RequestSHA256 != sum || !slices.Contains(c.IDs, f.CitizenID) {
		return Filing{}, fault.Conflict("this Idempotency-Key was used for another request")
	}
	return f.view(), nil
}

// sha256 is the same for requests that differ only in how their JSON is laid out.
func (r Request) sha256() (string, error) {
	document, _, err := r.document()
	if err != nil {
		return "", err
	}
	sum := sha256.New()
	if _, err := io.Copy(sum, document); err != nil {
		return "", err
	}
	err = json.NewEncoder(sum).Encode(Request{CaseID: r.CaseID, NewCase: r.NewCase})
	return hex.EncodeToString(sum.Sum(nil)), err
}

func (s *Service) newFiling(citizenID string, r Request, sum string) *filing {
	now := s.db.Now()
	f := &filing{
		ID: store.NewID(now), CitizenID: citizenID, RequestSHA256: sum, DocumentType: r.DocumentTypeAcronym, Reference: r.Reference,
		CreatedAt: now, Status: Pending, Deadline: now.Add(patience), NextAt: now,
	}
	f.attempts = []*attempt{{FilingID: f.ID, Number: 1, Status: Pending}}
	if r.CaseID != "" {
		f.CaseStatus, f.CaseID = CaseWaiting, r.CaseID
	} else if r.NewCase != nil {
		f.CaseStatus, f.CaseTemplateID, f.CaseReference = CaseOpening, r.NewCase.CaseTemplateID, r.NewCase.Reference
	}
	return f
}
