-- A town of {{.Notices}} notices over two years, at rest. This is a template: town.go
-- has its functions. Statements end with a semicolon at the end of a line.
--
-- Whatever a request of the benchmark asks for is as plentiful at every size, or
-- fills a page: each citizen has ten notices in five cases, and the oldest
-- sixty notices are the withheld ones. The ledger's hashes and its seal are filler.

CREATE TEMPORARY TABLE names AS {{.Names}};

CREATE TEMPORARY TABLE people AS
SELECT i, {{id .Start 1 "i"}} AS id, {{uuid 2 "i"}} AS gdi_id, '20' || ({{.FirstDNI}} + i) || '0' AS cuil,
       a.given || ' ' || b.given || ' ' || c.surname || ' ' || d.surname AS name
FROM {{series .Citizens}} CROSS JOIN names a CROSS JOIN names b CROSS JOIN names c CROSS JOIN names d
WHERE a.n = i / 20 % 20 AND b.n = (i / 8000 + i / 3) % 20 AND c.n = i % 20 AND d.n = i / 400 % 20;

CREATE INDEX people_by_number ON people (i);

INSERT INTO citizens (id, gdi_id, country_id, country_key, full_name, estado, email)
SELECT id, gdi_id, cuil, cuil, name, 'validado', CASE WHEN i % 2 = 0 THEN 'vecino' || i || '@example.org' ELSE '' END FROM people ORDER BY i;

-- luck, from 0 to 99, decides what becomes of a notice, and acted is when.
CREATE TEMPORARY TABLE facts AS
SELECT i, t, luck, who, t + 600 + luck * 5000 AS acted,
       {{id "t" 3 "i"}} AS id, {{id .Start 1 "who"}} AS citizen_id, {{uuid 4 "i / 2"}} AS case_id, {{uuid 5 "i"}} AS document_id,
       'EE-' || {{year "case_t"}} || '-' || {{pad 6 "i / 2 + 1"}} || '-MSOL-OBRA' AS case_number,
       CASE i % 5 WHEN 0 THEN 'RESO' WHEN 1 THEN 'DISP' WHEN 2 THEN 'IF' WHEN 3 THEN 'NO' ELSE 'CED' END
           || '-' || {{year "t"}} || '-' || {{pad 8 "i + 1"}} || '-MSOL-OBRA' AS official_number
FROM (SELECT i, {{.Start}} + i * {{.Span}} / {{.Notices}} AS t, {{.Start}} + i / 2 * 2 * {{.Span}} / {{.Notices}} AS case_t,
             CASE WHEN i < 60 THEN 99 ELSE i * 2654435761 / 1024 % 100 END AS luck, i / 2 * 7919 % {{.Citizens}} AS who
      FROM {{series .Notices}}) AS drawn;

INSERT INTO notices (id, citizen_id, case_id, document_id, callback_id, case_number, case_reference, official_number, document_name,
                     available_at, opened_at, opened_by_kind, opened_by_id, acknowledged_at, acknowledged_by_kind, acknowledged_by_id,
                     handed_over_at, handed_over_by_kind, withheld_at, refusal, recheck_at)
SELECT id, citizen_id, case_id, document_id, {{id "t" 6 "i"}}, case_number, 'Habilitación de un comercio en la calle Belgrano', official_number,
       'Resolución sobre la solicitud', {{at "t"}},
       CASE WHEN opened THEN {{at "acted"}} END, CASE WHEN opened THEN 'citizen' ELSE '' END, CASE WHEN opened THEN citizen_id ELSE '' END,
       CASE WHEN acknowledged THEN {{at "acted"}} END, CASE WHEN acknowledged THEN 'citizen' ELSE '' END, CASE WHEN acknowledged THEN citizen_id ELSE '' END,
       CASE WHEN handed THEN {{at "acted"}} END, CASE WHEN handed THEN 'staff' ELSE '' END,
       CASE WHEN i < 60 THEN {{at "acted"}} END, CASE WHEN i < 60 THEN 'document' ELSE '' END, CASE WHEN i < 60 THEN {{at (print .Now "+" .Span)}} END
