package cli

import (
	"compress/gzip"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/google/renameio/v2"
	"github.com/spf13/cobra"

	"electsim/internal/badinput"
	"electsim/internal/trace"
	"electsim/internal/trace/picture"
	"electsim/internal/units"
)

func tracePositionsCommand(a *app) *cobra.Command {
	command := &cobra.Command{
		Use:   "positions FILE... --at T,T",
		Short: "Print as CSV where the present nodes are at some times",
	}
	times := timesFlag(command)
	return a.onTrace(command, func(t *trace.Trace) error {
		if err := t.NeedPositions(); err != nil {
			return err
		}
		return t.WritePositions(a.stdout, *times)
	})
}

func traceLinksCommand(a *app) *cobra.Command {
	command := &cobra.Command{Use: "links FILE... --at T,T", Short: "Print as CSV which nodes are linked at some times"}
	times := timesFlag(command)
	radioRange := rangeFlag(command)
	return a.onTrace(command, func(t *trace.Trace) error { return t.WriteLinks(a.stdout, *times, *radioRange) })
}

// timeList is the value of --at.
type timeList []time.Duration

func timesFlag(command *cobra.Command) *timeList {
	times := new(timeList)
	command.Flags().Var(times, "at", "the `TIMES`, such as 0,12.5,2m")
	cobra.CheckErr(command.MarkFlagRequired("at"))
	return times
}

func (l *timeList) String() string { return "" }
func (l *timeList) Type() string   { return "times" }

func (l *timeList) Set(texts string) error {
	for text := range strings.SplitSeq(texts, ",") {
		at, err := units.ParseDuration(text)
		if err != nil {
			return err
		}
		if at < 0 {
			return fmt.Errorf("%s is before time 0; --offset moves that", text)
		}
		*l = append(*l, at)
	}
	return nil
}

func tracePlotCommand(a *app) *cobra.Command {
	command := &cobra.Command{Use: "plot FILE...", Short: "Draw a trace's paths, and its components over time"}
	radioRange := rangeFlag(command)
	out := command.Flags().String("out", "",
		"write this .png, .svg or .pdf `FILE` (default: the trace's name with .png, here)")
	return a.onTrace(command, func(t *trace.Trace) error {
		if err := t.World().CheckCrowding(*radioRange, t.Length); err != nil {
			return badinput.Mark(err)
		}
		if *out == "" {
			source, err := filepath.Abs(t.Spec.Trace[0])
			if err != nil {
				return err
			}
			name := strings.TrimSuffix(filepath.Base(source), ".gz")
			*out = strings.TrimSuffix(name, filepath.Ext(name)) + ".png"
		}
		format := strings.ToLower(strings.TrimPrefix(filepath.Ext(*out), "."))
		if !slices.Contains(picture.Formats(), format) {
			return badinput.Errorf("--out %s must end in .%s", *out, strings.Join(picture.Formats(), ", ."))
		}
		draw := func(w io.Writer) error { return picture.Write(w, t, *radioRange, format) }
		return a.writeFromTrace(command.Context(), t, *out, draw)
	})
}

func traceConvertCommand(a *app) *cobra.Command {
	formats := strings.Join(trace.WritableFormats(), "|")
	command := &cobra.Command{
		Use:   "convert FILE... --to " + formats,
		Short: "Write a trace in another format, in metres and seconds",
	}
	to := command.Flags().String("to", "", "the `FORMAT` to write: "+formats)
	out := command.Flags().String("out", "", "write this `FILE`, gzipped if it ends in .gz, and not standard output")
	cobra.CheckErr(command.MarkFlagRequired("to"))
	return a.onTrace(command, func(t *trace.Trace) error {
		warnings, err := t.CheckWritable(*to)
		if err != nil {
			return err
		}
		a.warnOfTrace(warnings)
		if *out == "" {
			return t.Write(a.stdout, *to)
		}
		return a.writeFromTrace(command.Context(), t, *out, func(w io.Writer) error {
			if filepath.Ext(*out) != ".gz" {
				return t.Write(w, *to)
			}
			zipped := gzip.NewWriter(w)
			return errors.Join(t.Write(zipped, *to), zipped.Close())
		})
	})
}

// writeFromTrace makes a file whole or not at all, and never in the place of the trace itself.
func (a *app) writeFromTrace(ctx context.Context, t *trace.Trace, path string, write func(io.Writer) error) error {
	if existing, err := os.Stat(path); err == nil && !existing.Mode().IsRegular() {
		return badinput.Errorf("--out %s is not an ordinary file", path)
	} else if err == nil && t.Includes(existing) {
		return badinput.Errorf("--out %s is the trace itself; choose another name", path)
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return badinput.Errorf("cannot write %s: %w", path, err)
	}
	file, err := renameio.NewPendingFile(path, renameio.WithPermissions(0o666))
	if err != nil {
		return badinput.Errorf("cannot write %s: %w", path, err)
	}
	defer func() { _ = file.Cleanup() }()
	// Ctrl-C does not wait for the writing to end.
	defer context.AfterFunc(ctx, func() { _ = os.Remove(file.Name()) })()
	if err := write(file); err != nil {
		return err
	}
	if err := file.CloseAtomicallyReplace(); err != nil {
		return err
	}
	a.notef("wrote %s", path)
	return nil
}
