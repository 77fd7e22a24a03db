package realnet

import (
	"errors"
	"maps"
	"math/rand/v2"
	"net"
	"net/netip"
	"sync"

	"electsim/internal/radio"
	"electsim/realnet/internal/datagram"
	"electsim/realnet/internal/socket"
)

const (
	// DefaultPort is the UDP port of every node, unless it is given another.
	DefaultPort = socket.DefaultPort
	// MaxID is the largest id that a datagram can carry.
	MaxID = datagram.MaxID
)

// Reasons for dropping a datagram, beside the flaws of package datagram.
const (
	// stale is a replay, or a datagram that a later one overtook.
	stale = "stale"
	// sameID comes from another node that has this one's id.
	sameID = "same_id"
	// noRoom found the socket's buffer, the inbox or the table of senders full.
	noRoom = "no_room"
	// unsent was refused by the kernel: the interface is down, or its queue is full.
	unsent = "unsent"
)

// EndpointConfig describes one node's end of the network.
type EndpointConfig struct {
	ID int
	// Network names what the nodes must have in common. Datagrams of any other network are dropped.
	Network string
	// Key, unless it is empty, signs every datagram and is required of every other node.
	Key []byte
	// Inbox gets the reports. Its clock numbers the datagrams, so it must keep growing across restarts.
	Inbox *Inbox

	// hears, if set, decides on each valid datagram whether this node gets it.
	hears func(from int) bool
}

// Endpoint is one node's UDP socket, made to behave like an 802.11 MAC. It starts switched off.
type Endpoint struct {
	config   EndpointConfig
	everyone netip.AddrPort
	readers  sync.WaitGroup
	// process is a random number that tells this endpoint from any other with its id, earlier or elsewhere.
	process int64

	mutex    sync.Mutex
	conn     *net.UDPConn
	attached attachment
	codec    datagram.Codec
	on       bool
	// sequence is the number of the latest frame.
	sequence uint64
	senders  map[int]*sender
	// queues has the unicasts for each addressee, of which the first awaits its acknowledgement.
	queues  map[int][]*unicast
	queued  int
	dropped map[string]int64
	// reminded and clashes are what Reminded and Clashes return.
	reminded State
	clashes  []int
}

func newEndpoint(conn *net.UDPConn, attached attachment, config EndpointConfig) *Endpoint {
	port := conn.LocalAddr().(*net.UDPAddr).AddrPort().Port()
	e := &Endpoint{
		config: config, conn: conn, attached: attached, codec: datagram.NewCodec(config.Network, config.Key),
		everyone: netip.AddrPortFrom(netip.AddrFrom4([4]byte{255, 255, 255, 255}), port),
		process:  rand.Int64(),
		senders:  map[int]*sender{}, queues: map[int][]*unicast{}, dropped: map[string]int64{},
	}
	e.readers.Go(func() { e.read(conn) })
	return e
}

// read takes datagrams from a socket until it is closed.
func (e *Endpoint) read(conn *net.UDPConn) {
	// The extra byte shows that a datagram is too long.
	data, control := make([]byte, datagram.MaxBytes+1), make([]byte, 64)
	// overflows is the kernel's count of the datagrams that this socket's buffer had no room for.
	var overflows int64
	for {
		dataBytes, controlBytes, _, source, err := conn.ReadMsgUDPAddrPort(data, control)
		if errors.Is(err, net.ErrClosed) {
			return
		}
		if err != nil {
			continue // an earlier datagram was not delivered, which its missing acknowledgement shows too
		}
		e.mutex.Lock()
		if count := socket.Overflows(control[:controlBytes]); count > overflows {
			e.dropped[noRoom] += count - overflows
			overflows = count
		}
		e.receive(data[:dataBytes], source)
		e.mutex.Unlock()
	}
}

// SetPower switches the endpoint on or off. Switching off discards its unicasts without a report.
func (e *Endpoint) SetPower(on bool) {
	e.mutex.Lock()
	defer e.mutex.Unlock()
	e.on = on
	if !on {
		clear(e.queues)
		e.queued = 0
	}
}

// Dropped counts the datagrams that were dropped so far, by reason.
func (e *Endpoint) Dropped() map[string]int64 {
	e.mutex.Lock()
	defer e.mutex.Unlock()
	return maps.Clone(e.dropped)
}

// Close closes the socket. No report comes after it.
func (e *Endpoint) Close() error {
	e.SetPower(false)
	err := e.conn.Close()
	e.readers.Wait()
	return err
}

func (e *Endpoint) report(kind radio.ReportKind, frame *radio.Frame) {
	e.config.Inbox.put(radio.Report{
		Kind: kind, Node: e.config.ID, Peer: frame.To, Class: frame.Class, Tag: frame.Tag, Data: frame.Data,
	})
}
