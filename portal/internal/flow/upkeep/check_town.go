package upkeep

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/gdi-portal/gdi-portal/portal/internal/base/blob"
	"github.com/gdi-portal/gdi-portal/portal/internal/base/town"
	"github.com/gdi-portal/gdi-portal/store"
	"github.com/gdi-portal/gdi-portal/webhook"
)

// town compares the town of the settings, or else of the database, with GDI's.
func (c *checker) town(ctx context.Context, db *store.DB) {
	const topic = "town"
	ctx, cancel := context.WithTimeout(ctx, probeTimeout)
	defer cancel()
	owner, err := town.Of(ctx, db)
	ours := cmp.Or(owner.Acronym, town.Acronym(c.cfg.Town))
	if err == nil && ours == "" {
		return
	}
	if err == nil && c.cfg.Town == "" {
		c.warn(topic, "The database is that of "+ours+", and PORTAL_TOWN is not set. Set it, so that these settings cannot open another town's.")
	}
	theirs, readErr := lastAcronym(ctx, db)
	switch err := errors.Join(err, readErr); {
	case err != nil:
		c.fail(topic, fmt.Sprintf("It could not be read: %v.", err))
	case theirs == "":
		c.pass(topic, "It is "+ours+". GDI has sent no notice yet that names its town.")
	case theirs == ours:
		c.pass(topic, "It is "+ours+", as in GDI's last notice.")
	case owner.Acronym == "":
		c.fail(topic, fmt.Sprintf("PORTAL_TOWN is %s, and GDI's last notice was for %q. Check PORTAL_TOWN, PORTAL_DATA_DIR and DATABASE_URL.", ours, theirs))
	default:
		c.fail(topic, fmt.Sprintf("It is %s, and GDI's last notice was for %q. If PORTAL_TOWN was mistyped, run gdi-portal town rename %[1]s %[2]q; "+
			"if not, GDI_WEBHOOK_SECRET is another town's.", ours, theirs))
	}
}

// lastAcronym returns the town in the last of GDI's notices that names one. GDI's
// test callback does not count, and a notice may have null there.
func lastAcronym(ctx context.Context, db *store.DB) (acronym string, err error) {
	err = db.Each(ctx, func(row store.Row) error {
		body, _ := row[0].([]byte)
		event, _ := webhook.ParseGDI(body) // one that does not parse names no town
		if notified, ok := event.(*webhook.Notified); ok && acronym == "" {
			acronym = town.Acronym(notified.Municipality.Acronym)
		}
		return nil
	}, `SELECT body FROM callbacks WHERE source = 'gdi' AND (event IS NULL OR event = 'documents.notified') ORDER BY id DESC LIMIT 100`)
	return acronym, err
}

// blobOwners looks for other databases that keep their blobs in the same place. db is nil if there is none yet.
func (c *checker) blobOwners(ctx context.Context, db *store.DB) {
	if c.cfg.BlobURL == "" && !exists(c.cfg.BlobDir()) {
		return
	}
	ctx, cancel := context.WithTimeout(ctx, probeTimeout)
	defer cancel()
	blobs, err := blob.Open(ctx, c.cfg.BlobURL, c.cfg.BlobDir())
	if err != nil {
		return // the test of the blobs says why
	}
	defer blobs.Close()
	var owner town.Owner
	if db != nil {
		owner, err = town.Of(ctx, db)
	}
	if err == nil {
		err = c.cfg.checkBlobOwners(ctx, owner, blobs)
	}
	if errors.Is(err, town.ErrOther) {
		c.fail("blobs", sentence(err))
	} else if err != nil {
		c.warn("blobs", sentence(err))
	}
}

// sentence words an error that says what to do as a finding.
func sentence(err error) string {
	text := err.Error()
	return strings.ToUpper(text[:1]) + text[1:] + "."
}
