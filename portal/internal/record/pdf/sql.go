package pdf

import (
	"cmp"
	"context"
	"errors"
	"time"

	"github.com/gdi-portal/gdi-portal/portal/internal/base/gateway"
	"github.com/gdi-portal/gdi-portal/portal/internal/base/ledger"
	"github.com/gdi-portal/gdi-portal/portal/internal/base/tally"
	"github.com/gdi-portal/gdi-portal/store"
)

const isRef = `citizen_id = $1 AND case_id = $2 AND document_id = $3`

type copyRow struct {
	DocumentID string `db:"document_id"`
	BlobKey    string `db:"blob_key"`
	SHA256     string `db:"sha256"`
	Size       int64  `db:"size"`
}

// knowledge is what is stored about a Ref.
type knowledge struct {
	tracked bool // it has a row
	due     bool // the archiver is to ask GDI
	// GDI's last word was the refusal, if there is one, and else a yes at lastYes.
	// Both are zero if it has said nothing.
	refusal gateway.Refusal
	lastYes time.Time
	name    string
	copy    *copyRow
}

func (k knowledge) mayHaveCopy() bool { return k.copy != nil && k.refusal == "" && !k.lastYes.IsZero() }

// refusalColumn is a row's refusal, which is empty unless it is denied.
const refusalColumn = `CASE WHEN denied THEN refusal ELSE '' END AS refusal`

func (s *Service) lookUp(ctx context.Context, ref Ref) (k knowledge, err error) {
	k = knowledge{refusal: ref.Refusal, lastYes: ref.GrantedAt}
	if !s.cfg.Archive {
		return k, nil
	}
	var row struct {
		OfficialNumber string          `db:"official_number"`
		Refusal        gateway.Refusal `db:"refusal"`
		AnsweredAt     time.Time       `db:"answered_at"`
		DueAt          *time.Time      `db:"due_at"`
	}
	err = s.db.Get(ctx, &row, `SELECT official_number, `+refusalColumn+`, answered_at, due_at FROM pdf_access WHERE `+isRef,
		ref.CitizenID, ref.CaseID, ref.DocumentID)
	if err == nil {
		k = knowledge{tracked: true, due: row.DueAt != nil, refusal: cmp.Or(ref.Refusal, row.Refusal), lastYes: row.AnsweredAt}
	} else if !errors.Is(err, store.ErrNotFound) {
		return k, err
	}
	k.name = cmp.Or(ref.OfficialNumber, row.OfficialNumber, ref.DocumentID)
	k.copy, err = s.selectCopy(ctx, ref.DocumentID)
	return k, err
}

func (s *Service) selectCopy(ctx context.Context, documentID string) (*copyRow, error) {
	var c copyRow
	err := s.db.Get(ctx, &c, `SELECT document_id, blob_key, sha256, size FROM pdf_copies WHERE document_id = $1`, documentID)
	if errors.Is(err, store.ErrNotFound) {
		return nil, nil
	}
	return &c, err
}

// saveCopy stores c in the place of the copy under oldKey, which is empty for a
// document's first. It reports false if another copier got there first.
func saveCopy(ctx context.Context, tx *store.Tx, c copyRow, oldKey string) (saved bool, err error) {
	err = counted(ctx, tx, []string{c.DocumentID}, func() error {
		n, err := tx.Exec(ctx, `
			INSERT INTO pdf_copies (document_id, blob_key, sha256, size, archived_at) VALUES ($1, $2, $3, $4, $5)
			ON CONFLICT (document_id) DO UPDATE SET blob_key = $2, sha256 = $3, size = $4, archived_at = $5 WHERE pdf_copies.blob_key = $6`,
			c.DocumentID, c.BlobKey, c.SHA256, c.Size, tx.Now(), oldKey)
		saved = n > 0
		return err
	})
	return saved, err
}

const insertAccess = `
	INSERT INTO pdf_access (citizen_id, case_id, document_id, official_number, refusal, denied, answered_at, due_at)
	VALUES ($1, $2, $3, $4, $5, $5 <> '', $6, $7) ON CONFLICT (citizen_id, case_id, document_id) `

// answer is GDI's word on whether a citizen may have a document.
type answer struct {
	refusal gateway.Refusal
	at      time.Time
}

// recordAnswer stores GDI's word on ref, and when the archiver is to ask again.
// A word given before the stored one changes nothing.
func (s *Service) recordAnswer(ctx context.Context, ref Ref, a answer, dueAt *time.Time) error {
	return s.changeAccess(ctx, ref, insertAccess+`
		DO UPDATE SET official_number = coalesce(nullif($4, ''), pdf_access.official_number),
		              refusal = $5, denied = excluded.denied, answered_at = $6, due_at = $7, failures = 0
		WHERE pdf_access.answered_at <= $6`,
		ref.OfficialNumber, a.refusal, a.at, dueAt)
}

