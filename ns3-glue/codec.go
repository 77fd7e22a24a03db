package ns3glue

import (
	"encoding/binary"
	"math"
	"time"
)

// A message on a pipe is its size, then values in the machine's byte order: 8-byte integers and
// floats, and byte strings that begin with their length. src/pipe.h is the other end. Both are
// compiled from one checkout, so the format needs no version.
const sizeBytes = 4

type encoder struct{ data []byte }

func newEncoder() *encoder { return &encoder{make([]byte, sizeBytes, 4096)} }

func (e *encoder) integers(values ...int64) {
	for _, value := range values {
		e.data = binary.NativeEndian.AppendUint64(e.data, uint64(value))
	}
}

func (e *encoder) floats(values ...float64) {
	for _, value := range values {
		e.integers(int64(math.Float64bits(value)))
	}
}

func (e *encoder) flags(values ...bool) {
	for _, value := range values {
		e.integers(bit(value))
	}
}

func (e *encoder) bytes(data []byte) {
	e.integers(int64(len(data)))
	e.data = append(e.data, data...)
}

func (e *encoder) texts(values ...string) {
	for _, value := range values {
		e.bytes([]byte(value))
	}
}

// take returns the message, which is valid until the next value is added, and begins another.
func (e *encoder) take() []byte {
	message := e.data
	binary.NativeEndian.PutUint32(message, uint32(len(message)-sizeBytes))
	e.data = e.data[:sizeBytes]
	return message
}

func bit(value bool) int64 {
	if value {
		return 1
	}
	return 0
}

// decoder reads a reply. It checks nothing, since the reply came whole from our own program.
type decoder []byte

func (d *decoder) integer() int64 {
	value := binary.NativeEndian.Uint64(*d)
	*d = (*d)[8:]
	return int64(value)
}

func (d *decoder) time() time.Duration { return time.Duration(d.integer()) }
func (d *decoder) float() float64      { return math.Float64frombits(uint64(d.integer())) }

func (d *decoder) bytes() []byte {
	size := d.integer()
	data := (*d)[:size:size]
	*d = (*d)[size:]
	return data
}
