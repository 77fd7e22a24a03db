// Gives a unicast under RTS/CTS the same number of attempts as any other.
//
// Up to 3.43, ns-3 counts a failed RTS on the short retry counter but tests the long one. So it
// repeats an RTS until the frame expires, and gives the data 4 attempts. From 3.44 it counts both
// failures against one limit, as 802.11 says, and this manager does the same for the older ones.
#pragma once

#include <ns3/constant-rate-wifi-manager.h>
#include <ns3/packet.h>
#include <ns3/uinteger.h>

namespace electsim
{

#if NS3_MINOR >= 44

using RtsManager = ns3::ConstantRateWifiManager;

#else

class RtsManager : public ns3::ConstantRateWifiManager
{
  public:
    static ns3::TypeId GetTypeId()
    {
        static ns3::TypeId id = ns3::TypeId("electsim::RtsManager")
                                    .SetParent<ns3::ConstantRateWifiManager>()
                                    .AddConstructor<RtsManager>();
        return id;
    }

  private:
    // ns-3 asks once after each failure, of the RTS or of the data.
    bool DoNeedRetransmission(ns3::WifiRemoteStation*,
                              ns3::Ptr<const ns3::Packet> packet,
                              bool /*normally*/) override
    {
        if (packet != m_failing)
        {
            m_failing = packet;
            m_failures = 0;
        }
        m_failures++;
        return m_failures < m_limit;
    }

    // It is 7, unless radio.attributes says otherwise. The attribute has no getter.
    static uint64_t ShortRetryLimit()
    {
        ns3::TypeId::AttributeInformation attribute;
        GetTypeId().LookupAttributeByName("MaxSsrc", &attribute);
        return ns3::DynamicCast<const ns3::UintegerValue>(attribute.initialValue)->Get();
    }

    uint64_t m_limit = ShortRetryLimit();
    ns3::Ptr<const ns3::Packet> m_failing;
    uint64_t m_failures = 0;
};

#endif

} // namespace electsim
