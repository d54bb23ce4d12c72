-- Since when GDI has not given the notice's document to its citizen, what it
-- refused (a gateway.Refusal), and when to ask again.
ALTER TABLE notices ADD COLUMN withheld_at timestamptz;
ALTER TABLE notices ADD COLUMN refusal text NOT NULL DEFAULT '';
ALTER TABLE notices ADD COLUMN recheck_at timestamptz;

-- A new notice is in neither index, so a burst pays for neither.
CREATE INDEX notices_to_recheck ON notices (recheck_at) WHERE recheck_at IS NOT NULL;
CREATE INDEX notices_opened ON notices (id) WHERE opened_at IS NOT NULL;

-- What GDI refused. It counts only while denied is true.
ALTER TABLE pdf_access ADD COLUMN refusal text NOT NULL DEFAULT 'document';

-- At most one row: the last run of failures to fetch a link that GDI gave.
CREATE TABLE pdf_host_failure (
    id      integer PRIMARY KEY,
    since   timestamptz NOT NULL,
    at      timestamptz NOT NULL,
    ongoing boolean NOT NULL,
    message text NOT NULL
);
