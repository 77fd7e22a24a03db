package election

import (
	"reflect"
	"time"
)

// Field is one named part of a message.
type Field struct {
	Name string
	// Value has one of the types that NewMessage packs.
	Value any
}

// Layout names the fields of one kind of message, in the order that they are packed. A message may
// end before the last field. One that goes on after it is a list of such records.
type Layout []Field

// FieldOf is an entry of a Layout.
func FieldOf[T ID | int | int64 | time.Duration | bool | float64 | []ID](name string) Field {
	var zero T
	return Field{Name: name, Value: zero}
}

// Fields unpacks a message for display. It returns nil if the kind has no layout or the bytes do not fit it.
func (a Algorithm) Fields(message Message) (fields []Field) {
	layout := a.Layouts[message.Kind]
	if len(layout) == 0 {
		return nil
	}
	defer func() {
		if recover() != nil { // ScanFields panics on a field that is cut short
			fields = nil
		}
	}()
	for data := message.Data; len(data) > 0; {
		field := layout[len(fields)%len(layout)]
		value := reflect.New(reflect.TypeOf(field.Value))
		data = ScanFields(data, value.Interface())
		fields = append(fields, Field{Name: field.Name, Value: value.Elem().Interface()})
	}
	return fields
}
