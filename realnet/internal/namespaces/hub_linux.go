package namespaces

import (
	"errors"
	"fmt"
	"net"
	"os"
	"syscall"
	"time"

	"github.com/vishvananda/netlink"
	"github.com/vishvananda/netns"

	"electsim/realnet/internal/socket"
)

const (
	nodeInterface = "air0"
	// mtu is 802.11's, so that no datagram is cut into fragments.
	mtu = 2304
)

// hub is the child's own namespace, which holds the bridge and one end of each node's veth pair.
type hub struct {
	namespace netns.NsHandle
	bridge    *netlink.Bridge
	// ports has the index of each node's interface on the bridge.
	ports []int
}

func newHub() (*hub, error) {
	namespace, err := netns.Get()
	if err != nil {
		return nil, lacking("opening the namespace", "/proc", err)
	}
	silenceIPv6()
	bridge := &netlink.Bridge{LinkAttrs: linkUp("hub")}
	if err := netlink.LinkAdd(bridge); err != nil {
		return nil, lacking("making a bridge", "the module bridge", err)
	}
	return &hub{namespace: namespace, bridge: bridge}, nil
}

func linkUp(name string) netlink.LinkAttrs {
	attributes := netlink.NewLinkAttrs()
	attributes.Name, attributes.MTU, attributes.Flags = name, mtu, net.FlagUp
	return attributes
}

// silenceIPv6 saves the bridge from flooding each new interface's announcements. They would do no
// other harm, so a kernel without IPv6, or a /proc that is read-only, is no error.
func silenceIPv6() {
	_ = os.WriteFile("/proc/sys/net/ipv6/conf/default/disable_ipv6", []byte("1"), 0)
}

// addNode makes a node's namespace and returns its socket, which is all that keeps the namespace alive.
func (h *hub) addNode(id, nodes int) (*net.UDPConn, error) {
	namespace, err := netns.New()
	if err != nil {
		return nil, lacking(fmt.Sprintf("making network namespace %d of %d", id+1, nodes), "CONFIG_NET_NS", err)
	}
	defer func() { _ = namespace.Close() }()
	silenceIPv6()
	if err := netns.Set(h.namespace); err != nil {
		return nil, err
	}

	port := netlink.NewVeth(linkUp(fmt.Sprint("node", id)))
	port.MasterIndex = h.bridge.Index
	port.PeerName, port.PeerHardwareAddr = nodeInterface, hardwareAddress(id)
	port.PeerNamespace = netlink.NsFd(namespace)
	if err := netlink.LinkAdd(port); err != nil {
		return nil, lacking("making a veth pair", "the module veth", err)
	}
	h.ports = append(h.ports, port.Index)

	if err := netns.Set(namespace); err != nil {
		return nil, err
	}
	conn, err := configureNode(id, nodes)
	if err != nil {
		return nil, fmt.Errorf("setting up node %d's interface: %w", id, err)
	}
	if err := netns.Set(h.namespace); err != nil {
		return nil, err
	}
	return conn, awaitCarrier(port.Name)
}

// configureNode runs in the node's namespace.
func configureNode(id, nodes int) (*net.UDPConn, error) {
	handle, err := netlink.NewHandle(syscall.NETLINK_ROUTE)
	if err != nil {
		return nil, err
	}
	defer handle.Close()
	link, err := handle.LinkByName(nodeInterface)
	if err != nil {
		return nil, err
	}
	subnet := &netlink.Addr{IPNet: &net.IPNet{IP: address(id), Mask: net.CIDRMask(24, 32)}}
	if err := errors.Join(handle.AddrAdd(link, subnet), handle.LinkSetUp(link)); err != nil {
		return nil, err
	}
	// With ARP, a unicast to a node out of range would wait in a queue and arrive late. Permanent
	// entries also do not count against the kernel's table, which otherwise holds about 32 such nodes.
	for peer := range nodes {
		err := handle.NeighAdd(&netlink.Neigh{
			LinkIndex: link.Attrs().Index, State: netlink.NUD_PERMANENT,
			IP: address(peer), HardwareAddr: hardwareAddress(peer),
		})
		if err != nil {
			return nil, err
		}
	}
	if err := awaitCarrier(nodeInterface); err != nil {
		return nil, err
	}
	return socket.Listen(nodeInterface, socket.DefaultPort)
}

// awaitCarrier waits for the kernel to notice that both ends of a veth pair are up. Until then it drops frames.
func awaitCarrier(name string) error {
	for range 10_000 {
		link, err := netlink.LinkByName(name)
		if err != nil || link.Attrs().OperState == netlink.OperUp {
			return err
		}
		time.Sleep(time.Millisecond)
	}
	return fmt.Errorf("the interface %s did not come up", name)
}

func address(id int) net.IP { return net.IPv4(10, 0, 0, byte(id+1)) }

func hardwareAddress(id int) net.HardwareAddr { return net.HardwareAddr{2, 0, 0, 0, 0, byte(id + 1)} }
