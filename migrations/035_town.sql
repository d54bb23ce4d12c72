-- One row: whose database this is. It holds no personal data.
CREATE TABLE town (
    -- PORTAL_TOWN, in capitals. Empty until a command is run with it.
    acronym text NOT NULL,
    -- Random, and made on first use. A copy of the database has the same.
    id text NOT NULL
);
INSERT INTO town VALUES ('', '');