FROM (SELECT *, luck < 85 AND acted < {{.Now}} AS opened, luck < 40 AND acted < {{.Now}} AS acknowledged,
             luck IN (85, 86) AND acted < {{.Now}} AS handed FROM facts) AS those;

INSERT INTO callbacks (id, source, received_at, status, event, kept, brought_notices, documents_done, signature, body)
SELECT {{id "t" 6 "facts.i"}}, 'gdi', {{at "t"}}, 'applied', 'documents.notified', true, true, 1, {{bytes (print "'t=' || t || ',v1=" hash "'")}},
       {{bytes `'{"event":"documents.notified","municipality":{"name":"Municipalidad del Sol","acronym":"MSOL"},"citizen":{"id":"' || gdi_id
           || '","country_id":"' || cuil || '","full_name":"' || name || '"},"case":{"id":"' || case_id || '","number":"' || case_number
           || '","reference":"Habilitación de un comercio en la calle Belgrano"},"documents":[{"id":"' || document_id
           || '","official_number":"' || official_number || '","name":"Resolución sobre la solicitud"}],"sent_at":"2026-01-01T00:00:00Z"}'`}}
FROM facts CROSS JOIN people WHERE people.i = who;

INSERT INTO callbacks (id, source, received_at, status, error, signature, body)
SELECT {{id "t" 7 "i"}}, 'gdi', {{at "t"}}, 'dismissed', 'it is not JSON', {{bytes "''"}}, {{bytes "'?'"}} FROM facts WHERE i < 60;

INSERT INTO pdf_access (citizen_id, case_id, document_id, official_number, denied, answered_at)
SELECT citizen_id, case_id, document_id, official_number, i < 60, {{at "t"}} FROM facts ORDER BY citizen_id;

INSERT INTO pdf_copies (document_id, blob_key, sha256, size, archived_at)
SELECT document_id, 'pdfs/' || id, '{{hash}}', 120000, {{at "t + 60"}} FROM facts ORDER BY document_id;

-- One filing for every twenty notices. One in nine is refused, and the oldest five were abandoned.
CREATE TEMPORARY TABLE filed AS
SELECT i / 20 AS n, t, {{id "t" 8 "i"}} AS id, citizen_id, case_id, case_number, {{uuid 9 "i"}} AS document_id,
       'SOLI-' || {{year "t"}} || '-' || {{pad 8 "5000000 + i"}} || '-MSOL-TAD' AS official_number,
       CASE WHEN i < 100 THEN 'abandoned' WHEN i % 9 = 0 THEN 'refused' ELSE 'signed' END AS status
FROM facts WHERE i % 20 = 0;

INSERT INTO filings (id, citizen_id, request_sha256, content_sha256, document_type, reference, created_at, status, standing, finished_at, signed_at,
                     deadline, next_at, document_id, official_number, case_status, case_id, case_number, case_template_id, case_reference, external_id)
SELECT id, citizen_id, '{{hash}}', '{{hash}}', 'SOLI',
       CASE WHEN n < 5 THEN 'Permiso de kermés' WHEN n % 2 = 0 THEN 'Poda de un árbol' ELSE 'Habilitación de un comercio' END,
       {{at "t"}}, status, 'finished', {{at "t + 30"}}, CASE WHEN status = 'signed' THEN {{at "t + 20"}} END, {{at "t + 86400"}}, {{at "t"}},
       CASE WHEN status = 'signed' THEN document_id ELSE '' END, CASE WHEN status = 'signed' THEN official_number ELSE '' END,
       CASE WHEN status = 'signed' THEN 'proposed' ELSE 'abandoned' END, case_id, case_number, '', '', 'T' || n
FROM filed;

INSERT INTO filing_attempts (filing_id, number, status, unanswered, document_id, session_id, official_number, failure_reason, polls)
SELECT id, 1, CASE status WHEN 'abandoned' THEN 'cancelled' ELSE status END, 0, document_id, '', official_number, '', 0 FROM filings;

INSERT INTO signatures (document_id, status, official_number, filing_id)
SELECT document_id, 'signed', official_number, id FROM filed WHERE status = 'signed';

