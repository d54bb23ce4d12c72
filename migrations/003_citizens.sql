-- A row is one identity. Rows with the same country_key are the same person.
CREATE TABLE citizens (
    id          text COLLATE "C" PRIMARY KEY,
    gdi_id      text COLLATE "C" UNIQUE,
    -- country_id is spelt as GDI has it; country_key has no separators.
    country_id  text NOT NULL DEFAULT '',
    country_key text COLLATE "C",
    -- Another spelling that a caller used, in case it is GDI's.
    typed_as    text NOT NULL DEFAULT '',
    full_name   text NOT NULL DEFAULT '',
    estado      text NOT NULL DEFAULT '',
    email       text NOT NULL DEFAULT '',
    -- What GDI has yet to be told.
    want_name   text NOT NULL DEFAULT '',
    want_estado text NOT NULL DEFAULT '',
    -- Why the last update is held or, with nothing wanted, why it failed.
    sync_error  text NOT NULL DEFAULT '',
    -- GDI, when last asked, did not know them.
    stranger    boolean NOT NULL DEFAULT false,
    failures    integer NOT NULL DEFAULT 0,
    job_id      bigint
);
CREATE INDEX citizens_by_country ON citizens (country_key);
CREATE INDEX citizens_with_job ON citizens (job_id) WHERE job_id IS NOT NULL;
