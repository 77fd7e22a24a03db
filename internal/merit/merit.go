// Package merit reads and evaluates a scenario's `merit`: a formula that says how good a leader a node would be.
//
// The library expr parses and runs the formula. It is a whole expression language, so [Parse] first makes sure that
// the formula has nothing but numbers, the names of [State], the usual operators and a few functions.
package merit

import (
	"errors"
	"fmt"
	"maps"
	"math"
	"reflect"
	"slices"
	"strings"

	"github.com/expr-lang/expr"
	"github.com/expr-lang/expr/ast"
	"github.com/expr-lang/expr/file"
	"github.com/expr-lang/expr/parser"
	"github.com/expr-lang/expr/vm"

	"electsim/internal/badinput"
)

// State is a node's true state. A formula names each field by its tag.
type State struct {
	ID float64 `expr:"id"`
	// Degree counts the node's neighbours in the true graph.
	Degree float64 `expr:"degree"`
	Speed  float64 `expr:"speed"`
	// RelativeSpeed is the mean of the node's speeds relative to those neighbours, or 0 if it has none.
	RelativeSpeed float64 `expr:"relative_speed"`
	X             float64 `expr:"x"`
	Y             float64 `expr:"y"`
	Z             float64 `expr:"z"`
	// Battery is the remaining charge in joules.
	Battery float64 `expr:"battery"`
}

// maxLength is far more than a weighted sum needs, and keeps a formula quick to evaluate.
const maxLength = 500

var (
	operators = []string{"+", "-", "*", "/", "^", "**"}
	// functions have one argument, but for min and max, which have two.
	functions = map[string]any{
		"abs": math.Abs, "sqrt": math.Sqrt, "exp": math.Exp, "log": math.Log, "min": math.Min, "max": math.Max,
	}
)

// Formula is ready to evaluate. It is for one goroutine.
type Formula struct {
	program *vm.Program
	machine vm.VM
	// names lists the fields of State that the formula reads.
	names []string
}

// Parse reads a formula, in any letter case. Its error is a sentence for the user.
func Parse(text string) (*Formula, error) {
	if len(text) > maxLength {
		return nil, fmt.Errorf("a formula has at most %d characters", maxLength)
	}
	text = strings.ToLower(text)
	tree, err := parser.Parse(text)
	if err != nil {
		return nil, explain(err)
	}
	f := &Formula{}
	if err := f.check(tree.Node); err != nil {
		return nil, err
	}
	options := []expr.Option{expr.Env(&State{}), expr.DisableAllBuiltins(), expr.Patch(floatsOnly{}), expr.AsFloat64()}
	for name, function := range functions {
		options = append(options, expr.Function(name, caller(function), function))
	}
	if f.program, err = expr.Compile(text, options...); err != nil {
		return nil, explain(err)
	}
	return f, nil
}

// explain puts an error of the library on one line.
func explain(err error) error {
	if placed, ok := errors.AsType[*file.Error](err); ok {
		return fmt.Errorf("%s, at character %d of the formula", placed.Message, placed.From+1)
	}
	return err
}

// check refuses all that is not arithmetic, and notes the names that are read.
func (f *Formula) check(nodes ...ast.Node) error {
	for _, node := range nodes {
		var err error
		switch node := node.(type) {
		case *ast.IntegerNode, *ast.FloatNode:
		case *ast.IdentifierNode:
			f.names = append(f.names, node.Value)
			err = oneOf("name", node.Value, variables())
		case *ast.UnaryNode:
			err = f.checkUse(oneOf("operator", node.Operator, operators), node.Node)
		case *ast.BinaryNode:
			err = f.checkUse(oneOf("operator", node.Operator, operators), node.Left, node.Right)
		case *ast.BuiltinNode:
			err = f.checkUse(knownFunction(node.Name), node.Arguments...)
		case *ast.CallNode:
			err = f.checkUse(knownFunction(node.Callee.String()), node.Arguments...)
		default:
			err = fmt.Errorf("%s is not arithmetic", node)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// checkUse goes on to the operands of an operator or function, unless that was refused.
func (f *Formula) checkUse(refusal error, operands ...ast.Node) error {
	if refusal != nil {
		return refusal
	}
	return f.check(operands...)
}

func knownFunction(name string) error {
	return oneOf("function", name, slices.Sorted(maps.Keys(functions)))
}

func oneOf(what, word string, choices []string) error {
	if slices.Contains(choices, word) {
		return nil
	}
	return fmt.Errorf("unknown %s %q; a formula can use %s", what, word, strings.Join(choices, ", "))
}

func variables() (names []string) {
	for field := range reflect.TypeFor[State]().Fields() {
		names = append(names, field.Tag.Get("expr"))
	}
	return names
}

// floatsOnly makes every number a float64, so that no product of whole numbers can overflow.
type floatsOnly struct{}

func (floatsOnly) Visit(node *ast.Node) {
	if whole, ok := (*node).(*ast.IntegerNode); ok {
		ast.Patch(node, &ast.FloatNode{Value: float64(whole.Value)})
	}
}

// caller wraps a function for the library, which has checked the number and the types of the arguments by then.
func caller(function any) func(arguments ...any) (any, error) {
	return func(arguments ...any) (any, error) {
		if ofOne, ok := function.(func(float64) float64); ok {
			return ofOne(arguments[0].(float64)), nil
		}
		return function.(func(a, b float64) float64)(arguments[0].(float64), arguments[1].(float64)), nil
	}
}

// Reads returns the first of these names that the formula uses, or "".
func (f *Formula) Reads(names ...string) string {
	for _, name := range names {
		if slices.Contains(f.names, name) {
			return name
		}
	}
	return ""
}

// Of returns a node's merit. If that is not a finite number, the error gives the values that led to it.
func (f *Formula) Of(state *State) (float64, error) {
	result, err := f.machine.Run(f.program, state)
	if err != nil {
		return 0, err
	}
	merit := result.(float64)
	if !math.IsNaN(merit) && !math.IsInf(merit, 0) {
		return merit + 0, nil // adding 0 turns -0 into 0
	}
	problem := fmt.Sprint("the formula gives ", merit)
	for i, name := range variables() {
		if f.Reads(name) != "" {
			problem += fmt.Sprintf(", with %s = %v", name, reflect.ValueOf(*state).Field(i))
		}
	}
	return 0, badinput.Errorf("%s", problem)
}
