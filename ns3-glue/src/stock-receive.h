// Calls YansWifiChannel::Receive, which is private. An explicit instantiation of a
// template is the one place where C++ lets a private member be named.
//
// The fast channel needs it to hand a signal to a PHY exactly as ns-3 does, since that work differs
// between versions. It buys what fast-channel.h buys. If ns-3 renames the member or changes its
// parameters, the radio does not compile. --stock-ns3 leaves it out.
#pragma once

#include <ns3/wifi-ppdu.h>
#include <ns3/yans-wifi-channel.h>
#include <ns3/yans-wifi-phy.h>

namespace electsim
{

void StockReceive(ns3::Ptr<ns3::YansWifiPhy> phy, ns3::Ptr<const ns3::WifiPpdu> ppdu, double dbm);

template <auto receive>
struct StockAccess
{
    friend void StockReceive(ns3::Ptr<ns3::YansWifiPhy> phy,
                             ns3::Ptr<const ns3::WifiPpdu> ppdu,
                             double dbm)
    {
        receive(phy, ppdu, dbm);
    }
};
template struct StockAccess<&ns3::YansWifiChannel::Receive>;

} // namespace electsim
