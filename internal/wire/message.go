package wire

import (
	"encoding/json"
	"errors"
	"fmt"
	"time"

	"electsim/election"
)

// Beat is the time between a campaign's calls. Patience is counted in beats that a process has lived
// through, not read from a clock, so that being suspended or starved does not use it up.
const Beat = 500 * time.Millisecond

// MaxMessageBytes bounds an encoded message, before it is split.
const MaxMessageBytes = 256 << 20

// MessageType says what a message is for. The comments give the fields that come with each.
type MessageType string

const (
	CallMessage    MessageType = "call"    // to everyone: Protocol, Known
	HelloMessage   MessageType = "hello"   // answers a call: Protocol; Digest, Algorithms and Batch unless known
	GoneMessage    MessageType = "gone"    // to everyone, as the will
	StepMessage    MessageType = "step"    // Session, Seq, and Setup in step 1, Inputs in later ones
	AnswerMessage  MessageType = "answer"  // Session, Seq, and Actions, Failure or Refusal; Declared in answer 1
	WorkingMessage MessageType = "working" // Session, Seq; answers a repeated step that is still under way
	CloseMessage   MessageType = "close"   // Session
	PartMessage    MessageType = "part"    // Part
	BatchMessage   MessageType = "batch"   // Records; it is never JSON
)

// Message is everything that goes through a broker. docs/protocol.md is its specification.
type Message struct {
	Type     MessageType `json:"type"`
	Protocol int         `json:"protocol,omitempty"`
	// Known lists the hosts whose declarations the campaign already has.
	Known      []string               `json:"known,omitempty"`
	Digest     string                 `json:"digest,omitempty"`
	Algorithms []election.Declaration `json:"algorithms,omitempty"`
	// Batch is the BatchVersion in which a host would like its steps.
	Batch int `json:"batch,omitempty"`

	Session string       `json:"session,omitempty"`
	Seq     int64        `json:"seq,omitempty"`
	Setup   *Setup       `json:"setup,omitempty"`
	Inputs  []InputJSON  `json:"inputs,omitempty"`
	Actions []ActionJSON `json:"actions,omitempty"`
	// Declared is the algorithm's declaration under the run's parameters, if they can change it.
	Declared *election.Declaration `json:"declared,omitempty"`
	Failure  *Failure              `json:"fault,omitempty"`
	// Refusal says why a host cannot do a step, through no fault of the algorithm.
	Refusal string `json:"refusal,omitempty"`

	Part
	// Records are the steps or answers of a batch. Each has a body in place of Inputs or Actions.
	Records []*Message `json:"-"`
	body    []byte
	// Payload is the text that a decoded message came from.
	Payload []byte `json:"-"`
}

// Failure says that an algorithm failed on the input whose index in the step is Cause.
// Protocol 1 spells it "fault", a word that the code keeps for what a scenario injects.
type Failure struct {
	Cause   int    `json:"cause"`
	Message string `json:"message"`
	Stack   string `json:"stack,omitempty"`
	Stuck   bool   `json:"stuck,omitempty"`
}

// Part is a piece of a message of Size bytes whose digest is Whole.
type Part struct {
	Whole  string `json:"whole,omitempty"`
	Size   int    `json:"size,omitempty"`
	Offset int    `json:"offset,omitempty"`
	Data   []byte `json:"data,omitempty"`
}

// Encode fails on a message that is too large, or holds a number that is not finite.
func Encode(message *Message) ([]byte, error) {
	payload, err := json.Marshal(message)
	if err != nil {
		return nil, err
	}
	return payload, checkSize(message.Type, payload)
}

func checkSize(what MessageType, payload []byte) error {
	if len(payload) > MaxMessageBytes {
		return fmt.Errorf("one %s takes %d MiB; MQTT carries at most %d, and --broker none has no limit",
			what, len(payload)>>20, MaxMessageBytes>>20)
	}
	return nil
}

// MustEncode is for messages that hold nothing of an algorithm's.
func MustEncode(message *Message) []byte {
	payload, err := Encode(message)
	if err != nil {
		panic(err)
	}
	return payload
}

// Decode returns what it could read even with an error, so that the error can be laid at a session's door.
func Decode(payload []byte) (*Message, error) {
	if IsBatch(payload) {
		return decodeBatch(payload)
	}
	message := &Message{Payload: payload}
	err := json.Unmarshal(payload, message)
	if mismatch, ok := errors.AsType[*json.UnmarshalTypeError](err); ok && mismatch.Field != "" {
		return message, Broke(RuleFields, "%q cannot be a JSON %s", mismatch.Field, mismatch.Value)
	}
	if err != nil {
		return message, Broke(RuleJSON, "%v", err)
	}
	return message, nil
}
