-- An ID that a notice or a citizen had in one of two databases that were merged,
-- and the one that it has now. Links, codes and events still name the first.
-- No personal data.
CREATE TABLE former_ids (
    former text COLLATE "C" PRIMARY KEY,
    id     text COLLATE "C" NOT NULL
);
CREATE INDEX former_ids_by_id ON former_ids (id);

-- Recovered events that a follower had seen to in the ledger that they came
-- from: those past after_seq, up to last_seq. No personal data.
CREATE TABLE ledger_skips (
    name      text NOT NULL,
    after_seq bigint NOT NULL,
    last_seq  bigint NOT NULL,
    PRIMARY KEY (name, after_seq)
);

CREATE INDEX ledger_events_of_recoveries ON ledger_events (seq) WHERE type = 'ledger.recovered';

-- The other filing, where each of the two databases took one request for new. No personal data.
ALTER TABLE filings ADD COLUMN twin_id text NOT NULL DEFAULT '';
