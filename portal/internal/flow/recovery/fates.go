package recovery

import (
	"context"

	"github.com/gdi-portal/gdi-portal/portal/internal/base/actor"
	"github.com/gdi-portal/gdi-portal/portal/internal/base/ledger"
	"github.com/gdi-portal/gdi-portal/store"
)

// fate is what a recovery does with a table. Unless it is left or apart, it is
// merged: each row that only the other database has is added.
type fate struct {
	// left is the reason why nothing of it is brought back.
	left string
	// apart names the step that sees to it, outside the merge.
	apart string

	// key is the primary key. A table of one row has none.
	key []string
	// rule makes one row of two that differ. Without it the live row stays.
	rule rule
	// only, if set, picks the other's rows to merge, and adapt changes each of them first.
	only  func(r row, common int64) bool
	adapt func(pair)
	// changed follows up a change to some columns of a live row.
	changed func(ctx context.Context, tx *store.Tx, r row, columns []string) error

	// subject is the column by which own acts are found. If parent is set, it also
	// holds the ID of a row there.
	subject, parent string
	// deliberate is set for a table whose rows are deleted on purpose. It then comes to have
	// just the other's rows, but where one of these own acts made it differ.
	deliberate []string
	// beforeRemoval are statements that take the key of a row about to be deleted.
	beforeRemoval []string

	// blobHash is a query on the other database, from a row's key to its blob's SHA-256.
	blobHash string
	// ifTaken explains a row that a unique key keeps out, and ifKept one that its rule passes over.
	ifTaken, ifKept string
}

func (f fate) merged() bool { return f.left == "" && f.apart == "" }

const (
	endsSessions = "a restore ends every session and sign-in link"
	derived      = "it is worked out again from other tables"
	passing      = "it describes the last minutes, and the portal soon finds out again"
)

// mergedFollowers are the followers of the ledger whose work is in tables that are
// merged. Any other reads the recovered events as new.
var mergedFollowers = []string{mailFollower, "archive"}

const mailFollower = "alerts"

var byID = []string{"id"}

