-- A row is one message. Its address and text are worked out when it is sent.
CREATE TABLE alerts (
    id          text COLLATE "C" PRIMARY KEY,
    -- A citizen's ID, or 'operator'.
    recipient   text COLLATE "C" NOT NULL,
    -- gathering, then sending, then sent, failed or none (no address any more).
    status      text NOT NULL,
    -- When gathering ends, or the next try is. Null while the message before is being sent.
    due_at      timestamptz,
    sealed_at   timestamptz,
    failures    integer NOT NULL DEFAULT 0,
    finished_at timestamptz,
    job_id      bigint
);
CREATE INDEX alerts_by_recipient ON alerts (recipient, id);
CREATE INDEX alerts_gathering ON alerts (due_at) WHERE status = 'gathering';
CREATE INDEX alerts_by_finish ON alerts (finished_at) WHERE finished_at IS NOT NULL;
CREATE INDEX alerts_with_job ON alerts (job_id) WHERE job_id IS NOT NULL;

-- What a message tells of: a type of event, and the notice, filing, endpoint or gap.
CREATE TABLE alert_items (
    alert_id text COLLATE "C" NOT NULL REFERENCES alerts ON DELETE CASCADE,
    type     text NOT NULL,
    subject  text NOT NULL
);
CREATE INDEX alert_items_by_alert ON alert_items (alert_id);

-- One row: since when mail has been on, or null while it is off.
CREATE TABLE alert_state (on_since timestamptz);
INSERT INTO alert_state VALUES (NULL);
