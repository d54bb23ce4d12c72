-- The blobs whose rows an erasure has deleted, until they are deleted too. No personal data.
CREATE TABLE erased_blobs (blob_key text COLLATE "C" PRIMARY KEY);

-- An address that a citizen asked for, which is personal data. The row stays for
-- a day, used or not, to count how many links were sent. Only a hash of the link's
-- token is kept.
CREATE TABLE email_requests (
    hash         text COLLATE "C" PRIMARY KEY,
    citizen_id   text COLLATE "C" NOT NULL,
    email        text NOT NULL,
    -- The address as it is counted: in lower case, with no +tag and no dots before the @.
    mailbox      text COLLATE "C" NOT NULL,
    requested_at timestamptz NOT NULL,
    -- When it was confirmed, cancelled or replaced.
    closed_at    timestamptz
);
CREATE INDEX email_requests_by_citizen ON email_requests (citizen_id);
CREATE INDEX email_requests_by_mailbox ON email_requests (mailbox);
