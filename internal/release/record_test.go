//go:build record

package release

import (
	"bytes"
	"encoding/hex"
	"encoding/json"
	"flag"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"
	"unicode/utf8"

	"github.com/gdi-portal/gdi-portal/internal/dbtest"
	"github.com/gdi-portal/gdi-portal/internal/rig"
	"github.com/gdi-portal/gdi-portal/store"
)

var out = flag.String("out", "", "the new directory to record the release in")

var commands = []string{"demo", "serve", "check", "sim", "ledger export", "ledger verify", "migrate", "backup", "version"}

var settings = map[string]string{
	"GDI_URL": "https://gdi.example", "GDI_API_KEY": "a-key", "GDI_RATE_LIMIT": "30",
	"GDI_WEBHOOK_SECRET": "a-secret", "GDI_WEBHOOK_SECRET_PREVIOUS": "the-last-secret", "GDI_CALLBACK_URL": portalURL + "/avisos",
	"PORTAL_API_TOKEN": apiToken, "PORTAL_ADMIN_TOKEN": adminToken, "PORTAL_ADDR": "127.0.0.1:0", "PORTAL_URL": portalURL,
	"PORTAL_DATA_DIR": "./data", "DATABASE_URL": "postgres://portal@db.example/portal", "PORTAL_BLOB_URL": "s3://portal",
	"PORTAL_ARCHIVE": "no", "PORTAL_RESUBMITS": "2", "PORTAL_RETENTION": "30d", "PORTAL_RELAY_ALLOW": "a.example:80,b.example:8443",
	"PORTAL_NAME": "Municipalidad del Sol", "PORTAL_TIMEZONE": "America/Argentina/Salta", "PORTAL_LOG_LEVEL": "warn",
	"PORTAL_LOGIN_URL": "https://sol.example/ingresar", "PORTAL_OPERATOR_EMAIL": "sistemas@sol.example",
	"OIDC_ISSUER": "https://id.example", "OIDC_CLIENT_ID": "portal", "OIDC_CLIENT_SECRET": "a-secret", "OIDC_SCOPES": "openid,email",
	"OIDC_CUIL_CLAIM": "cuil", "SMTP_URL": "smtp://mail.example:587", "SMTP_FROM": "avisos@portal.example",
	"NOTIFICADO_WEBHOOK_SECRET": notificadoSecret,
}

func TestRecordCommandLine(t *testing.T) {
	binary, err := rig.Build(t.Context(), t.TempDir())
	must(t, err)
	recorded := commandLine{Settings: settings, Defaults: defaults()}
	for _, name := range commands {
		c := describe(t, binary, name)
		for i, o := range c.Flags {
			// The help does not list aliases, which are spelt as the setting is.
			alias := "--" + strings.ReplaceAll(strings.ToLower(o.Setting), "_", "-")
			if o.Setting == "" || alias == o.Name {
				continue
			}
			if _, err := help(t, binary, name, o.typed(alias)); err == nil {
				c.Flags[i].Alias = alias
			}
		}
		recorded.Commands = append(recorded.Commands, c)
	}
	for name := range readSettings(t, settings) {
		if settings[name] == "" {
			t.Errorf("add an example of %s to settings", name)
		}
	}
	writeJSON(t, "command-line.json", recorded)
}

func TestRecordDatabase(t *testing.T) {
	dbtest.Each(t, func(t *testing.T, db store.Config) {
		s := newSite(t, db, time.Date(2026, 11, 3, 13, 0, 0, 0, time.UTC))
		s.serve()
		story := play(s)

		name := databaseName(db)
		write(t, name+"/dump.sql", dump(t, db))
		must(t, os.CopyFS(filepath.Join(*out, name, "blobs"), os.DirFS(filepath.Join(db.Dir, "blobs"))))
		writeJSON(t, name+"/story.json", story)
		var replies []reply
		for _, path := range paths(s, story) {
			replies = append(replies, s.get(path))
		}
		writeJSON(t, name+"/replies.json", replies)
		if name == "sqlite" {
			writeJSON(t, "openapi.json", s.get("/api/v1/openapi.json").Body)
		}
	})
}

