package main

import (
	"context"
	"fmt"
	"io"
	"log"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/gdi-portal/gdi-portal/gdiclient/gditest"
	"github.com/gdi-portal/gdi-portal/internal/rig"
)

// The citizens whose inboxes are read have the same notices at both sizes,
// scattered among the others'.
const (
	readers   = 50
	inboxSize = 20
	warmUps   = readers
)

// listing is one kind of request. Those with no limit are only measured.
type listing struct {
	name  string
	path  func(gditest.Citizen) string
	limit float64
}

var listings = []listing{
	{"inbox by UUID", func(c gditest.Citizen) string { return "/api/v1/citizens/" + c.ID + "/notifications" }, 1.5},
	{"inbox by CUIL", func(c gditest.Citizen) string { return "/api/v1/citizens/" + c.CountryID + "/notifications" }, 1.5},
	{"municipality's list", func(gditest.Citizen) string { return "/api/v1/notifications" }, 0},
	{"console's front page", func(gditest.Citizen) string { return "/admin" }, 0},
}

// measureLists asks two portals, one with few notices and one with many, in
// turn, so that whatever else the machine does weighs on both.
func (b *bench) measureLists(ctx context.Context) error {
	const read = readers * inboxSize
	if b.small < read || b.large < b.small {
		return fmt.Errorf("-small must be from %d to -large", read)
	}
	citizens, err := rig.AddCitizens(b.gdi.Simulator, readers+b.citizens)
	if err != nil {
		return err
	}
	theirs, err := b.gdi.notify(ctx, citizens[:readers], read, 0)
	if err != nil {
		return err
	}
	others, err := b.gdi.notify(ctx, citizens[readers:], b.large-read, 0)
	if err != nil {
		return err
	}
	withStored := func(size int, use func(*rig.Server) error) error {
		return b.withPortal(ctx, func(portal *rig.Server) error {
			log.Printf("lists: storing %d notices", size)
			if _, _, err := b.fill(ctx, portal, shuffled(slices.Concat(theirs, others[:size-read]))); err != nil {
				return err
			}
			if _, err := requireListed(ctx, portal, size); err != nil {
				return err
			}
			for _, who := range []string{citizens[0].ID, citizens[0].CountryID} {
				if inbox, err := portal.Inbox(ctx, who); err != nil {
					return err
				} else if len(inbox) != inboxSize {
					return fmt.Errorf("an inbox has %d notices, not %d", len(inbox), inboxSize)
				}
			}
			return use(portal)
		})
	}
	return withStored(b.small, func(small *rig.Server) error {
		return withStored(b.large, func(large *rig.Server) error { return b.compareLists(ctx, citizens[:readers], small, large) })
	})
}

func (b *bench) compareLists(ctx context.Context, citizens []gditest.Citizen, portals ...*rig.Server) error {
	sessions := make([]http.Header, len(portals))
	for p, portal := range portals {
		var err error
		if sessions[p], err = signIn(ctx, portal, "/admin/ingresar", "token="+rig.AdminToken); err != nil {
			return err
		}
	}
	b.table.section(fmt.Sprintf("Lists by notices stored, median of %d requests", b.requests), fmt.Sprint(b.small), fmt.Sprint(b.large))
	for _, l := range listings {
		took := make([][]time.Duration, len(portals))
		for i := range warmUps + b.requests {
			for p, portal := range portals {
				start := time.Now()
				if _, err := download(ctx, portal, l.path(citizens[i%len(citizens)]), sessions[p]); err != nil {
					return err
				}
				took[p] = append(took[p], time.Since(start))
			}
		}
		small, large := median(took[0][warmUps:]), median(took[1][warmUps:])
		slower, target, result := ratio(large, small), "", ""
		if l.limit > 0 {
			target, result = fmt.Sprintf("at most %g×", l.limit), verdict(slower <= l.limit)
		}
		b.table.row(l.name, millis(small), millis(large), times(slower), target, result)
	}
	return nil
}

// signIn posts a sign-in form, and returns the header that carries its session.
func signIn(ctx context.Context, portal *rig.Server, path, fields string) (http.Header, error) {
	form := http.Header{"Content-Type": {"application/x-www-form-urlencoded"}}
	resp, err := portal.Request(ctx, http.MethodPost, path, form, strings.NewReader(fields))
	if err != nil {
		return nil, err
	}
	defer resp.Body.Close()
	if resp.StatusCode >= http.StatusBadRequest {
		return nil, fmt.Errorf("sign in: %s", resp.Status)
	}
	next := http.Request{Header: http.Header{}}
	for _, cookie := range resp.Cookies() {
		if cookie.Value != "" {
			next.AddCookie(cookie)
		}
	}
	return next.Header, nil
}

// download reads a reply, which must be a 200, and returns its size.
func download(ctx context.Context, portal *rig.Server, path string, header http.Header) (int64, error) {
	resp, err := portal.Request(ctx, http.MethodGet, path, header, nil)
	if err != nil {
		return 0, err
	}
	defer resp.Body.Close()
	if resp.StatusCode != http.StatusOK {
		return 0, fmt.Errorf("GET %s: %s", path, resp.Status)
	}
	return io.Copy(io.Discard, resp.Body)
}
