package wire

import (
	"encoding/binary"
	"math"
	"math/bits"
	"slices"
)

// coder writes or reads the values of a batch. Each function takes a pointer and works both ways, so one list of a
// type's fields serves for encoding and for decoding.
type coder struct {
	// data is what has been written, or what is left to read.
	data     []byte
	decoding bool
	// failed says that the data was malformed. What was read is then meaningless.
	failed bool
}

func (c *coder) fail() { c.data, c.failed = nil, true }

// take reads some bytes without copying them.
func (c *coder) take(size int64) []byte {
	if size < 0 || size > int64(len(c.data)) {
		c.fail()
		return nil
	}
	taken := c.data[:size:size]
	c.data = c.data[size:]
	return taken
}

func integer[T ~int | ~int32 | ~int64](c *coder, value *T) {
	if !c.decoding {
		c.data = binary.AppendVarint(c.data, int64(*value))
		return
	}
	read, size := binary.Varint(c.data)
	if *value = T(read); size <= 0 || int64(*value) != read {
		c.fail()
		return
	}
	c.data = c.data[size:]
}

// float reverses the bytes, which makes 0 and other round numbers short.
func (c *coder) float(value *float64) {
	reversed := int64(bits.ReverseBytes64(math.Float64bits(*value)))
	if integer(c, &reversed); c.decoding {
		*value = math.Float64frombits(bits.ReverseBytes64(uint64(reversed)))
	}
}

// bytes reads a copy, so that a small message in a queue does not keep its whole batch in memory. No bytes are nil.
func (c *coder) bytes(value *[]byte) {
	size := int64(len(*value))
	integer(c, &size)
	switch {
	case !c.decoding:
		c.data = append(c.data, *value...)
	case size == 0:
		*value = nil
	default:
		*value = slices.Clone(c.take(size))
	}
}

func text[T ~string](c *coder, value *T) {
	size := int64(len(*value))
	if integer(c, &size); !c.decoding {
		c.data = append(c.data, *value...)
	} else if read := c.take(size); string(read) != string(*value) {
		*value = T(read)
	}
}

// optional is 0 for nil, or 1 and then the value.
func optional[T any](c *coder, value **T, code func(*coder, *T)) {
	present := 0
	if *value != nil {
		present = 1
	}
	if integer(c, &present); c.decoding {
		*value = nil
		if present != 0 {
			*value = new(T)
		}
	}
	if present != 0 {
		code(c, *value)
	}
}
