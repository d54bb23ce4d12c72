-- What has been typed in a procedure's form. Personal data: the answers, and who typed them for whom.
CREATE TABLE drafts (
    id           text COLLATE "C" PRIMARY KEY,
    citizen_id   text COLLATE "C" NOT NULL,
    -- The citizen, a representative or a member of staff.
    author_id    text COLLATE "C" NOT NULL,
    slug         text NOT NULL,
    title        text NOT NULL,
    version_id   text COLLATE "C" NOT NULL,
    -- The notice that it answers, and the refused filing that it corrects. Each may be empty.
    in_reply_to  text NOT NULL,
    corrects     text NOT NULL,
    -- Set if only this attachment of the refused filing is replaced.
    only_part    text NOT NULL,
    -- A JSON object, of each field's text as it was typed.
    answers      text NOT NULL,
    revision     integer NOT NULL,
    -- Empty until it is sent.
    filing_id    text COLLATE "C" NOT NULL,
    updated_at   timestamptz NOT NULL
);
CREATE INDEX drafts_by_citizen ON drafts (citizen_id);
CREATE INDEX drafts_by_age ON drafts (updated_at);

-- Personal data: a file's name and, in its blob, the content.
CREATE TABLE draft_files (
    id         text COLLATE "C" PRIMARY KEY,
    draft_id   text COLLATE "C" NOT NULL REFERENCES drafts (id),
    attachment text NOT NULL,
    position   integer NOT NULL,
    -- The name and the size with which GDI will get it. The blob is as it was uploaded.
    name       text NOT NULL,
    size       bigint NOT NULL,
    photo      boolean NOT NULL,
    sha256     text NOT NULL,
    blob_key   text NOT NULL
);
CREATE INDEX draft_files_by_draft ON draft_files (draft_id);
