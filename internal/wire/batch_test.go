package wire

import (
	"reflect"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"electsim/election"
)

// Other people's agents may read these bytes, so they change only with BatchVersion.
func TestARecordOnTheWire(t *testing.T) {
	step, _ := EncodeStep(true, "s", 2, []Input{{T: 64, Node: 1, Type: Receive, Peer: -1, Kind: "k", Data: []byte{9}}})
	want := "\x01\x02s\x04\x00\x00\x00\x16" + "\x80\x01\x02\x0ereceive\x01\x02k\x02\x09\x00\x00\x00\x00\x00\x00"
	if string(step) != want {
		t.Errorf("the step is %q", step)
	}
	answer, _ := EncodeAnswer(records(t, step)[0], []Action{{Type: Note, Name: "n", Value: 2}})
	want = "\x02\x02s\x04\x00\x00\x00\x0f" + "\x00\x08note\x00\x00\x00\x02n\x00\x00\x80\x01"
	if string(answer) != want {
		t.Errorf("the answer is %q", answer)
	}
}

func records(t rapid.TB, batch []byte) []*Message {
	message, err := Decode(batch)
	if err != nil || message.Type != BatchMessage {
		t.Fatalf("a %s, with error %v", message.Type, err)
	}
	return message.Records
}

// Every field is drawn by reflection, so this fails if Input or Action gains one that a record leaves out.
func TestABatchCarriesEveryField(t *testing.T) {
	config := rapid.MakeConfig{Types: map[reflect.Type]*rapid.Generator[any]{
		reflect.TypeFor[[]byte](): rapid.OneOf(rapid.Just[[]byte](nil), rapid.SliceOfN(rapid.Byte(), 1, 300)).AsAny(),
	}}
	rapid.Check(t, func(t *rapid.T) {
		steps := rapid.SliceOfN(rapid.SliceOfN(rapid.MakeCustom[Input](config), 1, 4), 1, 3).Draw(t, "steps")
		var batch []byte
		for seq, inputs := range steps {
			step, _ := EncodeStep(true, "s", int64(seq), inputs)
			batch = append(batch, step...)
		}
		decoded := records(t, batch)
		if len(decoded) != len(steps) {
			t.Fatalf("%d steps became %d", len(steps), len(decoded))
		}
		var inputs []Input
		var actions []Action
		for seq, step := range decoded {
			var err error
			if inputs, err = step.ReadInputs(inputs); !reflect.DeepEqual(inputs, steps[seq]) || step.Seq != int64(seq) {
				t.Fatalf("step %d became %d: %+v, %v", seq, step.Seq, inputs, err)
			}
			taken := rapid.SliceOfN(rapid.MakeCustom[Action](config), 1, 4).Draw(t, "actions")
			answer, _ := EncodeAnswer(step, taken)
			if actions, err = records(t, answer)[0].ReadActions(actions); !reflect.DeepEqual(actions, taken) {
				t.Fatalf("the actions became %+v, %v", actions, err)
			}
		}
	})
}

func sampleStep() []byte {
	step, _ := EncodeStep(true, "s", 2, []Input{
		{Type: Start, Value: 0.1, Boot: &Boot{Neighbours: []election.ID{1}}}, {Type: Receive, Kind: "k", Data: []byte{1}},
	})
	return step
}

func TestACutBatchIsRefusedWhole(t *testing.T) {
	step := sampleStep()
	for size := 1; size < len(step); size++ {
		message, err := Decode(slices.Concat(step, step[:size]))
		if err == nil || !strings.Contains(err.Error(), `rule "batch": record 1`) || message.Records != nil {
			t.Fatalf("with %d bytes of a second record: %v", size, err)
		}
	}
}

func FuzzBatch(f *testing.F) {
	f.Add(sampleStep())
	f.Add([]byte("\x02\x02s\x04\x00\x00\x00\x02\x00\x01"))
	f.Add([]byte("\x01\x02s\x04\xff\xff\xff\xff"))
	f.Fuzz(func(t *testing.T, payload []byte) {
		batch, _ := Decode(payload)
		for _, record := range batch.Records {
			_, inputsErr := record.ReadInputs(nil)
			_, actionsErr := record.ReadActions(nil)
			for _, err := range []error{inputsErr, actionsErr} {
				if err != nil && !strings.Contains(err.Error(), `rule "batch"`) {
					t.Errorf("the error names no rule: %v", err)
				}
			}
		}
	})
}
