// The built-in radio: 802.11 a, b, g or p in ad hoc mode at one fixed rate.
//
// --stock-ns3 defines ELECTSIM_STOCK, which leaves out all code that depends on ns-3's internals.

#include "fork-server.h"
#include "propagation.h"
#include "rts-retry-limit.h"
#include "session.h"
#ifndef ELECTSIM_STOCK
#include "fast-channel.h"
#include "pool-allocator.h"
#endif

#include <ns3/propagation-delay-model.h>
#include <ns3/uinteger.h>
#include <ns3/wifi-mac-helper.h>
#include <ns3/yans-wifi-helper.h>

using namespace ns3;
using namespace electsim;

namespace
{

void
SetRadioDefaults(const Setup& setup)
{
    SetPropagationDefaults(setup);
    SetDefault("WifiPhy::TxPowerStart", TxPowerDbm(setup));
    SetDefault("WifiPhy::TxPowerEnd", TxPowerDbm(setup));
    SetDefault("WifiPhy::PowerDensityLimit", TxPowerDbm(setup) + 100);
    SetDefault("ThresholdPreambleDetectionModel::MinimumRssi", setup.sensitivityDbm);
    Config::SetDefault("ns3::ConstantRateWifiManager::DataMode", StringValue(setup.dataMode));
    Config::SetDefault("ns3::ConstantRateWifiManager::ControlMode", StringValue(setup.controlMode));
    Config::SetDefault("ns3::WifiRemoteStationManager::NonUnicastMode",
                       StringValue(setup.dataMode));
    if (setup.rtsCts)
    {
        Config::SetDefault("ns3::WifiRemoteStationManager::RtsCtsThreshold", UintegerValue(0));
    }
}

// An ACK has to begin within a slot. Long links need a longer one, as 802.11's coverage classes
// give.
void
FitSlot(WifiPhy& phy, double range)
{
    constexpr double METRES_PER_MICROSECOND = 299.792458;
    Time roundTrip = MicroSeconds(static_cast<int64_t>(2 * range / METRES_PER_MICROSECOND) + 1);
    phy.SetSlot(std::max(phy.GetSlot(), roundTrip));
}

NetDeviceContainer
InstallDevices(Session& session, Ptr<PropagationLossModel> loss, YansWifiPhyHelper& phy)
{
    const Setup& setup = session.setup;
    auto channel = CreateObject<YansWifiChannel>();
    channel->SetPropagationLossModel(loss);
    channel->SetPropagationDelayModel(CreateObject<ConstantSpeedPropagationDelayModel>());
    phy.SetChannel(channel);
    WifiMacHelper mac;
    mac.SetType("ns3::AdhocWifiMac");
    WifiHelper wifi;
    const std::map<std::string, WifiStandard> standards = {{"802.11a", WIFI_STANDARD_80211a},
                                                           {"802.11b", WIFI_STANDARD_80211b},
                                                           {"802.11g", WIFI_STANDARD_80211g},
                                                           {"802.11p", WIFI_STANDARD_80211p}};
    wifi.SetStandard(standards.at(setup.standard));
    TypeId manager = setup.rtsCts ? RtsManager::GetTypeId() : ConstantRateWifiManager::GetTypeId();
    wifi.SetRemoteStationManager(manager.GetName());
    NetDeviceContainer devices = wifi.Install(phy, mac, session.nodes);
    channel->AssignStreams(wifi.AssignStreams(devices, 0));
    return devices;
}

Ptr<WifiPhy>
PhyOf(const NetDeviceContainer& devices, uint32_t node)
{
    return StaticCast<WifiNetDevice>(devices.Get(node))->GetPhy();
}

} // namespace

int
main(int argc, char* argv[])
{
    if (argc == 2 && argv[1] == std::string_view("--fork-server"))
    {
        ForkServer::Serve();
    }
    Session session;
    const Setup& setup = session.setup;
#ifdef ELECTSIM_STOCK
    YansWifiPhyHelper phy;
#else
    if (!setup.stock)
    {
        g_pool.Open();
    }
    // An attribute can change how far a signal carries in ways that only ns-3 knows.
    bool fast = !setup.stock && setup.attributes.empty();
    FastPhyHelper phy;
    if (fast)
    {
        phy.UseFastPhy();
    }
#endif
    SetRadioDefaults(setup);
    session.attributes.SetDefaults();
    Ptr<PathLoss> loss = CreatePropagation(setup);
    NetDeviceContainer devices = InstallDevices(session, loss, phy);
    for (uint32_t node = 0; node < devices.GetN() && !setup.linksGiven; node++)
    {
        FitSlot(*PhyOf(devices, node), setup.range);
    }
    session.Attach(devices);

#ifndef ELECTSIM_STOCK
    std::optional<FastChannel> channel;
    if (fast)
    {
        double budgetDb = TxPowerDbm(setup) + RareGainDb(setup) - FaintestDbm(*PhyOf(devices, 0));
        channel.emplace(setup, session.air, *session.simulator, loss, loss->DistanceAt(budgetDb));
        for (uint32_t node = 0; node < devices.GetN(); node++)
        {
            StaticCast<FastPhy>(PhyOf(devices, node))
                ->Join(*channel, node, session.StationOf(node));
        }
        session.beforeTouching = [&channel](int node) { channel->Touch(node); };
    }
#endif
    Simulator::Run();
    // Taking a large network apart is slow, and the system does it anyway.
    std::_Exit(EXIT_SUCCESS);
}
