//go:build linux

package e2e

import (
	"strings"
	"syscall"
	"testing"
)

func TestMachineryChangesNoByte(t *testing.T) {
	choices := []string{
		"none --jobs 2 --no-batch --stock-ns3",
		"embedded --jobs 1 --agents 1",
		"embedded --jobs 2 --agents 4 --no-batch",
		"mosquitto --jobs 1 --agents 4",
		"mosquitto --agents 2",
	}
	if long {
		choices = []string{"embedded --stock-ns3"}
		for _, broker := range []string{"none", "embedded", "mosquitto"} {
			for _, agents := range []string{" --agents 1", " --agents 4"} {
				for _, jobs := range []string{" --jobs 1", " --jobs 2", ""} {
					choices = append(choices, broker+agents+jobs, broker+agents+jobs+" --no-batch")
				}
			}
		}
	}
	for _, choice := range choices {
		t.Run(choice, func(t *testing.T) {
			l := newLab(t)
			l.reference()
			flags := strings.Fields("--broker " + choice)
			if flags[1] == "mosquitto" {
				flags[1] = l.mosquitto().up().url
			}
			l.run("out", flags...).endsWith(0)
			l.wantReference("out")
		})
	}
}

func TestStockNS3IsRecordedAndSaysWhenItChangesLogs(t *testing.T) {
	const notice = "--stock-ns3 gives other logs"
	for setting, differs := range map[string]bool{"radio.loss=0.1": false, "radio.fading=nakagami": true,
		"radio.shadowing=2": true} {
		t.Run(setting, func(t *testing.T) {
			l := newLab(t)
			// On 2.5 km, some nodes are out of each other's reach.
			l.run("out", "--broker", "none", "--set", setting, "--set", "repetitions=1", "--set", "algorithms=[vkt]",
				"--set", "duration=20s", "--set", "nodes=30", "--set", "mobility.area=[2500, 2500]").endsWith(0)
			verify := l.start(electsim, "verify", "out", "--stock-ns3")
			if differs {
				verify.endsWith(1).says(notice).says("(stock)")
			} else if output := verify.endsWith(0).says("1 of 1 runs match").output(); strings.Contains(output, notice) {
				t.Error(output)
			}
		})
	}
}

func TestTwoCampaignsShareAgentsThatStartInAnyOrder(t *testing.T) {
	l := newLab(t)
	l.reference()
	m := l.mosquitto()
	early := l.start(electsim, "agent", "--broker", m.url, "--group", "other", "--wait",
		patience.String()).says("trying again")
	m.up()
	early.says("serves")
	flags := []string{"--broker", m.url, "--agents", "external"}
	first, second := l.run("first", flags...).says("waiting"), l.run("second", flags...).says("waiting")
	late := l.agent(m.url)
	first.endsWith(0)
	second.endsWith(0)
	l.wantReference("first")
	l.wantReference("second")
	for _, agent := range []*process{early, late} {
		agent.signal(syscall.SIGTERM)
		agent.endsWith(0)
	}
}

func TestTwoCommandsOnOneFolder(t *testing.T) {
	l := newLab(t)
	l.reference()
	first, second := l.run("out", "--jobs", "1"), l.run("out", "--jobs", "2")
	first.endsWith(0)
	second.endsWith(0)
	l.wantReference("out")
}
