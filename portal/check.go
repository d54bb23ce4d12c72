package portal

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/coreos/go-oidc/v3/oidc"

	"github.com/gdi-portal/gdi-portal/portal/internal/base/blob"
	"github.com/gdi-portal/gdi-portal/portal/internal/flow/alert"
	"github.com/gdi-portal/gdi-portal/store"
)

// probeTimeout bounds the test of each service but GDI, which has its own.
const probeTimeout = 15 * time.Second

// Check tests serve's settings, the storage and services they name, and the way to and from
// GDI, and writes each finding to out with what to fix. It fails if any test
// does. It works beside a running portal, and creates and migrates nothing.
func Check(ctx context.Context, env Env, out io.Writer) error {
	c := &checker{out: out}
	cfg, bad := env.config(io.Discard)
	for _, setting := range bad {
		c.fail("settings", setting.String())
	}
	if len(bad) == 0 {
		if err := c.run(ctx, cfg); err != nil {
			return err
		}
	}
	if c.failures > 0 {
		return errors.New("the check failed; fix what is marked FAIL and run it again")
	}
	_, err := fmt.Fprintln(out, "\nEvery test passed.")
	return err
}

type checker struct {
	cfg      Config
	out      io.Writer
	failures int
}

func (c *checker) pass(topic, text string) { c.print("ok", topic, text) }
func (c *checker) warn(topic, text string) { c.print("warn", topic, text) }

func (c *checker) fail(topic, text string) {
	c.failures++
	c.print("FAIL", topic, text)
}

func (c *checker) print(verdict, topic, text string) {
	fmt.Fprintf(c.out, "%-4s  %-9s %s\n", verdict, topic, text)
}

// conclude passes with text if err is nil, and else fails with advice.
func (c *checker) conclude(topic string, err error, text, advice string) {
	if err != nil {
		c.fail(topic, fmt.Sprintf("%v. %s", err, advice))
	} else {
		c.pass(topic, text)
	}
}

