// Package datagram puts a link-layer frame into a UDP datagram, and takes it out of bytes that anyone may have sent.
//
// Numbers are big-endian.
//
//	4 bytes   "ELS" and the version, 1
//	2 bytes   the length of the whole datagram
//	8 bytes   the network: a digest of what its nodes must have in common
//	1 byte    0 for a frame, 1 for an acknowledgement
//	2 bytes   the sender's id
//	2 bytes   the addressee's id, or 0xffff for everyone
//	8 bytes   the sequence number; an acknowledgement repeats its frame's
//	8 bytes   the time at which the frame's message was sent
//	          the frame, which an acknowledgement lacks
//	16 bytes  HMAC-SHA-256 of all the above, cut short. With no key it is a checksum
package datagram

import (
	"bytes"
	"crypto/hmac"
	"crypto/sha256"
	"encoding/binary"
	"hash"

	"electsim/internal/radio"
)

const (
	magic          = "ELS\x01"
	headerBytes    = 35
	signatureBytes = 16
	everyone       = 0xffff

	// MaxID is the largest id of a node.
	MaxID = everyone - 1
	// MaxBytes is the length of the longest datagram.
	MaxBytes = headerBytes + radio.MaxFrameBytes + signatureBytes
)

// Datagram is a frame, or the acknowledgement of a unicast frame.
type Datagram struct {
	Ack bool
	// To is radio.Everyone for a broadcast.
	From, To int
	Sequence uint64
	Tag      int64
	Frame    []byte
}

type header struct {
	Magic    [len(magic)]byte
	Length   uint16
	Network  [8]byte
	Ack      uint8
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
	length := headerBytes + len(d.Frame) + signatureBytes
	h := header{
		Magic: [len(magic)]byte([]byte(magic)), Length: uint16(length), Network: c.network,
		From: uint16(d.From), To: uint16(d.To), Sequence: d.Sequence, Tag: d.Tag,
	}
	if d.Ack {
		h.Ack = 1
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
		Ack: h.Ack == 1, From: int(h.From), To: int(h.To),
		Sequence: h.Sequence, Tag: h.Tag, Frame: signed[headerBytes:],
	}
	if h.To == everyone {
		d.To = radio.Everyone
	}
	isFrame := h.Ack == 0 && len(d.Frame) > 0
	isAck := d.Ack && len(d.Frame) == 0 && d.To != radio.Everyone
	if d.From > MaxID || d.From == d.To || !isFrame && !isAck {
		return Datagram{}, Malformed
	}
	return d, ""
}

func (c Codec) sign(data []byte) []byte {
	c.mac.Reset()
	c.mac.Write(data)
	return c.mac.Sum(nil)[:signatureBytes]
}
