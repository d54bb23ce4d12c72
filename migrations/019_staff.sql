-- The town's staff. email and name are their personal data; no citizen's is here.
CREATE TABLE staff (
    id            text COLLATE "C" PRIMARY KEY,
    -- In lower case.
    email         text COLLATE "C" NOT NULL UNIQUE,
    name          text NOT NULL,
    -- With commas.
    roles         text NOT NULL,
    created_at    timestamptz NOT NULL,
    disabled_at   timestamptz,
    -- Empty from an invitation until it is accepted.
    password_hash text NOT NULL DEFAULT '',
    totp_secret   text NOT NULL DEFAULT '',
    -- The 30-second step of the last code accepted. Only later ones are good.
    totp_step     bigint NOT NULL DEFAULT 0,
    invitation_hash       text COLLATE "C" UNIQUE,
    invitation_expires_at timestamptz,
    last_sign_in_at       timestamptz
);

-- Console sessions, by the hash of their cookie. No personal data.
CREATE TABLE staff_sessions (
    hash       text COLLATE "C" PRIMARY KEY,
    staff_id   text COLLATE "C" NOT NULL,
    expires_at timestamptz NOT NULL
);

-- The browsers from which each member has signed in, likewise. No personal data.
CREATE TABLE staff_browsers (
    hash       text COLLATE "C" NOT NULL,
    staff_id   text COLLATE "C" NOT NULL,
    expires_at timestamptz NOT NULL,
    PRIMARY KEY (hash, staff_id)
);
