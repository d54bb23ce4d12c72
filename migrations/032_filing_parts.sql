-- What a filing came from. external_id is the caller's own text, and may be
-- personal data; the others are IDs and a procedure's slug.
ALTER TABLE filings ADD COLUMN external_id text NOT NULL DEFAULT '';
ALTER TABLE filings ADD COLUMN in_reply_to text NOT NULL DEFAULT '';
ALTER TABLE filings ADD COLUMN procedure_slug text NOT NULL DEFAULT '';
-- A draft's ID is its idempotency key, apart from those of the API's callers.
ALTER TABLE filings ADD COLUMN draft_id text NOT NULL DEFAULT '';
CREATE INDEX filings_by_external_id ON filings (external_id) WHERE external_id <> '';
CREATE INDEX filings_by_notice ON filings (in_reply_to) WHERE in_reply_to <> '';
CREATE UNIQUE INDEX filings_by_draft ON filings (draft_id) WHERE draft_id <> '';

-- For a part: its parent, its place among the parent's parts, and its name and
-- label in the procedure. No personal data.
ALTER TABLE filings ADD COLUMN parent_id text NOT NULL DEFAULT '';
ALTER TABLE filings ADD COLUMN part_number integer NOT NULL DEFAULT 0;
ALTER TABLE filings ADD COLUMN part_name text NOT NULL DEFAULT '';
ALTER TABLE filings ADD COLUMN part_label text NOT NULL DEFAULT '';
-- The correction, or the part, that took the place of a refused one.
ALTER TABLE filings ADD COLUMN replaced_by text NOT NULL DEFAULT '';
-- What it still needs of its parent: signature, case or nothing. While that is
-- all it waits for, its standing is following.
ALTER TABLE filings ADD COLUMN awaits text NOT NULL DEFAULT '';
-- Set while its parent needs a person.
ALTER TABLE filings ADD COLUMN parent_stuck_since timestamptz;
CREATE INDEX filings_by_parent ON filings (parent_id) WHERE parent_id <> '';

-- Personal data: the names of the citizen and of any representative, as they
-- were when the filing was received. Its receipt must not follow a later edit.
ALTER TABLE filings ADD COLUMN citizen_name text NOT NULL DEFAULT '';
ALTER TABLE filings ADD COLUMN representative_name text NOT NULL DEFAULT '';
