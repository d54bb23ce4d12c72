package main

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/gdi-portal/gdi-portal/gdiclient/gditest"
	"github.com/gdi-portal/gdi-portal/internal/rig"
)

// batch is how many notices are sent between waits for the portal to catch up.
const batch = 200

// notify plays the clerks. Besides new notices, they repeat old ones and send
// them to a second citizen, and GDI sends old callbacks again.
func (r *run) notify(ctx context.Context) error {
	d := r.dice(1)
	citizens, err := rig.AddCitizens(r.gdi.Simulator, r.citizens)
	if err != nil {
		return err
	}
	var (
		sent []gditest.Notice
		due  time.Time
	)
	for i := range r.callbacks {
		if i%batch == 0 {
			if err := r.catchUp(ctx); err != nil {
				return err
			}
			due = time.Now()
		}
		due = due.Add(r.storm / time.Duration(r.callbacks))
		rig.Sleep(ctx, time.Until(due))
		n := gditest.Notice{Citizen: pick(d, citizens...), Nulls: d.oneIn(50)}
		switch kind := d.IntN(20); {
		case kind == 0:
			n.Documents = make([]gditest.NoticeDocument, 2+d.IntN(3))
		case kind == 1 && i > 0:
			n = pick(d, sent...)
		case kind == 2 && i > 0:
			n = pick(d, sent...)
			n.Citizen = pick(d, citizens...)
		case kind == 3 && i > 0:
			err = r.gdi.Redeliver(pick(d, sent...).CallbackID)
		}
		if err == nil {
			n, err = r.gdi.Notify(n)
		}
		if err != nil {
			return err
		}
		sent = append(sent, n)
		r.notified.Add(1)
	}
	return nil
}

// catchUp waits until GDI has tried all that is due and some process is alive.
// Without it a slow machine would pile callbacks up, or spend their eight tries.
func (r *run) catchUp(ctx context.Context) error {
	if _, err := r.gdi.Flush(ctx); err != nil {
		return err
	}
	return rig.Await(ctx, 3*time.Minute, "a process to be alive", func(ctx context.Context) (bool, error) {
		return r.portals.Next().Answers(ctx, "/healthz"), nil
	})
}

// errand is one filing that the run wants made. Its reference is its own, and
// is also its Idempotency-Key and the reference of its case.
type errand struct {
	reference, citizen string
	newCase            bool
	form               *rig.Form // nil for one that is filed by the API
	filingID           string
}

// file plays the municipality's backend, and citizens in the pages.
func (r *run) file(ctx context.Context) error {
	d := r.dice(2)
	filers, err := rig.AddCitizens(r.gdi.Simulator, r.filers)
	if err != nil {
		return err
	}
	r.errands = make([]errand, r.filings)
	group, ctx := errgroup.WithContext(ctx)
	for i := range r.errands {
		if r.pace(ctx, i, r.filings) != nil {
			break
		}
		r.errands[i] = errand{reference: referenceOf(i), citizen: filers[i*r.filers/r.filings].ID, newCase: d.oneIn(2)}
		if e := &r.errands[i]; byForm(i) {
			e.form, e.newCase = newForm(i, e.citizen), true
		}
		// More than one is a sender who missed the reply, and asks again.
		submissions := 1 + d.IntN(2)
		group.Go(func() (err error) {
			for ; submissions > 0 && err == nil; submissions-- {
				err = r.submit(ctx, &r.errands[i])
			}
			return err
		})
	}
	return group.Wait()
}

// submit tries one replica after another until the filing is accepted.
func (r *run) submit(ctx context.Context, e *errand) error {
	var last error
	err := rig.Await(ctx, 2*time.Minute, e.reference+" to be accepted", func(ctx context.Context) (bool, error) {
		var f rig.Filing
		if e.form != nil {
			f.ID, last = e.form.Send(ctx, r.portals.Next())
		} else {
			f, last = r.portals.Next().File(ctx, e.citizen, e.reference, rig.FilingBody(e.reference, e.newCase))
		}
		if refusal, ok := errors.AsType[*rig.StatusError](last); ok && refusal.Status < http.StatusInternalServerError {
			return false, errors.New("a good filing was refused")
		} else if last != nil {
			rig.Sleep(ctx, 200*time.Millisecond)
			return false, ctx.Err()
		}
		if e.filingID != "" && e.filingID != f.ID {
			return false, fmt.Errorf("one Idempotency-Key or draft made two filings: %s and %s", e.filingID, f.ID)
		}
		e.filingID = f.ID
		return true, nil
	})
	if err != nil {
		return errors.Join(err, last)
	}
	return nil
}
