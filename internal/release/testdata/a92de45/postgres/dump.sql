SELECT pg_catalog.set_config('search_path', '', false);
CREATE TYPE public.river_job_state AS ENUM (
    'available',
    'cancelled',
    'completed',
    'discarded',
    'pending',
    'retryable',
    'running',
    'scheduled'
);
CREATE FUNCTION public.river_job_state_in_bitmask(bitmask bit, state public.river_job_state) RETURNS boolean
    LANGUAGE sql IMMUTABLE
    AS $$
    SELECT CASE state
        WHEN 'available' THEN get_bit(bitmask, 7)
        WHEN 'cancelled' THEN get_bit(bitmask, 6)
        WHEN 'completed' THEN get_bit(bitmask, 5)
        WHEN 'discarded' THEN get_bit(bitmask, 4)
        WHEN 'pending'   THEN get_bit(bitmask, 3)
        WHEN 'retryable' THEN get_bit(bitmask, 2)
        WHEN 'running'   THEN get_bit(bitmask, 1)
        WHEN 'scheduled' THEN get_bit(bitmask, 0)
        ELSE 0
    END = 1;
$$;
CREATE TABLE public.alert_items (
    alert_id text NOT NULL COLLATE pg_catalog."C",
    type text NOT NULL,
    subject text NOT NULL
);
CREATE TABLE public.alert_state (
    on_since timestamp with time zone
);
CREATE TABLE public.alerts (
    id text NOT NULL COLLATE pg_catalog."C",
    recipient text NOT NULL COLLATE pg_catalog."C",
    status text NOT NULL,
    due_at timestamp with time zone,
    sealed_at timestamp with time zone,
    failures integer DEFAULT 0 NOT NULL,
    finished_at timestamp with time zone,
    job_id bigint
);
CREATE TABLE public.callback_refusals (
    source text NOT NULL,
    cause text NOT NULL,
    count bigint NOT NULL,
    last_at timestamp with time zone NOT NULL
);
CREATE TABLE public.callbacks (
    id text NOT NULL COLLATE pg_catalog."C",
    source text NOT NULL,
    received_at timestamp with time zone NOT NULL,
    status text DEFAULT 'pending'::text NOT NULL,
    event text,
    error text,
    kept boolean DEFAULT false NOT NULL,
    signature bytea NOT NULL,
    body bytea NOT NULL
);
CREATE TABLE public.citizens (
    id text NOT NULL COLLATE pg_catalog."C",
    gdi_id text COLLATE pg_catalog."C",
    country_id text DEFAULT ''::text NOT NULL,
    country_key text COLLATE pg_catalog."C",
    typed_as text DEFAULT ''::text NOT NULL,
    full_name text DEFAULT ''::text NOT NULL,
    estado text DEFAULT ''::text NOT NULL,
    email text DEFAULT ''::text NOT NULL,
    want_name text DEFAULT ''::text NOT NULL,
    want_estado text DEFAULT ''::text NOT NULL,
    sync_error text DEFAULT ''::text NOT NULL,
    stranger boolean DEFAULT false NOT NULL,
    failures integer DEFAULT 0 NOT NULL,
    job_id bigint
);
CREATE TABLE public.deliveries (
    id text NOT NULL COLLATE pg_catalog."C",
    endpoint_id text NOT NULL COLLATE pg_catalog."C",
    seq bigint NOT NULL,
    event_id text NOT NULL,
    event_type text NOT NULL,
    status text NOT NULL,
    tries bigint DEFAULT 0 NOT NULL,
    next_attempt_at timestamp with time zone,
    finished_at timestamp with time zone
);
CREATE TABLE public.delivery_attempts (
    delivery_id text NOT NULL COLLATE pg_catalog."C",
    id text NOT NULL COLLATE pg_catalog."C",
    at timestamp with time zone NOT NULL,
    status_code bigint,
    error text,
    detail text
);
CREATE TABLE public.endpoints (
    id text NOT NULL COLLATE pg_catalog."C",
    url text NOT NULL,
    event_types text NOT NULL,
    secret text NOT NULL,
    previous_secret text DEFAULT ''::text NOT NULL,
    previous_expires_at timestamp with time zone,
    seq bigint NOT NULL,
    failures bigint DEFAULT 0 NOT NULL,
    failing_since timestamp with time zone,
    last_success_at timestamp with time zone,
    due_at timestamp with time zone,
    job_id bigint,
    created_at timestamp with time zone NOT NULL,
    paused_at timestamp with time zone,
    deleted_at timestamp with time zone
);
CREATE TABLE public.filing_attempts (
    filing_id text NOT NULL COLLATE pg_catalog."C",
    number integer NOT NULL,
    status text NOT NULL,
    unanswered integer NOT NULL,
    document_id text NOT NULL,
    session_id text NOT NULL,
    official_number text NOT NULL,
    failure_reason text NOT NULL,
    expires_at timestamp with time zone,
    polls integer NOT NULL,
    poll_at timestamp with time zone
);
CREATE TABLE public.filing_bodies (
    filing_id text NOT NULL COLLATE pg_catalog."C",
    blob_key text,
    body bytea
);
CREATE TABLE public.filing_resolutions (
    id text NOT NULL COLLATE pg_catalog."C",
    filing_id text NOT NULL COLLATE pg_catalog."C",
    at timestamp with time zone NOT NULL,
    action text NOT NULL,
    reason text NOT NULL,
    accepted_duplicate_risk boolean NOT NULL
);
CREATE TABLE public.filings (
    id text NOT NULL COLLATE pg_catalog."C",
    citizen_id text NOT NULL COLLATE pg_catalog."C",
    client_key text,
    request_sha256 text NOT NULL,
    document_type text NOT NULL,
    reference text NOT NULL,
    created_at timestamp with time zone NOT NULL,
    status text NOT NULL,
    standing text NOT NULL,
    finished_at timestamp with time zone,
    gdi_citizen text DEFAULT ''::text NOT NULL,
    deadline timestamp with time zone NOT NULL,
    next_at timestamp with time zone NOT NULL,
    failures integer DEFAULT 0 NOT NULL,
    resubmits integer DEFAULT 0 NOT NULL,
    document_id text DEFAULT ''::text NOT NULL,
    official_number text DEFAULT ''::text NOT NULL,
    problem_code text DEFAULT ''::text NOT NULL,
    problem_message text DEFAULT ''::text NOT NULL,
    problem_correlation_id text DEFAULT ''::text NOT NULL,
    problem_since timestamp with time zone,
    case_status text NOT NULL,
    case_id text NOT NULL,
    case_number text DEFAULT ''::text NOT NULL,
    case_template_id text NOT NULL,
    case_reference text NOT NULL,
    case_lookalikes text,
    case_sent_at timestamp with time zone,
    case_forced boolean DEFAULT false NOT NULL,
    case_checked boolean DEFAULT false NOT NULL,
    job_id bigint
);
CREATE TABLE public.gdi_failure (
    id integer NOT NULL,
    at timestamp with time zone NOT NULL,
    ongoing boolean NOT NULL,
    kind text NOT NULL,
    status integer NOT NULL,
    message text NOT NULL,
    correlation_id text NOT NULL,
    CONSTRAINT gdi_failure_id_check CHECK ((id = 1))
);
CREATE TABLE public.gdi_slots (
    id text NOT NULL COLLATE pg_catalog."C",
    at timestamp with time zone NOT NULL,
    lane text NOT NULL,
    citizen text NOT NULL,
    citizens_window boolean NOT NULL
);
CREATE TABLE public.gdi_waits (
    name text NOT NULL,
    until timestamp with time zone NOT NULL
);
CREATE TABLE public.goose_db_version (
    id integer NOT NULL,
    version_id bigint NOT NULL,
    is_applied boolean NOT NULL,
    tstamp timestamp without time zone DEFAULT now() NOT NULL
);
ALTER TABLE public.goose_db_version ALTER COLUMN id ADD GENERATED BY DEFAULT AS IDENTITY (
    SEQUENCE NAME public.goose_db_version_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);
