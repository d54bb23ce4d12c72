-- Citizens are found by the words of their names. search_words and citizen_words
-- hold personal data: names, without case or accents. Both are derived from
-- citizens, in the background, for each row that is not yet indexed.
ALTER TABLE citizens ADD COLUMN search_words text NOT NULL DEFAULT '';
ALTER TABLE citizens ADD COLUMN indexed boolean NOT NULL DEFAULT false;
-- No other index has this order, so a query that asks for it uses this one even
-- while the planner still believes that most rows are waiting.
CREATE INDEX citizens_to_index ON citizens (search_words) WHERE NOT indexed;

-- Each word comes with all of the name's, so a search reads only this key.
CREATE TABLE citizen_words (
    word       text NOT NULL,
    words      text NOT NULL,
    citizen_id text NOT NULL,
    PRIMARY KEY (word, words, citizen_id)
) WITHOUT ROWID;
