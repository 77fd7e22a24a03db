// Package election is the interface between electsim and a leader-election algorithm.
//
// An algorithm is a state machine with no I/O. To write one:
//
//  1. Write a [Node]. It is told what happened: it started, a link came or went, a message arrived,
//     a timer ran out. Embed [Base] to ignore the events that you do not need.
//  2. Act through the node's [Env]: send, broadcast, set timers, and name a leader with SetLeader.
//     [NewMessage] packs a message's fields and [Message.Scan] unpacks them.
//  3. Fill in a [Declaration]: the name, the kinds of [Message], each [Param], and the [Promise] by
//     which runs are judged. [Needs] lists the assumptions, and [Changes] what `electsim check` tries.
//  4. Put the two together as an [Algorithm], and pass it to cli.Main. That gives the whole electsim
//     command with your algorithm beside the built-in ones. `electsim init` writes such a module.
//
// # Runs must repeat
//
// The same scenario and seed must give the same log. So a node takes its time from Env.Now and its
// randomness from Env.Rand, shares no variable with another node, and never lets the order of a map
// decide what it sends.
//
// # What a node can rely on
//
// Events come one at a time, and each action takes effect [ProcessingDelay] after its cause. A unicast
// to a neighbour arrives once and in order for as long as the link stays up. A broadcast can be lost.
// A link is reported up or down some time after the radio's range says so, and not at both ends at
// once. A crash discards the node, with its timers.
//
// # The built-in algorithms
//
// Each family is a package below this one. flooding is the shortest, and a good one to read first.
package election
