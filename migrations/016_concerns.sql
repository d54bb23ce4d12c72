-- The first of the failures in a row, of which "at" is the last.
ALTER TABLE gdi_failure ADD COLUMN since timestamptz;
UPDATE gdi_failure SET since = at;

-- When a person said that they had seen to the gap.
ALTER TABLE intake_gaps ADD COLUMN dismissed_at timestamptz;

-- Since when sync_error has been set. Null without one, and for those of earlier releases.
ALTER TABLE citizens ADD COLUMN sync_failed_at timestamptz;
CREATE INDEX citizens_sync_failed ON citizens (sync_failed_at) WHERE sync_failed_at IS NOT NULL;

-- A form that was sent, so that sending it again does nothing more.
CREATE TABLE sent_forms (
    id          text COLLATE "C" PRIMARY KEY,
    sent_at     timestamptz NOT NULL,
    answered_at timestamptz,
    -- Encrypted with a key that only the sender has, and soon erased.
    reply       bytea
);
