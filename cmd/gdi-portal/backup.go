package main

import (
	"context"
	"os"

	"github.com/gdi-portal/gdi-portal/portal"
)

type backupCommand struct {
	Dir  string `arg:"" help:"A new or empty directory or, with --keep, the one that holds the backups."`
	Keep *int   `placeholder:"N" help:"Make a dated backup under the directory and, once it verifies, remove all but the newest N."`
	databaseFlags
}

func (c backupCommand) Run(ctx context.Context, env portal.Env) error {
	if c.Keep != nil {
		return portal.RotateBackups(ctx, env, c.Dir, *c.Keep, os.Stdout)
	}
	return portal.Backup(ctx, env, c.Dir, os.Stdout)
}

type backupDoneCommand struct{ databaseFlags }

func (backupDoneCommand) Run(ctx context.Context, env portal.Env) error {
	return portal.NoteExternalBackup(ctx, env, os.Stdout)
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
