-- The processes that run jobs on PostgreSQL. Both times are by the database's clock.
CREATE TABLE job_runners (
    name         text PRIMARY KEY,
    seen_at      timestamptz NOT NULL,
    -- Since when it has reported without a break.
    steady_since timestamptz NOT NULL
);
