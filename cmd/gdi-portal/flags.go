package main

import (
	"os"
	"reflect"
	"slices"
	"strings"

	"github.com/alecthomas/kong"

	"github.com/gdi-portal/gdi-portal/portal"
)

// A command gets the flags of some settings by embedding one of these types.
type (
	serveFlags    struct{}
	databaseFlags struct{}
	addrFlag      struct{}
)

type settingFlags interface{ takes(setting string) bool }

func (serveFlags) takes(string) bool { return true }

func (databaseFlags) takes(setting string) bool {
	return setting == "PORTAL_DATA_DIR" || setting == "DATABASE_URL" || setting == "PORTAL_TOWN"
}

func (addrFlag) takes(setting string) bool { return setting == "PORTAL_ADDR" }

// Help is shown by kong under the command's summary.
func (serveFlags) Help() string {
	var required, optional []string
	for _, s := range portal.Settings() {
		switch {
		case s.Flags != nil:
		case s.Required:
			required = append(required, s.Name)
		default:
			optional = append(optional, s.Name)
		}
	}
	return "Secrets are read from the environment only. Required: " + strings.Join(required, ", ") + ". Optional: " + strings.Join(optional, ", ") + "."
}

// addSettingFlags gives each command the flags of the settings that it takes.
func addSettingFlags(parser *kong.Kong) error {
	all := portal.Settings()
	return kong.Visit(parser.Model, func(visited kong.Visitable, next kong.Next) error {
		if node, ok := visited.(*kong.Node); ok {
			if command, ok := node.Target.Interface().(settingFlags); ok {
				for _, s := range all {
					if s.Flags != nil && command.takes(s.Name) {
						node.Flags = append(node.Flags, flagOf(s))
					}
				}
			}
		}
		return next(nil)
	})
}

// flagOf takes any text. Package portal parses it, and so can name every bad setting at once.
func flagOf(s portal.Setting) *kong.Flag {
	target, envs := reflect.ValueOf(new(string)).Elem(), []string{s.Name}
	flag := &kong.Flag{Aliases: s.Flags[1:], PlaceHolder: s.Placeholder, Envs: envs}
	flag.Value = &kong.Value{
		Flag: flag, Name: s.Flags[0], Help: s.Help, Tag: &kong.Tag{Envs: envs},
		Target: target, DefaultValue: reflect.ValueOf(""), Mapper: kong.NewRegistry().RegisterDefaults().ForValue(target),
	}
	return flag
}

// settings is the environment, with the command's flags laid over it.
func settings(command *kong.Context) portal.Env {
	return func(name string) string {
		for _, flag := range command.Flags() {
			if slices.Contains(flag.Envs, name) {
				return flag.Target.String()
			}
		}
		return os.Getenv(name)
	}
}
