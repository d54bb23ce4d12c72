package view

import (
	"html/template"
	"net/url"
	"slices"
	"strings"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/renderer/html"
	"github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"

	"github.com/gdi-portal/gdi-portal/portal/internal/record/procedure"
)

// About is what a citizen reads before starting a procedure, for the template "procedure-about".
type About struct {
	Summary      template.HTML
	Steps, Files []Need
}

// Need is a step or an attachment, in a line or two.
type Need struct {
	Title, Detail, When string
	Optional            bool
}

// AboutOf describes v.
func AboutOf(v procedure.Version) About {
	about := About{Summary: markdown(v.Summary)}
	for _, step := range v.Steps {
		var labels []string
		for _, f := range step.Fields {
			labels = append(labels, f.Label)
		}
		about.Steps = append(about.Steps, Need{Title: step.Title, Detail: strings.Join(labels, " · "), When: ConditionText(v, step.When)})
	}
	for _, a := range v.Attachments {
		about.Files = append(about.Files, Need{Title: a.Label, Detail: a.Help, When: ConditionText(v, a.When), Optional: !a.Required})
	}
	return about
}

// summaries has no parser for HTML, which so stays text, nor for code or links in angle brackets.
var summaries = goldmark.New(
	goldmark.WithParser(parser.NewParser(
		parser.WithBlockParsers(
			util.Prioritized(parser.NewListParser(), 1), util.Prioritized(parser.NewListItemParser(), 2),
			util.Prioritized(parser.NewATXHeadingParser(), 3), util.Prioritized(parser.NewBlockquoteParser(), 4),
			util.Prioritized(indentedParagraphs{parser.NewParagraphParser()}, 5),
		),
		parser.WithInlineParsers(util.Prioritized(parser.NewLinkParser(), 1), util.Prioritized(parser.NewEmphasisParser(), 2)),
	)),
	goldmark.WithRendererOptions(html.WithHardWraps()),
)

// indentedParagraphs takes the indented lines that Markdown would show as code.
type indentedParagraphs struct{ parser.BlockParser }

func (indentedParagraphs) CanAcceptIndentedLine() bool { return true }

// markdown renders a summary. An image, or a link that is not to the web, an
// address or a telephone, leaves only its text.
func markdown(summary string) template.HTML {
	source := []byte(summary)
	document := summaries.Parser().Parse(text.NewReader(source))
	restrict(document)
	var out strings.Builder
	_ = summaries.Renderer().Render(&out, source, document) // a Builder takes every write
	return template.HTML(out.String())
}

func restrict(parent ast.Node) {
	for node := parent.FirstChild(); node != nil; {
		restrict(node)
		next := node.NextSibling()
		switch n := node.(type) {
		case *ast.Heading:
			n.Level = 2 // the page has its own h1
		case *ast.Image:
			unwrap(n)
		case *ast.Link:
			if to, err := url.Parse(string(n.Destination)); err != nil || !slices.Contains([]string{"https", "http", "mailto", "tel"}, to.Scheme) {
				unwrap(n)
			}
		}
		node = next
	}
}

// unwrap puts a node's children in its place.
func unwrap(node ast.Node) {
	parent := node.Parent()
	for node.HasChildren() {
		parent.InsertBefore(parent, node, node.FirstChild())
	}
	parent.RemoveChild(parent, node)
}

// Opening returns a summary's first paragraph, as plain text.
func Opening(summary string) string {
	source := []byte(summary)
	first := summaries.Parser().Parse(text.NewReader(source)).FirstChild()
	for first != nil && first.Kind() != ast.KindParagraph {
		first = first.NextSibling()
	}
	if first == nil {
		return ""
	}
	var plain strings.Builder
	_ = ast.Walk(first, func(node ast.Node, entering bool) (ast.WalkStatus, error) { // it returns no error
		if t, ok := node.(*ast.Text); ok && entering {
			plain.Write(util.UnescapePunctuations(t.Segment.Value(source)))
			if t.SoftLineBreak() || t.HardLineBreak() {
				plain.WriteByte(' ')
			}
		}
		return ast.WalkContinue, nil
	})
	return plain.String()
}
