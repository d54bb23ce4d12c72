package table

const (
	byCitizen = `citizen_id IN ($1)`
	byFiling  = `filing_id IN (SELECT id FROM filings WHERE citizen_id IN ($1))`
)

var tables = []Table{
	// Who is who. An erasure removes the address through package citizen.
	{Name: "citizens", Holds: Citizens, Secret: []string{"job_id"}, Retention: ForGood, Citizen: &Rows{
		Kind: "identity", Title: "Nombre, CUIL y estado", File: "persona",
		Where: `id IN ($1)`, Order: "id", Erasure: Keep,
	}},
	{Name: "citizen_words", Holds: Citizens, Retention: ForGood, LeftOut: "it repeats the names of citizens, to search by"},
	{Name: "fragments", Holds: Citizens, Retention: ForGood, LeftOut: "it repeats pieces of names, references and numbers, to search by"},
	{Name: "email_requests", Holds: Citizens, Secret: []string{"hash"}, Retention: WhileInUse, Citizen: &Rows{
		Kind: "email_requests", Title: "Pedidos de cambio de correo", File: "cambios-de-correo",
		Where: byCitizen, Order: "requested_at", Erasure: Delete,
	}},
	{Name: "tokens", Holds: Citizens, Secret: []string{"hash"}, Retention: WhileInUse, Citizen: &Rows{
		Kind: "sessions", Title: "Sesiones abiertas", File: "sesiones",
		Where: byCitizen, Order: "expires_at", Erasure: Delete,
	}},
	{Name: "sign_in_links", Holds: Citizens, Secret: []string{"hash", "next"}, Retention: WhileInUse, Citizen: &Rows{
		Kind: "sign_in_links", Title: "Enlaces de ingreso", File: "enlaces-de-ingreso",
		Where: byCitizen, Order: "expires_at", Erasure: Delete,
	}},

	// An erasure ends mandates through package mandate. The rows say who could act, and until when.
	{Name: "mandates", Holds: Citizens, Secret: []string{"basis"}, Retention: ForGood, Citizen: &Rows{
		Kind: "mandate_records", Title: "Constancia de autorizaciones dadas y recibidas", File: "autorizaciones",
		Where: `subject_id IN ($1) OR representative_id IN ($1)`, Order: "id", Erasure: Keep,
	}},

	// Notices. A callback that is behind none is tied to no citizen, and goes with retention.
	{Name: "notices", Holds: Citizens, Retention: ForGood, Secret: []string{
		"handed_over_by_id", "handed_over_by_name", "hand_over_note",
	}, Citizen: &Rows{
		Kind: "notifications", Title: "Notificaciones", File: "notificaciones",
		Where: byCitizen, Order: "id", Erasure: Keep,
	}},
	{Name: "callbacks", Holds: Citizens, Secret: []string{"signature"}, Retention: BySetting, Citizen: &Rows{
		Kind: "callbacks", Title: "Mensajes de GDI que originaron las notificaciones", File: "mensajes-de-gdi",
		Where: `id IN (SELECT callback_id FROM notices WHERE citizen_id IN ($1))`, Order: "id", Erasure: Keep,
		Content: &Content{Key: "id", Extension: ".json", Bytes: "body"},
	}},
	{Name: "pdf_access", Holds: Citizens, Retention: ForGood, Citizen: &Rows{
		Kind: "document_access", Title: "Permisos de GDI para ver cada documento", File: "permisos-de-documentos",
		Where: byCitizen, Order: "case_id, document_id", Erasure: Keep,
	}},
	// The PDFs are no Content: giving a citizen a notice's PDF is its legal opening.
	{Name: "pdf_copies", Holds: Citizens, Secret: []string{"blob_key"}, Retention: ForGood, Citizen: &Rows{
		Kind: "document_copies", Title: "Copias de documentos oficiales", File: "copias-de-documentos",
		Where: `document_id IN (SELECT document_id FROM pdf_access WHERE citizen_id IN ($1))`, Order: "document_id", Erasure: Keep,
	}},

	// Filings.
	{Name: "filings", Holds: Citizens, Secret: []string{"client_key", "key_seed", "job_id"}, Retention: ForGood, Citizen: &Rows{
		Kind: "filings", Title: "Trámites: asunto, estado y número", File: "tramites",
		Where: byCitizen, Order: "id", Erasure: Keep,
	}},
	{Name: "filing_bodies", Holds: Citizens, Retention: BySetting, Citizen: &Rows{
		Kind: "filing_contents", Title: "Contenido y adjuntos de trámites", File: "contenido-de-tramites",
		Where: byFiling, Order: "filing_id", Erasure: Delete,
		Content: &Content{Key: "filing_id", Extension: ".json", Bytes: "body", Blob: "blob_key"},
		Waits:   `filing_id IN (SELECT id FROM filings WHERE citizen_id IN ($1) AND finished_at IS NULL)`,
		// A finished filing can be submitted again, under the lock of its row.
		Lock: `UPDATE filings SET standing = standing WHERE citizen_id IN ($1)`,
	}},
	{Name: "filing_attempts", Holds: Citizens, Secret: []string{"key_fingerprint", "session_id"}, Retention: ForGood, Citizen: &Rows{
		Kind: "filing_attempts", Title: "Intentos de firma de trámites", File: "intentos-de-firma",
		Where: byFiling, Order: "filing_id, number", Erasure: Keep,
	}},
	{Name: "filing_resolutions", Holds: Citizens, Secret: []string{"reason", "by_id", "by_name"}, Retention: ForGood, Citizen: &Rows{
		Kind: "filing_resolutions", Title: "Decisiones del municipio sobre trámites trabados", File: "decisiones",
		Where: byFiling, Order: "id", Erasure: Keep,
	}},
	{Name: "signatures", Holds: Citizens, Retention: ForGood, Citizen: &Rows{
		Kind: "signatures", Title: "Resultados de firma", File: "firmas",
		Where: `document_id IN (SELECT document_id FROM filing_attempts WHERE ` + byFiling + `)`, Order: "document_id", Erasure: Keep,
	}},

	// Drafts, which are their subject's whoever typed them.
	{Name: "drafts", Holds: Citizens, Secret: []string{"author_id"}, Retention: BySetting, Citizen: &Rows{
		Kind: "drafts", Title: "Borradores de trámites", File: "borradores",
		Where: byCitizen, Order: "id", Erasure: Delete,
	}},
	{Name: "draft_files", Holds: Citizens, Retention: BySetting, Citizen: &Rows{
		Kind: "draft_files", Title: "Archivos de borradores", File: "archivos-de-borradores",
		Where: `draft_id IN (SELECT id FROM drafts WHERE citizen_id IN ($1))`, Order: "id", Erasure: Delete,
		Content: &Content{Key: "id", Blob: "blob_key"},
		// A file is added under the lock of its draft's row.
		Lock: `UPDATE drafts SET revision = revision WHERE citizen_id IN ($1)`,
	}},

	// Mail. An alert holds no address: it goes to the one that its citizen has when it is sent.
	{Name: "alerts", Holds: Citizens, Secret: []string{"job_id"}, Retention: WhileInUse, Citizen: &Rows{
		Kind: "alerts", Title: "Registro de avisos por correo, sin la dirección", File: "avisos",
		Where: `recipient IN ($1)`, Order: "id", Erasure: Expire,
	}},
	{Name: "alert_items", Holds: Citizens, Retention: WhileInUse, Citizen: &Rows{
		Kind: "alert_items", Title: "Motivos de los avisos por correo", File: "motivos-de-avisos",
		Where: `alert_id IN (SELECT id FROM alerts WHERE recipient IN ($1)) AND citizen_id = ''`, Order: "alert_id, subject", Erasure: Expire,
	}},
	{Name: "warnings", Holds: Citizens, Secret: []string{"detail"}, Retention: WhileInUse, Citizen: &Rows{
		Kind: "queued_mail", Title: "Correos por enviar", File: "correos-por-enviar",
		Where: byCitizen, Order: "id", Erasure: Delete,
	}},
	{Name: "alert_state", Holds: Nobody, Retention: ForGood},
	// Notificado names its recipients by IDs of its own.
	{Name: "mailing_events", Holds: Nobody, Retention: ForGood},

	// The record of what happened, and of who did it.
	{Name: "ledger_events", Holds: Citizens, Retention: ForGood, Citizen: &Rows{
		Kind: "events", Title: "Eventos del libro de registro", File: "eventos",
		Where: `seq IN (SELECT seq FROM ledger_events WHERE notification_id IN (SELECT id FROM notices WHERE citizen_id IN ($1))
		          UNION SELECT seq FROM ledger_events WHERE notification_id IN (
		              SELECT former FROM former_ids WHERE id IN (SELECT id FROM notices WHERE citizen_id IN ($1)))
		          UNION SELECT seq FROM ledger_events WHERE ` + byFiling + `)`,
		Order: "seq", Lines: "line", Erasure: Keep,
	}},
	{Name: "ledger_skips", Holds: Nobody, Retention: ForGood},
	{Name: "former_ids", Holds: Nobody, Retention: ForGood},
	{Name: "ledger_head", Holds: Nobody, Retention: ForGood},
	{Name: "ledger_cursors", Holds: Nobody, Retention: ForGood},
	{Name: "audit_log", Holds: Citizens, Secret: []string{"actor_id", "actor_name", "actor_via", "reason"}, Retention: ForGood, Citizen: &Rows{
		Kind: "activity", Title: "Actividad: quién consultó o cambió los datos", File: "actividad",
		Where: byCitizen, Order: "id", Erasure: Keep,
		Computed: map[string]string{"actor": `CASE WHEN actor_kind IN ('token', 'representative') THEN actor_name ELSE actor_role END`},
	}},
	{Name: "seal_key", Holds: Nobody, Secret: []string{"pem"}, Retention: ForGood},
	{Name: "receipt_key", Holds: Nobody, Secret: []string{"secret"}, Retention: ForGood},
	{Name: "seal_certificates", Holds: Nobody, Retention: ForGood},
	{Name: "seals", Holds: Nobody, Retention: ForGood},
	{Name: "seal_failures", Holds: Nobody, Retention: WhileInUse},

	// What legal dates follow from.
	{Name: "notice_rules", Holds: Nobody, Retention: ForGood},
	{Name: "calendar_days", Holds: Nobody, Retention: ForGood},
	{Name: "calendar_confirmed", Holds: Nobody, Retention: ForGood},
	{Name: "law_version", Holds: Nobody, Retention: ForGood},

	// Staff and programs.
	{Name: "staff", Holds: Staff, Secret: []string{"password_hash", "totp_secret", "invitation_hash"}, Retention: ForGood},
	{Name: "staff_sessions", Holds: Staff, Secret: []string{"hash"}, Retention: WhileInUse},
	{Name: "staff_browsers", Holds: Staff, Secret: []string{"hash"}, Retention: WhileInUse},
	{Name: "api_tokens", Holds: Nobody, Secret: []string{"hash"}, Retention: ForGood},
	{Name: "sign_in_failures", Holds: Staff, Retention: WhileInUse},
	{Name: "sent_forms", Holds: Staff, Secret: []string{"reply"}, Retention: WhileInUse},
	{Name: "endpoints", Holds: Nobody, Secret: []string{"secret", "previous_secret"}, Retention: WhileInUse},
	{Name: "deliveries", Holds: Nobody, Retention: BySetting},
	{Name: "delivery_attempts", Holds: Nobody, Retention: BySetting},

	// The forms that staff build.
	{Name: "procedures", Holds: Nobody, Retention: WhileInUse},
	{Name: "procedure_versions", Holds: Nobody, Retention: ForGood},

	// The portal's own state.
	{Name: "town", Holds: Nobody, Retention: ForGood},
	{Name: "municipality", Holds: Nobody, Retention: ForGood},
	{Name: "callback_refusals", Holds: Nobody, Retention: ForGood},
	{Name: "intake_heartbeat", Holds: Nobody, Retention: ForGood},
	{Name: "intake_gaps", Holds: Nobody, Retention: ForGood},
	{Name: "intake_last_test", Holds: Nobody, Retention: ForGood},
	{Name: "gdi_slots", Holds: Citizens, Retention: WhileInUse, LeftOut: "a row counts a request against a citizen's ID for one minute"},
	{Name: "gdi_line", Holds: Citizens, Retention: WhileInUse, LeftOut: "a row keeps a request's place while it waits for GDI's rate limit"},
	{Name: "pdf_backlog", Holds: Nobody, Retention: WhileInUse},
	{Name: "gdi_waits", Holds: Nobody, Retention: WhileInUse},
	{Name: "gdi_failure", Holds: Nobody, Retention: ForGood},
	{Name: "pdf_host_failure", Holds: Nobody, Retention: ForGood},
	{Name: "erased_blobs", Holds: Nobody, Retention: WhileInUse},
	{Name: "last_backup", Holds: Nobody, Retention: ForGood},
	{Name: "restores", Holds: Nobody, Retention: ForGood},
	{Name: "report_chunks", Holds: Nobody, Retention: ForGood},
	{Name: "report_progress", Holds: Nobody, Retention: ForGood},

	// Jobs, which name their work by ID alone, and the schema's version.
	{Name: "jobs", Holds: Nobody, Retention: WhileInUse, Local: true},
	{Name: "goose_db_version", Holds: Nobody, Retention: ForGood, Local: true},
}
