-- One row: the secret behind the codes that receipts print. No personal data.
CREATE TABLE receipt_key (
    id     integer PRIMARY KEY CHECK (id = 1),
    secret text NOT NULL
);

-- Finds the events that hold the hash of a document's archived copy.
CREATE INDEX ledger_events_of_copies ON ledger_events ((CAST(line AS json) #>> '{data,document_id}')) WHERE type = 'document.archived';
