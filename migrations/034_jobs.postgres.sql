-- The one job of each row that has work ahead. It holds no personal data.
CREATE TABLE jobs (
    -- The table that the row is in, and its id there.
    queue    text COLLATE "C" NOT NULL,
    row_id   text COLLATE "C" NOT NULL,
    -- The row's job_id. It changes when a new job replaces this one.
    id       bigint NOT NULL,
    due_at   timestamptz NOT NULL,
    failures integer NOT NULL DEFAULT 0,
    -- The process that is running it, if any, which raises beats while it lives.
    runner   text,
    beats    bigint NOT NULL DEFAULT 0,
    PRIMARY KEY (queue, row_id)
);
CREATE INDEX jobs_by_due ON jobs (due_at);
CREATE INDEX jobs_in_order ON jobs (queue, due_at, id) WHERE runner IS NULL;
CREATE INDEX jobs_running ON jobs (runner) WHERE runner IS NOT NULL;

-- Work under way is due at once: each row knows how long it has yet to wait.
INSERT INTO jobs (queue, row_id, id, due_at) SELECT 'filings', id, job_id, '2000-01-01 00:00:00+00:00' FROM filings WHERE job_id IS NOT NULL;
INSERT INTO jobs (queue, row_id, id, due_at) SELECT 'citizens', id, job_id, '2000-01-01 00:00:00+00:00' FROM citizens WHERE job_id IS NOT NULL;
INSERT INTO jobs (queue, row_id, id, due_at) SELECT 'endpoints', id, job_id, '2000-01-01 00:00:00+00:00' FROM endpoints WHERE job_id IS NOT NULL;
INSERT INTO jobs (queue, row_id, id, due_at) SELECT 'alerts', id, job_id, '2000-01-01 00:00:00+00:00' FROM alerts WHERE job_id IS NOT NULL;

-- Earlier builds kept their jobs with River, a library that made its own tables.
DROP TABLE job_runners;
DROP TABLE IF EXISTS river_job;
DROP TABLE IF EXISTS river_leader;
DROP TABLE IF EXISTS river_notification;
DROP TABLE IF EXISTS river_queue;
DROP TABLE IF EXISTS river_migration;
DROP FUNCTION IF EXISTS river_job_state_in_bitmask;
DROP TYPE IF EXISTS river_job_state;
