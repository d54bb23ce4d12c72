// Package actor says who is asking, and decides what they may do.
//
// Every call that a face makes into a record or a flow takes an [Actor], and
// checks it against an [Action] before it does anything. So pages and JSON
// cannot disagree, and one table, in action.go, holds every permission.
package actor

import (
	"net/http"
	"slices"

	"github.com/gdi-portal/gdi-portal/portal/internal/base/fault"
)

// Kind is the sort of an actor.
type Kind string

// The kinds of actor.
const (
	KindCitizen        Kind = "citizen"
	KindRepresentative Kind = "representative"
	KindStaff          Kind = "staff"
	KindToken          Kind = "token"
	KindSystem         Kind = "system"
)

// The ways of vouching for an actor other than by a token, which is named by its ID.
const (
	ViaOIDC     = "oidc"
	ViaPassword = "password"
)

// The tokens that are settings go by the settings' names.
const (
	APITokenID   = "PORTAL_API_TOKEN"
	AdminTokenID = "PORTAL_ADMIN_TOKEN"
)

// ErrForbidden refuses an action that is beyond the actor's roles, scopes or mandate.
var ErrForbidden = &fault.Error{Status: http.StatusForbidden, Type: "not-permitted", Message: "this is beyond your roles, scopes or mandate"}

// Ref names an actor on a record of what they did.
type Ref struct {
	Kind Kind
	ID   string
}

// Actor is whoever is asking. The zero value may do nothing.
type Actor struct {
	Kind Kind
	// ID is the portal's own, of the citizen, the representative, the member of
	// staff or the token.
	ID   string
	Name string
	// Via is what vouched for a person: ViaOIDC, ViaPassword or a token's ID.
	Via string

	grants grants
	// subject is every ID of the one citizen to whom a citizen or a
	// representative is confined.
	subject []string
	// onlooker is set when what is read will not be shown to the citizen.
	onlooker bool
}

// Person is a citizen, as this package needs to know one.
type Person struct {
	// IDs are all the portal's IDs of the person, the main one first.
	IDs  []string
	Name string
}

// Citizen returns a person who acts for themselves. p must have an ID.
func Citizen(p Person, via string) Actor {
	return Actor{Kind: KindCitizen, ID: p.IDs[0], Name: p.Name, Via: via, grants: self, subject: p.IDs}
}

// Representing returns the representative acting for subject, with the powers of
// their mandates. by vouches for the representative: it is either that person,
// or a token, which then lends no more than it has. Any other by gives an actor
// who may do nothing, so a mandate is never passed on.
func Representing(by Actor, representative, subject Person, powers []Power) Actor {
	a := Actor{Kind: KindRepresentative, ID: representative.IDs[0], Name: representative.Name, Via: by.ID, subject: subject.IDs}
	granted := grantsOf(powers, powerGrants)
	switch {
	case by.Kind == KindCitizen && slices.Contains(representative.IDs, by.ID):
		a.Via, a.grants = by.Via, granted
	case by.grants.any(api) && by.onlooker:
		// It is the town that looks, so the token stays the author.
		by.subject, by.grants = subject.IDs, granted&mandateRead
		return by
	case by.grants.any(backend):
		a.grants = granted
	}
	return a
}

// Staff returns a member of staff who has signed in.
func Staff(id, name string, roles []Role) Actor {
	return Actor{Kind: KindStaff, ID: id, Name: name, Via: ViaPassword, grants: grantsOf(roles, roleGrants), onlooker: true}
}

// Token returns a program that bears a token.
func Token(id, name string, scopes []Scope) Actor {
	granted := grantsOf(scopes, scopeGrants)
	return Actor{Kind: KindToken, ID: id, Name: name, grants: granted, onlooker: !granted.any(backend)}
}

// APIToken returns whoever bears PORTAL_API_TOKEN.
func APIToken() Actor { return Token(APITokenID, APITokenID, []Scope{ScopeCitizens}) }

// AdminToken returns whoever bears PORTAL_ADMIN_TOKEN. Towns have given it to
// their monitoring, so it has the operator's sections and none of the staff's.
func AdminToken() Actor {
	return Actor{Kind: KindToken, ID: AdminTokenID, Name: AdminTokenID, grants: operator | sharedToken, onlooker: true}
}

// System returns the portal itself: its background work, and whoever runs its
// commands on the server. It may do anything.
func System() Actor {
	return Actor{Kind: KindSystem, ID: "system", Name: "system", grants: everything, onlooker: true}
}

// AsOnlooker returns a for a request whose answer the citizen will not see,
// such as that of a backend that shows a PDF to a clerk.
func (a Actor) AsOnlooker() Actor {
	a.onlooker = true
	return a
}

// Onlooker reports whether a reads on the town's behalf. What an onlooker is
// given has not been given to the citizen, so it opens no notice.
func (a Actor) Onlooker() bool { return a.onlooker }

// Ref names a.
func (a Actor) Ref() Ref { return Ref{a.Kind, a.ID} }

// Can reports whether a may ever take the action. It is for choosing what to
// offer; the act itself is checked by [Actor.May] or [Actor.MayFor].
func (a Actor) Can(action Action) bool { return a.grants.any(permitted[action]) }

// May returns ErrForbidden unless a may take an action that is not about one
// citizen. Citizens and representatives never may.
func (a Actor) May(action Action) error {
	if !a.Can(action) || a.confined() {
		return ErrForbidden
	}
	return nil
}

// MayFor is May for an action on what is one citizen's, named by any of the
// portal's IDs for them. To a citizen or a representative, anybody else's things
// are fault.ErrNotFound.
func (a Actor) MayFor(action Action, citizenID string) error {
	switch {
	case !a.Can(action):
		return ErrForbidden
	case a.confined() && !slices.Contains(a.subject, citizenID):
		return fault.ErrNotFound
	}
	return nil
}

func (a Actor) confined() bool {
	return a.Kind == KindCitizen || a.Kind == KindRepresentative || a.subject != nil
}

// RoleFor returns the narrowest of a's roles that permits the action, which is
// how a citizen is told of a member of staff. It is empty for anybody else.
func (a Actor) RoleFor(action Action) Role {
	if a.Kind == KindStaff {
		for _, role := range Roles() {
			if (a.grants & permitted[action]).any(roleGrants[role]) {
				return role
			}
		}
	}
	return ""
}
