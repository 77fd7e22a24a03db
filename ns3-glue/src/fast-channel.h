// Does the work of YansWifiChannel::Send with the same outcome, but visits only the nodes that a
// signal can reach. A PHY ignores a signal below RxSensitivity, so that one is not sent at all.
//
// It saves an eighth of a run of 120 nodes, and more of larger ones (docs/performance.md). It would
// break if the stock channel came to do more than add delay and loss; TestNoSpeedUpChangesAnEvent
// compares the two. --stock-ns3 leaves it out.
#pragma once

#include "clear-receptions.h"
#include "nearby.h"

#include <ns3/propagation-delay-model.h>
#include <ns3/wifi-net-device.h>
#include <ns3/yans-wifi-helper.h>

#include <deque>

namespace electsim
{

// Returns the weakest signal that reaches a PHY.
inline double
FaintestDbm(const ns3::WifiPhy& phy)
{
    return phy.GetRxSensitivity() + NarrowChannelDb(phy);
}

class FastChannel
{
  public:
    // No signal passes RxSensitivity beyond the reach, in metres.
    FastChannel(const Setup& setup,
                Air& air,
                LockstepSimulator& simulator,
                ns3::Ptr<ns3::PropagationLossModel> loss,
                double reach)
        : m_linksGiven(setup.linksGiven),
          m_allowsClear(AllowsClearReceptions(setup)),
          m_air(air),
          m_simulator(simulator),
          m_loss(loss),
          m_reach(reach),
          m_nearby(air, reach)
    {
    }

    // Adds the next node's PHY. All are set up alike.
    void Add(ns3::Ptr<ns3::YansWifiPhy> phy, Station& station)
    {
        int node = m_receivers.size();
        m_receivers.emplace_back(node, phy, m_air.places[node].thresholdDbm, station, m_simulator);
        m_ignoredDbm = FaintestDbm(*phy) - HeldSignals::ROUNDING_DB;
    }

    // Call it before anything but a signal acts on a node.
    void Touch(int node)
    {
        m_receivers[node].GiveBack();
    }

    void Send(int from, const ns3::Ptr<const ns3::WifiPpdu>& ppdu, double txDbm)
    {
        Nanos duration = ppdu->GetTxDuration().GetTimeStep();
        m_receivers[from].TransmitsUntil(m_simulator.Clock() + duration);
        Transmission transmission = {from, txDbm, duration, ppdu, nullptr};
        if (m_allowsClear)
        {
            transmission.clear = m_clearFrames.Describe(*ppdu, duration);
        }
        if (m_linksGiven)
        {
            for (int to : m_air.places[from].exceptions)
            {
                Carry(transmission, to);
            }
            return;
        }
        for (int to : m_nearby.Of(from, m_simulator.Clock()))
        {
            if (m_air.SquaredDistance(from, to) <= m_reach * m_reach)
            {
                Carry(transmission, to);
            }
        }
    }

  private:
    struct Transmission
    {
        int from;
        double txDbm;
        Nanos duration;
        ns3::Ptr<const ns3::WifiPpdu> ppdu;
        // Null if no reception of it can be clear.
        ns3::Ptr<const ClearFrame> clear;
    };

    void Carry(const Transmission& sent, int to)
    {
        double dbm = m_air.Carry(*m_loss, sent.txDbm, sent.from, to);
        if (dbm < m_ignoredDbm)
        {
            return;
        }
        ns3::Time delay =
            m_delay->GetDelay(m_air.places[sent.from].mobility, m_air.places[to].mobility);
        LockstepSimulator::Ticket arrival = m_simulator.Reserve(delay.GetTimeStep());
        m_receivers[to].Offer(
            {arrival, arrival.at + sent.duration, dbm, ns3::DbmToW(dbm), sent.ppdu},
            sent.clear);
    }

    bool m_linksGiven;
    bool m_allowsClear;
    ClearFrames m_clearFrames;
    Air& m_air;
    LockstepSimulator& m_simulator;
    ns3::Ptr<ns3::PropagationLossModel> m_loss;
    ns3::Ptr<ns3::PropagationDelayModel> m_delay =
        ns3::CreateObject<ns3::ConstantSpeedPropagationDelayModel>();
    double m_reach;
    Nearby m_nearby;
    // Events point to the receivers, which a deque does not move.
    std::deque<Receiver> m_receivers;
    double m_ignoredDbm = 0;
};

// A PHY that transmits on a FastChannel. StartTx's other parameters differ between versions.
template <class StartTx>
class BasicFastPhy;

template <class... Others>
class BasicFastPhy<void (ns3::YansWifiPhy::*)(ns3::Ptr<const ns3::WifiPpdu>, Others...)>
    : public ns3::YansWifiPhy
{
  public:
    static ns3::TypeId GetTypeId()
    {
        static ns3::TypeId id = ns3::TypeId("electsim::FastPhy")
                                    .SetParent<ns3::YansWifiPhy>()
                                    .AddConstructor<BasicFastPhy>();
        return id;
    }

    void Join(FastChannel& channel, int node, Station& station)
    {
        m_channel = &channel;
        m_node = node;
        channel.Add(this, station);
    }

    void StartTx(ns3::Ptr<const ns3::WifiPpdu> ppdu, Others...) override
    {
        m_channel->Send(m_node, ppdu, GetTxPowerForTransmission(ppdu) + GetTxGain());
    }

  private:
    FastChannel* m_channel = nullptr;
    int m_node = 0;
};

using FastPhy = BasicFastPhy<decltype(&ns3::YansWifiPhy::StartTx)>;

class FastPhyHelper : public ns3::YansWifiPhyHelper
{
  public:
    void UseFastPhy()
    {
        Factories(this, 0).front().SetTypeId(FastPhy::GetTypeId());
    }

  private:
    // ns-3 renamed this member.
    template <class Helper>
    static auto Factories(Helper* helper, int) -> decltype((helper->m_phys))
    {
        return helper->m_phys;
    }

    template <class Helper>
    static auto Factories(Helper* helper, long) -> decltype((helper->m_phy))
    {
        return helper->m_phy;
    }
};

} // namespace electsim
