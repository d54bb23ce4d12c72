package intake

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/gdi-portal/gdi-portal/portal/internal/base/gdiid"
	"github.com/gdi-portal/gdi-portal/store"
	"github.com/gdi-portal/gdi-portal/webhook"
)

// These are far above GDI's IDs and numbers, and below what PostgreSQL indexes.
const (
	maxID     = 255
	maxNumber = 2048
)

var (
	errRejected    = errors.New("the database refused its content")
	errUnencodable = errors.New("the database is not UTF-8 and cannot hold a character of this callback; run gdi-portal check, convert it, and replay this")
	errUnfit       = fmt.Errorf("an ID is blank or longer than %d bytes, or a number longer than %d", maxID, maxNumber)
)

// stored is a pending callback, and what parsing made of it.
type stored struct {
	ID         string    `db:"id"`
	Source     string    `db:"source"`
	ReceivedAt time.Time `db:"received_at"`
	Body       []byte    `db:"body"` // nil once parsed

	sha256     string
	event      string
	gdi        webhook.GDIEvent
	notificado webhook.NotificadoEvent
	// hasEffect says that there is something to apply, and problem that some or
	// all of the callback cannot be. Both hold for a notice with a bad document.
	hasEffect bool
	problem   error
}

func (c *stored) parse() {
	c.sha256 = hexSHA256(c.Body)
	if c.Source == Notificado {
		c.parseNotificado()
	} else {
		c.parseGDI()
	}
	c.event, c.Body = fmt.Sprintf("%.100s", c.event), nil
}

func (c *stored) parseNotificado() {
	c.notificado, c.problem = webhook.ParseNotificado(c.Body)
	e := c.notificado
	if c.event = e.Type; c.problem == nil && e.Known() {
		c.applyIf(fits(e.ID, "") && fits(e.Data.NotificationID, "") && len(e.Data.RecipientID) <= maxID)
	}
}

func (c *stored) parseGDI() {
	c.gdi, c.problem = webhook.ParseGDI(c.Body)
	skipped := 0
	if partial, ok := errors.AsType[*webhook.PartialError](c.problem); ok {
		c.gdi, skipped = partial.Notified, partial.Skipped
	} else if c.problem != nil {
		return
	}
	c.event = c.gdi.Event()
	switch e := c.gdi.(type) {
	case *webhook.Signed:
		c.applyIf(fits(e.DocumentID, e.OfficialNumber))
	case *webhook.SignatureFailed:
		c.applyIf(fits(e.DocumentID, ""))
	case *webhook.Notified:
		total := len(e.Documents) + skipped
		e.Documents = slices.DeleteFunc(e.Documents, func(d webhook.Document) bool { return !fits(d.ID, d.OfficialNumber) })
		if left := total - len(e.Documents); left > 0 {
			c.problem = fmt.Errorf("%d of %d documents could not be notified: %w", left, total, cmp.Or(c.problem, errUnfit))
		}
		if len(e.Documents) > 0 {
			c.applyIf(fits(e.Citizen.ID, "") && fits(e.Case.ID, e.Case.Number))
		}
	}
}

func (c *stored) applyIf(fit bool) {
	if c.hasEffect = fit; !fit {
		c.problem = errUnfit
	}
}

// giveUp makes invalid a callback that the database has rejected, leaving only
// ASCII to be stored, which it cannot reject again.
func (c *stored) giveUp(rejection error) {
	c.hasEffect, c.problem, c.event = false, errRejected, strings.Trim(strconv.QuoteToASCII(c.event), `"`)
	if store.Unencodable(rejection) {
		c.problem = errUnencodable
	}
}

// fits reports whether an ID and its number can be stored and indexed.
func fits(id, number string) bool {
	return len(id) <= maxID && gdiid.Clean(id) != "" && len(number) <= maxNumber
}

// documents returns those that the callback notifies, if it is a notice.
func (c *stored) documents() []webhook.Document {
	if e, ok := c.gdi.(*webhook.Notified); ok && c.hasEffect {
		return e.Documents
	}
	return nil
}

func hexSHA256(body []byte) string {
	sum := sha256.Sum256(body)
	return hex.EncodeToString(sum[:])
}
