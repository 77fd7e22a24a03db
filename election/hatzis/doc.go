// Package hatzis is the family of Hatzis, Pentaris, Spirakis, Tampakas and Tan (SPAA 1999), in which
// motion does the work: hosts compare ids when they meet, and the loser drops out.
//
// # The rules
//
// They are a reconstruction from the paper's abstract and second-hand accounts. The labels are ours.
//
//	H1  Every host starts as a participant, with a count of 1.
//	H2  Two participants that meet exchange ids, and the larger wins. We call that a duel.
//	H3  The winner adds the loser's count to its own.
//	H4  The loser becomes inactive for good. It neither duels nor relays.
//	H5  Las Vegas: all hosts walk at random, and whoever participates at a set time is the leader.
//	H6  Anonymous hosts draw random tickets in place of ids, and draw again on a tie.
//
// H1 to H4 are in rules.go, H5 in ending.go and H6 in tickets.go.
//
// # Defences
//
// In the paper a meeting is one indivisible step. On a radio it takes four messages, any of which can
// be lost while a third host interferes. Duel and Answer exchange the ids (duel.go). Handover carries
// the count and Receipt confirms it (handover.go). Those messages are our own.
package hatzis
