package cli

import (
	"regexp"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"electsim/internal/badinput"
	"electsim/internal/lang"
	"electsim/internal/mobility"
	"electsim/internal/trace"
	"electsim/internal/units"
)

func traceCommand(a *app) *cobra.Command {
	command := &cobra.Command{
		Use:   "trace",
		Short: "Look at a mobility trace, or convert it",
		Long: "Look at a mobility trace as `run` would read it, or convert it.\n" +
			"The format is chosen by content. Several files, or a folder, make one trace.",
		RunE: func(cmd *cobra.Command, args []string) error {
			if len(args) > 0 {
				return badinput.Errorf("trace is followed by info, positions, links, plot or convert, not by %q", args[0])
			}
			return cmd.Help()
		},
	}
	command.AddCommand(traceInfoCommand(a), tracePositionsCommand(a), traceLinksCommand(a), tracePlotCommand(a),
		traceConvertCommand(a))
	return command
}

// onTrace gives a command the flags that say how to read a trace, and has it run on the trace that its arguments name.
func (a *app) onTrace(command *cobra.Command, run func(*trace.Trace) error) *cobra.Command {
	var spec mobility.Spec
	var degrees bool
	flags := command.Flags()
	flags.StringVar(&spec.Format, "format", "", "read it as `FORMAT`: "+strings.Join(trace.Formats(), ", "))
	flags.Var(&spec.Columns, "columns", "a table's columns by heading or number, as `time=1,node=id,x=3,y=4`, "+
		"node=1,time=2,latlon=3, a=1,b=2,start=3,end=4 or time=1,a=2,b=3")
	flags.StringVar(&spec.TimeUnit, "time-unit", "", "the `UNIT` of a table's times, such as us, ms, s, 30fps or hhmmss")
	flags.StringVar(&spec.LengthUnit, "length-unit", "", "the `UNIT` of a table's coordinates, such as m, cm, ft or degE7")
	flags.Var(durationFlag{&spec.ContactStep}, "contact-step", "the `TIME` that one sighting in a contact list lasts")
	flags.BoolVar(&degrees, "degrees", false, "x is longitude and y latitude; --degrees=false says that they are metres")
	flags.IntVar(&spec.Dimensions, "dimensions", 0, "read `N` coordinates, 2 or 3")
	flags.StringVar(&spec.Dates, "dates", "", "the `ORDER` of dates such as 03/04/2021: day-first or month-first")
	flags.Var(durationFlag{&spec.Offset[0]}, "offset", "make this `TIME` of the trace time 0")
	flags.Var(durationFlag{&spec.MaxGap}, "max-gap",
		"switch a node off between samples that are more than this `TIME` apart")
	flags.StringVar(&spec.Presence, "presence", "",
		"`WHEN` nodes are switched on: auto (as the format has it), always, or sampled")
	flags.BoolVar(&spec.Align, "align", false, "move each node's first sample to time 0")
	flags.StringSliceVar((*[]string)(&spec.Only), "only", nil,
		"keep only the nodes with these `NAMES`; * and ? are wildcards")
	command.Args = cobra.MinimumNArgs(1)
	command.RunE = func(_ *cobra.Command, files []string) error {
		spec.Trace, spec.Offset[1] = files, spec.Offset[0]
		if flags.Changed("degrees") {
			spec.Degrees = &degrees
		}
		t, err := trace.Load(spec)
		if err != nil {
			return badinput.Errorf("%s", keysAsFlags(err.Error()))
		}
		for _, note := range t.Notes {
			a.notef("%s", keysAsFlags(note))
		}
		a.warnOfTrace(t.Warnings)
		return run(t)
	}
	return command
}

func (a *app) warnOfTrace(warnings []lang.Message) {
	for _, warning := range warnings {
		a.notef("warning: %s", keysAsFlags(warning.String()))
	}
}

var (
	mobilityKey = regexp.MustCompile(`(?m)(^| )mobility\.(format|columns|degrees|dimensions|dates|time_unit|length_unit|` +
		`contact_step|offset|max_gap|presence|align|only)\b`)
	// flagSetTo finds advice to set a flag, with the start of its value.
	flagSetTo = regexp.MustCompile(`set --[a-z-]+ to \w*`)
	// switches are the flags that take no separate value.
	switches = strings.NewReplacer(
		"--degrees true or false", "--degrees or --degrees=false", "--degrees false", "--degrees=false", "--align true",
		"--align",
	)
)

// keysAsFlags makes a message that names a scenario's keys name the flags that stand for them.
func keysAsFlags(message string) string {
	message = mobilityKey.ReplaceAllStringFunc(message, strings.NewReplacer("mobility.", "--", "_", "-").Replace)
	message = flagSetTo.ReplaceAllStringFunc(message, func(hint string) string {
		words := strings.Fields(hint)
		if slices.Contains([]string{"the", "their", "switch"}, words[len(words)-1]) {
			return hint
		}
		return strings.NewReplacer("set --", "give --", " to ", " ").Replace(hint)
	})
	return switches.Replace(message)
}

// durationFlag takes a time as scenarios spell it.
type durationFlag struct{ value *units.Duration }

func (f durationFlag) Set(text string) error { return f.value.UnmarshalText([]byte(text)) }
func (f durationFlag) Type() string          { return "duration" }

func (f durationFlag) String() string {
	if *f.value == 0 {
		return "0"
	}
	return f.value.String()
}
