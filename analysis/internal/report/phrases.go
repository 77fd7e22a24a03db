package report

import (
	"electsim/analysis/internal/metrics"
	"electsim/internal/lang"
)

// phrase is how prose speaks of doing well by one metric.
type phrase struct {
	// question is that of a study whose author gave none. need heads its row in the table of what to choose.
	question, need lang.Message
	// better takes the number of contenders, their names and their rivals'.
	better lang.Message
}

var (
	stable = phrase{
		lang.Text("Which keeps the right leader for the largest share of the time?"), lang.Text("The right leader"),
		lang.Text("%[2]s spend less time without the right leader than %[3]s"),
	}
	fewMessages = phrase{
		lang.Text("Which sends the fewest messages?"), lang.Text("Few messages"),
		lang.Text("%[2]s send fewer messages than %[3]s"),
	}
	fewFrames = phrase{
		lang.Text("Which puts the fewest frames on the air?"), lang.Text("Few frames"),
		lang.Text("%[2]s send fewer frames than %[3]s"),
	}
)

var phrases = map[string]phrase{
	"instability": stable, "steady_instability": stable,
	"messages": fewMessages, "message_rate": fewMessages, "frames": fewFrames, "frame_rate": fewFrames,
	"outage": {
		lang.Text("Which keeps its nodes agreed on a leader for the largest share of the time?"),
		lang.Text("A leader at all times"), lang.Text("%[2]s have less outage than %[3]s"),
	},
	"agreed_s": {
		lang.Text("Which agrees on a leader soonest?"), lang.Text("A quick first election"),
		lang.Text("%[2]s agree sooner than %[3]s"),
	},
	"agreed_messages": {
		lang.Text("Which agrees on a leader with the fewest messages?"), lang.Text("A first election in few messages"),
		lang.Text("%[2]s need fewer messages to agree than %[3]s"),
	},
	"agreed_frames": {
		lang.Text("Which agrees on a leader with the fewest frames?"), lang.Text("A first election in few frames"),
		lang.Text("%[2]s need fewer frames to agree than %[3]s"),
	},
	"unique_s": {
		lang.Text("Which has a single leader soonest?"), lang.Text("A quick first election"),
		lang.Text("%[2]s have a single leader sooner than %[3]s"),
	},
	"recovery_s": {
		lang.Text("Which replaces a crashed leader soonest?"), lang.Text("Quick recovery from a crash"),
		lang.Text("%[2]s recover sooner than %[3]s"),
	},
	"leader_rank": {
		lang.Text("Which has the leaders of highest merit?"), lang.Text("A leader of high merit"),
		lang.Text("%[2]s have leaders of higher merit than %[3]s"),
	},
	"delivery_ratio": {
		lang.Text("Which gets the most packets to a leader?"), lang.Text("Packets that reach a leader"),
		lang.Text("%[2]s get more packets to a leader than %[3]s"),
	},
	"first_death_s": {
		lang.Text("Which keeps every battery alive longest?"), lang.Text("A long life on batteries"),
		lang.Text("%[2]s keep every battery alive longer than %[3]s"),
	},
}

// question is what the study asks.
func (s *study) question() string {
	metric := s.Main[0]
	switch known, found := phrases[metric.Name]; {
	case s.Table.Question != "":
		return s.Lang.Translate(s.Table.Question)
	case s.Baseline == "" || metric.Better == metrics.Neither:
		return s.Lang.Say("What do the runs give for “%s”?", metric.Title)
	case found:
		return known.question.In(s.Lang)
	}
	return s.Lang.Say("Which does best on “%s”?", metric.Title)
}

// need names what doing well by a metric is good for.
func (s *study) need(metric metrics.Metric) string {
	if known, found := phrases[metric.Name]; found {
		return known.need.In(s.Lang)
	}
	return metric.Title.In(s.Lang)
}

// doesBetter says that so many contenders do better than their rivals.
func (s *study) doesBetter(metric metrics.Metric, count int, names, rivals string) string {
	if known, found := phrases[metric.Name]; found {
		return s.Lang.Say(known.better.Format, count, names, rivals)
	}
	return s.Lang.Say("%[2]s do better than %[3]s on “%[4]s”", count, names, rivals, metric.Title)
}
