package filing

import (
	"cmp"
	"context"

	"github.com/gdi-portal/gdi-portal/gdiclient"
	"github.com/gdi-portal/gdi-portal/portal/internal/base/gdiid"
	"github.com/gdi-portal/gdi-portal/portal/internal/record/citizen"
	"github.com/gdi-portal/gdi-portal/store"
)

// send submits the current attempt. Every send of one attempt has the same key,
// citizen and bytes, and the API key of any unanswered one, so GDI takes them for one.
func (s *Service) send(ctx context.Context, seen *filing) error {
	number, apiKey := seen.current().Number, s.cfg.Gateway.KeyFingerprint()
	sendable := func(f *filing) bool { return f.Status == Pending && f.current().Number == number }
	instead := func(edit func(*filing)) error {
		return s.change(ctx, seen.ID, func(f *filing) error {
			if !sendable(f) {
				return errOvertaken
			}
			edit(f)
			return nil
		})
	}
	if p, unsafe := seen.unsafeToSend(apiKey); unsafe {
		return instead(func(f *filing) { f.escalate(p) })
	}

	c, err := s.cfg.Citizens.Find(ctx, seen.CitizenID)
	if err != nil {
		return err
	}
	seen.GDICitizen = cmp.Or(seen.GDICitizen, c.GDIRef())
	switch {
	case seen.GDICitizen == "" && c.Stranger:
		return instead(func(f *filing) { f.refuse(problem{code: NotFoundAtGDI, message: "GDI does not know the citizen"}) })
	case seen.GDICitizen == "", c.SyncStatus == citizen.SyncPending && !seen.anyLive():
		if err := s.cfg.Citizens.Prioritize(ctx, c); err != nil {
			return err
		}
		return instead(func(f *filing) { f.awaitRegistration(c.SyncError) })
	}

	body, err := s.OpenContent(ctx, seen.ID)
	if err != nil {
		s.log.ErrorContext(ctx, "cannot read a filing's content", "filing_id", seen.ID, "error", err)
		return instead(func(f *filing) {
			f.hold(setback{problem: problem{code: ContentUnreadable, message: "its content cannot be read; replicas need a shared disk or PORTAL_BLOB_URL"}})
		})
	}
	defer body.Close()

	announced := false
	accepted, err := s.cfg.Gateway.CreateDocument(ctx, seen.caller(), seen.key(), body.SectionReader, func() error {
		announced = true
		return s.change(ctx, seen.ID, func(f *filing) error {
			if _, unsafe := f.unsafeToSend(apiKey); unsafe || !sendable(f) || f.GDICitizen != "" && f.GDICitizen != seen.GDICitizen {
				return errOvertaken
			}
			f.GDICitizen, f.current().KeyFingerprint = seen.GDICitizen, apiKey
			f.current().Unanswered++
			return nil
		})
	})
	if err == nil {
		return s.accepted(ctx, seen.ID, number, accepted)
	}
	b, ok := setbackOf(err)
	if !ok {
		return err
	}
	answered, respelt := announced && !b.unanswered, ""
	if b.verdict && b.kind == gdiclient.KindNotFound {
		if respelt, err = s.cfg.Citizens.Respell(ctx, seen.CitizenID); err != nil {
			if b, ok = setbackOf(err); !ok {
				return err
			}
		}
	}
	return s.change(ctx, seen.ID, func(f *filing) error {
		if answered {
			f.attempts[number-1].Unanswered--
		}
		switch {
		case !sendable(f):
		case respelt != "" && respelt != f.GDICitizen && !f.anyLive():
			f.GDICitizen = respelt
			f.proceed()
		default:
			f.notAccepted(b)
		}
		return nil
	})
}

// unsafeToSend says why a send under the given API key could sign a second time.
func (f *filing) unsafeToSend(keyFingerprint string) (p problem, unsafe bool) {
	switch {
	case !f.current().repeatable(keyFingerprint):
		p = problem{code: APIKeyChanged, message: "a send under another GDI_API_KEY went unanswered, and under this one GDI cannot tell a repeat from a new document"}
	case !f.now.Before(f.Deadline):
		p = problem{code: TooOld, message: "it could not be sent within 23 hours, after which GDI can no longer tell a repeat from a new document"}
	default:
		return p, false
	}
	if p.correlationID = f.ProblemCorrelationID; f.ProblemMessage != "" {
		p.message += "; last problem: " + f.ProblemMessage
	}
	return p, true
}

func (f *filing) notAccepted(b setback) {
	switch {
	case !b.verdict:
		f.hold(b)
	case b.kind == gdiclient.KindKeyReused || b.kind == gdiclient.KindConflict:
		f.current().Unanswered++ // GDI holds something under this key
		b.code = KeyConflict
		f.escalate(b.problem)
	case b.kind == gdiclient.KindForbidden:
		b.code = CitizenNotAllowed
		f.refuse(b.problem)
	case b.kind == gdiclient.KindNotFound:
		b.code = NotFoundAtGDI
		f.refuse(b.problem)
	default:
		b.code = ContentRefused
		f.refuse(b.problem)
	}
}

// accepted records GDI's 202. The callback may have come first: both lock the
// signature's row, so whichever is second sees the other.
func (s *Service) accepted(ctx context.Context, id string, number int, reply gdiclient.Accepted) error {
	ctx, cancel := detached(ctx)
	defer cancel()
	documentID := gdiid.Clean(reply.DocumentID)
	return s.db.Write(ctx, func(tx *store.Tx) error {
		signature, err := lockSignature(ctx, tx, documentID)
		if err != nil {
			return err
		}
		signature.FilingID = &id
		if err := saveSignature(ctx, tx, signature); err != nil {
			return err
		}
		return s.changeIn(ctx, tx, id, func(f *filing) error {
			a := f.attempts[number-1]
			if a.DocumentID != "" {
				if a.DocumentID != documentID {
					s.log.ErrorContext(ctx, "GDI made two documents for one idempotency key", "filing_id", id, "kept", a.DocumentID, "other", documentID)
				}
				return nil
			}
			a.Status, a.Unanswered, a.DocumentID, a.SessionID = AttemptQueued, 0, documentID, reply.SessionID
			a.ExpiresAt, a.PollAt = new(cmp.Or(reply.ExpiresAt, f.now.Add(signatureDue))), new(f.now.Add(pollDelay(0)))
			if a == f.current() && (f.Status == Pending || f.Status == NeedsAttention) {
				f.Status = Signing
				f.proceed()
			}
			s.apply(f, signature)
			return nil
		})
	})
}
