package realnet

import (
	"errors"
	"fmt"
	"maps"
	"net"
	"net/netip"
	"slices"
	"sync"

	"electsim/internal/badinput"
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
	// Key, unless it is empty, signs every datagram and is demanded of every other.
	Key []byte
	// Inbox gets the reports. Its clock numbers the datagrams, so it must keep growing across restarts.
	Inbox *Inbox

	// hears, if set, decides on each sound datagram whether this node gets it.
	hears func(from int) bool
	// local are the interface's own addresses, where other programs may share it.
	local []netip.Addr
}

// Endpoint is one node's UDP socket, made to behave like an 802.11 MAC. It starts switched off.
type Endpoint struct {
	config   EndpointConfig
	conn     *net.UDPConn
	everyone netip.AddrPort
	// closed is closed once nothing reads the socket any more.
	closed chan struct{}

	mutex sync.Mutex
	codec datagram.Codec
	on    bool
	// sequence is the number of the latest frame.
	sequence uint64
	senders  map[int]*sender
	// queues has the unicasts for each addressee, of which the first awaits its acknowledgement.
	queues  map[int][]*unicast
	queued  int
	dropped map[string]int64
	// overflows is the kernel's count of what the socket's buffer had no room for.
	overflows int64
}

// Listen opens an endpoint on one of this machine's interfaces.
func Listen(device string, port int, config EndpointConfig) (*Endpoint, error) {
	var err error
	config.local, err = addressesOf(device)
	if err != nil {
		return nil, err
	}
	conn, err := socket.Listen(device, port)
	if err != nil {
		return nil, fmt.Errorf("opening UDP port %d on %s: %w", port, device, err)
	}
	return newEndpoint(conn, config), nil
}

// addressesOf returns an interface's IPv4 addresses, or what keeps it from being used.
func addressesOf(device string) ([]netip.Addr, error) {
	interfaces, err := net.Interfaces()
	if err != nil {
		return nil, err
	}
	var names []string
	for _, candidate := range interfaces {
		names = append(names, candidate.Name)
	}
	place := slices.Index(names, device)
	if place < 0 {
		return nil, badinput.Errorf("there is no interface %q; %s", device, badinput.Suggest(device, names))
	}
	if interfaces[place].Flags&net.FlagUp == 0 {
		return nil, badinput.Errorf("the interface %s is down; as root, run: ip link set %[1]s up", device)
	}
	subnets, err := interfaces[place].Addrs()
	if err != nil {
		return nil, err
	}
	var addresses []netip.Addr
	for _, subnet := range subnets {
		prefix, err := netip.ParsePrefix(subnet.String())
		if err == nil && prefix.Addr().Is4() {
			addresses = append(addresses, prefix.Addr())
		}
	}
	if len(addresses) == 0 {
		return nil, badinput.Errorf("the interface %s has no IPv4 address; give each device its own in one subnet, "+
			"as with: ip address add 10.0.0.1/24 dev %[1]s", device)
	}
	return addresses, nil
}

func newEndpoint(conn *net.UDPConn, config EndpointConfig) *Endpoint {
	port := conn.LocalAddr().(*net.UDPAddr).AddrPort().Port()
	e := &Endpoint{
		config: config, conn: conn, codec: datagram.NewCodec(config.Network, config.Key),
		everyone: netip.AddrPortFrom(netip.AddrFrom4([4]byte{255, 255, 255, 255}), port),
		closed:   make(chan struct{}),
		senders:  map[int]*sender{}, queues: map[int][]*unicast{}, dropped: map[string]int64{},
	}
	go e.read()
	return e
}

func (e *Endpoint) read() {
	defer close(e.closed)
	// The extra byte shows that a datagram is too long.
	data, control := make([]byte, datagram.MaxBytes+1), make([]byte, 64)
	for {
		dataBytes, controlBytes, _, source, err := e.conn.ReadMsgUDPAddrPort(data, control)
		if errors.Is(err, net.ErrClosed) {
			return
		}
		if err != nil {
			continue // the fate of an earlier datagram, which its missing acknowledgement tells too
		}
		e.mutex.Lock()
		e.overflows = max(e.overflows, socket.Overflows(control[:controlBytes]))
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
	dropped := maps.Clone(e.dropped)
	if e.overflows > 0 {
		dropped[noRoom] += e.overflows
	}
	return dropped
}

// Close closes the socket. No report comes after it.
func (e *Endpoint) Close() error {
	e.SetPower(false)
	err := e.conn.Close()
	<-e.closed
	return err
}

func (e *Endpoint) report(kind radio.ReportKind, frame *radio.Frame) {
	e.config.Inbox.put(radio.Report{
		Kind: kind, Node: e.config.ID, Peer: frame.To, Class: frame.Class, Tag: frame.Tag, Data: frame.Data,
	})
}
