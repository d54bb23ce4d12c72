-- Background work that waits for room in GDI's rate limit. Its job sleeps until
-- the row is called. citizen, the X-Citizen-ID, is personal data.
CREATE TABLE gdi_line (
    queue          text NOT NULL,
    id             text COLLATE "C" NOT NULL,
    -- The order of calling is by rank, then by since.
    rank           integer NOT NULL,
    since          timestamptz NOT NULL,
    -- What it asks for.
    lane           text NOT NULL,
    citizen        text NOT NULL,
    citizens_limit integer NOT NULL,
    extra          integer NOT NULL,
    PRIMARY KEY (queue, id)
);
CREATE INDEX gdi_line_in_order ON gdi_line (queue, rank, since, id);
CREATE INDEX gdi_line_by_citizen ON gdi_line (citizen, since) WHERE citizen <> '';

-- The row of gdi_line that a slot was taken for, until its job starts.
ALTER TABLE gdi_slots ADD COLUMN holder text NOT NULL DEFAULT '';

-- At most one row: how many documents are due in pdf_access and have no copy.
-- Without it they are counted anew. It holds no personal data.
CREATE TABLE pdf_backlog (
    id        integer PRIMARY KEY CHECK (id = 1),
    documents bigint NOT NULL
);
CREATE INDEX pdf_access_due_by_document ON pdf_access (document_id) WHERE due_at IS NOT NULL;
-- What is due for a retry or a recheck, as against its first try.
CREATE INDEX pdf_access_due_again ON pdf_access (due_at) WHERE due_at > answered_at;

-- If not empty, a hash that stands for the filing's ID in GDI's idempotency keys.
ALTER TABLE filings ADD COLUMN key_seed text NOT NULL DEFAULT '';