CREATE TABLE public.intake_gaps (
    began_at timestamp with time zone NOT NULL,
    ended_at timestamp with time zone NOT NULL
);
CREATE TABLE public.intake_heartbeat (
    at timestamp with time zone
);
CREATE TABLE public.ledger_cursors (
    name text NOT NULL,
    seq bigint NOT NULL
);
CREATE TABLE public.ledger_events (
    seq bigint NOT NULL,
    type text NOT NULL,
    notification_id text COLLATE pg_catalog."C",
    line text NOT NULL
);
CREATE TABLE public.ledger_head (
    seq bigint NOT NULL,
    hash text NOT NULL
);
CREATE TABLE public.mailing_events (
    id text NOT NULL COLLATE pg_catalog."C",
    mailing_id text NOT NULL COLLATE pg_catalog."C",
    recipient_id text NOT NULL,
    type text NOT NULL,
    occurred_at timestamp with time zone,
    indicio boolean NOT NULL,
    org_id text NOT NULL,
    seq bigint NOT NULL,
    hash text NOT NULL,
    prev_hash text NOT NULL
);
CREATE TABLE public.municipality (
    name text NOT NULL
);
CREATE TABLE public.notices (
    id text NOT NULL COLLATE pg_catalog."C",
    citizen_id text NOT NULL COLLATE pg_catalog."C",
    case_id text NOT NULL COLLATE pg_catalog."C",
    document_id text NOT NULL COLLATE pg_catalog."C",
    callback_id text NOT NULL,
    case_number text NOT NULL COLLATE pg_catalog."C",
    case_reference text NOT NULL,
    official_number text COLLATE pg_catalog."C",
    document_name text NOT NULL,
    available_at timestamp with time zone NOT NULL,
    opened_at timestamp with time zone,
    acknowledged_at timestamp with time zone,
    alert_status text DEFAULT 'none'::text NOT NULL
);
CREATE TABLE public.pdf_access (
    citizen_id text NOT NULL COLLATE pg_catalog."C",
    case_id text NOT NULL COLLATE pg_catalog."C",
    document_id text NOT NULL COLLATE pg_catalog."C",
    official_number text NOT NULL,
    denied boolean NOT NULL,
    answered_at timestamp with time zone NOT NULL,
    due_at timestamp with time zone,
    failures integer DEFAULT 0 NOT NULL
);
CREATE TABLE public.pdf_copies (
    document_id text NOT NULL COLLATE pg_catalog."C",
    blob_key text NOT NULL,
    sha256 text NOT NULL,
    size bigint NOT NULL,
    archived_at timestamp with time zone NOT NULL
);
CREATE TABLE public.river_job (
    id bigint NOT NULL,
    state public.river_job_state DEFAULT 'available'::public.river_job_state NOT NULL,
    attempt smallint DEFAULT 0 NOT NULL,
    max_attempts smallint DEFAULT 25 NOT NULL,
    attempted_at timestamp with time zone,
    created_at timestamp with time zone DEFAULT now() NOT NULL,
    finalized_at timestamp with time zone,
    scheduled_at timestamp with time zone DEFAULT now() NOT NULL,
    priority smallint DEFAULT 1 NOT NULL,
    args jsonb NOT NULL,
    attempted_by text[],
    errors jsonb[],
    kind text NOT NULL,
    metadata jsonb DEFAULT '{}'::jsonb NOT NULL,
    queue text DEFAULT 'default'::text NOT NULL,
    tags character varying(255)[] DEFAULT '{}'::character varying[] NOT NULL,
    unique_key bytea,
    unique_states bit(8),
    CONSTRAINT finalized_or_finalized_at_null CHECK ((((finalized_at IS NULL) AND (state <> ALL (ARRAY['cancelled'::public.river_job_state, 'completed'::public.river_job_state, 'discarded'::public.river_job_state]))) OR ((finalized_at IS NOT NULL) AND (state = ANY (ARRAY['cancelled'::public.river_job_state, 'completed'::public.river_job_state, 'discarded'::public.river_job_state]))))),
    CONSTRAINT kind_length CHECK (((char_length(kind) > 0) AND (char_length(kind) < 128))),
    CONSTRAINT max_attempts_is_positive CHECK ((max_attempts > 0)),
    CONSTRAINT priority_in_range CHECK (((priority >= 1) AND (priority <= 4))),
    CONSTRAINT queue_length CHECK (((char_length(queue) > 0) AND (char_length(queue) < 128)))
);
CREATE SEQUENCE public.river_job_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;
ALTER SEQUENCE public.river_job_id_seq OWNED BY public.river_job.id;
CREATE UNLOGGED TABLE public.river_leader (
    elected_at timestamp with time zone NOT NULL,
    expires_at timestamp with time zone NOT NULL,
    leader_id text NOT NULL,
    name text DEFAULT 'default'::text NOT NULL,
    CONSTRAINT leader_id_length CHECK (((char_length(leader_id) > 0) AND (char_length(leader_id) < 128))),
    CONSTRAINT name_length CHECK ((name = 'default'::text))
);
CREATE TABLE public.river_migration (
    line text NOT NULL,
    version bigint NOT NULL,
    created_at timestamp with time zone DEFAULT now() NOT NULL,
    CONSTRAINT line_length CHECK (((char_length(line) > 0) AND (char_length(line) < 128))),
    CONSTRAINT version_gte_1 CHECK ((version >= 1))
);
CREATE TABLE public.river_notification (
    id bigint NOT NULL,
    created_at timestamp with time zone DEFAULT now() NOT NULL,
    payload text NOT NULL,
    topic text NOT NULL,
    CONSTRAINT topic_length CHECK (((length(topic) > 0) AND (length(topic) < 128)))
);
CREATE SEQUENCE public.river_notification_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;
ALTER SEQUENCE public.river_notification_id_seq OWNED BY public.river_notification.id;
CREATE TABLE public.river_queue (
    name text NOT NULL,
    created_at timestamp with time zone DEFAULT now() NOT NULL,
    metadata jsonb DEFAULT '{}'::jsonb NOT NULL,
    paused_at timestamp with time zone,
    updated_at timestamp with time zone DEFAULT CURRENT_TIMESTAMP NOT NULL
);
CREATE TABLE public.sign_in_failures (
    source text NOT NULL COLLATE pg_catalog."C",
    failures integer NOT NULL,
    expires_at timestamp with time zone NOT NULL
);
CREATE TABLE public.signatures (
    document_id text NOT NULL COLLATE pg_catalog."C",
    status text DEFAULT 'queued'::text NOT NULL,
    official_number text,
    failure_reason text,
    filing_id text
);
CREATE TABLE public.tokens (
    hash text NOT NULL COLLATE pg_catalog."C",
    citizen_id text NOT NULL,
    next text NOT NULL,
    expires_at timestamp with time zone NOT NULL
);
ALTER TABLE ONLY public.river_job ALTER COLUMN id SET DEFAULT nextval('public.river_job_id_seq'::regclass);
ALTER TABLE ONLY public.river_notification ALTER COLUMN id SET DEFAULT nextval('public.river_notification_id_seq'::regclass);
INSERT INTO public.alert_items VALUES ('01a1a1a3-76a6-7000-8000-00bb0050f70f', 'notification.available', '01a1a1a3-76a6-7000-8000-00b41a776ccc');
INSERT INTO public.alert_state VALUES ('2026-11-03 13:00:00+00');
INSERT INTO public.alerts VALUES ('01a1a1a3-76a6-7000-8000-00bb0050f70f', '01a1a17e-bc80-7000-8000-001887b9cb5a', 'gathering', '2026-11-03 13:40:11.95+00', NULL, 0, NULL, NULL);
INSERT INTO public.callback_refusals VALUES ('gdi', 'mismatch', 1, '2026-11-03 13:30:05.6+00');
INSERT INTO public.callbacks VALUES ('01a1a17e-bc80-7000-8000-001401e7ebf9', 'gdi', '2026-11-03 13:00:00+00', 'applied', 'documents.notified', NULL, true, 't=1793710800,v1=kkrbmPS4bXoX+qMs1jkjtZc13QtQwAzofwVI9rkDMCY=', '{"event": "documents.notified", "sent_at": "2026-11-03T13:00:00.000Z", "municipality": {"name": "Municipalidad del Sol", "acronym": "MSOL"}, "citizen": {"id": "0e32e071-bfd2-4d43-9d72-094b1a523a95", "country_id": "27284561231", "full_name": "In\\u00e9s Ficticia"}, "case": {"id": "26671cef-4c2f-4e8f-82dc-6c23262e45a7", "number": "EE-2026-000001-MSOL-OBRA", "reference": "Permiso de obra en Av. Belgrano 450"}, "documents": [{"id": "5fc7452c-3d2d-46ec-84b7-cc662fb2f494", "official_number": "RESO-2026-00000001-MSOL-OBRA", "name": "Intimaci\\u00f3n"}, {"id": "522b673c-fc9c-49be-9ef8-8062c22499b4", "official_number": "RESO-2026-00000002-MSOL-OBRA", "name": "Resoluci\\u00f3n"}, {"id": "31fc001a-ed81-4f6d-aa02-ae6ab999ba91", "official_number": "RESO-2026-00000003-MSOL-OBRA", "name": "C\\u00e9dula"}]}');
INSERT INTO public.callbacks VALUES ('01a1a17e-bc80-7000-8000-0015c4e6ff76', 'gdi', '2026-11-03 13:00:00+00', 'applied', 'documents.notified', NULL, true, 't=1793710800,v1=s1oslhHzGfUW0ikjv64eDqK7CLbwdKvIHc+zNCz+O74=', '{"event": "documents.notified", "sent_at": "2026-11-03T13:00:00.000Z", "municipality": {"name": "Municipalidad del Sol", "acronym": "MSOL"}, "citizen": {"id": "173716fb-b995-4ca5-9492-b13d7479d2e9", "country_id": "20-30000001-1", "full_name": "Ram\\u00f3n Inventado"}, "case": {"id": "26671cef-4c2f-4e8f-82dc-6c23262e45a7", "number": "EE-2026-000001-MSOL-OBRA", "reference": "Permiso de obra en Av. Belgrano 450"}, "documents": [{"id": "5fc7452c-3d2d-46ec-84b7-cc662fb2f494", "official_number": "RESO-2026-00000001-MSOL-OBRA", "name": "Intimaci\\u00f3n"}]}');
INSERT INTO public.callbacks VALUES ('01a1a17e-bc80-7000-8000-001740bdbafb', 'gdi', '2026-11-03 13:00:00+00', 'applied', 'documents.notified', NULL, true, 't=1793710800,v1=M11YggdzLon/JPM30+kA5PPAB2+iEAmM7T6kOCJTxng=', '{"event": "documents.notified", "sent_at": "2026-11-03T13:00:00.000Z", "municipality": {"name": null, "acronym": null}, "citizen": {"id": "f217b9c4-8769-4e77-accc-68065d2ba758", "country_id": "27300000024", "full_name": "Luc\\u00eda Imaginaria"}, "case": {"id": "6cb6341c-10f1-4930-b600-6fd2d67dca31", "number": "EE-2026-000002-MSOL-OBRA", "reference": "Permiso de obra en Av. Belgrano 450"}, "documents": [{"id": "5616151f-14f0-4b61-8665-aebce152c012", "official_number": null, "name": "Resoluci\\u00f3n de aprobaci\\u00f3n de planos"}]}');
INSERT INTO public.callbacks VALUES ('01a1a19a-4234-7000-8000-00591ecf59f9', 'gdi', '2026-11-03 13:30:03.7+00', 'applied', 'documents.signed', NULL, false, 't=1793712603,v1=7p/RcEq8hT6hrAj5yR9ZWNYTmU6JMp4q+3/23PGcIA8=', '{"event": "documents.signed", "sent_at": "2026-11-03T13:30:03.700Z", "document_id": "c4adbf92-fb88-493a-9b3d-4bb2123f08ca", "official_number": "PROV-2026-00000005-MSOL-TAD", "status": "signed"}');
INSERT INTO public.callbacks VALUES ('01a1a19a-4392-7000-8000-006721c28908', 'gdi', '2026-11-03 13:30:04.05+00', 'applied', 'documents.signed', NULL, false, 't=1793712604,v1=QvXprazG4EVasRiG3OszgQllHB8FmQBNTkGH4xjGGxo=', '{"event": "documents.signed", "sent_at": "2026-11-03T13:30:04.050Z", "document_id": "5f20198e-1912-4b36-b4c2-a6359d46d625", "official_number": "PROV-2026-00000006-MSOL-TAD", "status": "signed"}');
INSERT INTO public.callbacks VALUES ('01a1a19a-4680-7000-8000-00863d22f255', 'gdi', '2026-11-03 13:30:04.8+00', 'applied', 'documents.signature_failed', NULL, false, 't=1793712604,v1=flrC4NDVcT0eVhMN60+2xg94rOLJracdBJQxW7H1F/0=', '{"event": "documents.signature_failed", "sent_at": "2026-11-03T13:30:04.800Z", "document_id": "b95a3abd-6d93-43c5-8d1c-fb31c03d05eb", "status": "failed", "failure_reason": "notary_business_error"}');
INSERT INTO public.callbacks VALUES ('01a1a19a-477a-7000-8000-0094a28c7de2', 'gdi', '2026-11-03 13:30:05.05+00', 'applied', 'documents.signature_failed', NULL, false, 't=1793712605,v1=eMqt5I7cwx/pSVmluhYIGYwW0kgoa/NQmf5tbCAPrf8=', '{"event": "documents.signature_failed", "sent_at": "2026-11-03T13:30:05.050Z", "document_id": "45d4f476-5069-4d6a-8b1e-4e7539ca5e1f", "status": "failed", "failure_reason": "notary_business_error"}');
INSERT INTO public.callbacks VALUES ('01a1a19a-48a6-7000-8000-00a03d174c37', 'gdi', '2026-11-03 13:30:05.35+00', 'applied', 'documents.signature_failed', NULL, false, 't=1793712605,v1=Z2u14FFt7izI2O1uGSDowrkjUmRSc8toTpEdzBr1jn8=', '{"event": "documents.signature_failed", "sent_at": "2026-11-03T13:30:05.350Z", "document_id": "7d2ad34f-b9a0-4e42-9ff3-4d4ea6a81631", "status": "failed", "failure_reason": "notary_business_error"}');
INSERT INTO public.callbacks VALUES ('01a1a19a-496e-7000-8000-00a4ede80b78', 'gdi', '2026-11-03 13:30:05.55+00', 'applied', 'documents.signature_failed', NULL, false, 't=1793712605,v1=GagWazcoicSZccUw7RrEk2u+wXEy0qBvTEuIdbpNd/I=', '{"event": "documents.signature_failed", "sent_at": "2026-11-03T13:30:05.550Z", "document_id": "7cfcf786-a4cb-4b79-b73f-ed40ac35bcfd", "status": "failed", "failure_reason": "notary_business_error"}');
INSERT INTO public.callbacks VALUES ('01a1a19a-49a0-7000-8000-00a951437d23', 'gdi', '2026-11-03 13:30:05.6+00', 'invalid', NULL, 'webhook: the body has no usable citizen.id', false, 't=1793712605,v1=gdChLbTTbota/uOPKeD2yYupgeDONCW33aFVqdHYcGg=', '{"event":"documents.notified","citizen":"nadie"}');
INSERT INTO public.callbacks VALUES ('01a1a19a-49a0-7000-8000-00aa3d603cda', 'notificado', '2026-11-03 13:30:05.6+00', 'applied', 'notification.sent', NULL, false, 't=1793712605,v1=9fa1c064e86aad3d29a1d61652e0cecc49fd7b94adbfa5ba48136f487b28b18f', '{"id":"evt-1","type":"notification.sent","occurredAt":"2026-11-03T13:02:10.250Z","orgId":"org-1","data":{"notificationId":"ntf-77","recipientId":"rcp-3","indicio":false},"evidence":{"seq":"1","hash":"h1","prevHash":"h0"}}');
INSERT INTO public.callbacks VALUES ('01a1a19a-49a0-7000-8000-00ab17daedae', 'notificado', '2026-11-03 13:30:05.6+00', 'applied', 'delivery.delivered', NULL, false, 't=1793712605,v1=5e9c4c0dbac3e2e072c52b40d6ff468008a06c9a2b5df1848d3281626117aeea', '{"id":"evt-2","type":"delivery.delivered","occurredAt":"2026-11-03T13:02:10.250Z","orgId":"org-1","data":{"notificationId":"ntf-77","recipientId":"rcp-3","indicio":false},"evidence":{"seq":"2","hash":"h2","prevHash":"h1"}}');
INSERT INTO public.callbacks VALUES ('01a1a1a3-76a6-7000-8000-00b33363a23d', 'gdi', '2026-11-03 13:40:06.95+00', 'applied', 'documents.notified', NULL, true, 't=1793713206,v1=FQGMDUZ5Awp0pC3LGLOsDBPrzb+pz8bdFn1YUSTowp0=', '{"event": "documents.notified", "sent_at": "2026-11-03T13:40:06.950Z", "municipality": {"name": "Municipalidad del Sol", "acronym": "MSOL"}, "citizen": {"id": "0e32e071-bfd2-4d43-9d72-094b1a523a95", "country_id": "27284561231", "full_name": "In\\u00e9s Ficticia"}, "case": {"id": "26671cef-4c2f-4e8f-82dc-6c23262e45a7", "number": "EE-2026-000001-MSOL-OBRA", "reference": "Permiso de obra en Av. Belgrano 450"}, "documents": [{"id": "69cae152-a9ab-4a90-94fb-a717ec5905c4", "official_number": "RESO-2026-00000008-MSOL-OBRA", "name": "Recordatorio"}]}');
INSERT INTO public.callbacks VALUES ('01a1a1a3-76a6-7000-8000-00d7aa862fb0', 'gdi', '2026-11-03 13:40:06.95+00', 'applied', 'documents.signed', NULL, false, 't=1793713206,v1=Psx636kDAzu9wbL5TNBw3ox6IXBaL71paZZ2m/KuiFs=', '{"event": "documents.signed", "sent_at": "2026-11-03T13:40:06.950Z", "document_id": "0d125a89-b8f5-4def-a504-7a02965ee929", "official_number": "PROV-2026-00000009-MSOL-TAD", "status": "signed"}');
INSERT INTO public.callbacks VALUES ('01a1a1a3-76a6-7000-8000-00ecb6684676', 'gdi', '2026-11-03 13:40:06.95+00', 'applied', 'documents.signed', NULL, false, 't=1793713206,v1=HJ/POyoyqMUdgnVmVD1a4y5kV/sSh/58Sh0Ug4l5S/k=', '{"event": "documents.signed", "sent_at": "2026-11-03T13:40:06.950Z", "document_id": "f5a7d64e-f791-49ba-9451-3d0b099469ac", "official_number": "PROV-2026-00000011-MSOL-TAD", "status": "signed"}');
INSERT INTO public.callbacks VALUES ('01a1a1a3-76a6-7000-8000-0106a5fe287b', 'gdi', '2026-11-03 13:40:06.95+00', 'pending', NULL, NULL, false, 't=1793713206,v1=qqwjDG1mhxlaIrQ98T28F8VVl+zXCtpYw+CDyyRirQA=', '{"event": "documents.notified", "sent_at": "2026-11-03T13:40:06.950Z", "municipality": {"name": "Municipalidad del Sol", "acronym": "MSOL"}, "citizen": {"id": "173716fb-b995-4ca5-9492-b13d7479d2e9", "country_id": "20-30000001-1", "full_name": "Ram\\u00f3n Inventado"}, "case": {"id": "7d9a3155-1149-46ef-a06d-eebd38345ab5", "number": "EE-2026-000006-MSOL-OBRA", "reference": "Permiso de obra en Av. Belgrano 450"}, "documents": [{"id": "7f484425-2574-4ffa-9bdb-406ea047a3b8", "official_number": "RESO-2026-00000014-MSOL-OBRA", "name": "Resoluci\\u00f3n de aprobaci\\u00f3n de planos"}]}');
INSERT INTO public.citizens VALUES ('01a1a17e-bc80-7000-8000-00195722932d', '173716fb-b995-4ca5-9492-b13d7479d2e9', '20-30000001-1', '20300000011', '', 'Ramón Inventado', '', '', '', '', '', false, 0, NULL);
INSERT INTO public.citizens VALUES ('01a1a17e-bc80-7000-8000-001ac279f916', 'f217b9c4-8769-4e77-accc-68065d2ba758', '27300000024', '27300000024', '', 'Lucía Imaginaria', '', '', '', '', '', false, 0, NULL);
INSERT INTO public.citizens VALUES ('01a1a17e-bc80-7000-8000-001887b9cb5a', '0e32e071-bfd2-4d43-9d72-094b1a523a95', '27284561231', '27284561231', '', 'Inés Ficticia', '', 'ines@example.org', '', '', '', false, 0, NULL);
INSERT INTO public.deliveries VALUES ('01a1a1a3-76a6-7000-8000-00b88ec022c6', '01a1a1a3-76a6-7000-8000-00b262d8de3d', 32, '01a1a1a3-76a6-7000-8000-00b58f273ddd', 'notification.available', 'pending', 1, '2026-11-03 13:41:06.95+00', NULL);
INSERT INTO public.deliveries VALUES ('01a1a1a3-76a6-7000-8000-00c255be48bb', '01a1a1a3-76a6-7000-8000-00b262d8de3d', 33, '01a1a1a3-76a6-7000-8000-00c15e30706c', 'document.archived', 'pending', 1, '2026-11-03 13:41:06.95+00', NULL);
INSERT INTO public.deliveries VALUES ('01a1a1a3-76a6-7000-8000-00e08d7fea64', '01a1a1a3-76a6-7000-8000-00b262d8de3d', 34, '01a1a1a3-76a6-7000-8000-00d9ba9d9155', 'document.signed', 'pending', 1, '2026-11-03 13:41:06.95+00', NULL);
INSERT INTO public.deliveries VALUES ('01a1a1a3-76a6-7000-8000-00e16334310c', '01a1a1a3-76a6-7000-8000-00b262d8de3d', 35, '01a1a1a3-76a6-7000-8000-00da5d99fd32', 'filing.signed', 'pending', 1, '2026-11-03 13:41:06.95+00', NULL);
INSERT INTO public.deliveries VALUES ('01a1a1a3-76a6-7000-8000-00f837a89bc6', '01a1a1a3-76a6-7000-8000-00b262d8de3d', 36, '01a1a1a3-76a6-7000-8000-00f096862446', 'document.signed', 'pending', 1, '2026-11-03 13:41:06.95+00', NULL);
INSERT INTO public.deliveries VALUES ('01a1a1a3-76a6-7000-8000-00f909fc77ca', '01a1a1a3-76a6-7000-8000-00b262d8de3d', 37, '01a1a1a3-76a6-7000-8000-00f1da805b4d', 'filing.signed', 'pending', 1, '2026-11-03 13:41:06.95+00', NULL);
INSERT INTO public.delivery_attempts VALUES ('01a1a1a3-76a6-7000-8000-00b88ec022c6', '01a1a1a3-76a6-7000-8000-00b9d293706d', '2026-11-03 13:40:06.95+00', 503, 'bad_status', 'the endpoint answered 503');
INSERT INTO public.delivery_attempts VALUES ('01a1a1a3-76a6-7000-8000-00c255be48bb', '01a1a1a3-76a6-7000-8000-00c313e7d7e9', '2026-11-03 13:40:06.95+00', 503, 'bad_status', 'the endpoint answered 503');
INSERT INTO public.delivery_attempts VALUES ('01a1a1a3-76a6-7000-8000-00e08d7fea64', '01a1a1a3-76a6-7000-8000-00e9544c5c61', '2026-11-03 13:40:06.95+00', 503, 'bad_status', 'the endpoint answered 503');
INSERT INTO public.delivery_attempts VALUES ('01a1a1a3-76a6-7000-8000-00e16334310c', '01a1a1a3-76a6-7000-8000-00eabf6e034c', '2026-11-03 13:40:06.95+00', 503, 'bad_status', 'the endpoint answered 503');
INSERT INTO public.delivery_attempts VALUES ('01a1a1a3-76a6-7000-8000-00f837a89bc6', '01a1a1a3-76a6-7000-8000-00fcaa01fd17', '2026-11-03 13:40:06.95+00', 503, 'bad_status', 'the endpoint answered 503');
INSERT INTO public.delivery_attempts VALUES ('01a1a1a3-76a6-7000-8000-00f909fc77ca', '01a1a1a3-76a6-7000-8000-00fd385aeaa2', '2026-11-03 13:40:06.95+00', 503, 'bad_status', 'the endpoint answered 503');
INSERT INTO public.endpoints VALUES ('01a1a1a3-76a6-7000-8000-00b262d8de3d', 'http://127.0.0.1:39077/eventos', '*', 'whsec_MGS4Z2TV6A3AL2TGVC2PZNKEWI7ZPT3HX2BGWQ4QWIHT3SQGZINV', '', NULL, 37, 6, '2026-11-03 13:40:06.95+00', NULL, '2026-11-03 13:41:06.95+00', 17, '2026-11-03 13:40:06.95+00', NULL, NULL);
INSERT INTO public.filing_attempts VALUES ('01a1a19a-419e-7000-8000-00531ae902f0', 1, 'signed', 0, 'c4adbf92-fb88-493a-9b3d-4bb2123f08ca', '8d769815-d90a-44f2-9b56-937c2e006e13', 'PROV-2026-00000005-MSOL-TAD', '', '2026-11-03 14:00:03+00', 0, NULL);
INSERT INTO public.filing_attempts VALUES ('01a1a1a3-76a6-7000-8000-00cf510eb9eb', 1, 'signed', 0, '0d125a89-b8f5-4def-a504-7a02965ee929', '8cc1dbd3-63c8-4bd2-90a9-f6d505fb2209', 'PROV-2026-00000009-MSOL-TAD', '', '2026-11-03 14:10:06+00', 0, NULL);
INSERT INTO public.filing_attempts VALUES ('01a1a19a-4298-7000-8000-006122a7728f', 1, 'signed', 0, '5f20198e-1912-4b36-b4c2-a6359d46d625', 'b050e7eb-7d44-40f3-8f93-44cfeb1ea007', 'PROV-2026-00000006-MSOL-TAD', '', '2026-11-03 14:00:04+00', 0, NULL);
INSERT INTO public.filing_attempts VALUES ('01a1a19a-44f0-7000-8000-00770827e1a4', 1, 'refused', 0, '', '', '', '', NULL, 0, NULL);
INSERT INTO public.filing_attempts VALUES ('01a1a1a3-76a6-7000-8000-00e5605eb40c', 1, 'signed', 0, 'f5a7d64e-f791-49ba-9451-3d0b099469ac', '7dcc6c1a-7c7d-4bfd-8715-3572112d9a86', 'PROV-2026-00000011-MSOL-TAD', '', '2026-11-03 14:10:06+00', 0, NULL);
INSERT INTO public.filing_attempts VALUES ('01a1a1a3-76a6-7000-8000-00fa5d328a78', 1, 'pending', 1, '', '', '', '', NULL, 0, NULL);
INSERT INTO public.filing_attempts VALUES ('01a1a1a3-76a6-7000-8000-0103d329ac63', 1, 'pending', 0, '', '', '', '', NULL, 0, NULL);
INSERT INTO public.filing_attempts VALUES ('01a1a19a-45b8-7000-8000-007e8a77034a', 1, 'failed', 0, 'b95a3abd-6d93-43c5-8d1c-fb31c03d05eb', '5ef19ce2-9bf6-4053-8c75-9d98b87eda55', '', 'notary_business_error', '2026-11-03 14:00:04+00', 0, NULL);
INSERT INTO public.filing_attempts VALUES ('01a1a19a-45b8-7000-8000-007e8a77034a', 2, 'failed', 0, '45d4f476-5069-4d6a-8b1e-4e7539ca5e1f', '5839ef27-68f4-4fc5-ba63-7c800510044e', '', 'notary_business_error', '2026-11-03 14:00:05+00', 0, NULL);
INSERT INTO public.filing_attempts VALUES ('01a1a19a-47de-7000-8000-009a94cd334e', 1, 'failed', 0, '7d2ad34f-b9a0-4e42-9ff3-4d4ea6a81631', '7d717833-1051-4d99-9d0c-a783d22866a7', '', 'notary_business_error', '2026-11-03 14:00:05+00', 0, NULL);
INSERT INTO public.filing_attempts VALUES ('01a1a19a-47de-7000-8000-009a94cd334e', 2, 'failed', 0, '7cfcf786-a4cb-4b79-b73f-ed40ac35bcfd', 'd4ca83ef-08b7-4647-937b-dc9053c8bd81', '', 'notary_business_error', '2026-11-03 14:00:05+00', 0, NULL);
INSERT INTO public.filing_attempts VALUES ('01a1a1a3-76a6-7000-8000-00cb27476134', 1, 'queued', 0, '0bd7c44c-8345-450e-b195-14a6cb63f07f', '5c82d381-2a6e-4b26-aced-c30adb90faec', '', '', '2026-11-03 14:10:06+00', 0, '2026-11-03 13:40:16.95+00');
INSERT INTO public.filing_bodies VALUES ('01a1a19a-419e-7000-8000-00531ae902f0', NULL, '{"document_type_acronym":"PROV","reference":"signed"}');
INSERT INTO public.filing_bodies VALUES ('01a1a19a-4298-7000-8000-006122a7728f', NULL, '{"document_type_acronym":"PROV","reference":"signed and proposed"}');
INSERT INTO public.filing_bodies VALUES ('01a1a19a-44f0-7000-8000-00770827e1a4', NULL, '{"document_type_acronym":"PROV","reference":"refused"}');
INSERT INTO public.filing_bodies VALUES ('01a1a19a-45b8-7000-8000-007e8a77034a', NULL, '{"document_type_acronym":"PROV","reference":"needs attention"}');
INSERT INTO public.filing_bodies VALUES ('01a1a19a-47de-7000-8000-009a94cd334e', NULL, '{"document_type_acronym":"PROV","reference":"abandoned"}');
INSERT INTO public.filing_bodies VALUES ('01a1a1a3-76a6-7000-8000-00cb27476134', NULL, '{"document_type_acronym":"PROV","reference":"signing"}');
INSERT INTO public.filing_bodies VALUES ('01a1a1a3-76a6-7000-8000-00cf510eb9eb', NULL, '{"document_type_acronym":"PROV","reference":"waiting for its case"}');
INSERT INTO public.filing_bodies VALUES ('01a1a1a3-76a6-7000-8000-00e5605eb40c', NULL, '{"document_type_acronym":"PROV","reference":"case request unanswered"}');
INSERT INTO public.filing_bodies VALUES ('01a1a1a3-76a6-7000-8000-00fa5d328a78', NULL, '{"document_type_acronym":"PROV","reference":"send unanswered"}');
INSERT INTO public.filing_bodies VALUES ('01a1a1a3-76a6-7000-8000-0103d329ac63', 'filings/63/01a1a1a3-76a6-7000-8000-0103d329ac63', NULL);
INSERT INTO public.filing_resolutions VALUES ('01a1a19a-49a0-7000-8000-00a706c368f4', '01a1a19a-47de-7000-8000-009a94cd334e', '2026-11-03 13:30:05.6+00', 'abandon', 'Lo presentó en papel', false);
INSERT INTO public.filings VALUES ('01a1a19a-44f0-7000-8000-00770827e1a4', '01a1a17e-bc80-7000-8000-001ac279f916', 'refused', '5ca154ecd0857976e1a097320130b9f88521a99e473f1e3f92bff559a92fd6d3', 'PROV', 'refused', '2026-11-03 13:30:04.4+00', 'refused', 'finished', '2026-11-03 13:30:04.6+00', 'f217b9c4-8769-4e77-accc-68065d2ba758', '2026-11-04 12:30:04.4+00', '2026-11-03 13:30:04.4+00', 0, 0, '', '', 'content_refused', 'GDI answered 400: Contenido inválido', '4614f6dd-3400-4100-9ed6-8263016e1aa5', '2026-11-03 13:30:04.6+00', '', '', '', '', '', NULL, NULL, false, false, NULL);
INSERT INTO public.filings VALUES ('01a1a19a-47de-7000-8000-009a94cd334e', '01a1a17e-bc80-7000-8000-001ac279f916', 'abandoned', 'e072cb4e607102f06ea3adbf87d658e9ec1597640768f85a024fefec222e8ea0', 'PROV', 'abandoned', '2026-11-03 13:30:05.15+00', 'abandoned', 'finished', '2026-11-03 13:30:05.6+00', 'f217b9c4-8769-4e77-accc-68065d2ba758', '2026-11-04 12:30:05.6+00', '2026-11-03 13:30:05.6+00', 0, 1, '', '', '', '', '', NULL, '', '', '', '', '', NULL, NULL, false, false, NULL);
INSERT INTO public.filings VALUES ('01a1a19a-4298-7000-8000-006122a7728f', '01a1a17e-bc80-7000-8000-001ac279f916', 'signed and proposed', 'dfb4757008d3d81f5ec6dfc768aba9fea64216b3482c9d0e53e51601351e08b9', 'PROV', 'signed and proposed', '2026-11-03 13:30:03.8+00', 'signed', 'finished', '2026-11-03 13:30:04.35+00', 'f217b9c4-8769-4e77-accc-68065d2ba758', '2026-11-04 12:30:04.1+00', '2026-11-03 13:30:04.35+00', 0, 0, '5f20198e-1912-4b36-b4c2-a6359d46d625', 'PROV-2026-00000006-MSOL-TAD', '', '', '', NULL, 'proposed', '159bc664-8e5c-4738-ad5b-9ebf7214381b', 'EE-2026-000003-MSOL-OBRA', '5a1c0de0-0000-4000-8000-000000000001', 'Galpón, ampliación', '', NULL, false, false, NULL);
INSERT INTO public.filings VALUES ('01a1a19a-419e-7000-8000-00531ae902f0', '01a1a17e-bc80-7000-8000-001ac279f916', 'signed', '1bb9ff9d0b8079e2fd0b31435c76844416712bdf5a2be4687abe3b3e31710b7e', 'PROV', 'signed', '2026-11-03 13:30:03.55+00', 'signed', 'finished', '2026-11-03 13:30:03.75+00', 'f217b9c4-8769-4e77-accc-68065d2ba758', '2026-11-04 12:30:03.75+00', '2026-11-03 13:30:03.75+00', 0, 0, 'c4adbf92-fb88-493a-9b3d-4bb2123f08ca', 'PROV-2026-00000005-MSOL-TAD', '', '', '', NULL, '', '', '', '', '', NULL, NULL, false, false, NULL);
INSERT INTO public.filings VALUES ('01a1a19a-45b8-7000-8000-007e8a77034a', '01a1a17e-bc80-7000-8000-001ac279f916', 'needs attention', '3ed402df46870bde18707ba4f7c0d8155dcfdcb24edd81d883ac5e392cdccc79', 'PROV', 'needs attention', '2026-11-03 13:30:04.6+00', 'needs_attention', 'attention', NULL, 'f217b9c4-8769-4e77-accc-68065d2ba758', '2026-11-04 12:30:04.6+00', '2026-11-03 13:30:05.05+00', 0, 1, '', '', 'signature_failed', 'GDI could not sign it (notary_business_error); give GDI''s support the session_id 5839ef27-68f4-4fc5-ba63-7c800510044e', '', '2026-11-03 13:30:05.1+00', '', '', '', '', '', NULL, NULL, false, false, NULL);
INSERT INTO public.filings VALUES ('01a1a1a3-76a6-7000-8000-0103d329ac63', '01a1a17e-bc80-7000-8000-001ac279f916', 'pending, in a blob', '2865ca65c321b6589781ff07a014af8976608a68b75e731981e49f47aca6421f', 'PROV', 'pending, in a blob', '2026-11-03 13:40:06.95+00', 'pending', 'open', NULL, '', '2026-11-04 12:40:06.95+00', '2026-11-03 13:40:06.95+00', 0, 0, '', '', '', '', '', NULL, '', '', '', '', '', NULL, NULL, false, false, 19);
INSERT INTO public.filings VALUES ('01a1a1a3-76a6-7000-8000-00cb27476134', '01a1a17e-bc80-7000-8000-001ac279f916', 'signing', '88719123b2444f088a421ae3a5faeeb11c43a635f2cfedd47ba42cd575aa476d', 'PROV', 'signing', '2026-11-03 13:40:06.95+00', 'signing', 'open', NULL, 'f217b9c4-8769-4e77-accc-68065d2ba758', '2026-11-04 12:40:06.95+00', '2026-11-03 13:40:06.95+00', 0, 0, '', '', '', '', '', NULL, '', '', '', '', '', NULL, NULL, false, false, 11);
INSERT INTO public.filings VALUES ('01a1a1a3-76a6-7000-8000-00e5605eb40c', '01a1a17e-bc80-7000-8000-001ac279f916', 'case request unanswered', '98cb487e0acb21c086e0ca70abed0bdfbd009241110f0f398bc4d82c9b6a0c31', 'PROV', 'case request unanswered', '2026-11-03 13:40:06.95+00', 'signed', 'held', NULL, 'f217b9c4-8769-4e77-accc-68065d2ba758', '2026-11-04 12:40:06.95+00', '2026-11-03 13:40:08.95+00', 1, 0, 'f5a7d64e-f791-49ba-9451-3d0b099469ac', 'PROV-2026-00000011-MSOL-TAD', 'gdi_unavailable', 'gdiclient: CreateCase: no reply: EOF; it may have taken effect; correlation ID d3643b0b-26ed-44dc-aea8-aeb552683cdd', 'd3643b0b-26ed-44dc-aea8-aeb552683cdd', '2026-11-03 13:40:06.95+00', 'opening', '', '', '5a1c0de0-0000-4000-8000-000000000001', 'Galpón, techo', '', '2026-11-03 13:40:06.95+00', false, false, 16);
INSERT INTO public.filings VALUES ('01a1a1a3-76a6-7000-8000-00cf510eb9eb', '01a1a17e-bc80-7000-8000-001ac279f916', 'waiting for its case', 'b2a3bb6d1a069a67a80d87bc5b10374ce75787d5bbf254e35f38771c035a0279', 'PROV', 'waiting for its case', '2026-11-03 13:40:06.95+00', 'signed', 'held', NULL, 'f217b9c4-8769-4e77-accc-68065d2ba758', '2026-11-04 12:40:06.95+00', '2026-11-03 13:40:08.95+00', 1, 0, '0d125a89-b8f5-4def-a504-7a02965ee929', 'PROV-2026-00000009-MSOL-TAD', 'gdi_unavailable', 'GDI answered 503: Servidor ocupado, reintente en unos segundos', 'abd25287-6c96-4170-992c-650601689baf', '2026-11-03 13:40:06.95+00', 'waiting', 'bc51edc6-f8e4-491a-8997-0b437cacd856', 'EE-2026-000004-MSOL-OBRA', '5a1c0de0-0000-4000-8000-000000000001', 'Galpón, demolición', '', NULL, false, true, 13);
INSERT INTO public.filings VALUES ('01a1a1a3-76a6-7000-8000-00fa5d328a78', '01a1a17e-bc80-7000-8000-001ac279f916', 'send unanswered', 'bfdc492de4a762d51886192dcdf454b801f773eab489fef3b56cf86dae193c7f', 'PROV', 'send unanswered', '2026-11-03 13:40:06.95+00', 'pending', 'held', NULL, 'f217b9c4-8769-4e77-accc-68065d2ba758', '2026-11-04 12:40:06.95+00', '2026-11-03 13:40:08.95+00', 1, 0, '', '', 'gdi_unavailable', 'gdiclient: CreateDocumentRaw: no reply: EOF; it may have taken effect; correlation ID 39792dad-90d6-4388-a9e9-ed21573f0d54', '39792dad-90d6-4388-a9e9-ed21573f0d54', '2026-11-03 13:40:06.95+00', '', '', '', '', '', NULL, NULL, false, false, 18);
INSERT INTO public.gdi_failure VALUES (1, '2026-11-03 13:40:06.95+00', true, 'no_reply', 0, 'gdiclient: CreateDocumentRaw: no reply: EOF; it may have taken effect; correlation ID 39792dad-90d6-4388-a9e9-ed21573f0d54', '39792dad-90d6-4388-a9e9-ed21573f0d54');
INSERT INTO public.gdi_slots VALUES ('01a1a1a3-76a6-7000-8000-00bfa450be9f', '2026-11-03 13:40:06.95+00', 'archive', '0e32e071-bfd2-4d43-9d72-094b1a523a95', false);
INSERT INTO public.gdi_slots VALUES ('01a1a1a3-76a6-7000-8000-00ce09ac03dc', '2026-11-03 13:40:06.95+00', 'filing', 'f217b9c4-8769-4e77-accc-68065d2ba758', false);
INSERT INTO public.gdi_slots VALUES ('01a1a1a3-76a6-7000-8000-00d61d61dde2', '2026-11-03 13:40:06.95+00', 'filing', 'f217b9c4-8769-4e77-accc-68065d2ba758', false);
INSERT INTO public.gdi_slots VALUES ('01a1a1a3-76a6-7000-8000-00e25d69531f', '2026-11-03 13:40:06.95+00', 'filing', 'f217b9c4-8769-4e77-accc-68065d2ba758', false);
INSERT INTO public.gdi_slots VALUES ('01a1a1a3-76a6-7000-8000-00e39de85816', '2026-11-03 13:40:06.95+00', 'filing', 'f217b9c4-8769-4e77-accc-68065d2ba758', false);
INSERT INTO public.gdi_slots VALUES ('01a1a1a3-76a6-7000-8000-00e41f5bc25c', '2026-11-03 13:40:06.95+00', 'filing', 'f217b9c4-8769-4e77-accc-68065d2ba758', false);
INSERT INTO public.gdi_slots VALUES ('01a1a1a3-76a6-7000-8000-00ebc9fe6fcb', '2026-11-03 13:40:06.95+00', 'filing', 'f217b9c4-8769-4e77-accc-68065d2ba758', false);
INSERT INTO public.gdi_slots VALUES ('01a1a1a3-76a6-7000-8000-00f419679c1e', '2026-11-03 13:40:06.95+00', 'filing', 'f217b9c4-8769-4e77-accc-68065d2ba758', false);
INSERT INTO public.gdi_slots VALUES ('01a1a1a3-76a6-7000-8000-00f682d2ab1c', '2026-11-03 13:40:06.95+00', 'filing', 'f217b9c4-8769-4e77-accc-68065d2ba758', false);
INSERT INTO public.gdi_slots VALUES ('01a1a1a3-76a6-7000-8000-00ff67aaa26b', '2026-11-03 13:40:06.95+00', 'filing', 'f217b9c4-8769-4e77-accc-68065d2ba758', false);
INSERT INTO public.goose_db_version VALUES (1, 0, true, '2026-12-26 08:02:50.438701');
INSERT INTO public.goose_db_version VALUES (2, 1, true, '2026-12-26 08:02:50.490189');
INSERT INTO public.goose_db_version VALUES (3, 2, true, '2026-12-26 08:02:50.495007');
INSERT INTO public.goose_db_version VALUES (4, 3, true, '2026-12-26 08:02:50.503163');
INSERT INTO public.goose_db_version VALUES (5, 4, true, '2026-12-26 08:02:50.508667');
INSERT INTO public.goose_db_version VALUES (6, 5, true, '2026-12-26 08:02:50.514655');
INSERT INTO public.goose_db_version VALUES (7, 6, true, '2026-12-26 08:02:50.523895');
INSERT INTO public.goose_db_version VALUES (8, 7, true, '2026-12-26 08:02:50.530492');
INSERT INTO public.goose_db_version VALUES (9, 8, true, '2026-12-26 08:02:50.533096');
INSERT INTO public.goose_db_version VALUES (10, 9, true, '2026-12-26 08:02:50.5352');
INSERT INTO public.goose_db_version VALUES (11, 10, true, '2026-12-26 08:02:50.541524');
INSERT INTO public.goose_db_version VALUES (12, 11, true, '2026-12-26 08:02:50.546534');
INSERT INTO public.intake_heartbeat VALUES ('2026-11-03 13:40:06.95+00');
INSERT INTO public.ledger_cursors VALUES ('archive', 33);
INSERT INTO public.ledger_cursors VALUES ('alerts', 37);
INSERT INTO public.ledger_events VALUES (1, 'notification.available', '01a1a17e-bc80-7000-8000-001b3cf5ddb7', '{"api_version":"2026-12-25","data":{"callback_sha256":"0c23da9e05bb9893498ac81fcb5ff7b55c4d84fdd1e6af2e70f9cf0f746d5bcd","case_id":"26671cef-4c2f-4e8f-82dc-6c23262e45a7","citizen_id":"01a1a17e-bc80-7000-8000-001887b9cb5a","document_id":"5fc7452c-3d2d-46ec-84b7-cc662fb2f494","notification_id":"01a1a17e-bc80-7000-8000-001b3cf5ddb7","official_number":"RESO-2026-00000001-MSOL-OBRA"},"id":"01a1a17e-bc80-7000-8000-0020f23bb6be","links":{"notification":"https://portal.example/api/v1/citizens/01a1a17e-bc80-7000-8000-001887b9cb5a/notifications/01a1a17e-bc80-7000-8000-001b3cf5ddb7"},"occurred_at":"2026-11-03T13:00:00Z","type":"notification.available","evidence":{"seq":1,"hash":"5e9b050f40a016eb2568e622ca8fbb4d98bd935dd808210bc1f0ecf82754a9a1","prev_hash":"0000000000000000000000000000000000000000000000000000000000000000"}}');
INSERT INTO public.ledger_events VALUES (2, 'notification.available', '01a1a17e-bc80-7000-8000-001c8cac0b77', '{"api_version":"2026-12-25","data":{"callback_sha256":"0c23da9e05bb9893498ac81fcb5ff7b55c4d84fdd1e6af2e70f9cf0f746d5bcd","case_id":"26671cef-4c2f-4e8f-82dc-6c23262e45a7","citizen_id":"01a1a17e-bc80-7000-8000-001887b9cb5a","document_id":"522b673c-fc9c-49be-9ef8-8062c22499b4","notification_id":"01a1a17e-bc80-7000-8000-001c8cac0b77","official_number":"RESO-2026-00000002-MSOL-OBRA"},"id":"01a1a17e-bc80-7000-8000-0021517a5375","links":{"notification":"https://portal.example/api/v1/citizens/01a1a17e-bc80-7000-8000-001887b9cb5a/notifications/01a1a17e-bc80-7000-8000-001c8cac0b77"},"occurred_at":"2026-11-03T13:00:00Z","type":"notification.available","evidence":{"seq":2,"hash":"4a912230d7ea6ae0643c3f3b8ed3447d0db815db63dbf080e116a31eeac1942e","prev_hash":"5e9b050f40a016eb2568e622ca8fbb4d98bd935dd808210bc1f0ecf82754a9a1"}}');
INSERT INTO public.ledger_events VALUES (3, 'notification.available', '01a1a17e-bc80-7000-8000-001d2b5716f1', '{"api_version":"2026-12-25","data":{"callback_sha256":"0c23da9e05bb9893498ac81fcb5ff7b55c4d84fdd1e6af2e70f9cf0f746d5bcd","case_id":"26671cef-4c2f-4e8f-82dc-6c23262e45a7","citizen_id":"01a1a17e-bc80-7000-8000-001887b9cb5a","document_id":"31fc001a-ed81-4f6d-aa02-ae6ab999ba91","notification_id":"01a1a17e-bc80-7000-8000-001d2b5716f1","official_number":"RESO-2026-00000003-MSOL-OBRA"},"id":"01a1a17e-bc80-7000-8000-002211126970","links":{"notification":"https://portal.example/api/v1/citizens/01a1a17e-bc80-7000-8000-001887b9cb5a/notifications/01a1a17e-bc80-7000-8000-001d2b5716f1"},"occurred_at":"2026-11-03T13:00:00Z","type":"notification.available","evidence":{"seq":3,"hash":"2972f1c2413654f5b6ca1ff2cfb93853cd41a8a0653275fc2948e83d986968a3","prev_hash":"4a912230d7ea6ae0643c3f3b8ed3447d0db815db63dbf080e116a31eeac1942e"}}');
INSERT INTO public.ledger_events VALUES (4, 'notification.available', '01a1a17e-bc80-7000-8000-001e5b9ac55d', '{"api_version":"2026-12-25","data":{"callback_sha256":"288970e2d9069fb1d850a7221fdfe7d41d7b7b0a4eee71033148567e20def4bc","case_id":"26671cef-4c2f-4e8f-82dc-6c23262e45a7","citizen_id":"01a1a17e-bc80-7000-8000-00195722932d","document_id":"5fc7452c-3d2d-46ec-84b7-cc662fb2f494","notification_id":"01a1a17e-bc80-7000-8000-001e5b9ac55d","official_number":"RESO-2026-00000001-MSOL-OBRA"},"id":"01a1a17e-bc80-7000-8000-0023c4f84e7c","links":{"notification":"https://portal.example/api/v1/citizens/01a1a17e-bc80-7000-8000-00195722932d/notifications/01a1a17e-bc80-7000-8000-001e5b9ac55d"},"occurred_at":"2026-11-03T13:00:00Z","type":"notification.available","evidence":{"seq":4,"hash":"b81463526e359a7d8fd3f483221706fceec030f00b342d040d72f9a2ba935c1e","prev_hash":"2972f1c2413654f5b6ca1ff2cfb93853cd41a8a0653275fc2948e83d986968a3"}}');
INSERT INTO public.ledger_events VALUES (5, 'notification.available', '01a1a17e-bc80-7000-8000-001ffe854a23', '{"api_version":"2026-12-25","data":{"callback_sha256":"503e369b78c274fd225eb775a477d7cb66755da98d5c591a74a84226967d32d5","case_id":"6cb6341c-10f1-4930-b600-6fd2d67dca31","citizen_id":"01a1a17e-bc80-7000-8000-001ac279f916","document_id":"5616151f-14f0-4b61-8665-aebce152c012","notification_id":"01a1a17e-bc80-7000-8000-001ffe854a23"},"id":"01a1a17e-bc80-7000-8000-0024bbb33086","links":{"notification":"https://portal.example/api/v1/citizens/01a1a17e-bc80-7000-8000-001ac279f916/notifications/01a1a17e-bc80-7000-8000-001ffe854a23"},"occurred_at":"2026-11-03T13:00:00Z","type":"notification.available","evidence":{"seq":5,"hash":"9fe0cc5d0b3b38f986bad462dcf36e285e840da5a4e3694ce033bfc7885174f4","prev_hash":"b81463526e359a7d8fd3f483221706fceec030f00b342d040d72f9a2ba935c1e"}}');
INSERT INTO public.ledger_events VALUES (6, 'document.archived', NULL, '{"api_version":"2026-12-25","data":{"document_id":"522b673c-fc9c-49be-9ef8-8062c22499b4","official_number":"RESO-2026-00000002-MSOL-OBRA","pdf_sha256":"58cb78093d57a38396e19788bf27ee68c8c0a6d880dd14c04304b66bc96adf4d"},"id":"01a1a17e-c356-7000-8000-0037c715b384","links":{},"occurred_at":"2026-11-03T13:00:01.75Z","type":"document.archived","evidence":{"seq":6,"hash":"71cb95d27f5ab774e42eab629a75b23c1a35490af1cd21e08625b1e6233a76a0","prev_hash":"9fe0cc5d0b3b38f986bad462dcf36e285e840da5a4e3694ce033bfc7885174f4"}}');
INSERT INTO public.ledger_events VALUES (7, 'document.archived', NULL, '{"api_version":"2026-12-25","data":{"document_id":"5fc7452c-3d2d-46ec-84b7-cc662fb2f494","official_number":"RESO-2026-00000001-MSOL-OBRA","pdf_sha256":"ffe83bc60e93e7c14e9ce70cafa201591de3bbb71ed125ecc1ea9517830f77bd"},"id":"01a1a17e-c356-7000-8000-003851886cfb","links":{},"occurred_at":"2026-11-03T13:00:01.75Z","type":"document.archived","evidence":{"seq":7,"hash":"a8c65b1a1723896510ea4ad429388715fa454d93af9d4a70d6788d1332743563","prev_hash":"71cb95d27f5ab774e42eab629a75b23c1a35490af1cd21e08625b1e6233a76a0"}}');
INSERT INTO public.ledger_events VALUES (8, 'document.archived', NULL, '{"api_version":"2026-12-25","data":{"document_id":"31fc001a-ed81-4f6d-aa02-ae6ab999ba91","official_number":"RESO-2026-00000003-MSOL-OBRA","pdf_sha256":"447ad78fac2416f5ba7cebeb39fdbbfd89a071985568048758fd73a02bcc1956"},"id":"01a1a17e-c388-7000-8000-003ef0db8eef","links":{},"occurred_at":"2026-11-03T13:00:01.8Z","type":"document.archived","evidence":{"seq":8,"hash":"0b1ba9cd29b4d2e53e25f3a0af76ed6654c9714c2a19e6b0b4ead309f3fb39a6","prev_hash":"a8c65b1a1723896510ea4ad429388715fa454d93af9d4a70d6788d1332743563"}}');
INSERT INTO public.ledger_events VALUES (9, 'document.archived', NULL, '{"api_version":"2026-12-25","data":{"document_id":"5616151f-14f0-4b61-8665-aebce152c012","official_number":"RESO-2026-00000004-MSOL-OBRA","pdf_sha256":"04b291012eb5d577edf6b04467731edff6e1b4cf5b6379f5b243acdfb681ccef"},"id":"01a1a17e-c388-7000-8000-003f05afa36b","links":{},"occurred_at":"2026-11-03T13:00:01.8Z","type":"document.archived","evidence":{"seq":9,"hash":"5ffe8707c0f641bbdd17b1c01e5993e3c2cd366a2f637baa0bcae87bb21a0f79","prev_hash":"0b1ba9cd29b4d2e53e25f3a0af76ed6654c9714c2a19e6b0b4ead309f3fb39a6"}}');
INSERT INTO public.ledger_events VALUES (10, 'notification.opened', '01a1a17e-bc80-7000-8000-001b3cf5ddb7', '{"api_version":"2026-12-25","data":{"case_id":"26671cef-4c2f-4e8f-82dc-6c23262e45a7","citizen_id":"01a1a17e-bc80-7000-8000-001887b9cb5a","document_id":"5fc7452c-3d2d-46ec-84b7-cc662fb2f494","notification_id":"01a1a17e-bc80-7000-8000-001b3cf5ddb7","official_number":"RESO-2026-00000001-MSOL-OBRA"},"id":"01a1a187-f21e-7000-8000-004a637cec54","links":{"notification":"https://portal.example/api/v1/citizens/01a1a17e-bc80-7000-8000-001887b9cb5a/notifications/01a1a17e-bc80-7000-8000-001b3cf5ddb7"},"occurred_at":"2026-11-03T13:10:03.55Z","type":"notification.opened","evidence":{"seq":10,"hash":"bf6bdf9303c0a13aff9f6601fb32089abd73f44666b95428cbbdc1c974d05f5d","prev_hash":"5ffe8707c0f641bbdd17b1c01e5993e3c2cd366a2f637baa0bcae87bb21a0f79"}}');
INSERT INTO public.ledger_events VALUES (11, 'notification.opened', '01a1a17e-bc80-7000-8000-001c8cac0b77', '{"api_version":"2026-12-25","data":{"case_id":"26671cef-4c2f-4e8f-82dc-6c23262e45a7","citizen_id":"01a1a17e-bc80-7000-8000-001887b9cb5a","document_id":"522b673c-fc9c-49be-9ef8-8062c22499b4","notification_id":"01a1a17e-bc80-7000-8000-001c8cac0b77","official_number":"RESO-2026-00000002-MSOL-OBRA"},"id":"01a1a191-19de-7000-8000-004ea6168664","links":{"notification":"https://portal.example/api/v1/citizens/01a1a17e-bc80-7000-8000-001887b9cb5a/notifications/01a1a17e-bc80-7000-8000-001c8cac0b77"},"occurred_at":"2026-11-03T13:20:03.55Z","type":"notification.opened","evidence":{"seq":11,"hash":"ccc73aaa7f53d8b57c62b087e7191738a9848ee7d34269ad8adc02180b94209c","prev_hash":"bf6bdf9303c0a13aff9f6601fb32089abd73f44666b95428cbbdc1c974d05f5d"}}');
INSERT INTO public.ledger_events VALUES (12, 'notification.acknowledged', '01a1a17e-bc80-7000-8000-001c8cac0b77', '{"api_version":"2026-12-25","data":{"case_id":"26671cef-4c2f-4e8f-82dc-6c23262e45a7","citizen_id":"01a1a17e-bc80-7000-8000-001887b9cb5a","document_id":"522b673c-fc9c-49be-9ef8-8062c22499b4","notification_id":"01a1a17e-bc80-7000-8000-001c8cac0b77","official_number":"RESO-2026-00000002-MSOL-OBRA"},"id":"01a1a19a-419e-7000-8000-0051ee154855","links":{"notification":"https://portal.example/api/v1/citizens/01a1a17e-bc80-7000-8000-001887b9cb5a/notifications/01a1a17e-bc80-7000-8000-001c8cac0b77"},"occurred_at":"2026-11-03T13:30:03.55Z","type":"notification.acknowledged","evidence":{"seq":12,"hash":"65b3cecb68b79d4c92a2bd641fde5c2681578dd64d95ffba31997bd15ab5e58e","prev_hash":"ccc73aaa7f53d8b57c62b087e7191738a9848ee7d34269ad8adc02180b94209c"}}');
INSERT INTO public.ledger_events VALUES (13, 'document.signed', NULL, '{"api_version":"2026-12-25","data":{"callback_sha256":"2eea95ffe60b8906b54a452baa6dc98ae1adc70cedf0db0fd7d743cc93a5cca7","citizen_id":"01a1a17e-bc80-7000-8000-001ac279f916","document_id":"c4adbf92-fb88-493a-9b3d-4bb2123f08ca","filing_id":"01a1a19a-419e-7000-8000-00531ae902f0","official_number":"PROV-2026-00000005-MSOL-TAD"},"id":"01a1a19a-4266-7000-8000-005ca338474c","links":{"document":"https://portal.example/api/v1/documents/c4adbf92-fb88-493a-9b3d-4bb2123f08ca","filing":"https://portal.example/api/v1/citizens/01a1a17e-bc80-7000-8000-001ac279f916/filings/01a1a19a-419e-7000-8000-00531ae902f0"},"occurred_at":"2026-11-03T13:30:03.75Z","type":"document.signed","evidence":{"seq":13,"hash":"382ea82e5958c777b43a5d68801081f3990633eeb16b3490aa4565ff36266fe7","prev_hash":"65b3cecb68b79d4c92a2bd641fde5c2681578dd64d95ffba31997bd15ab5e58e"}}');
INSERT INTO public.ledger_events VALUES (14, 'filing.signed', NULL, '{"api_version":"2026-12-25","data":{"citizen_id":"01a1a17e-bc80-7000-8000-001ac279f916","document_id":"c4adbf92-fb88-493a-9b3d-4bb2123f08ca","filing_id":"01a1a19a-419e-7000-8000-00531ae902f0","official_number":"PROV-2026-00000005-MSOL-TAD"},"id":"01a1a19a-4266-7000-8000-005da9740348","links":{"filing":"https://portal.example/api/v1/citizens/01a1a17e-bc80-7000-8000-001ac279f916/filings/01a1a19a-419e-7000-8000-00531ae902f0"},"occurred_at":"2026-11-03T13:30:03.75Z","type":"filing.signed","evidence":{"seq":14,"hash":"804a936567e08e8371566a79ff1e95ba97d20a8cab46cf943dbb1f8798fd33b5","prev_hash":"382ea82e5958c777b43a5d68801081f3990633eeb16b3490aa4565ff36266fe7"}}');
INSERT INTO public.ledger_events VALUES (15, 'document.signed', NULL, '{"api_version":"2026-12-25","data":{"callback_sha256":"dc4703ed0c0198afe017ae1d0e1911f1de11277469fae96b3954539d40e7fc48","citizen_id":"01a1a17e-bc80-7000-8000-001ac279f916","document_id":"5f20198e-1912-4b36-b4c2-a6359d46d625","filing_id":"01a1a19a-4298-7000-8000-006122a7728f","official_number":"PROV-2026-00000006-MSOL-TAD"},"id":"01a1a19a-43c4-7000-8000-006af3167f08","links":{"document":"https://portal.example/api/v1/documents/5f20198e-1912-4b36-b4c2-a6359d46d625","filing":"https://portal.example/api/v1/citizens/01a1a17e-bc80-7000-8000-001ac279f916/filings/01a1a19a-4298-7000-8000-006122a7728f"},"occurred_at":"2026-11-03T13:30:04.1Z","type":"document.signed","evidence":{"seq":15,"hash":"82842009a92985f302a4ec151e6cd4b2bacc8321a2af09d5a3fef2ac0d84dd15","prev_hash":"804a936567e08e8371566a79ff1e95ba97d20a8cab46cf943dbb1f8798fd33b5"}}');
INSERT INTO public.ledger_events VALUES (16, 'filing.signed', NULL, '{"api_version":"2026-12-25","data":{"citizen_id":"01a1a17e-bc80-7000-8000-001ac279f916","document_id":"5f20198e-1912-4b36-b4c2-a6359d46d625","filing_id":"01a1a19a-4298-7000-8000-006122a7728f","official_number":"PROV-2026-00000006-MSOL-TAD"},"id":"01a1a19a-43c4-7000-8000-006b59006605","links":{"filing":"https://portal.example/api/v1/citizens/01a1a17e-bc80-7000-8000-001ac279f916/filings/01a1a19a-4298-7000-8000-006122a7728f"},"occurred_at":"2026-11-03T13:30:04.1Z","type":"filing.signed","evidence":{"seq":16,"hash":"89650208546f9f66f3af2a7ff4e1c81e5516fcae8772027b18635ddd4e9333bb","prev_hash":"82842009a92985f302a4ec151e6cd4b2bacc8321a2af09d5a3fef2ac0d84dd15"}}');
INSERT INTO public.ledger_events VALUES (18, 'filing.refused', NULL, '{"api_version":"2026-12-25","data":{"citizen_id":"01a1a17e-bc80-7000-8000-001ac279f916","filing_id":"01a1a19a-44f0-7000-8000-00770827e1a4"},"id":"01a1a19a-45b8-7000-8000-007dfdce550b","links":{"filing":"https://portal.example/api/v1/citizens/01a1a17e-bc80-7000-8000-001ac279f916/filings/01a1a19a-44f0-7000-8000-00770827e1a4"},"occurred_at":"2026-11-03T13:30:04.6Z","type":"filing.refused","evidence":{"seq":18,"hash":"31b6da67f6d73706513d4d3bbb8ef30a3620c8bdad7113692811d87b6d2845ac","prev_hash":"10d8f7d25bab91ba0e94ce9b921c1075f0b9a8e58bfcbeaa932b93662ec5b448"}}');
INSERT INTO public.ledger_events VALUES (19, 'document.signature_failed', NULL, '{"api_version":"2026-12-25","data":{"callback_sha256":"c2b90473974b4d959fb36f9e01ca7bce28e42eefa4bb5b53844980ce1820513b","citizen_id":"01a1a17e-bc80-7000-8000-001ac279f916","document_id":"b95a3abd-6d93-43c5-8d1c-fb31c03d05eb","filing_id":"01a1a19a-45b8-7000-8000-007e8a77034a"},"id":"01a1a19a-46b2-7000-8000-008a159f09f0","links":{"document":"https://portal.example/api/v1/documents/b95a3abd-6d93-43c5-8d1c-fb31c03d05eb","filing":"https://portal.example/api/v1/citizens/01a1a17e-bc80-7000-8000-001ac279f916/filings/01a1a19a-45b8-7000-8000-007e8a77034a"},"occurred_at":"2026-11-03T13:30:04.85Z","type":"document.signature_failed","evidence":{"seq":19,"hash":"30d89e4b25c544535791fa48e7c49600846feabb3d496fe0ed22c24901093127","prev_hash":"31b6da67f6d73706513d4d3bbb8ef30a3620c8bdad7113692811d87b6d2845ac"}}');
INSERT INTO public.ledger_events VALUES (20, 'filing.resubmitted', NULL, '{"api_version":"2026-12-25","data":{"citizen_id":"01a1a17e-bc80-7000-8000-001ac279f916","document_id":"b95a3abd-6d93-43c5-8d1c-fb31c03d05eb","filing_id":"01a1a19a-45b8-7000-8000-007e8a77034a"},"id":"01a1a19a-46b2-7000-8000-008b0a05e24e","links":{"filing":"https://portal.example/api/v1/citizens/01a1a17e-bc80-7000-8000-001ac279f916/filings/01a1a19a-45b8-7000-8000-007e8a77034a"},"occurred_at":"2026-11-03T13:30:04.85Z","type":"filing.resubmitted","evidence":{"seq":20,"hash":"e54b5bc77d14834de8c033343cd5e4c61db526aae6bba41a826e823a3e57fa43","prev_hash":"30d89e4b25c544535791fa48e7c49600846feabb3d496fe0ed22c24901093127"}}');
INSERT INTO public.ledger_events VALUES (21, 'document.signature_failed', NULL, '{"api_version":"2026-12-25","data":{"callback_sha256":"66086295263b2fff3b87df898e3df9566c6acc6c4ce1551d0ee404e390adbae8","citizen_id":"01a1a17e-bc80-7000-8000-001ac279f916","document_id":"45d4f476-5069-4d6a-8b1e-4e7539ca5e1f","filing_id":"01a1a19a-45b8-7000-8000-007e8a77034a"},"id":"01a1a19a-47ac-7000-8000-0096a43f9fcb","links":{"document":"https://portal.example/api/v1/documents/45d4f476-5069-4d6a-8b1e-4e7539ca5e1f","filing":"https://portal.example/api/v1/citizens/01a1a17e-bc80-7000-8000-001ac279f916/filings/01a1a19a-45b8-7000-8000-007e8a77034a"},"occurred_at":"2026-11-03T13:30:05.1Z","type":"document.signature_failed","evidence":{"seq":21,"hash":"f3de3972d656c0eb102a1469b10813d58e9eccde4a231dd1566280701f50069f","prev_hash":"e54b5bc77d14834de8c033343cd5e4c61db526aae6bba41a826e823a3e57fa43"}}');
INSERT INTO public.ledger_events VALUES (17, 'filing.proposed', NULL, '{"api_version":"2026-12-25","data":{"case_id":"159bc664-8e5c-4738-ad5b-9ebf7214381b","citizen_id":"01a1a17e-bc80-7000-8000-001ac279f916","document_id":"5f20198e-1912-4b36-b4c2-a6359d46d625","filing_id":"01a1a19a-4298-7000-8000-006122a7728f","official_number":"PROV-2026-00000006-MSOL-TAD"},"id":"01a1a19a-44be-7000-8000-00736c3bac98","links":{"case":"https://portal.example/api/v1/citizens/01a1a17e-bc80-7000-8000-001ac279f916/cases/159bc664-8e5c-4738-ad5b-9ebf7214381b","filing":"https://portal.example/api/v1/citizens/01a1a17e-bc80-7000-8000-001ac279f916/filings/01a1a19a-4298-7000-8000-006122a7728f"},"occurred_at":"2026-11-03T13:30:04.35Z","type":"filing.proposed","evidence":{"seq":17,"hash":"10d8f7d25bab91ba0e94ce9b921c1075f0b9a8e58bfcbeaa932b93662ec5b448","prev_hash":"89650208546f9f66f3af2a7ff4e1c81e5516fcae8772027b18635ddd4e9333bb"}}');
INSERT INTO public.ledger_events VALUES (22, 'filing.needs_attention', NULL, '{"api_version":"2026-12-25","data":{"citizen_id":"01a1a17e-bc80-7000-8000-001ac279f916","document_id":"45d4f476-5069-4d6a-8b1e-4e7539ca5e1f","filing_id":"01a1a19a-45b8-7000-8000-007e8a77034a"},"id":"01a1a19a-47ac-7000-8000-009704f2ff32","links":{"filing":"https://portal.example/api/v1/citizens/01a1a17e-bc80-7000-8000-001ac279f916/filings/01a1a19a-45b8-7000-8000-007e8a77034a"},"occurred_at":"2026-11-03T13:30:05.1Z","type":"filing.needs_attention","evidence":{"seq":22,"hash":"a138d66deb4925848782109d59b53a88446b3e9c7165351bfa60b86fe580264f","prev_hash":"f3de3972d656c0eb102a1469b10813d58e9eccde4a231dd1566280701f50069f"}}');
INSERT INTO public.ledger_events VALUES (23, 'document.archived', NULL, '{"api_version":"2026-12-25","data":{"document_id":"c4adbf92-fb88-493a-9b3d-4bb2123f08ca","official_number":"PROV-2026-00000005-MSOL-TAD","pdf_sha256":"e55ed87ce5064ac0d4d54fb8601cc254c2ac7db267d4643cbd4fc7bd379dcabd"},"id":"01a1a19a-47de-7000-8000-009d0424a9ec","links":{},"occurred_at":"2026-11-03T13:30:05.15Z","type":"document.archived","evidence":{"seq":23,"hash":"e0d741d506b7bf27ddf115fbef5f5f1b071cf5d4db9c82bd0d1d23da7898cd0d","prev_hash":"a138d66deb4925848782109d59b53a88446b3e9c7165351bfa60b86fe580264f"}}');
INSERT INTO public.ledger_events VALUES (24, 'document.archived', NULL, '{"api_version":"2026-12-25","data":{"document_id":"5f20198e-1912-4b36-b4c2-a6359d46d625","official_number":"PROV-2026-00000006-MSOL-TAD","pdf_sha256":"0e8d940aac083a74cea85d0c4adadff040901180cdba119e4e88703c24dce79c"},"id":"01a1a19a-47de-7000-8000-009e9991252b","links":{},"occurred_at":"2026-11-03T13:30:05.15Z","type":"document.archived","evidence":{"seq":24,"hash":"5260cf5a79985ba9a2ffb13f02f71f87dfae00bb9ab37f013c887e1613419e7a","prev_hash":"e0d741d506b7bf27ddf115fbef5f5f1b071cf5d4db9c82bd0d1d23da7898cd0d"}}');
INSERT INTO public.ledger_events VALUES (25, 'document.signature_failed', NULL, '{"api_version":"2026-12-25","data":{"callback_sha256":"d29cac262551aa6a79eb48f67c2ef0b4db77ecb03a8f187b484305601d70cd5d","citizen_id":"01a1a17e-bc80-7000-8000-001ac279f916","document_id":"7d2ad34f-b9a0-4e42-9ff3-4d4ea6a81631","filing_id":"01a1a19a-47de-7000-8000-009a94cd334e"},"id":"01a1a19a-48d8-7000-8000-00a163c77875","links":{"document":"https://portal.example/api/v1/documents/7d2ad34f-b9a0-4e42-9ff3-4d4ea6a81631","filing":"https://portal.example/api/v1/citizens/01a1a17e-bc80-7000-8000-001ac279f916/filings/01a1a19a-47de-7000-8000-009a94cd334e"},"occurred_at":"2026-11-03T13:30:05.4Z","type":"document.signature_failed","evidence":{"seq":25,"hash":"73f1355ee49a071b2ce3b907ce48b737a6a5dffdca60ce27b8d25fd38df3cbc2","prev_hash":"5260cf5a79985ba9a2ffb13f02f71f87dfae00bb9ab37f013c887e1613419e7a"}}');
INSERT INTO public.ledger_events VALUES (26, 'filing.resubmitted', NULL, '{"api_version":"2026-12-25","data":{"citizen_id":"01a1a17e-bc80-7000-8000-001ac279f916","document_id":"7d2ad34f-b9a0-4e42-9ff3-4d4ea6a81631","filing_id":"01a1a19a-47de-7000-8000-009a94cd334e"},"id":"01a1a19a-48d8-7000-8000-00a262fa6390","links":{"filing":"https://portal.example/api/v1/citizens/01a1a17e-bc80-7000-8000-001ac279f916/filings/01a1a19a-47de-7000-8000-009a94cd334e"},"occurred_at":"2026-11-03T13:30:05.4Z","type":"filing.resubmitted","evidence":{"seq":26,"hash":"11f09b44856229fdbf568f77a9dee6dfada175f94305797e6c62155332824140","prev_hash":"73f1355ee49a071b2ce3b907ce48b737a6a5dffdca60ce27b8d25fd38df3cbc2"}}');
INSERT INTO public.ledger_events VALUES (29, 'filing.resolved', NULL, '{"api_version":"2026-12-25","data":{"citizen_id":"01a1a17e-bc80-7000-8000-001ac279f916","document_id":"7cfcf786-a4cb-4b79-b73f-ed40ac35bcfd","filing_id":"01a1a19a-47de-7000-8000-009a94cd334e"},"id":"01a1a19a-49a0-7000-8000-00a8cd03116f","links":{"filing":"https://portal.example/api/v1/citizens/01a1a17e-bc80-7000-8000-001ac279f916/filings/01a1a19a-47de-7000-8000-009a94cd334e"},"occurred_at":"2026-11-03T13:30:05.6Z","type":"filing.resolved","evidence":{"seq":29,"hash":"eafffe5490c631df78820338f47104610fb401393ebe37692fe57f47c03c9453","prev_hash":"6f89171effee12fcfc4e8c63a2286a2010429833207831f76d8f4110f7b9dd46"}}');
INSERT INTO public.ledger_events VALUES (36, 'document.signed', NULL, '{"api_version":"2026-12-25","data":{"callback_sha256":"965ead72d17ee2a85a61d55ea05a5cd45bc4b874d7c810230745b1faf51843f4","citizen_id":"01a1a17e-bc80-7000-8000-001ac279f916","document_id":"f5a7d64e-f791-49ba-9451-3d0b099469ac","filing_id":"01a1a1a3-76a6-7000-8000-00e5605eb40c","official_number":"PROV-2026-00000011-MSOL-TAD"},"id":"01a1a1a3-76a6-7000-8000-00f096862446","links":{"document":"https://portal.example/api/v1/documents/f5a7d64e-f791-49ba-9451-3d0b099469ac","filing":"https://portal.example/api/v1/citizens/01a1a17e-bc80-7000-8000-001ac279f916/filings/01a1a1a3-76a6-7000-8000-00e5605eb40c"},"occurred_at":"2026-11-03T13:40:06.95Z","type":"document.signed","evidence":{"seq":36,"hash":"da6a743365bd25c4d9d9793933b760abbe4ffa063e6b67c627cd6b86924809bc","prev_hash":"db942799a04fa1430f332dd187f97e33c0705256cc6b3c76558616ec1bf852b2"}}');
INSERT INTO public.ledger_events VALUES (37, 'filing.signed', NULL, '{"api_version":"2026-12-25","data":{"citizen_id":"01a1a17e-bc80-7000-8000-001ac279f916","document_id":"f5a7d64e-f791-49ba-9451-3d0b099469ac","filing_id":"01a1a1a3-76a6-7000-8000-00e5605eb40c","official_number":"PROV-2026-00000011-MSOL-TAD"},"id":"01a1a1a3-76a6-7000-8000-00f1da805b4d","links":{"filing":"https://portal.example/api/v1/citizens/01a1a17e-bc80-7000-8000-001ac279f916/filings/01a1a1a3-76a6-7000-8000-00e5605eb40c"},"occurred_at":"2026-11-03T13:40:06.95Z","type":"filing.signed","evidence":{"seq":37,"hash":"f762fe5f16257705fb37f245dd6e390d16d469ec3c13b95ea64e5cfb934d6153","prev_hash":"da6a743365bd25c4d9d9793933b760abbe4ffa063e6b67c627cd6b86924809bc"}}');
INSERT INTO public.ledger_events VALUES (27, 'document.signature_failed', NULL, '{"api_version":"2026-12-25","data":{"callback_sha256":"d53213231d38fe0d93451f0137bd54cb8b122e0b385564241bd919086211cf5e","citizen_id":"01a1a17e-bc80-7000-8000-001ac279f916","document_id":"7cfcf786-a4cb-4b79-b73f-ed40ac35bcfd","filing_id":"01a1a19a-47de-7000-8000-009a94cd334e"},"id":"01a1a19a-49a0-7000-8000-00a57fa00ef6","links":{"document":"https://portal.example/api/v1/documents/7cfcf786-a4cb-4b79-b73f-ed40ac35bcfd","filing":"https://portal.example/api/v1/citizens/01a1a17e-bc80-7000-8000-001ac279f916/filings/01a1a19a-47de-7000-8000-009a94cd334e"},"occurred_at":"2026-11-03T13:30:05.6Z","type":"document.signature_failed","evidence":{"seq":27,"hash":"681d53598c4e87c2b7540203bf8a1cfbcd9b9fcf80313b47e36d681754a7e47a","prev_hash":"11f09b44856229fdbf568f77a9dee6dfada175f94305797e6c62155332824140"}}');
INSERT INTO public.ledger_events VALUES (28, 'filing.needs_attention', NULL, '{"api_version":"2026-12-25","data":{"citizen_id":"01a1a17e-bc80-7000-8000-001ac279f916","document_id":"7cfcf786-a4cb-4b79-b73f-ed40ac35bcfd","filing_id":"01a1a19a-47de-7000-8000-009a94cd334e"},"id":"01a1a19a-49a0-7000-8000-00a6518e6b00","links":{"filing":"https://portal.example/api/v1/citizens/01a1a17e-bc80-7000-8000-001ac279f916/filings/01a1a19a-47de-7000-8000-009a94cd334e"},"occurred_at":"2026-11-03T13:30:05.6Z","type":"filing.needs_attention","evidence":{"seq":28,"hash":"6f89171effee12fcfc4e8c63a2286a2010429833207831f76d8f4110f7b9dd46","prev_hash":"681d53598c4e87c2b7540203bf8a1cfbcd9b9fcf80313b47e36d681754a7e47a"}}');
INSERT INTO public.ledger_events VALUES (30, 'mailing.updated', NULL, '{"api_version":"2026-12-25","data":{"callback_sha256":"394dca1acc8f0443f1ed6c9cb30c65d3125493f10b0cba7a4329274590d053a9","mailing_id":"ntf-77"},"id":"01a1a19a-49d2-7000-8000-00ac65fcbe8d","links":{"mailing":"https://portal.example/api/v1/mailings/ntf-77"},"occurred_at":"2026-11-03T13:30:05.65Z","type":"mailing.updated","evidence":{"seq":30,"hash":"a4169edbf670ff51231e8173b0baf775a011dc5bf34c8afa5e55bf967ad11afc","prev_hash":"eafffe5490c631df78820338f47104610fb401393ebe37692fe57f47c03c9453"}}');
INSERT INTO public.ledger_events VALUES (31, 'mailing.updated', NULL, '{"api_version":"2026-12-25","data":{"callback_sha256":"d4b9ce9fc1abb443374d3a74221393faa3a37ebf88bd7131a00a6d1791b18c61","mailing_id":"ntf-77"},"id":"01a1a19a-49d2-7000-8000-00add24d7365","links":{"mailing":"https://portal.example/api/v1/mailings/ntf-77"},"occurred_at":"2026-11-03T13:30:05.65Z","type":"mailing.updated","evidence":{"seq":31,"hash":"38e8eb5051e2ef2feebf8843b07acd6004b728d6de318ef7d2c0dbd873f07a32","prev_hash":"a4169edbf670ff51231e8173b0baf775a011dc5bf34c8afa5e55bf967ad11afc"}}');
INSERT INTO public.ledger_events VALUES (32, 'notification.available', '01a1a1a3-76a6-7000-8000-00b41a776ccc', '{"api_version":"2026-12-25","data":{"callback_sha256":"26dd8d8ded8aa07f0ad3b537e54899aa5f14be7730135d245f56f63fa81bbbcb","case_id":"26671cef-4c2f-4e8f-82dc-6c23262e45a7","citizen_id":"01a1a17e-bc80-7000-8000-001887b9cb5a","document_id":"69cae152-a9ab-4a90-94fb-a717ec5905c4","notification_id":"01a1a1a3-76a6-7000-8000-00b41a776ccc","official_number":"RESO-2026-00000008-MSOL-OBRA"},"id":"01a1a1a3-76a6-7000-8000-00b58f273ddd","links":{"notification":"https://portal.example/api/v1/citizens/01a1a17e-bc80-7000-8000-001887b9cb5a/notifications/01a1a1a3-76a6-7000-8000-00b41a776ccc"},"occurred_at":"2026-11-03T13:40:06.95Z","type":"notification.available","evidence":{"seq":32,"hash":"c1162c2c4be097adc631cb4c66f959c6413636f88484c23107ace8f1488f800b","prev_hash":"38e8eb5051e2ef2feebf8843b07acd6004b728d6de318ef7d2c0dbd873f07a32"}}');
INSERT INTO public.ledger_events VALUES (33, 'document.archived', NULL, '{"api_version":"2026-12-25","data":{"document_id":"69cae152-a9ab-4a90-94fb-a717ec5905c4","official_number":"RESO-2026-00000008-MSOL-OBRA","pdf_sha256":"b58c526157c949b0d79d1354b90d81fc3e4f36acda27981bda46d2d3d9d54e16"},"id":"01a1a1a3-76a6-7000-8000-00c15e30706c","links":{},"occurred_at":"2026-11-03T13:40:06.95Z","type":"document.archived","evidence":{"seq":33,"hash":"68a6587fd4cd9eccf967f31640e7fbd2faca4b2eb7f240457e2349c604d98d55","prev_hash":"c1162c2c4be097adc631cb4c66f959c6413636f88484c23107ace8f1488f800b"}}');
INSERT INTO public.ledger_events VALUES (34, 'document.signed', NULL, '{"api_version":"2026-12-25","data":{"callback_sha256":"52f18225cdf78facf2a2b40584fc109d519df6590b65c555107a999f8edb3022","citizen_id":"01a1a17e-bc80-7000-8000-001ac279f916","document_id":"0d125a89-b8f5-4def-a504-7a02965ee929","filing_id":"01a1a1a3-76a6-7000-8000-00cf510eb9eb","official_number":"PROV-2026-00000009-MSOL-TAD"},"id":"01a1a1a3-76a6-7000-8000-00d9ba9d9155","links":{"document":"https://portal.example/api/v1/documents/0d125a89-b8f5-4def-a504-7a02965ee929","filing":"https://portal.example/api/v1/citizens/01a1a17e-bc80-7000-8000-001ac279f916/filings/01a1a1a3-76a6-7000-8000-00cf510eb9eb"},"occurred_at":"2026-11-03T13:40:06.95Z","type":"document.signed","evidence":{"seq":34,"hash":"255fb8de5a31789c1b45b95f14b35aa8c732039d74a7abb0f2d15b437a0735c3","prev_hash":"68a6587fd4cd9eccf967f31640e7fbd2faca4b2eb7f240457e2349c604d98d55"}}');
INSERT INTO public.ledger_events VALUES (35, 'filing.signed', NULL, '{"api_version":"2026-12-25","data":{"citizen_id":"01a1a17e-bc80-7000-8000-001ac279f916","document_id":"0d125a89-b8f5-4def-a504-7a02965ee929","filing_id":"01a1a1a3-76a6-7000-8000-00cf510eb9eb","official_number":"PROV-2026-00000009-MSOL-TAD"},"id":"01a1a1a3-76a6-7000-8000-00da5d99fd32","links":{"filing":"https://portal.example/api/v1/citizens/01a1a17e-bc80-7000-8000-001ac279f916/filings/01a1a1a3-76a6-7000-8000-00cf510eb9eb"},"occurred_at":"2026-11-03T13:40:06.95Z","type":"filing.signed","evidence":{"seq":35,"hash":"db942799a04fa1430f332dd187f97e33c0705256cc6b3c76558616ec1bf852b2","prev_hash":"255fb8de5a31789c1b45b95f14b35aa8c732039d74a7abb0f2d15b437a0735c3"}}');
INSERT INTO public.ledger_head VALUES (37, 'f762fe5f16257705fb37f245dd6e390d16d469ec3c13b95ea64e5cfb934d6153');
INSERT INTO public.mailing_events VALUES ('evt-1', 'ntf-77', 'rcp-3', 'notification.sent', '2026-11-03 13:02:10.25+00', false, 'org-1', 1, 'h1', 'h0');
INSERT INTO public.mailing_events VALUES ('evt-2', 'ntf-77', 'rcp-3', 'delivery.delivered', '2026-11-03 13:02:10.25+00', false, 'org-1', 2, 'h2', 'h1');
INSERT INTO public.municipality VALUES ('Municipalidad del Sol');
INSERT INTO public.notices VALUES ('01a1a17e-bc80-7000-8000-001d2b5716f1', '01a1a17e-bc80-7000-8000-001887b9cb5a', '26671cef-4c2f-4e8f-82dc-6c23262e45a7', '31fc001a-ed81-4f6d-aa02-ae6ab999ba91', '01a1a17e-bc80-7000-8000-001401e7ebf9', 'EE-2026-000001-MSOL-OBRA', 'Permiso de obra en Av. Belgrano 450', 'RESO-2026-00000003-MSOL-OBRA', 'Cédula', '2026-11-03 13:00:00+00', NULL, NULL, 'none');
INSERT INTO public.notices VALUES ('01a1a17e-bc80-7000-8000-001e5b9ac55d', '01a1a17e-bc80-7000-8000-00195722932d', '26671cef-4c2f-4e8f-82dc-6c23262e45a7', '5fc7452c-3d2d-46ec-84b7-cc662fb2f494', '01a1a17e-bc80-7000-8000-0015c4e6ff76', 'EE-2026-000001-MSOL-OBRA', 'Permiso de obra en Av. Belgrano 450', 'RESO-2026-00000001-MSOL-OBRA', 'Intimación', '2026-11-03 13:00:00+00', NULL, NULL, 'none');
INSERT INTO public.notices VALUES ('01a1a17e-bc80-7000-8000-001ffe854a23', '01a1a17e-bc80-7000-8000-001ac279f916', '6cb6341c-10f1-4930-b600-6fd2d67dca31', '5616151f-14f0-4b61-8665-aebce152c012', '01a1a17e-bc80-7000-8000-001740bdbafb', 'EE-2026-000002-MSOL-OBRA', 'Permiso de obra en Av. Belgrano 450', NULL, 'Resolución de aprobación de planos', '2026-11-03 13:00:00+00', NULL, NULL, 'none');
INSERT INTO public.notices VALUES ('01a1a17e-bc80-7000-8000-001b3cf5ddb7', '01a1a17e-bc80-7000-8000-001887b9cb5a', '26671cef-4c2f-4e8f-82dc-6c23262e45a7', '5fc7452c-3d2d-46ec-84b7-cc662fb2f494', '01a1a17e-bc80-7000-8000-001401e7ebf9', 'EE-2026-000001-MSOL-OBRA', 'Permiso de obra en Av. Belgrano 450', 'RESO-2026-00000001-MSOL-OBRA', 'Intimación', '2026-11-03 13:00:00+00', '2026-11-03 13:10:03.55+00', NULL, 'none');
INSERT INTO public.notices VALUES ('01a1a17e-bc80-7000-8000-001c8cac0b77', '01a1a17e-bc80-7000-8000-001887b9cb5a', '26671cef-4c2f-4e8f-82dc-6c23262e45a7', '522b673c-fc9c-49be-9ef8-8062c22499b4', '01a1a17e-bc80-7000-8000-001401e7ebf9', 'EE-2026-000001-MSOL-OBRA', 'Permiso de obra en Av. Belgrano 450', 'RESO-2026-00000002-MSOL-OBRA', 'Resolución', '2026-11-03 13:00:00+00', '2026-11-03 13:20:03.55+00', '2026-11-03 13:30:03.55+00', 'none');
INSERT INTO public.notices VALUES ('01a1a1a3-76a6-7000-8000-00b41a776ccc', '01a1a17e-bc80-7000-8000-001887b9cb5a', '26671cef-4c2f-4e8f-82dc-6c23262e45a7', '69cae152-a9ab-4a90-94fb-a717ec5905c4', '01a1a1a3-76a6-7000-8000-00b33363a23d', 'EE-2026-000001-MSOL-OBRA', 'Permiso de obra en Av. Belgrano 450', 'RESO-2026-00000008-MSOL-OBRA', 'Recordatorio', '2026-11-03 13:40:06.95+00', NULL, NULL, 'pending');
INSERT INTO public.pdf_access VALUES ('01a1a17e-bc80-7000-8000-00195722932d', '26671cef-4c2f-4e8f-82dc-6c23262e45a7', '5fc7452c-3d2d-46ec-84b7-cc662fb2f494', 'RESO-2026-00000001-MSOL-OBRA', false, '2026-11-03 13:00:01.8+00', NULL, 0);
INSERT INTO public.pdf_access VALUES ('01a1a17e-bc80-7000-8000-001887b9cb5a', '26671cef-4c2f-4e8f-82dc-6c23262e45a7', '31fc001a-ed81-4f6d-aa02-ae6ab999ba91', 'RESO-2026-00000003-MSOL-OBRA', false, '2026-11-03 13:00:01.75+00', NULL, 0);
INSERT INTO public.pdf_access VALUES ('01a1a17e-bc80-7000-8000-001ac279f916', '6cb6341c-10f1-4930-b600-6fd2d67dca31', '5616151f-14f0-4b61-8665-aebce152c012', 'RESO-2026-00000004-MSOL-OBRA', false, '2026-11-03 13:00:01.8+00', NULL, 0);
INSERT INTO public.pdf_access VALUES ('01a1a17e-bc80-7000-8000-001887b9cb5a', '26671cef-4c2f-4e8f-82dc-6c23262e45a7', '5fc7452c-3d2d-46ec-84b7-cc662fb2f494', 'RESO-2026-00000001-MSOL-OBRA', false, '2026-11-03 13:10:03.55+00', NULL, 0);
INSERT INTO public.pdf_access VALUES ('01a1a17e-bc80-7000-8000-001887b9cb5a', '26671cef-4c2f-4e8f-82dc-6c23262e45a7', '522b673c-fc9c-49be-9ef8-8062c22499b4', 'RESO-2026-00000002-MSOL-OBRA', false, '2026-11-03 13:20:03.55+00', NULL, 0);
INSERT INTO public.pdf_access VALUES ('01a1a17e-bc80-7000-8000-001ac279f916', '', 'c4adbf92-fb88-493a-9b3d-4bb2123f08ca', 'PROV-2026-00000005-MSOL-TAD', false, '2026-11-03 13:30:05.15+00', NULL, 0);
INSERT INTO public.pdf_access VALUES ('01a1a17e-bc80-7000-8000-001ac279f916', '', '5f20198e-1912-4b36-b4c2-a6359d46d625', 'PROV-2026-00000006-MSOL-TAD', false, '2026-11-03 13:30:05.15+00', NULL, 0);
INSERT INTO public.pdf_access VALUES ('01a1a17e-bc80-7000-8000-001887b9cb5a', '26671cef-4c2f-4e8f-82dc-6c23262e45a7', '69cae152-a9ab-4a90-94fb-a717ec5905c4', 'RESO-2026-00000008-MSOL-OBRA', false, '2026-11-03 13:40:06.95+00', NULL, 0);
INSERT INTO public.pdf_copies VALUES ('522b673c-fc9c-49be-9ef8-8062c22499b4', 'pdf/8d/01a1a17e-c356-7000-8000-0036b3d32c8d.pdf', '58cb78093d57a38396e19788bf27ee68c8c0a6d880dd14c04304b66bc96adf4d', 1467, '2026-11-03 13:00:01.75+00');
INSERT INTO public.pdf_copies VALUES ('5fc7452c-3d2d-46ec-84b7-cc662fb2f494', 'pdf/b3/01a1a17e-c356-7000-8000-003518f67cb3.pdf', 'ffe83bc60e93e7c14e9ce70cafa201591de3bbb71ed125ecc1ea9517830f77bd', 1467, '2026-11-03 13:00:01.75+00');
INSERT INTO public.pdf_copies VALUES ('31fc001a-ed81-4f6d-aa02-ae6ab999ba91', 'pdf/a8/01a1a17e-c388-7000-8000-003ad5a87aa8.pdf', '447ad78fac2416f5ba7cebeb39fdbbfd89a071985568048758fd73a02bcc1956', 1463, '2026-11-03 13:00:01.8+00');
INSERT INTO public.pdf_copies VALUES ('5616151f-14f0-4b61-8665-aebce152c012', 'pdf/11/01a1a17e-c388-7000-8000-003d9c578211.pdf', '04b291012eb5d577edf6b04467731edff6e1b4cf5b6379f5b243acdfb681ccef', 1480, '2026-11-03 13:00:01.8+00');
INSERT INTO public.pdf_copies VALUES ('c4adbf92-fb88-493a-9b3d-4bb2123f08ca', 'pdf/75/01a1a19a-47de-7000-8000-009b4d8ab675.pdf', 'e55ed87ce5064ac0d4d54fb8601cc254c2ac7db267d4643cbd4fc7bd379dcabd', 1462, '2026-11-03 13:30:05.15+00');
INSERT INTO public.pdf_copies VALUES ('5f20198e-1912-4b36-b4c2-a6359d46d625', 'pdf/0f/01a1a19a-47de-7000-8000-009cc59a690f.pdf', '0e8d940aac083a74cea85d0c4adadff040901180cdba119e4e88703c24dce79c', 1469, '2026-11-03 13:30:05.15+00');
INSERT INTO public.pdf_copies VALUES ('69cae152-a9ab-4a90-94fb-a717ec5905c4', 'pdf/54/01a1a1a3-76a6-7000-8000-00c016facc54.pdf', 'b58c526157c949b0d79d1354b90d81fc3e4f36acda27981bda46d2d3d9d54e16', 1464, '2026-11-03 13:40:06.95+00');
INSERT INTO public.river_job VALUES (3, 'completed', 1, 25, '2026-11-03 13:30:04.2+00', '2026-11-03 13:30:04.1+00', '2026-11-03 13:30:04.4+00', '2026-11-03 13:30:04.1+00', 1, '{"id": "01a1a19a-4298-7000-8000-006122a7728f"}', '{gdi-portal-01a2b15f-b9b2-7394-8000-0002385d3d6d}', NULL, 'step', '{}', 'filings', '{}', NULL, NULL);
INSERT INTO public.river_job VALUES (4, 'completed', 1, 25, '2026-11-03 13:30:04.6+00', '2026-11-03 13:30:04.4+00', '2026-11-03 13:30:04.6+00', '2026-11-03 13:30:04.4+00', 1, '{"id": "01a1a19a-44f0-7000-8000-00770827e1a4"}', '{gdi-portal-01a2b15f-b9b2-7394-8000-0002385d3d6d}', NULL, 'step', '{}', 'filings', '{}', NULL, NULL);
INSERT INTO public.river_job VALUES (9, 'scheduled', 0, 25, '2026-11-03 13:40:06.95+00', '2026-11-03 13:40:06.95+00', NULL, '2026-11-03 13:41:06.95+00', 1, '{"id": "01a1a1a3-76a6-7000-8000-00b262d8de3d"}', '{gdi-portal-01a2b15f-b9b2-7394-8000-0002385d3d6d}', NULL, 'step', '{"snoozes": 1}', 'endpoints', '{}', NULL, NULL);
INSERT INTO public.river_job VALUES (10, 'scheduled', 0, 25, '2026-11-03 13:40:06.95+00', '2026-11-03 13:40:06.95+00', NULL, '2026-11-03 13:41:06.95+00', 1, '{"id": "01a1a1a3-76a6-7000-8000-00b262d8de3d"}', '{gdi-portal-01a2b15f-b9b2-7394-8000-0002385d3d6d}', NULL, 'step', '{"snoozes": 1}', 'endpoints', '{}', NULL, NULL);
INSERT INTO public.river_job VALUES (1, 'completed', 1, 25, '2026-11-03 13:40:06.95+00', '2026-11-03 13:30:03.55+00', '2026-11-03 13:40:06.95+00', '2026-11-03 13:30:13.75+00', 1, '{"id": "01a1a19a-419e-7000-8000-00531ae902f0"}', '{gdi-portal-01a2b15f-b9b2-7394-8000-0002385d3d6d,gdi-portal-01a2b15f-b9b2-7394-8000-0002385d3d6d}', NULL, 'step', '{"snoozes": 1}', 'filings', '{}', NULL, NULL);
INSERT INTO public.river_job VALUES (2, 'completed', 1, 25, '2026-11-03 13:40:06.95+00', '2026-11-03 13:30:03.8+00', '2026-11-03 13:40:06.95+00', '2026-11-03 13:30:14.05+00', 1, '{"id": "01a1a19a-4298-7000-8000-006122a7728f"}', '{gdi-portal-01a2b15f-b9b2-7394-8000-0002385d3d6d,gdi-portal-01a2b15f-b9b2-7394-8000-0002385d3d6d}', NULL, 'step', '{"snoozes": 1}', 'filings', '{}', NULL, NULL);
INSERT INTO public.river_job VALUES (5, 'completed', 1, 25, '2026-11-03 13:40:06.95+00', '2026-11-03 13:30:04.6+00', '2026-11-03 13:40:06.95+00', '2026-11-03 13:30:14.8+00', 1, '{"id": "01a1a19a-45b8-7000-8000-007e8a77034a"}', '{gdi-portal-01a2b15f-b9b2-7394-8000-0002385d3d6d,gdi-portal-01a2b15f-b9b2-7394-8000-0002385d3d6d}', NULL, 'step', '{"snoozes": 1}', 'filings', '{}', NULL, NULL);
INSERT INTO public.river_job VALUES (6, 'completed', 1, 25, '2026-11-03 13:40:06.95+00', '2026-11-03 13:30:04.85+00', '2026-11-03 13:40:06.95+00', '2026-11-03 13:30:15.05+00', 1, '{"id": "01a1a19a-45b8-7000-8000-007e8a77034a"}', '{gdi-portal-01a2b15f-b9b2-7394-8000-0002385d3d6d,gdi-portal-01a2b15f-b9b2-7394-8000-0002385d3d6d}', NULL, 'step', '{"snoozes": 1}', 'filings', '{}', NULL, NULL);
INSERT INTO public.river_job VALUES (7, 'completed', 1, 25, '2026-11-03 13:40:06.95+00', '2026-11-03 13:30:05.15+00', '2026-11-03 13:40:06.95+00', '2026-11-03 13:30:15.35+00', 1, '{"id": "01a1a19a-47de-7000-8000-009a94cd334e"}', '{gdi-portal-01a2b15f-b9b2-7394-8000-0002385d3d6d,gdi-portal-01a2b15f-b9b2-7394-8000-0002385d3d6d}', NULL, 'step', '{"snoozes": 1}', 'filings', '{}', NULL, NULL);
INSERT INTO public.river_job VALUES (8, 'completed', 1, 25, '2026-11-03 13:40:06.95+00', '2026-11-03 13:30:05.4+00', '2026-11-03 13:40:06.95+00', '2026-11-03 13:30:15.55+00', 1, '{"id": "01a1a19a-47de-7000-8000-009a94cd334e"}', '{gdi-portal-01a2b15f-b9b2-7394-8000-0002385d3d6d,gdi-portal-01a2b15f-b9b2-7394-8000-0002385d3d6d}', NULL, 'step', '{"snoozes": 1}', 'filings', '{}', NULL, NULL);
INSERT INTO public.river_job VALUES (11, 'scheduled', 0, 25, '2026-11-03 13:40:06.95+00', '2026-11-03 13:40:06.95+00', NULL, '2026-11-03 13:40:16.95+00', 1, '{"id": "01a1a1a3-76a6-7000-8000-00cb27476134"}', '{gdi-portal-01a2b15f-b9b2-7394-8000-0002385d3d6d}', NULL, 'step', '{"snoozes": 1}', 'filings', '{}', NULL, NULL);
INSERT INTO public.river_job VALUES (12, 'scheduled', 0, 25, '2026-11-03 13:40:06.95+00', '2026-11-03 13:40:06.95+00', NULL, '2026-11-03 13:40:16.95+00', 1, '{"id": "01a1a1a3-76a6-7000-8000-00cf510eb9eb"}', '{gdi-portal-01a2b15f-b9b2-7394-8000-0002385d3d6d}', NULL, 'step', '{"snoozes": 1}', 'filings', '{}', NULL, NULL);
INSERT INTO public.river_job VALUES (13, 'available', 0, 25, '2026-11-03 13:40:06.95+00', '2026-11-03 13:40:06.95+00', NULL, '2026-11-03 13:40:08.95+00', 1, '{"id": "01a1a1a3-76a6-7000-8000-00cf510eb9eb"}', '{gdi-portal-01a2b15f-b9b2-7394-8000-0002385d3d6d}', NULL, 'step', '{"snoozes": 1}', 'filings', '{}', NULL, NULL);
INSERT INTO public.river_job VALUES (14, 'scheduled', 0, 25, '2026-11-03 13:40:06.95+00', '2026-11-03 13:40:06.95+00', NULL, '2026-11-03 13:41:06.95+00', 1, '{"id": "01a1a1a3-76a6-7000-8000-00b262d8de3d"}', '{gdi-portal-01a2b15f-b9b2-7394-8000-0002385d3d6d}', NULL, 'step', '{"snoozes": 1}', 'endpoints', '{}', NULL, NULL);
INSERT INTO public.river_job VALUES (15, 'scheduled', 0, 25, '2026-11-03 13:40:06.95+00', '2026-11-03 13:40:06.95+00', NULL, '2026-11-03 13:40:16.95+00', 1, '{"id": "01a1a1a3-76a6-7000-8000-00e5605eb40c"}', '{gdi-portal-01a2b15f-b9b2-7394-8000-0002385d3d6d}', NULL, 'step', '{"snoozes": 1}', 'filings', '{}', NULL, NULL);
INSERT INTO public.river_job VALUES (16, 'available', 0, 25, '2026-11-03 13:40:06.95+00', '2026-11-03 13:40:06.95+00', NULL, '2026-11-03 13:40:08.95+00', 1, '{"id": "01a1a1a3-76a6-7000-8000-00e5605eb40c"}', '{gdi-portal-01a2b15f-b9b2-7394-8000-0002385d3d6d}', NULL, 'step', '{"snoozes": 1}', 'filings', '{}', NULL, NULL);
INSERT INTO public.river_job VALUES (17, 'scheduled', 0, 25, '2026-11-03 13:40:06.95+00', '2026-11-03 13:40:06.95+00', NULL, '2026-11-03 13:41:06.95+00', 1, '{"id": "01a1a1a3-76a6-7000-8000-00b262d8de3d"}', '{gdi-portal-01a2b15f-b9b2-7394-8000-0002385d3d6d}', NULL, 'step', '{"snoozes": 1}', 'endpoints', '{}', NULL, NULL);
INSERT INTO public.river_job VALUES (18, 'available', 0, 25, '2026-11-03 13:40:06.95+00', '2026-11-03 13:40:06.95+00', NULL, '2026-11-03 13:40:08.95+00', 1, '{"id": "01a1a1a3-76a6-7000-8000-00fa5d328a78"}', '{gdi-portal-01a2b15f-b9b2-7394-8000-0002385d3d6d}', NULL, 'step', '{"snoozes": 1}', 'filings', '{}', NULL, NULL);
INSERT INTO public.river_job VALUES (19, 'available', 0, 25, NULL, '2026-11-03 13:40:06.95+00', NULL, '2026-11-03 13:40:06.95+00', 1, '{"id": "01a1a1a3-76a6-7000-8000-0103d329ac63"}', NULL, NULL, 'step', '{}', 'filings', '{}', NULL, NULL);
INSERT INTO public.river_migration VALUES ('main', 1, '2026-12-26 08:02:50.446356+00');
INSERT INTO public.river_migration VALUES ('main', 2, '2026-12-26 08:02:50.450393+00');
INSERT INTO public.river_migration VALUES ('main', 3, '2026-12-26 08:02:50.461131+00');
INSERT INTO public.river_migration VALUES ('main', 4, '2026-12-26 08:02:50.466545+00');
INSERT INTO public.river_migration VALUES ('main', 5, '2026-12-26 08:02:50.470997+00');
INSERT INTO public.river_migration VALUES ('main', 6, '2026-12-26 08:02:50.479261+00');
INSERT INTO public.river_migration VALUES ('main', 7, '2026-12-26 08:02:50.482359+00');
INSERT INTO public.river_migration VALUES ('main', 8, '2026-12-26 08:02:50.487754+00');
INSERT INTO public.signatures VALUES ('c4adbf92-fb88-493a-9b3d-4bb2123f08ca', 'signed', 'PROV-2026-00000005-MSOL-TAD', NULL, '01a1a19a-419e-7000-8000-00531ae902f0');
INSERT INTO public.signatures VALUES ('5f20198e-1912-4b36-b4c2-a6359d46d625', 'signed', 'PROV-2026-00000006-MSOL-TAD', NULL, '01a1a19a-4298-7000-8000-006122a7728f');
INSERT INTO public.signatures VALUES ('b95a3abd-6d93-43c5-8d1c-fb31c03d05eb', 'failed', NULL, 'notary_business_error', '01a1a19a-45b8-7000-8000-007e8a77034a');
INSERT INTO public.signatures VALUES ('45d4f476-5069-4d6a-8b1e-4e7539ca5e1f', 'failed', NULL, 'notary_business_error', '01a1a19a-45b8-7000-8000-007e8a77034a');
INSERT INTO public.signatures VALUES ('7d2ad34f-b9a0-4e42-9ff3-4d4ea6a81631', 'failed', NULL, 'notary_business_error', '01a1a19a-47de-7000-8000-009a94cd334e');
INSERT INTO public.signatures VALUES ('7cfcf786-a4cb-4b79-b73f-ed40ac35bcfd', 'failed', NULL, 'notary_business_error', '01a1a19a-47de-7000-8000-009a94cd334e');
INSERT INTO public.signatures VALUES ('0bd7c44c-8345-450e-b195-14a6cb63f07f', 'queued', NULL, NULL, '01a1a1a3-76a6-7000-8000-00cb27476134');
INSERT INTO public.signatures VALUES ('0d125a89-b8f5-4def-a504-7a02965ee929', 'signed', 'PROV-2026-00000009-MSOL-TAD', NULL, '01a1a1a3-76a6-7000-8000-00cf510eb9eb');
INSERT INTO public.signatures VALUES ('f5a7d64e-f791-49ba-9451-3d0b099469ac', 'signed', 'PROV-2026-00000011-MSOL-TAD', NULL, '01a1a1a3-76a6-7000-8000-00e5605eb40c');
INSERT INTO public.tokens VALUES ('ca6751fc0cacd23c27fdfdf80389a4356c7280ac593d093dba1288f074b4571d', '', '', '2026-11-03 21:40:06.95+00');
INSERT INTO public.tokens VALUES ('b9838c123ca1eb2fb1a52c378698d5c9be451dbfbb8fda419e7628acad49467d', '', '', '2027-11-03 13:40:06.95+00');
INSERT INTO public.tokens VALUES ('51d5b052fbab97cf1744333010c90f26b0abf7ecd90fc6af6d239dcdd67b6d06', '01a1a17e-bc80-7000-8000-001887b9cb5a', '', '2026-11-03 15:40:06.95+00');
INSERT INTO public.tokens VALUES ('cc4026da3134aa68408bd253ee1867d492da14019d6d0d0b80c2c094dafe440d', '01a1a17e-bc80-7000-8000-00195722932d', '/', '2026-11-03 13:50:06.95+00');
SELECT pg_catalog.setval('public.goose_db_version_id_seq', 12, true);
SELECT pg_catalog.setval('public.river_job_id_seq', 19, true);
SELECT pg_catalog.setval('public.river_notification_id_seq', 1, false);
ALTER TABLE ONLY public.alerts
    ADD CONSTRAINT alerts_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.callback_refusals
    ADD CONSTRAINT callback_refusals_pkey PRIMARY KEY (source, cause);
