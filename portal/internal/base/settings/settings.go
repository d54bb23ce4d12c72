// Package settings reads, checks and describes a table of settings, so that
// each is declared once: its variable, flag, default, checks and line in the manual.
package settings

import (
	"iter"
	"slices"
	"strings"
)

// Table is every setting, under the headings of the manual.
type Table []Section

// Section is the settings of one subject.
type Section struct {
	Title    string
	Settings []Setting
}

// Setting is one environment variable.
type Setting struct {
	Name  string
	Field Field
	// Default is the text that is read when the variable is empty. Where there
	// is none, Unset may say in a few words what then happens.
	Default, Unset string
	// Required says what to give to a setting that cannot be left empty.
	Required string
	// RequiredWith names the settings of which any one makes this one required.
	RequiredWith []string
	// Secret settings have no flag: other users of a machine can read a command line.
	Secret bool
	// Exact settings can be any text, so quotes around one may be part of it.
	// Rather than guess, they are refused. Every secret is exact.
	Exact bool
	// Example stands for the value in a command's help, if Default should not.
	Example string
	// Help is plain sentences for both the help and the manual. More follows it in the manual, in Markdown.
	Help, More string
}

// Field is where a setting's value goes. Make one with [Text] or [Of].
type Field struct {
	set   func(text string) error
	check func() error
	text  *string // nil unless the setting is plain text
}

// Of returns the field of a setting that is parsed, and then must pass checks.
func Of[T any](field *T, parse func(string) (T, error), checks ...func(T) error) Field {
	return Field{
		set: func(text string) error {
			value, err := parse(text)
			if err == nil {
				*field = value
			}
			return err
		},
		check: func() error {
			for _, check := range checks {
				if err := check(*field); err != nil {
					return err
				}
			}
			return nil
		},
	}
}

// Text returns the field of a setting that is plain text. An empty one skips its checks.
func Text(field *string, checks ...func(string) error) Field {
	f := Of(field, func(text string) (string, error) { return text, nil }, checks...)
	f.text = field
	return f
}

func (f Field) empty() bool { return f.text != nil && *f.text == "" }

// All yields the settings in the order of the manual.
func (t Table) All() iter.Seq[Setting] {
	var all []Setting
	for _, section := range t {
		all = append(all, section.Settings...)
	}
	return slices.Values(all)
}

// Read sets each field from env. One that is empty there, or does not parse, gets its default.
func (t Table) Read(env Env) (faults Faults) {
	for s := range t.All() {
		if (s.Secret || s.Exact) && env.ambiguous(s.Name) {
			faults.add(s.Name, errQuoted)
		}
		for _, text := range []string{s.Default, env.Get(s.Name)} {
			if text != "" {
				faults.add(s.Name, s.Field.set(text))
			}
		}
	}
	return faults
}

// Trim takes the space from around each text, for fields that were filled by hand.
func (t Table) Trim() {
	for s := range t.All() {
		if text := s.Field.text; text != nil {
			*text = strings.TrimSpace(*text)
		}
	}
}

// Check returns all that is wrong with the fields as they now are.
func (t Table) Check() (faults Faults) {
	given := map[string]bool{}
	for s := range t.All() {
		given[s.Name] = !s.Field.empty()
	}
	for s := range t.All() {
		with := slices.IndexFunc(s.RequiredWith, func(name string) bool { return given[name] })
		switch {
		case given[s.Name]:
			faults.add(s.Name, s.Field.check())
		case s.Required != "":
			faults = append(faults, Fault{s.Name, "is not set; it takes " + s.Required})
		case with >= 0:
			faults = append(faults, Fault{s.Name, "is required with " + s.RequiredWith[with]})
		}
	}
	return faults
}
