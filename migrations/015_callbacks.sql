-- A long notice is applied in parts. documents_done is how many of its documents
-- have been, and brought_notices whether any of them was new.
ALTER TABLE callbacks ADD COLUMN documents_done integer NOT NULL DEFAULT 0;
ALTER TABLE callbacks ADD COLUMN brought_notices boolean NOT NULL DEFAULT false;

ALTER TABLE callback_refusals ADD COLUMN dismissed boolean NOT NULL DEFAULT false;

-- One row: the result of the last sandbox test, as JSON.
CREATE TABLE intake_last_test (result text);
INSERT INTO intake_last_test VALUES (NULL);

-- GDI's text used to be stored HTML-escaped, as it came. This decodes it as
-- gditext.Unescape does: &amp; goes last, so that nothing is decoded twice.
-- What replaces &nbsp; is a no-break space.
UPDATE notices SET case_reference = replace(replace(replace(replace(replace(replace(replace(case_reference,
    '&lt;', '<'), '&gt;', '>'), '&nbsp;', ' '), '&quot;', '"'), '&#39;', ''''), '&#x27;', ''''), '&amp;', '&'),
  document_name = replace(replace(replace(replace(replace(replace(replace(document_name,
    '&lt;', '<'), '&gt;', '>'), '&nbsp;', ' '), '&quot;', '"'), '&#39;', ''''), '&#x27;', ''''), '&amp;', '&')
WHERE case_reference LIKE '%&%;%' OR document_name LIKE '%&%;%';
UPDATE citizens SET full_name = replace(replace(replace(replace(replace(replace(replace(full_name,
    '&lt;', '<'), '&gt;', '>'), '&nbsp;', ' '), '&quot;', '"'), '&#39;', ''''), '&#x27;', ''''), '&amp;', '&')
WHERE full_name LIKE '%&%;%';
UPDATE municipality SET name = replace(replace(replace(replace(replace(replace(replace(name,
    '&lt;', '<'), '&gt;', '>'), '&nbsp;', ' '), '&quot;', '"'), '&#39;', ''''), '&#x27;', ''''), '&amp;', '&');
