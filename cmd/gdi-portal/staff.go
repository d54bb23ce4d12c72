package main

import (
	"context"
	"os"
	"time"

	"github.com/gdi-portal/gdi-portal/portal"
)

type staffCommands struct {
	Invite inviteCommand `cmd:"" help:"Print an invitation link. An existing account is reset and enabled."`
}

type inviteCommand struct {
	Email string   `arg:"" help:"The address that they sign in with."`
	Name  string   `help:"Their full name. Left out, an existing account keeps its own."`
	Role  []string `help:"desk, legal, operator or admin; repeat it for several. Left out, an existing account keeps its own."`
}

// takes includes the settings from which the link is made.
func (inviteCommand) takes(setting string) bool {
	return databaseFlags{}.takes(setting) || addrFlag{}.takes(setting) || setting == "PORTAL_URL"
}

func (c inviteCommand) Run(ctx context.Context, env portal.Env) error {
	return portal.InviteStaff(ctx, env, c.Email, c.Name, c.Role, os.Stdout)
}

type tokenCommands struct {
	Create createTokenCommand `cmd:"" help:"Print a new token, which is not shown again."`
}

type createTokenCommand struct {
	Name      string     `arg:"" help:"The program that will use it. Citizens see this name in their activity."`
	Scope     []string   `required:"" help:"citizens, read, events, metrics or admin; repeat it for several."`
	ExpiresAt *time.Time `placeholder:"TIME" help:"Such as 2030-01-31T00:00:00-03:00. Default: never."`
	databaseFlags
}

func (c createTokenCommand) Run(ctx context.Context, env portal.Env) error {
	return portal.CreateToken(ctx, env, c.Name, c.Scope, c.ExpiresAt, os.Stdout)
}
