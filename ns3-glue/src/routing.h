// link.routing: ns-3's own AODV or OLSR, over UDP and IPv4. docs/routing.md describes it.
//
// Neither protocol can be reset, so each life of a node gets a new stack, on an ns3::Node of its
// own. That node's device hands its packets to the Station, which puts them on the air like any
// other frame. So cuts, loss, energy, captures and the counters need to know nothing of routing.
#pragma once

#include "lockstep-simulator.h"
#include "loss-ledger.h"
#include "router.h"

#include <ns3/aodv-helper.h>
#include <ns3/aodv-routing-protocol.h>
#include <ns3/arp-cache.h>
#include <ns3/boolean.h>
#include <ns3/config.h>
#include <ns3/inet-socket-address.h>
#include <ns3/internet-stack-helper.h>
#include <ns3/ipv4-interface.h>
#include <ns3/ipv4-l3-protocol.h>
#include <ns3/olsr-helper.h>
#include <ns3/simple-channel.h>
#include <ns3/simple-net-device.h>
#include <ns3/udp-header.h>
#include <ns3/udp-l4-protocol.h>
#include <ns3/udp-socket-factory.h>
#include <ns3/uinteger.h>

namespace electsim
{

// Call it before the scenario's attributes are set, which may then undo it.
inline void
SetRoutingDefaults()
{
    // RFC 3561, 6.10: the MAC's reports can take the place of hellos.
    ns3::Config::SetDefault("ns3::aodv::RoutingProtocol::EnableHello", ns3::BooleanValue(false));
    // ns-3's default of 35 hops is short for a long line of nodes. 64 is where IP's TTL ends a
    // path.
    ns3::Config::SetDefault("ns3::aodv::RoutingProtocol::NetDiameter", ns3::UintegerValue(64));
}

// Remembers whether the algorithm or `traffic` used each route last. AODV searches on demand, so
// the frames of a search are a cost of the one that asked for the route.
class RouteUsers
{
  public:
    void Note(const Label& sent)
    {
        m_latest =
            sent.frameClass == FrameClass::TRAFFIC ? FrameClass::TRAFFIC : FrameClass::ROUTING;
        m_byEnds[std::minmax(sent.from, sent.to)] = m_latest;
    }

    // Returns the class of a frame about the route between two nodes. AODV also searches for
    // routes that only its own packets need.
    FrameClass Between(int a, int b) const
    {
        if (a == b) // a hello
        {
            return FrameClass::ROUTING;
        }
        auto found = m_byEnds.find(std::minmax(a, b));
        return found == m_byEnds.end() ? m_latest : found->second;
    }

    // Returns the class of a frame that names no single route.
    FrameClass Latest() const
    {
        return m_latest;
    }

  private:
    std::map<std::pair<int, int>, FrameClass> m_byEnds;
    FrameClass m_latest = FrameClass::ROUTING;
};

// Gives whatever the stack sends to a function.
class OutletDevice : public ns3::SimpleNetDevice
{
  public:
    std::function<void(ns3::Ptr<ns3::Packet>, const ns3::Address&)> outlet;

    bool Send(ns3::Ptr<ns3::Packet> packet, const ns3::Address& to, uint16_t ethertype) override
    {
        if (ethertype == Router::IP_ETHERTYPE)
        {
            outlet(packet, to);
        }
        return true;
    }
};

class IpRouter : public Router
{
  public:
    IpRouter(int id,
             const std::string& protocol,
             RouterHost& host,
             LockstepSimulator& simulator,
             LossLedger& losses,
             RouteUsers& users)
        : m_id(id),
          m_aodv(protocol == "aodv"),
          m_host(host),
          m_simulator(simulator),
          m_losses(losses),
          m_users(users)
    {
        AsNode(m_node->GetId(), [this] {
            InstallStack();
            AddInterface();
            OpenSocket();
        });
    }

    ~IpRouter() override
    {
        m_node->Dispose();
        m_simulator.CancelContext(m_node->GetId());
    }

    void Send(ns3::Ptr<ns3::Packet> packet, const Label& label) override
    {
        LabelTag::Attach(*packet, label);
        m_users.Note(label);
        AsNode(m_node->GetId(), [&] {
            if (m_socket->SendTo(packet, 0, ns3::InetSocketAddress(IpOf(label.to), PORT)) < 0)
            {
                m_losses.NoRoute(label);
            }
        });
    }

    void Receive(ns3::Ptr<const ns3::Packet> packet, const Label& hop) override
    {
        Resolve(hop.from);
        AsNode(m_node->GetId(), [&] {
            m_device->Receive(packet->Copy(), IP_ETHERTYPE, MacOf(hop.to), MacOf(hop.from));
        });
    }

