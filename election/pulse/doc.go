// Package pulse is an election in which a late beat is asked for, and not waited out.
//
// The leader floods a beat at a fixed period, so every node knows when the next one is due. A heartbeat scheme that
// gives its leader up after one silent period raises false alarms under loss, and one that waits for several is slow.
// Here a node whose beat is late asks its neighbours, and knows within a fraction of a second whether any has it.
// It needs no hellos, neighbour table, unicast or common clock. docs/pulse.md argues why it is right, and measures it.
//
// # The rules
//
// A beat is (value, id, seq), and only node id raises its seq. Of two beats the better has the larger (value, id).
// A node holds one beat, and names its id as the leader. The code repeats these labels.
//
//	P1  A node claims the lead when it starts, and whenever it is better than the beat that it would hold.
//	    It names itself after its first claim only once that is echoed, or has gone unanswered.
//	P2  The leader sends a new beat every period, and at once if it is asked for one that it has not yet sent.
//	P3  A node takes a newer beat of its leader, or a beat of a better one, and passes it on. It ignores a beat
//	    once it has heard a newer one of the same node.
//	P4  A node that hears a worse beat, or a question that it can answer, offers the beat that it holds.
//	P5  A node whose next beat is late asks for it, several times. Each question carries the best successor
//	    that the node has heard of, which at first is itself.
//	P6  If no answer comes, it takes that successor, and from then on ignores the beats that it had of the old leader.
//
// These decide who passes a beat on, and who asks first. They save frames, and the promise does not rest on them.
//
//	R1  A node waits for a random time before it sends, and keeps quiet if it has by then heard enough copies.
//	R2  A message names the neighbour that its beat came from. A node that was lately named is a relay: it passes on
//	    every periodic beat, and before the others do. So does a node that had to ask for the beat.
//	R3  Any other node passes on only every second beat, unless it has lately heard a question.
//	R4  A claim or an answer that no neighbour echoes is sent once more.
//	R5  A node that is no relay waits one gap longer before its first question.
//
// P1 to P6 are in node.go, and R1 to R5 in relay.go. The parts are known: R1 is counter-based flooding, R2 builds a
// forwarding tree as multicast protocols do, and P5 is repair on request.
package pulse
