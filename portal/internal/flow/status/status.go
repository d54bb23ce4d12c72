// Package status gathers how the portal stands, for the API, the console and
// the metrics alike. It alone decides what is a concern. All of it but
// [CannotReceive] comes from the database, so any replica answers for all.
package status

import (
	"context"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/gdi-portal/gdi-portal/portal/internal/base/actor"
	"github.com/gdi-portal/gdi-portal/portal/internal/base/fault"
	"github.com/gdi-portal/gdi-portal/portal/internal/base/gateway"
	"github.com/gdi-portal/gdi-portal/portal/internal/base/ledger"
	"github.com/gdi-portal/gdi-portal/portal/internal/base/seal"
	"github.com/gdi-portal/gdi-portal/portal/internal/flow/backup"
	"github.com/gdi-portal/gdi-portal/portal/internal/flow/intake"
	"github.com/gdi-portal/gdi-portal/portal/internal/flow/relay"
	"github.com/gdi-portal/gdi-portal/portal/internal/record/calendar"
	"github.com/gdi-portal/gdi-portal/portal/internal/record/citizen"
	"github.com/gdi-portal/gdi-portal/portal/internal/record/filing"
	"github.com/gdi-portal/gdi-portal/portal/internal/record/pdf"
	"github.com/gdi-portal/gdi-portal/store"
)

// queriesAtOnce leaves most of the connections to callbacks and people.
const queriesAtOnce = 3

// Reader is what a report is read from.
type Reader struct {
	DB       *store.DB
	Intake   *intake.Service
	Gateway  *gateway.Gateway
	Calendar *calendar.Service
	Citizens *citizen.Service
	Filings  *filing.Service
	PDFs     *pdf.Service
	Relay    *relay.Service
	Ledger   *ledger.Ledger
	Seals    *seal.Service
	// BackupMaxAge is zero if the age of the last backup is not watched.
	BackupMaxAge time.Duration
}

// Report is how the portal stands.
type Report struct {
	Concerns           []Concern // what a person should see to, the gravest first. Empty when all is well
	Backlogs           Backlogs
	Budget             gateway.Budget
	LastGDIFailure     *gateway.Failure
	LastPDFHostFailure *pdf.HostFailure
	Filings            filing.Counts
	Deliveries         relay.Backlog
	LastCallbackAt     *time.Time
	LastWebhookTest    *intake.Sandbox // nil if the sandbox test has never been run
	InvalidCallbacks   int
	RefusedSignatures  []intake.Refusal
	Gaps               []intake.Gap // the latest 50 times in which no callback could be received, newest first
	LedgerHead         ledger.Head
	Backups            backup.Standing
}

// Backlogs count the work that is waiting.
type Backlogs struct {
	Callbacks int   // kept, and yet to be applied
	Citizens  int   // of whom GDI has yet to be told or asked
	Archive   int64 // PDFs yet to be copied; during a burst, an upper bound
}

// Read returns the report. Its cost follows the work waiting, not what is stored.
func (r *Reader) Read(ctx context.Context, by actor.Actor) (report Report, err error) {
	if err := by.May(actor.ViewStatus); err != nil {
		return report, err
	}
	var receiving intake.Status
	var found troubles
	err = runAll(ctx, append(r.troubleQueries(ctx, &found),
		func() (err error) { receiving, err = r.Intake.Status(ctx); return },
		func() (err error) { report.Budget, report.LastGDIFailure, err = r.Gateway.Status(ctx); return },
		func() (err error) { report.Backlogs.Citizens, err = r.Citizens.Backlog(ctx); return },
		func() (err error) { report.Backlogs.Archive, err = r.PDFs.Backlog(ctx); return },
		func() (err error) { report.LastPDFHostFailure, err = r.PDFs.HostFailure(ctx); return },
		func() (err error) { report.Filings, err = r.Filings.Counts(ctx); return },
		func() (err error) { report.Deliveries, err = r.Relay.Status(ctx); return },
		func() (err error) { report.LedgerHead, err = r.Ledger.Head(ctx); return },
		func() (err error) { report.Backups, err = backup.ReadStanding(ctx, r.DB, r.BackupMaxAge); return },
	))
	report.Backlogs.Callbacks, report.InvalidCallbacks, report.LastCallbackAt = receiving.Pending, receiving.Invalid, receiving.LastCallbackAt
	report.LastWebhookTest = receiving.LastTest
	report.RefusedSignatures = receiving.Refusals
	report.Gaps = receiving.Gaps
	found.noteReceiving(receiving, r.DB.Now())
	found.noteGDI(report.LastGDIFailure)
	found.notePDFHost(report.LastPDFHostFailure)
	found.backups = report.Backups
	report.Concerns = found.concerns()
	return report, err
}

// runAll returns the first error of queries, which it runs a few at a time.
func runAll(ctx context.Context, queries []func() error) error {
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(queriesAtOnce)
	for _, run := range queries {
		group.Go(func() (err error) {
			defer fault.Recover(&err)
			if ctx.Err() != nil { // the database has failed one already, or the caller has left
				return ctx.Err()
			}
			return run()
		})
	}
	return group.Wait()
}
