package link

import (
	"encoding/binary"
	"errors"
	"slices"

	"electsim/internal/radio"
	"electsim/internal/wire"
)

// A frame on the air. Numbers are unsigned varints unless a size is given.
//
//	1 byte             version<<4 | fragmented<<3 | type
//	if reliable        the link's epoch, then a 1-byte sequence number
//	under routing      the frame's serial number; a confirmation ends here
//	if fragmented      the sender's number for the whole body, this piece's index, the count of pieces
//	body of a hello    (node, epoch) for each peer that the sender hears
//	any other body     1 byte, the kind's index in the algorithm's declaration; then the message's data
const (
	frameVersion   = 1
	fragmentedFlag = 1 << 3
	// maxPieceBytes leaves room for the longest header.
	maxPieceBytes = radio.MaxFrameBytes - 32
	maxPieces     = (1+wire.MaxDataBytes)/maxPieceBytes + 1
)

// ErrMalformed is for bytes that no station would send. Only a real network delivers such.
var ErrMalformed = errors.New("malformed frame")

type frameType byte

const (
	helloFrame frameType = iota
	broadcastFrame
	reliableFrame
	// datagramFrame is a unicast with no help beyond the MAC's own retries.
	datagramFrame
	// numberedFrame and confirmationFrame are the unicasts of link.routing.
	numberedFrame
	confirmationFrame
	frameTypes
)

func (t frameType) hasSerial() bool { return t >= numberedFrame }

type frame struct {
	frameType
	epoch    uint64
	sequence byte
	serial   uint64
	// pieces is 0 for a body that fits one frame.
	number, piece, pieces uint64
	body                  []byte
}

// fragment cuts a body into frames.
func fragment(t frameType, number uint64, body []byte) []frame {
	if len(body) <= maxPieceBytes {
		return []frame{{frameType: t, body: body}}
	}
	var frames []frame
	pieces := uint64((len(body) + maxPieceBytes - 1) / maxPieceBytes)
	for piece := range slices.Chunk(body, maxPieceBytes) {
		frames = append(frames, frame{frameType: t, number: number, piece: uint64(len(frames)), pieces: pieces, body: piece})
	}
	return frames
}

func (f *frame) encode() []byte {
	data := append(make([]byte, 0, len(f.body)+8), frameVersion<<4|byte(f.frameType))
	if f.frameType == reliableFrame {
		data = append(binary.AppendUvarint(data, f.epoch), f.sequence)
	}
	if f.hasSerial() {
		data = binary.AppendUvarint(data, f.serial)
	}
	if f.pieces > 0 {
		data[0] |= fragmentedFlag
		for _, field := range [...]uint64{f.number, f.piece, f.pieces} {
			data = binary.AppendUvarint(data, field)
		}
	}
	return append(data, f.body...)
}

func decodeFrame(data []byte) (frame, error) {
	r := reader{rest: data}
	first := r.byte()
	f := frame{frameType: frameType(first & (fragmentedFlag - 1))}
	if f.frameType == reliableFrame {
		f.epoch = r.number()
		f.sequence = r.byte()
	}
	if f.hasSerial() {
		f.serial = r.number()
	}
	if first&fragmentedFlag != 0 {
		f.number = r.number()
		f.piece = r.number()
		f.pieces = r.number()
	}
	f.body = r.rest

	known := first>>4 == frameVersion && f.frameType < frameTypes
	fits := len(f.body) <= maxPieceBytes && f.pieces <= maxPieces
	lacksKind := f.frameType != helloFrame && f.frameType != confirmationFrame && len(f.body) == 0
	if r.malformed || !known || !fits || lacksKind {
		return frame{}, ErrMalformed
	}
	return f, nil
}

// reader takes fields from the front of a frame. Those that it cannot read are 0.
type reader struct {
	rest      []byte
	malformed bool
}

func (r *reader) byte() byte {
	if len(r.rest) == 0 {
		r.malformed = true
		return 0
	}
	value := r.rest[0]
	r.rest = r.rest[1:]
	return value
}

func (r *reader) number() uint64 {
	value, size := binary.Uvarint(r.rest)
	if size <= 0 {
		r.malformed = true
		return 0
	}
	r.rest = r.rest[size:]
	return value
}

// assembly collects one sender's pieces of one frame type, which arrive in order or not at all.
type assembly struct {
	number, next uint64
	body         []byte
}

// add returns the body that the frame completes.
func (a *assembly) add(f *frame) (body []byte, whole bool) {
	if f.pieces == 0 {
		return f.body, true
	}
	if f.piece == 0 {
		*a = assembly{number: f.number}
	}
	if f.number != a.number || f.piece != a.next {
		return nil, false
	}
	a.body = append(a.body, f.body...)
	a.next++
	if a.next < f.pieces {
		return nil, false
	}
	body, *a = a.body, assembly{}
	return body, true
}