ALTER TABLE ONLY public.callbacks
    ADD CONSTRAINT callbacks_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.citizens
    ADD CONSTRAINT citizens_gdi_id_key UNIQUE (gdi_id);
ALTER TABLE ONLY public.citizens
    ADD CONSTRAINT citizens_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.deliveries
    ADD CONSTRAINT deliveries_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.delivery_attempts
    ADD CONSTRAINT delivery_attempts_pkey PRIMARY KEY (delivery_id, id);
ALTER TABLE ONLY public.endpoints
    ADD CONSTRAINT endpoints_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.filing_attempts
    ADD CONSTRAINT filing_attempts_pkey PRIMARY KEY (filing_id, number);
ALTER TABLE ONLY public.filing_bodies
    ADD CONSTRAINT filing_bodies_pkey PRIMARY KEY (filing_id);
ALTER TABLE ONLY public.filing_resolutions
    ADD CONSTRAINT filing_resolutions_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.filings
    ADD CONSTRAINT filings_client_key_key UNIQUE (client_key);
ALTER TABLE ONLY public.filings
    ADD CONSTRAINT filings_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.gdi_failure
    ADD CONSTRAINT gdi_failure_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.gdi_slots
    ADD CONSTRAINT gdi_slots_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.gdi_waits
    ADD CONSTRAINT gdi_waits_pkey PRIMARY KEY (name);
