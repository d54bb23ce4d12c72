-- What GDI last said about one citizen's right to one document.
CREATE TABLE pdf_access (
    citizen_id      text COLLATE "C" NOT NULL,
    -- case_id is empty for a document that the citizen signed.
    case_id         text COLLATE "C" NOT NULL,
    document_id     text COLLATE "C" NOT NULL,
    official_number text NOT NULL,
    denied          boolean NOT NULL,
    answered_at     timestamptz NOT NULL,
    -- When the archiver is to ask GDI, and copy the PDF if there is no copy.
    due_at          timestamptz,
    failures        integer NOT NULL DEFAULT 0,
    PRIMARY KEY (citizen_id, case_id, document_id)
);
CREATE INDEX pdf_access_due ON pdf_access (due_at) WHERE due_at IS NOT NULL;

CREATE TABLE pdf_copies (
    document_id text COLLATE "C" PRIMARY KEY,
    blob_key    text NOT NULL,
    sha256      text NOT NULL,
    size        bigint NOT NULL,
    archived_at timestamptz NOT NULL
);
