package agent

import (
	"math/rand/v2"
	"reflect"

	"electsim/election"
	"electsim/internal/eventlog"
)

// noteState tells the log when a node's state has grown past its largest size so far.
func (n *node) noteState() {
	size := stateBytes(n.machine)
	if size > n.largestState {
		n.largestState = size
		n.Note(eventlog.StateBytes, float64(size))
	}
}

// stateBytes adds up the numbers, flags and text that a state machine holds, directly or through
// pointers, slices and maps. What holds them together is Go's overhead and not the algorithm's, so it is
// left out, as are the host's own objects.
func stateBytes(machine election.Node) int {
	return measured{}.size(reflect.ValueOf(machine))
}

// measured holds the pointers and maps that have been followed, so that each counts once.
type measured map[reference]bool

type reference struct {
	address uintptr
	to      reflect.Type
}

var hostTypes = map[reflect.Type]bool{reflect.TypeFor[*node](): true, reflect.TypeFor[*rand.Rand](): true}

func (m measured) firstVisit(v reflect.Value) bool {
	key := reference{v.Pointer(), v.Type()}
	first := !v.IsNil() && !hostTypes[v.Type()] && !m[key]
	m[key] = true
	return first
}

func (m measured) size(v reflect.Value) (bytes int) {
	switch v.Kind() {
	case reflect.Invalid, reflect.Func, reflect.Chan, reflect.UnsafePointer:
	case reflect.String:
		bytes = v.Len()
	case reflect.Interface:
		bytes = m.size(v.Elem())
	case reflect.Pointer:
		if m.firstVisit(v) {
			bytes = m.size(v.Elem())
		}
	case reflect.Struct:
		for i := range v.NumField() {
			bytes += m.size(v.Field(i))
		}
	case reflect.Slice, reflect.Array:
		for i := range v.Len() {
			bytes += m.size(v.Index(i))
		}
	case reflect.Map:
		if m.firstVisit(v) {
			for key, value := range v.Seq2() {
				bytes += m.size(key) + m.size(value)
			}
		}
	default:
		bytes = int(v.Type().Size())
	}
	return bytes
}
