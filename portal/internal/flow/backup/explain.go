package backup

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/gdi-portal/gdi-portal/portal/internal/flow/upkeep"
)

const goneBackInTime = `
The portal is now as it was at the backup. It lacks the notices, openings and filings that came later,
and it revives what was revoked or erased since: tokens, mandates, disabled staff and personal data.
Every session has ended, citizens' and staff's, and so has every unused sign-in link and invitation.
`

// explain tells the operator where things stand after a restore, and what to run next.
func (r *restorer) explain(ctx context.Context) {
	say := func(format string, args ...any) { fmt.Fprintf(r.out, format+"\n", args...) }
	data, aside := r.storage.DataDir, r.aside()
	say("Restored it. The database is %s.", r.storage.Place())
	if aside != "" {
		say("Nothing was deleted: what %s had is now in %s", data, aside)
	}
	for _, dir := range setAsideIn(data) {
		if dir != aside {
			say("An earlier restore set aside %s", dir)
		}
	}
	if r.owner != nil {
		say("The files belong to %s. If the portal runs as another user, run chown -R on %s", r.owner, quote(data))
	}
	say(goneBackInTime)

	switch {
	case Restored{SetAside: aside}.newerIsAside():
		say("Before you start the portal, bring back what happened since, with the same settings:\n")
		// The oldest goes first: its ledger is the one that can still be continued.
		for _, earlier := range r.earlierRestores(ctx) {
			if earlier.RecoveredAt == nil && earlier.newerIsAside() {
				say("  gdi-portal recover %s", quote(earlier.SetAside))
			}
		}
		say("  gdi-portal recover %s\n", quote(aside))
	case r.target != nil || aside != "" && upkeep.CheckNotMoved(aside) != nil:
		newer := filepath.Join(data, freeName(data, "newer-"))
		say("If the newer PostgreSQL database can still be read, bring back what happened since before you start the portal:\n")
		say("  gdi-portal backup --database-url 'postgres://THE-OLD-DATABASE' --data-dir %s %s", quote(cmp.Or(aside, data)), quote(newer))
		say("  gdi-portal recover %s\n", quote(newer))
	default:
		say("There was no database here. If a newer data directory survives elsewhere, run this before you start the portal:\n\n  gdi-portal recover DIR\n")
	}
	say("Without that, revoke, disable and erase again by hand, and ask GDI's staff to notify again what they sent since.")
}

func setAsideIn(dir string) (found []string) {
	entries, _ := os.ReadDir(dir) // the restore has just read it
	for _, entry := range entries {
		if strings.HasPrefix(entry.Name(), asidePrefix) {
			found = append(found, filepath.Join(dir, entry.Name()))
		}
	}
	return found
}

var plainWord = regexp.MustCompile(`^[\w./:@+-]+$`)

// quote returns a path as a shell takes it.
func quote(path string) string {
	if plainWord.MatchString(path) {
		return path
	}
	return "'" + strings.ReplaceAll(path, "'", `'\''`) + "'"
}
