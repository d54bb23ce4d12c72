package recovery

import "context"

// mends put right what is true of each database's rows, and not of the two together.
var mends = []string{
	// A draft that has been sent names the filing that has its key.
	`UPDATE drafts SET filing_id = (SELECT id FROM filings WHERE draft_id <> '' AND draft_id = drafts.id)
	 WHERE EXISTS (SELECT 1 FROM filings WHERE draft_id <> '' AND draft_id = drafts.id AND id <> drafts.filing_id)`,

	// Work that came in a row of another table needs a job.
	`UPDATE filings SET job_id = 0 WHERE job_id IS NULL AND id IN (SELECT filing_id FROM filing_attempts WHERE poll_at IS NOT NULL)`,
	`UPDATE endpoints SET job_id = 0 WHERE due_at IS NOT NULL OR id IN (SELECT endpoint_id FROM deliveries WHERE status = 'pending')`,

	// A blob stays if its row has come back.
	`DELETE FROM erased_blobs WHERE blob_key IN (SELECT blob_key FROM filing_bodies UNION SELECT blob_key FROM draft_files)`,

	// What is worked out from other tables is worked out again.
	`DELETE FROM report_chunks`,
	`DELETE FROM pdf_backlog`,
	`UPDATE law_version SET version = version + 1`,
}

func (m *merger) mend(ctx context.Context) error {
	if err := execAll(ctx, m.tx, mends); err != nil {
		return err
	}
	// A message may be waiting for one that the other database has finished.
	_, err := m.tx.Exec(ctx, `
		UPDATE alerts SET due_at = $1 WHERE status = 'gathering' AND due_at IS NULL
		AND NOT EXISTS (SELECT 1 FROM alerts AS earlier WHERE earlier.recipient = alerts.recipient AND earlier.status = 'sending' AND NOT earlier.is_warning)`, m.tx.Now())
	return err
}
