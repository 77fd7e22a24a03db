package cli

import (
	"crypto/rand"
	"fmt"
	"os"
	"regexp"
	"time"

	"github.com/spf13/cobra"

	"electsim/agent"
	"electsim/internal/broker"
	"electsim/internal/build"
)

func agentCommand(a *app) *cobra.Command {
	var url string
	service := agent.Service{Algorithms: a.algorithms, Notify: func(text string) { a.notef("%s", text) }}
	cmd := &cobra.Command{
		Use:   "agent --broker URL",
		Short: "Host nodes for the campaigns on an MQTT broker",
		Long: "Host nodes for every `electsim run --agents external` of one group on a broker, until interrupted.\n" +
			"A user name and a password may also be given in ELECTSIM_BROKER_USER and ELECTSIM_BROKER_PASSWORD.\n" +
			"For mqtts://, ELECTSIM_BROKER_CA names the certificates to trust, and ELECTSIM_BROKER_CERT and\n" +
			"ELECTSIM_BROKER_KEY a client certificate and its key.",
		Example: "  electsim agent --broker mqtt://localhost:1883 &\n" +
			"  electsim run thesis --broker mqtt://localhost:1883 --agents external",
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) (err error) {
			if err := broker.CheckGroup(service.Group); err != nil {
				return err
			}
			if service.Broker, err = broker.ParseAddress(url); err != nil {
				return err
			}
			if service.Digest, err = build.Executable(); err != nil {
				return err
			}
			service.Name = agentName()
			return service.Serve(cmd.Context())
		},
	}
	flags := cmd.Flags()
	flags.StringVar(&url, "broker", "", "the broker's `URL`, such as mqtt://localhost:1883")
	flags.StringVar(&service.Group, "group", broker.DefaultGroup,
		"serve only the campaigns that were started with this `NAME`")
	flags.DurationVar(&service.Wait, "wait", 10*time.Second, "wait this `TIME` for a broker that is not up yet")
	cobra.CheckErr(cmd.MarkFlagRequired("broker"))
	return cmd
}

// agentName lets a user find the process that an error names. Its random end tells apart the lives of one container.
func agentName() string {
	machine, _ := os.Hostname()
	return fmt.Sprintf("%s-%d-%s",
		regexp.MustCompile(`^[A-Za-z0-9_-]{0,40}`).FindString(machine), os.Getpid(), rand.Text()[:4])
}
