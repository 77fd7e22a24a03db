package metrics

import "electsim/internal/lang"

// Terms explains the words that the definitions rest on.
var Terms = lang.Text(
	"A node is live while it is present and not crashed. The true graph joins live nodes that are within " +
		"range, or whose link is given, unless a fault has cut the link; its connected parts are the components. " +
		"The start is when the algorithms start. The measured period runs from the start or the end of the warm-up, " +
		"whichever is later, to the end of the run, and time averages cover it.")

// catalogue is the one definition of each metric; docs/metrics.md is generated from it.
var catalogue = append([]Metric{
	{
		Name: "converged", Flag: true, Better: Higher, Share: true, TrueGraph: true,
		Title:      lang.Text("Converged"),
		Definition: lang.Text("1 if the algorithm's own promise held in every component at some moment, else 0."),
	},
	{
		Name: "unique_s", Finish: Uniqueness, Unit: "s", TrueGraph: true,
		Title: lang.Text("Time to one leader"),
		Definition: lang.Text(
			"Time from the start until exactly one node first names itself in every component."),
	},
	{
		Name: "unique_messages", Finish: Uniqueness, TrueGraph: true,
		Title: lang.Text("Messages to one leader"),
		Definition: lang.Text(
			"Messages sent up to and including the moment when exactly one node first names itself in every " +
				"component."),
	},
	{
		Name: "agreed_s", Finish: Agreement, Unit: "s", TrueGraph: true,
		Title: lang.Text("Time to agreement"),
		Definition: lang.Text(
			"Time from the start until, in every component, all members first name the same member."),
	},
	{
		Name: "agreed_messages", Finish: Agreement, TrueGraph: true,
		Title: lang.Text("Messages to agreement"),
		Definition: lang.Text(
			"Messages sent up to and including the moment of first agreement, upkeep included."),
	},
	{
		Name: "agreed_frames", Finish: Agreement, TrueGraph: true,
		Title: lang.Text("Frames to agreement"),
		Definition: lang.Text(
			"Data frames put on the air from the start until first agreement, retries and hellos included."),
	},
	{
		Name: "settled_s", Finish: AnyPromise, RunLength: true, Unit: "s", TrueGraph: true,
		Title: lang.Text("Time to settle"),
		Definition: lang.Text(
			"Time from the start until the algorithm's promise holds without a break to the end of the run."),
	},
	{
		Name: "promise_at_end", Flag: true, Better: Higher, Share: true, TrueGraph: true,
		Title: lang.Text("Promise kept at the end"),
		Definition: lang.Text(
			"1 if the algorithm's promise holds in every component when the run ends, else 0. Empty if no node is " +
				"live then."),
	},
	{
		Name: "most_leaders", TrueGraph: true,
		Title:      lang.Text("Most leaders at once"),
		Definition: lang.Text("The largest number of nodes that named themselves in one component at one time."),
	},
	{
		Name:       "messages",
		Title:      lang.Text("Messages"),
		Definition: lang.Text("The algorithm's messages over the whole run. A broadcast counts once."),
	},
	{
		Name: "message_rate", Unit: "1/s",
		Title:      lang.Text("Message rate per node"),
		Definition: lang.Text("Messages per live node and second of the measured period."),
	},
	{
		Name: "upkeep_rate", Unit: "1/s",
		Title: lang.Text("Upkeep rate per node"),
		Definition: lang.Text(
			"Messages that the algorithm declares as upkeep, such as heartbeats, per live node and second of the " +
				"measured period."),
	},
	{
		Name:  "frames",
		Title: lang.Text("Frames"),
		Definition: lang.Text(
			"Data frames put on the air from time 0, retries and hellos included, background traffic left out."),
	},
	{
		Name:       "hello_frames",
		Title:      lang.Text("Hello frames"),
		Definition: lang.Text("The link layer's hellos among the frames."),
	},
	{
		Name:       "routing_frames",
		Title:      lang.Text("Routing frames"),
		Definition: lang.Text("A routing protocol's own frames and forwarded ones, among the frames."),
	},
	{
		Name:       "bytes",
		Title:      lang.Text("Bytes"),
		Definition: lang.Text("The bytes of the frames."),
	},
	{
		Name: "background_frames", Better: Neither,
		Title:      lang.Text("Background frames"),
		Definition: lang.Text("Frames of background traffic put on the air from time 0."),
	},
	{
		Name: "instability", Share: true, TrueGraph: true,
		Title: lang.Text("Instability"),
		Definition: lang.Text(
			"Time average of the share of live nodes that do not name their component's rightful leader: the best by " +
				"the algorithm's criterion or, where there is none, the only member that names itself."),
	},
	{
		Name: "leaderless_fraction", Better: Neither, Share: true, TrueGraph: true,
		Title: lang.Text("Time without a leader"),
		Definition: lang.Text(
			"Time average of the share of live nodes that name nobody, or a node outside their component."),
	},
	{
		Name: "split_fraction", Better: Neither, Share: true, TrueGraph: true,
		Title: lang.Text("Time with several leaders"),
		Definition: lang.Text(
			"Time average of the share of live nodes in a component where several nodes name themselves."),
	},
	{
		Name: "electing_fraction", Share: true,
		Title:      lang.Text("Time in election (F)"),
		Definition: lang.Text("Time average of the share of live nodes in the state electing."),
	},
	{
		Name: "election_rate", Unit: "1/min",
		Title:      lang.Text("Election rate (R)"),
		Definition: lang.Text("Entries into the state electing per live node and minute of the measured period."),
	},
	{
		Name: "election_time_s", Unit: "s",
		Title: lang.Text("Election time (T)"),
		Definition: lang.Text(
			"Mean length of a node's stay in the state electing, over stays that begin in the measured period and " +
				"that the node ends itself."),
	},
	{
		Name:  "messages_per_election",
		Title: lang.Text("Messages per election (M)"),
		Definition: lang.Text(
			"Messages other than upkeep per entry of a node into the state electing, both counted in the measured " +
				"period."),
	},
	{
		Name:       "broadcasts_per_election",
		Title:      lang.Text("Broadcasts per election"),
		Definition: lang.Text("The broadcasts among the messages per election."),
	},
	{
		Name:       "unicasts_per_election",
		Title:      lang.Text("Unicasts per election"),
		Definition: lang.Text("The unicasts among the messages per election."),
	},
	{
		Name: "recovery_s", Finish: Recovery, Unit: "s", TrueGraph: true,
		Title: lang.Text("Recovery time"),
		Definition: lang.Text(
			"Time from a leader's crash until every live node of its former component names the only self-named " +
				"member of the component that it is now in. The mean over the crashes; a run with one that it never " +
				"recovers from is unfinished."),
	},
	{
		Name: "leader_crashes", Better: Neither, TrueGraph: true,
		Title:      lang.Text("Leader crashes"),
		Definition: lang.Text("Crashes of a node that named itself and was not alone in its component."),
	},
	{
		Name: "unrecovered_crashes", TrueGraph: true,
		Title: lang.Text("Crashes without recovery"),
		Definition: lang.Text(
			"Leader crashes not recovered from when the run ends."),
	},
	{
		Name: "leader_hops", TrueGraph: true,
		Title: lang.Text("Hops to the leader"),
		Definition: lang.Text(
			"Mean true hop count from a node to the leader that it names, over the measured period and the nodes " +
				"whose leader is in their component. A leader counts with 0."),
	},
	leaderRank, deliveryRatio, deliveryDelay, trafficFrames,
	{
		Name:  "leader_changes",
		Title: lang.Text("Leader changes per node"),
		Definition: lang.Text(
			"Times in the measured period that a node names another leader than the last one it named, per node that " +
				"was live in that period. Its first leader after a start is no change."),
	},
	{
		Name: "false_link_downs", TrueGraph: true,
		Title: lang.Text("False link losses"),
		Definition: lang.Text(
			"Times that a node's link layer gave up a neighbour that the true graph still joined it to. Each end " +
				"counts."),
	},
	{
		Name: "false_elections", TrueGraph: true,
		Title: lang.Text("False elections"),
		Definition: lang.Text(
			"Times that a node began electing while no member of its component was, although its last leader was " +
				"another member that still named itself."),
	},
	{
		Name:  "lost_range",
		Title: lang.Text("Lost: range"),
		Definition: lang.Text(
			"Receptions missed for want of signal: by a unicast's addressee, or by a node within nominal range of a " +
				"broadcast. Each try counts."),
	},
	{
		Name:  "lost_collision",
		Title: lang.Text("Lost: collision"),
		Definition: lang.Text(
			"Receptions that an addressee missed although the signal was strong enough, because another " +
				"transmission, or its own, overlapped."),
	},
	{
		Name:       "lost_queue",
		Title:      lang.Text("Lost: queue"),
		Definition: lang.Text("Frames dropped from the MAC's queue."),
	},
	{
		Name:       "lost_retries",
		Title:      lang.Text("Lost: retries"),
		Definition: lang.Text("Unicast frames that the MAC gave up after its last retry."),
	},
	{
		Name: "lost_injected", Better: Neither,
		Title:      lang.Text("Lost: injected"),
		Definition: lang.Text("Receptions dropped by the scenario's own random loss."),
	},
	{
		Name:       "lost_route",
		Title:      lang.Text("Lost: no route"),
		Definition: lang.Text("Frames that a routing protocol dropped for want of a route."),
	},
	{
		Name: "energy_j", Unit: "J",
		Title:      lang.Text("Radio energy"),
		Definition: lang.Text("Radio energy above idle from time 0, all nodes together."),
	},
	{
		Name: "first_death_s", Finish: FirstDeath, Unit: "s", Better: Higher,
		Title: lang.Text("First flat battery"),
		Definition: lang.Text(
			"Time at which the first battery went flat, counted from time 0, when batteries begin to drain."),
	},
	{
		Name: "links", Better: Neither, TrueGraph: true,
		Title:      lang.Text("Links"),
		Definition: lang.Text("Time average of the number of links in the true graph."),
	},
	{
		Name: "connected_fraction", Better: Neither, Share: true, TrueGraph: true,
		Title:      lang.Text("Time connected"),
		Definition: lang.Text("Share of the measured period in which the true graph has exactly one component."),
	},
	{
		Name: "converged_s", Unit: "s", Finish: AnyPromise, TrueGraph: true,
		Title: lang.Text("Time to converge"),
		Definition: lang.Text(
			"Time from the start until the algorithm's own promise first holds in every component."),
	},
	{
		Name: "converged_messages", Finish: AnyPromise, TrueGraph: true,
		Title: lang.Text("Messages to converge"),
		Definition: lang.Text(
			"Messages sent up to and including the moment when the algorithm's own promise first holds in every " +
				"component."),
	},
	{
		Name: "agreed_lasting_s", Unit: "s", Finish: Agreement, TrueGraph: true,
		Title: lang.Text("Time to lasting agreement"),
		Definition: lang.Text(
			"Time from the start until the beginning of the first agreement that holds without a break for 10 s, " +
				"or for a quarter of the time from the start to the end if that is shorter."),
	},
	{
		Name: "agreed_lasting_messages", Finish: Agreement, TrueGraph: true,
		Title: lang.Text("Messages to lasting agreement"),
		Definition: lang.Text(
			"Messages sent up to and including the beginning of the first lasting agreement."),
	},
	{
		Name: "components_at_agreement", Better: Neither, TrueGraph: true,
		Title: lang.Text("Components at agreement"),
		Definition: lang.Text(
			"Components, and so leaders, at the moment of first agreement. With more than one, isolation did part " +
				"of the work."),
	},
	{
		Name: "components_at_convergence", Better: Neither, TrueGraph: true,
		Title: lang.Text("Components at convergence"),
		Definition: lang.Text(
			"Components at the moment when the algorithm's own promise first holds."),
	},
	{
		Name: "rounds", Finish: AnyPromise, TrueGraph: true,
		Title: lang.Text("Rounds"),
		Definition: lang.Text(
			"The longest chain of messages, each sent by the receiver of the one before after it arrived, up to " +
				"first agreement or, where that is not promised, until the algorithm's promise first holds."),
	},
	{
		Name: "steady_instability", Share: true, Finish: SteadyState, TrueGraph: true,
		Title: lang.Text("Steady instability"),
		Definition: lang.Text(
			"Instability over the steady period. That period begins with the end of the warm-up if this comes " +
				"after the start, and else with the first agreement or, where that is not promised, when the " +
				"algorithm's promise first holds."),
	},
	{
		Name: "steady_leaderless_fraction", Better: Neither, Share: true, Finish: SteadyState, TrueGraph: true,
		Title: lang.Text("Steady time without a leader"),
		Definition: lang.Text(
			"Time without a leader over the steady period, which leaves out the first election."),
	},
	{
		Name: "steady_message_rate", Unit: "1/s", Finish: SteadyState,
		Title: lang.Text("Steady message rate per node"),
		Definition: lang.Text(
			"Messages per live node and second of the steady period."),
	},
	{
		Name:  "state_bytes",
		Title: lang.Text("State of a node (bytes)"),
		Definition: lang.Text(
			"The most bytes that one node's variables held after any of its events, with all that they point to. " +
				"It is measured for Go algorithms under the setting of that name."),
	},
	{
		Name: "busiest_node_j", Unit: "J",
		Title: lang.Text("Energy of the busiest node"),
		Definition: lang.Text(
			"The most that one node drew from its battery, idling included, under energy.drain."),
	},
	{
		Name:  "flat_batteries",
		Title: lang.Text("Flat batteries"),
		Definition: lang.Text(
			"Nodes whose battery went flat before the end, where batteries drain."),
	},
	leaderDeathsMetric,
	{
		Name: "present_at_start", Better: Neither,
		Title: lang.Text("Nodes at the start"),
		Definition: lang.Text(
			"Live nodes when the algorithms start."),
	},
	{
		Name: "live_nodes", Better: Neither,
		Title: lang.Text("Live nodes"),
		Definition: lang.Text(
			"Time average of the number of live nodes."),
	},
	{
		Name: "mean_degree", Better: Neither, TrueGraph: true,
		Title: lang.Text("Mean degree"),
		Definition: lang.Text(
			"Neighbours of a live node in the true graph, averaged over the nodes and the measured period."),
	},
	{
		Name: "outage", Share: true, TrueGraph: true,
		Title: lang.Text("Outage"),
		Definition: lang.Text(
			"Time average of the share of live nodes that do not name their component's acting leader: of the " +
				"members that name themselves, the one that most members name. It is the same rule for every " +
				"algorithm in which all are to name one leader, and it does not ask whether that leader is the best node."),
	},
	{
		Name: "outage_none", Share: true, TrueGraph: true, Better: Neither,
		Title:      lang.Text("Outage: no leader"),
		Definition: lang.Text("The part of the outage in which a node names nobody."),
	},
	{
		Name: "outage_gone", Share: true, TrueGraph: true, Better: Neither,
		Title:      lang.Text("Outage: leader gone"),
		Definition: lang.Text("The part of the outage in which a node names one that is down or outside its component."),
	},
	{
		Name: "outage_rival", Share: true, TrueGraph: true, Better: Neither,
		Title:      lang.Text("Outage: rival leader"),
		Definition: lang.Text("The part of the outage in which a node names another member that names itself."),
	},
	{
		Name: "outage_stale", Share: true, TrueGraph: true, Better: Neither,
		Title:      lang.Text("Outage: former leader"),
		Definition: lang.Text("The part of the outage in which a node names a member that does not name itself."),
	},
	{
		Name: "frame_rate", Unit: "1/s",
		Title: lang.Text("Frame rate per node"),
		Definition: lang.Text(
			"Frames put on the air per live node and second of the measured period. Hellos, retries and routing " +
				"count; the scenario's traffic and background do not."),
	},
	{
		Name: "byte_rate", Unit: "B/s",
		Title: lang.Text("Byte rate per node"),
		Definition: lang.Text(
			"The bytes of the frames that the frame rate counts, per live node and second of the measured period."),
	},
}, clusterMetrics...)
