// Package cluster holds the one-hop clustering algorithms: Lowest-ID, Highest-Degree, MOBIC and WCA.
//
// They share one set of rules, least cluster change (node.go), and differ in the key that ranks the nodes
// (ranking.go). The rules are a reconstruction; docs/clustering.md numbers them and says where they depart from the
// papers.
package cluster

import (
	"time"

	"electsim/election"
)

// Algorithms returns the family's members.
func Algorithms() []election.Algorithm {
	return []election.Algorithm{lowestID(), highestDegree(), mobic(), wca()}
}

// member declares what all four have in common.
func member(
	name string, contention time.Duration, newRanking func(election.Env, election.Params) ranking, about election.About,
) election.Algorithm {
	about.Origin = election.Reconstruction
	about.Complexity = "n broadcasts a period, for ever. A change is repaired locally, at worst by one hop a period."
	return election.Algorithm{
		Declaration: election.Declaration{
			Name: name, Promise: election.WithinHops, Hops: 1,
			Kinds: []election.Kind{{Name: beaconKind, Upkeep: true}},
			Params: []election.Param{
				election.DurationParam("period", 2*time.Second, "time between a node's beacons").
					AtLeast(0.01).Tuned(0.25, 10),
				election.IntParam("max_missed", 1, "periods without a neighbour's beacon before a node forgets it").
					AtLeast(1).AtMost(1000).Tuned(1, 4),
				election.DurationParam("contention", contention,
					"time for which two heads stay in range before the worse one resigns").AtLeast(0).Tuned(0, 10),
			},
			NoHellos: true, Tolerates: election.SilentChanges, About: about,
		},
		New: func(env election.Env, params election.Params) election.Node {
			return newNode(env, params, newRanking(env, params))
		},
		Layouts: map[string]election.Layout{
			beaconKind: {election.FieldOf[float64]("key"), election.FieldOf[election.ID]("head")},
		},
	}
}

func lowestID() election.Algorithm {
	return member("lowest-id", 0, func(election.Env, election.Params) ranking { return byID{} }, election.About{
		Title: "Lowest-ID",
		Summary: "A node with no cluster head in range becomes one if it has the smallest id among its undecided " +
			"neighbours. Heads change only when two of them meet or a node has none.",
		Assumptions: "Unique ids.",
		Source: "A reconstruction of Lowest-ID clustering with least cluster change: Chiang, Wu, Liu and Gerla, " +
			"SICON 1997.",
		BibTeX: `@inproceedings{chiang1997routing,
  author = {Chiang, Ching-Chuan and Wu, Hsiao-Kuang and Liu, Winston and Gerla, Mario},
  title = {Routing in Clustered Multihop, Mobile Wireless Networks with Fading Channel},
  booktitle = {IEEE Singapore International Conference on Networks (SICON)},
  year = {1997}
}`,
	})
}

func highestDegree() election.Algorithm {
	newRanking := func(election.Env, election.Params) ranking { return byDegree{} }
	return member("highest-degree", 0, newRanking, election.About{
		Title: "Highest-Degree",
		Summary: "A node with no cluster head in range becomes one if no undecided neighbour has more neighbours. " +
			"Heads change only when two of them meet or a node has none.",
		Assumptions: "Unique ids.",
		Source: "A reconstruction of the highest-connectivity clustering of Gerla and Tsai, Wireless Networks, 1995, " +
			"with least cluster change.",
		BibTeX: `@article{gerla1995multicluster,
  author = {Gerla, Mario and Tsai, Jack Tzu-Chieh},
  title = {Multicluster, Mobile, Multimedia Radio Network},
  journal = {Wireless Networks},
  year = {1995}
}`,
	})
}

func mobic() election.Algorithm {
	newRanking := func(env election.Env, _ election.Params) ranking { return byRelativeMobility{env} }
	algorithm := member("mobic", 4*time.Second, newRanking, election.About{
		Title: "MOBIC",
		Summary: "Clustering that prefers as head the node that moves least relative to its neighbours, judged by " +
			"how much the strength of their beacons changes. Two heads that only pass each other both stay.",
		Assumptions:   "Unique ids, and the strength of each received beacon.",
		KnownFailures: "Fading changes the signal more than motion does, and the choice of heads is then random.",
		Source:        "A reconstruction of Basu, Khan and Little, ICDCS Workshops 2001.",
		BibTeX: `@inproceedings{basu2001mobility,
  author = {Basu, Prithwish and Khan, Naved and Little, Thomas D. C.},
  title = {A Mobility Based Metric for Clustering in Mobile Ad Hoc Networks},
  booktitle = {International Conference on Distributed Computing Systems Workshops (ICDCSW)},
  year = {2001}
}`,
	})
	algorithm.Needs.Signal = true
	return algorithm
}

func wca() election.Algorithm {
	algorithm := member("wca", 0, newByWeight, election.About{
		Title: "WCA",
		Summary: "Clustering that prefers as head the node with the least weighted sum of four things: its degree's " +
			"distance from an ideal, its distances to its neighbours, its mean speed, and its time as a head so far.",
		Assumptions: "Unique ids, and each node's own position and velocity.",
		Source: "A reconstruction of Chatterjee, Das and Turgut, Cluster Computing, 2002. It repairs clusters " +
			"locally, where the paper elects again in the whole network.",
		BibTeX: `@article{chatterjee2002wca,
  author = {Chatterjee, Mainak and Das, Sajal K. and Turgut, Damla},
  title = {{WCA}: A Weighted Clustering Algorithm for Mobile Ad Hoc Networks},
  journal = {Cluster Computing},
  year = {2002}
}`,
	})
	weight := func(name string, value float64, doc string) election.Param {
		return election.FloatParam(name, value, doc).AtLeast(0).AtMost(1e6).Tuned(0, 1)
	}
	algorithm.Needs.Position = true
	algorithm.Params = append(algorithm.Params,
		weight("w_degree", 0.7, "weight of each neighbour above or below the ideal degree"),
		weight("w_distance", 0.2, "weight of the sum of the distances to the neighbours"),
		weight("w_speed", 0.05, "weight of the mean speed in m/s"),
		weight("w_head_time", 0.05, "weight of each second spent as a head"),
		election.IntParam("ideal_degree", 10, "number of neighbours that suits a head best").AtLeast(0).Tuned(1, 30),
		election.FloatParam("distance_unit", 250, "metres that count as a distance of 1; the radio's range suits").
			AtLeast(0.001),
	)
	algorithm.Layouts[beaconKind] = append(algorithm.Layouts[beaconKind],
		election.FieldOf[int]("x"), election.FieldOf[int]("y"), election.FieldOf[int]("z"))
	return algorithm
}
