package main

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"strings"
	"time"

	"github.com/gdi-portal/gdi-portal/internal/rig"
)

const (
	smallestTown = 10_000
	warmUps      = 5
	// A listing is timed until it has had its requests or this long.
	listingTime  = 3 * time.Second
	growthLimit  = 1.5
	reportLimit  = 2 * time.Second
	sampledCases = 25
)

// town is a portal that serves what town.sql made.
type town struct {
	portal *rig.Server
	bytes  int64
	// samples each fill in a path for another citizen and notice.
	samples []*strings.Replacer
	// headers are for the paths with each prefix. The longest that fits counts.
	headers map[string]http.Header
}

// measureLists asks two portals, one with few notices and one with many, in
// turn, so that whatever else the machine does weighs on both.
func (b *bench) measureLists(ctx context.Context) error {
	if b.small < smallestTown || b.large <= b.small {
		return fmt.Errorf("-small must be at least %d, and less than -large", smallestTown)
	}
	return b.withTown(ctx, b.small, func(small *town) error {
		return b.withTown(ctx, b.large, func(large *town) error {
			b.table.section(fmt.Sprintf("By notices stored, median of up to %d requests", b.requests), fmt.Sprint(b.small), fmt.Sprint(b.large))
			for _, l := range listings {
				took, err := b.timeInTurn(ctx, l.path, small, large)
				if err != nil {
					return err
				}
				growth := ratio(took[1], took[0])
				b.table.row(l.name, millis(took[0]), millis(took[1]), times(growth), fmt.Sprintf("at most %g×", growthLimit), verdict(growth <= growthLimit))
			}
			b.table.row("the database", megabytes(small.bytes), megabytes(large.bytes), "", "", "")
			return b.timeReport(ctx, small, large)
		})
	})
}

// timeReport tells the first request apart: in a town just filled, as after an
// upgrade, nothing has been added up yet.
func (b *bench) timeReport(ctx context.Context, small, large *town) error {
	var first [2]time.Duration
	for i, t := range []*town{small, large} {
		var err error
		if first[i], err = t.time(ctx, reportAPI, 0); err != nil {
			return err
		}
	}
	b.table.row("a year's report, the first time", millis(first[0]), millis(first[1]), "", "", "")
	took, err := b.timeInTurn(ctx, reportAPI, small, large)
	if err == nil {
		b.table.row("a year's report", millis(took[0]), millis(took[1]), "", "at most "+seconds(reportLimit), verdict(took[1] <= reportLimit))
	}
	return err
}

// timeInTurn returns the median time that each town takes to answer.
func (b *bench) timeInTurn(ctx context.Context, path string, towns ...*town) (medians []time.Duration, err error) {
	took := make([][]time.Duration, len(towns))
	for i, began := 0, time.Now(); i <= warmUps || i < warmUps+b.requests && time.Since(began) < listingTime; i++ {
		for n, t := range towns {
			one, err := t.time(ctx, path, i)
			if err != nil {
				return nil, err
			}
			took[n] = append(took[n], one)
		}
	}
	for _, all := range took {
		medians = append(medians, median(all[warmUps:]))
	}
	return medians, nil
}

// time requests a path, filled in with the nth sample.
func (t *town) time(ctx context.Context, path string, n int) (time.Duration, error) {
	filled, header, start := t.samples[n%len(t.samples)].Replace(path), t.headerFor(path), time.Now()
	_, err := download(ctx, t.portal, filled, header)
	return time.Since(start), err
}

func (t *town) headerFor(path string) http.Header {
	var longest string
	for prefix := range t.headers {
		if strings.HasPrefix(path, prefix) && len(prefix) > len(longest) {
			longest = prefix
		}
	}
	return t.headers[longest]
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