ALTER TABLE ONLY public.goose_db_version
    ADD CONSTRAINT goose_db_version_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.intake_gaps
    ADD CONSTRAINT intake_gaps_pkey PRIMARY KEY (began_at);
ALTER TABLE ONLY public.ledger_cursors
    ADD CONSTRAINT ledger_cursors_pkey PRIMARY KEY (name);
ALTER TABLE ONLY public.ledger_events
    ADD CONSTRAINT ledger_events_pkey PRIMARY KEY (seq);
ALTER TABLE ONLY public.mailing_events
    ADD CONSTRAINT mailing_events_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.notices
    ADD CONSTRAINT notices_citizen_id_case_id_document_id_key UNIQUE (citizen_id, case_id, document_id);
ALTER TABLE ONLY public.notices
    ADD CONSTRAINT notices_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.pdf_access
    ADD CONSTRAINT pdf_access_pkey PRIMARY KEY (citizen_id, case_id, document_id);
ALTER TABLE ONLY public.pdf_copies
    ADD CONSTRAINT pdf_copies_pkey PRIMARY KEY (document_id);
ALTER TABLE ONLY public.river_job
    ADD CONSTRAINT river_job_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.river_leader
    ADD CONSTRAINT river_leader_pkey PRIMARY KEY (name);
