package main

import (
	"context"
	"os"

	"github.com/gdi-portal/gdi-portal/portal"
)

type moveCommand struct{}

func (moveCommand) takes(setting string) bool {
	return databaseFlags{}.takes(setting) || setting == "PORTAL_BLOB_URL"
}

func (moveCommand) Run(ctx context.Context, env portal.Env) error {
	return portal.Move(ctx, env, os.Stdout)
}

type townCommands struct {
	Rename renameTownCommand `cmd:"" help:"Correct the acronym that the database recorded."`
}

type renameTownCommand struct {
	Old string `arg:"" help:"The acronym that it has."`
	New string `arg:"" help:"The right one."`
	databaseFlags
}

func (c renameTownCommand) Run(ctx context.Context, env portal.Env) error {
	return portal.RenameTown(ctx, env, c.Old, c.New, os.Stdout)
}
