PRAGMA foreign_keys=OFF;
BEGIN TRANSACTION;
CREATE TABLE goose_db_version (
		id INTEGER PRIMARY KEY AUTOINCREMENT,
		version_id INTEGER NOT NULL,
		is_applied INTEGER NOT NULL,
		tstamp TIMESTAMP DEFAULT (datetime('now'))
	);
INSERT INTO goose_db_version VALUES(1,0,1,'2026-12-26 08:02:50');
INSERT INTO goose_db_version VALUES(2,1,1,'2026-12-26 08:02:50');
INSERT INTO goose_db_version VALUES(3,2,1,'2026-12-26 08:02:50');
INSERT INTO goose_db_version VALUES(4,3,1,'2026-12-26 08:02:50');
INSERT INTO goose_db_version VALUES(5,4,1,'2026-12-26 08:02:50');
INSERT INTO goose_db_version VALUES(6,5,1,'2026-12-26 08:02:50');
INSERT INTO goose_db_version VALUES(7,6,1,'2026-12-26 08:02:50');
INSERT INTO goose_db_version VALUES(8,7,1,'2026-12-26 08:02:50');
INSERT INTO goose_db_version VALUES(9,8,1,'2026-12-26 08:02:50');
INSERT INTO goose_db_version VALUES(10,9,1,'2026-12-26 08:02:50');
INSERT INTO goose_db_version VALUES(11,10,1,'2026-12-26 08:02:50');
INSERT INTO goose_db_version VALUES(12,11,1,'2026-12-26 08:02:50');
CREATE TABLE river_leader (
    elected_at timestamp NOT NULL,
    expires_at timestamp NOT NULL,
    leader_id text NOT NULL,
    name text PRIMARY KEY NOT NULL DEFAULT 'default' CHECK (name = 'default'),
    CONSTRAINT name_length CHECK (length(name) > 0 AND length(name) < 128),
    CONSTRAINT leader_id_length CHECK (length(leader_id) > 0 AND length(leader_id) < 128)
);
CREATE TABLE river_migration (
    line text NOT NULL,
    version integer NOT NULL,
    created_at timestamp NOT NULL DEFAULT CURRENT_TIMESTAMP,
    CONSTRAINT line_length CHECK (length(line) > 0 AND length(line) < 128),
    CONSTRAINT version_gte_1 CHECK (version >= 1),
    PRIMARY KEY (line, version)
);
INSERT INTO river_migration VALUES('main',1,'2026-12-26 08:02:50');
INSERT INTO river_migration VALUES('main',2,'2026-12-26 08:02:50');
INSERT INTO river_migration VALUES('main',3,'2026-12-26 08:02:50');
INSERT INTO river_migration VALUES('main',4,'2026-12-26 08:02:50');
INSERT INTO river_migration VALUES('main',5,'2026-12-26 08:02:50');
INSERT INTO river_migration VALUES('main',6,'2026-12-26 08:02:50');
INSERT INTO river_migration VALUES('main',7,'2026-12-26 08:02:50');
INSERT INTO river_migration VALUES('main',8,'2026-12-26 08:02:50');
CREATE TABLE river_notification (
    id integer PRIMARY KEY AUTOINCREMENT,
    created_at timestamp NOT NULL DEFAULT (datetime('now', 'subsec')),
    payload text NOT NULL,
    topic text NOT NULL,
    CONSTRAINT topic_length CHECK (length(topic) > 0 AND length(topic) < 128)
);
INSERT INTO river_notification VALUES(1,'2026-12-26 08:02:52.587','{"queue": "filings"}','river_insert');
INSERT INTO river_notification VALUES(2,'2026-12-26 08:02:52.704','{"queue": "filings"}','river_insert');
INSERT INTO river_notification VALUES(3,'2026-12-26 08:02:52.785','{"queue": "filings"}','river_insert');
INSERT INTO river_notification VALUES(4,'2026-12-26 08:02:52.919','{"queue": "filings"}','river_insert');
INSERT INTO river_notification VALUES(5,'2026-12-26 08:02:53.000','{"queue": "filings"}','river_insert');
INSERT INTO river_notification VALUES(6,'2026-12-26 08:02:53.104','{"queue": "filings"}','river_insert');
INSERT INTO river_notification VALUES(7,'2026-12-26 08:02:53.225','{"queue": "filings"}','river_insert');
INSERT INTO river_notification VALUES(8,'2026-12-26 08:02:53.316','{"queue": "filings"}','river_insert');
INSERT INTO river_notification VALUES(9,'2026-12-26 08:02:54.789','{"queue": "endpoints"}','river_insert');
INSERT INTO river_notification VALUES(10,'2026-12-26 08:02:56.558','{"queue": "filings"}','river_insert');
CREATE TABLE river_queue (
    name text PRIMARY KEY NOT NULL,
    created_at timestamp NOT NULL DEFAULT CURRENT_TIMESTAMP,
    metadata blob NOT NULL DEFAULT (jsonb('{}')),
    paused_at timestamp,
    updated_at timestamp NOT NULL DEFAULT CURRENT_TIMESTAMP
);
CREATE TABLE river_job (
    id integer PRIMARY KEY AUTOINCREMENT,
    args blob NOT NULL DEFAULT (jsonb('{}')),
    attempt integer NOT NULL DEFAULT 0,
    attempted_at timestamp,
    attempted_by blob, -- json
    created_at timestamp NOT NULL DEFAULT CURRENT_TIMESTAMP,
    errors blob, -- json
    finalized_at timestamp,
    kind text NOT NULL,
    max_attempts integer NOT NULL DEFAULT 25,
    metadata blob NOT NULL DEFAULT (jsonb('{}')),
    priority integer NOT NULL DEFAULT 1,
    queue text NOT NULL DEFAULT 'default',
    state text NOT NULL DEFAULT 'available',
    scheduled_at timestamp NOT NULL DEFAULT CURRENT_TIMESTAMP,
    tags blob NOT NULL DEFAULT (jsonb('[]')),
    unique_key blob,
    unique_states integer,
    CONSTRAINT finalized_or_finalized_at_null CHECK (
        (finalized_at IS NULL AND state NOT IN ('cancelled', 'completed', 'discarded')) OR
        (finalized_at IS NOT NULL AND state IN ('cancelled', 'completed', 'discarded'))
    ),
    CONSTRAINT priority_in_range CHECK (priority >= 1 AND priority <= 4),
    CONSTRAINT queue_length CHECK (length(queue) > 0 AND length(queue) < 128),
    CONSTRAINT kind_length CHECK (length(kind) > 0 AND length(kind) < 128),
    CONSTRAINT state_valid CHECK (state IN ('available', 'cancelled', 'completed', 'discarded', 'pending', 'retryable', 'running', 'scheduled'))
);
INSERT INTO river_job VALUES(1,X'cc29276964c72430316131613139612d343466302d373030302d383030302d303034363432346665343735',0,'2026-11-03 13:30:04.500',X'cb31c72f6764692d706f7274616c2d30316132623135662d623939382d373261312d383030302d303030313236346637363632','2026-11-03 13:30:04.400',NULL,NULL,'step',25,X'cc30c71272697665723a756e697175655f6e6f6e6365c710303630336134326433343031663763667a736e6f6f7a65731331',1,'filings','scheduled','2026-11-03 13:30:14.550',X'0b',NULL,NULL);
INSERT INTO river_job VALUES(2,X'cc29276964c72430316131613139612d343562382d373030302d383030302d303035303230373035623935',0,'2026-11-03 13:30:04.700',X'cb31c72f6764692d706f7274616c2d30316132623135662d623939382d373261312d383030302d303030313236346637363632','2026-11-03 13:30:04.600',NULL,NULL,'step',25,X'cc30c71272697665723a756e697175655f6e6f6e6365c710333732613337313265656561393166657a736e6f6f7a65731331',1,'filings','scheduled','2026-11-03 13:30:14.750',X'0b',NULL,NULL);
INSERT INTO river_job VALUES(5,X'cc29276964c72430316131613139612d343831302d373030302d383030302d303036353662386363623366',0,'2026-11-03 13:30:05.350',X'cb31c72f6764692d706f7274616c2d30316132623135662d623939382d373261312d383030302d303030313236346637363632','2026-11-03 13:30:05.200',NULL,NULL,'step',25,X'cc30c71272697665723a756e697175655f6e6f6e6365c710386336613539346534383936353462627a736e6f6f7a65731331',1,'filings','scheduled','2026-11-03 13:30:15.400',X'0b',NULL,NULL);
INSERT INTO river_job VALUES(6,X'cc29276964c72430316131613139612d343831302d373030302d383030302d303036353662386363623366',0,'2026-11-03 13:30:05.600',X'cb31c72f6764692d706f7274616c2d30316132623135662d623939382d373261312d383030302d303030313236346637363632','2026-11-03 13:30:05.450',NULL,NULL,'step',25,X'cc30c71272697665723a756e697175655f6e6f6e6365c710653632356665663032633830663666377a736e6f6f7a65731331',1,'filings','scheduled','2026-11-03 13:30:15.650',X'0b',NULL,NULL);
INSERT INTO river_job VALUES(7,X'cc29276964c72430316131613139612d346130342d373030302d383030302d303037363963323965383065',0,'2026-11-03 13:30:05.850',X'cb31c72f6764692d706f7274616c2d30316132623135662d623939382d373261312d383030302d303030313236346637363632','2026-11-03 13:30:05.700',NULL,NULL,'step',25,X'cc30c71272697665723a756e697175655f6e6f6e6365c710666430643937366662313064636366347a736e6f6f7a65731331',1,'filings','scheduled','2026-11-03 13:30:15.850',X'0b',NULL,NULL);
INSERT INTO river_job VALUES(8,X'cc29276964c72430316131613139612d346130342d373030302d383030302d303037363963323965383065',0,'2026-11-03 13:30:06.050',X'cb31c72f6764692d706f7274616c2d30316132623135662d623939382d373261312d383030302d303030313236346637363632','2026-11-03 13:30:05.900',NULL,NULL,'step',25,X'cc30c71272697665723a756e697175655f6e6f6e6365c710633536363531393962663437363366307a736e6f6f7a65731331',1,'filings','scheduled','2026-11-03 13:30:16.100',X'0b',NULL,NULL);
INSERT INTO river_job VALUES(9,X'cc29276964c72430316131613161332d376362342d373030302d383030302d303061653530336561656135',0,'2026-11-03 13:40:08.500',X'cb31c72f6764692d706f7274616c2d30316132623135662d623939382d373261312d383030302d303030313236346637363632','2026-11-03 13:40:08.500',NULL,NULL,'step',25,X'cc30c71272697665723a756e697175655f6e6f6e6365c710346333336133353063646435363836317a736e6f6f7a65731331',1,'endpoints','scheduled','2026-11-03 13:41:08.500',X'0b',NULL,NULL);
INSERT INTO river_job VALUES(10,X'cc29276964c72430316131613161332d376362342d373030302d383030302d303061653530336561656135',0,'2026-11-03 13:40:08.500',X'cb31c72f6764692d706f7274616c2d30316132623135662d623939382d373261312d383030302d303030313236346637363632','2026-11-03 13:40:08.500',NULL,NULL,'step',25,X'cc30c71272697665723a756e697175655f6e6f6e6365c710663135353066316532396632613930327a736e6f6f7a65731331',1,'endpoints','scheduled','2026-11-03 13:41:08.500',X'0b',NULL,NULL);
INSERT INTO river_job VALUES(11,X'cc29276964c72430316131613161332d376362342d373030302d383030302d303063363862353665306532',0,'2026-11-03 13:40:08.500',X'cb31c72f6764692d706f7274616c2d30316132623135662d623939382d373261312d383030302d303030313236346637363632','2026-11-03 13:40:08.500',NULL,NULL,'step',25,X'cc30c71272697665723a756e697175655f6e6f6e6365c710393537393833386535336564653761637a736e6f6f7a65731331',1,'filings','scheduled','2026-11-03 13:40:18.500',X'0b',NULL,NULL);
INSERT INTO river_job VALUES(12,X'cc29276964c72430316131613161332d376362342d373030302d383030302d303063386437303262373439',0,'2026-11-03 13:40:08.500',X'cb31c72f6764692d706f7274616c2d30316132623135662d623939382d373261312d383030302d303030313236346637363632','2026-11-03 13:40:08.500',NULL,NULL,'step',25,X'cc30c71272697665723a756e697175655f6e6f6e6365c710633465303237323534356435366462337a736e6f6f7a65731331',1,'filings','scheduled','2026-11-03 13:40:18.500',X'0b',NULL,NULL);
INSERT INTO river_job VALUES(13,X'cc29276964c72430316131613161332d376362342d373030302d383030302d303063386437303262373439',0,'2026-11-03 13:40:08.500',X'cb31c72f6764692d706f7274616c2d30316132623135662d623939382d373261312d383030302d303030313236346637363632','2026-11-03 13:40:08.500',NULL,NULL,'step',25,X'cc30c71272697665723a756e697175655f6e6f6e6365c710386233373835303966646562336432617a736e6f6f7a65731331',1,'filings','available','2026-11-03 13:40:10.500',X'0b',NULL,NULL);
INSERT INTO river_job VALUES(14,X'cc29276964c72430316131613161332d376362342d373030302d383030302d303064336561303235393465',0,'2026-11-03 13:40:08.500',X'cb31c72f6764692d706f7274616c2d30316132623135662d623939382d373261312d383030302d303030313236346637363632','2026-11-03 13:40:08.500',NULL,NULL,'step',25,X'cc30c71272697665723a756e697175655f6e6f6e6365c710373464616336353535393934323935657a736e6f6f7a65731331',1,'filings','scheduled','2026-11-03 13:40:18.500',X'0b',NULL,NULL);
INSERT INTO river_job VALUES(15,X'cc29276964c72430316131613161332d376362342d373030302d383030302d303061653530336561656135',0,'2026-11-03 13:40:08.500',X'cb31c72f6764692d706f7274616c2d30316132623135662d623939382d373261312d383030302d303030313236346637363632','2026-11-03 13:40:08.500',NULL,NULL,'step',25,X'cc30c71272697665723a756e697175655f6e6f6e6365c710353034303063336163343534663163627a736e6f6f7a65731331',1,'endpoints','scheduled','2026-11-03 13:41:08.500',X'0b',NULL,NULL);
INSERT INTO river_job VALUES(16,X'cc29276964c72430316131613161332d376362342d373030302d383030302d303064336561303235393465',0,'2026-11-03 13:40:08.500',X'cb31c72f6764692d706f7274616c2d30316132623135662d623939382d373261312d383030302d303030313236346637363632','2026-11-03 13:40:08.500',NULL,NULL,'step',25,X'cc30c71272697665723a756e697175655f6e6f6e6365c710666231383738346466373537383562307a736e6f6f7a65731331',1,'filings','available','2026-11-03 13:40:10.500',X'0b',NULL,NULL);
INSERT INTO river_job VALUES(17,X'cc29276964c72430316131613161332d376362342d373030302d383030302d303065383461303636623863',0,'2026-11-03 13:40:08.500',X'cb31c72f6764692d706f7274616c2d30316132623135662d623939382d373261312d383030302d303030313236346637363632','2026-11-03 13:40:08.500',NULL,NULL,'step',25,X'cc30c71272697665723a756e697175655f6e6f6e6365c710663430613363343364656537636164337a736e6f6f7a65731331',1,'filings','available','2026-11-03 13:40:10.500',X'0b',NULL,NULL);
INSERT INTO river_job VALUES(18,X'cc29276964c72430316131613161332d376362342d373030302d383030302d303061653530336561656135',0,'2026-11-03 13:40:08.500',X'cb31c72f6764692d706f7274616c2d30316132623135662d623939382d373261312d383030302d303030313236346637363632','2026-11-03 13:40:08.500',NULL,NULL,'step',25,X'cc30c71272697665723a756e697175655f6e6f6e6365c710633038636166636132636134646565667a736e6f6f7a65731331',1,'endpoints','scheduled','2026-11-03 13:41:08.500',X'0b',NULL,NULL);
INSERT INTO river_job VALUES(19,X'cc29276964c72430316131613161332d376362342d373030302d383030302d303066353666333730633539',0,NULL,NULL,'2026-11-03 13:40:08.500',NULL,NULL,'step',25,X'cc26c71272697665723a756e697175655f6e6f6e6365c71039383461356665613665653936613365',1,'filings','available','2026-11-03 13:40:08.500',X'0b',NULL,NULL);
CREATE TABLE ledger_events (
    seq             integer PRIMARY KEY,
    -- type and notification_id repeat what line says, to search by.
    type            text NOT NULL,
    notification_id text,
    -- The event as the feed gives it, hashes included.
    line            text NOT NULL
);
INSERT INTO ledger_events VALUES(1,'notification.available','01a1a17e-bc80-7000-8000-000ac5d4cb53','{"api_version":"2026-12-25","data":{"callback_sha256":"76070e6eb04ebf7983bd5e8ce67c8da9b89f1872f3ad1b76277b1d403d145a04","case_id":"d8336d1f-7467-421c-9fab-67d78af0e6da","citizen_id":"01a1a17e-bc80-7000-8000-00071dbda6ec","document_id":"a6fa8215-76d6-4d3e-888f-e17b236904db","notification_id":"01a1a17e-bc80-7000-8000-000ac5d4cb53","official_number":"RESO-2026-00000001-MSOL-OBRA"},"id":"01a1a17e-bc80-7000-8000-000f6c7efa1b","links":{"notification":"https://portal.example/api/v1/citizens/01a1a17e-bc80-7000-8000-00071dbda6ec/notifications/01a1a17e-bc80-7000-8000-000ac5d4cb53"},"occurred_at":"2026-11-03T13:00:00Z","type":"notification.available","evidence":{"seq":1,"hash":"2433e7aac23b01597795c61cf678b59f07ce5c318cb6ec00cd7faa70a7bebf27","prev_hash":"0000000000000000000000000000000000000000000000000000000000000000"}}');
INSERT INTO ledger_events VALUES(2,'notification.available','01a1a17e-bc80-7000-8000-000b03ef5a58','{"api_version":"2026-12-25","data":{"callback_sha256":"76070e6eb04ebf7983bd5e8ce67c8da9b89f1872f3ad1b76277b1d403d145a04","case_id":"d8336d1f-7467-421c-9fab-67d78af0e6da","citizen_id":"01a1a17e-bc80-7000-8000-00071dbda6ec","document_id":"49d258ba-e8d0-43c8-b1f7-e9da406430a9","notification_id":"01a1a17e-bc80-7000-8000-000b03ef5a58","official_number":"RESO-2026-00000002-MSOL-OBRA"},"id":"01a1a17e-bc80-7000-8000-00108bd5acba","links":{"notification":"https://portal.example/api/v1/citizens/01a1a17e-bc80-7000-8000-00071dbda6ec/notifications/01a1a17e-bc80-7000-8000-000b03ef5a58"},"occurred_at":"2026-11-03T13:00:00Z","type":"notification.available","evidence":{"seq":2,"hash":"4f3dad2ce773631c3edd9e383ef0de900b8e69a31451aa6eaa61144750b46c41","prev_hash":"2433e7aac23b01597795c61cf678b59f07ce5c318cb6ec00cd7faa70a7bebf27"}}');
INSERT INTO ledger_events VALUES(3,'notification.available','01a1a17e-bc80-7000-8000-000c104b68e0','{"api_version":"2026-12-25","data":{"callback_sha256":"76070e6eb04ebf7983bd5e8ce67c8da9b89f1872f3ad1b76277b1d403d145a04","case_id":"d8336d1f-7467-421c-9fab-67d78af0e6da","citizen_id":"01a1a17e-bc80-7000-8000-00071dbda6ec","document_id":"59c96fb8-dc8f-4279-a6f9-39cbc4ba8705","notification_id":"01a1a17e-bc80-7000-8000-000c104b68e0","official_number":"RESO-2026-00000003-MSOL-OBRA"},"id":"01a1a17e-bc80-7000-8000-0011f6e4eaf6","links":{"notification":"https://portal.example/api/v1/citizens/01a1a17e-bc80-7000-8000-00071dbda6ec/notifications/01a1a17e-bc80-7000-8000-000c104b68e0"},"occurred_at":"2026-11-03T13:00:00Z","type":"notification.available","evidence":{"seq":3,"hash":"5655f46ea2aa24e8e75e0e7b786bf8e3eb05159f007c871aac083d8e3aebf8bd","prev_hash":"4f3dad2ce773631c3edd9e383ef0de900b8e69a31451aa6eaa61144750b46c41"}}');
INSERT INTO ledger_events VALUES(4,'notification.available','01a1a17e-bc80-7000-8000-000d43e1e599','{"api_version":"2026-12-25","data":{"callback_sha256":"0ab9e2bac39de4a1d19134a58f14d82878481de94b2152934380084c38d1409b","case_id":"d8336d1f-7467-421c-9fab-67d78af0e6da","citizen_id":"01a1a17e-bc80-7000-8000-0008c464b456","document_id":"a6fa8215-76d6-4d3e-888f-e17b236904db","notification_id":"01a1a17e-bc80-7000-8000-000d43e1e599","official_number":"RESO-2026-00000001-MSOL-OBRA"},"id":"01a1a17e-bc80-7000-8000-00124b615bdc","links":{"notification":"https://portal.example/api/v1/citizens/01a1a17e-bc80-7000-8000-0008c464b456/notifications/01a1a17e-bc80-7000-8000-000d43e1e599"},"occurred_at":"2026-11-03T13:00:00Z","type":"notification.available","evidence":{"seq":4,"hash":"6a11df7b6e632d5691fe7fa692f57d3855a7cdc26a7b04900bbcb5b59560ff83","prev_hash":"5655f46ea2aa24e8e75e0e7b786bf8e3eb05159f007c871aac083d8e3aebf8bd"}}');
INSERT INTO ledger_events VALUES(5,'notification.available','01a1a17e-bc80-7000-8000-000e04e27090','{"api_version":"2026-12-25","data":{"callback_sha256":"0c25c30d421deb0d6a92d1ee98a3b6cd6ae83816653bde3a327cb70a2abeb630","case_id":"aadfc299-889a-48b1-9b86-a4e7962cbace","citizen_id":"01a1a17e-bc80-7000-8000-00094c0c4d7e","document_id":"34198b9e-0733-4053-a730-8a6eff5a79f0","notification_id":"01a1a17e-bc80-7000-8000-000e04e27090"},"id":"01a1a17e-bc80-7000-8000-00133ecfedcb","links":{"notification":"https://portal.example/api/v1/citizens/01a1a17e-bc80-7000-8000-00094c0c4d7e/notifications/01a1a17e-bc80-7000-8000-000e04e27090"},"occurred_at":"2026-11-03T13:00:00Z","type":"notification.available","evidence":{"seq":5,"hash":"e584ec69065abc472a877588a263db05b2cd23faf4c97691a965231fe1cc6b2a","prev_hash":"6a11df7b6e632d5691fe7fa692f57d3855a7cdc26a7b04900bbcb5b59560ff83"}}');
INSERT INTO ledger_events VALUES(6,'document.archived',NULL,'{"api_version":"2026-12-25","data":{"document_id":"a6fa8215-76d6-4d3e-888f-e17b236904db","official_number":"RESO-2026-00000001-MSOL-OBRA","pdf_sha256":"c678018dc383f8019dda4e16def4ae3368dbc8096912e96cef2b169662337431"},"id":"01a1a17e-c54a-7000-8000-002d0dddeacd","links":{},"occurred_at":"2026-11-03T13:00:02.25Z","type":"document.archived","evidence":{"seq":6,"hash":"e2640bcff720fd97ae06a5618392280523123cdb459bcbd7c90c8adfe9f17918","prev_hash":"e584ec69065abc472a877588a263db05b2cd23faf4c97691a965231fe1cc6b2a"}}');
INSERT INTO ledger_events VALUES(7,'document.archived',NULL,'{"api_version":"2026-12-25","data":{"document_id":"59c96fb8-dc8f-4279-a6f9-39cbc4ba8705","official_number":"RESO-2026-00000003-MSOL-OBRA","pdf_sha256":"bbaed377e9f91aa3c2b83a1c635b4227aed3a7df62f4b4e11d622d80b3bc3a32"},"id":"01a1a17e-c54a-7000-8000-002e5c211285","links":{},"occurred_at":"2026-11-03T13:00:02.25Z","type":"document.archived","evidence":{"seq":7,"hash":"5731705cf3a33469a501c4adc23b497548e332ec38a5c5d06431bc96ede0bef9","prev_hash":"e2640bcff720fd97ae06a5618392280523123cdb459bcbd7c90c8adfe9f17918"}}');
INSERT INTO ledger_events VALUES(8,'document.archived',NULL,'{"api_version":"2026-12-25","data":{"document_id":"49d258ba-e8d0-43c8-b1f7-e9da406430a9","official_number":"RESO-2026-00000002-MSOL-OBRA","pdf_sha256":"a4cf9338bfd85b4e93f6c7116566b2c0928eef9d9a7e144ea073d5032bc899c0"},"id":"01a1a17e-c54a-7000-8000-002fd7c68203","links":{},"occurred_at":"2026-11-03T13:00:02.25Z","type":"document.archived","evidence":{"seq":8,"hash":"1d35ea48b3daf6c61dad20076fe5c06d23f1df35e323f31af12b393929ff172b","prev_hash":"5731705cf3a33469a501c4adc23b497548e332ec38a5c5d06431bc96ede0bef9"}}');
INSERT INTO ledger_events VALUES(9,'document.archived',NULL,'{"api_version":"2026-12-25","data":{"document_id":"34198b9e-0733-4053-a730-8a6eff5a79f0","official_number":"RESO-2026-00000004-MSOL-OBRA","pdf_sha256":"382a817ea13c0c09c577b0fecd112fb5dfe6a31cf07d12bae3238467cdbead76"},"id":"01a1a17e-c54a-7000-8000-00321621e8c1","links":{},"occurred_at":"2026-11-03T13:00:02.25Z","type":"document.archived","evidence":{"seq":9,"hash":"bbc819d7a492a5455286ce902bbd157d6a7df010df8eaa71ca04131e7bb5d850","prev_hash":"1d35ea48b3daf6c61dad20076fe5c06d23f1df35e323f31af12b393929ff172b"}}');
INSERT INTO ledger_events VALUES(10,'notification.opened','01a1a17e-bc80-7000-8000-000ac5d4cb53','{"api_version":"2026-12-25","data":{"case_id":"d8336d1f-7467-421c-9fab-67d78af0e6da","citizen_id":"01a1a17e-bc80-7000-8000-00071dbda6ec","document_id":"a6fa8215-76d6-4d3e-888f-e17b236904db","notification_id":"01a1a17e-bc80-7000-8000-000ac5d4cb53","official_number":"RESO-2026-00000001-MSOL-OBRA"},"id":"01a1a187-f570-7000-8000-0041ae587fbc","links":{"notification":"https://portal.example/api/v1/citizens/01a1a17e-bc80-7000-8000-00071dbda6ec/notifications/01a1a17e-bc80-7000-8000-000ac5d4cb53"},"occurred_at":"2026-11-03T13:10:04.4Z","type":"notification.opened","evidence":{"seq":10,"hash":"7ddeb69e3ef223fee462c932e88780a502d9f43dcd9b7b03d85fbb2db6ffc99b","prev_hash":"bbc819d7a492a5455286ce902bbd157d6a7df010df8eaa71ca04131e7bb5d850"}}');
INSERT INTO ledger_events VALUES(11,'notification.opened','01a1a17e-bc80-7000-8000-000b03ef5a58','{"api_version":"2026-12-25","data":{"case_id":"d8336d1f-7467-421c-9fab-67d78af0e6da","citizen_id":"01a1a17e-bc80-7000-8000-00071dbda6ec","document_id":"49d258ba-e8d0-43c8-b1f7-e9da406430a9","notification_id":"01a1a17e-bc80-7000-8000-000b03ef5a58","official_number":"RESO-2026-00000002-MSOL-OBRA"},"id":"01a1a191-1d30-7000-8000-004343771223","links":{"notification":"https://portal.example/api/v1/citizens/01a1a17e-bc80-7000-8000-00071dbda6ec/notifications/01a1a17e-bc80-7000-8000-000b03ef5a58"},"occurred_at":"2026-11-03T13:20:04.4Z","type":"notification.opened","evidence":{"seq":11,"hash":"5797d349da486b8bf83637f1fd58742b4bb9e6b4c7f043d49986e79572b40226","prev_hash":"7ddeb69e3ef223fee462c932e88780a502d9f43dcd9b7b03d85fbb2db6ffc99b"}}');
INSERT INTO ledger_events VALUES(12,'notification.acknowledged','01a1a17e-bc80-7000-8000-000b03ef5a58','{"api_version":"2026-12-25","data":{"case_id":"d8336d1f-7467-421c-9fab-67d78af0e6da","citizen_id":"01a1a17e-bc80-7000-8000-00071dbda6ec","document_id":"49d258ba-e8d0-43c8-b1f7-e9da406430a9","notification_id":"01a1a17e-bc80-7000-8000-000b03ef5a58","official_number":"RESO-2026-00000002-MSOL-OBRA"},"id":"01a1a19a-44f0-7000-8000-00447c3047e9","links":{"notification":"https://portal.example/api/v1/citizens/01a1a17e-bc80-7000-8000-00071dbda6ec/notifications/01a1a17e-bc80-7000-8000-000b03ef5a58"},"occurred_at":"2026-11-03T13:30:04.4Z","type":"notification.acknowledged","evidence":{"seq":12,"hash":"1966045b358e9041c1708333f59b9cb1ba1952267701614d7f4d25dd581202b3","prev_hash":"5797d349da486b8bf83637f1fd58742b4bb9e6b4c7f043d49986e79572b40226"}}');
INSERT INTO ledger_events VALUES(13,'document.signed',NULL,'{"api_version":"2026-12-25","data":{"callback_sha256":"dfbed7c9e95c1e774525daa3c983852599ddc410ed7302cdce8923faea1d9663","citizen_id":"01a1a17e-bc80-7000-8000-00094c0c4d7e","document_id":"be703cb7-f8ef-425a-b560-4de8a731697f","filing_id":"01a1a19a-44f0-7000-8000-0046424fe475","official_number":"PROV-2026-00000005-MSOL-TAD"},"id":"01a1a19a-45b8-7000-8000-004b9366ff2c","links":{"document":"https://portal.example/api/v1/documents/be703cb7-f8ef-425a-b560-4de8a731697f","filing":"https://portal.example/api/v1/citizens/01a1a17e-bc80-7000-8000-00094c0c4d7e/filings/01a1a19a-44f0-7000-8000-0046424fe475"},"occurred_at":"2026-11-03T13:30:04.6Z","type":"document.signed","evidence":{"seq":13,"hash":"43775ebbdefcfb13d3b6c132f77dbaef053ca036e528851e3a9c79b7a0140c75","prev_hash":"1966045b358e9041c1708333f59b9cb1ba1952267701614d7f4d25dd581202b3"}}');
INSERT INTO ledger_events VALUES(14,'filing.signed',NULL,'{"api_version":"2026-12-25","data":{"citizen_id":"01a1a17e-bc80-7000-8000-00094c0c4d7e","document_id":"be703cb7-f8ef-425a-b560-4de8a731697f","filing_id":"01a1a19a-44f0-7000-8000-0046424fe475","official_number":"PROV-2026-00000005-MSOL-TAD"},"id":"01a1a19a-45b8-7000-8000-004caf83cc7a","links":{"filing":"https://portal.example/api/v1/citizens/01a1a17e-bc80-7000-8000-00094c0c4d7e/filings/01a1a19a-44f0-7000-8000-0046424fe475"},"occurred_at":"2026-11-03T13:30:04.6Z","type":"filing.signed","evidence":{"seq":14,"hash":"3ac1cd81608ccab7557616fed19a388adc4fbcc829f8bfa733944250054307da","prev_hash":"43775ebbdefcfb13d3b6c132f77dbaef053ca036e528851e3a9c79b7a0140c75"}}');
INSERT INTO ledger_events VALUES(15,'document.signed',NULL,'{"api_version":"2026-12-25","data":{"callback_sha256":"586bae5185003e7ecbd1815bd825c70420851449aa7ba82db66685fa3b8f3671","citizen_id":"01a1a17e-bc80-7000-8000-00094c0c4d7e","document_id":"25619074-cdaa-4f9d-a10f-8e635be774ef","filing_id":"01a1a19a-45b8-7000-8000-005020705b95","official_number":"PROV-2026-00000006-MSOL-TAD"},"id":"01a1a19a-4680-7000-8000-0056d4e8da31","links":{"document":"https://portal.example/api/v1/documents/25619074-cdaa-4f9d-a10f-8e635be774ef","filing":"https://portal.example/api/v1/citizens/01a1a17e-bc80-7000-8000-00094c0c4d7e/filings/01a1a19a-45b8-7000-8000-005020705b95"},"occurred_at":"2026-11-03T13:30:04.8Z","type":"document.signed","evidence":{"seq":15,"hash":"e41d25fbf0d065eaa2f8bdb988dbacf2516f0fab25e1440197923c6807c542ed","prev_hash":"3ac1cd81608ccab7557616fed19a388adc4fbcc829f8bfa733944250054307da"}}');
INSERT INTO ledger_events VALUES(16,'filing.signed',NULL,'{"api_version":"2026-12-25","data":{"citizen_id":"01a1a17e-bc80-7000-8000-00094c0c4d7e","document_id":"25619074-cdaa-4f9d-a10f-8e635be774ef","filing_id":"01a1a19a-45b8-7000-8000-005020705b95","official_number":"PROV-2026-00000006-MSOL-TAD"},"id":"01a1a19a-4680-7000-8000-005716bf2ce1","links":{"filing":"https://portal.example/api/v1/citizens/01a1a17e-bc80-7000-8000-00094c0c4d7e/filings/01a1a19a-45b8-7000-8000-005020705b95"},"occurred_at":"2026-11-03T13:30:04.8Z","type":"filing.signed","evidence":{"seq":16,"hash":"c1cbc054ff5fba634e1fa6054ad7ddd8b34637d3b704a8bf0d603a408d580b86","prev_hash":"e41d25fbf0d065eaa2f8bdb988dbacf2516f0fab25e1440197923c6807c542ed"}}');
INSERT INTO ledger_events VALUES(17,'filing.proposed',NULL,'{"api_version":"2026-12-25","data":{"case_id":"92e07a7d-d7ca-40e3-b33b-514d8f9c7d58","citizen_id":"01a1a17e-bc80-7000-8000-00094c0c4d7e","document_id":"25619074-cdaa-4f9d-a10f-8e635be774ef","filing_id":"01a1a19a-45b8-7000-8000-005020705b95","official_number":"PROV-2026-00000006-MSOL-TAD"},"id":"01a1a19a-4748-7000-8000-005f2ad95e5c","links":{"case":"https://portal.example/api/v1/citizens/01a1a17e-bc80-7000-8000-00094c0c4d7e/cases/92e07a7d-d7ca-40e3-b33b-514d8f9c7d58","filing":"https://portal.example/api/v1/citizens/01a1a17e-bc80-7000-8000-00094c0c4d7e/filings/01a1a19a-45b8-7000-8000-005020705b95"},"occurred_at":"2026-11-03T13:30:05Z","type":"filing.proposed","evidence":{"seq":17,"hash":"27c7dcb5205122899b9156da05aa7f0a877894895b4b3fe7ffaad7950b92c74f","prev_hash":"c1cbc054ff5fba634e1fa6054ad7ddd8b34637d3b704a8bf0d603a408d580b86"}}');
INSERT INTO ledger_events VALUES(18,'filing.refused',NULL,'{"api_version":"2026-12-25","data":{"citizen_id":"01a1a17e-bc80-7000-8000-00094c0c4d7e","filing_id":"01a1a19a-477a-7000-8000-00621de6c713"},"id":"01a1a19a-4810-7000-8000-0064de94f5d0","links":{"filing":"https://portal.example/api/v1/citizens/01a1a17e-bc80-7000-8000-00094c0c4d7e/filings/01a1a19a-477a-7000-8000-00621de6c713"},"occurred_at":"2026-11-03T13:30:05.2Z","type":"filing.refused","evidence":{"seq":18,"hash":"548931c7fd7c78c37a6b3d99129a0fcf0cec6bb3f72f54bd17a32187af2b4bc5","prev_hash":"27c7dcb5205122899b9156da05aa7f0a877894895b4b3fe7ffaad7950b92c74f"}}');
INSERT INTO ledger_events VALUES(19,'document.signature_failed',NULL,'{"api_version":"2026-12-25","data":{"callback_sha256":"349a7189f0f2ef4206b2aeea5dbcbb38d3c79772a1ae3da101d47d0020e8e027","citizen_id":"01a1a17e-bc80-7000-8000-00094c0c4d7e","document_id":"3b7bf780-6037-4224-a09d-f024fa480f1a","filing_id":"01a1a19a-4810-7000-8000-00656b8ccb3f"},"id":"01a1a19a-490a-7000-8000-006ca73cea2c","links":{"document":"https://portal.example/api/v1/documents/3b7bf780-6037-4224-a09d-f024fa480f1a","filing":"https://portal.example/api/v1/citizens/01a1a17e-bc80-7000-8000-00094c0c4d7e/filings/01a1a19a-4810-7000-8000-00656b8ccb3f"},"occurred_at":"2026-11-03T13:30:05.45Z","type":"document.signature_failed","evidence":{"seq":19,"hash":"40acc6851bb8b19664ef35ca3b506e45e3f2cf1f23812dfb0cfecccc9e9cf891","prev_hash":"548931c7fd7c78c37a6b3d99129a0fcf0cec6bb3f72f54bd17a32187af2b4bc5"}}');
INSERT INTO ledger_events VALUES(20,'filing.resubmitted',NULL,'{"api_version":"2026-12-25","data":{"citizen_id":"01a1a17e-bc80-7000-8000-00094c0c4d7e","document_id":"3b7bf780-6037-4224-a09d-f024fa480f1a","filing_id":"01a1a19a-4810-7000-8000-00656b8ccb3f"},"id":"01a1a19a-490a-7000-8000-006d5c2d9a88","links":{"filing":"https://portal.example/api/v1/citizens/01a1a17e-bc80-7000-8000-00094c0c4d7e/filings/01a1a19a-4810-7000-8000-00656b8ccb3f"},"occurred_at":"2026-11-03T13:30:05.45Z","type":"filing.resubmitted","evidence":{"seq":20,"hash":"e204db97ed13477ce1b21c796a42ab092760c016ad42f561efe2f67c6ddcadfa","prev_hash":"40acc6851bb8b19664ef35ca3b506e45e3f2cf1f23812dfb0cfecccc9e9cf891"}}');
INSERT INTO ledger_events VALUES(21,'document.signature_failed',NULL,'{"api_version":"2026-12-25","data":{"callback_sha256":"ec00a084e4243bf8996ecd967e3275c295e38a8720400eeb05c2626ba7f40e09","citizen_id":"01a1a17e-bc80-7000-8000-00094c0c4d7e","document_id":"53ed5650-fa42-45dc-b5c5-842813944a57","filing_id":"01a1a19a-4810-7000-8000-00656b8ccb3f"},"id":"01a1a19a-4a04-7000-8000-00741e4d5592","links":{"document":"https://portal.example/api/v1/documents/53ed5650-fa42-45dc-b5c5-842813944a57","filing":"https://portal.example/api/v1/citizens/01a1a17e-bc80-7000-8000-00094c0c4d7e/filings/01a1a19a-4810-7000-8000-00656b8ccb3f"},"occurred_at":"2026-11-03T13:30:05.7Z","type":"document.signature_failed","evidence":{"seq":21,"hash":"644a4fac48b4066e0d1ff959669cd410db7aa712550f441b6e556ea5866f89be","prev_hash":"e204db97ed13477ce1b21c796a42ab092760c016ad42f561efe2f67c6ddcadfa"}}');
INSERT INTO ledger_events VALUES(22,'filing.needs_attention',NULL,'{"api_version":"2026-12-25","data":{"citizen_id":"01a1a17e-bc80-7000-8000-00094c0c4d7e","document_id":"53ed5650-fa42-45dc-b5c5-842813944a57","filing_id":"01a1a19a-4810-7000-8000-00656b8ccb3f"},"id":"01a1a19a-4a04-7000-8000-007552e30ad6","links":{"filing":"https://portal.example/api/v1/citizens/01a1a17e-bc80-7000-8000-00094c0c4d7e/filings/01a1a19a-4810-7000-8000-00656b8ccb3f"},"occurred_at":"2026-11-03T13:30:05.7Z","type":"filing.needs_attention","evidence":{"seq":22,"hash":"5e454631ffe51bb87c1b4dafb76a16a9044e9194b791085e7b83226479c3ad7c","prev_hash":"644a4fac48b4066e0d1ff959669cd410db7aa712550f441b6e556ea5866f89be"}}');
INSERT INTO ledger_events VALUES(23,'document.signature_failed',NULL,'{"api_version":"2026-12-25","data":{"callback_sha256":"2ce832f0ca8badf996eb340a4165db553ca75f758a1ff91fddccf12ef4aec2d9","citizen_id":"01a1a17e-bc80-7000-8000-00094c0c4d7e","document_id":"a4d4b2da-cb0a-470b-9f95-010a90c99454","filing_id":"01a1a19a-4a04-7000-8000-00769c29e80e"},"id":"01a1a19a-4acc-7000-8000-007acf9cdfaf","links":{"document":"https://portal.example/api/v1/documents/a4d4b2da-cb0a-470b-9f95-010a90c99454","filing":"https://portal.example/api/v1/citizens/01a1a17e-bc80-7000-8000-00094c0c4d7e/filings/01a1a19a-4a04-7000-8000-00769c29e80e"},"occurred_at":"2026-11-03T13:30:05.9Z","type":"document.signature_failed","evidence":{"seq":23,"hash":"c49120305f545a9aa3006b55914f1f5b6c601058a793f0fb57bd282aca306697","prev_hash":"5e454631ffe51bb87c1b4dafb76a16a9044e9194b791085e7b83226479c3ad7c"}}');
INSERT INTO ledger_events VALUES(24,'filing.resubmitted',NULL,'{"api_version":"2026-12-25","data":{"citizen_id":"01a1a17e-bc80-7000-8000-00094c0c4d7e","document_id":"a4d4b2da-cb0a-470b-9f95-010a90c99454","filing_id":"01a1a19a-4a04-7000-8000-00769c29e80e"},"id":"01a1a19a-4acc-7000-8000-007b0074c7ee","links":{"filing":"https://portal.example/api/v1/citizens/01a1a17e-bc80-7000-8000-00094c0c4d7e/filings/01a1a19a-4a04-7000-8000-00769c29e80e"},"occurred_at":"2026-11-03T13:30:05.9Z","type":"filing.resubmitted","evidence":{"seq":24,"hash":"c9484092075480846e299da1dc1b945e8a9f934b684122bebb2bf848868f0d18","prev_hash":"c49120305f545a9aa3006b55914f1f5b6c601058a793f0fb57bd282aca306697"}}');
INSERT INTO ledger_events VALUES(25,'document.signature_failed',NULL,'{"api_version":"2026-12-25","data":{"callback_sha256":"6a424eec93b83f531006a3bb5afcea3da0fbe3b71b234fcb1195f32857f0c282","citizen_id":"01a1a17e-bc80-7000-8000-00094c0c4d7e","document_id":"eaaed871-9a16-42a5-a76d-df3fec5cdbaf","filing_id":"01a1a19a-4a04-7000-8000-00769c29e80e"},"id":"01a1a19a-4bc6-7000-8000-0081427e9901","links":{"document":"https://portal.example/api/v1/documents/eaaed871-9a16-42a5-a76d-df3fec5cdbaf","filing":"https://portal.example/api/v1/citizens/01a1a17e-bc80-7000-8000-00094c0c4d7e/filings/01a1a19a-4a04-7000-8000-00769c29e80e"},"occurred_at":"2026-11-03T13:30:06.15Z","type":"document.signature_failed","evidence":{"seq":25,"hash":"918871d27ab712f82e93a7b07c6117559fe425e2fe57c81c6d49d430031581a1","prev_hash":"c9484092075480846e299da1dc1b945e8a9f934b684122bebb2bf848868f0d18"}}');
INSERT INTO ledger_events VALUES(26,'filing.needs_attention',NULL,'{"api_version":"2026-12-25","data":{"citizen_id":"01a1a17e-bc80-7000-8000-00094c0c4d7e","document_id":"eaaed871-9a16-42a5-a76d-df3fec5cdbaf","filing_id":"01a1a19a-4a04-7000-8000-00769c29e80e"},"id":"01a1a19a-4bc6-7000-8000-0082f6755b8f","links":{"filing":"https://portal.example/api/v1/citizens/01a1a17e-bc80-7000-8000-00094c0c4d7e/filings/01a1a19a-4a04-7000-8000-00769c29e80e"},"occurred_at":"2026-11-03T13:30:06.15Z","type":"filing.needs_attention","evidence":{"seq":26,"hash":"01265a036a8dfb974ba164e956569367019312d2418aacf6bee2d9c814542af3","prev_hash":"918871d27ab712f82e93a7b07c6117559fe425e2fe57c81c6d49d430031581a1"}}');
INSERT INTO ledger_events VALUES(27,'filing.resolved',NULL,'{"api_version":"2026-12-25","data":{"citizen_id":"01a1a17e-bc80-7000-8000-00094c0c4d7e","document_id":"eaaed871-9a16-42a5-a76d-df3fec5cdbaf","filing_id":"01a1a19a-4a04-7000-8000-00769c29e80e"},"id":"01a1a19a-4bf8-7000-8000-0085ea2e561e","links":{"filing":"https://portal.example/api/v1/citizens/01a1a17e-bc80-7000-8000-00094c0c4d7e/filings/01a1a19a-4a04-7000-8000-00769c29e80e"},"occurred_at":"2026-11-03T13:30:06.2Z","type":"filing.resolved","evidence":{"seq":27,"hash":"15ac8f31cf404bf56816e1c3da0f84feef045cfe758f2ab33b5c5e499f7d5fff","prev_hash":"01265a036a8dfb974ba164e956569367019312d2418aacf6bee2d9c814542af3"}}');
INSERT INTO ledger_events VALUES(28,'mailing.updated',NULL,'{"api_version":"2026-12-25","data":{"callback_sha256":"394dca1acc8f0443f1ed6c9cb30c65d3125493f10b0cba7a4329274590d053a9","mailing_id":"ntf-77"},"id":"01a1a19a-4c2a-7000-8000-008cc72ef91b","links":{"mailing":"https://portal.example/api/v1/mailings/ntf-77"},"occurred_at":"2026-11-03T13:30:06.25Z","type":"mailing.updated","evidence":{"seq":28,"hash":"a83296729830d3413395f81c4136a8111397d0eb70d20e4bfa0584b18d5cab19","prev_hash":"15ac8f31cf404bf56816e1c3da0f84feef045cfe758f2ab33b5c5e499f7d5fff"}}');
INSERT INTO ledger_events VALUES(29,'mailing.updated',NULL,'{"api_version":"2026-12-25","data":{"callback_sha256":"d4b9ce9fc1abb443374d3a74221393faa3a37ebf88bd7131a00a6d1791b18c61","mailing_id":"ntf-77"},"id":"01a1a19a-4c2a-7000-8000-008d2c22fffa","links":{"mailing":"https://portal.example/api/v1/mailings/ntf-77"},"occurred_at":"2026-11-03T13:30:06.25Z","type":"mailing.updated","evidence":{"seq":29,"hash":"b018b07ca3ac41a90f5115775f2203b7b90ccfdb631da23dccfb4cb5a60fad07","prev_hash":"a83296729830d3413395f81c4136a8111397d0eb70d20e4bfa0584b18d5cab19"}}');
INSERT INTO ledger_events VALUES(30,'document.archived',NULL,'{"api_version":"2026-12-25","data":{"document_id":"be703cb7-f8ef-425a-b560-4de8a731697f","official_number":"PROV-2026-00000005-MSOL-TAD","pdf_sha256":"1d9ebef520f08e0175dfd19874999cfa8a5a1f29bbd2dc35253eb954d5de2d0f"},"id":"01a1a19a-4cc0-7000-8000-009184142fa4","links":{},"occurred_at":"2026-11-03T13:30:06.4Z","type":"document.archived","evidence":{"seq":30,"hash":"9f4b0197a1b74dd60cbab5d04f58e1d7495ca860300d3ccf43d941e6051ea61f","prev_hash":"b018b07ca3ac41a90f5115775f2203b7b90ccfdb631da23dccfb4cb5a60fad07"}}');
INSERT INTO ledger_events VALUES(31,'document.archived',NULL,'{"api_version":"2026-12-25","data":{"document_id":"25619074-cdaa-4f9d-a10f-8e635be774ef","official_number":"PROV-2026-00000006-MSOL-TAD","pdf_sha256":"8627ff34de359ba684eeaeddf2f2a1cd09b0e05e879ca5699be30d97ebfaaeb4"},"id":"01a1a19a-4cf2-7000-8000-00952be074d3","links":{},"occurred_at":"2026-11-03T13:30:06.45Z","type":"document.archived","evidence":{"seq":31,"hash":"dcb32a66de8744624e4240d3c50443a828999fce9db1e5c961252c5ba85b4f6e","prev_hash":"9f4b0197a1b74dd60cbab5d04f58e1d7495ca860300d3ccf43d941e6051ea61f"}}');
INSERT INTO ledger_events VALUES(32,'notification.available','01a1a1a3-7cb4-7000-8000-00b0c043bef1','{"api_version":"2026-12-25","data":{"callback_sha256":"0672d5db876d7c5f709e453119d4eacae6e4da94f1402e3062fa641788ff2de2","case_id":"d8336d1f-7467-421c-9fab-67d78af0e6da","citizen_id":"01a1a17e-bc80-7000-8000-00071dbda6ec","document_id":"5f3ce49a-6cd0-4ca4-8fad-e030546a39ed","notification_id":"01a1a1a3-7cb4-7000-8000-00b0c043bef1","official_number":"RESO-2026-00000008-MSOL-OBRA"},"id":"01a1a1a3-7cb4-7000-8000-00b1d6e5cb8f","links":{"notification":"https://portal.example/api/v1/citizens/01a1a17e-bc80-7000-8000-00071dbda6ec/notifications/01a1a1a3-7cb4-7000-8000-00b0c043bef1"},"occurred_at":"2026-11-03T13:40:08.5Z","type":"notification.available","evidence":{"seq":32,"hash":"e841b98025daa2df0a99da3c25368a5b95dcaabf7bc8462d458e48405ed33b8e","prev_hash":"dcb32a66de8744624e4240d3c50443a828999fce9db1e5c961252c5ba85b4f6e"}}');
INSERT INTO ledger_events VALUES(33,'document.archived',NULL,'{"api_version":"2026-12-25","data":{"document_id":"5f3ce49a-6cd0-4ca4-8fad-e030546a39ed","official_number":"RESO-2026-00000008-MSOL-OBRA","pdf_sha256":"9dc14ec53177a87fa48eb60012a22b2efa121e60b3d77630bfb02a31ae632d5a"},"id":"01a1a1a3-7cb4-7000-8000-00be385943b5","links":{},"occurred_at":"2026-11-03T13:40:08.5Z","type":"document.archived","evidence":{"seq":33,"hash":"3a87d4c53bdaa66da651e722321d4ba85a17d0346f326cd2a2e4736d0cf0251a","prev_hash":"e841b98025daa2df0a99da3c25368a5b95dcaabf7bc8462d458e48405ed33b8e"}}');
INSERT INTO ledger_events VALUES(34,'document.signed',NULL,'{"api_version":"2026-12-25","data":{"callback_sha256":"55043d30e0dfd5c236c2f2db0b23b7f885f8aed2f9f95e748c442b089c98f60f","citizen_id":"01a1a17e-bc80-7000-8000-00094c0c4d7e","document_id":"3401121b-b203-48b7-bcab-ef8efb6498df","filing_id":"01a1a1a3-7cb4-7000-8000-00c8d702b749","official_number":"PROV-2026-00000009-MSOL-TAD"},"id":"01a1a1a3-7cb4-7000-8000-00cc0ed33782","links":{"document":"https://portal.example/api/v1/documents/3401121b-b203-48b7-bcab-ef8efb6498df","filing":"https://portal.example/api/v1/citizens/01a1a17e-bc80-7000-8000-00094c0c4d7e/filings/01a1a1a3-7cb4-7000-8000-00c8d702b749"},"occurred_at":"2026-11-03T13:40:08.5Z","type":"document.signed","evidence":{"seq":34,"hash":"322337f2d2e201e6dc49eef71d755761627592226a379ade78fd242d6733dedd","prev_hash":"3a87d4c53bdaa66da651e722321d4ba85a17d0346f326cd2a2e4736d0cf0251a"}}');
INSERT INTO ledger_events VALUES(35,'filing.signed',NULL,'{"api_version":"2026-12-25","data":{"citizen_id":"01a1a17e-bc80-7000-8000-00094c0c4d7e","document_id":"3401121b-b203-48b7-bcab-ef8efb6498df","filing_id":"01a1a1a3-7cb4-7000-8000-00c8d702b749","official_number":"PROV-2026-00000009-MSOL-TAD"},"id":"01a1a1a3-7cb4-7000-8000-00cdf33dc90a","links":{"filing":"https://portal.example/api/v1/citizens/01a1a17e-bc80-7000-8000-00094c0c4d7e/filings/01a1a1a3-7cb4-7000-8000-00c8d702b749"},"occurred_at":"2026-11-03T13:40:08.5Z","type":"filing.signed","evidence":{"seq":35,"hash":"437cfe096793b268abec54e53eb31a583cf2452366bd75a245ad93cd311cead9","prev_hash":"322337f2d2e201e6dc49eef71d755761627592226a379ade78fd242d6733dedd"}}');
INSERT INTO ledger_events VALUES(36,'document.signed',NULL,'{"api_version":"2026-12-25","data":{"callback_sha256":"f4593b52673a2b8039fded65e71c7be496f23e0f6ee675c18a082efb0772c827","citizen_id":"01a1a17e-bc80-7000-8000-00094c0c4d7e","document_id":"7184cff4-607f-4a35-a3d1-cef65b66b379","filing_id":"01a1a1a3-7cb4-7000-8000-00d3ea02594e","official_number":"PROV-2026-00000011-MSOL-TAD"},"id":"01a1a1a3-7cb4-7000-8000-00de511e0de1","links":{"document":"https://portal.example/api/v1/documents/7184cff4-607f-4a35-a3d1-cef65b66b379","filing":"https://portal.example/api/v1/citizens/01a1a17e-bc80-7000-8000-00094c0c4d7e/filings/01a1a1a3-7cb4-7000-8000-00d3ea02594e"},"occurred_at":"2026-11-03T13:40:08.5Z","type":"document.signed","evidence":{"seq":36,"hash":"e211a07284a5984114773f6db59b997e6a8aecd2b32539e6141b13e4d19ee662","prev_hash":"437cfe096793b268abec54e53eb31a583cf2452366bd75a245ad93cd311cead9"}}');
INSERT INTO ledger_events VALUES(37,'filing.signed',NULL,'{"api_version":"2026-12-25","data":{"citizen_id":"01a1a17e-bc80-7000-8000-00094c0c4d7e","document_id":"7184cff4-607f-4a35-a3d1-cef65b66b379","filing_id":"01a1a1a3-7cb4-7000-8000-00d3ea02594e","official_number":"PROV-2026-00000011-MSOL-TAD"},"id":"01a1a1a3-7cb4-7000-8000-00df26baf984","links":{"filing":"https://portal.example/api/v1/citizens/01a1a17e-bc80-7000-8000-00094c0c4d7e/filings/01a1a1a3-7cb4-7000-8000-00d3ea02594e"},"occurred_at":"2026-11-03T13:40:08.5Z","type":"filing.signed","evidence":{"seq":37,"hash":"36eb9634b5cb10d10e092191e5af97228f3cfb6f98afcf12a7348f1f61f66a8d","prev_hash":"e211a07284a5984114773f6db59b997e6a8aecd2b32539e6141b13e4d19ee662"}}');
CREATE TABLE ledger_head (
    seq  integer NOT NULL,
    hash text NOT NULL
);
INSERT INTO ledger_head VALUES(37,'36eb9634b5cb10d10e092191e5af97228f3cfb6f98afcf12a7348f1f61f66a8d');
CREATE TABLE ledger_cursors (
    name text PRIMARY KEY,
    seq  integer NOT NULL
);
INSERT INTO ledger_cursors VALUES('alerts',37);
INSERT INTO ledger_cursors VALUES('archive',33);
CREATE TABLE callbacks (
    id          text PRIMARY KEY,
    source      text NOT NULL,
    received_at timestamp NOT NULL,
    status      text NOT NULL DEFAULT 'pending',
    event       text,
    error       text,
    -- The callback behind a notice is evidence, and is kept for good.
    kept        boolean NOT NULL DEFAULT false,
    signature   blob NOT NULL,
    body        blob NOT NULL
);
INSERT INTO callbacks VALUES('01a1a17e-bc80-7000-8000-000365c546c5','gdi','2026-11-03 13:00:00+00:00','applied','documents.notified',NULL,1,CAST('t=1793710800,v1=nwkcYqjjmxMvEjRIUZe2dSn5muMdkzkX7Y1awrAGRtY=' AS BLOB),CAST('{"event": "documents.notified", "sent_at": "2026-11-03T13:00:00.000Z", "municipality": {"name": "Municipalidad del Sol", "acronym": "MSOL"}, "citizen": {"id": "9eb811ce-7d53-4cc9-84c3-bd7b37fbc5df", "country_id": "27284561231", "full_name": "In\u00e9s Ficticia"}, "case": {"id": "d8336d1f-7467-421c-9fab-67d78af0e6da", "number": "EE-2026-000001-MSOL-OBRA", "reference": "Permiso de obra en Av. Belgrano 450"}, "documents": [{"id": "a6fa8215-76d6-4d3e-888f-e17b236904db", "official_number": "RESO-2026-00000001-MSOL-OBRA", "name": "Intimaci\u00f3n"}, {"id": "49d258ba-e8d0-43c8-b1f7-e9da406430a9", "official_number": "RESO-2026-00000002-MSOL-OBRA", "name": "Resoluci\u00f3n"}, {"id": "59c96fb8-dc8f-4279-a6f9-39cbc4ba8705", "official_number": "RESO-2026-00000003-MSOL-OBRA", "name": "C\u00e9dula"}]}' AS BLOB));
INSERT INTO callbacks VALUES('01a1a17e-bc80-7000-8000-0004fad64c81','gdi','2026-11-03 13:00:00+00:00','applied','documents.notified',NULL,1,CAST('t=1793710800,v1=VOCPBE3Nt1SpAvOrrcYFxbnslDQz6rCB+TopFAAxpkU=' AS BLOB),CAST('{"event": "documents.notified", "sent_at": "2026-11-03T13:00:00.000Z", "municipality": {"name": "Municipalidad del Sol", "acronym": "MSOL"}, "citizen": {"id": "3174165c-b53a-4d6c-b9d5-343764d29a7a", "country_id": "20-30000001-1", "full_name": "Ram\u00f3n Inventado"}, "case": {"id": "d8336d1f-7467-421c-9fab-67d78af0e6da", "number": "EE-2026-000001-MSOL-OBRA", "reference": "Permiso de obra en Av. Belgrano 450"}, "documents": [{"id": "a6fa8215-76d6-4d3e-888f-e17b236904db", "official_number": "RESO-2026-00000001-MSOL-OBRA", "name": "Intimaci\u00f3n"}]}' AS BLOB));
INSERT INTO callbacks VALUES('01a1a17e-bc80-7000-8000-00059d9e34a3','gdi','2026-11-03 13:00:00+00:00','applied','documents.notified',NULL,1,CAST('t=1793710800,v1=q0+66CjpJo/4/+NZckfpg5vsY+4QwDFIRxzv+XMjT2I=' AS BLOB),CAST('{"event": "documents.notified", "sent_at": "2026-11-03T13:00:00.000Z", "municipality": {"name": null, "acronym": null}, "citizen": {"id": "ec6fc13f-4c5e-420f-98c4-a811b105978c", "country_id": "27300000024", "full_name": "Luc\u00eda Imaginaria"}, "case": {"id": "aadfc299-889a-48b1-9b86-a4e7962cbace", "number": "EE-2026-000002-MSOL-OBRA", "reference": "Permiso de obra en Av. Belgrano 450"}, "documents": [{"id": "34198b9e-0733-4053-a730-8a6eff5a79f0", "official_number": null, "name": "Resoluci\u00f3n de aprobaci\u00f3n de planos"}]}' AS BLOB));
INSERT INTO callbacks VALUES('01a1a19a-4586-7000-8000-004848a6e8e8','gdi','2026-11-03 13:30:04.55+00:00','applied','documents.signed',NULL,0,CAST('t=1793712604,v1=AKyRUl77MUYkpsj+jFbiZhtaqJgS39hrCBjTLJxLqNQ=' AS BLOB),CAST('{"event": "documents.signed", "sent_at": "2026-11-03T13:30:04.550Z", "document_id": "be703cb7-f8ef-425a-b560-4de8a731697f", "official_number": "PROV-2026-00000005-MSOL-TAD", "status": "signed"}' AS BLOB));
INSERT INTO callbacks VALUES('01a1a19a-464e-7000-8000-00557d41661a','gdi','2026-11-03 13:30:04.75+00:00','applied','documents.signed',NULL,0,CAST('t=1793712604,v1=6RNIXIUKcNPbKRbShTd5yTqnn+1C40PYFASs79vGGrU=' AS BLOB),CAST('{"event": "documents.signed", "sent_at": "2026-11-03T13:30:04.750Z", "document_id": "25619074-cdaa-4f9d-a10f-8e635be774ef", "official_number": "PROV-2026-00000006-MSOL-TAD", "status": "signed"}' AS BLOB));
INSERT INTO callbacks VALUES('01a1a19a-48d8-7000-8000-00694dd3df85','gdi','2026-11-03 13:30:05.4+00:00','applied','documents.signature_failed',NULL,0,CAST('t=1793712605,v1=FwJ89cCv1qArXI3r2HGiCp5LEAIRUtr0iFpzdVlOdh8=' AS BLOB),CAST('{"event": "documents.signature_failed", "sent_at": "2026-11-03T13:30:05.400Z", "document_id": "3b7bf780-6037-4224-a09d-f024fa480f1a", "status": "failed", "failure_reason": "notary_business_error"}' AS BLOB));
INSERT INTO callbacks VALUES('01a1a19a-49d2-7000-8000-00718ec7ae05','gdi','2026-11-03 13:30:05.65+00:00','applied','documents.signature_failed',NULL,0,CAST('t=1793712605,v1=qEWc2jp1ZIoPpa+qVL11EQrKKF5YCadETQQqLZ89CP8=' AS BLOB),CAST('{"event": "documents.signature_failed", "sent_at": "2026-11-03T13:30:05.650Z", "document_id": "53ed5650-fa42-45dc-b5c5-842813944a57", "status": "failed", "failure_reason": "notary_business_error"}' AS BLOB));
INSERT INTO callbacks VALUES('01a1a19a-4a9a-7000-8000-0079ec392a85','gdi','2026-11-03 13:30:05.85+00:00','applied','documents.signature_failed',NULL,0,CAST('t=1793712605,v1=7qMYLoOaMH7nYxxp8fNe/WHeduo/oNPlYY9e3mj/H1k=' AS BLOB),CAST('{"event": "documents.signature_failed", "sent_at": "2026-11-03T13:30:05.850Z", "document_id": "a4d4b2da-cb0a-470b-9f95-010a90c99454", "status": "failed", "failure_reason": "notary_business_error"}' AS BLOB));
INSERT INTO callbacks VALUES('01a1a19a-4b94-7000-8000-00804fb956a3','gdi','2026-11-03 13:30:06.1+00:00','applied','documents.signature_failed',NULL,0,CAST('t=1793712606,v1=ILoTGHCHTgf570SXKzUp5+z0lLjHDXsQ3BOy+e4cwPA=' AS BLOB),CAST('{"event": "documents.signature_failed", "sent_at": "2026-11-03T13:30:06.100Z", "document_id": "eaaed871-9a16-42a5-a76d-df3fec5cdbaf", "status": "failed", "failure_reason": "notary_business_error"}' AS BLOB));
INSERT INTO callbacks VALUES('01a1a19a-4bf8-7000-8000-0087e563e55c','gdi','2026-11-03 13:30:06.2+00:00','invalid',NULL,'webhook: the body has no usable citizen.id',0,CAST('t=1793712606,v1=2+w4646RkkDmew4kpfTgbUEFB8cqAPdR5oiXItl+ZD4=' AS BLOB),CAST('{"event":"documents.notified","citizen":"nadie"}' AS BLOB));
INSERT INTO callbacks VALUES('01a1a19a-4bf8-7000-8000-0088b8a1e657','notificado','2026-11-03 13:30:06.2+00:00','applied','notification.sent',NULL,0,CAST('t=1793712606,v1=ffac622b384cb586d38e9c6f9436eeeb1ab0cdc872af506444b63be1c7142160' AS BLOB),CAST('{"id":"evt-1","type":"notification.sent","occurredAt":"2026-11-03T13:02:10.250Z","orgId":"org-1","data":{"notificationId":"ntf-77","recipientId":"rcp-3","indicio":false},"evidence":{"seq":"1","hash":"h1","prevHash":"h0"}}' AS BLOB));
INSERT INTO callbacks VALUES('01a1a19a-4bf8-7000-8000-0089dc087c0b','notificado','2026-11-03 13:30:06.2+00:00','applied','delivery.delivered',NULL,0,CAST('t=1793712606,v1=b67601418df6843e99ea3318ef52f7ab98963e317b061bf1c386bd9837c11954' AS BLOB),CAST('{"id":"evt-2","type":"delivery.delivered","occurredAt":"2026-11-03T13:02:10.250Z","orgId":"org-1","data":{"notificationId":"ntf-77","recipientId":"rcp-3","indicio":false},"evidence":{"seq":"2","hash":"h2","prevHash":"h1"}}' AS BLOB));
INSERT INTO callbacks VALUES('01a1a1a3-7cb4-7000-8000-00af456ca813','gdi','2026-11-03 13:40:08.5+00:00','applied','documents.notified',NULL,1,CAST('t=1793713208,v1=E6T9zy/dteAFc2r0M2IJCUD+nPOkg6JxP6MHn4KKpV0=' AS BLOB),CAST('{"event": "documents.notified", "sent_at": "2026-11-03T13:40:08.500Z", "municipality": {"name": "Municipalidad del Sol", "acronym": "MSOL"}, "citizen": {"id": "9eb811ce-7d53-4cc9-84c3-bd7b37fbc5df", "country_id": "27284561231", "full_name": "In\u00e9s Ficticia"}, "case": {"id": "d8336d1f-7467-421c-9fab-67d78af0e6da", "number": "EE-2026-000001-MSOL-OBRA", "reference": "Permiso de obra en Av. Belgrano 450"}, "documents": [{"id": "5f3ce49a-6cd0-4ca4-8fad-e030546a39ed", "official_number": "RESO-2026-00000008-MSOL-OBRA", "name": "Recordatorio"}]}' AS BLOB));
INSERT INTO callbacks VALUES('01a1a1a3-7cb4-7000-8000-00ca16c36a8f','gdi','2026-11-03 13:40:08.5+00:00','applied','documents.signed',NULL,0,CAST('t=1793713208,v1=dicadvnpcDzHGN/RPa1fFKHImdBZbE9kyLraHL91myM=' AS BLOB),CAST('{"event": "documents.signed", "sent_at": "2026-11-03T13:40:08.500Z", "document_id": "3401121b-b203-48b7-bcab-ef8efb6498df", "official_number": "PROV-2026-00000009-MSOL-TAD", "status": "signed"}' AS BLOB));
INSERT INTO callbacks VALUES('01a1a1a3-7cb4-7000-8000-00dbfb6e0a2e','gdi','2026-11-03 13:40:08.5+00:00','applied','documents.signed',NULL,0,CAST('t=1793713208,v1=oBWPmSBa+szVv2ArXS9VNkk3ACS5f+YU+Nz0lqK4mKI=' AS BLOB),CAST('{"event": "documents.signed", "sent_at": "2026-11-03T13:40:08.500Z", "document_id": "7184cff4-607f-4a35-a3d1-cef65b66b379", "official_number": "PROV-2026-00000011-MSOL-TAD", "status": "signed"}' AS BLOB));
INSERT INTO callbacks VALUES('01a1a1a3-7cb4-7000-8000-00f704f6dc6f','gdi','2026-11-03 13:40:08.5+00:00','pending',NULL,NULL,0,CAST('t=1793713208,v1=voHNLRSauFEPB8anDvBmc5/QaKbMfPqhs6WOy1anJHg=' AS BLOB),CAST('{"event": "documents.notified", "sent_at": "2026-11-03T13:40:08.500Z", "municipality": {"name": "Municipalidad del Sol", "acronym": "MSOL"}, "citizen": {"id": "3174165c-b53a-4d6c-b9d5-343764d29a7a", "country_id": "20-30000001-1", "full_name": "Ram\u00f3n Inventado"}, "case": {"id": "5c13cb63-af12-42ce-8663-e0be19b1ed29", "number": "EE-2026-000006-MSOL-OBRA", "reference": "Permiso de obra en Av. Belgrano 450"}, "documents": [{"id": "5c651d56-e8b4-4523-990c-296482875011", "official_number": "RESO-2026-00000014-MSOL-OBRA", "name": "Resoluci\u00f3n de aprobaci\u00f3n de planos"}]}' AS BLOB));
CREATE TABLE callback_refusals (
    source  text NOT NULL,
    cause   text NOT NULL,
    count   integer NOT NULL,
    last_at timestamp NOT NULL,
    PRIMARY KEY (source, cause)
);
INSERT INTO callback_refusals VALUES('gdi','mismatch',1,'2026-11-03 13:30:06.2+00:00');
CREATE TABLE intake_heartbeat (at timestamp);
INSERT INTO intake_heartbeat VALUES('2026-11-03 13:40:08.5+00:00');
CREATE TABLE intake_gaps (
    began_at timestamp PRIMARY KEY,
    ended_at timestamp NOT NULL
);
CREATE TABLE citizens (
    id          text PRIMARY KEY,
    gdi_id      text UNIQUE,
    -- country_id is spelt as GDI has it; country_key has no separators.
    country_id  text NOT NULL DEFAULT '',
    country_key text,
    -- Another spelling that a caller used, in case it is GDI's.
    typed_as    text NOT NULL DEFAULT '',
    full_name   text NOT NULL DEFAULT '',
    estado      text NOT NULL DEFAULT '',
    email       text NOT NULL DEFAULT '',
    -- What GDI has yet to be told.
    want_name   text NOT NULL DEFAULT '',
    want_estado text NOT NULL DEFAULT '',
    -- Why the last update is held or, with nothing wanted, why it failed.
    sync_error  text NOT NULL DEFAULT '',
    -- GDI, when last asked, did not know them.
    stranger    boolean NOT NULL DEFAULT false,
    failures    integer NOT NULL DEFAULT 0,
    job_id      integer
);
INSERT INTO citizens VALUES('01a1a17e-bc80-7000-8000-00071dbda6ec','9eb811ce-7d53-4cc9-84c3-bd7b37fbc5df','27284561231','27284561231','','Inés Ficticia','','ines@example.org','','','',0,0,NULL);
INSERT INTO citizens VALUES('01a1a17e-bc80-7000-8000-0008c464b456','3174165c-b53a-4d6c-b9d5-343764d29a7a','20-30000001-1','20300000011','','Ramón Inventado','','','','','',0,0,NULL);
INSERT INTO citizens VALUES('01a1a17e-bc80-7000-8000-00094c0c4d7e','ec6fc13f-4c5e-420f-98c4-a811b105978c','27300000024','27300000024','','Lucía Imaginaria','','','','','',0,0,NULL);
CREATE TABLE notices (
    id              text PRIMARY KEY,
    citizen_id      text NOT NULL,
    case_id         text NOT NULL,
    document_id     text NOT NULL,
    callback_id     text NOT NULL,
    case_number     text NOT NULL,
    case_reference  text NOT NULL,
    official_number text,
    document_name   text NOT NULL,
    available_at    timestamp NOT NULL,
    opened_at       timestamp,
    acknowledged_at timestamp,
    alert_status    text NOT NULL DEFAULT 'none',
    -- Also finds an inbox. A second index by citizen would double what a burst writes.
    UNIQUE (citizen_id, case_id, document_id)
);
INSERT INTO notices VALUES('01a1a17e-bc80-7000-8000-000ac5d4cb53','01a1a17e-bc80-7000-8000-00071dbda6ec','d8336d1f-7467-421c-9fab-67d78af0e6da','a6fa8215-76d6-4d3e-888f-e17b236904db','01a1a17e-bc80-7000-8000-000365c546c5','EE-2026-000001-MSOL-OBRA','Permiso de obra en Av. Belgrano 450','RESO-2026-00000001-MSOL-OBRA','Intimación','2026-11-03 13:00:00+00:00','2026-11-03 13:10:04.4+00:00',NULL,'none');
INSERT INTO notices VALUES('01a1a17e-bc80-7000-8000-000b03ef5a58','01a1a17e-bc80-7000-8000-00071dbda6ec','d8336d1f-7467-421c-9fab-67d78af0e6da','49d258ba-e8d0-43c8-b1f7-e9da406430a9','01a1a17e-bc80-7000-8000-000365c546c5','EE-2026-000001-MSOL-OBRA','Permiso de obra en Av. Belgrano 450','RESO-2026-00000002-MSOL-OBRA','Resolución','2026-11-03 13:00:00+00:00','2026-11-03 13:20:04.4+00:00','2026-11-03 13:30:04.4+00:00','none');
INSERT INTO notices VALUES('01a1a17e-bc80-7000-8000-000c104b68e0','01a1a17e-bc80-7000-8000-00071dbda6ec','d8336d1f-7467-421c-9fab-67d78af0e6da','59c96fb8-dc8f-4279-a6f9-39cbc4ba8705','01a1a17e-bc80-7000-8000-000365c546c5','EE-2026-000001-MSOL-OBRA','Permiso de obra en Av. Belgrano 450','RESO-2026-00000003-MSOL-OBRA','Cédula','2026-11-03 13:00:00+00:00',NULL,NULL,'none');
INSERT INTO notices VALUES('01a1a17e-bc80-7000-8000-000d43e1e599','01a1a17e-bc80-7000-8000-0008c464b456','d8336d1f-7467-421c-9fab-67d78af0e6da','a6fa8215-76d6-4d3e-888f-e17b236904db','01a1a17e-bc80-7000-8000-0004fad64c81','EE-2026-000001-MSOL-OBRA','Permiso de obra en Av. Belgrano 450','RESO-2026-00000001-MSOL-OBRA','Intimación','2026-11-03 13:00:00+00:00',NULL,NULL,'none');
INSERT INTO notices VALUES('01a1a17e-bc80-7000-8000-000e04e27090','01a1a17e-bc80-7000-8000-00094c0c4d7e','aadfc299-889a-48b1-9b86-a4e7962cbace','34198b9e-0733-4053-a730-8a6eff5a79f0','01a1a17e-bc80-7000-8000-00059d9e34a3','EE-2026-000002-MSOL-OBRA','Permiso de obra en Av. Belgrano 450',NULL,'Resolución de aprobación de planos','2026-11-03 13:00:00+00:00',NULL,NULL,'none');
INSERT INTO notices VALUES('01a1a1a3-7cb4-7000-8000-00b0c043bef1','01a1a17e-bc80-7000-8000-00071dbda6ec','d8336d1f-7467-421c-9fab-67d78af0e6da','5f3ce49a-6cd0-4ca4-8fad-e030546a39ed','01a1a1a3-7cb4-7000-8000-00af456ca813','EE-2026-000001-MSOL-OBRA','Permiso de obra en Av. Belgrano 450','RESO-2026-00000008-MSOL-OBRA','Recordatorio','2026-11-03 13:40:08.5+00:00',NULL,NULL,'pending');
CREATE TABLE municipality (name text NOT NULL);
INSERT INTO municipality VALUES('Municipalidad del Sol');
CREATE TABLE filings (
    id                     text PRIMARY KEY,
    citizen_id             text NOT NULL,
    -- The caller's Idempotency-Key, which never expires.
    client_key             text UNIQUE,
    request_sha256         text NOT NULL,
    document_type          text NOT NULL,
    reference              text NOT NULL,
    created_at             timestamp NOT NULL,
    status                 text NOT NULL,
    -- standing is derived, to search by: open, held, attention or finished.
    standing               text NOT NULL,
    finished_at            timestamp,
    -- The X-Citizen-ID of every request, fixed at the first.
    gdi_citizen            text NOT NULL DEFAULT '',
    -- deadline is when the step in hand, sending or the case, is left to a person.
    deadline               timestamp NOT NULL,
    next_at                timestamp NOT NULL,
    failures               integer NOT NULL DEFAULT 0,
    resubmits              integer NOT NULL DEFAULT 0,
    document_id            text NOT NULL DEFAULT '',
    official_number        text NOT NULL DEFAULT '',
    problem_code           text NOT NULL DEFAULT '',
    problem_message        text NOT NULL DEFAULT '',
    problem_correlation_id text NOT NULL DEFAULT '',
    problem_since          timestamp,
    -- case_status is empty for a filing with no case.
    case_status            text NOT NULL,
    case_id                text NOT NULL,
    case_number            text NOT NULL DEFAULT '',
    case_template_id       text NOT NULL,
    case_reference         text NOT NULL,
    -- The IDs of the citizen's look-alike cases, one a line, from before POST /cases.
    case_lookalikes        text,
    -- Set from just before POST /cases until its result is known.
    case_sent_at           timestamp,
    -- A person said to open the case; good for one request.
    case_forced            boolean NOT NULL DEFAULT false,
    -- The case is known not to hold the document, so proposing is safe.
    case_checked           boolean NOT NULL DEFAULT false,
    job_id                 integer
);
INSERT INTO filings VALUES('01a1a19a-44f0-7000-8000-0046424fe475','01a1a17e-bc80-7000-8000-00094c0c4d7e','signed','1bb9ff9d0b8079e2fd0b31435c76844416712bdf5a2be4687abe3b3e31710b7e','PROV','signed','2026-11-03 13:30:04.4+00:00','signed','finished','2026-11-03 13:30:04.6+00:00','ec6fc13f-4c5e-420f-98c4-a811b105978c','2026-11-04 12:30:04.6+00:00','2026-11-03 13:30:04.6+00:00',0,0,'be703cb7-f8ef-425a-b560-4de8a731697f','PROV-2026-00000005-MSOL-TAD','','','',NULL,'','','','','',NULL,NULL,0,0,1);
INSERT INTO filings VALUES('01a1a19a-45b8-7000-8000-005020705b95','01a1a17e-bc80-7000-8000-00094c0c4d7e','signed and proposed','dfb4757008d3d81f5ec6dfc768aba9fea64216b3482c9d0e53e51601351e08b9','PROV','signed and proposed','2026-11-03 13:30:04.6+00:00','signed','finished','2026-11-03 13:30:05+00:00','ec6fc13f-4c5e-420f-98c4-a811b105978c','2026-11-04 12:30:04.8+00:00','2026-11-03 13:30:05+00:00',0,0,'25619074-cdaa-4f9d-a10f-8e635be774ef','PROV-2026-00000006-MSOL-TAD','','','',NULL,'proposed','92e07a7d-d7ca-40e3-b33b-514d8f9c7d58','EE-2026-000003-MSOL-OBRA','5a1c0de0-0000-4000-8000-000000000001','Galpón, ampliación','',NULL,0,0,NULL);
INSERT INTO filings VALUES('01a1a19a-477a-7000-8000-00621de6c713','01a1a17e-bc80-7000-8000-00094c0c4d7e','refused','5ca154ecd0857976e1a097320130b9f88521a99e473f1e3f92bff559a92fd6d3','PROV','refused','2026-11-03 13:30:05.05+00:00','refused','finished','2026-11-03 13:30:05.2+00:00','ec6fc13f-4c5e-420f-98c4-a811b105978c','2026-11-04 12:30:05.05+00:00','2026-11-03 13:30:05.05+00:00',0,0,'','','content_refused','GDI answered 400: Contenido inválido','6ef416ab-88c0-4a0c-9d75-7770fb63b5c0','2026-11-03 13:30:05.2+00:00','','','','','',NULL,NULL,0,0,NULL);
INSERT INTO filings VALUES('01a1a19a-4810-7000-8000-00656b8ccb3f','01a1a17e-bc80-7000-8000-00094c0c4d7e','needs attention','3ed402df46870bde18707ba4f7c0d8155dcfdcb24edd81d883ac5e392cdccc79','PROV','needs attention','2026-11-03 13:30:05.2+00:00','needs_attention','attention',NULL,'ec6fc13f-4c5e-420f-98c4-a811b105978c','2026-11-04 12:30:05.2+00:00','2026-11-03 13:30:05.65+00:00',0,1,'','','signature_failed','GDI could not sign it (notary_business_error); give GDI''s support the session_id 1c0c9d49-ac2d-4334-bb72-708e9b0f71c6','','2026-11-03 13:30:05.7+00:00','','','','','',NULL,NULL,0,0,6);
INSERT INTO filings VALUES('01a1a19a-4a04-7000-8000-00769c29e80e','01a1a17e-bc80-7000-8000-00094c0c4d7e','abandoned','e072cb4e607102f06ea3adbf87d658e9ec1597640768f85a024fefec222e8ea0','PROV','abandoned','2026-11-03 13:30:05.7+00:00','abandoned','finished','2026-11-03 13:30:06.2+00:00','ec6fc13f-4c5e-420f-98c4-a811b105978c','2026-11-04 12:30:06.2+00:00','2026-11-03 13:30:06.2+00:00',0,1,'','','','','',NULL,'','','','','',NULL,NULL,0,0,8);
INSERT INTO filings VALUES('01a1a1a3-7cb4-7000-8000-00c68b56e0e2','01a1a17e-bc80-7000-8000-00094c0c4d7e','signing','88719123b2444f088a421ae3a5faeeb11c43a635f2cfedd47ba42cd575aa476d','PROV','signing','2026-11-03 13:40:08.5+00:00','signing','open',NULL,'ec6fc13f-4c5e-420f-98c4-a811b105978c','2026-11-04 12:40:08.5+00:00','2026-11-03 13:40:08.5+00:00',0,0,'','','','','',NULL,'','','','','',NULL,NULL,0,0,11);
INSERT INTO filings VALUES('01a1a1a3-7cb4-7000-8000-00c8d702b749','01a1a17e-bc80-7000-8000-00094c0c4d7e','waiting for its case','b2a3bb6d1a069a67a80d87bc5b10374ce75787d5bbf254e35f38771c035a0279','PROV','waiting for its case','2026-11-03 13:40:08.5+00:00','signed','held',NULL,'ec6fc13f-4c5e-420f-98c4-a811b105978c','2026-11-04 12:40:08.5+00:00','2026-11-03 13:40:10.5+00:00',1,0,'3401121b-b203-48b7-bcab-ef8efb6498df','PROV-2026-00000009-MSOL-TAD','gdi_unavailable','GDI answered 503: Servidor ocupado, reintente en unos segundos','277e24ae-ceb9-4424-8c88-ffaa0f8dd70b','2026-11-03 13:40:08.5+00:00','waiting','4369f54c-4ff2-4f9b-acef-f9024311a052','EE-2026-000004-MSOL-OBRA','5a1c0de0-0000-4000-8000-000000000001','Galpón, demolición','',NULL,0,1,13);
INSERT INTO filings VALUES('01a1a1a3-7cb4-7000-8000-00d3ea02594e','01a1a17e-bc80-7000-8000-00094c0c4d7e','case request unanswered','98cb487e0acb21c086e0ca70abed0bdfbd009241110f0f398bc4d82c9b6a0c31','PROV','case request unanswered','2026-11-03 13:40:08.5+00:00','signed','held',NULL,'ec6fc13f-4c5e-420f-98c4-a811b105978c','2026-11-04 12:40:08.5+00:00','2026-11-03 13:40:10.5+00:00',1,0,'7184cff4-607f-4a35-a3d1-cef65b66b379','PROV-2026-00000011-MSOL-TAD','gdi_unavailable','gdiclient: CreateCase: no reply: EOF; it may have taken effect; correlation ID 05bf4249-eada-4ce4-8036-bb04919ad094','05bf4249-eada-4ce4-8036-bb04919ad094','2026-11-03 13:40:08.5+00:00','opening','','','5a1c0de0-0000-4000-8000-000000000001','Galpón, techo','','2026-11-03 13:40:08.5+00:00',0,0,16);
INSERT INTO filings VALUES('01a1a1a3-7cb4-7000-8000-00e84a066b8c','01a1a17e-bc80-7000-8000-00094c0c4d7e','send unanswered','bfdc492de4a762d51886192dcdf454b801f773eab489fef3b56cf86dae193c7f','PROV','send unanswered','2026-11-03 13:40:08.5+00:00','pending','held',NULL,'ec6fc13f-4c5e-420f-98c4-a811b105978c','2026-11-04 12:40:08.5+00:00','2026-11-03 13:40:10.5+00:00',1,0,'','','gdi_unavailable','gdiclient: CreateDocumentRaw: no reply: EOF; it may have taken effect; correlation ID a526a7eb-f1c3-4014-ba58-a14065f810d4','a526a7eb-f1c3-4014-ba58-a14065f810d4','2026-11-03 13:40:08.5+00:00','','','','','',NULL,NULL,0,0,17);
INSERT INTO filings VALUES('01a1a1a3-7cb4-7000-8000-00f56f370c59','01a1a17e-bc80-7000-8000-00094c0c4d7e','pending, in a blob','2865ca65c321b6589781ff07a014af8976608a68b75e731981e49f47aca6421f','PROV','pending, in a blob','2026-11-03 13:40:08.5+00:00','pending','open',NULL,'','2026-11-04 12:40:08.5+00:00','2026-11-03 13:40:08.5+00:00',0,0,'','','','','',NULL,'','','','','',NULL,NULL,0,0,19);
CREATE TABLE filing_bodies (
    filing_id text PRIMARY KEY REFERENCES filings (id),
    blob_key  text,
    body      blob
);
INSERT INTO filing_bodies VALUES('01a1a19a-44f0-7000-8000-0046424fe475',NULL,CAST('{"document_type_acronym":"PROV","reference":"signed"}' AS BLOB));
INSERT INTO filing_bodies VALUES('01a1a19a-45b8-7000-8000-005020705b95',NULL,CAST('{"document_type_acronym":"PROV","reference":"signed and proposed"}' AS BLOB));
INSERT INTO filing_bodies VALUES('01a1a19a-477a-7000-8000-00621de6c713',NULL,CAST('{"document_type_acronym":"PROV","reference":"refused"}' AS BLOB));
INSERT INTO filing_bodies VALUES('01a1a19a-4810-7000-8000-00656b8ccb3f',NULL,CAST('{"document_type_acronym":"PROV","reference":"needs attention"}' AS BLOB));
INSERT INTO filing_bodies VALUES('01a1a19a-4a04-7000-8000-00769c29e80e',NULL,CAST('{"document_type_acronym":"PROV","reference":"abandoned"}' AS BLOB));
INSERT INTO filing_bodies VALUES('01a1a1a3-7cb4-7000-8000-00c68b56e0e2',NULL,CAST('{"document_type_acronym":"PROV","reference":"signing"}' AS BLOB));
INSERT INTO filing_bodies VALUES('01a1a1a3-7cb4-7000-8000-00c8d702b749',NULL,CAST('{"document_type_acronym":"PROV","reference":"waiting for its case"}' AS BLOB));
INSERT INTO filing_bodies VALUES('01a1a1a3-7cb4-7000-8000-00d3ea02594e',NULL,CAST('{"document_type_acronym":"PROV","reference":"case request unanswered"}' AS BLOB));
INSERT INTO filing_bodies VALUES('01a1a1a3-7cb4-7000-8000-00e84a066b8c',NULL,CAST('{"document_type_acronym":"PROV","reference":"send unanswered"}' AS BLOB));
INSERT INTO filing_bodies VALUES('01a1a1a3-7cb4-7000-8000-00f56f370c59','filings/59/01a1a1a3-7cb4-7000-8000-00f56f370c59',NULL);
CREATE TABLE filing_attempts (
    filing_id       text NOT NULL REFERENCES filings (id),
    number          integer NOT NULL,
    status          text NOT NULL,
    -- Sends that GDI may have acted on without the portal hearing of it.
    unanswered      integer NOT NULL,
    document_id     text NOT NULL,
    session_id      text NOT NULL,
    official_number text NOT NULL,
    failure_reason  text NOT NULL,
    expires_at      timestamp,
    polls           integer NOT NULL,
    poll_at         timestamp,
    PRIMARY KEY (filing_id, number)
);
INSERT INTO filing_attempts VALUES('01a1a19a-44f0-7000-8000-0046424fe475',1,'signed',0,'be703cb7-f8ef-425a-b560-4de8a731697f','5cf83f42-b469-4c7b-ae60-e041b38133ce','PROV-2026-00000005-MSOL-TAD','','2026-11-03 14:00:04+00:00',0,NULL);
INSERT INTO filing_attempts VALUES('01a1a19a-45b8-7000-8000-005020705b95',1,'signed',0,'25619074-cdaa-4f9d-a10f-8e635be774ef','3129d2e6-6f1c-453d-9e84-c5f89cc7c310','PROV-2026-00000006-MSOL-TAD','','2026-11-03 14:00:04+00:00',0,NULL);
INSERT INTO filing_attempts VALUES('01a1a19a-477a-7000-8000-00621de6c713',1,'refused',0,'','','','',NULL,0,NULL);
INSERT INTO filing_attempts VALUES('01a1a19a-4810-7000-8000-00656b8ccb3f',1,'failed',0,'3b7bf780-6037-4224-a09d-f024fa480f1a','bc576ec7-a0fb-46d4-ac08-9cf646d71ca3','','notary_business_error','2026-11-03 14:00:05+00:00',0,NULL);
INSERT INTO filing_attempts VALUES('01a1a19a-4810-7000-8000-00656b8ccb3f',2,'failed',0,'53ed5650-fa42-45dc-b5c5-842813944a57','1c0c9d49-ac2d-4334-bb72-708e9b0f71c6','','notary_business_error','2026-11-03 14:00:05+00:00',0,NULL);
INSERT INTO filing_attempts VALUES('01a1a19a-4a04-7000-8000-00769c29e80e',1,'failed',0,'a4d4b2da-cb0a-470b-9f95-010a90c99454','62afb0b2-d619-4fa9-8362-60aac435be7b','','notary_business_error','2026-11-03 14:00:05+00:00',0,NULL);
INSERT INTO filing_attempts VALUES('01a1a19a-4a04-7000-8000-00769c29e80e',2,'failed',0,'eaaed871-9a16-42a5-a76d-df3fec5cdbaf','f97a0bd9-1a3b-4556-9312-2aba9dd44ec5','','notary_business_error','2026-11-03 14:00:06+00:00',0,NULL);
INSERT INTO filing_attempts VALUES('01a1a1a3-7cb4-7000-8000-00c68b56e0e2',1,'queued',0,'1d2e3ca7-8086-4497-9d8a-af020545d2f4','56ccb19f-a603-4571-9727-267f912637ec','','','2026-11-03 14:10:08+00:00',0,'2026-11-03 13:40:18.5+00:00');
INSERT INTO filing_attempts VALUES('01a1a1a3-7cb4-7000-8000-00c8d702b749',1,'signed',0,'3401121b-b203-48b7-bcab-ef8efb6498df','2520ddf2-2a08-49cf-91d6-9cb44be48601','PROV-2026-00000009-MSOL-TAD','','2026-11-03 14:10:08+00:00',0,NULL);
INSERT INTO filing_attempts VALUES('01a1a1a3-7cb4-7000-8000-00d3ea02594e',1,'signed',0,'7184cff4-607f-4a35-a3d1-cef65b66b379','bc467696-00bc-4169-98d2-74a31f632604','PROV-2026-00000011-MSOL-TAD','','2026-11-03 14:10:08+00:00',0,NULL);
INSERT INTO filing_attempts VALUES('01a1a1a3-7cb4-7000-8000-00e84a066b8c',1,'pending',1,'','','','',NULL,0,NULL);
INSERT INTO filing_attempts VALUES('01a1a1a3-7cb4-7000-8000-00f56f370c59',1,'pending',0,'','','','',NULL,0,NULL);
CREATE TABLE filing_resolutions (
    id        text PRIMARY KEY,
    filing_id text NOT NULL REFERENCES filings (id),
    at        timestamp NOT NULL,
    action    text NOT NULL,
    reason    text NOT NULL,
    accepted_duplicate_risk boolean NOT NULL
);
INSERT INTO filing_resolutions VALUES('01a1a19a-4bf8-7000-8000-0084bd8acb4f','01a1a19a-4a04-7000-8000-00769c29e80e','2026-11-03 13:30:06.2+00:00','abandon','Lo presentó en papel',0);
CREATE TABLE signatures (
    document_id     text PRIMARY KEY,
    status          text NOT NULL DEFAULT 'queued',
    official_number text,
    failure_reason  text,
    filing_id       text
);
INSERT INTO signatures VALUES('be703cb7-f8ef-425a-b560-4de8a731697f','signed','PROV-2026-00000005-MSOL-TAD',NULL,'01a1a19a-44f0-7000-8000-0046424fe475');
INSERT INTO signatures VALUES('25619074-cdaa-4f9d-a10f-8e635be774ef','signed','PROV-2026-00000006-MSOL-TAD',NULL,'01a1a19a-45b8-7000-8000-005020705b95');
INSERT INTO signatures VALUES('3b7bf780-6037-4224-a09d-f024fa480f1a','failed',NULL,'notary_business_error','01a1a19a-4810-7000-8000-00656b8ccb3f');
INSERT INTO signatures VALUES('53ed5650-fa42-45dc-b5c5-842813944a57','failed',NULL,'notary_business_error','01a1a19a-4810-7000-8000-00656b8ccb3f');
INSERT INTO signatures VALUES('a4d4b2da-cb0a-470b-9f95-010a90c99454','failed',NULL,'notary_business_error','01a1a19a-4a04-7000-8000-00769c29e80e');
INSERT INTO signatures VALUES('eaaed871-9a16-42a5-a76d-df3fec5cdbaf','failed',NULL,'notary_business_error','01a1a19a-4a04-7000-8000-00769c29e80e');
INSERT INTO signatures VALUES('1d2e3ca7-8086-4497-9d8a-af020545d2f4','queued',NULL,NULL,'01a1a1a3-7cb4-7000-8000-00c68b56e0e2');
INSERT INTO signatures VALUES('3401121b-b203-48b7-bcab-ef8efb6498df','signed','PROV-2026-00000009-MSOL-TAD',NULL,'01a1a1a3-7cb4-7000-8000-00c8d702b749');
INSERT INTO signatures VALUES('7184cff4-607f-4a35-a3d1-cef65b66b379','signed','PROV-2026-00000011-MSOL-TAD',NULL,'01a1a1a3-7cb4-7000-8000-00d3ea02594e');
CREATE TABLE gdi_slots (
    id              text PRIMARY KEY,
    at              timestamp NOT NULL,
    lane            text NOT NULL,
    citizen         text NOT NULL,
    citizens_window boolean NOT NULL
);
INSERT INTO gdi_slots VALUES('01a1a1a3-7cb4-7000-8000-00bc9e66b9a2','2026-11-03 13:40:08.5+00:00','archive','9eb811ce-7d53-4cc9-84c3-bd7b37fbc5df',0);
INSERT INTO gdi_slots VALUES('01a1a1a3-7cb4-7000-8000-00c76207502f','2026-11-03 13:40:08.5+00:00','filing','ec6fc13f-4c5e-420f-98c4-a811b105978c',0);
INSERT INTO gdi_slots VALUES('01a1a1a3-7cb4-7000-8000-00c9751bf9cc','2026-11-03 13:40:08.5+00:00','filing','ec6fc13f-4c5e-420f-98c4-a811b105978c',0);
INSERT INTO gdi_slots VALUES('01a1a1a3-7cb4-7000-8000-00d06476fe67','2026-11-03 13:40:08.5+00:00','filing','ec6fc13f-4c5e-420f-98c4-a811b105978c',0);
INSERT INTO gdi_slots VALUES('01a1a1a3-7cb4-7000-8000-00d13b5ea3ff','2026-11-03 13:40:08.5+00:00','filing','ec6fc13f-4c5e-420f-98c4-a811b105978c',0);
INSERT INTO gdi_slots VALUES('01a1a1a3-7cb4-7000-8000-00d2e07c8d0a','2026-11-03 13:40:08.5+00:00','filing','ec6fc13f-4c5e-420f-98c4-a811b105978c',0);
INSERT INTO gdi_slots VALUES('01a1a1a3-7cb4-7000-8000-00d8c70cfaeb','2026-11-03 13:40:08.5+00:00','filing','ec6fc13f-4c5e-420f-98c4-a811b105978c',0);
INSERT INTO gdi_slots VALUES('01a1a1a3-7cb4-7000-8000-00e69ecb84c0','2026-11-03 13:40:08.5+00:00','filing','ec6fc13f-4c5e-420f-98c4-a811b105978c',0);
INSERT INTO gdi_slots VALUES('01a1a1a3-7cb4-7000-8000-00e7d091e900','2026-11-03 13:40:08.5+00:00','filing','ec6fc13f-4c5e-420f-98c4-a811b105978c',0);
INSERT INTO gdi_slots VALUES('01a1a1a3-7cb4-7000-8000-00ef95dcfcc2','2026-11-03 13:40:08.5+00:00','filing','ec6fc13f-4c5e-420f-98c4-a811b105978c',0);
CREATE TABLE gdi_waits (
    name  text PRIMARY KEY,
    until timestamp NOT NULL
);
CREATE TABLE gdi_failure (
    id             integer PRIMARY KEY CHECK (id = 1),
    at             timestamp NOT NULL,
    ongoing        boolean NOT NULL,
    kind           text NOT NULL,
    status         integer NOT NULL,
    message        text NOT NULL,
    correlation_id text NOT NULL
);
INSERT INTO gdi_failure VALUES(1,'2026-11-03 13:40:08.5+00:00',1,'no_reply',0,'gdiclient: CreateDocumentRaw: no reply: EOF; it may have taken effect; correlation ID a526a7eb-f1c3-4014-ba58-a14065f810d4','a526a7eb-f1c3-4014-ba58-a14065f810d4');
CREATE TABLE pdf_access (
    citizen_id      text NOT NULL,
    -- case_id is empty for a document that the citizen signed.
    case_id         text NOT NULL,
    document_id     text NOT NULL,
    official_number text NOT NULL,
    denied          boolean NOT NULL,
    answered_at     timestamp NOT NULL,
    -- When the archiver is to ask GDI, and copy the PDF if there is no copy.
    due_at          timestamp,
    failures        integer NOT NULL DEFAULT 0,
    PRIMARY KEY (citizen_id, case_id, document_id)
);
INSERT INTO pdf_access VALUES('01a1a17e-bc80-7000-8000-00071dbda6ec','d8336d1f-7467-421c-9fab-67d78af0e6da','a6fa8215-76d6-4d3e-888f-e17b236904db','RESO-2026-00000001-MSOL-OBRA',0,'2026-11-03 13:10:04.4+00:00',NULL,0);
INSERT INTO pdf_access VALUES('01a1a17e-bc80-7000-8000-00071dbda6ec','d8336d1f-7467-421c-9fab-67d78af0e6da','49d258ba-e8d0-43c8-b1f7-e9da406430a9','RESO-2026-00000002-MSOL-OBRA',0,'2026-11-03 13:20:04.4+00:00',NULL,0);
INSERT INTO pdf_access VALUES('01a1a17e-bc80-7000-8000-00071dbda6ec','d8336d1f-7467-421c-9fab-67d78af0e6da','59c96fb8-dc8f-4279-a6f9-39cbc4ba8705','RESO-2026-00000003-MSOL-OBRA',0,'2026-11-03 13:00:02.2+00:00',NULL,0);
INSERT INTO pdf_access VALUES('01a1a17e-bc80-7000-8000-0008c464b456','d8336d1f-7467-421c-9fab-67d78af0e6da','a6fa8215-76d6-4d3e-888f-e17b236904db','RESO-2026-00000001-MSOL-OBRA',0,'2026-11-03 13:00:02.25+00:00',NULL,0);
INSERT INTO pdf_access VALUES('01a1a17e-bc80-7000-8000-00094c0c4d7e','aadfc299-889a-48b1-9b86-a4e7962cbace','34198b9e-0733-4053-a730-8a6eff5a79f0','RESO-2026-00000004-MSOL-OBRA',0,'2026-11-03 13:00:02.25+00:00',NULL,0);
INSERT INTO pdf_access VALUES('01a1a17e-bc80-7000-8000-00094c0c4d7e','','be703cb7-f8ef-425a-b560-4de8a731697f','PROV-2026-00000005-MSOL-TAD',0,'2026-11-03 13:30:06.4+00:00',NULL,0);
INSERT INTO pdf_access VALUES('01a1a17e-bc80-7000-8000-00094c0c4d7e','','25619074-cdaa-4f9d-a10f-8e635be774ef','PROV-2026-00000006-MSOL-TAD',0,'2026-11-03 13:30:06.45+00:00',NULL,0);
INSERT INTO pdf_access VALUES('01a1a17e-bc80-7000-8000-00071dbda6ec','d8336d1f-7467-421c-9fab-67d78af0e6da','5f3ce49a-6cd0-4ca4-8fad-e030546a39ed','RESO-2026-00000008-MSOL-OBRA',0,'2026-11-03 13:40:08.5+00:00',NULL,0);
CREATE TABLE pdf_copies (
    document_id text PRIMARY KEY,
    blob_key    text NOT NULL,
    sha256      text NOT NULL,
    size        integer NOT NULL,
    archived_at timestamp NOT NULL
);
INSERT INTO pdf_copies VALUES('a6fa8215-76d6-4d3e-888f-e17b236904db','pdf/75/01a1a17e-c518-7000-8000-0026516dcc75.pdf','c678018dc383f8019dda4e16def4ae3368dbc8096912e96cef2b169662337431',1468,'2026-11-03 13:00:02.25+00:00');
INSERT INTO pdf_copies VALUES('59c96fb8-dc8f-4279-a6f9-39cbc4ba8705','pdf/89/01a1a17e-c518-7000-8000-002af3b12f89.pdf','bbaed377e9f91aa3c2b83a1c635b4227aed3a7df62f4b4e11d622d80b3bc3a32',1464,'2026-11-03 13:00:02.25+00:00');
INSERT INTO pdf_copies VALUES('49d258ba-e8d0-43c8-b1f7-e9da406430a9','pdf/c2/01a1a17e-c518-7000-8000-00280b3536c2.pdf','a4cf9338bfd85b4e93f6c7116566b2c0928eef9d9a7e144ea073d5032bc899c0',1466,'2026-11-03 13:00:02.25+00:00');
INSERT INTO pdf_copies VALUES('34198b9e-0733-4053-a730-8a6eff5a79f0','pdf/93/01a1a17e-c54a-7000-8000-00315f004793.pdf','382a817ea13c0c09c577b0fecd112fb5dfe6a31cf07d12bae3238467cdbead76',1478,'2026-11-03 13:00:02.25+00:00');
INSERT INTO pdf_copies VALUES('be703cb7-f8ef-425a-b560-4de8a731697f','pdf/e6/01a1a19a-4cc0-7000-8000-008f2be731e6.pdf','1d9ebef520f08e0175dfd19874999cfa8a5a1f29bbd2dc35253eb954d5de2d0f',1461,'2026-11-03 13:30:06.4+00:00');
INSERT INTO pdf_copies VALUES('25619074-cdaa-4f9d-a10f-8e635be774ef','pdf/d4/01a1a19a-4cf2-7000-8000-009380f39ed4.pdf','8627ff34de359ba684eeaeddf2f2a1cd09b0e05e879ca5699be30d97ebfaaeb4',1469,'2026-11-03 13:30:06.45+00:00');
INSERT INTO pdf_copies VALUES('5f3ce49a-6cd0-4ca4-8fad-e030546a39ed','pdf/75/01a1a1a3-7cb4-7000-8000-00bd1d803c75.pdf','9dc14ec53177a87fa48eb60012a22b2efa121e60b3d77630bfb02a31ae632d5a',1463,'2026-11-03 13:40:08.5+00:00');
CREATE TABLE mailing_events (
    id           text PRIMARY KEY,
    mailing_id   text NOT NULL,
    -- Empty when the event is about the whole mailing.
    recipient_id text NOT NULL,
    type         text NOT NULL,
    occurred_at  timestamp,
    indicio      boolean NOT NULL,
    -- The event's place in the evidence chain of a Notificado account.
    org_id       text NOT NULL,
    seq          integer NOT NULL,
    hash         text NOT NULL,
    prev_hash    text NOT NULL
);
INSERT INTO mailing_events VALUES('evt-1','ntf-77','rcp-3','notification.sent','2026-11-03 13:02:10.25+00:00',0,'org-1',1,'h1','h0');
INSERT INTO mailing_events VALUES('evt-2','ntf-77','rcp-3','delivery.delivered','2026-11-03 13:02:10.25+00:00',0,'org-1',2,'h2','h1');
CREATE TABLE endpoints (
    id                  text PRIMARY KEY,
    url                 text NOT NULL,
    -- Comma-separated, or * for all.
    event_types         text NOT NULL,
    secret              text NOT NULL,
    previous_secret     text NOT NULL DEFAULT '',
    previous_expires_at timestamp,
    -- The last event of the ledger that was considered for this endpoint.
    seq                 integer NOT NULL,
    -- Failed requests in a row, and the time of the first of them.
    failures            integer NOT NULL DEFAULT 0,
    failing_since       timestamp,
    last_success_at     timestamp,
    -- When the job runs next. A time in the past means that it is at work.
    due_at              timestamp,
    job_id              integer,
    created_at          timestamp NOT NULL,
    paused_at           timestamp,
    -- Set while the job erases the endpoint's deliveries, before the row itself.
    deleted_at          timestamp
);
INSERT INTO endpoints VALUES('01a1a1a3-7cb4-7000-8000-00ae503eaea5','http://127.0.0.1:40829/eventos','*','whsec_7KND44NXFJK6KB26STEYR4MNO25ER7ZHBFMHAWFIC27CRDBDP4VH','',NULL,37,6,'2026-11-03 13:40:08.5+00:00',NULL,'2026-11-03 13:41:08.5+00:00',18,'2026-11-03 13:40:08.5+00:00',NULL,NULL);
CREATE TABLE deliveries (
    id              text PRIMARY KEY,
    endpoint_id     text NOT NULL REFERENCES endpoints,
    seq             integer NOT NULL,
    event_id        text NOT NULL,
    event_type      text NOT NULL,
    status          text NOT NULL,
    -- Attempts since the schedule last started; a retry or a resume starts it over.
    tries           integer NOT NULL DEFAULT 0,
    next_attempt_at timestamp,
    finished_at     timestamp
);
INSERT INTO deliveries VALUES('01a1a1a3-7cb4-7000-8000-00b619a8638b','01a1a1a3-7cb4-7000-8000-00ae503eaea5',32,'01a1a1a3-7cb4-7000-8000-00b1d6e5cb8f','notification.available','pending',1,'2026-11-03 13:41:08.5+00:00',NULL);
INSERT INTO deliveries VALUES('01a1a1a3-7cb4-7000-8000-00c4f299dd1d','01a1a1a3-7cb4-7000-8000-00ae503eaea5',33,'01a1a1a3-7cb4-7000-8000-00be385943b5','document.archived','pending',1,'2026-11-03 13:41:08.5+00:00',NULL);
INSERT INTO deliveries VALUES('01a1a1a3-7cb4-7000-8000-00d416554650','01a1a1a3-7cb4-7000-8000-00ae503eaea5',34,'01a1a1a3-7cb4-7000-8000-00cc0ed33782','document.signed','pending',1,'2026-11-03 13:41:08.5+00:00',NULL);
INSERT INTO deliveries VALUES('01a1a1a3-7cb4-7000-8000-00d534694638','01a1a1a3-7cb4-7000-8000-00ae503eaea5',35,'01a1a1a3-7cb4-7000-8000-00cdf33dc90a','filing.signed','pending',1,'2026-11-03 13:41:08.5+00:00',NULL);
INSERT INTO deliveries VALUES('01a1a1a3-7cb4-7000-8000-00edc11d814c','01a1a1a3-7cb4-7000-8000-00ae503eaea5',36,'01a1a1a3-7cb4-7000-8000-00de511e0de1','document.signed','pending',1,'2026-11-03 13:41:08.5+00:00',NULL);
INSERT INTO deliveries VALUES('01a1a1a3-7cb4-7000-8000-00eee67e4860','01a1a1a3-7cb4-7000-8000-00ae503eaea5',37,'01a1a1a3-7cb4-7000-8000-00df26baf984','filing.signed','pending',1,'2026-11-03 13:41:08.5+00:00',NULL);
CREATE TABLE delivery_attempts (
    delivery_id text NOT NULL REFERENCES deliveries ON DELETE CASCADE,
    id          text NOT NULL,
    at          timestamp NOT NULL,
    status_code integer,
    error       text,
    detail      text,
    PRIMARY KEY (delivery_id, id)
);
INSERT INTO delivery_attempts VALUES('01a1a1a3-7cb4-7000-8000-00b619a8638b','01a1a1a3-7cb4-7000-8000-00b7a7a976fd','2026-11-03 13:40:08.5+00:00',503,'bad_status','the endpoint answered 503');
INSERT INTO delivery_attempts VALUES('01a1a1a3-7cb4-7000-8000-00c4f299dd1d','01a1a1a3-7cb4-7000-8000-00c56e9560b2','2026-11-03 13:40:08.5+00:00',503,'bad_status','the endpoint answered 503');
INSERT INTO delivery_attempts VALUES('01a1a1a3-7cb4-7000-8000-00d416554650','01a1a1a3-7cb4-7000-8000-00dcf7271600','2026-11-03 13:40:08.5+00:00',503,'bad_status','the endpoint answered 503');
INSERT INTO delivery_attempts VALUES('01a1a1a3-7cb4-7000-8000-00d534694638','01a1a1a3-7cb4-7000-8000-00dd15d083d3','2026-11-03 13:40:08.5+00:00',503,'bad_status','the endpoint answered 503');
INSERT INTO delivery_attempts VALUES('01a1a1a3-7cb4-7000-8000-00edc11d814c','01a1a1a3-7cb4-7000-8000-00f2220c6397','2026-11-03 13:40:08.5+00:00',503,'bad_status','the endpoint answered 503');
INSERT INTO delivery_attempts VALUES('01a1a1a3-7cb4-7000-8000-00eee67e4860','01a1a1a3-7cb4-7000-8000-00f3124a1bb0','2026-11-03 13:40:08.5+00:00',503,'bad_status','the endpoint answered 503');
CREATE TABLE tokens (
    hash       text PRIMARY KEY,
    citizen_id text NOT NULL,
    next       text NOT NULL,
    expires_at timestamp NOT NULL
);
INSERT INTO tokens VALUES('de6bdc91ea97f9a2e832ef9cfee5ea334b217c993f2ae011e4a257436d7e2d62','','','2026-11-03 21:40:08.5+00:00');
INSERT INTO tokens VALUES('a04fbf0f0a37a7090856537ae35b2b66a78f3922d3f717a95df614298b09910d','','','2027-11-03 13:40:08.5+00:00');
INSERT INTO tokens VALUES('0cd3d8718792e38de92b9219db94b38be54c0c4bdc08a0cc38ebbc18f2745954','01a1a17e-bc80-7000-8000-00071dbda6ec','','2026-11-03 15:40:08.5+00:00');
INSERT INTO tokens VALUES('2fcee830766f64758183479c66f5018e7085a928e6593392f3ce97fd74ff1d3a','01a1a17e-bc80-7000-8000-0008c464b456','/','2026-11-03 13:50:08.5+00:00');
CREATE TABLE sign_in_failures (
    source     text PRIMARY KEY,
    failures   integer NOT NULL,
    expires_at timestamp NOT NULL
);
CREATE TABLE alerts (
    id          text PRIMARY KEY,
    -- A citizen's ID, or 'operator'.
    recipient   text NOT NULL,
    -- gathering, then sending, then sent, failed or none (no address any more).
    status      text NOT NULL,
    -- When gathering ends, or the next try is. Null while the message before is being sent.
    due_at      timestamp,
    sealed_at   timestamp,
    failures    integer NOT NULL DEFAULT 0,
    finished_at timestamp,
    job_id      integer
);
INSERT INTO alerts VALUES('01a1a1a3-7cb4-7000-8000-00bacb034134','01a1a17e-bc80-7000-8000-00071dbda6ec','gathering','2026-11-03 13:40:13.5+00:00',NULL,0,NULL,NULL);
CREATE TABLE alert_items (
    alert_id text NOT NULL REFERENCES alerts ON DELETE CASCADE,
    type     text NOT NULL,
    subject  text NOT NULL
);
INSERT INTO alert_items VALUES('01a1a1a3-7cb4-7000-8000-00bacb034134','notification.available','01a1a1a3-7cb4-7000-8000-00b0c043bef1');
CREATE TABLE alert_state (on_since timestamp);
INSERT INTO alert_state VALUES('2026-11-03 13:00:00+00:00');
DELETE FROM sqlite_sequence;
INSERT INTO sqlite_sequence VALUES('goose_db_version',12);
INSERT INTO sqlite_sequence VALUES('river_job',19);
INSERT INTO sqlite_sequence VALUES('river_notification',10);
CREATE INDEX river_notification_created_at_idx ON river_notification (created_at);
CREATE INDEX river_notification_topic_id_idx ON river_notification (topic, id);
CREATE INDEX river_job_kind ON river_job (kind);
CREATE INDEX river_job_state_and_finalized_at_index ON river_job (state, finalized_at) WHERE finalized_at IS NOT NULL;
CREATE INDEX river_job_prioritized_fetching_index ON river_job (state, queue, priority, scheduled_at, id);
CREATE UNIQUE INDEX river_job_unique_idx ON river_job (unique_key)
    WHERE unique_key IS NOT NULL
        AND unique_states IS NOT NULL
        AND CASE state
            WHEN 'available' THEN unique_states & (1 << 0)
            WHEN 'cancelled' THEN unique_states & (1 << 1)
            WHEN 'completed' THEN unique_states & (1 << 2)
            WHEN 'discarded' THEN unique_states & (1 << 3)
            WHEN 'pending'   THEN unique_states & (1 << 4)
            WHEN 'retryable' THEN unique_states & (1 << 5)
            WHEN 'running'   THEN unique_states & (1 << 6)
            WHEN 'scheduled' THEN unique_states & (1 << 7)
            ELSE 0
        END >= 1;
