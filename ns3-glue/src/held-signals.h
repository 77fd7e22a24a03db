// A trick: faint signals are held back from a PHY, and played to it late, with ns-3's clock turned
// back, only if they come to matter.
//
// A faint signal is too weak to be received, and only adds to the interference. While the faint
// signals at a PHY are together too weak to make the channel busy, and nothing stronger is there,
// they change nothing that can be observed. Most end unnoticed. When a signal comes that does
// matter, those still on the air are first played to the PHY at their true times, and it is then in
// the state that it would have reached anyway.
//
// It buys a third of a run of 120 nodes (docs/performance.md). It would break if a PHY came to draw
// a random number for a faint signal, or to tell its MAC of one; TestNoSpeedUpChangesAnEvent would
// notice. --stock-ns3 turns it off.
#pragma once

#include "lockstep-simulator.h"
#include "stock-receive.h"

#include <ns3/wifi-utils.h>

namespace electsim
{

// The signals at one PHY.
class HeldSignals
{
  public:
    static constexpr double ROUNDING_DB = 0.001;

    struct Signal
    {
        LockstepSimulator::Ticket arrival;
        Nanos end;
        double dbm;
        double watts;
        // Null once the PHY has been given the signal.
        ns3::Ptr<const ns3::WifiPpdu> ppdu;
    };

    // The PHY tries to receive no signal below the threshold.
    HeldSignals(int node,
                ns3::Ptr<ns3::YansWifiPhy> phy,
                double thresholdDbm,
                LockstepSimulator& simulator)
        : m_node(node),
          m_phy(phy),
          m_simulator(simulator)
    {
        double mattersDbm = std::min<double>(
            {thresholdDbm, phy->GetCcaSensitivityThreshold(), phy->GetCcaEdThreshold()});
        m_mattersWatts = ns3::DbmToW(mattersDbm - ROUNDING_DB);
    }

    void Offer(Signal signal)
    {
        auto ended = [now = m_simulator.Clock()](const Signal& other) { return other.end < now; };
        m_signals.erase(std::remove_if(m_signals.begin(), m_signals.end(), ended), m_signals.end());
        Nanos arrival = signal.arrival.at;
        m_signals.push_back(std::move(signal));

        double watts = 0;
        for (const Signal& each : m_signals)
        {
            watts += each.watts;
        }
        if (watts >= m_mattersWatts || arrival <= m_detectingUntil)
        {
            PlayAll();
        }
    }

  private:
    void PlayAll()
    {
        for (Signal& each : m_signals)
        {
            if (each.ppdu)
            {
                m_simulator.Insert(each.arrival,
                                   m_node,
                                   ns3::MakeEvent(&StockReceive, m_phy, each.ppdu, each.dbm));
                m_detectingUntil = std::max(m_detectingUntil, each.arrival.at + m_detection);
                each.ppdu = nullptr;
            }
        }
    }

    int m_node;
    ns3::Ptr<ns3::YansWifiPhy> m_phy;
    LockstepSimulator& m_simulator;
    double m_mattersWatts;
    Nanos m_detection = ns3::WifiPhy::GetPreambleDetectionDuration().GetTimeStep();
    // The signals that may still be on the air here, held back or not.
    std::vector<Signal> m_signals;
    // Until then the PHY is weighing a preamble, which a held signal could not interrupt later.
    Nanos m_detectingUntil = -1;
};

} // namespace electsim
