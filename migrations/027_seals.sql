-- None of these tables holds personal data.

-- The key that the portal made for itself. At most one row; none if the town always had its own.
CREATE TABLE seal_key (
    id  integer PRIMARY KEY,
    -- The private key and its certificate.
    pem text NOT NULL
);

-- Every certificate that the portal has signed with.
CREATE TABLE seal_certificates (
    sha256   text COLLATE "C" PRIMARY KEY,
    der      bytea NOT NULL,
    added_at timestamptz NOT NULL
);

CREATE TABLE seals (
    -- A seal takes the number after that of the one it continues, so of two
    -- replicas that seal the same events only one can insert its row.
    number         bigint PRIMARY KEY,
    -- last_seq repeats what statement says, to search by.
    last_seq       bigint NOT NULL UNIQUE,
    statement      text NOT NULL,
    signature      bytea NOT NULL,
    certificate    text COLLATE "C" NOT NULL REFERENCES seal_certificates (sha256),
    -- The timestamping authority's whole reply, and when background work last asked for it.
    stamp          bytea,
    stamp_asked_at timestamptz,
    -- The events' hashes, 32 bytes each, so that a proof reads nobody else's events.
    leaves         bytea NOT NULL
);
CREATE INDEX seals_unstamped ON seals (number, stamp_asked_at) WHERE stamp IS NULL;

-- Why 'sealing' or 'stamping' is failing. Its next success removes the row.
CREATE TABLE seal_failures (
    work    text COLLATE "C" PRIMARY KEY,
    since   timestamptz NOT NULL,
    at      timestamptz NOT NULL,
    message text NOT NULL
);
