package scenariofile

import (
	"errors"
	"regexp"
	"strings"
	"unicode"

	"github.com/goccy/go-yaml"
	"github.com/goccy/go-yaml/ast"
	"github.com/goccy/go-yaml/lexer"
	"github.com/goccy/go-yaml/parser"
	"github.com/goccy/go-yaml/token"
	textunicode "golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// yamlReader turns YAML's syntax tree into values.
type yamlReader struct {
	source string
	// numbered is false for a flag, whose lines mean nothing.
	numbered bool
	anchors  map[string]*value
}

// lineEnd takes trailing blanks with it, since the parser trips over a line of nothing but tabs.
var lineEnd = regexp.MustCompile(`[\t\p{Zs}]*(\r\n|\r|\n|$)`)

// readFile reads a scenario file's bytes.
func readFile(name string, data []byte) (*value, error) {
	r := yamlReader{source: name, numbered: true}
	if len(data) > maxFileBytes {
		return nil, r.at(0).errorf("larger than the limit of %d MiB for a scenario; a trace goes after --trace",
			maxFileBytes>>20)
	}
	decoded, _, err := transform.Bytes(textunicode.BOMOverride(textunicode.UTF8.NewDecoder()), data)
	if err != nil {
		return nil, r.at(0).errorf("%w", err)
	}
	text := lineEnd.ReplaceAllString(string(decoded), "\n")
	if err := r.checkLines(text); err != nil {
		return nil, err
	}
	return r.read(text)
}

// pastedSpace finds an unusual space beside YAML's punctuation, before any quote or comment.
var pastedSpace = regexp.MustCompile(`^[^#"']*([-:,][^\P{Zs} ]|[^\P{Zs} ]:)`)

// checkLines names what an editor does not show, and YAML would misread or blame on something else.
func (r yamlReader) checkLines(text string) error {
	for i, line := range strings.Split(text, "\n") {
		content := strings.TrimLeftFunc(line, unicode.IsSpace)
		indent := strings.Trim(line[:len(line)-len(content)], " ")
		switch {
		case strings.ContainsRune(line, 0):
			return r.at(i + 1).errorf("this is not UTF-8 text; save the scenario with that encoding")
		case content == "" || content[0] == '#':
		case strings.HasPrefix(indent, "\t"):
			return r.at(i + 1).errorf("this line is indented with a tab; YAML needs spaces")
		case indent != "" || pastedSpace.MatchString(content):
			return r.at(i + 1).errorf("this line has a non-breaking space, as text from a web page may; YAML needs plain spaces")
		case strings.HasPrefix(content, "```"):
			return r.at(i + 1).errorf("remove the ``` lines, which belong to Markdown")
		}
	}
	return nil
}

func (r yamlReader) at(line int) place {
	if !r.numbered {
		line = 0
	}
	return place{r.source, line}
}

func (r yamlReader) read(text string) (*value, error) {
	tokens := lexer.Tokenize(text)
	if err := r.checkTokens(tokens); err != nil {
		return nil, err
	}
	file, err := parser.Parse(tokens, 0, parser.AllowDuplicateMapKey())
	if syntax, ok := errors.AsType[yaml.Error](err); ok && syntax.GetToken() != nil {
		return nil, r.at(syntax.GetToken().Position.Line).errorf("not valid YAML: %s", syntax.GetMessage())
	} else if err != nil {
		return nil, r.at(0).errorf("not valid YAML: %w", err)
	}
	r.anchors = map[string]*value{}
	root := &value{place: r.at(1)}
	for _, document := range file.Docs {
		if document.Body == nil || document.Body.Type() == ast.DirectiveType {
			continue
		}
		if root.form != empty {
			return nil, r.placeOf(document.Body).errorf("a second YAML document begins here; keep one scenario in a file")
		}
		if root, err = r.convert(document.Body); err != nil {
			return nil, err
		}
	}
	return root, nil
}

// checkTokens bounds nesting and entries, for which the parser's time grows with the square.
func (r yamlReader) checkTokens(tokens token.Tokens) error {
	var brackets []token.Type
	var prefixes, entries, commas int
	for _, t := range tokens {
		switch t.Type {
		case token.SequenceStartType, token.MappingStartType:
			brackets = append(brackets, t.Type)
		case token.SequenceEndType, token.MappingEndType:
			brackets = brackets[:max(len(brackets)-1, 0)]
		case token.CollectEntryType:
			if len(brackets) > 0 && brackets[len(brackets)-1] == token.MappingStartType {
				commas++
			}
		}
		switch t.Indicator {
		case token.BlockStructureIndicator, token.NodePropertyIndicator:
			prefixes++
			entries++
		default:
			prefixes = 0
		}
		if max(len(brackets), prefixes) > maxDepth {
			return r.at(t.Position.Line).errorf("nested deeper than the limit of %d levels", maxDepth)
		}
		if max(entries, commas) > maxEntries {
			return r.at(t.Position.Line).errorf("more keys and list entries than the limit of %d", maxEntries)
		}
	}
	return nil
}

func (r yamlReader) placeOf(node ast.Node) place { return r.at(node.GetToken().Position.Line) }

func (r yamlReader) convert(node ast.Node) (*value, error) {
	v := &value{place: r.placeOf(node), size: 1}
	var err error
	switch node := node.(type) {
	case *ast.NullNode:
	case *ast.AnchorNode:
		v, err = r.convert(node.Value)
		r.anchors[node.Name.GetToken().Value] = v
	case *ast.AliasNode:
		name := node.Value.GetToken().Value
		if r.anchors[name] == nil {
			return nil, v.errorf("no anchor &%s comes before *%[1]s", name)
		}
		v = r.anchors[name]
	case *ast.SequenceNode:
		err = r.fillList(v, node)
	case *ast.MappingNode:
		err = r.fillMapping(v, node.Values)
	case *ast.LiteralNode:
		v.form, v.text = scalar, strings.TrimSpace(node.Value.Value)
	case *ast.TagNode:
		err = v.errorf("a scenario has no use for the YAML tag %s; put text that begins with ! in quotes", node.Start.Value)
	case ast.ScalarNode:
		v.form, v.text = scalar, strings.TrimSpace(node.GetToken().Value)
		if strings.ContainsRune(v.text, unicode.ReplacementChar) {
			err = v.errorf("%q is not UTF-8 text; save the scenario with that encoding", v.text)
		}
	default:
		err = v.errorf("expected a value, a list or `key: value`")
	}
	if err == nil && v.size > maxValues {
		err = v.errorf("with its aliases written out this holds more than the limit of %d values", maxValues)
	}
	return v, err
}

func (r yamlReader) fillList(v *value, node *ast.SequenceNode) error {
	v.form = list
	for _, entry := range node.Values {
		item, err := r.convert(entry)
		if err != nil {
			return err
		}
		v.items = append(v.items, item)
		v.size += item.size
	}
	if node.IsFlowStyle {
		return r.checkCommas(node.Values)
	}
	return nil
}

func (r yamlReader) fillMapping(v *value, entries []*ast.MappingValueNode) error {
	v.form = mapping
	var merged []*value
	seen := map[string]bool{}
	for i, entry := range entries {
		key, at := entry.Key.GetToken(), r.placeOf(entry.Key)
		if i > 0 && entry.Value.Type() == ast.NullType && splitNumber(entries[i-1].Value.GetToken(), key) {
			return r.decimalComma(entries[i-1].Value.GetToken(), key)
		}
		content, err := r.convert(entry.Value)
		if err != nil {
			return err
		}
		if v.size += content.size; v.size > maxValues {
			return nil // convert refuses it
		}
		if entry.Key.IsMergeKey() {
			merged = append(merged, content.asList()...)
			continue
		}
		if seen[canonical(key.Value)] {
			return at.errorf("%q is given twice", key.Value)
		}
		seen[canonical(key.Value)] = true
		v.fields = append(v.fields, field{key.Value, at, content})
	}
	for _, block := range merged {
		if block.form != mapping {
			return v.errorf("<< takes a block of keys, not %s", block.describe())
		}
		for _, f := range block.fields {
			if !seen[canonical(f.key)] {
				seen[canonical(f.key)] = true
				v.fields = append(v.fields, f)
			}
		}
	}
	return nil
}
