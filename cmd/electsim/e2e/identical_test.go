//go:build linux

package e2e

import (
	"strings"
	"syscall"
	"testing"
)

func TestMachineryChangesNoByte(t *testing.T) {
	choices := []string{
		"none --jobs 2 --no-batch",
		"embedded --jobs 1 --agents 1",
		"embedded --jobs 2 --agents 4 --no-batch",
		"mosquitto --jobs 1 --agents 4",
	}
	if long {
		choices = nil
		for _, broker := range []string{"none", "embedded", "mosquitto"} {
			for _, agents := range []string{" --agents 1", " --agents 4"} {
				for _, jobs := range []string{" --jobs 1", " --jobs 2"} {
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

func TestTwoCampaignsShareAgentsThatStartInAnyOrder(t *testing.T) {
	l := newLab(t)
	l.reference()
	m := l.mosquitto()
	early := l.start(electsim, "agent", "--broker", m.url, "--group", "other", "--wait", patience.String()).says("trying again")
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
