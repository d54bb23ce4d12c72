package actor

import (
	"fmt"
	"slices"
	"strings"
)

// Role is a job that a member of staff does.
type Role string

// The roles.
const (
	RoleDesk     Role = "desk"
	RoleLegal    Role = "legal"
	RoleOperator Role = "operator"
	RoleAdmin    Role = "admin"
)

// Roles lists them all.
func Roles() []Role { return []Role{RoleDesk, RoleLegal, RoleOperator, RoleAdmin} }

// Scope is a part of the API that a token opens.
type Scope string

// The scopes.
const (
	ScopeCitizens Scope = "citizens"
	ScopeRead     Scope = "read"
	ScopeEvents   Scope = "events"
	ScopeMetrics  Scope = "metrics"
	ScopeAdmin    Scope = "admin"
)

// Scopes lists them all.
func Scopes() []Scope {
	return []Scope{ScopeCitizens, ScopeRead, ScopeEvents, ScopeMetrics, ScopeAdmin}
}

// Power is something that a mandate allows. The API calls it a mandate's scope.
type Power string

// The powers. Each implies PowerRead.
const (
	PowerRead        Power = "read"
	PowerAcknowledge Power = "acknowledge"
	PowerFile        Power = "file"
)

// Powers lists them all.
func Powers() []Power { return []Power{PowerRead, PowerAcknowledge, PowerFile} }

// Choose reads roles, scopes or powers as people type them: in any letter case,
// repeated, or several to an item with commas. It returns them in the order of
// all. Its error, for an empty or an unknown choice, completes a field's name.
func Choose[T ~string](all []T, typed []string) ([]T, error) {
	names := strings.Fields(strings.ToLower(strings.ReplaceAll(strings.Join(typed, " "), ",", " ")))
	unknown := func(name string) bool { return !slices.Contains(all, T(name)) }
	if len(names) == 0 || slices.ContainsFunc(names, unknown) {
		return nil, fmt.Errorf("must be one or more of %s", strings.ReplaceAll(Join(all), ",", ", "))
	}
	return slices.DeleteFunc(slices.Clone(all), func(choice T) bool { return !slices.Contains(names, string(choice)) }), nil
}

// Join writes roles, scopes or powers as they are stored, with commas.
func Join[T ~string](chosen []T) string {
	names := make([]string, len(chosen))
	for i, choice := range chosen {
		names[i] = string(choice)
	}
	return strings.Join(names, ",")
}

// Split reads what [Join] wrote.
func Split[T ~string](stored string) (chosen []T) {
	for name := range strings.FieldsFuncSeq(stored, func(r rune) bool { return r == ',' }) {
		chosen = append(chosen, T(name))
	}
	return chosen
}

// grants is a set of the grounds on which an action may be permitted.
type grants uint16

const (
	self grants = 1 << iota
	mandateHeld
	mandateRead
	mandateAcknowledge
	mandateFile
	desk
	legal
	operator
	admin
	backend // speaks for any citizen
	reader
	feed
	monitor
	sharedToken // PORTAL_ADMIN_TOKEN

	everything = ^grants(0)
)

func (g grants) any(of grants) bool { return g&of != 0 }

var (
	roleGrants  = map[Role]grants{RoleDesk: desk, RoleLegal: legal, RoleOperator: operator, RoleAdmin: desk | legal | operator | admin}
	scopeGrants = map[Scope]grants{ScopeCitizens: backend, ScopeRead: reader, ScopeEvents: feed, ScopeMetrics: monitor, ScopeAdmin: roleGrants[RoleAdmin]}
	powerGrants = map[Power]grants{
		PowerRead:        mandateHeld | mandateRead,
		PowerAcknowledge: mandateHeld | mandateRead | mandateAcknowledge,
		PowerFile:        mandateHeld | mandateRead | mandateFile,
	}
)

func grantsOf[T comparable](held []T, table map[T]grants) (g grants) {
	for _, one := range held {
		g |= table[one]
	}
	return g
}
