package filing

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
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
	return s.viewOf(ctx, f)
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

// Only narrows a list of one citizen's filings. The zero Only lists them all.
type Only struct {
	ExternalID string
	Parents    bool // leaves out parts, which still come within their parents
}

// OfCitizen returns a page of a citizen's filings.
func (s *Service) OfCitizen(ctx context.Context, by actor.Actor, c citizen.Citizen, only Only, p page.Request) (page.List[Filing], error) {
	if err := audit.Look(ctx, s.db, by, audit.Act{Action: actor.ListFilings, CitizenID: c.ID}); err != nil {
		return page.List[Filing]{}, err
	}
	return s.listOf(ctx, c, only, p)
}

// Latest is OfCitizen with parts only within their parents. It is for other
// packages, which check and record their own actor.
func (s *Service) Latest(ctx context.Context, c citizen.Citizen, p page.Request) (page.List[Filing], error) {
	return s.listOf(ctx, c, Only{Parents: true}, p)
}

func (s *Service) listOf(ctx context.Context, c citizen.Citizen, only Only, p page.Request) (page.List[Filing], error) {
	condition, args := withExternalID(`true`, only.ExternalID)
	condition, args = ofCitizen(condition, args, c)
	if only.Parents {
		condition += ` AND parent_id = ''`
	}
	return page.Read(p, func(f Filing) string { return f.ID }, func(before string, limit int) ([]Filing, error) {
		rows, err := s.selectPage(ctx, before, limit, condition, args...)
		if err != nil {
			return nil, err
		}
		return s.views(ctx, rows...)
	})
}

// withExternalID starts the arguments of a condition for selectPage, and narrows
// it to an external ID if one is given.
func withExternalID(condition, id string) (string, []any) {
	if id = strings.TrimSpace(store.Text(id)); id == "" {
		return condition, nil
	}
	return narrow(condition, nil, `external_id <> '' AND external_id = $%d`, id)
}

// ofCitizen narrows a condition for selectPage to c's filings.
func ofCitizen(condition string, args []any, c citizen.Citizen) (string, []any) {
	return narrow(condition, args, `citizen_id IN ($%d)`, c.IDs)
}

// narrow adds to a condition for selectPage one that few filings meet, with %d for
// the number of its argument. It hides the first from the planner, which could
// otherwise take the index of a status that many have.
func narrow(condition string, args []any, few string, arg any) (string, []any) {
	return `CASE WHEN ` + condition + ` THEN true END AND ` + fmt.Sprintf(few, len(args)+3), append(slices.Clip(args), arg)
}

func (s *Service) viewOf(ctx context.Context, f *filing) (Filing, error) {
	views, err := s.views(ctx, f)
	if err != nil {
		return Filing{}, err
	}
	return views[0], nil
}

// views returns filings with their parts.
func (s *Service) views(ctx context.Context, rows ...*filing) ([]Filing, error) {
	var drafted []string
	for _, f := range rows {
		if f.DraftID != "" {
			drafted = append(drafted, f.ID)
		}
	}
	var parts []*filing
	if drafted != nil {
		var err error
		if parts, err = s.selectParts(ctx, drafted); err != nil {
			return nil, err
		}
	}
	filings := make([]Filing, len(rows))
	for i, f := range rows {
		filings[i] = f.view()
		for _, part := range parts {
			if part.ParentID == f.ID {
				filings[i].Parts = append(filings[i].Parts, part.view())
			}
		}
	}
	return filings, nil
}

// Overview is a filing as its operator sees it in a list.
type Overview struct {
	Filing
	Citizen       citizen.Named
	SignedTwiceAt *time.Time // when a second attempt, or its twin, got an official number. Nil once that is dismissed
	TwinID        string     // the filing that made the same request on the other side of a restore, if any
}

func (s *Service) overviews(ctx context.Context, filings ...*filing) ([]Overview, error) {
	ids := make([]string, len(filings))
	for i, f := range filings {
		ids[i] = f.CitizenID
	}
	names, err := s.cfg.Citizens.Names(ctx, ids)
	if err != nil {
		return nil, err
	}
	views, err := s.views(ctx, filings...)
	if err != nil {
		return nil, err
	}
	overviews := make([]Overview, len(filings))
	for i, f := range filings {
		overviews[i] = Overview{views[i], names[f.CitizenID], f.SignedTwiceAt, f.TwinID}
	}
	return overviews, nil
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
