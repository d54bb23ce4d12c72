-- Sign-in links, which are remembered for a while after they stop working.
CREATE TABLE sign_in_links (
    hash       text COLLATE "C" PRIMARY KEY,
    citizen_id text COLLATE "C" NOT NULL,
    next       text NOT NULL,
    expires_at timestamptz NOT NULL,
    spent_at   timestamptz
);
CREATE INDEX sign_in_links_by_expiry ON sign_in_links (expires_at);
CREATE INDEX sign_in_links_unspent ON sign_in_links (citizen_id) WHERE spent_at IS NULL;

-- Of the tokens, only links had a next.
INSERT INTO sign_in_links (hash, citizen_id, next, expires_at)
SELECT hash, citizen_id, next, expires_at FROM tokens WHERE next <> '';
DELETE FROM tokens WHERE next <> '';
ALTER TABLE tokens DROP COLUMN next;

-- The values of country_key that the row has had and lost, one a line.
ALTER TABLE citizens ADD COLUMN lost_keys text NOT NULL DEFAULT '';
-- A caller gave the name, so a callback cannot replace it.
ALTER TABLE citizens ADD COLUMN name_given boolean NOT NULL DEFAULT false;
-- A callback disagreed with the row, and GDI has yet to be asked which is right.
ALTER TABLE citizens ADD COLUMN disputed boolean NOT NULL DEFAULT false;
-- The address was removed, so an identity provider's does not take its place.
ALTER TABLE citizens ADD COLUMN email_removed boolean NOT NULL DEFAULT false;
