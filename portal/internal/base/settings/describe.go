package settings

import (
	"cmp"
	"fmt"
	"strings"
)

// Flags returns the names of the setting's flag, the main one first:
// PORTAL_DATA_DIR is data-dir or portal-data-dir. A secret has none.
func (s Setting) Flags() []string {
	if s.Secret {
		return nil
	}
	name := strings.ReplaceAll(strings.ToLower(s.Name), "_", "-")
	if short, ok := strings.CutPrefix(name, "portal-"); ok {
		return []string{short, name}
	}
	return []string{name}
}

// Usage returns what stands for the value in a command's help, and the words beside it.
func (s Setting) Usage() (placeholder, help string) {
	help = s.Help
	switch fallback := cmp.Or(s.Default, s.Unset); {
	case fallback == "" && s.Required != "":
		help += " Required."
	case fallback != "" && s.Example != "":
		help += " Default: " + strings.ReplaceAll(fallback, "`", "") + "."
	}
	return cmp.Or(s.Example, s.Default), help
}

// Manual returns a heading and a table for each section, in Markdown.
func (t Table) Manual() string {
	var page strings.Builder
	for _, section := range t {
		fmt.Fprintf(&page, "\n## %s\n\n| Setting | Default | |\n|---|---|---|\n", section.Title)
		for _, s := range section.Settings {
			page.WriteString(s.row())
		}
	}
	return page.String()
}

func (s Setting) row() string {
	name, fallback, about := "`"+s.Name+"`", s.Unset, strings.TrimSpace(s.Help+" "+s.More)
	if s.Secret {
		name += " †"
	}
	switch {
	case s.Default != "":
		fallback = "`" + s.Default + "`"
	case s.Required != "":
		fallback = "required"
	case s.RequiredWith != nil:
		about += " Required with `" + strings.Join(s.RequiredWith, "` or `") + "`."
	}
	return fmt.Sprintf("| %s | %s | %s |\n", name, fallback, about)
}
