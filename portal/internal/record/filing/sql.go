package filing

import (
	"context"
	"time"

	"github.com/gdi-portal/gdi-portal/portal/internal/base/tally"
	"github.com/gdi-portal/gdi-portal/store"
)

const selectFilings = `
	SELECT id, citizen_id, request_sha256, document_type, reference, created_at, status, finished_at, gdi_citizen,
	       deadline, next_at, failures, resubmits, document_id, official_number, signed_twice_at,
	       problem_code, problem_message, problem_correlation_id, problem_since,
	       case_status, case_id, case_number, case_template_id, case_reference,
	       case_lookalikes, case_sent_at, case_forced, case_checked,
	       content_sha256, filed_by_kind, filed_by_id, filed_via, signed_at,
	       draft_id, external_id, in_reply_to, procedure_slug, citizen_name, representative_name,
	       parent_id, part_number, part_name, part_label, replaced_by, awaits, parent_stuck_since, key_seed, twin_id
	FROM filings `

// load reads a filing without locking it, to show it.
func (s *Service) load(ctx context.Context, id string) (*filing, error) {
	return s.loadBy(ctx, "id", id)
}

func (s *Service) loadBy(ctx context.Context, column, value string) (*filing, error) {
	f := &filing{now: s.db.Now()}
	if err := s.db.Get(ctx, f, selectFilings+`WHERE `+column+` = $1`, value); err != nil {
		return nil, err
	}
	return f, s.complete(ctx, f)
}

func lockFiling(ctx context.Context, tx *store.Tx, id string) (*filing, error) {
	f := &filing{now: tx.Now()}
	if err := tx.GetLocked(ctx, f, selectFilings+`WHERE id = $1`, id); err != nil {
		return nil, err
	}
	return f, addAttempts(ctx, tx, f)
}

// pageOf is the end of a query for the $2 filings before $1 that meet a condition.
func pageOf(condition string) string {
	return `WHERE ` + condition + ` AND id < $1 ORDER BY id DESC LIMIT $2`
}

func (s *Service) selectSearchable(ctx context.Context, before string, limit int, condition string, args ...any) (filings []searchable, err error) {
	err = s.db.Select(ctx, &filings, `
		SELECT id, citizen_id, document_id, reference || ' ' || official_number || ' ' || case_number AS text
		FROM filings `+pageOf(condition), append([]any{before, limit}, args...)...)
	return filings, err
}

// selectPage reads whole filings. The condition's arguments are $3 onwards.
func (s *Service) selectPage(ctx context.Context, before string, limit int, condition string, args ...any) (filings []*filing, err error) {
	err = s.db.Select(ctx, &filings, selectFilings+pageOf(condition), append([]any{before, limit}, args...)...)
	if err == nil {
		err = s.complete(ctx, filings...)
	}
	if err != nil {
		return nil, err
	}
	return filings, nil
}

// selectParts returns the parts of the given filings, each one's in their order.
func (s *Service) selectParts(ctx context.Context, parentIDs []string) (parts []*filing, err error) {
	err = s.db.Select(ctx, &parts, selectFilings+`WHERE parent_id <> '' AND parent_id IN ($1) ORDER BY part_number, created_at, replaced_by = ''`, parentIDs)
	if err != nil {
		return nil, err
	}
	return parts, s.complete(ctx, parts...)
}

// complete readies rows that were read to be shown.
func (s *Service) complete(ctx context.Context, filings ...*filing) error {
	if err := addAttempts(ctx, s.db, filings...); err != nil {
		return err
	}
	return s.explainWaits(ctx, filings)
}

func addAttempts(ctx context.Context, q store.Querier, filings ...*filing) error {
	byID, ids := map[string]*filing{}, []string{}
	for _, f := range filings {
		byID[f.ID], ids = f, append(ids, f.ID)
	}
	var attempts []*attempt
	err := q.Select(ctx, &attempts, `
		SELECT filing_id, number, status, unanswered, document_id, session_id, official_number, failure_reason, expires_at, polls, poll_at,
		       key_fingerprint
		FROM filing_attempts WHERE filing_id IN ($1) ORDER BY number`, ids)
	for _, a := range attempts {
		byID[a.FilingID].attempts = append(byID[a.FilingID].attempts, a)
	}
	return err
}

