CREATE TABLE notices (
    id              text COLLATE "C" PRIMARY KEY,
    citizen_id      text COLLATE "C" NOT NULL,
    case_id         text COLLATE "C" NOT NULL,
    document_id     text COLLATE "C" NOT NULL,
    callback_id     text NOT NULL,
    case_number     text COLLATE "C" NOT NULL,
    case_reference  text NOT NULL,
    official_number text COLLATE "C",
    document_name   text NOT NULL,
    available_at    timestamptz NOT NULL,
    opened_at       timestamptz,
    acknowledged_at timestamptz,
    alert_status    text NOT NULL DEFAULT 'none',
    -- Also finds an inbox. A second index by citizen would double what a burst writes.
    UNIQUE (citizen_id, case_id, document_id)
);
CREATE INDEX notices_by_case_number ON notices (case_number);
CREATE INDEX notices_by_official_number ON notices (official_number);

-- One row: the name that GDI last sent.
CREATE TABLE municipality (name text NOT NULL);
INSERT INTO municipality VALUES ('');
