// Package namespaces builds a private network: one network namespace for each node, all joined by a
// Linux bridge whose nftables filter decides who hears whom.
//
// A Go program has several threads, so it cannot enter a user namespace. A child process therefore
// builds the network, hands the nodes' sockets back and stays to change the filter. No namespace has
// a name: each lasts as long as a process holds it, and the child ends when its parent does. So
// nothing is left behind, however the parent ends.
package namespaces

// MaxNodes fits one /24 subnet.
const MaxNodes = 250

// Change opens or blocks the pair of nodes A < B, in both directions.
type Change struct {
	A, B int
	Open bool
}
