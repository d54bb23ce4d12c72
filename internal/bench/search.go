package main

import (
	"context"
	"encoding/json"
	"fmt"
	"log"
	"math/rand/v2"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/google/uuid"

	"github.com/gdi-portal/gdi-portal/gdiclient/gditest"
	"github.com/gdi-portal/gdi-portal/internal/rig"
)

const (
	searchedCitizens = 200_000
	searchLimit      = 100 * time.Millisecond
	searchRepeats    = 21
	firstDNI         = 30_100_000
)

// Each of these is in about one name in ten: commoner than any real name.
var (
	givenNames = strings.Fields("María José Juan Ana Carlos Lucía Martín Sofía Ramón Inés Luis Marta Jorge Laura Pablo Rosa Diego Elena Raúl Norma")
	surnames   = strings.Fields("González Rodríguez Gómez Fernández López Díaz Martínez Pérez García Sánchez Romero Sosa Álvarez Torres Ruiz Ramírez Flores Acosta Benítez Núñez")
)

// searches by name have a target; those by number are only measured.
var searches = []struct {
	name, query   string
	finds, byName bool
}{
	{"a common surname", "gonzalez", true, true},
	{"two common words", "nuñez maria", true, true},
	{"one letter", "m", true, true},
	{"no match", "zabaleta", false, true},
	{"a common word, and no match", "gonzalez xu", false, true},
	{"a DNI", "30.100.007", true, false},
	{"part of a number, and no match", "987654", false, false},
}

// measureSearch times the front desk's search, once callbacks have brought many citizens.
func (b *bench) measureSearch(ctx context.Context) error {
	bodies, err := b.noticesForStrangers(ctx)
	if err != nil {
		return err
	}
	return b.withSite(ctx, func(site rig.Site) error {
		site.Settings = []string{"PORTAL_ARCHIVE=false"} // GDI knows none of these documents
		return withServer(ctx, site, rig.Site.Replica, func(portal *rig.Server) error {
			secret, err := site.Command(ctx, "token", "create", "bench", "--scope", "admin").Output()
			if err != nil {
				return fmt.Errorf("create a token: %w", err)
			}
			log.Printf("search: storing %d citizens", len(bodies))
			for some := range slices.Chunk(bodies, 50_000) { // few enough to send before their signatures expire
				if _, _, err := b.fill(ctx, portal, some); err != nil {
					return err
				}
			}
			return b.timeSearches(ctx, portal, http.Header{"Authorization": {"Bearer " + strings.TrimSpace(string(secret))}})
		})
	})
}

// noticesForStrangers returns one callback of GDI's many times over, each for another citizen.
func (b *bench) noticesForStrangers(ctx context.Context) ([][]byte, error) {
	model, err := b.gdi.AddCitizen(gditest.Citizen{FullName: "NAME"})
	if err != nil {
		return nil, err
	}
	sample, err := b.gdi.notify(ctx, []gditest.Citizen{model}, 1, 0)
	if err != nil {
		return nil, err
	}
	random := rand.New(rand.NewPCG(1, 1))
	pick := func(words []string) string { return words[random.IntN(len(words))] }
	bodies := make([][]byte, searchedCitizens)
	for i := range bodies {
		name := strings.Join([]string{pick(givenNames), pick(givenNames), pick(surnames), pick(surnames)}, " ")
		another := strings.NewReplacer(model.ID, uuid.NewString(), model.CountryID, fmt.Sprintf("20%d0", firstDNI+i), model.FullName, name)
		bodies[i] = []byte(another.Replace(string(sample[0])))
	}
	return bodies, nil
}

func (b *bench) timeSearches(ctx context.Context, portal *rig.Server, header http.Header) error {
	b.table.section(fmt.Sprintf("Search among %d citizens, %d requests", searchedCitizens, searchRepeats), "median", "slowest")
	began := time.Now()
	for first := true; ; first = false {
		took, found, err := search(ctx, portal, header, "sosa")
		if err != nil {
			return err
		}
		if first {
			b.table.row("the first, right after they all arrived", "", millis(took), "", "", "")
		}
		if !found.Incomplete {
			break
		}
		time.Sleep(time.Second)
	}
	b.table.row("until every name is indexed", "", seconds(time.Since(began)), "", "", "")
	for _, s := range searches {
		took := make([]time.Duration, searchRepeats)
		for i := range took {
			one, found, err := search(ctx, portal, header, s.query)
			if err != nil {
				return err
			} else if s.finds != (len(found.Items) > 0) {
				return fmt.Errorf("search for %q found %d citizens", s.query, len(found.Items))
			}
			took[i] = one
		}
		target, result := "", ""
		if s.byName {
			target, result = "at most "+millis(searchLimit), verdict(median(took) <= searchLimit)
		}
		b.table.row(s.name, millis(median(took)), millis(slices.Max(took)), "", target, result)
	}
	return nil
}

type searchReply struct {
	Items      []struct{}
	Incomplete bool
}

func search(ctx context.Context, portal *rig.Server, header http.Header, query string) (took time.Duration, found searchReply, err error) {
	start := time.Now()
	resp, err := portal.Request(ctx, http.MethodGet, "/api/v1/admin/citizens?q="+url.QueryEscape(query), header, nil)
	if err != nil {
		return 0, found, err
	}
	defer resp.Body.Close()
	if resp.StatusCode != http.StatusOK {
		return 0, found, fmt.Errorf("search for %q: %s", query, resp.Status)
	}
	err = json.NewDecoder(resp.Body).Decode(&found)
	return time.Since(start), found, err
}
