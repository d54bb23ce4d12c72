package filing

import (
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/gdi-portal/gdi-portal/portal/internal/citizen"
	"github.com/gdi-portal/gdi-portal/portal/internal/fault"
	"github.com/gdi-portal/gdi-portal/portal/internal/gateway"
	"github.com/gdi-portal/gdi-portal/portal/internal/page"
	"github.com/gdi-portal/gdi-portal/store"
)

// Get returns a citizen's filing. Someone else's is fault.ErrNotFound.
func (s *Service) Get(ctx context.Context, c citizen.Citizen, id string) (Filing, error) {
	f, err := s.load(ctx, gateway.ID(id))
	if err != nil {
		return Filing{}, fault.OrNotFound(err)
	}
	if !slices.Contains(c.IDs, f.CitizenID) {
		return Filing{}, fault.ErrNotFound
	}
	return f.view(), nil
}

// OfDocument returns the citizen's filing that was signed as the given
// document, or fault.ErrNotFound.
func (s *Service) OfDocument(ctx context.Context, c citizen.Citizen, documentID string) (Filing, error) {
	signature, err := s.selectSignature(ctx, gateway.ID(documentID))
	if errors.Is(err, store.ErrNotFound) || err == nil && (signature.FilingID == nil || signature.Status != Signed) {
		return Filing{}, fault.ErrNotFound
	} else if err != nil {
		return Filing{}, err
	}
	return s.Get(ctx, c, *signature.FilingID)
}

// OfCitizen returns a page of a citizen's filings.
func (s *Service) OfCitizen(ctx context.Context, c citizen.Citizen, p page.Request) (page.List[Filing], error) {
	return s.page(ctx, p, "citizen_id", c.IDs)
}

// List returns a page of everyone's filings, of one status or, if it is empty,
// of all. needs_attention takes in signed filings whose case needs it, and
// "held" is those that wait on a problem and will go on by themselves.
func (s *Service) List(ctx context.Context, status string, p page.Request) (page.List[Filing], error) {
	switch status = strings.ToLower(strings.TrimSpace(status)); status {
	case "":
		return s.page(ctx, p, "status", []string{Pending, Signing, Signed, Refused, NeedsAttention, Abandoned})
	case NeedsAttention:
		return s.page(ctx, p, "standing", []string{attention})
	case held:
		return s.page(ctx, p, "standing", []string{held})
	case Pending, Signing, Signed, Refused, Abandoned:
		return s.page(ctx, p, "status", []string{status})
	}
	return page.List[Filing]{}, fault.InvalidField("status", "must be pending, signing, signed, refused, needs_attention, abandoned or held")
}

func (s *Service) page(ctx context.Context, p page.Request, column string, values []string) (page.List[Filing], error) {
	return page.Read(p, func(f Filing) string { return f.ID }, func(before string, limit int) ([]Filing, error) {
		filings, err := s.selectPage(ctx, column, values, before, limit)
		views := make([]Filing, len(filings))
		for i, f := range filings {
			views[i] = f.view()
		}
		return views, err
	})
}

// Detail is a filing as its operator sees it.
type Detail struct {
	Filing
	Actions     []string     `json:"actions" nullable:"false" doc:"What resolve accepts as it stands."`
	Resolutions []Resolution `json:"resolutions" nullable:"false"`
}

// Detail returns anyone's filing.
func (s *Service) Detail(ctx context.Context, id string) (Detail, error) {
	f, err := s.load(ctx, gateway.ID(id))
	if err != nil {
		return Detail{}, fault.OrNotFound(err)
	}
	resolutions, err := s.selectResolutions(ctx, f.ID)
	return Detail{f.view(), append([]string{}, f.actions()...), append([]Resolution{}, resolutions...)}, err
}

// Counts are the filings that are not finished.
type Counts struct {
	InProgress     int `db:"in_progress" json:"in_progress" doc:"Under way, the held among them."`
	Held           int `db:"held" json:"held" doc:"Waiting on a problem; they go on by themselves."`
	NeedsAttention int `db:"needs_attention" json:"needs_attention"`
}
