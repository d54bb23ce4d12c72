package procedure

import (
	"math/rand/v2"
	"slices"
	"strconv"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/gdi-portal/gdi-portal/gdiclient"
)

func TestAnAnswerOfAStepThatNoLongerAppliesCountsForNothing(t *testing.T) {
	v := Version{Definition: Definition{
		Steps: []Step{
			{Fields: []Field{{Name: "rubro"}}},
			{When: &Condition{"rubro", "taller"}, Fields: []Field{{Name: "pinta"}}},
			{When: &Condition{"pinta", Yes}, Fields: []Field{{Name: "litros"}}},
		},
		Attachments: []Attachment{{Name: "plano"}, {Name: "ficha", When: &Condition{"pinta", Yes}}},
	}}
	answers := Answers{"rubro": "taller", "pinta": Yes, "litros": "3"}
	if steps, files := v.StepsFor(answers), v.AttachmentsFor(answers); len(steps) != 3 || len(files) != 2 {
		t.Errorf("for a workshop: steps %v and attachments %v", steps, files)
	}
	answers["rubro"] = "tienda"
	if steps, files := v.StepsFor(answers), v.AttachmentsFor(answers); len(steps) != 1 || len(files) != 1 {
		t.Errorf("for a shop: steps %v and attachments %v", steps, files)
	}
	if diff := cmp.Diff(Answers{"rubro": "tienda"}, v.Relevant(answers)); diff != "" {
		t.Error(diff)
	}
}

func randomCatalog(r *rand.Rand) Catalog {
	c := Catalog{Types: []gdiclient.DocumentType{{Acronym: "F", HasFields: true}}}
	for _, n := range r.Perm(30)[:1+r.IntN(25)] {
		c.fields = append(c.fields, gdiclient.Field{
			Name: "f" + strconv.Itoa(n), Type: []string{Text, Number, Boolean}[r.IntN(3)], Required: r.IntN(3) == 0,
		})
	}
	return c
}

func TestRearrangingLosesNoFieldAndAnyFormOfGDIsCanBeTakenIn(t *testing.T) {
	names := func(d Definition) (all []string) {
		for _, step := range d.Steps {
			all = append(all, each(step.Fields, func(f Field) string { return f.Name })...)
		}
		return slices.Sorted(slices.Values(all))
	}
	for seed := range uint64(200) {
		r := rand.New(rand.NewPCG(seed, 0))
		before, after := randomCatalog(r), randomCatalog(r)
		v, bad := resolve(Definition{Title: "T", DocumentTypeAcronym: "F", Steps: before.defaultSteps()}, before)
		if bad != nil || v.changes(before) != nil {
			t.Fatalf("seed %d: a new form has problems %v and changes %v", seed, bad, v.changes(before))
		}
		d := v.tidy()
		for range 20 {
			by := 2*r.IntN(2) - 1
			d.MoveField("f"+strconv.Itoa(r.IntN(30)), by)
			d.MoveStep(r.IntN(5)-1, by)
		}
		if len(d.Steps) > 1 {
			d.RemoveStep(r.IntN(len(d.Steps)))
		}
		if diff := cmp.Diff(names(v.Definition), names(d)); diff != "" {
			t.Fatalf("seed %d: %s", seed, diff)
		}
		d = v.Definition
		d.fit(after)
		if _, bad := resolve(d, after); bad != nil || v.changes(after) == nil {
			t.Fatalf("seed %d: taking in %v left %v", seed, v.changes(after), bad)
		}
	}
}
