package procedure

import (
	"cmp"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/gdi-portal/gdi-portal/gdiclient"
	"github.com/gdi-portal/gdi-portal/portal/internal/base/gdiid"
)

const (
	// maxTitle is GDI's limit for a document's reference.
	maxTitle       = 100
	maxCategory    = 60
	maxSummary     = 5000
	maxLabel       = 200
	maxHelp        = 500
	maxSteps       = 30
	maxFields      = 200
	maxOptions     = 500
	maxAttachments = 20
	maxKiB         = 256
	// maxEmbedded and maxAnswer are GDI's.
	maxEmbedded = 10
	maxAnswer   = 20_000
)

var (
	ownName = regexp.MustCompile(`^\pL[\pL\pN_-]*$`)
	// reservedName matches the inputs and IDs that the form's pages have of their own.
	reservedName = regexp.MustCompile(`^(once|por|_.*|.*-(error|ayuda))$`)
)

// checker fills in a version from the catalogue, and notes what is wrong with it.
type checker struct {
	Version
	problems
	catalog Catalog
	// knownType is false if nothing can be said of the fields.
	knownType bool
	names     map[string]bool
}

// resolve returns the version that a definition makes, and all that keeps it from being filed.
func resolve(d Definition, catalog Catalog) (Version, problems) {
	c := checker{Version: Version{Definition: d.tidy()}, catalog: catalog, names: map[string]bool{}}
	if c.checkSizes(); c.problems != nil {
		return c.Version, c.problems
	}
	c.required("title", c.Title, maxTitle)
	c.optional("category", c.Category, maxCategory)
	c.optional("summary", c.Summary, maxSummary)
	c.checkType()
	c.checkTemplate()
	c.checkSteps()
	c.checkAttachments()
	if len(c.encode()) > maxKiB<<10 {
		c.add("steps", TooLarge, strconv.Itoa(maxKiB))
	}
	return c.Version, c.problems
}

// checkSizes bounds the work of the other checks.
func (c *checker) checkSizes() {
	fields := 0
	for _, step := range c.Steps {
		fields += len(step.Fields)
	}
	c.atMost("steps", len(c.Steps), maxSteps)
	c.atMost("steps[].fields", fields, maxFields)
	c.atMost("attachments", len(c.Attachments), maxAttachments)
}

func (c *checker) checkType() {
	const path = "document_type_acronym"
	var t gdiclient.DocumentType
	switch t, c.knownType = c.catalog.documentType(c.DocumentTypeAcronym); {
	case c.DocumentTypeAcronym == "":
		c.add(path, Missing, "")
	case !c.knownType:
		c.add(path, UnknownType, c.DocumentTypeAcronym)
	default:
		c.DocumentTypeAcronym, c.GDI = t.Acronym, Source{TypeName: t.Name, HasForm: t.HasFields, Fields: c.catalog.fields}
	}
	for _, f := range c.GDI.Fields {
		if f.Required && f.Type == file {
			c.addField(path, UnfileableType, fromGDI(f))
		}
	}
}

func (c *checker) checkTemplate() {
	if c.CaseTemplateID == "" {
		c.CaseTemplateAcronym = ""
		return
	}
	t, ok := c.catalog.template(c.CaseTemplateID)
	if !ok {
		t, ok = find(c.catalog.Templates, c.CaseTemplateAcronym, func(t gdiclient.CaseTemplate) string { return t.Acronym })
	}
	if !ok {
		c.add("case_template_id", UnknownTemplate, cmp.Or(c.CaseTemplateAcronym, c.CaseTemplateID))
		return
	}
	c.CaseTemplateID, c.CaseTemplateAcronym, c.GDI.TemplateName = gdiid.Clean(t.ID), t.Acronym, t.TypeName
}

func (c *checker) checkSteps() {
	for i, step := range c.Steps {
		path := fmt.Sprintf("steps[%d].", i)
		c.required(path+"title", step.Title, maxTitle)
		if len(step.Fields) == 0 {
			c.add(path+"fields", EmptyStep, step.Title)
		}
		for j := range step.Fields {
			path, f := fmt.Sprintf("%sfields[%d].", path, j), &step.Fields[j]
			c.optional(path+"help", f.Help, maxHelp)
			if c.GDI.HasForm {
				c.checkGDIField(path, f, step.When != nil)
			} else if c.knownType {
				c.checkOwnField(path, f)
			}
			c.claimName(path+"name", f.Name)
		}
		c.checkCondition(path+"when.", step.When, i, step.Title)
	}
	for _, f := range c.Unasked() {
		if f.Required {
			c.addField("steps", LeftOut, f)
		}
	}
	if c.GDI.HasForm && len(c.Steps) == 0 {
		c.add("steps", NoFields, "")
	}
}

