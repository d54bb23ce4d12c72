package main

import (
	"context"
	"os"

	"github.com/gdi-portal/gdi-portal/portal"
)

type recoverCommand struct {
	Dir string `arg:"" help:"The directory that restore set aside, or another newer one of this town. It is only read."`
}

func (recoverCommand) takes(setting string) bool {
	return databaseFlags{}.takes(setting) || setting == "PORTAL_BLOB_URL" || setting == "PORTAL_URL"
}

func (c recoverCommand) Run(ctx context.Context, env portal.Env) error {
	return portal.Recover(ctx, env, c.Dir, os.Stdout)
}