// changeAccess runs a statement on ref's row, which is $1 to $3, and keeps the backlog's count.
func (s *Service) changeAccess(ctx context.Context, ref Ref, statement string, args ...any) error {
	return s.db.Write(ctx, func(tx *store.Tx) error {
		return counted(ctx, tx, []string{ref.DocumentID}, func() error {
			_, err := tx.Exec(ctx, statement, append([]any{ref.CitizenID, ref.CaseID, ref.DocumentID}, args...)...)
			return err
		})
	})
}

// askAgain makes ref due, leaving GDI's last word as it is.
func (s *Service) askAgain(ctx context.Context, ref Ref, lastYes time.Time) error {
	defer s.nudge()
	return s.changeAccess(ctx, ref, insertAccess+`DO UPDATE SET due_at = $7`, ref.OfficialNumber, "", lastYes, s.db.Now())
}

// enqueue makes the documents of some events due. A notice or a signature is
// itself GDI's yes.
func enqueue(ctx context.Context, tx *store.Tx, events []ledger.Event) error {
	documentIDs := make([]string, len(events))
	for i, e := range events {
		documentIDs[i] = e.Data.DocumentID
	}
	return counted(ctx, tx, documentIDs, func() error {
		for _, e := range events {
			if e.Type == ledger.FilingSigned {
				e.Data.CaseID = ""
			}
			_, err := tx.Exec(ctx, insertAccess+`DO NOTHING`,
				e.Data.CitizenID, e.Data.CaseID, e.Data.DocumentID, e.Data.OfficialNumber, "", e.OccurredAt, e.OccurredAt)
			if err != nil {
				return err
			}
		}
		return nil
	})
}

type dueRow struct {
	CitizenID      string    `db:"citizen_id"`
	CaseID         string    `db:"case_id"`
	DocumentID     string    `db:"document_id"`
	OfficialNumber string    `db:"official_number"`
	Failures       int       `db:"failures"`
	AnsweredAt     time.Time `db:"answered_at"`
	DueAt          time.Time `db:"due_at"`
}

func (d dueRow) ref() Ref {
	return Ref{CitizenID: d.CitizenID, CaseID: d.CaseID, DocumentID: d.DocumentID, OfficialNumber: d.OfficialNumber}
}

// Conditions on pdf_access, each with an index in the order of due_at. A row is
// first due at the time of its yes, and later for a retry or a recheck.
const (
	dueAtAll = `due_at IS NOT NULL`
	dueAgain = `due_at > answered_at`
)

// selectEarliest returns the row with the earliest due_at of those that meet a
// condition, or store.ErrNotFound.
func (s *Service) selectEarliest(ctx context.Context, condition string) (d dueRow, err error) {
	err = s.db.Get(ctx, &d, `
		SELECT citizen_id, case_id, document_id, official_number, failures, answered_at, due_at
		FROM pdf_access WHERE `+condition+` ORDER BY due_at LIMIT 1`)
	return d, err
}

func (s *Service) anyUntried(ctx context.Context) (waiting bool, err error) {
	err = s.db.Get(ctx, &waiting, `SELECT EXISTS (SELECT 1 FROM pdf_access WHERE due_at <= $1 AND failures = 0)`, s.db.Now())
	return waiting, err
}

func (s *Service) claim(ctx context.Context, ref Ref) (mine bool, err error) {
	now := s.db.Now()
	n, err := s.db.Exec(ctx, `UPDATE pdf_access SET due_at = $4 WHERE `+isRef+` AND due_at <= $5`, ref.CitizenID, ref.CaseID, ref.DocumentID, now.Add(lease), now)
	return err == nil && n > 0, err
}

func (s *Service) schedule(ctx context.Context, ref Ref, dueAt *time.Time, failures int) error {
	return s.changeAccess(ctx, ref, `UPDATE pdf_access SET due_at = $4, failures = $5 WHERE `+isRef+` AND due_at IS NOT NULL`, dueAt, failures)
}

// retrySoon makes ref due in a minute, unless it is due already.
func (s *Service) retrySoon(ctx context.Context, ref Ref) error {
	return s.changeAccess(ctx, ref, `UPDATE pdf_access SET due_at = $4 WHERE `+isRef+` AND due_at IS NULL`, s.db.Now().Add(time.Minute))
}

// ArchiveFailing tallies the documents that the archiver has failed on three
// times in a row, whether for GDI, its PDF host or the place for files.
func (s *Service) ArchiveFailing(ctx context.Context) (tally.Tally, error) {
	if !s.cfg.Archive {
		return tally.Tally{}, nil
	}
	return tally.Of(ctx, s.db, `SELECT document_id AS id, answered_at AS since FROM pdf_access WHERE `+dueAgain+` AND failures >= 3`)
}
