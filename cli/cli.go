// Package cli is electsim's command line.
package cli

import (
	"context"
	"fmt"
	"io"
	"os"
	"os/signal"
	"slices"
	"syscall"

	"github.com/spf13/cobra"

	"electsim/election"
	"electsim/election/builtin"
	"electsim/internal/badinput"
	"electsim/internal/interrupt"
)

// Exit statuses.
const (
	exitDone     = 0
	exitFailed   = 1
	exitBadInput = 2
)

// Main runs electsim with extra algorithms beside the built-in ones, and exits.
func Main(extra ...election.Algorithm) {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	// After the first signal a second one ends the process the usual way.
	context.AfterFunc(ctx, stop)
	a := newApp(os.Stdout, os.Stderr, extra)
	a.ownsProcess = true
	interrupt.Exit(a.execute(ctx, os.Args[1:]))
}

// Run is Main for tests: it takes the arguments and writers, and returns the exit status.
func Run(ctx context.Context, args []string, stdout, stderr io.Writer, extra ...election.Algorithm) int {
	return newApp(stdout, stderr, extra).execute(ctx, args)
}

func newApp(stdout, stderr io.Writer, extra []election.Algorithm) *app {
	return &app{algorithms: slices.Concat(builtin.All(), extra), stdout: stdout, stderr: stderr}
}

func (a *app) execute(ctx context.Context, args []string) int {
	// Whatever cobra refuses before a command begins is a mistake in the arguments.
	began := false
	root := &cobra.Command{
		Use:           "electsim",
		Short:         "Compare leader-election algorithms on ns-3's 802.11 ad hoc radio",
		SilenceUsage:  true,
		SilenceErrors: true,
		PersistentPreRunE: func(cmd *cobra.Command, _ []string) error {
			err := cmd.ValidateRequiredFlags()
			began = err == nil
			return err
		},
	}
	root.AddCommand(
		runCommand(a), stoppable(reportCommand(a)), stoppable(replayCommand(a)), stoppable(explainCommand(a)),
		liveCommand(a),
		verifyCommand(a), archiveCommand(a), stoppable(cleanCommand(a)), stoppable(traceCommand(a)),
		checkCommand(a), agentCommand(a), nodeCommand(a), submitCommand(a), initCommand(a),
		algorithmsCommand(a), metricsCommand(a), doctorCommand(a), versionCommand(a),
	)
	root.SetArgs(args)
	root.SetOut(a.stdout)
	root.SetErr(a.stderr)
	err := root.ExecuteContext(ctx)
	if err == nil {
		return exitDone
	}
	a.notef("electsim: %v", err)
	if !began || badinput.Is(err) {
		return exitBadInput
	}
	return exitFailed
}

// app is what all commands share.
type app struct {
	algorithms     []election.Algorithm
	stdout, stderr io.Writer
	// ownsProcess allows a command to change how the whole process is run.
	ownsProcess bool
}

// notef writes a line to standard error, where a failure to write has nowhere to go.
func (a *app) notef(format string, args ...any) {
	_, _ = fmt.Fprintf(a.stderr, format+"\n", args...)
}
