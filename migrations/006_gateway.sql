-- The requests made to GDI in the last minute, by every replica.
CREATE TABLE gdi_slots (
    id              text COLLATE "C" PRIMARY KEY,
    at              timestamptz NOT NULL,
    lane            text NOT NULL,
    citizen         text NOT NULL,
    citizens_window boolean NOT NULL
);

-- Until when a window is closed by a 429, or people are waiting for a slot.
CREATE TABLE gdi_waits (
    name  text PRIMARY KEY,
    until timestamptz NOT NULL
);

-- At most one row: GDI's last failure.
CREATE TABLE gdi_failure (
    id             integer PRIMARY KEY CHECK (id = 1),
    at             timestamptz NOT NULL,
    ongoing        boolean NOT NULL,
    kind           text NOT NULL,
    status         integer NOT NULL,
    message        text NOT NULL,
    correlation_id text NOT NULL
);
