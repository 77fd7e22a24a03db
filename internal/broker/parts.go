package broker

import (
	"iter"
	"slices"

	"electsim/internal/digest"
	"electsim/internal/wire"
)

const (
	// maxPublishBytes is far below the embedded broker's limit of 1 MiB, to suit stricter brokers too.
	maxPublishBytes = 128_000
	// partBytes fits in one publish once it is in base64.
	partBytes = 90_000
)

// split cuts a payload into encoded part messages.
func split(payload []byte) iter.Seq[[]byte] {
	return func(yield func([]byte) bool) {
		part := wire.Part{Whole: digest.Bytes(payload), Size: len(payload)}
		for part.Data = range slices.Chunk(payload, partBytes) {
			if !yield(wire.MustEncode(&wire.Message{Type: wire.PartMessage, Part: part})) {
				return
			}
			part.Offset += len(part.Data)
		}
	}
}

// assembler holds each sender's unfinished message, in a Part whose Data grows.
type assembler map[string]*wire.Part

// add returns the message that a part completes, or nil. A part out of order is dropped, and the
// earlier parts are kept, so that sending a message again fills the gap.
func (a assembler) add(from string, part *wire.Part) []byte {
	begun := a[from]
	if begun == nil || begun.Whole != part.Whole {
		if part.Offset != 0 || part.Size > wire.MaxMessageBytes {
			return nil
		}
		begun = &wire.Part{Whole: part.Whole, Size: part.Size}
		a[from] = begun
	}
	if part.Offset != len(begun.Data) {
		return nil
	}
	begun.Data = append(begun.Data, part.Data...)
	if len(begun.Data) < begun.Size {
		return nil
	}
	delete(a, from)
	if digest.Bytes(begun.Data) != begun.Whole {
		return nil
	}
	return begun.Data
}
