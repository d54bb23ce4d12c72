package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"runtime/debug"

	"github.com/gdi-portal/gdi-portal/portal"
)

type commands struct {
	Demo   demoCommand  `cmd:"" help:"Show the portal with a simulated GDI and sample data. Nothing to configure."`
	Serve  serveCommand `cmd:"" help:"Run the portal."`
	Check  checkCommand `cmd:"" help:"Test serve's settings, its storage and the way to and from GDI."`
	Sim    simCommand   `cmd:"" help:"Run a simulated GDI, to develop a portal against."`
	Ledger struct {
		databaseFlags
		Export exportCommand `cmd:"" help:"Write every event to standard output, one a line."`
		Verify verifyCommand `cmd:"" help:"Check the database or an export, and print the head reached."`
	} `cmd:"" help:"Export or verify the record of events."`
	Evidence   evidenceCommands  `cmd:"" help:"Verify an evidence package."`
	Staff      staffCommands     `cmd:"" help:"Let a member of staff into the console."`
	Token      tokenCommands     `cmd:"" help:"Give a program a token for the API."`
	Migrate    migrateCommand    `cmd:"" help:"Create the database or bring it up to date, as serve does on start."`
	Backup     backupCommand     `cmd:"" help:"Copy the database and the blobs to a new directory, while serving."`
	BackupDone backupDoneCommand `cmd:"" help:"Record that a backup has just been made by other means."`
	Restore    restoreCommand    `cmd:"" help:"Verify a backup and put it in the place of the data, which is set aside."`
	Recover    recoverCommand    `cmd:"" help:"Merge in what a newer data directory of this town knows, after a restore."`
	Move       moveCommand       `cmd:"" help:"Take a stopped town from SQLite to the empty DATABASE_URL."`
	Town       townCommands      `cmd:"" help:"Correct a mistyped PORTAL_TOWN."`
	Version    versionCommand    `cmd:"" help:"Print the version and the commit."`
}

type demoCommand struct{ addrFlag }

func (demoCommand) Run(ctx context.Context, env portal.Env) error {
	return portal.Demo(ctx, env, os.Stdout)
}

type serveCommand struct{ serveFlags }

func (serveCommand) Run(ctx context.Context, env portal.Env) error {
	if os.Getenv("GOGC") == "" {
		keepHeapRoom()
	}
	return portal.Serve(ctx, env, os.Stderr)
}

type checkCommand struct{ serveFlags }

func (checkCommand) Run(ctx context.Context, env portal.Env) error {
	return portal.Check(ctx, env, os.Stdout)
}

type exportCommand struct{}

func (exportCommand) Run(ctx context.Context, env portal.Env) error {
	return portal.ExportLedger(ctx, env, os.Stdout)
}

type verifyCommand struct {
	File *os.File `arg:"" optional:"" help:"An export, or - for standard input. Default: the database."`
	Head *string  `placeholder:"SEQ:HASH" help:"A head kept elsewhere, which the chain must pass through."`
}

func (c verifyCommand) Run(ctx context.Context, env portal.Env) error {
	var export io.Reader
	if c.File != nil {
		defer c.File.Close()
		export = c.File
	}
	var head string
	if c.Head != nil {
		// A script that lost its head must not be told that the chain passes through it.
		if head = *c.Head; head == "" {
			return errors.New("--head is empty; it takes SEQ:HASH")
		}
	}
	return portal.VerifyLedger(ctx, env, export, head, os.Stdout)
}

type migrateCommand struct{ databaseFlags }

func (migrateCommand) Run(ctx context.Context, env portal.Env) error {
	return portal.Migrate(ctx, env, os.Stdout)
}

type versionCommand struct{}

func (versionCommand) Run() error {
	build, ok := debug.ReadBuildInfo()
	if !ok {
		return errors.New("this binary was built without module information")
	}
	commit := "unknown"
	for _, setting := range build.Settings {
		if setting.Key == "vcs.revision" {
			commit = setting.Value
		}
	}
	_, err := fmt.Printf("gdi-portal %s, commit %s, %s\n", build.Main.Version, commit, build.GoVersion)
	return err
}
