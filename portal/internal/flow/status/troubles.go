package status

import (
	"context"
	"time"

	"github.com/gdi-portal/gdi-portal/gdiclient"
	"github.com/gdi-portal/gdi-portal/portal/internal/base/gateway"
	"github.com/gdi-portal/gdi-portal/portal/internal/base/seal"
	"github.com/gdi-portal/gdi-portal/portal/internal/base/tally"
	"github.com/gdi-portal/gdi-portal/portal/internal/flow/alert"
	"github.com/gdi-portal/gdi-portal/portal/internal/flow/backup"
	"github.com/gdi-portal/gdi-portal/portal/internal/flow/intake"
	"github.com/gdi-portal/gdi-portal/portal/internal/flow/relay"
	"github.com/gdi-portal/gdi-portal/portal/internal/record/pdf"
	"github.com/gdi-portal/gdi-portal/portal/internal/record/procedure"
)

const (
	// Work that goes on by itself is a concern only once it has waited this long.
	callbackWait = 10 * time.Minute
	mailWait     = 10 * time.Minute
	stampWait    = 10 * time.Minute
	gdiWait      = 30 * time.Minute
	// recent is how long a failure that loses no notice, and that nothing will mend, stays a concern.
	recent = 24 * time.Hour
	// readyTimeout is when a database that does not take a write counts as refusing it.
	readyTimeout = 3 * time.Second
)

// troubles are the tallies that concerns are made from.
type troubles struct {
	cannotReceive, signaturesRefused, sandboxFailed tally.Tally
	callbacksInvalid, callbacksStuck, longGaps      tally.Tally
	keyRefused, gdiFailing                          tally.Tally
	pdfHostFailing, archiveFailing                  tally.Tally
	signedTwice, filingsUndecided, filingsHeld      tally.Tally
	registrationsHeld, registrationsRefused         tally.Tally
	proceduresOutdated                              tally.Tally
	mailFailing, mailUndelivered                    tally.Tally
	sealingStopped, stampsFailing                   tally.Tally
	certificateExpiring, calendarUnconfirmed        tally.Tally
	relay                                           relay.Trouble
	backups                                         backup.Standing
}

// troubleQueries fill in those of t that the report does not already tell.
func (r *Reader) troubleQueries(ctx context.Context, t *troubles) []func() error {
	ago := func(d time.Duration) time.Time { return r.DB.Now().Add(-d) }
	return []func() error{
		func() (err error) { t.longGaps, err = r.Intake.LongGaps(ctx); return },
		func() (err error) { t.archiveFailing, err = r.PDFs.ArchiveFailing(ctx); return },
		func() (err error) { t.signedTwice, err = r.Filings.Doubled(ctx); return },
		func() (err error) { t.filingsUndecided, err = r.Filings.Undecided(ctx); return },
		func() (err error) { t.filingsHeld, err = r.Filings.HeldSince(ctx, ago(gdiWait)); return },
		func() (err error) { t.registrationsHeld, err = r.Citizens.UnsyncedSince(ctx, ago(gdiWait)); return },
		func() (err error) { t.registrationsRefused, err = r.Citizens.RefusedAfter(ctx, ago(recent)); return },
		func() (err error) { t.proceduresOutdated, err = procedure.Outdated(ctx, r.DB); return },
		func() (err error) { t.mailFailing, err = alert.FailingSince(ctx, r.DB, ago(mailWait)); return },
		func() (err error) { t.mailUndelivered, err = alert.FailedAfter(ctx, r.DB, ago(recent)); return },
		func() (err error) { t.relay, err = r.Relay.Trouble(ctx); return },
		func() error {
			standing, err := r.Seals.Standing(ctx)
			t.noteSeals(standing, r.DB.Now())
			return err
		},
		func() error {
			law, err := r.Calendar.Law(ctx)
			t.calendarUnconfirmed.Count = len(law.ToConfirm(r.Calendar.Today()))
			return err
		},
		func() error {
			ctx, cancel := context.WithTimeout(ctx, readyTimeout)
			defer cancel()
			if !r.Intake.ReadyNow(ctx) {
				t.cannotReceive.Count = 1
			}
			return nil
		},
	}
}

func (t *troubles) noteGDI(last *gateway.Failure) {
	switch {
	case last == nil || !last.Ongoing:
	case last.Kind == string(gdiclient.KindUnauthorized):
		t.keyRefused = tally.Tally{Count: 1, Since: last.Since}
	default:
		t.gdiFailing = tally.Tally{Count: 1, Since: last.Since}
	}
}

func (t *troubles) notePDFHost(last *pdf.HostFailure) {
	if last != nil && last.Ongoing {
		t.pdfHostFailing = tally.Tally{Count: 1, Since: last.Since}
	}
}

func (t *troubles) noteSeals(s seal.Standing, now time.Time) {
	if f := s.SealingFailure; f != nil {
		t.sealingStopped = tally.Tally{Count: 1, Since: f.Since}
	}
	if f := s.StampingFailure; f != nil && now.Sub(f.Since) > stampWait {
		t.stampsFailing = tally.Tally{Count: s.Unstamped, Since: f.Since}
	}
	if from := s.CertificateExpiresAt.Add(-seal.RenewWithin); now.After(from) {
		t.certificateExpiring = tally.Tally{Count: 1, Since: from}
	}
}

func (t *troubles) noteReceiving(s intake.Status, now time.Time) {
	if at := s.OldestInvalidAt; at != nil {
		t.callbacksInvalid = tally.Tally{Count: s.Invalid, Since: *at}
	}
	if at := s.OldestPendingAt; at != nil && now.Sub(*at) > callbackWait {
		t.callbacksStuck = tally.Tally{Count: s.Pending, Since: *at}
	}
	if s.LastTest != nil && !s.LastTest.OK() {
		t.sandboxFailed = tally.Tally{Count: 1, Since: s.LastTest.At}
	}
	for _, r := range s.Refusals {
		// Anyone can send an unsigned request; a signed one that is refused may be GDI's.
		if r.Cause != intake.CauseMissing && !r.Dismissed && r.LastAt.After(t.signaturesRefused.Since) {
			t.signaturesRefused = tally.Tally{Count: 1, Since: r.LastAt}
		}
	}
}
