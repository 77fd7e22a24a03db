package wire

import (
	"encoding/binary"
	"encoding/json"
	"math"

	"electsim/election"
)

// A batch is the binary form of steps and answers, for hosts that ask for it in their hello. It is any number of
// records end to end, so one publish can carry the steps of many runs. docs/protocol.md is its specification.

// BatchVersion changes with the layout of a record. A host that asks for another version gets JSON.
const BatchVersion = 1

// A record begins with one of these bytes, which cannot begin JSON.
const (
	stepRecord   = 1
	answerRecord = 2
)

// IsBatch tells a batch from a JSON message.
func IsBatch(payload []byte) bool {
	return len(payload) > 0 && (payload[0] == stepRecord || payload[0] == answerRecord)
}

// input lists the fields of an input in their order on the wire.
func (c *coder) input(in *Input) {
	integer(c, &in.T)
	integer(c, &in.Node)
	text(c, &in.Type)
	integer(c, &in.Peer)
	text(c, &in.Kind)
	c.bytes(&in.Data)
	text(c, &in.Name)
	integer(c, &in.Generation)
	c.float(&in.Value)
	optional(c, &in.Boot, (*coder).boot)
	optional(c, &in.Motion, (*coder).motion)
	optional(c, &in.Signal, (*coder).float)
}

// action lists the fields of an action in their order on the wire.
func (c *coder) action(a *Action) {
	integer(c, &a.Cause)
	text(c, &a.Type)
	integer(c, &a.Peer)
	text(c, &a.Kind)
	c.bytes(&a.Data)
	text(c, &a.Name)
	integer(c, &a.After)
	integer(c, &a.Generation)
	c.float(&a.Value)
}

func (c *coder) motion(m *Motion) {
	for _, v := range []*election.Vector{&m.Position, &m.Velocity} {
		c.float(&v.X)
		c.float(&v.Y)
		c.float(&v.Z)
	}
}

// boot keeps its JSON form, since a node gets only one in its life.
func (c *coder) boot(boot *Boot) {
	var object []byte
	if !c.decoding {
		object, _ = json.Marshal(boot) // it holds nothing that JSON cannot carry
	}
	c.bytes(&object)
	if c.decoding && json.Unmarshal(object, boot) != nil {
		c.fail()
	}
}

// bodySizeBytes is fixed, so that the size can be filled in after the body.
const bodySizeBytes = 4

func encodeRecord[T any](kind byte, session string, seq int64, items []T, code func(*coder, *T)) ([]byte, error) {
	const typicalBytes = 64
	c := &coder{data: append(make([]byte, 0, typicalBytes*(1+len(items))), kind)}
	text(c, &session)
	integer(c, &seq)
	c.data = append(c.data, make([]byte, bodySizeBytes)...)
	body := len(c.data)
	for i := range items {
		code(c, &items[i])
	}
	binary.BigEndian.PutUint32(c.data[body-bodySizeBytes:], uint32(min(len(c.data)-body, math.MaxInt32)))
	return c.data, checkSize(recordType(kind), c.data)
}

func recordType(kind byte) MessageType {
	if kind == stepRecord {
		return StepMessage
	}
	return AnswerMessage
}

// decodeBatch splits a batch into its records. Their bodies are left for the runs' own goroutines to read.
func decodeBatch(payload []byte) (*Message, error) {
	batch := &Message{Type: BatchMessage, Payload: payload}
	for c := (&coder{data: payload, decoding: true}); len(c.data) > 0; {
		rest := c.data
		record := &Message{Type: recordType(c.take(1)[0])}
		text(c, &record.Session)
		integer(c, &record.Seq)
		if size := c.take(bodySizeBytes); !c.failed {
			record.body = c.take(int64(binary.BigEndian.Uint32(size)))
		}
		if c.failed || !IsBatch(rest) {
			return &Message{Payload: payload}, Broke(RuleBatch, "record %d is malformed", len(batch.Records))
		}
		record.Payload = rest[:len(rest)-len(c.data)]
		batch.Records = append(batch.Records, record)
	}
	return batch, nil
}

func decodeBody[T any](body []byte, items []T, code func(*coder, *T)) ([]T, error) {
	items = items[:0]
	for c := (&coder{data: body, decoding: true}); len(c.data) > 0; {
		if len(items) < cap(items) {
			items = items[:len(items)+1] // text keeps the old item's strings where they are right
		} else {
			items = append(items, *new(T))
		}
		if code(c, &items[len(items)-1]); c.failed {
			return nil, Broke(RuleBatch, "item %d of a record is malformed", len(items)-1)
		}
	}
	return items, nil
}
