package inspect

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"time"

	"electsim/election"
)

const (
	// longestValue bounds a value's text in bytes, and deepest how far its pointers and lists are followed.
	longestValue = 300
	deepest      = 8
	ellipsis     = "…"
)

// Variable is a name and a value, both ready to be shown.
type Variable struct{ Name, Value string }

// printer writes Go values for people. Package fmt would show pointers as addresses, which differ from run to run,
// and the durations and ids in unexported fields as bare numbers.
type printer struct {
	names []string
	text  []byte
	// seen holds the structs of a node that have been listed, since its parts may point back at each other.
	seen []address
}

// An address needs its type, because a struct begins where its first field does.
type address struct {
	pointer uintptr
	of      reflect.Type
}

var (
	idType       = reflect.TypeFor[election.ID]()
	durationType = reflect.TypeFor[time.Duration]()
	envType      = reflect.TypeFor[election.Env]()
	randomType   = reflect.TypeFor[*rand.Rand]()
)

// variables lists the fields of a node's struct, with those of the structs that it embeds or points to.
func (p *printer) variables(machine election.Node) []Variable {
	p.seen = p.seen[:0]
	return p.appendFields(nil, "", reflect.ValueOf(machine))
}

func (p *printer) appendFields(variables []Variable, prefix string, value reflect.Value) []Variable {
	value = follow(value)
	if value.Kind() != reflect.Struct || p.isSeen(value) {
		return variables
	}
	if value.CanAddr() {
		p.seen = append(p.seen, address{value.UnsafeAddr(), value.Type()})
	}
	for i := range value.NumField() {
		field, inner := value.Type().Field(i), value.Field(i)
		switch {
		case isPlumbing(inner) || p.isSeen(follow(inner)):
		case field.Anonymous && follow(inner).Kind() == reflect.Struct:
			variables = p.appendFields(variables, prefix, inner)
		case prefix == "" && inner.Kind() != reflect.Struct && follow(inner).Kind() == reflect.Struct:
			variables = p.appendFields(variables, field.Name+".", inner)
		default:
			variables = append(variables, Variable{unusedName(variables, prefix+field.Name), p.print(inner)})
		}
	}
	return variables
}

// unusedName tells apart the fields of one name in several embedded structs.
func unusedName(variables []Variable, name string) string {
	for slices.ContainsFunc(variables, func(other Variable) bool { return other.Name == name }) {
		name += "'"
	}
	return name
}

func (p *printer) isSeen(value reflect.Value) bool {
	return value.CanAddr() && slices.Contains(p.seen, address{value.UnsafeAddr(), value.Type()})
}

// follow goes through pointers and interfaces. It returns the zero Value for nil.
func follow(value reflect.Value) reflect.Value {
	for range deepest {
		if kind := value.Kind(); kind == reflect.Pointer || kind == reflect.Interface {
			value = value.Elem()
		}
	}
	return value
}

// isPlumbing reports whether a field is no part of the algorithm's state.
func isPlumbing(field reflect.Value) bool {
	switch field.Kind() {
	case reflect.Func, reflect.Chan, reflect.UnsafePointer:
		return true
	case reflect.Interface:
		return field.Type() == envType || !field.IsNil() && field.Elem().Type().Implements(envType)
	}
	return field.Type() == randomType
}

func (p *printer) print(value reflect.Value) string {
	p.text = p.text[:0]
	p.write(value, 0)
	if len(p.text) > longestValue {
		return strings.ToValidUTF8(string(p.text[:longestValue]), "") + ellipsis
	}
	return string(p.text)
}

func (p *printer) write(value reflect.Value, depth int) {
	value = follow(value)
	switch kind := value.Kind(); {
	case !value.IsValid():
		p.add("nil")
	case depth > deepest || p.isSeen(value):
		p.add(ellipsis)
	case value.Type() == idType:
		p.add(p.name(value.Int()))
	case value.Type() == durationType:
		p.add(time.Duration(value.Int()).String())
	case value.CanInt():
		p.text = strconv.AppendInt(p.text, value.Int(), 10)
	case kind == reflect.Slice || kind == reflect.Array:
		p.writeList("[", "]", value.Len(), func(i int) { p.write(value.Index(i), depth+1) })
	case kind == reflect.Map:
		p.writeMap(value, depth)
	case kind == reflect.Struct:
		p.writeStruct(value, depth)
	case kind == reflect.Pointer || kind == reflect.Interface || isPlumbing(value):
		p.add(ellipsis)
	default:
		p.text = fmt.Append(p.text, value)
	}
}

func (p *printer) add(text string) { p.text = append(p.text, text...) }

func (p *printer) name(id int64) string {
	switch {
	case id == int64(election.None):
		return "none"
	case 0 <= id && id < int64(len(p.names)):
		return p.names[id]
	}
	return strconv.FormatInt(id, 10)
}

func (p *printer) writeList(opening, closing string, length int, writeItem func(i int)) {
	p.add(opening)
	for i := 0; i < length && len(p.text) <= longestValue; i++ {
		if i > 0 {
			p.add(", ")
		}
		writeItem(i)
	}
	p.add(closing)
}

func (p *printer) writeStruct(value reflect.Value, depth int) {
	var fields []int
	for i := range value.NumField() {
		if !isPlumbing(value.Field(i)) {
			fields = append(fields, i)
		}
	}
	p.writeList("{", "}", len(fields), func(i int) {
		p.add(value.Type().Field(fields[i]).Name + ": ")
		p.write(value.Field(fields[i]), depth+1)
	})
}

func (p *printer) writeMap(value reflect.Value, depth int) {
	keys := value.MapKeys()
	slices.SortFunc(keys, func(a, b reflect.Value) int {
		if a.CanInt() {
			return cmp.Compare(a.Int(), b.Int())
		}
		return cmp.Compare(fmt.Sprint(a), fmt.Sprint(b))
	})
	p.writeList("{", "}", len(keys), func(i int) {
		p.write(keys[i], depth+1)
		p.add(": ")
		p.write(value.MapIndex(keys[i]), depth+1)
	})
}
