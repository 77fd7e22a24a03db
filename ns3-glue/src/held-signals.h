// Faint signals are held back from a PHY, and played to it late, with ns-3's clock turned
// back, only if they come to matter.
//
// A faint signal is too weak to be received, and only adds to the interference. While the faint
// signals at a PHY are together too weak to make the channel busy, and nothing stronger is there,
// they change nothing that can be observed. Most end unnoticed. When a signal comes that does
// matter, those still on the air are first played to the PHY at their true times, and it is then in
// the state that it would have reached anyway.
//
// It saves a quarter of a run of 120 nodes (docs/performance.md). It would break if a PHY came to
// draw a random number for a faint signal, or to tell its MAC of one; TestNoSpeedUpChangesAnEvent
// would notice. --stock-ns3 leaves it out.
#pragma once

#include "lockstep-simulator.h"
#include "stock-receive.h"

#include <ns3/wifi-utils.h>

#include <limits>

namespace electsim
{

// A PHY's sensitivities are meant for a channel of 20 MHz. Returns what ns-3 adds to them on the
// narrower one of 802.11p.
inline double
NarrowChannelDb(const ns3::WifiPhy& phy)
{
    return std::min(10 * std::log10(phy.GetChannelWidth() / 20.0), 0.0);
}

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
        double busyDbm = phy->GetCcaSensitivityThreshold() + NarrowChannelDb(*phy);
        double mattersDbm = std::min<double>({thresholdDbm, busyDbm, phy->GetCcaEdThreshold()});
        m_mattersWatts = ns3::DbmToW(mattersDbm - ROUNDING_DB);
    }

    void ForgetEnded()
    {
        Forget([now = m_simulator.Clock()](const Signal& each) { return each.end < now; });
    }

    // Drops a signal that the PHY will never be given.
    void Withdraw(const Signal& signal)
    {
        Forget([&signal](const Signal& each) { return IsSame(each, signal); });
    }

    void Hold(const Signal& signal)
    {
        m_signals.push_back(signal);
    }

    // Whether the PHY has to know of the signals, now that the latest has come.
    bool Matter() const
    {
        double watts = 0;
        for (const Signal& each : m_signals)
        {
            watts += each.watts;
        }
        return watts >= m_mattersWatts || m_signals.back().arrival.at <= m_detectingUntil;
    }

    // Returns the most power that the others put beside a signal from now on. It is infinite if
    // they could do more than add to the noise: make the channel busy, or meet in preamble
    // detection.
    double Interference(const Signal& signal) const
    {
        constexpr double DISTURBED = std::numeric_limits<double>::infinity();
        double watts = 0;
        for (const Signal& other : m_signals)
        {
            if (IsSame(other, signal) || other.end < m_simulator.Clock())
            {
                continue;
            }
            if (std::abs(other.arrival.at - signal.arrival.at) <= m_detection ||
                other.arrival.at + m_detection >= signal.end)
            {
                return DISTURBED;
            }
            watts += other.watts;
        }
        return watts < m_mattersWatts && signal.arrival.at > m_detectingUntil ? watts : DISTURBED;
    }

    // Gives the PHY all that it has not had.
    void Play()
    {
        for (Signal& each : m_signals)
        {
            if (each.ppdu)
            {
                m_simulator.Insert(each.arrival,
                                   m_node,
                                   ns3::MakeEvent(&StockReceive, m_phy, each.ppdu, each.dbm));
                m_detectingUntil = std::max(m_detectingUntil, each.arrival.at + m_detection);
                m_playedUntil = std::max(m_playedUntil, each.end);
                each.ppdu = nullptr;
            }
        }
    }

    // The end of the last signal that the PHY was given.
    Nanos PlayedUntil() const
    {
        return m_playedUntil;
    }

  private:
    static bool IsSame(const Signal& a, const Signal& b)
    {
        return a.arrival.serial == b.arrival.serial;
    }

    template <class Predicate>
    void Forget(Predicate chosen)
    {
        m_signals.erase(std::remove_if(m_signals.begin(), m_signals.end(), chosen),
                        m_signals.end());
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
    Nanos m_playedUntil = 0;
};

} // namespace electsim
