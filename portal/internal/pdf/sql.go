package pdf

import (
	"cmp"
	"context"
	"errors"
	"time"

	"github.com/gdi-portal/gdi-portal/portal/internal/ledger"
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
	allowed bool // GDI's last word, at lastYes, was yes
	denied  bool // GDI's last word was no
	due     bool // the archiver is to ask GDI
	lastYes time.Time
	name    string
	copy    *copyRow
}

func (s *Service) lookUp(ctx context.Context, ref Ref) (k knowledge, err error) {
	if !s.cfg.Archive {
		return k, nil
	}
	var row struct {
		OfficialNumber string     `db:"official_number"`
		Denied         bool       `db:"denied"`
		AnsweredAt     time.Time  `db:"answered_at"`
		DueAt          *time.Time `db:"due_at"`
	}
	err = s.db.Get(ctx, &row, `SELECT official_number, denied, answered_at, due_at FROM pdf_access WHERE `+isRef, ref.CitizenID, ref.CaseID, ref.DocumentID)
	switch {
	case errors.Is(err, store.ErrNotFound):
		k = knowledge{allowed: !ref.GrantedAt.IsZero(), lastYes: ref.GrantedAt}
	case err != nil:
		return k, err
	default:
		k = knowledge{tracked: true, allowed: !row.Denied, denied: row.Denied, due: row.DueAt != nil, lastYes: row.AnsweredAt}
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

// SHA256 returns the hash of a document's archived copy, or "" if there is none.
func (s *Service) SHA256(ctx context.Context, documentID string) (string, error) {
	c, err := s.selectCopy(ctx, documentID)
	if err != nil || c == nil {
		return "", err
	}
	return c.SHA256, nil
}

func insertCopy(ctx context.Context, tx *store.Tx, c copyRow) (added bool, err error) {
	n, err := tx.Exec(ctx, `
		INSERT INTO pdf_copies (document_id, blob_key, sha256, size, archived_at) VALUES ($1, $2, $3, $4, $5) ON CONFLICT DO NOTHING`,
		c.DocumentID, c.BlobKey, c.SHA256, c.Size, tx.Now())
	return n > 0, err
}

const insertAccess = `
	INSERT INTO pdf_access (citizen_id, case_id, document_id, official_number, denied, answered_at, due_at)
	VALUES ($1, $2, $3, $4, $5, $6, $7) ON CONFLICT (citizen_id, case_id, document_id) `

// answer is GDI's word on whether a citizen may have a document.
type answer struct {
	denied bool
	at     time.Time
}

// recordAnswer stores GDI's word on ref, and when the archiver is to ask again.
// A word given before the stored one changes nothing.
func (s *Service) recordAnswer(ctx context.Context, ref Ref, a answer, dueAt *time.Time) error {
	_, err := s.db.Exec(ctx, insertAccess+`
		DO UPDATE SET official_number = coalesce(nullif($4, ''), pdf_access.official_number),
		              denied = $5, answered_at = $6, due_at = $7, failures = 0
		WHERE pdf_access.answered_at <= $6`,
		ref.CitizenID, ref.CaseID, ref.DocumentID, ref.OfficialNumber, a.denied, a.at, dueAt)
	return err
}

// askAgain makes ref due, leaving GDI's last word as it is.
func (s *Service) askAgain(ctx context.Context, ref Ref, lastYes time.Time) error {
	_, err := s.db.Exec(ctx, insertAccess+`DO UPDATE SET due_at = $7`,
		ref.CitizenID, ref.CaseID, ref.DocumentID, ref.OfficialNumber, false, lastYes, s.db.Now())
	return err
}

// enqueue makes the documents of some events due. A notice or a signature is
// itself GDI's yes.
func enqueue(ctx context.Context, tx *store.Tx, events []ledger.Event) error {
	for _, e := range events {
		if e.Type == ledger.FilingSigned {
			e.Data.CaseID = ""
		}
		_, err := tx.Exec(ctx, insertAccess+`DO NOTHING`,
			e.Data.CitizenID, e.Data.CaseID, e.Data.DocumentID, e.Data.OfficialNumber, false, e.OccurredAt, e.OccurredAt)
		if err != nil {
			return err
		}
	}
	return nil
}

type dueRow struct {
	CitizenID      string    `db:"citizen_id"`
	CaseID         string    `db:"case_id"`
	DocumentID     string    `db:"document_id"`
	OfficialNumber string    `db:"official_number"`
	Failures       int       `db:"failures"`
	AnsweredAt     time.Time `db:"answered_at"`
	Copied         bool      `db:"copied"`
}

// selectDue returns the row that has been due longest, or store.ErrNotFound.
func (s *Service) selectDue(ctx context.Context) (d dueRow, err error) {
	err = s.db.Get(ctx, &d, `
		SELECT citizen_id, case_id, document_id, official_number, failures, answered_at,
		       EXISTS (SELECT 1 FROM pdf_copies AS c WHERE c.document_id = a.document_id) AS copied
		FROM pdf_access AS a WHERE due_at <= $1 ORDER BY due_at LIMIT 1`, s.db.Now())
	return d, err
}

func (s *Service) anyUntried(ctx context.Context) (waiting bool, err error) {
	err = s.db.Get(ctx, &waiting, `SELECT EXISTS (SELECT 1 FROM pdf_access WHERE due_at <= $1 AND failures = 0)`, s.db.Now())
	return waiting, err
}

func (s *Service) countDue(ctx context.Context) (n int64, err error) {
	err = s.db.Get(ctx, &n, `SELECT count(*) FROM pdf_access WHERE due_at IS NOT NULL`)
	return n, err
}

func (s *Service) claim(ctx context.Context, ref Ref) (mine bool, err error) {
	now := s.db.Now()
	n, err := s.db.Exec(ctx, `UPDATE pdf_access SET due_at = $4 WHERE `+isRef+` AND due_at <= $5`, ref.CitizenID, ref.CaseID, ref.DocumentID, now.Add(lease), now)
	return err == nil && n > 0, err
}

func (s *Service) schedule(ctx context.Context, ref Ref, dueAt *time.Time, failures int) error {
	_, err := s.db.Exec(ctx, `UPDATE pdf_access SET due_at = $4, failures = $5 WHERE `+isRef+` AND due_at IS NOT NULL`,
		ref.CitizenID, ref.CaseID, ref.DocumentID, dueAt, failures)
	return err
}
