// Package activity reads the audit log: whole for the town's legal office, and
// each citizen's part for them. It puts names to the IDs that the log holds.
package activity

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"time"

	"github.com/gdi-portal/gdi-portal/portal/internal/base/actor"
	"github.com/gdi-portal/gdi-portal/portal/internal/base/audit"
	"github.com/gdi-portal/gdi-portal/portal/internal/record/citizen"
	"github.com/gdi-portal/gdi-portal/portal/internal/record/filing"
	"github.com/gdi-portal/gdi-portal/portal/internal/record/mandate"
	"github.com/gdi-portal/gdi-portal/portal/internal/record/notice"
	"github.com/gdi-portal/gdi-portal/portal/internal/record/staff"
	"github.com/gdi-portal/gdi-portal/portal/internal/record/token"
	"github.com/gdi-portal/gdi-portal/store"
)

// Reader reads the log.
type Reader struct {
	DB *store.DB
	// Zone is the one in which days begin.
	Zone     *time.Location
	Citizens *citizen.Service
	Notices  *notice.Service
	Filings  *filing.Service
	Mandates *mandate.Service
	Staff    *staff.Service
	Tokens   *token.Service
}

// Kind is the sort of a [Thing].
type Kind string

// The things that have a name.
const (
	Notice  Kind = "notice"
	Case    Kind = "case"
	Filing  Kind = "filing"
	Mandate Kind = "mandate"
	Account Kind = "account" // a token, or a member of staff
)

// Thing is what an entry's target stands for. A document is the notice or the filing
// that has it, and a mandate goes by its representative's name. It is zero if unknown.
type Thing struct {
	Kind     Kind
	ID, Name string
}

// Entry is a row of the log, with names for its IDs.
type Entry struct {
	audit.Entry
	Citizen citizen.Named
	Thing   Thing
	// ViaName is that of the named token that vouched for the actor, if one did.
	ViaName string
}

// named puts names to rows.
func (r *Reader) named(ctx context.Context, by actor.Actor, rows []audit.Entry) ([]Entry, error) {
	var citizenIDs, ids []string
	for _, row := range rows {
		citizenIDs, ids = append(citizenIDs, row.CitizenID), append(ids, row.Target, row.Via)
	}
	citizenIDs = distinct(citizenIDs)
	people, err := r.Citizens.Names(ctx, citizenIDs)
	if err != nil {
		return nil, err
	}
	things, err := r.things(ctx, by, citizenIDs, ids)
	if err != nil {
		return nil, err
	}
	if err := r.addAccounts(ctx, things, distinct(ids)); err != nil {
		return nil, err
	}
	entries := make([]Entry, len(rows))
	for i, row := range rows {
		entries[i] = Entry{Entry: row, Citizen: people[row.CitizenID], Thing: things[row.Target], ViaName: things[row.Via].Name}
	}
	return entries, nil
}

// things returns what each of ids stands for, among what the citizens have.
func (r *Reader) things(ctx context.Context, by actor.Actor, citizenIDs, ids []string) (map[string]Thing, error) {
	ids = distinct(ids)
	things := map[string]Thing{}
	filings, err := r.Filings.Labels(ctx, citizenIDs, ids)
	if err != nil {
		return nil, err
	}
	for _, f := range filings {
		thing := Thing{Filing, f.ID, f.Reference}
		things[f.ID], things[f.DocumentID] = thing, thing
	}
	notices, err := r.Notices.Labels(ctx, citizenIDs, ids)
	if err != nil {
		return nil, err
	}
	for _, n := range notices {
		thing := Thing{Notice, n.ID, n.Document.Name}
		if number := n.Document.OfficialNumber; number != nil {
			thing.Name += " (" + *number + ")"
		}
		thing.Name = cmp.Or(strings.TrimSpace(thing.Name), n.Case.Number)
		things[n.ID], things[n.Document.ID], things[n.Case.ID] = thing, thing, Thing{Case, n.Case.ID, n.Case.Number}
	}
	delete(things, "") // an unsigned filing has no document
	holders, err := r.Mandates.Holders(ctx, by.Kind, ids)
	for id, holder := range holders {
		things[id] = Thing{Mandate, id, cmp.Or(holder.FullName, CUIL(holder))}
	}
	return things, err
}

func (r *Reader) addAccounts(ctx context.Context, things map[string]Thing, ids []string) error {
	tokens, err := r.Tokens.Labels(ctx, ids)
	if err != nil {
		return err
	}
	for _, t := range tokens {
		things[t.ID] = Thing{Account, t.ID, t.Name}
	}
	members, err := r.Staff.Labels(ctx, ids)
	for _, m := range members {
		things[m.ID] = Thing{Account, m.ID, m.Name}
	}
	return err
}

// CUIL is a person's country ID as people write it, or empty if it is not known.
func CUIL(person citizen.Named) string {
	if person.CountryID == nil {
		return ""
	}
	return citizen.FormatCUIL(*person.CountryID)
}

func distinct(ids []string) []string {
	return slices.DeleteFunc(slices.Compact(slices.Sorted(slices.Values(ids))), func(id string) bool { return id == "" })
}
