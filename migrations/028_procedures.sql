-- The forms that staff build. No personal data.
CREATE TABLE procedures (
    slug           text COLLATE "C" PRIMARY KEY,
    id             text COLLATE "C" NOT NULL,
    -- New on every change, so that an editor can tell that somebody else made one.
    revision       text NOT NULL,
    -- What the editor holds, as JSON. It may be half made.
    working        text NOT NULL,
    -- The version that citizens start. Null while it is not published.
    version_id     text COLLATE "C",
    updated_at     timestamptz NOT NULL,
    -- When that version is next compared with GDI's catalogue, and since when the two differ.
    check_at       timestamptz NOT NULL,
    outdated_since timestamptz
);

-- Each procedure as it was published. No row is changed or deleted: drafts and
-- filings refer to them. No personal data.
CREATE TABLE procedure_versions (
    id         text COLLATE "C" PRIMARY KEY,
    slug       text COLLATE "C" NOT NULL,
    content    text NOT NULL,
    created_at timestamptz NOT NULL
);
