package link

import (
	"bytes"
	"testing"

	"pgregory.net/rapid"

	"electsim/internal/radio"
)

func TestABodyArrivesWholeOrNotAtAll(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		var receiver assembly
		kind := frameType(rapid.IntRange(0, int(frameTypes)-1).Draw(t, "type"))
		first := rapid.Uint64Max(1<<63).Draw(t, "number")
		for number := first; number < first+4; number++ {
			body := make([]byte, rapid.IntRange(1, 4*maxPieceBytes).Draw(t, "size"))
			for i := range body {
				body[i] = byte(i*7 + int(number))
			}
			var delivered [][]byte
			lost := false
			for _, f := range fragment(kind, number, body) {
				f.serial = rapid.Uint64().Draw(t, "serial")
				f.epoch = rapid.Uint64().Draw(t, "epoch")
				data := f.encode()
				if len(data) > radio.MaxFrameBytes {
					t.Fatalf("a frame has %d bytes", len(data))
				}
				if rapid.IntRange(0, 4).Draw(t, "loss") == 4 {
					lost = true
					continue
				}
				decoded, err := decodeFrame(data)
				if err != nil {
					t.Fatal(err)
				}
				if got, whole := receiver.add(&decoded); whole {
					delivered = append(delivered, got)
				}
			}
			if lost && len(delivered) != 0 || !lost && (len(delivered) != 1 || !bytes.Equal(delivered[0], body)) {
				t.Fatalf("lost a piece: %v; delivered %d bodies", lost, len(delivered))
			}
		}
	})
}
