package realnet

import (
	"fmt"
	"net"
	"net/netip"
	"slices"

	"electsim/internal/badinput"
	"electsim/realnet/internal/socket"
)

// attachment is the interface on which a device's endpoint listens. It is zero for the endpoints of a Radio.
type attachment struct {
	name string
	port int
	// index is the kernel's number for the interface. One that is deleted and made again gets another.
	index int
	// addresses are its IPv4 addresses.
	addresses []netip.Addr
}

// Listen opens an endpoint on one of this machine's interfaces.
func Listen(device string, port int, config EndpointConfig) (*Endpoint, error) {
	found, err := findInterface(device, port)
	if err != nil {
		return nil, err
	}
	conn, err := found.listen()
	if err != nil {
		return nil, err
	}
	return newEndpoint(conn, found, config), nil
}

// FollowInterface opens a new socket if the interface was made again, as when a USB adapter is plugged back in.
// The endpoint keeps what it knows of other nodes, so it still refuses replays. The error says why the interface
// cannot be used for now. FollowInterface and Close must be called from one goroutine.
func (e *Endpoint) FollowInterface() error {
	found, err := findInterface(e.attached.name, e.attached.port)
	if err != nil {
		return err
	}
	conn := e.conn
	if found.index != e.attached.index {
		if conn, err = found.listen(); err != nil {
			return err
		}
		_ = e.conn.Close() // nothing comes through it any more
		e.readers.Go(func() { e.read(conn) })
	}
	e.mutex.Lock()
	defer e.mutex.Unlock()
	e.conn, e.attached = conn, found
	return nil
}

func (a attachment) listen() (*net.UDPConn, error) {
	conn, err := socket.Listen(a.name, a.port)
	if err != nil {
		return nil, fmt.Errorf("opening UDP port %d on %s: %w", a.port, a.name, err)
	}
	return conn, nil
}

// isLocal reports whether a datagram came from this machine. Broadcasts on the loopback have no source address.
func (a attachment) isLocal(source netip.AddrPort) bool {
	return source.Addr().IsUnspecified() || slices.Contains(a.addresses, source.Addr())
}

// findInterface fails, with advice, unless the interface is up and has an IPv4 address.
func findInterface(name string, port int) (attachment, error) {
	interfaces, err := net.Interfaces()
	if err != nil {
		return attachment{}, err
	}
	var names []string
	for _, candidate := range interfaces {
		names = append(names, candidate.Name)
	}
	place := slices.Index(names, name)
	if place < 0 {
		return attachment{}, badinput.Errorf("there is no interface %q; %s", name, badinput.Suggest(name, names))
	}
	if interfaces[place].Flags&net.FlagUp == 0 {
		return attachment{}, badinput.Errorf("the interface %s is down; as root, run: ip link set %[1]s up", name)
	}
	subnets, err := interfaces[place].Addrs()
	if err != nil {
		return attachment{}, err
	}
	found := attachment{name: name, port: port, index: interfaces[place].Index}
	for _, subnet := range subnets {
		prefix, err := netip.ParsePrefix(subnet.String())
		if err == nil && prefix.Addr().Is4() {
			found.addresses = append(found.addresses, prefix.Addr())
		}
	}
	if len(found.addresses) == 0 {
		return attachment{}, badinput.Errorf("the interface %s has no IPv4 address; give each device its own in one "+
			"subnet, as with: ip address add 10.0.0.1/24 dev %[1]s", name)
	}
	return found, nil
}
