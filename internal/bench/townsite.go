package main

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"log"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"time"

	"github.com/pquerna/otp/totp"

	"github.com/gdi-portal/gdi-portal/internal/rig"
	"github.com/gdi-portal/gdi-portal/store"
)

// withTown calls use while a portal serves a town of that many notices, and has nothing left to do.
func (b *bench) withTown(ctx context.Context, notices int, use func(*town) error) error {
	serve := func(site rig.Site) error {
		if err := fillTown(ctx, site, notices); err != nil {
			return err
		}
		db, err := openStore(ctx, site)
		if err != nil {
			return err
		}
		defer db.Close()
		return withServer(ctx, site, rig.Site.Replica, func(portal *rig.Server) error {
			t := &town{portal: portal}
			log.Printf("lists: waiting for the town of %d to come to rest", notices)
			if err := errors.Join(awaitRest(ctx, db), t.takeSamples(ctx, db), t.weigh(ctx, db)); err != nil {
				return err
			}
			if err := t.signIn(ctx, site); err != nil {
				return err
			}
			return use(t)
		})
	}
	if b.kept == "" {
		return b.withSite(ctx, serve)
	}
	site, err := b.keptSite(ctx, notices)
	if err != nil {
		return err
	}
	return serve(site)
}

// keptSite returns a site under -keep. A file there names its PostgreSQL database.
func (b *bench) keptSite(ctx context.Context, notices int) (rig.Site, error) {
	site := rig.Site{Binary: b.binary, Dir: filepath.Join(b.kept, fmt.Sprint("sqlite-", notices)), GDIURL: b.gdiURL}
	if b.databaseURL != "" {
		site.Dir = filepath.Join(b.kept, fmt.Sprint("postgres-", notices))
	}
	file := filepath.Join(site.Dir, "database-url")
	kept, err := os.ReadFile(file)
	if site.DatabaseURL = strings.TrimSpace(string(kept)); !errors.Is(err, os.ErrNotExist) {
		return site, err
	}
	if err := os.MkdirAll(site.Dir, 0o700); err != nil {
		return site, err
	}
	if site.DatabaseURL, _, err = rig.CreateDatabase(ctx, b.databaseURL); err != nil {
		return site, err
	}
	return site, os.WriteFile(file, []byte(site.DatabaseURL), 0o600)
}

// awaitRest waits for the indexes that the portal keeps in the background.
func awaitRest(ctx context.Context, db *store.DB) error {
	return rig.Await(ctx, 20*time.Minute, "the town to be indexed", func(ctx context.Context) (done bool, err error) {
		rig.Sleep(ctx, time.Second) // these queries are not free
		err = db.Get(ctx, &done, `
			SELECT NOT EXISTS (SELECT 1 FROM citizens WHERE NOT indexed)
			   AND NOT EXISTS (SELECT 1 FROM filings WHERE indexed_numbers <> official_number || ' ' || case_number)
			   AND EXISTS (SELECT 1 FROM ledger_cursors, ledger_head WHERE name = 'numbers' AND ledger_head.seq - ledger_cursors.seq < 10)`)
		return done, err
	})
}

// takeSamples picks signed filings from all over the town's first year, each with a notice of the same case.
func (t *town) takeSamples(ctx context.Context, db *store.DB) error {
	var since time.Time
	if err := db.Get(ctx, &since, `SELECT available_at FROM notices ORDER BY id LIMIT 1`); err != nil {
		return err
	}
	const month = 30 * 24 * time.Hour
	day := func(after time.Duration) string { return since.Add(after).Format(time.DateOnly) }
	for i := range time.Duration(sampledCases) {
		var s struct{ UUID, CUIL, Expediente, Number, Filing string }
		err := db.Get(ctx, &s, `
			SELECT gdi_id AS uuid, country_id AS cuil, f.case_number AS expediente, n.official_number AS number, f.official_number AS filing
			FROM (SELECT * FROM filings WHERE id > $1 AND status = 'signed' ORDER BY id LIMIT 1) AS f
			JOIN citizens c ON c.id = f.citizen_id JOIN notices n ON n.citizen_id = f.citizen_id AND n.case_id = f.case_id LIMIT 1`,
			store.NewID(since.Add(month+townAge/2/sampledCases*i)))
		if err != nil {
			return err
		}
		t.samples = append(t.samples, strings.NewReplacer(
			"{uuid}", s.UUID, "{cuil}", s.CUIL, "{case}", s.Expediente, "{number}", s.Number, "{filing}", s.Filing,
			"{serial}", strings.Split(s.Number, "-")[2], "{deep}", store.NewID(since.Add(townAge/4)),
			"{year}", day(townAge/2), "{month}", day(townAge/2+month), "{today}", day(townAge)))
	}
	return nil
}

func (t *town) weigh(ctx context.Context, db *store.DB) error {
	if db.Postgres() {
		return db.Get(ctx, &t.bytes, `SELECT pg_database_size(current_database())`)
	}
	return db.Get(ctx, &t.bytes, `SELECT page_count * page_size FROM pragma_page_count, pragma_page_size`)
}

// signIn gets a token for the API's staff routes, and sessions for the console and for one citizen.
func (t *town) signIn(ctx context.Context, site rig.Site) error {
	secret, err := site.Command(ctx, "token", "create", "bench "+store.NewID(time.Now()), "--scope", "admin").Output()
	if err != nil {
		return fmt.Errorf("create a token: %w", err)
	}
	bearer := http.Header{"Authorization": {"Bearer " + strings.TrimSpace(string(secret))}}
	t.headers = map[string]http.Header{"/api/v1/admin": bearer, "/metrics": {"Authorization": {"Bearer " + rig.AdminToken}}, "/api/v1": nil}
	if t.headers["/admin"], err = enrol(ctx, site, t.portal); err != nil {
		return fmt.Errorf("enrol a member of staff: %w", err)
	}
	link, err := makeLink(ctx, t.portal, t.samples[0].Replace("/api/v1/citizens/{uuid}/sign-in-link"))
	if err != nil {
		return err
	}
	t.headers["/"], err = signIn(ctx, t.portal, link, "")
	return err
}

// enrol returns the session of a member of staff who has every role.
func enrol(ctx context.Context, site rig.Site, portal *rig.Server) (http.Header, error) {
	printed, err := site.Command(ctx, "staff", "invite", "prueba@example.org", "--name", "Prueba", "--role", "desk,legal,operator,admin").Output()
	if err != nil {
		return nil, err
	}
	invitation := string(regexp.MustCompile(`/admin/\S+`).Find(printed))
	_, page, err := browser{portal: portal, header: http.Header{}}.send(ctx, "GET "+invitation, "", nil, http.StatusOK)
	if err != nil {
		return nil, err
	}
	factor := bytes.TrimPrefix(regexp.MustCompile(`secret=\w+`).Find(page), []byte("secret="))
	code, err := totp.GenerateCode(string(factor), time.Now())
	if err != nil {
		return nil, err
	}
	return signIn(ctx, portal, invitation, url.Values{"password": {"una frase de varias palabras"}, "code": {code}}.Encode())
}