// insert adds a filing with its content. It returns errTaken if its caller's
// key or its draft has a filing already.
func insert(ctx context.Context, tx *store.Tx, f *filing, c content) error {
	n, err := tx.Exec(ctx, `
		INSERT INTO filings (id, citizen_id, client_key, request_sha256, document_type, reference, created_at, status, standing,
		                     deadline, next_at, case_status, case_id, case_number, case_template_id, case_reference,
		                     content_sha256, filed_by_kind, filed_by_id, filed_via, draft_id, external_id, in_reply_to, procedure_slug,
		                     parent_id, part_number, part_name, part_label, awaits, parent_stuck_since, citizen_name, representative_name, key_seed)
		VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11, $12, $13, $14, $15, $16, $17, $18, $19, $20, $21, $22, $23, $24,
		        $25, $26, $27, $28, $29, $30, $31, $32, $33)
		ON CONFLICT DO NOTHING`,
		f.ID, f.CitizenID, f.ClientKey, f.RequestSHA256, f.DocumentType, f.Reference, f.CreatedAt, f.Status, f.standing(),
		f.Deadline, f.NextAt, f.CaseStatus, f.CaseID, f.CaseNumber, f.CaseTemplateID, f.CaseReference,
		f.ContentSHA256, f.FiledByKind, f.FiledByID, f.FiledVia, f.DraftID, f.ExternalID, f.InReplyTo, f.Procedure,
		f.ParentID, f.PartNumber, f.PartName, f.PartLabel, f.Awaits, f.ParentStuckSince, f.CitizenName, f.Representative, f.KeySeed)
	if err != nil {
		return err
	} else if n == 0 {
		return errTaken
	}
	if _, err = tx.Exec(ctx, `INSERT INTO filing_bodies (filing_id, blob_key, body) VALUES ($1, $2, $3)`, f.ID, c.BlobKey, c.Body); err != nil {
		return err
	}
	return saveAttempts(ctx, tx, f)
}

func save(ctx context.Context, tx *store.Tx, f *filing) error {
	if f.standing() != finished {
		f.FinishedAt = nil
	} else if f.FinishedAt == nil {
		f.FinishedAt = &f.now
	}
	_, err := tx.Exec(ctx, `
		UPDATE filings SET status = $2, standing = $3, finished_at = $4, gdi_citizen = $5, deadline = $6, next_at = $7,
		       failures = $8, resubmits = $9, document_id = $10, official_number = $11,
		       problem_code = $12, problem_message = $13, problem_correlation_id = $14, problem_since = $15,
		       case_status = $16, case_id = $17, case_number = $18,
		       case_lookalikes = $19, case_sent_at = $20, case_forced = $21, case_checked = $22, signed_twice_at = $23, signed_at = $24,
		       replaced_by = $25, awaits = $26, parent_stuck_since = $27
		WHERE id = $1`,
		f.ID, f.Status, f.standing(), f.FinishedAt, f.GDICitizen, f.Deadline, f.NextAt,
		f.Failures, f.Resubmits, f.DocumentID, f.OfficialNumber,
		f.ProblemCode, f.ProblemMessage, f.ProblemCorrelationID, f.ProblemSince,
		f.CaseStatus, f.CaseID, f.CaseNumber,
		f.CaseLookalikes, f.CaseSentAt, f.CaseForced, f.CaseChecked, f.SignedTwiceAt, f.SignedAt,
		f.ReplacedBy, f.Awaits, f.ParentStuckSince)
	if err != nil {
		return err
	}
	return saveAttempts(ctx, tx, f)
}

func saveAttempts(ctx context.Context, tx *store.Tx, f *filing) error {
	for _, a := range f.attempts {
		_, err := tx.Exec(ctx, `
			INSERT INTO filing_attempts (filing_id, number, status, unanswered, document_id, session_id, official_number,
			                             failure_reason, expires_at, polls, poll_at, key_fingerprint)
			VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11, $12)
			ON CONFLICT (filing_id, number) DO UPDATE SET status = $3, unanswered = $4, document_id = $5, session_id = $6,
			       official_number = $7, failure_reason = $8, expires_at = $9, polls = $10, poll_at = $11, key_fingerprint = $12`,
			f.ID, a.Number, a.Status, a.Unanswered, a.DocumentID, a.SessionID, a.OfficialNumber, a.FailureReason, a.ExpiresAt, a.Polls, a.PollAt,
			a.KeyFingerprint)
		if err != nil {
			return err
		}
	}
	return nil
}

// FingerprintOldSends counts the unanswered sends of a release that kept no
// fingerprint as made with the API key now in use. Call it on starting.
func (s *Service) FingerprintOldSends(ctx context.Context) error {
	_, err := s.db.Exec(ctx, `
		UPDATE filing_attempts SET key_fingerprint = $1
		WHERE key_fingerprint = '' AND unanswered > 0 AND filing_id IN (SELECT id FROM filings WHERE standing IN ('open', 'held'))`,
		s.cfg.Gateway.KeyFingerprint())
	return err
}

// Counts returns how many filings are not finished, or were signed twice.
func (s *Service) Counts(ctx context.Context) (c Counts, err error) {
	err = s.db.Get(ctx, &c, `
		SELECT count(*) FILTER (WHERE standing <> 'attention') AS in_progress,
		       count(*) FILTER (WHERE standing = 'held') AS held,
		       count(*) FILTER (WHERE standing = 'attention') AS needs_attention,
		       (SELECT count(*) FROM filings WHERE signed_twice_at IS NOT NULL) AS signed_twice
		FROM filings WHERE standing IN ('open', 'held', 'following', 'attention')`)
	return c, err
}

