-- What reports need of notices and filings, packed a few hundred to a row. It is a
-- cache, and is rebuilt if its rows are all deleted. No personal data.
CREATE TABLE report_chunks (
    -- The table that the facts came from: its rows after after_id, up to last_id.
    source   text COLLATE "C" NOT NULL,
    last_id  text COLLATE "C" NOT NULL,
    after_id text COLLATE "C" NOT NULL,
    -- The ledger's head just before those rows were read.
    seq      bigint NOT NULL,
    facts    bytea NOT NULL,
    PRIMARY KEY (source, last_id)
);

-- No chunk of the source is behind an event up to seq. turn counts the writes, so
-- that a replica can tell that another has made one. No personal data.
CREATE TABLE report_progress (
    source text COLLATE "C" PRIMARY KEY,
    turn   bigint NOT NULL,
    seq    bigint NOT NULL
);
