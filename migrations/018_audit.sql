-- Who did what. Rows are only ever added, and an ID begins with its row's time.
CREATE TABLE audit_log (
    id         text COLLATE "C" PRIMARY KEY,
    at         timestamptz NOT NULL,
    actor_kind text NOT NULL,
    actor_id   text COLLATE "C" NOT NULL,
    -- The actor's name, role and voucher as they were then.
    actor_name text NOT NULL,
    actor_role text NOT NULL,
    actor_via  text NOT NULL,
    action     text COLLATE "C" NOT NULL,
    citizen_id text COLLATE "C",
    target     text NOT NULL,
    reason     text NOT NULL,
    -- The names of the fields that changed, with commas.
    fields     text NOT NULL
);
CREATE INDEX audit_log_by_citizen ON audit_log (citizen_id, id) WHERE citizen_id IS NOT NULL;
CREATE INDEX audit_log_by_actor ON audit_log (actor_id, id);
CREATE INDEX audit_log_by_action ON audit_log (action, id);

-- The tokens of programs. Only a hash of each is kept.
CREATE TABLE api_tokens (
    id           text COLLATE "C" PRIMARY KEY,
    hash         text COLLATE "C" NOT NULL UNIQUE,
    name         text NOT NULL,
    -- With commas.
    scopes       text NOT NULL,
    created_at   timestamptz NOT NULL,
    expires_at   timestamptz,
    last_used_at timestamptz,
    revoked_at   timestamptz
);
