package cli

import (
	"fmt"
	"io"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"electsim/internal/badinput"
	"electsim/internal/mobility"
	"electsim/internal/scenario"
	"electsim/internal/trace"
)

func traceInfoCommand(a *app) *cobra.Command {
	command := &cobra.Command{Use: "info FILE...", Short: "Print a trace's nodes, span, box, speeds and connectivity"}
	radioRange := rangeFlag(command)
	return a.onTrace(command, func(t *trace.Trace) error {
		if err := t.World().CheckCrowding(*radioRange, t.Length); err != nil {
			return badinput.Mark(err)
		}
		var out facts
		network := t.Network(*radioRange)
		out.add("format", "%s", t.Format)
		out.add("nodes", "%d", len(t.World().Tracks))
		out.add("names", "%s", someNames(t.World().Tracks))
		out.add("span", "0 to %s s", roundSeconds(t.Length))
		out.add("present", "%d at time 0; %d to %d, mean %.1f",
			t.World().PresentAt(0), network.FewestNodes, network.MostNodes, network.MeanNodes)
		if !t.Outline.LinksGiven {
			out.addMotion(t.Motion())
			out.add("range", "%g m", *radioRange)
		}
		out.add("mean degree", "%.2f", network.MeanDegree)
		out.add("connected", "%.1f%% of the time", 100*network.Connected)
		out.add("components", "mean %.2f", network.Components)
		out.add("partitions", "%d", network.Partitions)
		out.add("merges", "%d", network.Merges)
		out.add("links", "%d in all", network.Links)
		if network.LinkLifetime > 0 {
			out.add("link lifetime", "mean %.1f s", network.LinkLifetime.Seconds())
		}
		_, err := io.WriteString(a.stdout, out.String())
		return err
	})
}

// rangeFlag adds --range, which is checked before the trace is read.
func rangeFlag(command *cobra.Command) *float64 {
	radioRange := command.Flags().Float64("range", scenario.DefaultSettings().Radio.Range,
		"link nodes that are within `METRES` of each other")
	command.PreRunE = func(*cobra.Command, []string) error {
		if !(*radioRange > 0 && *radioRange <= mobility.MaxCoordinate) {
			return badinput.Errorf("--range is %g; give from above 0 to %g metres", *radioRange, mobility.MaxCoordinate)
		}
		return nil
	}
	return radioRange
}

// facts is a list of names and values, in two columns.
type facts struct{ strings.Builder }

func (f *facts) add(name, format string, args ...any) {
	_, _ = fmt.Fprintf(f, "%-15s%s\n", name, fmt.Sprintf(format, args...))
}

func (f *facts) addMotion(m trace.Motion) {
	low, high := m.Box.Min, m.Box.Max
	box := fmt.Sprintf("x %.1f to %.1f m, y %.1f to %.1f m", low.X, high.X, low.Y, high.Y)
	if low.Z != 0 || high.Z != 0 {
		box += fmt.Sprintf(", z %.1f to %.1f m", low.Z, high.Z)
	}
	f.add("box", "%s", box)
	if m.First == mobility.Forever {
		f.add("motion", "none")
		return
	}
	f.add("motion", "from %s to %s s", roundSeconds(m.First), roundSeconds(m.Last))
	if m.MovingSpeed > 0 {
		f.add("speed", "%.2f to %.2f m/s; mean %.2f while moving, %.2f with pauses",
			m.Slowest, m.Fastest, m.MovingSpeed, m.MeanSpeed)
	}
	if m.Jumps > 0 {
		f.add("jumps", "%d", m.Jumps)
	}
}

func roundSeconds(t time.Duration) string { return trace.FormatSeconds(t.Round(time.Millisecond)) }

func someNames(tracks []mobility.Track) string {
	const shown = 8
	var names []string
	for id, track := range tracks {
		if len(tracks) <= shown || id < shown-2 || id == len(tracks)-1 {
			names = append(names, track.Name)
		} else if id == shown-2 {
			names = append(names, "...")
		}
	}
	return strings.Join(names, ", ")
}
