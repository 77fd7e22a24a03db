package broker

// For speed, a PUBLISH packet is encoded by paho but written straight to the socket, without its client.
//
// Client.Publish passes a packet through two more goroutines, which costs time (docs/performance.md).
// It can also block for 30 s on a connection that has just died.
//
// This is safe while paho writes each packet of its own, such as a keep-alive, in one piece, and while
// we publish at QoS 0, which needs no state in the client. A paho that wrote in pieces could have
// our packet land inside one of its own; the broker would then drop the connection.

import "github.com/eclipse/paho.mqtt.golang/packets"

func (c *Conn) publish(to string, payload []byte) {
	packet := packets.PublishPacket{
		FixedHeader: packets.FixedHeader{MessageType: packets.Publish},
		TopicName:   c.member.topic(to, c.member.Name), Payload: payload,
	}
	if err := packet.Write(c.socket); err != nil {
		c.Abort(err)
	}
}
