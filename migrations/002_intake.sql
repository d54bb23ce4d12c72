CREATE TABLE callbacks (
    id          text COLLATE "C" PRIMARY KEY,
    source      text NOT NULL,
    received_at timestamptz NOT NULL,
    status      text NOT NULL DEFAULT 'pending',
    event       text,
    error       text,
    -- The callback behind a notice is evidence, and is kept for good.
    kept        boolean NOT NULL DEFAULT false,
    signature   bytea NOT NULL,
    body        bytea NOT NULL
);
CREATE INDEX callbacks_by_status ON callbacks (status, id) WHERE NOT kept;

CREATE TABLE callback_refusals (
    source  text NOT NULL,
    cause   text NOT NULL,
    count   bigint NOT NULL,
    last_at timestamptz NOT NULL,
    PRIMARY KEY (source, cause)
);

-- One row: when some replica was last able to store a callback.
CREATE TABLE intake_heartbeat (at timestamptz);
INSERT INTO intake_heartbeat VALUES (NULL);

CREATE TABLE intake_gaps (
    began_at timestamptz PRIMARY KEY,
    ended_at timestamptz NOT NULL
);
