// Package broker is electsim's MQTT client.
//
//   - An [Address] says where a broker is, and holds the password and certificates that it needs.
//   - A [Conn] carries the agent protocol of docs/protocol.md between a campaign and its agent hosts. It sends a
//     large message in parts (parts.go), and it never reconnects by itself.
//   - A [Batcher] puts the steps or answers of many runs into one publish of a Conn.
//   - A [Retained] publishes the leader of `electsim node`, and reconnects for as long as the node runs.
//
// Conn and Retained use paho's client over a socket that this package opens (socket.go).
package broker
