package trace

import (
	"errors"
	"fmt"
	"io"
	"regexp"
	"strconv"
	"strings"

	"gonum.org/v1/gonum/graph/formats/dot"
	"gonum.org/v1/gonum/graph/formats/dot/ast"

	"electsim/internal/trace/internal/scan"
)

var (
	dotStart = regexp.MustCompile(`(?is)^(\s|/\*.*?\*/|(//|#)[^\n]*\n)*(strict\s+)?(di)?graph(\s+("[^"]*"|[^\s{]+))?\s*\{`)
	// dotFault finds the line and the word in the parser's message.
	dotFault = regexp.MustCompile(`(?s)^(\d+):\d+: error: .*; got: (.*)$`)
)

// dotReader reads the nodes and edges of a Graphviz file. Attributes, positions among them, are for drawing.
type dotReader struct{ meetings }

func newDOTReader(r *reading) reader { return &dotReader{meetings: meetings{reading: r}} }

func (r *dotReader) read(in *scan.Input) error {
	text, err := io.ReadAll(io.LimitReader(in, maxDOTBytes+1))
	if err != nil {
		return in.FileErrorf("%w", err)
	}
	if len(text) > maxDOTBytes {
		return in.FileErrorf("it is larger than the limit of %d MB for DOT; write it as an edge list", maxDOTBytes>>20)
	}
	// The parser needs a line end after a last comment.
	file, err := dot.ParseBytes(append(text, '\n'))
	if err != nil {
		return explainDOT(in, err)
	}
	if len(file.Graphs) != 1 {
		return in.FileErrorf("it holds %d graphs; keep one in each file", len(file.Graphs))
	}
	r.knownStill = true
	r.directed = r.directed || file.Graphs[0].Directed
	if _, err := r.statements(file.Graphs[0].Stmts, 0); err != nil {
		return in.FileErrorf("%w", err)
	}
	return nil
}

func explainDOT(in *scan.Input, err error) error {
	match := dotFault.FindStringSubmatch(err.Error())
	if match == nil {
		return in.FileErrorf("the DOT is malformed: %.200s", err)
	}
	in.Line, _ = strconv.Atoi(match[1])
	if match[2] == "end-of-file" {
		return in.At(errors.New("the file is cut short: it ends before the graph's closing }"))
	}
	return in.At(fmt.Errorf("the DOT is malformed at %.60s", match[2]))
}

// statements reads a graph or subgraph, and returns the nodes that it names.
func (r *dotReader) statements(statements []ast.Stmt, depth int) ([]string, error) {
	if depth > scan.MaxDepth {
		return nil, fmt.Errorf("subgraphs nest deeper than the limit of %d", scan.MaxDepth)
	}
	var all []string
	for _, statement := range statements {
		var names []string
		var err error
		switch statement := statement.(type) {
		case *ast.NodeStmt:
			names, err = r.vertex(statement.Node, depth)
		case *ast.Subgraph:
			names, err = r.vertex(statement, depth)
		case *ast.EdgeStmt:
			names, err = r.edges(statement, depth)
		}
		if err != nil {
			return nil, err
		}
		all = append(all, names...)
	}
	return all, nil
}

func (r *dotReader) vertex(vertex ast.Vertex, depth int) ([]string, error) {
	if subgraph, ok := vertex.(*ast.Subgraph); ok {
		return r.statements(subgraph.Stmts, depth+1)
	}
	name := vertex.(*ast.Node).ID
	if len(name) > 1 && name[0] == '"' {
		name = strings.ReplaceAll(name[1:len(name)-1], `\"`, `"`)
	}
	_, err := r.node(name)
	return []string{name}, err
}

// edges reads a chain such as a -- {b c} -- d.
func (r *dotReader) edges(chain *ast.EdgeStmt, depth int) ([]string, error) {
	from, err := r.vertex(chain.From, depth)
	if err != nil {
		return nil, err
	}
	all := from
	for edge := chain.To; edge != nil; edge = edge.To {
		to, err := r.vertex(edge.Vertex, depth)
		if err != nil {
			return nil, err
		}
		for _, a := range from {
			for _, b := range to {
				if err := r.link(a, b); err != nil {
					return nil, err
				}
			}
		}
		all = append(all, to...)
		from = to
	}
	return all, nil
}
