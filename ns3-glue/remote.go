package ns3glue

import (
	"context"
	"errors"
	"fmt"
	"time"

	"electsim/internal/badinput"
	"electsim/internal/eventlog"
	"electsim/internal/mobility"
	"electsim/internal/radio"
)

// A request is any number of commands and then one question. src/command.h has the same numbers.
const (
	sendCommand = iota
	powerCommand
	linkCommand
	lossCommand
	moveCommand
	advanceQuestion
	sampleQuestion
	closeQuestion
)

// endOfReports stands in place of a report's kind.
const endOfReports = -1

var errClosed = errors.New("the radio is closed")

// remote is a Radio in another process.
type remote struct {
	process *process
	request *encoder
	nodes   int
	routing bool
	// Nothing happens in ns-3 from reached until quietUntil, so it need not be asked.
	reached, quietUntil time.Duration
	reports             []radio.Report
	// err is the first failure, which every later question returns.
	err error
}

// Start begins a run at time 0. Ending the context ends the process.
func (p *Program) Start(ctx context.Context, config Config) (radio.Radio, error) {
	r := &remote{request: newEncoder(), nodes: len(config.World.Tracks), routing: config.Routing != ""}
	err := encodeSetup(r.request, config)
	if err != nil {
		return nil, err
	}
	path := p.Path
	if config.Routing != "" {
		if path, err = p.pathWithRouting(ctx); err != nil {
			return nil, err
		}
	}
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	launch, err := p.servers.launcher(path)
	if err == nil {
		r.process, err = startProcess(ctx, launch)
	}
	if err != nil {
		return nil, fmt.Errorf("starting ns-3: %w", err)
	}
	reply, err := r.process.exchange(r.request)
	switch {
	case errors.Is(err, errDied) && (p.Digest != "" || len(config.Radio.Attributes) > 0) && r.process.endedItself():
		// ns-3 refuses much by aborting, and a user's own program may simply return.
		err = badinput.Errorf("while setting up your own program or radio.attributes, %w", err)
	case err == nil && len(reply) > 0:
		err = badinput.Errorf("%s", (*decoder)(&reply).bytes())
	}
	if err != nil {
		r.process.stop()
		return nil, err
	}
	return r, nil
}

func (r *remote) Send(frame radio.Frame) {
	if len(frame.Data) == 0 || len(frame.Data) > radio.MaxFrameBytes {
		r.fail(fmt.Errorf("a frame carries 1 to %d bytes, not %d", radio.MaxFrameBytes, len(frame.Data)))
	}
	if frame.To != radio.Everyone {
		r.checkNode(frame.To)
	}
	routed := frame.Class == radio.RoutedFrame || frame.Class == radio.TrafficFrame
	if routed && (!r.routing || frame.To == radio.Everyone) {
		r.fail(errors.New("a routed frame needs a routing protocol and one addressee"))
	}
	r.command(sendCommand, frame.At, frame.From)
	r.request.integers(int64(frame.To), int64(frame.Class), frame.Tag)
	r.request.bytes(frame.Data)
}

func (r *remote) SetPower(at time.Duration, node int, on bool) {
	r.command(powerCommand, at, node)
	r.request.flags(on)
}

func (r *remote) SetLink(at time.Duration, a, b int, open bool) {
	r.checkNode(b)
	r.command(linkCommand, at, a)
	r.request.integers(int64(b), bit(open))
}

func (r *remote) SetLoss(at time.Duration, probability float64) {
	r.command(lossCommand, at, 0)
	r.request.floats(probability)
}

// Move implements radio.Mover.
func (r *remote) Move(at time.Duration, node int, to mobility.Point) {
	r.command(moveCommand, at, node)
	r.request.floats(to.X, to.Y, to.Z)
}

func (r *remote) command(kind int64, at time.Duration, node int) {
	if at < r.reached {
		r.fail(fmt.Errorf("the radio got a command for %v when it had reached %v", at, r.reached))
	}
	r.checkNode(node)
	r.quietUntil = min(r.quietUntil, at)
	r.request.integers(kind, int64(at), int64(node))
}

func (r *remote) checkNode(node int) {
	if node < 0 || node >= r.nodes {
		r.fail(fmt.Errorf("the radio has no node %d", node))
	}
}

func (r *remote) fail(err error) {
	if r.err == nil {
		r.err = err
	}
}

// ask sends the commands given so far and a question about a time.
func (r *remote) ask(question int64, at time.Duration) (decoder, error) {
	if r.err != nil {
		return nil, r.err
	}
	r.request.integers(question, int64(at))
	reply, err := r.process.exchange(r.request)
	r.fail(err)
	return reply, err
}

func (r *remote) Advance(deadline time.Duration) (time.Duration, []radio.Report, error) {
	if deadline = max(deadline, r.reached); deadline <= r.quietUntil && r.err == nil {
		r.reached = deadline
		return deadline, nil, nil
	}
	reply, err := r.ask(advanceQuestion, deadline)
	if err != nil {
		return 0, nil, err
	}
	r.reports = r.reports[:0]
	for kind := reply.integer(); kind != endOfReports; kind = reply.integer() {
		r.reports = append(r.reports, radio.Report{
			Kind: radio.ReportKind(kind), At: reply.time(), Node: int(reply.integer()), Peer: int(reply.integer()),
			Class: radio.Class(reply.integer()), Tag: reply.integer(), Bytes: int(reply.integer()),
			Signal: radio.RoundSignal(reply.float()), Data: reply.bytes(),
		})
	}
	r.reached, r.quietUntil = reply.time(), reply.time()
	return r.reached, r.reports, nil
}

func (r *remote) Sample() (radio.Sample, error) {
	reply, err := r.ask(sampleQuestion, r.reached)
	if err != nil {
		return radio.Sample{}, err
	}
	sample := radio.Sample{Nodes: make([]radio.NodeSample, r.nodes), Losses: eventlog.LossTotals{
		Range: reply.integer(), Collision: reply.integer(), Queue: reply.integer(), Retries: reply.integer(),
		Injected: reply.integer(), Route: reply.integer(),
	}}
	for i := range sample.Nodes {
		position := mobility.Point{X: reply.float(), Y: reply.float(), Z: reply.float()}
		sample.Nodes[i] = radio.NodeSample{Position: position, Transmit: reply.time(), Receiving: reply.time()}
	}
	return sample, nil
}

// Close ends the run and its process. It does not repeat an error that an earlier call has returned.
func (r *remote) Close() error {
	if errors.Is(r.err, errClosed) {
		return nil
	}
	if r.err != nil {
		r.process.stop()
		return nil
	}
	reply, err := r.ask(closeQuestion, r.reached)
	r.fail(errClosed)
	if err == nil {
		if problem := reply.bytes(); len(problem) > 0 {
			err = errors.New(string(problem))
		}
	}
	defer r.process.stop()
	if err != nil {
		return err
	}
	return r.process.finish()
}
