// Package fingerprint digests the variables of a node, so that the exhaustive search can tell when two
// nodes are in the same state. It reads private fields too, so an algorithm needs no code for it.
package fingerprint

import (
	"bytes"
	"crypto/sha256"
	"encoding/binary"
	"fmt"
	"math"
	"reflect"
	"regexp"
	"runtime"
	"slices"
	"sync"
)

// Sum is equal for values that hold the same data, wherever it lies in memory.
type Sum [16]byte

// Error names a field whose contents cannot be read.
type Error struct{ Field, Holds string }

func (e *Error) Error() string { return fmt.Sprintf("the field %s holds %s", e.Field, e.Holds) }

// Of digests a value and all that it points to. It leaves out the fields that are tagged `check:"-"`.
func Of(value any) (Sum, error) {
	w := writer{data: make([]byte, 0, 512), visited: map[reference]int{}}
	if err := w.write(reflect.ValueOf(value)); err != nil {
		return Sum{}, err
	}
	sum := sha256.Sum256(w.data)
	return Sum(sum[:]), nil
}

// writer spells a value as bytes, in such a way that different values of one type give different bytes.
type writer struct {
	data []byte
	// visited numbers the pointers and maps in the order that they were met. That ends cycles, and
	// tells one object with two names from two equal objects.
	visited map[reference]int
}

type reference struct {
	address uintptr
	to      reflect.Type
}

func (w *writer) number(n uint64) { w.data = binary.AppendUvarint(w.data, n) }

func (w *writer) text(s string) {
	w.number(uint64(len(s)))
	w.data = append(w.data, s...)
}

func (w *writer) flag(on bool) {
	w.data = append(w.data, 0)
	if on {
		w.data[len(w.data)-1] = 1
	}
}

func (w *writer) write(v reflect.Value) *Error {
	switch kind := v.Kind(); {
	case v.CanInt():
		w.number(uint64(v.Int()))
	case v.CanUint():
		w.number(v.Uint())
	case v.CanFloat():
		w.number(math.Float64bits(v.Float()))
	case v.CanComplex():
		w.text(fmt.Sprint(v.Complex()))
	case kind == reflect.Bool:
		w.flag(v.Bool())
	case kind == reflect.String:
		w.text(v.String())
	case kind == reflect.Struct:
		return w.writeFields(v)
	case kind == reflect.Array:
		return w.writeItems(v)
	default:
		if w.flag(v.IsNil()); !v.IsNil() {
			return w.follow(v)
		}
	}
	return nil
}

// closureName matches what the compiler calls a function literal, and a method that is bound to its receiver.
var closureName = regexp.MustCompile(`\.func\d+|-fm$`)

// follow writes what a value refers to.
func (w *writer) follow(v reflect.Value) *Error {
	switch v.Kind() {
	case reflect.Slice:
		return w.writeItems(v)
	case reflect.Interface:
		// A type has one description in a program, and its address is quicker to write than its name.
		w.number(uint64(reflect.ValueOf(v.Elem().Type()).Pointer()))
		return w.write(v.Elem())
	case reflect.Func:
		if closureName.MatchString(runtime.FuncForPC(v.Pointer()).Name()) {
			return &Error{Holds: "a closure, whose captured variables cannot be read"}
		}
		w.number(uint64(v.Pointer()))
		return nil
	case reflect.Pointer, reflect.Map:
		key := reference{v.Pointer(), v.Type()}
		w.number(uint64(w.visited[key]))
		if w.visited[key] > 0 {
			return nil
		}
		w.visited[key] = len(w.visited) + 1
		if v.Kind() == reflect.Map {
			return w.writeEntries(v)
		}
		return w.write(v.Elem())
	}
	return &Error{Holds: fmt.Sprintf("a %v, whose contents cannot be read", v.Type())}
}

// fieldLists has the indexes of each struct type's fields that count, since reading their tags is slow.
var fieldLists sync.Map

func fieldsOf(t reflect.Type) (indexes []int) {
	if known, ok := fieldLists.Load(t); ok {
		return known.([]int)
	}
	for field := range t.Fields() {
		if field.Tag.Get("check") != "-" {
			indexes = append(indexes, field.Index[0])
		}
	}
	fieldLists.Store(t, indexes)
	return indexes
}

func (w *writer) writeFields(v reflect.Value) *Error {
	for _, i := range fieldsOf(v.Type()) {
		if err := w.write(v.Field(i)); err != nil {
			if err.Field == "" { // the innermost struct is where the user has to look
				err.Field = fmt.Sprintf("%v.%s", v.Type(), v.Type().Field(i).Name)
			}
			return err
		}
	}
	return nil
}

func (w *writer) writeItems(v reflect.Value) *Error {
	w.number(uint64(v.Len()))
	for i := range v.Len() {
		if err := w.write(v.Index(i)); err != nil {
			return err
		}
	}
	return nil
}

// writeEntries writes a map in the order of its keys' bytes, since Go's own order is random.
func (w *writer) writeEntries(v reflect.Value) *Error {
	type entry struct {
		order      []byte
		key, value reflect.Value
	}
	var entries []entry
	for key, value := range v.Seq2() {
		aside := writer{visited: map[reference]int{}}
		if err := aside.write(key); err != nil {
			return err
		}
		entries = append(entries, entry{aside.data, key, value})
	}
	slices.SortFunc(entries, func(a, b entry) int { return bytes.Compare(a.order, b.order) })
	w.number(uint64(len(entries)))
	for _, e := range entries {
		_ = w.write(e.key) // it was written once above, without an error
		if err := w.write(e.value); err != nil {
			return err
		}
	}
	return nil
}
