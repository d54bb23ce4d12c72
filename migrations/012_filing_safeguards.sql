-- Of the API key under which the unanswered sends were made. Never the key itself.
ALTER TABLE filing_attempts ADD COLUMN key_fingerprint text NOT NULL DEFAULT '';

-- Set from a filing's second official number until a person dismisses it.
ALTER TABLE filings ADD COLUMN signed_twice_at timestamptz;
UPDATE filings SET signed_twice_at = coalesce(finished_at, created_at)
WHERE id IN (SELECT filing_id FROM filing_attempts WHERE status = 'signed' GROUP BY filing_id HAVING count(*) > 1);
CREATE INDEX filings_signed_twice ON filings (signed_twice_at) WHERE signed_twice_at IS NOT NULL;

-- Until then a filing is waiting for this registration, which goes ahead of others.
ALTER TABLE citizens ADD COLUMN awaited_until timestamptz;
CREATE INDEX citizens_awaited ON citizens (awaited_until) WHERE awaited_until IS NOT NULL;