    // ns-3's AODV misses a break of a route's first hop unless it sends hellos, and goes on using
    // the route. So it is told of each failure by the route error that the next hop would send.
    // OLSR goes by its hellos alone.
    void HopFailed(const Label& hop) override
    {
        if (!m_aodv)
        {
            return;
        }
        ns3::aodv::RerrHeader error;
        error.AddUnDestination(IpOf(hop.to), 0);
        error.AddUnDestination(IpOf(hop.destination), 0);
        auto packet = ns3::Create<ns3::Packet>();
        packet->AddHeader(error);
        packet->AddHeader(ns3::aodv::TypeHeader(ns3::aodv::AODVTYPE_RERR));

        ns3::UdpHeader udp;
        udp.SetSourcePort(ns3::aodv::RoutingProtocol::AODV_PORT);
        udp.SetDestinationPort(ns3::aodv::RoutingProtocol::AODV_PORT);
        packet->AddHeader(udp);

        ns3::Ipv4Header ip;
        ip.SetSource(IpOf(hop.to));
        ip.SetDestination(IpOf(m_id));
        ip.SetProtocol(ns3::UdpL4Protocol::PROT_NUMBER);
        ip.SetPayloadSize(packet->GetSize());
        ip.SetTtl(1);
        packet->AddHeader(ip);

        // Not at once: the MAC is still in the middle of dropping the frame.
        ns3::Simulator::ScheduleWithContext(m_node->GetId(),
                                            ns3::Time(),
                                            &ns3::SimpleNetDevice::Receive,
                                            m_device,
                                            packet,
                                            IP_ETHERTYPE,
                                            MacOf(m_id),
                                            MacOf(hop.to));
    }

  private:
    // Node 0 is 198.18.0.1, in the range that RFC 2544 keeps for tests.
    static constexpr uint32_t FIRST_ADDRESS = 0xc6120001;
    static constexpr uint32_t MASK = 0xfffe0000;
    static constexpr uint16_t PORT = 0x88b5;
    // That of a Wi-Fi device. IP cuts a longer packet of the protocol's into fragments.
    static constexpr uint16_t MTU = 2296;
    // Above the streams of devices, channels and injected loss.
    static constexpr int64_t FIRST_STREAM = int64_t{1} << 33;
    static constexpr int64_t STREAMS_PER_STACK = 8;

    static ns3::Ipv4Address IpOf(int node)
    {
        return ns3::Ipv4Address(FIRST_ADDRESS + node);
    }

    static int NodeOf(ns3::Ipv4Address address)
    {
        return address.Get() - FIRST_ADDRESS;
    }

    // These addresses never go on the air. They hold the node's number, and EVERYONE's is the
    // broadcast address.
    static ns3::Mac48Address MacOf(int32_t node)
    {
        uint8_t bytes[6];
        std::fill_n(bytes, 2, node == EVERYONE ? 0xff : 0);
        std::memcpy(bytes + 2, &node, sizeof node);
        ns3::Mac48Address address;
        address.CopyFrom(bytes);
        return address;
    }

    static int32_t NodeOf(const ns3::Mac48Address& address)
    {
        uint8_t bytes[6];
        address.CopyTo(bytes);
        int32_t node;
        std::memcpy(&node, bytes + 2, sizeof node);
        return node;
    }

    // Events belong to the node in whose context they were scheduled. The destructor relies on
    // that to cancel the stack's and none of the MAC's.
    template <class Work>
    void AsNode(uint32_t node, Work work)
    {
        uint32_t outer = m_simulator.GetContext();
        m_simulator.MoveTo(m_simulator.Clock(), node);
        work();
        m_simulator.MoveTo(m_simulator.Clock(), outer);
    }

    void InstallStack()
    {
        if (m_aodv)
        {
            InstallStack(ns3::AodvHelper());
        }
        else
        {
            InstallStack(ns3::OlsrHelper());
        }
    }

    template <class Helper>
    void InstallStack(Helper routing)
    {
        ns3::InternetStackHelper stack;
        stack.SetIpv6StackInstall(false);
        stack.SetRoutingHelper(routing);
        stack.Install(m_node);
        int64_t stream = FIRST_STREAM + STREAMS_PER_STACK * m_node->GetId();
        stream += routing.AssignStreams(m_node, stream);
        stack.AssignStreams(m_node, stream);
    }

    void AddInterface()
    {
        m_device->SetAddress(MacOf(m_id));
        m_device->SetMtu(MTU);
        m_device->outlet = [this](auto packet, const auto& to) { OnOutgoing(packet, to); };
        m_node->AddDevice(m_device);
        auto ip = m_node->GetObject<ns3::Ipv4L3Protocol>();
        uint32_t interface = ip->AddInterface(m_device);
        ip->AddAddress(interface, ns3::Ipv4InterfaceAddress(IpOf(m_id), ns3::Ipv4Mask(MASK)));
        ip->SetUp(interface);
        ip->TraceConnectWithoutContext("Drop", ns3::MakeCallback(&IpRouter::OnDrop, this));
        m_arp = ip->GetInterface(interface)->GetArpCache();
    }