CREATE INDEX ledger_events_by_notice ON ledger_events (notification_id) WHERE notification_id IS NOT NULL;
CREATE INDEX callbacks_by_status ON callbacks (status, id) WHERE NOT kept;
CREATE INDEX citizens_by_country ON citizens (country_key);
CREATE INDEX citizens_with_job ON citizens (job_id) WHERE job_id IS NOT NULL;
CREATE INDEX notices_by_case_number ON notices (case_number);
CREATE INDEX notices_by_official_number ON notices (official_number);
CREATE INDEX filings_by_citizen ON filings (citizen_id, id);
CREATE INDEX filings_by_standing ON filings (standing, id);
CREATE INDEX filings_with_job ON filings (job_id) WHERE job_id IS NOT NULL;
CREATE INDEX filing_resolutions_by_filing ON filing_resolutions (filing_id);
CREATE INDEX pdf_access_due ON pdf_access (due_at) WHERE due_at IS NOT NULL;
CREATE INDEX mailing_events_by_mailing ON mailing_events (mailing_id, seq);
CREATE INDEX mailing_events_by_seq ON mailing_events (org_id, seq);
CREATE INDEX endpoints_by_job ON endpoints (job_id) WHERE job_id IS NOT NULL;
CREATE INDEX deliveries_by_endpoint ON deliveries (endpoint_id, id);
CREATE INDEX deliveries_pending ON deliveries (endpoint_id, next_attempt_at, id) WHERE status = 'pending';
CREATE INDEX deliveries_failed ON deliveries (endpoint_id, id) WHERE status = 'failed';
CREATE INDEX deliveries_finished ON deliveries (finished_at) WHERE finished_at IS NOT NULL;
CREATE INDEX tokens_by_expiry ON tokens (expires_at);
CREATE INDEX alerts_by_recipient ON alerts (recipient, id);
CREATE INDEX alerts_gathering ON alerts (due_at) WHERE status = 'gathering';
CREATE INDEX alerts_by_finish ON alerts (finished_at) WHERE finished_at IS NOT NULL;
CREATE INDEX alerts_with_job ON alerts (job_id) WHERE job_id IS NOT NULL;
CREATE INDEX alert_items_by_alert ON alert_items (alert_id);
COMMIT;
