package main

import (
	"context"
	"errors"
	"os"

	"github.com/gdi-portal/gdi-portal/portal"
)

type backupCommand struct {
	Dir      string `arg:"" optional:"" help:"A new or empty directory or, with --keep, the one that holds the backups."`
	Keep     *int   `placeholder:"N" help:"Make a dated backup under the directory and, once it verifies, remove all but the newest N."`
	External bool   `help:"Copy nothing: record that a backup has just been made by other means."`
	databaseFlags
}

// Validate is called by kong.
func (c backupCommand) Validate() error {
	switch {
	case c.External && (c.Dir != "" || c.Keep != nil):
		return errors.New("--external copies nothing, so it takes no directory and no --keep")
	case !c.External && c.Dir == "":
		return errors.New(`expected "<dir>"`)
	}
	return nil
}

func (c backupCommand) Run(ctx context.Context, env portal.Env) error {
	switch {
	case c.External:
		return portal.NoteExternalBackup(ctx, env, os.Stdout)
	case c.Keep != nil:
		return portal.RotateBackups(ctx, env, c.Dir, *c.Keep, os.Stdout)
	}
	return portal.Backup(ctx, env, c.Dir, os.Stdout)
}

type restoreCommand struct {
	Dir          string `arg:"" help:"The backup. It is left as it is."`
	VerifyOnly   bool   `help:"Verify the backup and change nothing. The portal may be serving."`
	SkipBadBlobs bool   `help:"Go on without the PDFs and attachments that are missing or damaged."`
}

func (restoreCommand) takes(setting string) bool {
	return databaseFlags{}.takes(setting) || setting == "PORTAL_BLOB_URL"
}

func (c restoreCommand) Run(ctx context.Context, env portal.Env) error {
	return portal.Restore(ctx, env, c.Dir, portal.RestoreOptions{VerifyOnly: c.VerifyOnly, SkipBadBlobs: c.SkipBadBlobs}, os.Stdout)
}
