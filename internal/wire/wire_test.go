package wire

import (
	"reflect"
	"strings"
	"testing"

	"electsim/election"
	"electsim/election/builtin"
)

// Other people's agents read this text, so it changes only with Version.
func TestAStepOnTheWire(t *testing.T) {
	inputs := []Input{
		{Type: Start, Boot: &Boot{Successor: election.None, Predecessor: election.None}},
		{T: 1, Type: LinkUp},
		{T: 2, Type: Receive, Kind: "k", Data: []byte{1}},
		{T: 3, Type: Timer, Name: "t"},
		{T: 4, Type: ValueChanged},
	}
	step := &Message{Type: StepMessage, Session: "s", Seq: 2}
	for i := range inputs {
		step.Inputs = append(step.Inputs, inputs[i].JSON())
	}
	const want = `{"type":"step","session":"s","seq":2,"inputs":[` +
		`{"t":0,"node":0,"type":"start","value":0,"boot":{"neighbours":[],"initiator":false,` +
		`"incarnation":0,"seed":0,"successor":-1,"predecessor":-1}},` +
		`{"t":1,"node":0,"type":"link_up","peer":0},` +
		`{"t":2,"node":0,"type":"receive","peer":0,"kind":"k","data":"AQ=="},` +
		`{"t":3,"node":0,"type":"timer","name":"t","generation":0},` +
		`{"t":4,"node":0,"type":"value","value":0}]}`
	if got := string(MustEncode(step)); got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
}

func TestAnAnswerOnTheWire(t *testing.T) {
	answer, err := Decode([]byte(`{"type":"answer","later":"ignored","actions":[
		{"cause":0,"type":"send","peer":0,"kind":"k","data":"AQ=="},
		{"cause":0,"type":"set_timer","name":"t","after":9007199254740993,"generation":0},
		{"cause":1,"type":"leader","peer":-1},
		{"cause":1,"type":"note","name":"n","value":0.1}]}`))
	if err != nil {
		t.Fatal(err)
	}
	for i, want := range []Action{
		{Type: Send, Kind: "k", Data: []byte{1}},
		{Type: SetTimer, Name: "t", After: 1<<53 + 1},
		{Cause: 1, Type: SetLeader, Peer: election.None},
		{Cause: 1, Type: Note, Name: "n", Value: 0.1},
	} {
		if got, err := answer.Actions[i].Action(); err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("got %+v, %v; want %+v", got, err, want)
		}
	}
}

func TestDeclarations(t *testing.T) {
	var declarations []election.Declaration
	for _, algorithm := range builtin.All() {
		declarations = append(declarations, algorithm.Declaration)
	}
	if err := CheckDeclarations(declarations); err != nil {
		t.Errorf("the built-in algorithms: %v", err)
	}
	for want, spoil := range map[string]func(*election.Declaration){
		`algorithm "../x": a name`: func(d *election.Declaration) { d.Name = "../x" },
		`its criterion is ""`:      func(d *election.Declaration) { d.Promise = election.Best },
		"goes only with":           func(d *election.Declaration) { d.Criterion = election.ByID },
		`the topology "tree"`:      func(d *election.Declaration) { d.Needs.Topology = "tree" },
		`"k" is declared twice`:    func(d *election.Declaration) { d.Kinds = []election.Kind{{Name: "k"}, {Name: "k"}} },
		`the default 1s`: func(d *election.Declaration) {
			d.Params = []election.Param{{Name: "p", Type: election.DurationType, Default: "1s"}}
		},
		`the default 0`: func(d *election.Declaration) {
			d.Params = []election.Param{election.IntParam("p", 0, "").AtLeast(1)}
		},
	} {
		declaration := election.Declaration{Name: "mine", Promise: election.Agreement}
		spoil(&declaration)
		if err := CheckDeclarations([]election.Declaration{declaration}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func FuzzDecode(f *testing.F) {
	f.Add(`{"type":"answer","actions":[{"cause":0,"type":"send","peer":1,"data":"AQ=="}]}`)
	f.Add(`{"type":"hello","algorithms":[{"name":"a","promise":"best","criterion":"id",` +
		`"params":[{"name":"p","type":"int","default":1}]}]}`)
	f.Fuzz(func(t *testing.T, text string) {
		message, err := Decode([]byte(text))
		if err != nil && !strings.Contains(err.Error(), "broke the protocol's rule") {
			t.Errorf("%v names no rule", err)
		}
		_ = CheckDeclarations(message.Algorithms)
		for _, action := range message.Actions {
			_, _ = action.Action()
		}
	})
}

func TestARangeThatAParameterCannotTakeIsRefused(t *testing.T) {
	count := election.IntParam("p", 2, "").AtLeast(1).AtMost(9)
	for _, param := range []election.Param{
		count.Tuned(3, 3), count.Tuned(4, 2), count.Tuned(0, 5), count.Tuned(1, 10), count.Tuned(1, 2.5),
		election.BoolParam("p", true, "").Tuned(0, 1),
		{Name: "p", Type: election.FloatType, Default: 1.0, Tune: []float64{1, 2, 3}},
	} {
		declaration := election.Declaration{Name: "mine", Promise: election.Agreement, Params: []election.Param{param}}
		err := CheckDeclarations([]election.Declaration{declaration})
		if err == nil || !strings.Contains(err.Error(), `"p" is tuned in`) {
			t.Errorf("%v: got %v", param.Tune, err)
		}
	}
}