func (c *checker) checkGDIField(path string, f *Field, conditional bool) {
	theirs, ok := fieldNamed(c.GDI.Fields, f.Name)
	if !ok {
		c.addField(path+"name", UnknownField, *f)
		return
	}
	ours := *f
	*f = fromGDI(theirs)
	f.Help, f.Required = ours.Help, ours.Required || theirs.Required
	switch {
	case f.Type == file:
		c.addField(path+"name", FileField, *f)
	case f.Type == Select && len(f.Options) == 0:
		c.addField(path+"name", NoOptions, *f)
	case theirs.Required && conditional:
		c.addField(path+"name", OnlyConditional, *f)
	}
}

// checkOwnField also drops the options and limits that the field's type has no use for.
func (c *checker) checkOwnField(path string, f *Field) {
	given := *f
	f.Name, f.Options, f.Min, f.Max, f.MaxLength = line(f.Name), nil, nil, nil, 0
	c.checkOwnName(path+"name", f.Name)
	c.required(path+"label", f.Label, maxLabel)
	c.optional(path+"placeholder", f.Placeholder, maxLabel)
	switch f.Type {
	case Text, Textarea, Email:
		if f.MaxLength = given.MaxLength; f.MaxLength < 0 || f.MaxLength > maxAnswer {
			c.add(path+"max_length", BadLimit, strconv.Itoa(maxAnswer))
		}
	case Number:
		least, most := *cmp.Or(given.Min, new(-math.MaxFloat64)), *cmp.Or(given.Max, new(math.MaxFloat64))
		switch {
		case math.IsNaN(least) || math.IsInf(least, 0):
			c.add(path+"min", BadLimit, strconv.Itoa(maxAnswer))
		case math.IsNaN(most) || math.IsInf(most, 0) || least > most:
			c.add(path+"max", BadLimit, strconv.Itoa(maxAnswer))
		default:
			f.Min, f.Max = given.Min, given.Max
		}
	case Select:
		f.Options = each(given.Options, line)
		c.atMost(path+"options", len(f.Options), maxOptions)
		if !distinctOptions(f.Options) {
			c.add(path+"options", BadOptions, strconv.Itoa(maxLabel))
		}
	case Date, Boolean:
	default:
		c.add(path+"type", BadType, "")
	}
}

func distinctOptions(options []string) bool {
	seen := map[string]bool{"": true}
	for _, option := range each(options, strings.ToLower) {
		if seen[option] || len([]rune(option)) > maxLabel {
			return false
		}
		seen[option] = true
	}
	return len(options) > 0
}

func (c *checker) checkOwnName(path, name string) {
	if !isOwnName(name) {
		c.add(path, BadName, name)
	}
}

func (c *checker) claimName(path, name string) {
	if reservedName.MatchString(name) {
		c.add(path, ReservedName, name)
	} else if c.names[name] {
		c.add(path, RepeatedName, name)
	}
	c.names[name] = true
}

// checkCondition holds a condition against the steps before one. owner names what has it.
func (c *checker) checkCondition(path string, when *Condition, before int, owner string) {
	if when == nil || !c.knownType {
		return
	}
	var fields []Field
	for _, step := range c.Steps {
		fields = append(fields, step.Fields...)
	}
	f, exists := find(fields, when.Field, func(f Field) string { return f.Name })
	_, step := c.Field(f.Name)
	choice, isOption := find(f.Choices(), string(when.Equals), func(option string) string { return option })
	switch {
	case !exists:
		c.add(path+"field", ConditionUnknown, owner)
	case step >= before:
		c.add(path+"field", ConditionLater, owner)
	case !slices.Contains([]string{Select, Boolean}, f.Type):
		c.add(path+"field", ConditionUnsuited, owner)
	case !isOption:
		c.add(path+"equals", ConditionNotOption, owner)
	default:
		*when = Condition{f.Name, Choice(choice)}
	}
}

func (c *checker) checkAttachments() {
	embedded := 0
	for i, a := range c.Attachments {
		path := fmt.Sprintf("attachments[%d].", i)
		c.checkOwnName(path+"name", a.Name)
		c.claimName(path+"name", a.Name)
		c.required(path+"label", a.Label, maxLabel)
		c.optional(path+"help", a.Help, maxHelp)
		c.checkCondition(path+"when.", a.When, len(c.Steps), a.Label)
		switch t, ok := c.catalog.documentType(a.DocumentTypeAcronym); {
		case !a.IsPart():
			embedded++
		case !ok:
			c.add(path+"document_type_acronym", UnknownType, a.DocumentTypeAcronym)
		case t.HasFields || t.Acronym == c.DocumentTypeAcronym:
			c.add(path+"document_type_acronym", PartNotImported, a.Label)
		default:
			c.Attachments[i].DocumentTypeAcronym = t.Acronym
		}
	}
	if embedded > maxEmbedded {
		c.add("attachments", TooManyEmbedded, strconv.Itoa(maxEmbedded))
	}
}

// isOwnName counts the length apart: a counted Unicode class would compile to 4 MB.
func isOwnName(name string) bool {
	return utf8.RuneCountInString(name) <= 64 && ownName.MatchString(name)
}