func (c *checker) run(ctx context.Context, cfg Config) (err error) {
	if c.cfg, err = cfg.resolved(); err != nil {
		return err
	}
	c.settings()

	// An empty database tells this build's schema, and keeps GDI's budget when
	// the real one cannot.
	dir, err := os.MkdirTemp("", "gdi-portal-check-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	scratch, err := openMigrated(ctx, store.Config{Dir: dir})
	if err != nil {
		return err
	}
	defer scratch.Close()
	schema, err := schemaVersion(ctx, scratch)
	if err != nil {
		return err
	}

	c.encoding(ctx)
	db, current := c.database(ctx, schema)
	if db != nil {
		defer db.Close()
	}
	if !current {
		db = scratch
	}
	c.blobs(ctx)
	c.login(ctx)
	c.mail(ctx)
	return c.gdi(ctx, db, current)
}

func (c *checker) settings() {
	c.pass("settings", "All are well formed.")
	for _, s := range [][2]string{{"GDI_URL", c.cfg.GDIURL}, {"PORTAL_URL", c.cfg.URL}, {"GDI_CALLBACK_URL", c.cfg.GDICallbackURL}} {
		switch u := webURL(s[1]); {
		case u == nil:
		case strings.EqualFold(u.Hostname(), "localhost") || net.ParseIP(u.Hostname()).IsLoopback():
			c.warn("settings", s[0]+" is on loopback, which suits only the simulator.")
		case u.Scheme == "http":
			c.warn("settings", s[0]+" is plain http; outside a trial, use https.")
		}
	}
	if c.cfg.AdminToken == "" {
		c.warn("settings", "PORTAL_ADMIN_TOKEN is not set, so there is no console and there are no metrics.")
	}
}

// encoding fails on a PostgreSQL database that is not UTF-8, in use or still empty.
func (c *checker) encoding(ctx context.Context) {
	if c.cfg.DatabaseURL == "" {
		return
	}
	ctx, cancel := context.WithTimeout(ctx, probeTimeout)
	defer cancel()
	db, err := store.Open(ctx, store.Config{URL: c.cfg.DatabaseURL})
	if err != nil {
		return // the test of the database says why
	}
	defer db.Close()
	if db.Encoding() != store.UTF8 {
		c.fail("encoding", "The database is "+db.Encoding()+", not UTF-8, so a notice with a dash or curly quotes may be refused. "+
			"Stop the portal; run pg_dump --encoding=UTF8 --format=custom, createdb --encoding=UTF8 --locale=C.UTF-8 --template=template0, and pg_restore into the new database; "+
			"point DATABASE_URL at it; then replay the invalid callbacks in the console.")
	}
}

// database returns the database if it opens, and whether it can be used as it is.
func (c *checker) database(ctx context.Context, schema int) (db *store.DB, current bool) {
	const topic = "database"
	ctx, cancel := context.WithTimeout(ctx, probeTimeout)
	defer cancel()
	db, err := openExisting(ctx, c.cfg)
	if errors.Is(err, errNoDatabase) {
		c.warn(topic, "There is none yet "+c.cfg.databasePlace()+"; serve will create it.")
		return nil, false
	}
	var version int
	if err == nil {
		version, err = schemaVersion(ctx, db)
	}
	if err == nil {
		err = probeDatabase(ctx, db)
	}
	switch {
	case err != nil:
		c.fail(topic, fmt.Sprintf("%v. The portal must be able to write to the database %s.", err, c.cfg.databasePlace()))
	case version > schema:
		c.fail(topic, fmt.Sprintf("It has schema %d and this build knows only %d. Run the later build.", version, schema))
	case version < schema:
		c.warn(topic, fmt.Sprintf("It has schema %d; serve or migrate will bring it to %d.", version, schema))
	default:
		c.pass(topic, "The database "+c.cfg.databasePlace()+" can be written, and is up to date.")
	}
	return db, err == nil && version == schema
}

// probeDatabase commits a change and its undoing. SQLite would not touch the
// disk for an update that changed nothing.
func probeDatabase(ctx context.Context, db *store.DB) error {
	return db.Write(ctx, func(tx *store.Tx) error {
		for range 2 {
			if _, err := tx.Exec(ctx, `UPDATE goose_db_version SET is_applied = NOT is_applied WHERE version_id = 0`); err != nil {
				return err
			}
		}
		return nil
	})
}

func (c *checker) blobs(ctx context.Context) {
	const advice = "The portal's user must be able to write in PORTAL_DATA_DIR."
	dir := filepath.Join(c.cfg.DataDir, blobDir)
	if c.cfg.BlobURL == "" && exists(dir) {
		c.conclude("blobs", probeBlobs(ctx, "", dir), "A file was stored in "+dir+", read and erased.", advice)
		return
	}
	c.conclude("directory", probeDirectory(c.cfg.DataDir), "Files can be created in "+c.cfg.DataDir+".", advice)
	if c.cfg.BlobURL != "" {
		c.conclude("blobs", probeBlobs(ctx, c.cfg.BlobURL, ""), "A file was stored in the bucket, read and erased.", "Check PORTAL_BLOB_URL and its credentials.")
	}
}

func probeBlobs(ctx context.Context, url, dir string) error {
	ctx, cancel := context.WithTimeout(ctx, probeTimeout)
	defer cancel()
	blobs, err := blob.Open(ctx, url, dir)
	if err != nil {
		return err
	}
	defer blobs.Close()
	key := "check-" + store.NewID(time.Now())
	if err := blobs.Put(ctx, key, strings.NewReader(key), int64(len(key))); err != nil {
		return err
	}
	object, err := blobs.Get(ctx, key)
	if err == nil {
		_, err = io.Copy(io.Discard, object)
		err = errors.Join(err, object.Close())
	}
	return errors.Join(err, blobs.Delete(ctx, key))
}

// probeDirectory writes in dir or, if it is yet to be made, where it would be.
func probeDirectory(dir string) error {
	for !exists(dir) && dir != filepath.Dir(dir) {
		dir = filepath.Dir(dir)
	}
	file, err := os.CreateTemp(dir, ".check-")
	if err != nil {
		return err
	}
	return errors.Join(file.Close(), os.Remove(file.Name()))
}

func (c *checker) login(ctx context.Context) {
	if c.cfg.OIDCIssuer == "" {
		return
	}
	ctx, cancel := context.WithTimeout(ctx, probeTimeout)
	defer cancel()
	_, err := oidc.NewProvider(ctx, c.cfg.OIDCIssuer)
	c.conclude("login", err, "The OpenID Connect provider answers.", "Check OIDC_ISSUER, which must be spelt exactly as the provider does.")
}

func (c *checker) mail(ctx context.Context) {
	if c.cfg.SMTPURL == "" {
		return
	}
	ctx, cancel := context.WithTimeout(ctx, probeTimeout)
	defer cancel()
	c.conclude("mail", alert.Probe(ctx, c.cfg.SMTPURL, c.cfg.URL), "The SMTP server lets the portal in. No message was sent.",
		"Check SMTP_URL: its host and port, smtp:// or smtps://, and its user and password (535 means that they are wrong).")
}
