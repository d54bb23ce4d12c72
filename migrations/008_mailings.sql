-- Notificado's events, by Notificado's own IDs. A mailing is the events that name it.
CREATE TABLE mailing_events (
    id           text COLLATE "C" PRIMARY KEY,
    mailing_id   text COLLATE "C" NOT NULL,
    -- Empty when the event is about the whole mailing.
    recipient_id text NOT NULL,
    type         text NOT NULL,
    occurred_at  timestamptz,
    indicio      boolean NOT NULL,
    -- The event's place in the evidence chain of a Notificado account.
    org_id       text NOT NULL,
    seq          bigint NOT NULL,
    hash         text NOT NULL,
    prev_hash    text NOT NULL
);
CREATE INDEX mailing_events_by_mailing ON mailing_events (mailing_id, seq);
CREATE INDEX mailing_events_by_seq ON mailing_events (org_id, seq);
