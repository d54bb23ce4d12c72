CREATE TABLE endpoints (
    id                  text COLLATE "C" PRIMARY KEY,
    url                 text NOT NULL,
    -- Comma-separated, or * for all.
    event_types         text NOT NULL,
    secret              text NOT NULL,
    previous_secret     text NOT NULL DEFAULT '',
    previous_expires_at timestamptz,
    -- The last event of the ledger that was considered for this endpoint.
    seq                 bigint NOT NULL,
    -- Failed requests in a row, and the time of the first of them.
    failures            bigint NOT NULL DEFAULT 0,
    failing_since       timestamptz,
    last_success_at     timestamptz,
    -- When the job runs next. A time in the past means that it is at work.
    due_at              timestamptz,
    job_id              bigint,
    created_at          timestamptz NOT NULL,
    paused_at           timestamptz,
    -- Set while the job erases the endpoint's deliveries, before the row itself.
    deleted_at          timestamptz
);
CREATE INDEX endpoints_by_job ON endpoints (job_id) WHERE job_id IS NOT NULL;

CREATE TABLE deliveries (
    id              text COLLATE "C" PRIMARY KEY,
    endpoint_id     text COLLATE "C" NOT NULL REFERENCES endpoints,
    seq             bigint NOT NULL,
    event_id        text NOT NULL,
    event_type      text NOT NULL,
    status          text NOT NULL,
    -- Attempts since the schedule last started; a retry or a resume starts it over.
    tries           bigint NOT NULL DEFAULT 0,
    next_attempt_at timestamptz,
    finished_at     timestamptz
);
CREATE INDEX deliveries_by_endpoint ON deliveries (endpoint_id, id);
CREATE INDEX deliveries_pending ON deliveries (endpoint_id, next_attempt_at, id) WHERE status = 'pending';
CREATE INDEX deliveries_failed ON deliveries (endpoint_id, id) WHERE status = 'failed';
CREATE INDEX deliveries_finished ON deliveries (finished_at) WHERE finished_at IS NOT NULL;

CREATE TABLE delivery_attempts (
    delivery_id text COLLATE "C" NOT NULL REFERENCES deliveries ON DELETE CASCADE,
    id          text COLLATE "C" NOT NULL,
    at          timestamptz NOT NULL,
    status_code bigint,
    error       text,
    detail      text,
    PRIMARY KEY (delivery_id, id)
);