    void OpenSocket()
    {
        m_socket = ns3::Socket::CreateSocket(m_node, ns3::UdpSocketFactory::GetTypeId());
        m_socket->Bind(ns3::InetSocketAddress(ns3::Ipv4Address::GetAny(), PORT));
        m_socket->SetRecvCallback(ns3::MakeCallback(&IpRouter::OnArrival, this));
    }

    // A next hop is always a node that has been heard, so ARP, which drops bursts, never has to
    // ask.
    void Resolve(int node)
    {
        if (!m_arp->Lookup(IpOf(node)))
        {
            ns3::ArpCache::Entry* entry = m_arp->Add(IpOf(node));
            entry->SetMacAddress(MacOf(node));
            entry->MarkPermanent();
        }
    }

    // A packet of the bridge's still has the label of its last hop, or that of Send. The protocol's
    // own packets have none.
    void OnOutgoing(ns3::Ptr<ns3::Packet> packet, const ns3::Address& to)
    {
        std::optional<Label> last = LabelTag::Of(*packet);
        Label hop = {};
        hop.from = m_id;
        hop.to = NodeOf(ns3::Mac48Address::ConvertFrom(to));
        hop.frameClass = last ? ClassOfHop(*last) : ClassOfOwnPacket(packet->Copy());
        hop.tag = last ? last->tag : 0;
        hop.destination = last ? last->destination : hop.to;
        ns3::Ptr<ns3::Packet> copy = packet->Copy();
        copy->RemoveAllByteTags();
        AsNode(m_id, [&] { m_host.SendHop(copy, hop); });
    }

    FrameClass ClassOfHop(const Label& last) const
    {
        if (last.frameClass == FrameClass::TRAFFIC)
        {
            return FrameClass::TRAFFIC;
        }
        return last.from == m_id ? FrameClass::MESSAGE : FrameClass::ROUTING;
    }

    // OLSR sends the same whoever uses its routes.
    FrameClass ClassOfOwnPacket(ns3::Ptr<ns3::Packet> packet) const
    {
        if (!m_aodv)
        {
            return FrameClass::ROUTING;
        }
        ns3::Ipv4Header ip;
        ns3::UdpHeader udp;
        ns3::aodv::TypeHeader type;
        packet->RemoveHeader(ip);
        if (ip.GetProtocol() != ns3::UdpL4Protocol::PROT_NUMBER || ip.GetFragmentOffset() > 0)
        {
            return m_users.Latest();
        }
        packet->RemoveHeader(udp);
        packet->RemoveHeader(type);
        switch (type.Get())
        {
        case ns3::aodv::AODVTYPE_RREQ:
            return ClassOfSearch<ns3::aodv::RreqHeader>(*packet);
        case ns3::aodv::AODVTYPE_RREP:
            return ClassOfSearch<ns3::aodv::RrepHeader>(*packet);
        default:
            return m_users.Latest();
        }
    }

    template <class Header>
    FrameClass ClassOfSearch(const ns3::Packet& packet) const
    {
        Header header;
        packet.PeekHeader(header);
        return m_users.Between(NodeOf(header.GetOrigin()), NodeOf(header.GetDst()));
    }

    void OnArrival(ns3::Ptr<ns3::Socket> socket)
    {
        ns3::Address source;
        ns3::Ptr<ns3::Packet> packet = socket->RecvFrom(source);
        Label label = LabelTag::Of(*packet).value();
        label.from = NodeOf(ns3::InetSocketAddress::ConvertFrom(source).GetIpv4());
        if (label.frameClass != FrameClass::TRAFFIC)
        {
            label.frameClass = FrameClass::ROUTED;
        }
        m_host.Deliver(*packet, label);
    }

    void OnDrop(const ns3::Ipv4Header&,
                ns3::Ptr<const ns3::Packet> packet,
                ns3::Ipv4L3Protocol::DropReason,
                ns3::Ptr<ns3::Ipv4>,
                uint32_t /*interface*/)
    {
        std::optional<Label> label = LabelTag::Of(*packet);
        ns3::UdpHeader udp;
        if (label && packet->PeekHeader(udp) && udp.GetDestinationPort() == PORT)
        {
            m_losses.NoRoute(*label);
        }
    }

    int m_id;
    bool m_aodv;
    RouterHost& m_host;
    LockstepSimulator& m_simulator;
    LossLedger& m_losses;
    RouteUsers& m_users;
    ns3::Ptr<ns3::Node> m_node = ns3::CreateObject<ns3::Node>();
    ns3::Ptr<OutletDevice> m_device = ns3::CreateObject<OutletDevice>();
    ns3::Ptr<ns3::ArpCache> m_arp;
    ns3::Ptr<ns3::Socket> m_socket;
};

} // namespace electsim