// Doubled tallies the filings with a second official number that nobody has dismissed.
func (s *Service) Doubled(ctx context.Context) (tally.Tally, error) {
	return tally.Of(ctx, s.db, `SELECT id, signed_twice_at AS since FROM filings WHERE signed_twice_at IS NOT NULL`)
}

// openedCases returns the cases that were opened for the filings of f's citizen.
func (s *Service) openedCases(ctx context.Context, f *filing) (ids []string, err error) {
	c, err := s.cfg.Citizens.Find(ctx, f.CitizenID)
	if err != nil {
		return nil, err
	}
	err = s.db.Select(ctx, &ids, `SELECT case_id FROM filings WHERE citizen_id IN ($1) AND case_template_id <> '' AND case_id <> ''`, c.IDs)
	return ids, err
}

// filedAgain reports whether f's citizen has since made the same request, and it stands.
func (s *Service) filedAgain(ctx context.Context, f *filing) (again bool, err error) {
	c, err := s.cfg.Citizens.Find(ctx, f.CitizenID)
	if err != nil {
		return false, err
	}
	err = s.db.Get(ctx, &again, `
		SELECT EXISTS (SELECT 1 FROM filings
		               WHERE citizen_id IN ($1) AND id > $2 AND request_sha256 = $3 AND status NOT IN ('refused', 'abandoned'))`,
		c.IDs, f.ID, f.RequestSHA256)
	return again, err
}

func requireNoCaseOpening(ctx context.Context, tx *store.Tx, citizenIDs []string) error {
	if err := tx.Lock(ctx, "open a case"); err != nil {
		return err
	}
	var outstanding int
	err := tx.Get(ctx, &outstanding, `
		SELECT count(*) FROM filings WHERE citizen_id IN ($1) AND case_status = 'opening' AND case_sent_at IS NOT NULL`, citizenIDs)
	if err == nil && outstanding > 0 {
		return errOtherCaseOpening
	}
	return err
}

// content is where a filing's bytes are.
type content struct {
	FilingID string  `db:"filing_id"`
	BlobKey  *string `db:"blob_key"`
	Body     []byte  `db:"body"`
}

func (s *Service) selectContent(ctx context.Context, id string) (c content, err error) {
	err = s.db.Get(ctx, &c, `SELECT filing_id, blob_key, body FROM filing_bodies WHERE filing_id = $1`, id)
	return c, err
}

func requireBody(ctx context.Context, tx *store.Tx, id string) error {
	return tx.Get(ctx, new(string), `SELECT filing_id FROM filing_bodies WHERE filing_id = $1`, id)
}

func (s *Service) selectExpiredContent(ctx context.Context, before time.Time, limit int) (expired []content, err error) {
	err = s.db.Select(ctx, &expired, `
		SELECT filing_id, blob_key FROM filing_bodies JOIN filings ON id = filing_id WHERE finished_at < $1 LIMIT $2`, before, limit)
	return expired, err
}

func deleteContent(ctx context.Context, tx *store.Tx, id string) error {
	_, err := tx.Exec(ctx, `DELETE FROM filing_bodies WHERE filing_id = $1`, id)
	return err
}

func insertResolution(ctx context.Context, tx *store.Tx, id string, r Resolution) error {
	return tx.Insert(ctx, "filing_resolutions (id, filing_id, at, action, reason, accepted_duplicate_risk, by_kind, by_id, by_name)",
		[]store.Row{{store.NewID(r.At), id, r.At, r.Action, r.Reason, r.AcceptedDuplicateRisk, r.ByKind, r.ByID, r.ByName}})
}

func (s *Service) selectResolutions(ctx context.Context, id string) (resolutions []Resolution, err error) {
	err = s.db.Select(ctx, &resolutions, `
		SELECT at, action, reason, accepted_duplicate_risk, by_kind, by_id, by_name
		FROM filing_resolutions WHERE filing_id = $1 ORDER BY id`, id)
	return resolutions, err
}

const signatureColumns = `document_id, status, official_number, failure_reason, filing_id`

// lockSignature creates a document's row if need be, and locks it.
func lockSignature(ctx context.Context, tx *store.Tx, documentID string) (s Signature, err error) {
	err = tx.Get(ctx, &s, `
		INSERT INTO signatures (document_id) VALUES ($1)
		ON CONFLICT (document_id) DO UPDATE SET status = signatures.status RETURNING `+signatureColumns, documentID)
	return s, err
}

func saveSignature(ctx context.Context, tx *store.Tx, s Signature) error {
	_, err := tx.Exec(ctx, `
		UPDATE signatures SET status = $2, official_number = $3, failure_reason = $4, filing_id = $5 WHERE document_id = $1`,
		s.DocumentID, s.Status, s.OfficialNumber, s.FailureReason, s.FilingID)
	return err
}

func (s *Service) selectSignature(ctx context.Context, documentID string) (signature Signature, err error) {
	err = s.db.Get(ctx, &signature, `SELECT `+signatureColumns+` FROM signatures WHERE document_id = $1 AND status <> 'queued'`, documentID)
	return signature, err
}
