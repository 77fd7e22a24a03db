// Package realnet carries the link layer's frames over real UDP sockets, in wall-clock time.
// Its names are for electsim's own packages: other programs go through package cli.
//
// From the bottom up:
//
//  1. internal/socket opens a socket on one interface, and internal/datagram encodes what goes through it.
//  2. An [Endpoint] is one node's socket. It does what the link layer expects of an 802.11 MAC:
//     it acknowledges unicasts, repeats them and reports the outcome. `electsim node` has one, which also
//     follows its interface (interface.go) and helps neighbours to recover a lost state (state.go).
//  3. A medium gives every node of a scenario a socket, and decides who hears whom:
//     internal/namespaces for the udp radio, and internal/mininet for mininet-wifi.
//  4. A [Radio] joins a medium's endpoints, holds the run to the wall clock and measures its lag.
package realnet
