CREATE TABLE filings (
    id                     text COLLATE "C" PRIMARY KEY,
    citizen_id             text COLLATE "C" NOT NULL,
    -- The caller's Idempotency-Key, which never expires.
    client_key             text UNIQUE,
    request_sha256         text NOT NULL,
    document_type          text NOT NULL,
    reference              text NOT NULL,
    created_at             timestamptz NOT NULL,
    status                 text NOT NULL,
    -- standing is derived, to search by: open, held, attention or finished.
    standing               text NOT NULL,
    finished_at            timestamptz,
    -- The X-Citizen-ID of every request, fixed at the first.
    gdi_citizen            text NOT NULL DEFAULT '',
    -- deadline is when the step in hand, sending or the case, is left to a person.
    deadline               timestamptz NOT NULL,
    next_at                timestamptz NOT NULL,
    failures               integer NOT NULL DEFAULT 0,
    resubmits              integer NOT NULL DEFAULT 0,
    document_id            text NOT NULL DEFAULT '',
    official_number        text NOT NULL DEFAULT '',
    problem_code           text NOT NULL DEFAULT '',
    problem_message        text NOT NULL DEFAULT '',
    problem_correlation_id text NOT NULL DEFAULT '',
    problem_since          timestamptz,
    -- case_status is empty for a filing with no case.
    case_status            text NOT NULL,
    case_id                text NOT NULL,
    case_number            text NOT NULL DEFAULT '',
    case_template_id       text NOT NULL,
    case_reference         text NOT NULL,
    -- The IDs of the citizen's look-alike cases, one a line, from before POST /cases.
    case_lookalikes        text,
    -- Set from just before POST /cases until its result is known.
    case_sent_at           timestamptz,
    -- A person said to open the case; good for one request.
    case_forced            boolean NOT NULL DEFAULT false,
    -- The case is known not to hold the document, so proposing is safe.
    case_checked           boolean NOT NULL DEFAULT false,
    job_id                 bigint
);
CREATE INDEX filings_by_citizen ON filings (citizen_id, id);
CREATE INDEX filings_by_standing ON filings (standing, id);
CREATE INDEX filings_with_job ON filings (job_id) WHERE job_id IS NOT NULL;

-- The exact bytes that GDI is sent: here, or in a blob when they are many.
CREATE TABLE filing_bodies (
    filing_id text COLLATE "C" PRIMARY KEY REFERENCES filings (id),
    blob_key  text,
    body      bytea
);

CREATE TABLE filing_attempts (
    filing_id       text COLLATE "C" NOT NULL REFERENCES filings (id),
    number          integer NOT NULL,
    status          text NOT NULL,
    -- Sends that GDI may have acted on without the portal hearing of it.
    unanswered      integer NOT NULL,
    document_id     text NOT NULL,
    session_id      text NOT NULL,
    official_number text NOT NULL,
    failure_reason  text NOT NULL,
    expires_at      timestamptz,
    polls           integer NOT NULL,
    poll_at         timestamptz,
    PRIMARY KEY (filing_id, number)
);

CREATE TABLE filing_resolutions (
    id        text COLLATE "C" PRIMARY KEY,
    filing_id text COLLATE "C" NOT NULL REFERENCES filings (id),
    at        timestamptz NOT NULL,
    action    text NOT NULL,
    reason    text NOT NULL,
    accepted_duplicate_risk boolean NOT NULL
);
CREATE INDEX filing_resolutions_by_filing ON filing_resolutions (filing_id);

-- One row for each document, whoever filed it.
CREATE TABLE signatures (
    document_id     text COLLATE "C" PRIMARY KEY,
    status          text NOT NULL DEFAULT 'queued',
    official_number text,
    failure_reason  text,
    filing_id       text
);
