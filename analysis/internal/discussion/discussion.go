// Package discussion reads the author's own text: Markdown, in which electsim's macros quote the results. All else,
// LaTeX and HTML included, stays text.
package discussion

import (
	"errors"
	"io"
	"os"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"electsim/analysis/internal/document"
	"electsim/analysis/internal/lists"
	"electsim/internal/badinput"
)

// maxBytes is several hundred pages.
const maxBytes = 1 << 20

// Read returns a file's text as blocks, with each macro replaced by its number.
func Read(path string, d *document.Document) ([]document.Block, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, badinput.Mark(err)
	}
	decoded := transform.NewReader(file, unicode.BOMOverride(unicode.UTF8.NewDecoder()))
	source, err := io.ReadAll(io.LimitReader(decoded, maxBytes+1))
	if err := errors.Join(err, file.Close()); err != nil {
		return nil, badinput.Mark(err)
	}
	if len(source) > maxBytes {
		return nil, badinput.Errorf("%s is longer than the limit of %d bytes", path, maxBytes)
	}
	lines, quotes := strings.Split(string(source), "\n"), quotesOf(d)
	for i, line := range lines {
		if strings.ContainsRune(line, utf8.RuneError) {
			return nil, badinput.Errorf("%s:%d: this is not UTF-8 text; save the file as UTF-8", path, i+1)
		}
		if lines[i], err = quotes.expand(strings.TrimSuffix(line, "\r")); err != nil {
			return nil, badinput.Errorf("%s:%d: %w", path, i+1, err)
		}
	}
	r := reader{source: []byte(strings.Join(lines, "\n"))}
	return r.blocks(goldmark.DefaultParser().Parse(text.NewReader(r.source))), nil
}

type reader struct{ source []byte }

// blocks sets a quotation as plain paragraphs, and a list within a list as further items.
func (r reader) blocks(parent ast.Node) []document.Block {
	var blocks []document.Block
	for node := parent.FirstChild(); node != nil; node = node.NextSibling() {
		switch node := node.(type) {
		case *ast.Heading:
			blocks = append(blocks, document.Block{Heading: r.spans(node, document.Span{})})
		case *ast.Paragraph, *ast.TextBlock:
			blocks = append(blocks, document.Prose(r.spans(node, document.Span{})...))
		case *ast.List:
			list := document.Block{Numbered: node.IsOrdered()}
			for _, block := range r.blocks(node) {
				if list.Items = append(list.Items, block.Items...); block.Items == nil {
					list.Items = append(list.Items, slices.Concat(block.Heading, block.Paragraph))
				}
			}
			blocks = append(blocks, list)
		case *ast.CodeBlock, *ast.FencedCodeBlock:
			for line := range strings.Lines(string(node.Lines().Value(r.source))) {
				blocks = append(blocks, document.Prose(document.Span{Text: strings.TrimSpace(line), Code: true}))
			}
		case *ast.HTMLBlock:
			raw := string(node.Lines().Value(r.source))
			if node.HasClosure() {
				raw += string(node.ClosureLine.Value(r.source))
			}
			blocks = append(blocks, document.Plain(strings.Join(strings.Fields(raw), " ")))
		default:
			blocks = append(blocks, r.blocks(node)...)
		}
	}
	return lists.Filter(blocks, func(b document.Block) bool {
		return b.Items != nil || b.Heading.String()+b.Paragraph.String() != ""
	})
}

// spans gives the text under a node, in a style that its own marks add to.
func (r reader) spans(parent ast.Node, style document.Span) document.Paragraph {
	var spans document.Paragraph
	add := func(text string) {
		last, span := len(spans)-1, style
		if last >= 0 && spans[last].Bold == span.Bold && spans[last].Italic == span.Italic && spans[last].Code == span.Code {
			spans[last].Text += text
			return
		}
		span.Text = text
		spans = append(spans, span)
	}
	for node := parent.FirstChild(); node != nil; node = node.NextSibling() {
		inner := style
		switch node := node.(type) {
		case *ast.Text:
			value := node.Value(r.source)
			if !style.Code {
				value = util.UnescapePunctuations(util.ResolveEntityNames(util.ResolveNumericReferences(value)))
			}
			if add(strings.ReplaceAll(string(value), "\n", " ")); node.SoftLineBreak() || node.HardLineBreak() {
				add(" ")
			}
		case *ast.RawHTML:
			add(strings.ReplaceAll(string(node.Segments.Value(r.source)), "\n", " "))
		case *ast.AutoLink:
			add(string(node.Label(r.source)))
		case *ast.Emphasis:
			inner.Bold, inner.Italic = style.Bold || node.Level == 2, style.Italic || node.Level == 1
		case *ast.CodeSpan:
			inner.Code = true
		}
		spans = append(spans, r.spans(node, inner)...)
		switch node := node.(type) {
		case *ast.Link:
			add(" (" + string(node.Destination) + ")")
		case *ast.Image:
			add(" (" + string(node.Destination) + ")")
		}
	}
	return spans
}
