package lang

import (
	"encoding/json"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
)

// sourceTexts holds the strings of the product's source.
type sourceTexts struct {
	formats  map[string]string // those to translate, each with its file
	literals map[string]bool   // all, since Translate may be given any
}

var scenarioTitle = regexp.MustCompile(`(?m)^ *(?:title|question): (.+)$|label: ([\w-]+ [\w -]+), set`)

func readSource(t *testing.T) sourceTexts {
	texts := sourceTexts{map[string]string{}, map[string]bool{"%d runs": true}}
	err := filepath.WalkDir("../..", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case entry.IsDir() && slices.Contains([]string{".git", "testdata", "node_modules"}, entry.Name()):
			return fs.SkipDir
		case entry.IsDir() && name == "../../results":
			return fs.SkipDir
		case strings.HasSuffix(name, "_test.go"):
			return nil
		case strings.HasSuffix(name, ".go"):
			return texts.addGo(name)
		case strings.HasPrefix(name, "../../scenarios/") && strings.HasSuffix(name, ".yaml"):
			source, err := os.ReadFile(name)
			for _, match := range scenarioTitle.FindAllStringSubmatch(string(source), -1) {
				texts.formats[match[1]+match[2]] = name
				texts.literals[match[1]+match[2]] = true
			}
			return err
		case strings.HasSuffix(name, ".js"), strings.HasSuffix(name, ".html"):
			source, err := os.ReadFile(name)
			for _, format := range formatsInScript(string(source)) {
				texts.formats[format] = name
				texts.literals[format] = true
			}
			return err
		}
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
	return texts
}

func (texts sourceTexts) addGo(name string) error {
	file, err := parser.ParseFile(token.NewFileSet(), name, nil, parser.SkipObjectResolution)
	if err != nil {
		return err
	}
	ast.Inspect(file, func(node ast.Node) bool {
		if text, ok := literal(node); ok {
			texts.literals[text] = true
		}
		if format, ok := literal(formatArgument(node)); ok {
			texts.formats[format] = name
		}
		return true
	})
	return nil
}

func formatArgument(node ast.Node) ast.Node {
	call, ok := node.(*ast.CallExpr)
	if !ok {
		return nil
	}
	function, ok := call.Fun.(*ast.SelectorExpr)
	if !ok {
		return nil
	}
	switch name := fmt.Sprint(function.X, ".", function.Sel); {
	case function.Sel.Name == "Say" && len(call.Args) > 0, name == "lang.Text", name == "lang.Errorf":
		return call.Args[0]
	case name == "lang.Warning":
		return call.Args[1]
	}
	return nil
}

// literal reads a string, or a sum of strings.
func literal(node ast.Node) (string, bool) {
	switch node := node.(type) {
	case *ast.BasicLit:
		text, err := strconv.Unquote(node.Value)
		return text, err == nil && node.Kind == token.STRING
	case *ast.BinaryExpr:
		left, leftOK := literal(node.X)
		right, rightOK := literal(node.Y)
		return left + right, leftOK && rightOK && node.Op == token.ADD
	}
	return "", false
}

var verb = regexp.MustCompile(`%[-+#0]*\d*(?:\.\d+)?(?:\[(\d+)\])?([a-zA-Z%])`)

// verbs gives the verb of each argument of a format.
func verbs(format string) map[int]string {
	found := map[int]string{}
	argument := 0
	for _, match := range verb.FindAllStringSubmatch(format, -1) {
		if match[2] == "%" {
			continue
		}
		argument++
		if match[1] != "" {
			argument, _ = strconv.Atoi(match[1])
		}
		found[argument] = match[2]
	}
	return found
}

func TestEveryLanguageHasEveryTextAndNoOther(t *testing.T) {
	source := readSource(t)
	if source.formats["%s and %s"] == "" {
		t.Fatal("the source was not read")
	}
	for _, l := range All() {
		missing := map[string]string{}
		for _, format := range slices.Sorted(maps.Keys(source.formats)) {
			if l != English && !l.Has(format) {
				quoted, _ := json.Marshal(format)
				missing[source.formats[format]] += fmt.Sprintf("  %s: \"\",\n", quoted)
			}
		}
		for _, file := range slices.Sorted(maps.Keys(missing)) {
			t.Errorf("catalogue/%s lacks, from %s:\n%s", l, file, missing[file])
		}
		for format, e := range loaded().entries[l] {
			if !source.literals[format] {
				t.Errorf("catalogue/%s has %q, which the source no longer has", l, format)
			}
			if e.Other == "" {
				t.Errorf("catalogue/%s leaves %q empty", l, format)
			}
			for _, form := range []string{e.One, e.Few, e.Many, e.Other} {
				if form != "" && !maps.Equal(verbs(form), verbs(format)) {
					t.Errorf("catalogue/%s: %q has other verbs than %q", l, form, format)
				}
			}
		}
	}
}

func TestFilesOfOneLanguageAgree(t *testing.T) {
	names, _ := fs.Glob(files, "catalogue/*/*.json")
	for _, name := range names {
		data, _ := files.ReadFile(name)
		var entries map[string]entry
		if err := json.Unmarshal(data, &entries); err != nil {
			t.Fatalf("%s: %v", name, err)
		}
		for format, e := range entries {
			merged := loaded().entries[Lang(path.Base(path.Dir(name)))][format]
			if e != merged {
				t.Errorf("%s translates %q as %q, and another file as %q", name, format, e.Other, merged.Other)
			}
		}
	}
}