{{define "event"}}'{"api_version":"2026-12-25","data":{"case_id":"' || case_id || '","citizen_id":"' || citizen_id || '","document_id":"' || document_id
    || '","{{.}}":"' || id || '","official_number":"' || official_number || '"},"id":"' || id
    || '","links":{"notification":"https://portal.example.org/api/v1/citizens/' || citizen_id || '/notifications/' || id
    || '"},"occurred_at":"' || {{iso "t"}} || '","type":"' || type || '","evidence":{"seq":' || seq || ',"hash":"{{hash}}","prev_hash":"{{hash}}"}}'{{end}}

INSERT INTO ledger_events (seq, type, notification_id, line)
SELECT seq, type, id, {{template "event" "notification_id"}}
FROM (SELECT *, i + 1 AS seq, 'notification.available' AS type FROM facts) AS those;

INSERT INTO ledger_events (seq, type, line)
SELECT seq, type, {{template "event" "pdf_sha256"}}
FROM (SELECT *, {{.Notices}} + i + 1 AS seq, 'document.archived' AS type FROM facts) AS those;

INSERT INTO ledger_events (seq, type, notification_id, line)
SELECT seq, type, id, {{template "event" "notification_id"}}
FROM (SELECT *, 2 * {{.Notices}} + row_number() OVER () AS seq, 'notification.opened' AS type FROM facts WHERE luck < 85 AND acted < {{.Now}}) AS those;

INSERT INTO ledger_events (seq, type, filing_id, line)
SELECT seq, type, id, {{template "event" "filing_id"}}
FROM (SELECT *, (SELECT max(seq) FROM ledger_events) + row_number() OVER () AS seq, 'filing.signed' AS type FROM filed WHERE status = 'signed') AS those;

UPDATE ledger_head SET seq = (SELECT max(seq) FROM ledger_events), hash = '{{hash}}';

INSERT INTO ledger_cursors (name, seq) SELECT column1, seq FROM ledger_head CROSS JOIN (VALUES ('archive'), ('alerts'), ('numbers')) AS followers;

-- As package fragment indexes these numbers. The portal indexes the citizens and the filings itself.
INSERT INTO fragments (kind, fragment, id)
SELECT 'n', {{pad 8 "i + 1"}}, id FROM facts UNION SELECT 'n', substr({{pad 8 "i + 1"}}, 4), id FROM facts
UNION SELECT 'n', {{pad 6 "i / 2 + 1"}}, id FROM facts ORDER BY 2, 3;

INSERT INTO seal_certificates (sha256, der, added_at) VALUES ('{{hash}}', {{bytes "''"}}, {{at .Now}});

INSERT INTO seals (number, last_seq, statement, signature, certificate, leaves)
SELECT 1, seq, 'gdi-portal seal v1
portal: https://portal.example.org
number: 1
first: ' || seq || '
last: ' || seq || '
head: {{hash}}
root: {{hash}}
time: ' || {{iso .Now}} || '
', {{bytes "''"}}, '{{hash}}', {{bytes "''"}} FROM ledger_head;

-- Twenty members of staff look at every case once, so each citizen has five such rows. Only the oldest are of hand-overs.
INSERT INTO audit_log (id, at, actor_kind, actor_id, actor_name, actor_role, actor_via, action, citizen_id, target, reason, fields)
SELECT {{id "t" 10 "i"}}, {{at "t"}}, 'staff', {{id .Start 11 "n"}}, given || ' ' || surname, 'desk', 'password',
       CASE WHEN i < 120 THEN 'notification.hand_over' WHEN i % 3 = 0 THEN 'citizen.view' ELSE 'notification.view' END, citizen_id, id, '', ''
FROM facts CROSS JOIN names WHERE i % 2 = 0 AND n = i / 2 % 20;

INSERT INTO notice_rules (id, first_on, clauses, terms, source)
VALUES ({{id .Start 12 "0"}}, '2020-01-01', 'opened,business-days:5', 'DISP:5,RESO:10', 'Ordenanza de ejemplo');

UPDATE municipality SET name = 'Municipalidad del Sol';
