package release

import (
	"fmt"
	"io/fs"
	"os"
	"path"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/gdi-portal/gdi-portal/internal/dbtest"
)

// openAPI is the part of an OpenAPI document that a client depends on.
type openAPI struct {
	Paths      map[string]map[string]*operation
	Components struct{ Schemas map[string]*schema }
}

type operation struct {
	OperationID string
	Security    []map[string][]string
	Parameters  []parameter
	RequestBody message
	Responses   map[string]message
}

type parameter struct {
	Name, In string
	Required bool
	Schema   *schema
}

type message struct {
	Required bool
	Headers  map[string]parameter
	Content  map[string]struct{ Schema *schema }
}

type schema struct {
	Ref        string `json:"$ref"`
	Type       any    // a name, or a list of them
	Format     string
	Enum       []any
	Items      *schema
	Properties map[string]*schema
	Required   []string
}

// surface is a document as flat sentences. Schemas are written out in place, so
// their names, which follow Go's, are free to change.
type surface struct {
	doc openAPI
	// promises must all be kept.
	promises map[string]bool
	// demands are the parts that a request must have, each with the part that holds it.
	demands map[string]string
	// parts are all those that a request may have.
	parts map[string]bool
}

func surfaceOf(doc openAPI) surface {
	s := surface{doc, map[string]bool{}, map[string]string{}, map[string]bool{}}
	for route, operations := range doc.Paths {
		for method, op := range operations {
			s.addOperation(strings.ToUpper(method)+" "+route, op)
		}
	}
	return s
}

func (s surface) addOperation(at string, op *operation) {
	s.parts[at] = true
	s.promises[fmt.Sprintf("%s is %s, with %v", at, op.OperationID, op.Security)] = true
	for _, p := range op.Parameters {
		s.addInput(at, at+" "+p.In+" "+p.Name, p.Required, p.Schema)
	}
	for mediaType, body := range op.RequestBody.Content {
		s.addInput(at, at+" body "+mediaType, op.RequestBody.Required, body.Schema)
	}
	for status, response := range op.Responses {
		s.promises[at+" answers "+status] = true
		for name, header := range response.Headers {
			s.addOutput(at+" "+status+" header "+name, header.Schema)
		}
		for mediaType, body := range response.Content {
			s.addOutput(at+" "+status+" "+mediaType, body.Schema)
		}
	}
}

func (s surface) addInput(holder, at string, required bool, of *schema) {
	if s.parts[at] = true; required {
		s.demands[at] = holder
	}
	of = s.addType(at, of)
	if of.Items != nil {
		s.addInput(at, at+"[]", false, of.Items)
	}
	for name, field := range of.Properties {
		s.addInput(at, at+"."+name, slices.Contains(of.Required, name), field)
	}
}

func (s surface) addOutput(at string, of *schema) {
	of = s.addType(at, of)
	if of.Items != nil {
		s.addOutput(at+"[]", of.Items)
	}
	for name, field := range of.Properties {
		s.addOutput(at+"."+name, field)
	}
	for _, name := range of.Required {
		s.promises[at+"."+name+" is always there"] = true
	}
}

// addType returns the schema that of stands for.
func (s surface) addType(at string, of *schema) *schema {
	if of == nil {
		of = &schema{}
	} else if of.Ref != "" {
		of = s.doc.Components.Schemas[path.Base(of.Ref)]
	}
	s.promises[strings.TrimSpace(fmt.Sprintf("%s is %v %s", at, of.Type, of.Format))] = true
	for _, value := range of.Enum {
		s.promises[fmt.Sprintf("%s can be %v", at, value)] = true
	}
	return of
}

// breaks lists what a client written for then would miss in now.
func breaks(then, now openAPI) (found []string) {
	old, current := surfaceOf(then), surfaceOf(now)
	for promise := range old.promises {
		if !current.promises[promise] {
			found = append(found, "no longer true: "+promise)
		}
	}
	for part, holder := range current.demands {
		if old.parts[holder] && old.demands[part] == "" {
			found = append(found, "now required: "+part)
		}
	}
	slices.Sort(found)
	return found
}

func TestOpenAPIKeepsItsPromises(t *testing.T) {
	eachRelease(t, func(t *testing.T, release string, fixture fs.FS) {
		s, _ := Open(t, release, dbtest.SQLite(t))
		for _, broken := range breaks(readJSON[openAPI](t, fixture, "openapi.json"), API[openAPI](s, "GET", "/openapi.json", "")) {
			t.Error(broken)
		}
	})
}

func TestEveryGETRouteHasARecordedReply(t *testing.T) {
	eachRelease(t, func(t *testing.T, _ string, fixture fs.FS) {
		replies := readJSON[[]reply](t, fixture, "sqlite/replies.json")
		for route, operations := range readJSON[openAPI](t, fixture, "openapi.json").Paths {
			pattern := "/api/v1" + pathParameter.ReplaceAllString(route, "*")
			if operations["get"] != nil && !slices.ContainsFunc(replies, func(r reply) bool {
				asked, _, _ := strings.Cut(r.Path, "?")
				matched, _ := path.Match(pattern, asked) // the pattern has only stars
				return matched && r.Status < 400
			}) {
				t.Errorf("no reply of GET %s was recorded", route)
			}
		}
	})
}

var pathParameter = regexp.MustCompile(`\{\w+\}`)

func TestOnlyAdditionsPassInOpenAPI(t *testing.T) {
	fixture := os.DirFS("testdata/" + First)
	then := readJSON[openAPI](t, fixture, "openapi.json")
	list := func(doc openAPI) *operation { return doc.Paths["/notifications"]["get"] }
	for _, c := range []struct {
		want   string
		change func(openAPI)
	}{
		{"", func(doc openAPI) {
			doc.Paths["/new"] = doc.Paths["/citizens/{c}"]
			list(doc).Parameters = append(list(doc).Parameters, parameter{Name: "q", In: "query"})
			doc.Components.Schemas["Notice"].Properties["new"] = &schema{Type: "string"}
		}},
		{"GET /events is list-events", func(doc openAPI) { delete(doc.Paths, "/events") }},
		{"GET /notifications query since", func(doc openAPI) { list(doc).Parameters = nil }},
		{"GET /notifications answers 200", func(doc openAPI) { delete(list(doc).Responses, "200") }},
		{"now required: GET /notifications query", func(doc openAPI) { list(doc).Parameters[0].Required = true }},
		{".items[].opened_at is", func(doc openAPI) { delete(doc.Components.Schemas["Notice"].Properties, "opened_at") }},
		{".items[].id is string", func(doc openAPI) { doc.Components.Schemas["Notice"].Properties["id"].Type = "integer" }},
	} {
		now := readJSON[openAPI](t, fixture, "openapi.json")
		c.change(now)
		if got := strings.Join(breaks(then, now), "\n"); !strings.Contains(got, c.want) || (got == "") != (c.want == "") {
			t.Errorf("want a break with %q, got %.500q", c.want, got)
		}
	}
}
