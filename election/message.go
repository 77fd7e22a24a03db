package election

import (
	"encoding/binary"
	"fmt"
	"math"
	"slices"
	"time"
)

// Message is a declared kind and the bytes that go on the air with it.
type Message struct {
	Kind string
	// Data is shared between receivers and must not be changed.
	Data []byte
}

// NewMessage packs fields. A field is an ID, int, int64, time.Duration, bool, float64 or []ID.
// A float64 takes 11 bytes whatever it is. The others take fewer bytes the nearer they are to 0.
func NewMessage(kind string, fields ...any) Message {
	if len(fields) == 0 {
		return Message{Kind: kind}
	}
	return Message{Kind: kind, Data: slices.Clip(AppendFields(make([]byte, 0, 16), fields...))}
}

// Scan unpacks the message's first fields into pointers, in the order that they were packed.
func (m Message) Scan(targets ...any) {
	ScanFields(m.Data, targets...)
}

// AppendFields packs fields onto data, for messages that hold a list of records.
func AppendFields(data []byte, fields ...any) []byte {
	for i, field := range fields {
		switch field := field.(type) {
		case ID:
			data = binary.AppendVarint(data, int64(field))
		case int:
			data = binary.AppendVarint(data, int64(field))
		case int64:
			data = binary.AppendVarint(data, field)
		case time.Duration:
			data = binary.AppendVarint(data, int64(field))
		case bool:
			data = append(data, 0)
			if field {
				data[len(data)-1] = 2 // the varint of 1
			}
		case float64:
			data = appendFloat(data, field)
		case []ID:
			data = binary.AppendVarint(data, int64(len(field)))
			for _, id := range field {
				data = binary.AppendVarint(data, int64(id))
			}
		default:
			panic(fmt.Sprintf("message field %d has a type that cannot be packed", i+1))
		}
	}
	return data
}

// ScanFields unpacks fields from the front of data and returns the rest. It panics if data is too short.
func ScanFields(data []byte, targets ...any) (rest []byte) {
	next := func() int64 {
		value, size := binary.Varint(data)
		if size <= 0 {
			panic("message has fewer fields than are scanned")
		}
		data = data[size:]
		return value
	}
	for i, target := range targets {
		switch target := target.(type) {
		case *ID:
			*target = ID(next())
		case *int:
			*target = int(next())
		case *int64:
			*target = next()
		case *time.Duration:
			*target = time.Duration(next())
		case *bool:
			*target = next() != 0
		case *float64:
			if first := next(); first == fullFloat {
				*target = math.Float64frombits(uint64(next()))
			} else {
				*target = float64(first / 2)
			}
		case *[]ID:
			count := next()
			ids := make([]ID, 0, min(count, int64(len(data))))
			for range count {
				ids = append(ids, ID(next()))
			}
			*target = ids
		default:
			panic(fmt.Sprintf("scan target %d is not a pointer to a type that can be packed", i+1))
		}
	}
	return data
}

// fullFloat announces the 64 bits of a float64. Version 1 of the datagram format also allows the even integer 2x in
// place of both, for a whole number x. That form is read but never written, since a study of node values would then
// measure their size.
const fullFloat = 1

// appendFloat pads the varint of the bits to its greatest length, so that every value costs the same.
func appendFloat(data []byte, value float64) []byte {
	data = binary.AppendVarint(data, fullFloat)
	end := len(data) + binary.MaxVarintLen64
	data = binary.AppendVarint(data, int64(math.Float64bits(value)))
	for len(data) < end {
		data[len(data)-1] |= 0x80 // another byte follows
		data = append(data, 0)
	}
	return data
}
