-- Sessions and sign-in links. Only a hash of each token is kept.
CREATE TABLE tokens (
    hash       text COLLATE "C" PRIMARY KEY,
    citizen_id text NOT NULL,
    next       text NOT NULL,
    expires_at timestamptz NOT NULL
);
CREATE INDEX tokens_by_expiry ON tokens (expires_at);

-- Wrong admin tokens, counted for each source until its window ends.
CREATE TABLE sign_in_failures (
    source     text COLLATE "C" PRIMARY KEY,
    failures   integer NOT NULL,
    expires_at timestamptz NOT NULL
);