// paths returns a request for every GET route. Those that can change what the
// others answer come last.
func paths(s *Site, story Story) []string {
	const api = "/api/v1"
	first, signed := story.GDIAtLast.Notices[0], s.filing(story.Filings[filingSigned])
	reader, filer := api+"/citizens/"+story.Reader, api+"/citizens/"+story.Filer
	notice, endpoint := "/notificaciones/"+story.Notices["opened"], api+"/admin/endpoints/"+story.Endpoint
	inCase := "/" + first.Case.ID + "/documentos/" + first.Documents[0].ID
	citizenID := API[struct {
		ID string `json:"citizen_id"`
	}](s, "GET", "/citizens/"+story.Reader, "").ID

	link := API[struct{ URL string }](s, "POST", "/citizens/"+story.Reader+"/notifications/"+story.Notices["opened"]+"/pdf-link", "").URL

	var each []string
	for _, id := range story.Filings {
		each = append(each, api+"/admin/filings/"+id)
	}
	for _, id := range story.Notices {
		each = append(each, reader+"/notifications/"+id)
	}
	slices.Sort(each)
	return slices.Concat([]string{
		api + "/admin/status", "/metrics", "/healthz", "/readyz", api + "/events?limit=500", api + "/events?after=2&limit=1",
		api + "/admin/callbacks?limit=100", api + "/admin/callbacks?status=invalid", api + "/admin/callbacks?status=pending",
		api + "/admin/filings?status=needs_attention", api + "/admin/filings?status=held",
		api + "/admin/endpoints", endpoint, endpoint + "/deliveries?status=pending",
		api + "/notifications", api + "/notifications?opened=true", api + "/notifications?case_number=" + first.Case.Number,
		reader, reader + "/notifications", reader + "/notifications?limit=1",
		api + "/citizens/" + story.Dashed, api + "/citizens/" + strings.ReplaceAll(story.Dashed, "-", "") + "/notifications",
		filer, filer + "/filings", filer + "/filings/" + signed.ID, api + "/documents/" + signed.DocumentID,
		filer + "/notifications/" + story.Notices["opened"], // another citizen's
		api + "/mailings/ntf-77",
	}, each, []string{
		api + "/catalog/document-types", api + "/catalog/document-types/16/fields", api + "/catalog/case-templates",
		reader + "/cases", reader + "/cases/" + first.Case.ID,
		reader + "/notifications/" + story.Notices["acknowledged"] + "/receipt",
		reader + "/notifications/" + story.Notices["opened"] + "/pdf",
		reader + "/cases/" + first.Case.ID + "/documents/" + first.Documents[0].ID + "/pdf?viewer=staff",
		filer + "/documents/" + signed.DocumentID + "/pdf",

		"/", "/ingresar", "/notificaciones", notice, notice + "/pdf", notice + "/constancia", "/tramites",
		"/expedientes", "/expedientes/" + first.Case.ID, "/expedientes" + inCase + "/pdf", story.SignInLink, strings.TrimPrefix(link, portalURL),
		"/admin", "/admin/ingresar", "/admin/callbacks", "/admin/tramites", "/admin/tramites/" + signed.ID,
		"/admin/notificaciones", "/admin/notificaciones/" + citizenID + "/" + story.Notices["opened"] + "/constancia",
		"/admin/destinos", "/admin/destinos/" + story.Endpoint,
	})
}

var (
	sqliteBlob = regexp.MustCompile(`X'([0-9a-f]+)'`)
	// pg_dump's comments, psql's commands, and settings that older servers lack.
	dumpNoise = regexp.MustCompile(`(?m)^(--.*|\\(un)?restrict .*|SET .*;|)\n`)
)

// dump returns the database as SQL, with the bytes that are text written as text.
func dump(t *testing.T, db store.Config) []byte {
	cmd := exec.CommandContext(t.Context(), "sqlite3", filepath.Join(db.Dir, store.SQLiteFile), ".dump")
	if db.URL != "" {
		cmd = exec.CommandContext(t.Context(), "pg_dump", "--inserts", "--no-owner", "--no-privileges", db.URL)
		cmd.Env = append(os.Environ(), "PGOPTIONS=-c bytea_output=escape", "PGTZ=UTC")
	}
	cmd.Stderr = t.Output()
	script, err := cmd.Output()
	must(t, err)
	if db.URL != "" {
		return dumpNoise.ReplaceAll(script, nil)
	}
	return sqliteBlob.ReplaceAllFunc(script, func(literal []byte) []byte {
		text, err := hex.DecodeString(string(literal[2 : len(literal)-1]))
		if err != nil || !utf8.Valid(text) || bytes.ContainsFunc(text, func(r rune) bool { return r < ' ' }) {
			return literal
		}
		return []byte("CAST('" + strings.ReplaceAll(string(text), "'", "''") + "' AS BLOB)")
	})
}

func writeJSON(t *testing.T, name string, v any) {
	var text bytes.Buffer
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "\t")
	must(t, encoder.Encode(v))
	write(t, name, text.Bytes())
}

func write(t *testing.T, name string, content []byte) {
	if *out == "" {
		t.Fatal("-out is required")
	}
	path := filepath.Join(*out, name)
	must(t, os.MkdirAll(filepath.Dir(path), 0o755))
	must(t, os.WriteFile(path, content, 0o644))
}
