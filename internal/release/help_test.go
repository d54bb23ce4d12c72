package release

import (
	"fmt"
	"io"
	"os/exec"
	"reflect"
	"regexp"
	"strings"
	"testing"

	"github.com/gdi-portal/gdi-portal/portal"
)

var (
	helpArgument = regexp.MustCompile(`\[?<\w+>\]?`)
	helpFlag     = regexp.MustCompile(`^(--[\w-]+)(?:="?([^\s"]+))?`)
	helpFlagLine = regexp.MustCompile(`(?m)^ {2,6}--`)
	helpSetting  = regexp.MustCompile(`\(\$(\w+)\)`)
)

// help runs a command with --help, which fails on a flag that is unknown or
// cannot take its value.
func help(t *testing.T, binary, name string, flags ...string) (string, error) {
	args := append(append(strings.Fields(name), flags...), "--help")
	out, err := exec.CommandContext(t.Context(), binary, args...).CombinedOutput()
	return string(out), err
}

// describe reads a command's arguments and flags from its help.
func describe(t *testing.T, binary, name string) command {
	t.Helper()
	text, err := help(t, binary, name)
	usage, _, _ := strings.Cut(text, "\n")
	if err != nil || !strings.HasPrefix(usage, "Usage: gdi-portal "+name) {
		t.Fatalf("%s is not a command: %v: %s", name, err, text)
	}
	c := command{Name: name, Arguments: helpArgument.FindAllString(usage, -1)}
	for _, entry := range helpFlagLine.Split(text, -1)[1:] {
		match := helpFlag.FindStringSubmatch("--" + entry)
		flag := option{Name: match[1], Example: match[2]}
		if setting := helpSetting.FindStringSubmatch(entry); setting != nil {
			flag.Setting = setting[1]
		}
		c.Flags = append(c.Flags, flag)
	}
	return c
}

// typed returns the flag under the given spelling, with its example.
func (o option) typed(spelling string) string {
	if o.Example == "" {
		return spelling
	}
	return spelling + "=" + o.Example
}

// readSettings gives the values to serve, which must find no fault with them,
// and returns the names that it asked for. GDI_URL is withheld, so that it
// stops before it opens or calls anything.
func readSettings(t *testing.T, values map[string]string) map[string]bool {
	t.Helper()
	asked := map[string]bool{}
	err := portal.Serve(t.Context(), func(name string) string {
		if asked[name] = true; name == "GDI_URL" {
			return ""
		}
		return values[name]
	}, io.Discard)
	if lines := strings.Split(fmt.Sprint(err), "\n"); len(lines) != 2 || !strings.Contains(lines[1], "GDI_URL") {
		t.Errorf("serve should miss GDI_URL and accept the rest, but says: %v", err)
	}
	return asked
}

func defaults() map[string]string {
	set := map[string]string{}
	for field, value := range reflect.ValueOf(portal.DefaultConfig()).Fields() {
		if !value.IsZero() {
			set[field.Name] = fmt.Sprint(value)
		}
	}
	return set
}
