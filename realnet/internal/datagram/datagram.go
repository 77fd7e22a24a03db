// Package datagram encodes the UDP datagrams that nodes exchange, and decodes bytes that anyone may have sent.
//
// Numbers are big-endian.
//
//	4 bytes   "ELS" and the version, 1
//	2 bytes   the length of the whole datagram
//	8 bytes   the network: a digest of what its nodes must have in common
//	1 byte    the type: 0 frame, 1 acknowledgement, 2 announcement, 3 reminder
//	2 bytes   the sender's id
//	2 bytes   the addressee's id, or 0xffff for everyone
//	8 bytes   the sequence number; an acknowledgement repeats its frame's
//	8 bytes   the time at which the frame's message was sent
//	          the frame, which an acknowledgement lacks
//	16 bytes  HMAC-SHA-256 of all the above, truncated. With no key it is a checksum
//
// An announcement or a reminder carries a device's state. Its sequence number is the device's clock. In place of the
// time it has the random number of the device's process, and in place of the frame its starts and its epoch, in 8
// bytes each.
package datagram

import (
	"bytes"
	"crypto/hmac"
	"crypto/sha256"
	"encoding/binary"
	"hash"
	"time"

	"electsim/internal/radio"
)

const (
	magic          = "ELS\x01"
	headerBytes    = 35
	signatureBytes = 16
	everyone       = 0xffff
	stateBytes     = 16

	// A state at these limits or above is malformed, so that a node which adopts one cannot overflow. maxClock is
	// near the year 2100, and bounds the epoch too. Algorithms shift the number of starts by 32 bits.
	maxClock  = uint64(130 * 365 * 24 * time.Hour)
	maxStarts = 1 << 30

	// MaxID is the largest id of a node.
	MaxID = everyone - 1
	// MaxBytes is the length of the longest datagram.
	MaxBytes = headerBytes + radio.MaxFrameBytes + signatureBytes
)

// Type says what a datagram carries.
type Type uint8

const (
	// Data carries a frame of the link layer.
	Data Type = iota
	// Ack acknowledges a unicast frame.
	Ack
	// Announcement tells everyone the sender's state.
	Announcement
	// Reminder tells the addressee the state that it must reach.
	Reminder
)

func (t Type) hasState() bool { return t == Announcement || t == Reminder }

// Datagram is one datagram, decoded.
type Datagram struct {
	Type Type
	// To is radio.Everyone for a broadcast.
	From, To int
	Sequence uint64
	Tag      int64
	Frame    []byte
	// Starts and Epoch are set in an announcement or a reminder.
	Starts, Epoch uint64
}

// isWellFormed reports whether a node could have sent the datagram.
func (d *Datagram) isWellFormed() bool {
	if d.From > MaxID || d.From == d.To {
		return false
	}
	isBroadcast := d.To == radio.Everyone
	switch d.Type {
	case Data:
		return len(d.Frame) > 0
	case Ack:
		return len(d.Frame) == 0 && !isBroadcast
	case Announcement, Reminder:
		return isBroadcast == (d.Type == Announcement) && max(d.Sequence, d.Epoch) < maxClock && d.Starts < maxStarts
	}
	return false
}

type header struct {
	Magic    [len(magic)]byte
	Length   uint16
	Network  [8]byte
	Type     Type
	From, To uint16
	Sequence uint64
	Tag      int64
}

// Flaw says why a datagram is dropped.
type Flaw string

const (
	Foreign      Flaw = "foreign"
	Truncated    Flaw = "truncated"
	Oversized    Flaw = "oversized"
	OtherNetwork Flaw = "other_algorithm"
	WrongKey     Flaw = "wrong_key"
	Malformed    Flaw = "malformed"
)

// Codec writes and reads the datagrams of one network, for one goroutine at a time.
type Codec struct {
	network [8]byte
	mac     hash.Hash
}

// NewCodec returns the codec of the nodes that give the same network and key. The key may be empty.
func NewCodec(network string, key []byte) Codec {
	digest := sha256.Sum256([]byte(network))
	return Codec{network: [8]byte(digest[:]), mac: hmac.New(sha256.New, key)}
}

// Encode returns a datagram's bytes.
func (c Codec) Encode(d Datagram) []byte {
	if d.Type.hasState() {
		d.Frame = binary.BigEndian.AppendUint64(binary.BigEndian.AppendUint64(nil, d.Starts), d.Epoch)
	}
	length := headerBytes + len(d.Frame) + signatureBytes
	h := header{
		Magic: [len(magic)]byte([]byte(magic)), Length: uint16(length), Network: c.network,
		Type: d.Type, From: uint16(d.From), To: uint16(d.To), Sequence: d.Sequence, Tag: d.Tag,
	}
	data, _ := binary.Append(make([]byte, 0, length), binary.BigEndian, &h) // a header has a fixed size
	data = append(data, d.Frame...)
	return append(data, c.sign(data)...)
}

// Decode returns a datagram whose Frame is part of data, or else what is wrong with data.
func (c Codec) Decode(data []byte) (Datagram, Flaw) {
	if len(data) == 0 || !bytes.HasPrefix([]byte(magic), data[:min(len(data), len(magic))]) {
		return Datagram{}, Foreign
	}
	if len(data) < headerBytes+signatureBytes {
		return Datagram{}, Truncated
	}
	var h header
	_, _ = binary.Decode(data, binary.BigEndian, &h) // data is long enough
	signed, signature := data[:len(data)-signatureBytes], data[len(data)-signatureBytes:]
	switch {
	case len(data) > min(int(h.Length), MaxBytes):
		return Datagram{}, Oversized
	case len(data) < int(h.Length):
		return Datagram{}, Truncated
	case h.Network != c.network:
		return Datagram{}, OtherNetwork
	case !hmac.Equal(signature, c.sign(signed)):
		return Datagram{}, WrongKey
	}

	d := Datagram{
		Type: h.Type, From: int(h.From), To: int(h.To),
		Sequence: h.Sequence, Tag: h.Tag, Frame: signed[headerBytes:],
	}
	if h.To == everyone {
		d.To = radio.Everyone
	}
	if d.Type.hasState() {
		if len(d.Frame) != stateBytes {
			return Datagram{}, Malformed
		}
		d.Starts, d.Epoch, d.Frame = binary.BigEndian.Uint64(d.Frame), binary.BigEndian.Uint64(d.Frame[8:]), nil
	}
	if !d.isWellFormed() {
		return Datagram{}, Malformed
	}
	return d, ""
}

func (c Codec) sign(data []byte) []byte {
	c.mac.Reset()
	c.mac.Write(data)
	return c.mac.Sum(nil)[:signatureBytes]
}