// fates has every table that is not local to one database. A test fails on one that it lacks.
var fates = map[string]fate{
	"citizens":       {key: byID, subject: "id", adapt: adaptCitizen, rule: mergeCitizen},
	"citizen_words":  {left: derived},
	"former_ids":     {key: []string{"former"}},
	"email_requests": {key: []string{"hash"}, rule: keepLive.earliest("closed_at")},
	"tokens":         {left: endsSessions},
	"sign_in_links":  {left: endsSessions},
	"mandates":       {key: byID, rule: keepLive.earliest("ended_at").earliest("first_used_at")},

	"notices":    {key: byID, subject: "id", rule: mergeNotice},
	"callbacks":  {key: byID, rule: mergeCallback},
	"pdf_access": {key: []string{"citizen_id", "case_id", "document_id"}, rule: newest("answered_at")},
	"pdf_copies": {key: []string{"document_id"}, rule: newest("archived_at"), blobHash: `SELECT sha256 FROM pdf_copies WHERE document_id = $1`},

	"filings": {key: byID, subject: "id", adapt: adaptFiling, rule: mergeFiling},
	"filing_bodies": {
		key: []string{"filing_id"}, subject: "filing_id", parent: "filings", deliberate: []string{needsContent},
		beforeRemoval: []string{noteErasedBlob("filing_bodies", "filing_id")}, blobHash: `SELECT content_sha256 FROM filings WHERE id = $1`,
	},
	"filing_attempts":    {key: []string{"filing_id", "number"}, subject: "filing_id", parent: "filings", rule: mergeAttempt},
	"filing_resolutions": {key: byID, subject: "filing_id", parent: "filings"},
	"signatures":         {key: []string{"document_id"}, rule: mergeSignature},

	"drafts": {key: byID, subject: "id", deliberate: []string{touched}, rule: mergeDraft},
	"draft_files": {
		key: byID, subject: "draft_id", parent: "drafts", deliberate: []string{touched},
		beforeRemoval: []string{noteErasedBlob("draft_files", "id")},
	},

	"alerts":         {key: byID, rule: furthest("status", "gathering", "sending", "none", "failed", "sent")},
	"alert_items":    {key: []string{"alert_id", "type", "subject", "citizen_id"}, subject: "alert_id", parent: "alerts"},
	"warnings":       {key: byID, subject: "id", deliberate: []string{touched}},
	"alert_state":    {rule: keepLive.filled("on_since")},
	"mailing_events": {key: byID},

	"ledger_events":  {apart: "takeEvents"},
	"ledger_head":    {apart: "takeEvents"},
	"ledger_cursors": {apart: "takeEvents"},
	"ledger_skips":   {key: []string{"name", "after_seq"}, only: upToCommon("last_seq")},
	"audit_log":      {key: byID},

	"seal_key":          {key: byID},
	"receipt_key":       {key: byID, rule: keyInUse, ifKept: "each database made its own, so the codes on the other's receipts will not be found"},
	"seal_certificates": {key: []string{"sha256"}},
	"seals":             {apart: "takeSeals"},
	"seal_failures":     {left: passing},

	"notice_rules": {
		key: byID, subject: "id", deliberate: []string{ledger.RuleRecorded, ledger.RuleWithdrawn},
		ifTaken: "a rule with the same first day was recorded after the restore",
	},
	"calendar_days":      {key: []string{"day"}, subject: "day", deliberate: []string{ledger.CalendarChanged}, rule: unlessOwn(ledger.CalendarChanged)},
	"calendar_confirmed": {key: []string{"year"}},
	"law_version":        {left: "it only tells replicas to read the law again, and mend raises it"},

	"staff": {
		key: byID, subject: "id", rule: mergeMember, changed: endStaffSessions,
		ifTaken: "their address was invited again after the restore",
	},
	"staff_sessions":   {left: endsSessions},
	"staff_browsers":   {left: "a browser is remembered again at its next sign-in"},
	"api_tokens":       {key: byID, rule: keepLive.earliest("revoked_at").latest("last_used_at")},
	"sign_in_failures": {left: passing},
	"sent_forms":       {left: endsSessions},

	"endpoints": {
		key: byID, subject: "id", adapt: adaptEndpoint, rule: mergeEndpoint,
		deliberate:    []string{touched, string(actor.CreateEndpoint), string(actor.DeleteEndpoint)},
		beforeRemoval: []string{`DELETE FROM deliveries WHERE endpoint_id = $1`},
	},
	"deliveries":        {key: byID, subject: "endpoint_id", parent: "endpoints", only: upToCommon("seq"), rule: mergeDelivery},
	"delivery_attempts": {key: []string{"delivery_id", "id"}, subject: "delivery_id", parent: "deliveries"},

	"procedures": {
		key: []string{"slug"}, subject: "slug", deliberate: []string{string(actor.SaveProcedure), string(actor.DeleteProcedure)},
		rule: unlessOwn(string(actor.SaveProcedure)),
	},
	"procedure_versions": {key: byID},

	"town":              {rule: keepLive.filled("acronym")},
	"municipality":      {rule: takeOther.filled("name")},
	"callback_refusals": {key: []string{"source", "cause"}, rule: newest("last_at")},
	"intake_heartbeat":  {rule: newest("at")},
	"intake_gaps":       {key: []string{"began_at"}, rule: keepLive.earliest("ended_at").earliest("dismissed_at")},
	"intake_last_test":  {rule: keepLive.filled("result")},
	"last_backup":       {left: "it describes this data directory"},
	"restores":          {apart: "noteRecovered"},
	"report_chunks":     {left: derived},
	"report_progress":   {left: derived},
	"gdi_slots":         {left: passing},
	"gdi_line":          {left: "a recovered job takes its place in line anew"},
	"pdf_backlog":       {left: derived},
	"fragments":         {left: derived},
	"gdi_waits":         {left: passing},
	"gdi_failure":       {key: byID, rule: newest("at")},
	"pdf_host_failure":  {key: byID, rule: newest("at")},
	"erased_blobs":      {left: "the erasures themselves are applied again"},
}

// upToCommon picks the rows about an event that has the same seq in both ledgers.
func upToCommon(column string) func(row, int64) bool {
	return func(r row, common int64) bool { return r.number(column) <= common }
}

// noteErasedBlob has the portal delete a row's blob when it next runs.
func noteErasedBlob(table, key string) string {
	return `INSERT INTO erased_blobs SELECT blob_key FROM ` + table + ` WHERE ` + key + ` = $1 AND blob_key IS NOT NULL ON CONFLICT DO NOTHING`
}
