package cli

import (
	"context"
	"errors"
	"fmt"
	"math"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"electsim/cli/internal/delivery"
	"electsim/internal/badinput"
	"electsim/internal/scenario"
	ns3glue "electsim/ns3-glue"
	"electsim/ns3-glue/ns3"
	"electsim/realnet"
)

func doctorCommand(a *app) *cobra.Command {
	var d doctor
	cmd := &cobra.Command{
		Use:   "doctor",
		Short: "Report the ns-3 that was found, compile the radio and test it",
		Long: "Report the ns-3 that was found, compile the radio and test it.\n" +
			"Also say what this machine lacks for the radios udp and mininet-wifi.\n\n" +
			"Set " + ns3.PrefixVariable + " to use an ns-3 built from source, and CXX to choose the compiler.",
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			d.app = a
			return d.examine(cmd.Context())
		},
	}
	cmd.Flags().StringVar(&d.ownProgram, "ns3-program", "", "build and test your own ns-3 program, `FILE.cc`")
	cmd.Flags().BoolVar(&d.fading, "delivery", false,
		"also measure delivery against distance under Nakagami fading, beside the analytic curve")
	cmd.Flags().BoolVar(&d.routing, "routing", false, "also compile the radio for link.routing")
	cmd.Flags().StringVar(&d.dissector, "dissector", "",
		"also write Wireshark's dissector for --pcap captures to `FILE.lua`")
	return cmd
}

type doctor struct {
	*app
	ownProgram, dissector string
	fading, routing       bool
	program               *ns3glue.Program
}

func (d *doctor) printf(format string, args ...any) {
	_, _ = fmt.Fprintf(d.stdout, format, args...)
}

func (d *doctor) examine(ctx context.Context) error {
	if d.fading && d.ownProgram != "" {
		return badinput.Errorf("--delivery tests the built-in radio's fading, so it does not go with --ns3-program")
	}
	if d.dissector != "" {
		if err := os.WriteFile(d.dissector, []byte(ns3glue.Dissector), 0o644); err != nil {
			return badinput.Mark(err)
		}
		d.printf("dissector  %s\n", d.dissector)
	}
	d.surveyRealNetworks(ctx)
	if err := d.build(ctx); err != nil {
		return err
	}
	if d.ownProgram != "" {
		return d.surveyOwnProgram(ctx)
	}
	if err := d.testRange(ctx); err != nil || !d.fading {
		return err
	}
	return d.testFading(ctx)
}

// surveyRealNetworks fails on nothing, since few scenarios need them.
func (d *doctor) surveyRealNetworks(ctx context.Context) {
	for _, model := range []string{"udp", "mininet-wifi"} {
		version, err := realnet.Check(ctx, model)
		if err != nil {
			d.printf("%-10s not available: %v\n", model, errors.Unwrap(err))
		} else {
			d.printf("%-10s %s\n", model, strings.TrimSpace("available "+version))
		}
	}
}

func (d *doctor) build(ctx context.Context) error {
	installation, err := ns3.Find()
	if err != nil {
		return err
	}
	d.printf("ns-3       %s under %s\n", installation.Version, installation.Prefix)
	compiler, err := ns3.Compiler()
	if err != nil {
		compiler = "none" // No fault yet: the radio may be in the cache.
	}
	d.printf("compiler   %s\n", compiler)
	d.program, err = ns3glue.Build(ctx,
		ns3glue.BuildOptions{Program: d.ownProgram, Notify: func(text string) { d.notef("%s", text) }})
	if err != nil {
		return err
	}
	d.printf("radio      %s\n", d.program.Path)
	if d.routing {
		if err := d.program.BuildRouting(ctx); err != nil {
			return err
		}
		d.printf("routing    compiled\n")
	}
	return nil
}

func (d *doctor) testRange(ctx context.Context) error {
	for _, model := range []string{"802.11b", "802.11g", "802.11a", "802.11p"} {
		shares, err := delivery.Measure(ctx, d.program, scenario.Radio{Model: model, Range: 250}, []float64{245, 255}, 100)
		if err != nil {
			return err
		}
		d.printf("%s    range 250 m: %.0f%% of frames arrive at 245 m, %.0f%% at 255 m\n",
			model, 100*shares[0], 100*shares[1])
		if shares[0] != 1 || shares[1] != 0 {
			return errors.New("with this ns-3 the radio's range is not the one asked for")
		}
	}
	d.printf("The radio works.\n")
	return nil
}

// surveyOwnProgram can demand little, since the propagation is the user's own.
func (d *doctor) surveyOwnProgram(ctx context.Context) error {
	metres := []float64{1, 50, 100, 200, 245, 255, 300, 400}
	shares, err := delivery.Measure(ctx, d.program, scenario.DefaultSettings().Radio, metres, 200)
	if err != nil {
		return err
	}
	d.printf("\nBroadcasts from the origin that arrive along the x axis, with radio.range at 250 m:\n")
	for i, share := range shares {
		d.printf("%5.0f m %4.0f%%\n", metres[i], 100*share)
	}
	if shares[0] == 0 {
		return errors.New("the program runs, but no frame carries even 1 m")
	}
	if err := delivery.CheckUnicasts(ctx, d.program); err != nil {
		return err
	}
	d.printf("Unicasts arrive and are acknowledged.\nThe program works.\n")
	return nil
}

func (d *doctor) testFading(ctx context.Context) error {
	const frames, tolerance = 5000, 3
	metres := []float64{100, 150, 200, 250, 300, 350, 400}
	d.printf("\nPercent of %d broadcasts delivered; 802.11b, two-ray, range 250 m, Nakagami fading:\n%-20s",
		frames, "metres")
	for _, distance := range metres {
		d.printf("%7.0f", distance)
	}
	worst := 0.0
	for _, shape := range []struct {
		name string
		m    float64
	}{{"default m", 0}, {"m = 1", 1}, {"m = 3", 3}} {
		radio := scenario.Radio{Model: "802.11b", Range: 250, Fading: "nakagami", NakagamiM: shape.m}
		shares, err := delivery.Measure(ctx, d.program, radio, metres, frames)
		if err != nil {
			return err
		}
		var measured, analytic string
		for i, share := range shares {
			expected := delivery.Nakagami(metres[i], radio.Range, shape.m)
			measured, analytic = measured+fmt.Sprintf("%7.1f", 100*share), analytic+fmt.Sprintf("%7.1f", 100*expected)
			worst = max(worst, 100*math.Abs(share-expected))
		}
		d.printf("\n%-12smeasured%s\n%-12sanalytic%s", shape.name, measured, "", analytic)
	}
	d.printf("\nThe largest difference is %.1f points.\n", worst)
	if worst > tolerance {
		return fmt.Errorf("delivery is more than %d points from the analytic curve", tolerance)
	}
	return nil
}
