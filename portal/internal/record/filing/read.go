package filing

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/gdi-portal/gdi-portal/portal/internal/base/actor"
	"github.com/gdi-portal/gdi-portal/portal/internal/base/audit"
	"github.com/gdi-portal/gdi-portal/portal/internal/base/fault"
	"github.com/gdi-portal/gdi-portal/portal/internal/base/gdiid"
	"github.com/gdi-portal/gdi-portal/portal/internal/base/page"
	"github.com/gdi-portal/gdi-portal/portal/internal/record/citizen"
	"github.com/gdi-portal/gdi-portal/store"
)

// Get returns a citizen's filing. Someone else's is fault.ErrNotFound.
func (s *Service) Get(ctx context.Context, by actor.Actor, c citizen.Citizen, id string) (Filing, error) {
	if err := by.MayFor(actor.ViewFiling, c.ID); err != nil {
		return Filing{}, err
	}
	f, err := s.Find(ctx, c, id)
	if err == nil {
		err = audit.Look(ctx, s.db, by, audit.Act{Action: actor.ViewFiling, CitizenID: c.ID, Target: f.ID})
	}
	if err != nil {
		return Filing{}, err
	}
	return f, nil
}

// Find is Get for other packages, which check and record their own actor.
func (s *Service) Find(ctx context.Context, c citizen.Citizen, id string) (Filing, error) {
	f, err := s.load(ctx, gdiid.Clean(id))
	if err != nil {
		return Filing{}, fault.OrNotFound(err)
	}
	if !slices.Contains(c.IDs, f.CitizenID) {
		return Filing{}, fault.ErrNotFound
	}
	views, err := s.views(ctx, f)
	if err != nil {
		return Filing{}, err
	}
	return views[0], nil
}

// OfDocument returns the citizen's filing that was signed as the given
// document, or fault.ErrNotFound. Like [Service.Find], it takes no actor.
func (s *Service) OfDocument(ctx context.Context, c citizen.Citizen, documentID string) (Filing, error) {
	signature, err := s.selectSignature(ctx, gdiid.Clean(documentID))
	if errors.Is(err, store.ErrNotFound) || err == nil && (signature.FilingID == nil || signature.Status != DocumentSigned) {
		return Filing{}, fault.ErrNotFound
	} else if err != nil {
		return Filing{}, err
	}
	return s.Find(ctx, c, *signature.FilingID)
}

// OfCitizen returns a page of a citizen's filings.
func (s *Service) OfCitizen(ctx context.Context, by actor.Actor, c citizen.Citizen, p page.Request) (page.List[Filing], error) {
	if err := audit.Look(ctx, s.db, by, audit.Act{Action: actor.ListFilings, CitizenID: c.ID}); err != nil {
		return page.List[Filing]{}, err
	}
	return s.Latest(ctx, c, p)
}

// Latest is OfCitizen for other packages, which check and record their own actor.
func (s *Service) Latest(ctx context.Context, c citizen.Citizen, p page.Request) (page.List[Filing], error) {
	return page.Read(p, func(f Filing) string { return f.ID }, func(before string, limit int) ([]Filing, error) {
		rows, err := s.selectPage(ctx, before, limit, `citizen_id IN ($3)`, c.IDs)
		if err != nil {
			return nil, err
		}
		return s.views(ctx, rows...)
	})
}

// views returns one citizen's filings, with the names of their representatives.
func (s *Service) views(ctx context.Context, rows ...*filing) ([]Filing, error) {
	filings, names := make([]Filing, len(rows)), map[string]string{}
	for i, f := range rows {
		if filings[i] = f.view(); f.FiledByKind != actor.KindRepresentative {
			continue
		}
		if _, ok := names[f.FiledByID]; !ok {
			c, err := s.cfg.Citizens.Find(ctx, f.FiledByID)
			if err != nil {
				return nil, err
			}
			names[f.FiledByID] = c.Person().Name
		}
		filings[i].Representative = names[f.FiledByID]
	}
	return filings, nil
}

// Overview is a filing as its operator sees it in a list.
type Overview struct {
	Filing
	Citizen       citizen.Named
	SignedTwiceAt *time.Time // when a second attempt got an official number. Nil once that is dismissed
}

func (s *Service) overviews(ctx context.Context, filings ...*filing) ([]Overview, error) {
	ids := make([]string, len(filings))
	for i, f := range filings {
		ids[i] = f.CitizenID
	}
	names, err := s.cfg.Citizens.Names(ctx, ids)
	overviews := make([]Overview, len(filings))
	for i, f := range filings {
		overviews[i] = Overview{f.view(), names[f.CitizenID], f.SignedTwiceAt}
	}
	return overviews, err
}

// Detail is all that its operator sees of a filing.
type Detail struct {
	Overview
	Actions     []Action // what resolve accepts as it stands
	Resolutions []Resolution
}

// Detail returns anyone's filing, to those who may search them all.
func (s *Service) Detail(ctx context.Context, by actor.Actor, id string) (Detail, error) {
	if err := by.May(actor.SearchFilings); err != nil {
		return Detail{}, err
	}
	d, err := s.detail(ctx, id)
	if err == nil {
		err = audit.Look(ctx, s.db, by, audit.Act{Action: actor.ViewFiling, CitizenID: d.CitizenID, Target: d.ID})
	}
	if err != nil {
		return Detail{}, err
	}
	return d, nil
}

func (s *Service) detail(ctx context.Context, id string) (Detail, error) {
	f, err := s.load(ctx, gdiid.Clean(id))
	if err != nil {
		return Detail{}, fault.OrNotFound(err)
	}
	overviews, err := s.overviews(ctx, f)
	if err != nil {
		return Detail{}, err
	}
	views, err := s.views(ctx, f)
	if err != nil {
		return Detail{}, err
	}
	overviews[0].Filing = views[0]
	resolutions, err := s.selectResolutions(ctx, f.ID)
	return Detail{overviews[0], f.actions(), resolutions}, err
}

// Counts are the filings that are not finished, or that a person should see.
type Counts struct {
	InProgress     int `db:"in_progress"` // under way, the held among them
	Held           int `db:"held"`        // waiting on a problem; they go on by themselves
	NeedsAttention int `db:"needs_attention"`
	SignedTwice    int `db:"signed_twice"` // with a second official number that nobody has dismissed
}
