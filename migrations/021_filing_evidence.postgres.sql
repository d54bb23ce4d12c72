-- Who sent a filing, what vouched for them, and the hash of its content: IDs and
-- a hash, no personal data. They stay empty for filings from before.
ALTER TABLE filings ADD COLUMN filed_by_kind text NOT NULL DEFAULT '';
ALTER TABLE filings ADD COLUMN filed_by_id text NOT NULL DEFAULT '';
ALTER TABLE filings ADD COLUMN filed_via text NOT NULL DEFAULT '';
ALTER TABLE filings ADD COLUMN content_sha256 text NOT NULL DEFAULT '';
ALTER TABLE filings ADD COLUMN signed_at timestamptz;

-- Who decided. by_name is that of a token or, as personal data, of a member of staff.
ALTER TABLE filing_resolutions ADD COLUMN by_kind text NOT NULL DEFAULT '';
ALTER TABLE filing_resolutions ADD COLUMN by_id text NOT NULL DEFAULT '';
ALTER TABLE filing_resolutions ADD COLUMN by_name text NOT NULL DEFAULT '';

-- filing_id repeats what line says, to search by. An ID is 36 characters long.
ALTER TABLE ledger_events ADD COLUMN filing_id text COLLATE "C";
UPDATE ledger_events SET filing_id = substr(line, strpos(line, '"filing_id":"') + length('"filing_id":"'), 36)
WHERE notification_id IS NULL AND strpos(line, '"filing_id":"') > 0;
CREATE INDEX ledger_events_by_filing ON ledger_events (filing_id) WHERE filing_id IS NOT NULL;
