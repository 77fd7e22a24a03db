package inspect

import (
	"encoding/binary"
	"fmt"
	"reflect"
	"strings"

	"electsim/election"
)

const (
	// mostFields and mostBytes bound what is shown of one message.
	mostFields = 60
	mostBytes  = 60
)

// Names of what is shown of a message whose algorithm does not name its fields. The page translates them.
const (
	asNumbers = "#numbers"
	asBytes   = "#bytes"
)

// Fields returns a message's fields as the algorithm names them, or else its bytes and the numbers packed in them.
func (t *Tap) Fields(message election.Message) []Variable {
	var shown []Variable
	for i, field := range t.algorithm.Fields(message) {
		if i == mostFields {
			return append(shown, Variable{Name: ellipsis})
		}
		shown = append(shown, Variable{field.Name, t.printer.print(reflect.ValueOf(field.Value))})
	}
	if shown != nil || len(message.Data) == 0 {
		return shown
	}
	data, more := message.Data, ""
	if len(data) > mostBytes {
		data, more = data[:mostBytes], " "+ellipsis
	}
	return []Variable{{asNumbers, packedNumbers(data) + more}, {asBytes, fmt.Sprintf("% x", data) + more}}
}

// packedNumbers reads bytes as election.NewMessage packs whole numbers.
func packedNumbers(data []byte) string {
	var numbers []string
	for {
		number, size := binary.Varint(data)
		if size <= 0 {
			return strings.Join(numbers, ", ")
		}
		numbers = append(numbers, fmt.Sprint(number))
		data = data[size:]
	}
}
