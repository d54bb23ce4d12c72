CREATE TABLE ledger_events (
    seq             bigint PRIMARY KEY,
    -- type and notification_id repeat what line says, to search by.
    type            text NOT NULL,
    notification_id text COLLATE "C",
    -- The event as the feed gives it, hashes included.
    line            text NOT NULL
);
CREATE INDEX ledger_events_by_notice ON ledger_events (notification_id) WHERE notification_id IS NOT NULL;

-- One row. Whoever appends holds its lock until commit.
CREATE TABLE ledger_head (
    seq  bigint NOT NULL,
    hash text NOT NULL
);
INSERT INTO ledger_head VALUES (0, '0000000000000000000000000000000000000000000000000000000000000000');

-- How far each follower has read.
CREATE TABLE ledger_cursors (
    name text PRIMARY KEY,
    seq  bigint NOT NULL
);
