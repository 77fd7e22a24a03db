// Package vkt is the election algorithm of Vasudevan, Kurose and Towsley (ICNP 2004), with the
// paper's two refinements and one of our own.
//
// # The rules
//
// The paper gives its rules in prose. The labels are ours, and the code repeats them.
//
//	V1  A node whose leader has departed becomes the source of a diffusing computation.
//	V2  A node joins a computation of higher index than its own. The sender of the Election becomes
//	    its parent, and it sends the Election on. It acknowledges any other Election at once.
//	V3  An Ack carries the most-valued node of the sender's subtree.
//	V4  A node that has all its Acks acknowledges to its parent. The source sends Leader instead.
//	V5  A node adopts the Leader that ends its computation, and sends it on.
//	V6  A node stops waiting for a disconnected child. One that loses its parent acts as a source.
//	V7  The ends of a new link exchange leaders, and the better one spreads.
//	V8  The leader sends heartbeats. A node that misses too many takes it to have departed.
//	V9  A node probes those that it waits for, and takes silence for a disconnection.
//
// The variables are in node.go, V1 to V6 in computation.go, V7 and V8 in leader.go, V9 in probe.go.
//
// # Defences
//
// The paper assumes that a link loses nothing while it lasts. A radio does, so we add these, in
// defences.go and candidates.go. They add no message to a lone election on a static network without loss.
//
//	D1  A departed leader is ignored until it shows a newer sequence number.
//	D2  A node that is offered a leader worse than its own answers with its own. answer_worse turns this off.
//	D3  A node never follows a leader worse than itself.
//	D4  A Reply says whether the prober has reason to go on waiting.
//	D5  Any sign that a computation is over ends it, as the parent's Leader would.
//	D6  A node that sees its leader's value fall below the threshold starts an election, as the leader's own
//	    may not have reached it. A node that is offered a leader at an outdated value answers with the newer one.
//
// # Variants
//
// unicast.go is the algorithm as the paper first states it, and retry.go its version for UDP. Then broadcast.go,
// opt.go, lean.go and overhear.go each change the one before.
// [Variant] derives an algorithm of your own from any of them.
package vkt
