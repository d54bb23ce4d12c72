package audittext

import (
	"testing"

	"github.com/gdi-portal/gdi-portal/portal/internal/base/actor"
)

func TestEveryActionHasItsWords(t *testing.T) {
	person := actor.Person{IDs: []string{"id"}}
	citizen := actor.Citizen(person, "")
	representative := actor.Representing(citizen, person, person, actor.Powers())
	for _, action := range actor.Actions() {
		p := phrases[action]
		if p.did == "" {
			t.Errorf("%s has no words in phrases", action)
		}
		// What a citizen or a representative may do is about one citizen, who must be told of it.
		if (citizen.Can(action) || representative.Can(action)) && action != actor.ViewActivity && p.toYou == "" {
			t.Errorf("%s has no words for the citizen's activity", action)
		}
	}
}

func TestEveryRoleHasItsWords(t *testing.T) {
	for _, role := range actor.Roles() {
		if offices[role] == "" {
			t.Errorf("%s has no words in offices", role)
		}
	}
}
