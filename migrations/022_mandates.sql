-- Who may act for whom. Personal data: it links two people, and the basis is a clerk's own words.
CREATE TABLE mandates (
    id                text COLLATE "C" PRIMARY KEY,
    subject_id        text COLLATE "C" NOT NULL,
    representative_id text COLLATE "C" NOT NULL,
    -- With commas: read, acknowledge, file.
    powers            text NOT NULL,
    basis             text NOT NULL,
    -- The kind of actor that granted it. The audit log says who.
    granted_by        text NOT NULL,
    created_at        timestamptz NOT NULL,
    expires_at        timestamptz,
    first_used_at     timestamptz,
    -- When it was revoked, resigned or erased.
    ended_at          timestamptz
);
CREATE INDEX mandates_by_subject ON mandates (subject_id);
CREATE INDEX mandates_by_representative ON mandates (representative_id);

-- Changes to an account of which its owner has yet to be mailed. Personal data:
-- the address, which may be one that the citizen no longer has.
CREATE TABLE warnings (
    id         text COLLATE "C" PRIMARY KEY,
    citizen_id text COLLATE "C" NOT NULL,
    address    text NOT NULL,
    -- email_changed, confirm_email or mandate_granted.
    kind       text NOT NULL,
    actor_kind text NOT NULL,
    -- The link that confirms, or the mandate's ID.
    detail     text NOT NULL,
    created_at timestamptz NOT NULL
);
CREATE INDEX warnings_by_citizen ON warnings (citizen_id);

-- Such an alert mails the warning that has its ID, and waits for no other.
ALTER TABLE alerts ADD COLUMN is_warning boolean NOT NULL DEFAULT false;
-- Whose notice it is, in an alert to their representative. Empty otherwise.
ALTER TABLE alert_items ADD COLUMN citizen_id text NOT NULL DEFAULT '';

-- What vouched for the citizen: 'oidc' or a token's ID. Empty in earlier releases' rows.
ALTER TABLE tokens ADD COLUMN via text NOT NULL DEFAULT '';
ALTER TABLE sign_in_links ADD COLUMN via text NOT NULL DEFAULT '';
-- The citizen for whom a session has chosen to act. It permits nothing by itself.
ALTER TABLE tokens ADD COLUMN acting_for text NOT NULL DEFAULT '';
