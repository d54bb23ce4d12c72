-- What legal dates follow from. None of it is personal data. Dates are YYYY-MM-DD.
CREATE TABLE notice_rules (
    id       text COLLATE "C" PRIMARY KEY,
    first_on text COLLATE "C" NOT NULL UNIQUE,
    -- The clauses with commas, and the terms as "DISP:5,RESO:10".
    clauses  text NOT NULL,
    terms    text NOT NULL,
    source   text NOT NULL
);

-- The days that the town has set, over the built-in holidays.
CREATE TABLE calendar_days (
    day      text COLLATE "C" PRIMARY KEY,
    name     text NOT NULL,
    business boolean NOT NULL
);

CREATE TABLE calendar_confirmed (year integer PRIMARY KEY);

-- One row, which counts the changes of the three tables above. Whoever changes them holds its lock.
CREATE TABLE law_version (version bigint NOT NULL);
INSERT INTO law_version VALUES (0);

CREATE INDEX ledger_events_of_law ON ledger_events (seq) WHERE type IN ('rule.recorded', 'rule.withdrawn', 'calendar.changed');
