package release

import (
	"cmp"
	"io/fs"
	"slices"
	"testing"

	"github.com/gdi-portal/gdi-portal/internal/rig"
)

func TestCommandsKeepTheirFlags(t *testing.T) {
	eachRelease(t, func(t *testing.T, _ string, fixture fs.FS) {
		binary, err := rig.Build(t.Context(), t.TempDir())
		must(t, err)
		for _, then := range readJSON[commandLine](t, fixture, "command-line.json").Commands {
			now := describe(t, binary, then.Name)
			equal(t, "the arguments of "+then.Name, now.Arguments, then.Arguments)
			var names, aliases []string
			for _, flag := range then.Flags {
				if !slices.ContainsFunc(now.Flags, func(o option) bool {
					return o.Name == flag.Name && (flag.Setting == "" || o.Setting == flag.Setting) && (o.Example == "") == (flag.Example == "")
				}) {
					t.Errorf("%s has lost %+v", then.Name, flag)
				}
				names, aliases = append(names, flag.typed(flag.Name)), append(aliases, flag.typed(cmp.Or(flag.Alias, flag.Name)))
			}
			for _, flags := range [][]string{names, aliases} {
				if text, err := help(t, binary, then.Name, flags...); err != nil {
					t.Errorf("%s refuses its flags: %s", then.Name, text)
				}
			}
		}
	})
}

func TestSettingsAreStillRead(t *testing.T) {
	eachRelease(t, func(t *testing.T, _ string, fixture fs.FS) {
		then := readJSON[commandLine](t, fixture, "command-line.json")
		asked, now := readSettings(t, then.Settings), defaults()
		for name := range then.Settings {
			if !asked[name] {
				t.Errorf("%s is no longer read", name)
			}
		}
		for field, value := range then.Defaults {
			equal(t, "the default of "+field, now[field], value)
		}
	})
}
