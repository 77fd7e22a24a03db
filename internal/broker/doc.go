// Package broker is electsim's MQTT client.
//
//   - An [Address] says where a broker is, and holds the password and certificates that it needs.
//   - A [Conn] carries the agent protocol of docs/protocol.md between a campaign and its agent hosts. It sends a
//     large message in parts (parts.go), and it never reconnects by itself.
//   - A [Retained] publishes the leader of `electsim node`, and reconnects for as long as the node runs.
//
// Both use paho's client over a socket that this package opens (socket.go).
package broker
