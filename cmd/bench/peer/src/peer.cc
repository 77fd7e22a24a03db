// What a user would write in place of electsim: plain ns-3 with the stock channel, scheduler and
// waypoint model, and UDP sockets. It repeats a workload's frames and runs no algorithm.
//
// Where there is a choice it takes the faster way. It schedules one frame ahead, prints only
// totals, and knows the addresses that it needs, so that no ARP frame is added to the workload.

#include <ns3/core-module.h>
#include <ns3/internet-module.h>
#include <ns3/mobility-module.h>
#include <ns3/propagation-module.h>
#include <ns3/wifi-module.h>

#include <fstream>
#include <iostream>

using namespace ns3;

namespace
{

constexpr uint16_t PORT = 9000;

std::ifstream g_workload;
Ipv4InterfaceContainer g_interfaces;
std::vector<Ptr<Socket>> g_sockets;
uint64_t g_sent = 0;
uint64_t g_received = 0;

NodeContainer
CreateNodes()
{
    uint32_t count;
    g_workload >> count;
    NodeContainer nodes(count);
    for (uint32_t node = 0; node < count; node++)
    {
        auto mobility = CreateObject<WaypointMobilityModel>();
        nodes.Get(node)->AggregateObject(mobility);
        size_t waypoints;
        for (g_workload >> waypoints; waypoints > 0; waypoints--)
        {
            int64_t at;
            Vector position;
            g_workload >> at >> position.x >> position.y >> position.z;
            mobility->AddWaypoint(Waypoint(NanoSeconds(at), position));
        }
    }
    return nodes;
}

NetDeviceContainer
InstallWifi(const NodeContainer& nodes)
{
    std::string dataMode, controlMode;
    double hertz, sensitivityDbm, range;
    g_workload >> dataMode >> controlMode >> hertz >> sensitivityDbm >> range;

    YansWifiChannelHelper channel;
    channel.SetPropagationDelay("ns3::ConstantSpeedPropagationDelayModel");
    channel.AddPropagationLoss("ns3::TwoRayGroundPropagationLossModel",
                               "Frequency",
                               DoubleValue(hertz),
                               "HeightAboveZ",
                               DoubleValue(1.5));
    YansWifiPhyHelper phy;
    phy.SetChannel(channel.Create());
    // Beyond its crossover, at 227 m, two-ray loses 40 log(distance / height) dB.
    DoubleValue power(sensitivityDbm + 40 * std::log10(range / 1.5));
    phy.Set("TxPowerStart", power);
    phy.Set("TxPowerEnd", power);
    phy.SetPreambleDetectionModel("ns3::ThresholdPreambleDetectionModel",
                                  "MinimumRssi",
                                  DoubleValue(sensitivityDbm));

    WifiMacHelper mac;
    mac.SetType("ns3::AdhocWifiMac");
    WifiHelper wifi;
    wifi.SetStandard(WIFI_STANDARD_80211b);
    wifi.SetRemoteStationManager("ns3::ConstantRateWifiManager",
                                 "DataMode",
                                 StringValue(dataMode),
                                 "NonUnicastMode",
                                 StringValue(dataMode),
                                 "ControlMode",
                                 StringValue(controlMode));
    return wifi.Install(phy, mac, nodes);
}

void
Receive(Ptr<Socket> socket)
{
    while (socket->Recv())
    {
        g_received++;
    }
}

void
InstallSockets(const NodeContainer& nodes, const NetDeviceContainer& devices)
{
    InternetStackHelper internet;
    internet.SetIpv6StackInstall(false);
    internet.Install(nodes);
    g_interfaces = Ipv4AddressHelper("10.0.0.0", "255.0.0.0").Assign(devices);
    for (uint32_t node = 0; node < nodes.GetN(); node++)
    {
        Ptr<Socket> socket = Socket::CreateSocket(nodes.Get(node), UdpSocketFactory::GetTypeId());
        socket->Bind(InetSocketAddress(Ipv4Address::GetAny(), PORT));
        socket->SetAllowBroadcast(true);
        socket->SetRecvCallback(MakeCallback(&Receive));
        g_sockets.push_back(socket);
    }
}

Ipv4Address
Resolve(uint32_t from, uint32_t to)
{
    auto [ip, interface] = g_interfaces.Get(from);
    Ptr<ArpCache> cache = DynamicCast<Ipv4L3Protocol>(ip)->GetInterface(interface)->GetArpCache();
    Ipv4Address address = g_interfaces.GetAddress(to);
    if (!cache->Lookup(address))
    {
        ArpCache::Entry* entry = cache->Add(address);
        entry->SetMacAddress(g_sockets[to]->GetNode()->GetDevice(0)->GetAddress());
        entry->MarkPermanent();
    }
    return address;
}

void
ScheduleNextFrame()
{
    int64_t at;
    int from, to, bytes;
    if (!(g_workload >> at >> from >> to >> bytes))
    {
        return;
    }
    Simulator::ScheduleWithContext(from, NanoSeconds(at) - Now(), [=] {
        Ipv4Address address = to < 0 ? Ipv4Address::GetBroadcast() : Resolve(from, to);
        g_sent +=
            g_sockets[from]->SendTo(Create<Packet>(bytes), 0, InetSocketAddress(address, PORT)) >=
            0;
        ScheduleNextFrame();
    });
}

} // namespace

int
main(int argc, char* argv[])
{
    NS_ABORT_MSG_UNLESS(argc == 2, "usage: peer WORKLOAD");
    g_workload.open(argv[1]);
    int64_t duration;
    NS_ABORT_MSG_UNLESS(g_workload >> duration, "cannot read " << argv[1]);
    NodeContainer nodes = CreateNodes();
    InstallSockets(nodes, InstallWifi(nodes));
    ScheduleNextFrame();
    Simulator::Stop(NanoSeconds(duration));
    Simulator::Run();
    std::cout << g_sent << " sent, " << g_received << " received" << std::endl;
    // electsim does not pay for taking its network apart either.
    std::_Exit(EXIT_SUCCESS);
}
