-- Orders notices by which of four things have happened to them, and then by ID, so
-- that any filter on those reads only what it returns. Package notice repeats the
-- expression. A new notice goes at the end of the stretch that begins with 0000.
CREATE INDEX notices_by_state ON notices ((
    CASE WHEN opened_at IS NULL THEN '0' ELSE '1' END || CASE WHEN acknowledged_at IS NULL THEN '0' ELSE '1' END ||
    CASE WHEN handed_over_at IS NULL THEN '0' ELSE '1' END || CASE WHEN withheld_at IS NULL THEN '0' ELSE '1' END || id));
DROP INDEX notices_opened;

CREATE INDEX filings_not_signed ON filings (status, id) WHERE status <> 'signed';
CREATE INDEX filings_by_document ON filings (document_id) WHERE document_id <> '';
DROP INDEX filings_signed_twice;
CREATE INDEX filings_signed_twice ON filings (id) WHERE signed_twice_at IS NOT NULL;

-- Personal data: pieces of names, references and numbers, each with the row that
-- has it. See package fragment. It is filled in the background.
CREATE TABLE fragments (
    kind     text COLLATE "C" NOT NULL,
    fragment text COLLATE "C" NOT NULL,
    id       text COLLATE "C" NOT NULL,
    PRIMARY KEY (kind, fragment, id)
);

-- A filing's numbers as they were when it was last indexed there. No personal data.
ALTER TABLE filings ADD COLUMN indexed_numbers text NOT NULL DEFAULT '';
CREATE INDEX filings_to_index ON filings (indexed_numbers) WHERE indexed_numbers <> official_number || ' ' || case_number;

UPDATE citizens SET indexed = false WHERE indexed;
