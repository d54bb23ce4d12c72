-- One row: the last good backup. It holds no personal data.
CREATE TABLE last_backup (
    -- Null until there is one. Its age counts from watched_since meanwhile.
    made_at       timestamptz,
    watched_since timestamptz NOT NULL,
    -- The operator said that it was made by other means, so the portal has not verified it.
    external      boolean NOT NULL,
    -- How many of the blobs that its database names it lacks, or holds damaged.
    bad_blobs     integer NOT NULL
);
INSERT INTO last_backup VALUES (NULL, CURRENT_TIMESTAMP, false, 0);

-- Each time that a backup took the place of the data. No personal data.
CREATE TABLE restores (
    id             text COLLATE "C" PRIMARY KEY,
    restored_at    timestamptz NOT NULL,
    -- Null if the backup did not say.
    backup_made_at timestamptz,
    -- The last event of the backup's ledger.
    backup_seq     bigint NOT NULL,
    -- The directory that has what was there. Empty if nothing was.
    set_aside      text NOT NULL,
    recovered_at   timestamptz
);
