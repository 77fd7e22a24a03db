package election_test

import (
	"context"
	"fmt"
	"io"
	"os"
	"time"

	"electsim/cli"
	"electsim/election"
)

// largestID tells its neighbours of the largest id that it has heard of.
type largestID struct {
	election.Base
	env    election.Env
	leader election.ID
}

func (n *largestID) Start() { n.follow(n.env.ID()) }

func (n *largestID) Receive(_ election.ID, message election.Message) {
	var id election.ID
	message.Scan(&id)
	if id > n.leader {
		n.follow(id)
	}
}

func (n *largestID) follow(leader election.ID) {
	n.leader = leader
	n.env.SetLeader(leader)
	for _, peer := range n.env.Neighbours() {
		n.env.Send(peer, election.NewMessage("largest", leader))
	}
}

// A whole algorithm, held to its promise on 50 static networks. A program would call cli.Main(algorithm).
func Example() {
	algorithm := election.Algorithm{
		Declaration: election.Declaration{
			Name:      "largest-id",
			Promise:   election.Best,
			Criterion: election.ByID,
			Kinds:     []election.Kind{{Name: "largest"}},
			Needs:     election.Needs{Neighbours: true},
		},
		New: func(env election.Env, _ election.Params) election.Node { return &largestID{env: env} },
	}
	cli.Run(context.Background(), []string{"check", "largest-id", "--runs", "50"}, os.Stdout, io.Discard, algorithm)
	// Output:
	// largest-id passed 50 of 50 schedules (seed 1)
	//   tried:    2 to 10 nodes; static networks; some very slow messages
	//   demanded: best by id, 60s after the last change
}

func ExampleNewMessage() {
	message := election.NewMessage("offer", election.ID(7), 42.0, []election.ID{1, 2})

	var id election.ID
	var value float64
	var neighbours []election.ID
	message.Scan(&id, &value, &neighbours)
	fmt.Println(id, value, neighbours, "in", len(message.Data), "bytes")
	// Output: 7 42 [1 2] in 15 bytes
}

// A message can hold any number of records.
func ExampleAppendFields() {
	var data []byte
	data = election.AppendFields(data, election.ID(3), 2*time.Second)
	data = election.AppendFields(data, election.ID(5), time.Minute)

	for len(data) > 0 {
		var id election.ID
		var age time.Duration
		data = election.ScanFields(data, &id, &age)
		fmt.Println(id, age)
	}
	// Output:
	// 3 2s
	// 5 1m0s
}

// An assumption that holds only under some parameters is declared with Adjust.
func ExampleAlgorithm_Declared() {
	algorithm := election.Algorithm{
		Declaration: election.Declaration{
			Params: []election.Param{election.BoolParam("count", false, "stop once every node has answered")},
		},
		Adjust: func(declared election.Declaration, params election.Params) election.Declaration {
			declared.Needs.Size = params.Bool("count")
			return declared
		},
	}
	fmt.Println(algorithm.Declared(election.Params{"count": false}).Needs.Size)
	fmt.Println(algorithm.Declared(election.Params{"count": true}).Needs.Size)
	// Output:
	// false
	// true
}

// A layout lets the live page show a message's fields by name.
func ExampleAlgorithm_Fields() {
	algorithm := election.Algorithm{Layouts: map[string]election.Layout{
		"offer": {election.FieldOf[election.ID]("leader"), election.FieldOf[float64]("value")},
	}}
	fmt.Println(algorithm.Fields(election.NewMessage("offer", election.ID(7), 0.5)))
	// Output: [{leader 7} {value 0.5}]
}

func ExampleParam_AddedLater() {
	declared := election.Declaration{Params: []election.Param{
		election.IntParam("rounds", 3, "in the first release"),
		election.BoolParam("eager", false, "in the second").AddedLater(),
	}}
	fmt.Println(declared.Recorded(election.Params{"rounds": 3.0, "eager": false}))
	fmt.Println(declared.Recorded(election.Params{"rounds": 3.0, "eager": true}))
	// Output:
	// map[rounds:3]
	// map[eager:true rounds:3]
}