ALTER TABLE ONLY public.river_migration
    ADD CONSTRAINT river_migration_pkey1 PRIMARY KEY (line, version);
ALTER TABLE ONLY public.river_notification
    ADD CONSTRAINT river_notification_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.river_queue
    ADD CONSTRAINT river_queue_pkey PRIMARY KEY (name);
ALTER TABLE ONLY public.sign_in_failures
    ADD CONSTRAINT sign_in_failures_pkey PRIMARY KEY (source);
ALTER TABLE ONLY public.signatures
    ADD CONSTRAINT signatures_pkey PRIMARY KEY (document_id);
ALTER TABLE ONLY public.tokens
    ADD CONSTRAINT tokens_pkey PRIMARY KEY (hash);
CREATE INDEX alert_items_by_alert ON public.alert_items USING btree (alert_id);
CREATE INDEX alerts_by_finish ON public.alerts USING btree (finished_at) WHERE (finished_at IS NOT NULL);
CREATE INDEX alerts_by_recipient ON public.alerts USING btree (recipient, id);
CREATE INDEX alerts_gathering ON public.alerts USING btree (due_at) WHERE (status = 'gathering'::text);
CREATE INDEX alerts_with_job ON public.alerts USING btree (job_id) WHERE (job_id IS NOT NULL);
CREATE INDEX callbacks_by_status ON public.callbacks USING btree (status, id) WHERE (NOT kept);
CREATE INDEX citizens_by_country ON public.citizens USING btree (country_key);
CREATE INDEX citizens_with_job ON public.citizens USING btree (job_id) WHERE (job_id IS NOT NULL);
CREATE INDEX deliveries_by_endpoint ON public.deliveries USING btree (endpoint_id, id);
CREATE INDEX deliveries_failed ON public.deliveries USING btree (endpoint_id, id) WHERE (status = 'failed'::text);
CREATE INDEX deliveries_finished ON public.deliveries USING btree (finished_at) WHERE (finished_at IS NOT NULL);
CREATE INDEX deliveries_pending ON public.deliveries USING btree (endpoint_id, next_attempt_at, id) WHERE (status = 'pending'::text);
CREATE INDEX endpoints_by_job ON public.endpoints USING btree (job_id) WHERE (job_id IS NOT NULL);
CREATE INDEX filing_resolutions_by_filing ON public.filing_resolutions USING btree (filing_id);
CREATE INDEX filings_by_citizen ON public.filings USING btree (citizen_id, id);
CREATE INDEX filings_by_standing ON public.filings USING btree (standing, id);
CREATE INDEX filings_with_job ON public.filings USING btree (job_id) WHERE (job_id IS NOT NULL);
CREATE INDEX ledger_events_by_notice ON public.ledger_events USING btree (notification_id) WHERE (notification_id IS NOT NULL);
CREATE INDEX mailing_events_by_mailing ON public.mailing_events USING btree (mailing_id, seq);
CREATE INDEX mailing_events_by_seq ON public.mailing_events USING btree (org_id, seq);
CREATE INDEX notices_by_case_number ON public.notices USING btree (case_number);
CREATE INDEX notices_by_official_number ON public.notices USING btree (official_number);
CREATE INDEX pdf_access_due ON public.pdf_access USING btree (due_at) WHERE (due_at IS NOT NULL);
CREATE INDEX river_job_args_index ON public.river_job USING gin (args);
CREATE INDEX river_job_kind ON public.river_job USING btree (kind);
CREATE INDEX river_job_metadata_index ON public.river_job USING gin (metadata);
CREATE INDEX river_job_prioritized_fetching_index ON public.river_job USING btree (state, queue, priority, scheduled_at, id);
CREATE INDEX river_job_state_and_finalized_at_index ON public.river_job USING btree (state, finalized_at) WHERE (finalized_at IS NOT NULL);
CREATE UNIQUE INDEX river_job_unique_idx ON public.river_job USING btree (unique_key) WHERE ((unique_key IS NOT NULL) AND (unique_states IS NOT NULL) AND public.river_job_state_in_bitmask(unique_states, state));
CREATE INDEX river_notification_created_at_idx ON public.river_notification USING btree (created_at);
CREATE INDEX river_notification_topic_id_idx ON public.river_notification USING btree (topic, id);
CREATE INDEX tokens_by_expiry ON public.tokens USING btree (expires_at);
ALTER TABLE ONLY public.alert_items
    ADD CONSTRAINT alert_items_alert_id_fkey FOREIGN KEY (alert_id) REFERENCES public.alerts(id) ON DELETE CASCADE;
ALTER TABLE ONLY public.deliveries
    ADD CONSTRAINT deliveries_endpoint_id_fkey FOREIGN KEY (endpoint_id) REFERENCES public.endpoints(id);
ALTER TABLE ONLY public.delivery_attempts
    ADD CONSTRAINT delivery_attempts_delivery_id_fkey FOREIGN KEY (delivery_id) REFERENCES public.deliveries(id) ON DELETE CASCADE;
ALTER TABLE ONLY public.filing_attempts
    ADD CONSTRAINT filing_attempts_filing_id_fkey FOREIGN KEY (filing_id) REFERENCES public.filings(id);
ALTER TABLE ONLY public.filing_bodies
    ADD CONSTRAINT filing_bodies_filing_id_fkey FOREIGN KEY (filing_id) REFERENCES public.filings(id);
ALTER TABLE ONLY public.filing_resolutions
    ADD CONSTRAINT filing_resolutions_filing_id_fkey FOREIGN KEY (filing_id) REFERENCES public.filings(id);
